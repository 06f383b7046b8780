"""A pipeline through a waypoint, with gentle and spaced bends, and the corridor within 2% of it."""

import numpy as np

import gridturn as gt

y, x = np.indices((1000, 1000)) / 60
land = 3 + np.sin(x) * np.cos(1.3 * y) + np.sin(0.4 * (x + y))
land[np.hypot(x - 4, y - 6) < 2] = -9999  # a lake
grid = gt.Grid(weights=land, nodata=-9999)
router = gt.Router(grid, headings=8, max_turn=45, turn_cost={45: 20}, min_run=3)

route = router.route((20, 30), (950, 970), via=[(600, 300)])
corridor = router.corridor((20, 30), (950, 970), via=[(600, 300)], within="2%")
print(route, corridor, sep="\n")
corridor.save("corridor.png")
