"""Two floors with stairs and a lift, and one flow field that leads every unit to an exit."""

import numpy as np

import gridturn as gt

walls = np.stack([gt.load(f"examples/maps/floor{n}.txt").blocked for n in (0, 1)])
stairs, lift = ((0, 9, 3), (1, 9, 3), 4), ((0, 2, 15), (1, 2, 15), 9)
router = gt.Router(gt.Grid(blocked=walls, links=[stairs, lift]), headings=8)

exits = [(0, 5, 0), (0, 11, 17)]
flow = router.flow(to=exits)  # for each layer, row and column, the next of each

# A unit on each open cell, and all of them move at once. An exit leads to itself.
units, ticks = np.argwhere(~walls), 0
while not np.array_equal(ahead := flow[tuple(units.T)], units):
    units[:] = ahead
    ticks += 1
print(f"{len(units)} units are out after {ticks} moves")
