"""What comes out of a pickle is what went in."""

import copy
import pickle
from pathlib import Path

import numpy as np
import pytest

import gridturn as gt


@pytest.fixture(params=[0, pickle.HIGHEST_PROTOCOL, "deepcopy"])
def clone(request):
    if request.param == "deepcopy":
        return copy.deepcopy
    return lambda value: pickle.loads(pickle.dumps(value, request.param))


def facts(value):
    names = [name for name in dir(value) if not name.startswith("_")]
    found = {name: getattr(value, name) for name in names if not callable(getattr(value, name))}
    return {**found, "repr": repr(value), "picture": value._repr_svg_()}


def test_a_grid_with_every_layer(rng, clone):
    masks = rng.random((4, 7, 13)) < 0.2
    grid = gt.Grid(
        blocked=masks[0],
        weights=rng.random((7, 13)),
        no_turn=masks[1],
        one_way={"E": masks[2], "NNW": masks[3]},
        starts=[(0, 1), (2, 3)],
        goals=(4, 5),
        cell_size=0.25,
        georef=gt.Georef((1, 2, 0, 3, 0, -2), epsg=32633, wkt="LOCAL_CS[]"),
    )
    assert {clone(grid)} == {grid}
    np.testing.assert_equal(facts(clone(grid)), facts(grid))


def test_layers_and_all_that_lies_on_them(rng, clone):
    masks = rng.random((3, 2, 4, 9)) < 0.2
    masks[0, :, 0] = False
    grid = gt.Grid(
        blocked=masks[0],
        fences={"N": masks[1]},
        heading_weights={"U": np.where(masks[2], np.inf, 0.5)},
        links=[((0, 0, 0), (1, 0, 8), 1), ((0, 0, 0), (0, 0, 1), 0.25)],
        one_way_links=[((1, 0, 8), (0, 0, 0), 0.5)],
        starts=(1, 0, 0),
        layer_height=2.5,
    )
    assert clone(grid) == grid
    router = gt.Router(grid, headings=6, to=(1, 0, 8, "U"))
    assert clone(router).rules == router.rules
    # A link beside a step is told from it only by the move.
    route = router.route((0, 0, 0), (0, 0, 1))
    assert route.actions == [("link", (0, 0, 1))]
    results = [
        route,
        router.route((0, 0, 0, "E"), via=(1, 0, 8)),
        router.corridor((0, 0, 0)),
        router.check([(0, 0, 0), (1, 0, 8), (1, 3, 3)]),
        router.overlay(router.flow(), values="next"),
        router.overlay(router.nearest(), values="nearest"),
    ]
    for result, twin in zip(results, clone(results), strict=True):
        np.testing.assert_equal(facts(twin), facts(result))


@pytest.mark.parametrize(
    "place",
    [
        {"cell_size": 3},
        {"georef": gt.Georef((0, 2, 0, 0, 0, -3))},
        {"georef": gt.Georef((10, 0.001, 0, 50, 0, -0.001), epsg=4326)},
        {"georef": gt.Georef((1e6, 30, 0, 2e5, 0, -30), epsg=2263)},
    ],
    ids=["size", "oblong", "degrees", "feet"],
)
def test_terrain_keeps_its_scale_and_what_lies_under_walls(clone, place):
    heights = [[0, 1, np.nan], [2, 1, 0]]
    grid = gt.Grid(elevation=heights, weights=np.full((2, 3), 7), **place)
    router = gt.Router(grid, preset="hike")
    router.unblock((0, 2))
    router.block((0, 1))
    twin = clone(router)
    assert (twin.grid, twin.route()) == (router.grid, router.route())
    np.testing.assert_equal(facts(clone(router.route())), facts(router.route()))
    twin.unblock((0, 1))
    assert twin.grid.weights[0, 1] == 7


def test_a_vehicles_route(clone):
    router = gt.Router(gt.Grid((9, 9), cell_size=0.5), turn_radius=1, reverse_cost=1, body=(1, 0.4))
    route = router.route((2, 2, "W"), (6, 6, "N"))
    assert route.poses.reverse.all()
    assert clone(route) == route
    np.testing.assert_equal(facts(clone(route)), facts(route))


def test_pickles_of_the_first_release():
    with (Path(__file__).parent / "first_release.pickle").open("rb") as file:
        router, route, corridor, check, overlay, error = pickle.load(file)
    assert (router.grid.georef.epsg, router.grid.one_way["E"].sum()) == (32633, 1)
    assert route == router.route((0, 0, "E"), (0, 2, "W"), via=(1, 1))
    assert (route.turns, route.ground_length, route.stats.engine) == (4, 40, "sweep")
    np.testing.assert_equal(corridor.costs, router.corridor().costs)
    np.testing.assert_equal(facts(check), facts(router.check([(0, 0), (0, 1)])))
    np.testing.assert_equal(facts(overlay), facts(router.overlay(router.field(by_heading=True))))
    assert (error.reason, error.closed_by) == ("unreachable", None)


def test_a_router_keeps_its_rules_edits_and_budget(router, clone):
    rules = {"turn_cost": {45: 1 / 3, 90: 1e16}, "start": (0, 1, "E"), "modulus": 2**63}
    router = gt.Router(router.grid, headings=16, max_run=4, max_memory=10**7, **rules)
    router.unblock((2, 4))
    router.set_weight((1, 2), 0.1)
    twin = clone(router)
    assert (twin.grid, twin.rules, twin.route()) == (router.grid, router.rules, router.route())
    with pytest.raises(MemoryError):
        twin.fields(to=[(0, 0)] * 100_000)
    twin.block((2, 4))
    assert not router.grid.blocked[2, 4]


def test_results(router, clone):
    results = [
        router.route((0, 0, "N"), (5, 8, "W"), via=[(0, 3), (0, 1)]),
        router.route((5, 8), (0, 8), closest=True),
        router.route((1, 1), (1, 1)),
        router.corridor(via=(1, 1), within=2),
        router.check([(0, 3), (0, 4), (2, 2)], (0, 3, "E")),
        router.overlay(router.field(by_heading=True)),
    ]
    for result, twin in zip(results, clone(clone(results)), strict=True):
        np.testing.assert_equal(facts(twin), facts(result))


def test_no_route(clone):
    error = clone(gt.NoRoute("unreachable"))
    assert (error.reason, str(error)) == ("unreachable", "no route: unreachable")
    error = clone(gt.NoRoute("goal-blocked", "wall", "the goal is a wall"))
    assert (error.closed_by, "is a wall" in str(error)) == ("wall", True)


def test_a_batch_carries_its_map_once_and_packed():
    routes = gt.Router(gt.Grid((800, 800))).routes((0, 0), [(0, 5)] * 100)
    assert len(pickle.dumps(routes)) < 800 * 800 / 3
