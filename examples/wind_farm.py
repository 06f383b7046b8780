"""Ten turbines joined to one substation, against a cable for each."""

import gridturn as gt

cover = gt.load("examples/maps/cover.tif", legend="1=8,2=wall,3=1,4=2.5,5=4")
router = gt.Router(cover, headings=16, measure="ground", turn_cost=150)
substation, *turbines = cover.load_ends("examples/maps/turbines.csv", world=True)

layout = router.layout({"cable": [substation, *turbines]})
separate = router.matrix(substation, turbines).sum()
print(f"one network costs {layout.cost:.0f}, and a cable for each turbine {separate:.0f}")
layout.save("wind-farm.geojson", lonlat=True)
layout.save("wind-farm.svg")
