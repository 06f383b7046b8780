"""A wire on a board with two sides, at two prices for a via."""

import numpy as np

import gridturn as gt

sides = [gt.load(f"examples/maps/board-{side}.txt") for side in ("bottom", "top")]
board = gt.Grid(blocked=np.stack([side.blocked for side in sides]))

wires = {}
for price in (4, 20):
    router = gt.Router(board, headings=10, turn_cost=1, lengths=f"U={price},D={price}")
    wire = wires[price] = router.route((1, 3, 2), (1, 5, 22))
    print(f"a via at {price}: {np.count_nonzero(np.diff(wire.cells[:, 0]))} vias, {wire}")
wires[4].save("board.svg")
