"""What comes out of a pickle is what went in."""

import copy
import pickle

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


def test_a_batch_carries_its_map_once_and_packed():
    routes = gt.Router(gt.Grid((800, 800))).routes((0, 0), [(0, 5)] * 100)
    assert len(pickle.dumps(routes)) < 800 * 800 / 3
