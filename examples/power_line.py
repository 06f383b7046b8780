"""Three really different power lines, and the land that each takes."""

import gridturn as gt

LAND = {"1": "water", "3": "field", "4": "forest", "5": "marsh"}

cover = gt.load(
    "examples/maps/cover.tif",
    legend="1=8,2=wall,3=1,4=2.5,5=4",
    zones={"examples/maps/reserves.geojson": "wall"},
)
router = gt.Router(
    cover, headings=16, measure="ground", max_turn=45, turn_cost=600, min_run_distance=300
)
ends = cover.to_cell(500_500, 5_201_200), cover.to_cell(507_800, 5_204_300)
lines = router.alternatives(*ends, apart=300)

for line in lines:
    land = (
        f"{metres:.0f} m of {LAND[key]}" for key, metres in (line.length_by_class or {}).items()
    )
    print(
        f"cost {line.cost:.0f}, {len(line.bends)} towers, {line.overlap:.0%} overlap:",
        *land,
        sep="  ",
    )
lines.save("power-lines.csv")
lines.save("power-lines.svg")
