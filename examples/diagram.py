"""The connectors of a diagram as lines to draw, at two prices for a crossing."""

import gridturn as gt

boxes = gt.load("examples/maps/diagram.txt")
router = gt.Router(boxes, turn_cost=4, end_turns="none", standoff=2, standoff_cost=2)

layouts = {}
for price in (1, 12):
    layout = router.layout("examples/maps/diagram-connectors.csv", crossing_cost=price)
    layouts[price] = layout
    print(f"a crossing at {price}: {len(layout.crossings)} crossings, {layout}")

# What a diagram editor wants: the corners of each connector.
lines = {}
for net in layouts[12].nets:
    (route,) = net.branches
    lines[net.name] = [route.start[:2], *map(tuple, route.bends.tolist()), route.goal[:2]]
print("connector 1:", lines["1"])
layouts[12].save("diagram.svg")
