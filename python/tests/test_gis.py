"""Zones, ends and routes from files, and lists of routes and GeoJSON to them."""

import json
import pickle
from types import SimpleNamespace

import numpy as np
import pytest

import gridturn as gt

PLACE = gt.Georef((500_000, 30, 0, 4_400_000, 0, -30), epsg=32618)
FENCE = {"type": "LineString", "coordinates": [[500_045, 4_399_990], [500_045, 4_399_950]]}


def features(path):
    return json.loads(path.read_text())["features"]


def test_a_zone_is_a_path_a_dict_or_a_shape(tmp_path):
    path = tmp_path / "fence.geojson"
    path.write_text(json.dumps(FENCE))
    for zone in (path, str(path), FENCE, SimpleNamespace(__geo_interface__=FENCE)):
        grid = gt.Grid((3, 3), georef=PLACE, zones=[(zone, "wall")])
        assert np.argwhere(grid.blocked).tolist() == [[0, 1], [1, 1]]
    router = gt.Router(gt.Grid((3, 3), georef=PLACE, zones={path: 2.5}))
    with pytest.raises(ValueError, match="would overwrite the input"):
        router.route().save(path)
    router.overlay(np.ones((3, 3))).save(tmp_path / "ones.tif")
    assert gt.load(tmp_path / "ones.tif", zones={path: 7}).weights[:, 1].tolist() == [7, 7, 1]
    with pytest.raises(ValueError, match="misses the map"):
        gt.Grid((3, 3), zones={path: "open"})
    with pytest.raises(TypeError, match="pairs each zone"):
        gt.Grid((3, 3), zones="fence.geojson")


def test_ends_are_a_mask_or_a_file(tmp_path):
    router = gt.Router(gt.Grid((2, 2), georef=PLACE))
    mask = np.array([[False, True], [True, False]])
    assert router.field(to=mask).tolist() == [[1, 0], [0, 1]]
    assert router.route(mask, (1, 0)).cost == 0
    with pytest.raises(ValueError, match="shapes differ"):
        router.field(start=np.ones((3, 2), dtype=bool))
    with pytest.raises(ValueError, match="is empty"):
        router.field(to=np.zeros((2, 2), dtype=bool))
    path = tmp_path / "sites.csv"
    path.write_text("x,y,heading\n500045,4399985,S\n")
    assert router.grid.load_ends(path, world=True) == [(0, 1, "S")]
    with pytest.raises(ValueError, match="world="):
        router.grid.load_ends(path)


@pytest.mark.parametrize("name", ["route.geojson", "route.json"])
def test_a_saved_route_is_checked_from_its_file(tmp_path, name):
    router = gt.Router(gt.Grid((9, 9), georef=PLACE), preset="robot")
    route = router.route((0, 0, "N"), (8, 8))
    route.save(tmp_path / name, lonlat=True, bends=True)
    check = router.check(tmp_path / name)
    assert (check.is_valid, check.cost) == (True, route.cost)


def test_contours(tmp_path):
    router, path = gt.Router(gt.Grid((3, 3), georef=PLACE)), tmp_path / "f.geojson"
    overlay = router.overlay(router.field(start=(0, 0)))
    overlay.save(path, contours=np.array([1, 3]), lonlat=True)
    assert [area["properties"]["cost"] for area in features(path)] == [3, 1]
    assert features(path)[0]["geometry"]["coordinates"][0][0][0] == pytest.approx([-75, 39.7499])
    router.corridor().save(path, contours=4)
    assert len(features(path)) == 1
    for contours in (None, float("nan")):
        with pytest.raises(ValueError, match="contours="):
            overlay.save(path, contours=contours)


def test_a_lost_system_is_a_warning(tmp_path):
    router = gt.Router(gt.Grid((2, 2), georef=gt.Georef(PLACE.transform, epsg=1234)))
    with pytest.warns(gt.MapWarning, match="EPSG:1234"):
        router.corridor().save(tmp_path / "f.asc")
    with pytest.raises(ValueError, match="lonlat= needs a map"):
        gt.Router(gt.Grid((2, 2))).route().save(tmp_path / "r.geojson", lonlat=True)


def test_lists_of_routes_are_saved_and_drawn(tmp_path):
    router, path = gt.Router(gt.Grid(blocked=[[0, 0, 1, 0]])), tmp_path / "all.geojson"
    routes = pickle.loads(pickle.dumps(router.routes((0, 0), [(0, 3), (0, 1)])))
    assert routes == [None, router.route(to=(0, 1))]
    routes.save(path)
    assert [line["properties"]["route"] for line in features(path)] == [1]
    named = gt.Routes({"<near>": routes[1]})
    named.save(path)
    assert features(path)[0]["properties"]["name"] == "<near>"
    assert "<near>" not in named._repr_svg_()
    router.routes((0, 0), [(0, 3)]).save(path)
    assert features(path) == []

    named.append(gt.Router(gt.Grid((2, 2))).route())
    with pytest.raises(ValueError, match="2 routes and 1 names"):
        named.save(path)
    with pytest.raises(ValueError, match="different size or place"):
        gt.Routes(list(named)).save(path)
    with pytest.raises(ValueError, match="no map"):
        gt.Routes().save(path)


def test_the_heading_of_the_ends_may_be_an_angle():
    router = gt.Router(gt.Grid((3, 3), georef=PLACE))
    with pytest.warns(gt.MapWarning, match="-80° was taken as the nearest heading, S"):
        route = router.route(from_heading="90deg", to_heading="-80deg")
    assert (route.start, route.goal) == ((0, 0, "N"), (2, 2, "S"))
    assert router.routes((0, 0), [(1, 1)], to_heading="180°")[0].goal == (1, 1, "W")
    with pytest.raises(ValueError, match="an angle needs a map that has coordinates"):
        gt.Router(gt.Grid((3, 3))).route(from_heading="90deg")
