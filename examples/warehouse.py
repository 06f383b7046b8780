"""Cost-to-go tables and orders for robots in a warehouse with one-way aisles."""

import numpy as np

import gridturn as gt

row, col = np.indices((140, 500))
shelves = (row % 3 != 0) & (col % 11 != 0) & (row < 138) & (col < 495)
aisles = {"E": (row % 6 == 0) & (col % 11 != 0), "W": (row % 6 == 3) & (col % 11 != 0)}
router = gt.Router(gt.Grid(blocked=shelves, one_way=aisles), preset="robot")

goals = np.random.default_rng(0).choice(np.argwhere(~shelves), 200, replace=False)
tables = router.fields(to=goals, by_heading=True, dtype="uint16")  # goal, row, col, heading
route = router.route((3, 7, "W"), goals[0])
print(tables[0, 3, 7, router.headings.index("W")], "ticks:", route.actions)
