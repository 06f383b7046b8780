"""A forklift that plans again each time that it sees a pallet which its map lacks."""

import numpy as np

import gridturn as gt

store = gt.load("examples/maps/store.yaml")
router = gt.Router(
    store, headings=16, body="1.2x0.7", turn_radius=1, standoff=1, reverse_cost=2, switch_cost=20
)
start, dock = router.locate(1.2, 7.5, "0deg"), router.locate(17.5, 1.3, "90deg")
plans = {"at first": router.route(start, dock)}

for x, y in [(6.0, 7.5), (14.2, 4.1)]:
    # Drive on until the pallet is within 4 m, and the wheels are straight.
    poses = list(plans.values())[-1].poses
    is_near = np.hypot(poses["x"] - x, poses["y"] - y) < 4
    here = poses[:-1][is_near[:-1] & (np.diff(poses["yaw"]) == 0)][0]

    router.block(np.argwhere(np.ones((20, 20))) + store.to_cell(x - 0.5, y + 0.5))  # a square metre
    pose = router.locate(here["x"], here["y"], f"{np.degrees(here['yaw'])}deg")
    plans[f"with a pallet at {x}, {y}"] = router.route(pose, dock)

for name, plan in plans.items():
    print(f"{name}: {plan.ground_length:.1f} m to go")
gt.Routes(plans).save("replan.svg")
