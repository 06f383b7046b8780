"""A pipe through a ship's compartment, with the fewest elbows."""

import numpy as np

import gridturn as gt

steel = np.zeros((16, 20, 32), dtype=bool)  # layers from the deck up, rows, columns
steel[:9, 3:14, 6:13] = True  # the engine
steel[:, :, 17] = True  # a bulkhead,
steel[11:14, 14:18, 17] = False  # with an opening high up
steel[:13, 9:, 22:27] = True  # a tank
steel[14:, :, 3::6] = True  # beams

# Three cells between two elbows are a run of four steps.
router = gt.Router(
    gt.Grid(blocked=steel), headings=6, minimize="turns", min_run=4, end_turns="none"
)

# The flanges face along the pipe: up from the top of the engine, and east through the ship's side.
pipe = router.route((9, 6, 9, "U"), (3, 3, 31, "E"))
print(pipe.turns, "elbows:", pipe.actions)
pipe.save("ship.svg")
