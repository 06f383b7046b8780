"""Twelve nets on a board with two sides, and what each pays for the others."""

import numpy as np

import gridturn as gt

board = gt.load("examples/maps/pcb-bottom.txt", layers=["examples/maps/pcb-top.txt"])
router = gt.Router(
    board, headings=10, max_turn=90, turn_cost=1, end_turns="none", lengths={"U": 6, "D": 6}
)
layout = router.layout("examples/maps/pcb-nets.jsonl", gap=1)

for net in layout.nets:
    vias = sum(np.count_nonzero(np.diff(branch.cells[:, 0])) for branch in net.branches)
    print(f"{net.name:5} {len(net.ends)} pins, {vias} vias, {net.cost / net.alone - 1:4.0%} dearer")
layout.save("pcb.svg")
