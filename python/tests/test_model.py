"""Fences, weights by heading, layers, links, terrain and vehicles, in and out of Python."""

import copy
import json
import math

import numpy as np
import pytest

import gridturn as gt

STAIRS = [((0, 0, 3), (1, 0, 3), 5.0)]


@pytest.fixture
def house():
    """Two floors of 3×4 with stairs in a corner, and a wall upstairs."""
    walls = np.zeros((2, 3, 4), bool)
    walls[1, 1, 1:] = True
    return gt.Router(gt.Grid(blocked=walls, links=STAIRS))


def test_a_grid_gives_back_what_it_was_given(rng):
    shape = (2, 3, 5)
    east, south = rng.random((2, *shape)) < 0.4
    east[..., -1] = south[:, -1] = False
    wind = np.where(east, np.inf, rng.random(shape))
    grid = gt.Grid(
        fences={"W": np.roll(east, 1, axis=2).tolist(), "s": south},
        heading_weights={"U": wind},
        links=iter(STAIRS),
        one_way_links=[(np.array([1, 2, 4]), [0, 0, 0], 0)],
        goals=south,
        cell_size=2,
        layer_height=3,
    )
    np.testing.assert_equal(grid.fences, {"E": east, "S": south})
    np.testing.assert_equal(grid.heading_weights, {"U": wind})
    assert (grid.links, grid.one_way_links) == (STAIRS, [((1, 2, 4), (0, 0, 0), 0)])
    assert grid.goals == list(map(tuple, np.argwhere(south).tolist()))
    assert (grid.shape, grid.cell_sides, grid.layer_height) == (shape, (2, 2), 3)
    assert repr(grid) == "<Grid 2×3×5, fenced, linked>"


def test_each_property_tells_grids_apart():
    ones = np.ones((2, 2))
    changes = [
        {},
        {"fences": {"E": ones}},
        {"fences": {"S": ones}},
        {"heading_weights": {"E": 2 * ones}},
        {"elevation": ones},
        {"links": [((0, 0), (1, 1), 1)]},
        {"one_way_links": [((0, 0), (1, 1), 1)]},
        {"cell_size": 2},
        {"layer_height": 2},
    ]
    grids = [gt.Grid((2, 2), **change) for change in changes]
    assert [grids.index(gt.Grid((2, 2), **change)) for change in changes] == list(range(len(grids)))


def test_one_layer_is_a_flat_map():
    grid = gt.Grid(blocked=[[[0, 1], [0, 0]]], no_turn=np.zeros((2, 2)))
    assert (grid, grid.shape) == (gt.Grid(blocked=[[0, 1], [0, 0]]), (2, 2))
    assert gt.Router(grid).route(to=np.array([[[False, False], [True, False]]])).goal == (1, 0)


def test_weights_keep_their_walls():
    grid = gt.Grid(weights=[[2, 3, 4]], blocked=[[0, 1, 0]])
    assert gt.Grid(weights=grid.weights).blocked.tolist() == [[False, True, False]]


def test_heights_that_are_missing_are_walls():
    hidden = np.ma.array([[-5, -9999, np.nan, 7]], mask=[[0, 0, 0, 1]])
    grid = gt.Grid(elevation=hidden, nodata=-9999)
    assert grid.blocked.tolist() == [[False, True, True, True]]
    np.testing.assert_equal(grid.elevation, [[-5, np.nan, np.nan, np.nan]])
    coast = gt.Grid(weights=[[1, 0]], elevation=[[0, 3]], nodata=0)
    assert coast.blocked.tolist() == [[False, True]]


def test_a_route_over_layers(house):
    route = house.route((0, 0, 0, "E"), (1, 2, 1), via=(0, 0, 1))
    assert (route.start, route.goal, route.via) == ((0, 0, 0, "E"), (1, 2, 1), [(0, 0, 1)])
    assert (route.cost, route.cost_of_steps, route.steps, route.ground_length) == (14, 14, 9, 9)
    assert route.actions[:3] == [("forward", 3), ("link", (1, 0, 3)), ("right", 180)]
    assert route.bends.tolist() == [[1, 0, 3], [1, 0, 0], [1, 2, 0]]
    assert not house.grid.blocked[tuple(route.cells.T)].any()
    assert route.poses.layer.tolist() == sorted(route.poses.layer) != [0] * len(route.poses)
    assert repr(route).startswith("<Route from 0:0,0,E to 1:2,1")
    assert (house.check(route).cost, house.check(route.cells).is_valid) == (14, True)
    assert house.check([(1, 0, 1), (1, 1, 1)]).violations[0].cell == (1, 1, 1)
    assert house.route().goal == (1, 2, 3)


def test_every_question_over_layers(house):
    goal = (1, 2, 1)
    field = house.field(to=goal)
    assert (field.shape, field[0, 0, 0]) == ((2, 3, 4), 14)
    assert house.fields(to=[goal] * 5, by_heading=True).shape == (5, 2, 3, 4, 4)
    assert house.flow(to=goal)[0, 0, 3].tolist() == [1, 0, 3]
    assert house.nearest(to=[goal, (0, 2, 0)])[:, 0, 0].tolist() == [1, 0]
    corridor = house.corridor((0, 0, 0), goal)
    assert np.array_equal(corridor.cells, np.argwhere(corridor.mask))
    assert corridor.mask.sum(axis=(1, 2)).tolist() == [4, 7]
    assert house.count((0, 1, 2), goal, cheapest=True) == 2
    assert house.sample((0, 0, 0), goal, cheapest=True) == [house.route((0, 0, 0), goal)]
    assert [route.cost for route in house.routes(corridor.cells, goal)] == list(
        field[corridor.mask]
    )


def test_up_and_down_are_headings():
    router = gt.Router(
        gt.Grid((3, 1, 2)), headings=6, lengths={"U": 8}, turn_cost=1, to=(2, 0, 1, "U")
    )
    assert router.headings == ["E", "S", "W", "N", "U", "D"]
    route = gt.Router(router.grid, **router.rules).route(from_heading="E")
    assert (route.cost, route.actions) == (18, [("forward", 1), ("pitch", 90, "U"), ("forward", 2)])


@pytest.mark.parametrize("by_heading", [False, True])
def test_a_flow_leads_downhill_in_the_field(router, by_heading):
    router = gt.Router(router.grid)
    field, flow = router.field(to=(0, 6)), router.flow(to=(0, 6), by_heading=by_heading)
    flow = flow[:, :, 2] if by_heading else flow
    assert np.array_equal((flow == -1).all(axis=-1), np.isinf(field))
    reached = np.isfinite(field)
    assert np.array_equal(field[tuple(flow[reached].T)], np.maximum(field[reached] - 1, 0))


def test_nearest_is_the_first_of_the_cheapest_fields(router):
    ends = [(5, 8), (0, 0), (3, 3)]
    for side in ["to", "start"]:
        fields = router.fields(**{side: ends}, max_cost=5)
        expected = np.where(np.isinf(fields.min(axis=0)), -1, fields.argmin(axis=0))
        assert np.array_equal(router.nearest(**{side: ends}, max_cost=5), expected)


def test_masks_and_arrays_name_the_same_cells(rng):
    for shape in [(1, 1), (3, 70), (9, 8), (3, 5, 7)]:
        router, mask = gt.Router(gt.Grid(shape), headings=6), rng.random(shape) < 0.2
        mask.flat[-1] = True
        cells = np.argwhere(mask)
        for given in [mask, np.asfortranarray(mask), cells, cells.tolist()]:
            goals = [route.goal for route in router.routes((0,) * len(shape), given)]
            assert np.array_equal(goals, cells)


def test_a_limit_on_cost(router):
    assert router.route((0, 0), (0, 3), max_cost=3).cost == 3
    with pytest.raises(gt.NoRoute, match="over-max-cost"):
        router.route((0, 0), (0, 3), max_cost=2.9)
    assert router.route((0, 0), (0, 3), max_cost=2, closest=True).goal == (0, 2)
    assert [bool(route) for route in router.routes((0, 0), [(0, 2), (0, 3)], max_cost=2)] == [1, 0]


def test_headings_for_ends_that_have_none():
    router = gt.Router(gt.Grid((3, 1), starts=(2, 0), goals=(0, 0)), turn_cost=1000)
    assert router.route(from_heading="E").cost == 1002
    assert router.route((2, 0, "N"), from_heading="E", to_heading="S").cost == 2002
    assert router.routes([(2, 0)], [(0, 0)], to_heading="W")[0].goal == (0, 0, "W")
    assert router.field(to_heading="E")[2, 0] == router.corridor(to_heading="E").cost == 1002
    assert router.check([(2, 0), (1, 0)], from_heading="E").cost == 1001
    assert router.sample(cheapest=True, from_heading="E")[0].cost == 1002


ASKS = {
    "route": lambda router, to, **snap: router.route((0, 0), to, **snap).cost,
    "routes": lambda router, to, **snap: router.routes((0, 0), to, **snap)[0].cost,
    "field": lambda router, to, **snap: router.field(to=to, **snap)[0, 0],
    "corridor": lambda router, to, **snap: router.corridor((0, 0), to, **snap).cost,
    "sample": lambda router, to, **snap: router.sample((0, 0), to, cheapest=True, **snap)[0].cost,
}


@pytest.mark.parametrize("ask", ASKS.values(), ids=ASKS)
def test_snap_says_what_it_moved(router, ask):
    assert ask(router, (0, 3), snap=1) == 3
    with pytest.warns(gt.MapWarning, match="goal 0,4.*0,3") as caught:
        assert ask(router, (0, 4), snap=1) == 3
    assert [note.filename for note in caught] == [__file__]


@pytest.mark.parametrize(
    ("rules", "goal", "closed_by"),
    [
        ({}, (4, 8), "wall"),
        ({"clearance": 1}, (4, 7), "clearance"),
        ({"size": (2, 3)}, (3, 6), "size"),
        ({"body": (3, 1)}, (4, 7, "E"), "body"),
    ],
)
def test_no_route_says_what_closed_an_end(rules, goal, closed_by):
    walls = np.zeros((9, 12), bool)
    walls[4, 8] = True
    router = gt.Router(gt.Grid(blocked=walls), **rules)
    for ends, reason in [([(3, 3), goal], "goal-blocked"), ([goal, (3, 3)], "start-blocked")]:
        with pytest.raises(gt.NoRoute, match=f"{closed_by}.*snap=") as caught:
            router.route(*ends)
        assert (caught.value.reason, caught.value.closed_by) == (reason, closed_by)


def test_no_route_names_a_rule_that_may_be_the_cause():
    with pytest.raises(gt.NoRoute, match="neighbouring headings"):
        gt.Router(gt.Grid((9, 9)), headings=16, max_turn=22.5).route((0, 0, "E"), (8, 8, "S"))
    with pytest.raises(gt.NoRoute, match="reverse_cost="):
        gt.Router(gt.Grid((1, 5)), turn_radius=1).route((0, 4, "E"), (0, 0, "E"))


def test_a_start_marker_alone_gets_a_note():
    with pytest.warns(gt.MapWarning, match="no goal"):
        assert gt.Router(gt.Grid((2, 2), starts=(0, 1))).route().goal == (1, 1)


def test_a_route_notes_that_it_runs_along_the_edge_of_the_world():
    placed = gt.Router(gt.Grid((3, 4), georef=gt.Georef((0, 1, 0, 0, 0, -1))))
    assert "edge of the map" in placed.route((0, 0), (0, 3)).notes[0]
    assert placed.route((1, 0), (1, 3)).notes == gt.Router(gt.Grid((3, 4))).route().notes == []


def test_terrain():
    grid = gt.Grid(elevation=[[0, 1, 3, 2.5]], cell_size=10)
    route = gt.Router(grid, slope_cost={-30: 4, 0: 1, 30: 7}, measure="ground").route()
    assert route.cost == pytest.approx(10 * (3 + 5 + 1.5))
    assert (route.ground_length, route.climb, route.descent, route.steepest) == (30, 3, 0.5, 20)
    road = gt.Router(grid, max_grade={"up": 10, "down": 20})
    assert [bool(route) for route in road.routes([(0, 0), (0, 3)], [(0, 3), (0, 0)])] == [0, 1]
    assert gt.Router(gt.Grid((1, 2))).route().climb is None


def test_coordinates_give_the_ground():
    # A thousandth of a degree along the equator is 111.319 m.
    degrees = gt.Georef((0, 0.001, 0, 0.0005, 0, -0.001), epsg=4326)
    route = gt.Router(gt.Grid((1, 2), georef=degrees), measure="ground").route()
    assert route.cost == pytest.approx(111.3195, abs=1e-3)
    with pytest.warns(gt.MapWarning, match="Web Mercator"):
        gt.Router(gt.Grid((1, 2), georef=gt.Georef((0, 1, 0, 7e6, 0, -1), 3857)), measure="ground")


def test_a_vehicle_backs_up_in_the_worlds_coordinates(tmp_path):
    # Rows run east and columns north.
    grid = gt.Grid((3, 6), georef=gt.Georef((100, 0, 2, 50, 2, 0)))
    router = gt.Router(grid, body=[(-1, -1), (-1, 1), (1.5, 0)], turn_radius=4, reverse_cost=2)
    start = router.locate(103, 59, "90deg")
    with pytest.warns(gt.MapWarning, match="80°"):
        goal = router.locate(103, 55, "80deg")
    assert (start, goal) == ((1, 4, "E"), (1, 2, "E"))
    route = router.route(start, goal)
    assert (route.cost, route.actions) == (4, [("backward", 2)])
    assert route.poses.tolist() == [(103, y, math.pi / 2, True) for y in [59, 57, 55]]
    route.save(tmp_path / "plan.json", poses=True)
    assert json.loads((tmp_path / "plan.json").read_text())["poses"][1]["y"] == 57


def test_rules_in_natural_forms_come_back():
    grid = gt.Grid(elevation=np.zeros((9, 9)))
    given = {
        "lengths": ({"diagonal": 1.5, "N": 3}, "diagonal=1.5,N=3"),
        "max_grade": ({"up": 8, "down": 12}, "up=8,down=12"),
        "slope_cost": ({-30: 4, 0: 1}, "-30=4,0=1"),
        "size": ((2, 3), "2x3"),
        "body": (np.array([[1, 0.5], [1, -0.5], [-1, 0.5], [-1, -0.5]]), "2x1"),
        "turn_radius": (np.float32(1.5), 1.5),
        "friction": (0, 0),
    }
    for keyword, (value, text) in given.items():
        rules = gt.Router(grid, **{keyword: value}).rules
        assert rules[keyword] == text
        assert gt.Router(grid, **rules).rules == rules


def test_every_rule_is_a_keyword_that_errors_name():
    for keyword in gt.Router.rule_help():
        with pytest.raises(ValueError, match=f"^{keyword}: "):
            gt.Router(gt.Grid((2, 2)), **{keyword: "nonsense"})


def test_edits_equal_a_fresh_grid(house):
    weights = np.arange(24.0).reshape(2, 3, 4)
    house.set_weight(np.ones((2, 3, 4), bool), weights)
    house.set_weight([(1, 0, 0), (0, 0, 1)], [7, 0.5])
    house.fence([(0, 0, 1), (1, 2, 2)], "W")
    house.unfence((1, 2, 1), "E")
    house.unlink(house.grid.links)
    house.link((0, 2, 0), (1, 2, 0), 1, one_way=True)
    house.link([((0, 0, 0), (0, 2, 2), 2), ((0, 1, 1), (1, 0, 1), 3)])
    house.unlink((1, 0, 1), (0, 1, 1))
    weights[1, 0, 0], weights[0, 0, 1] = 7, 0.5
    fresh = gt.Grid(
        blocked=house.grid.blocked,
        weights=weights,
        fences={"E": weights == 0},
        links=[((0, 0, 0), (0, 2, 2), 2)],
        one_way_links=[((0, 2, 0), (1, 2, 0), 1)],
    )
    assert house.grid == fresh
    assert np.array_equal(house.field(), gt.Router(fresh).field())


@pytest.mark.parametrize("duplicate", [gt.Router.copy, copy.copy, copy.deepcopy])
def test_a_copy_is_edited_apart(router, duplicate):
    router.unblock((0, 4))
    twin = duplicate(router)
    twin.block((0, 4))
    assert [it.route((0, 0), (0, 6)).cost for it in (router, twin)] == [6, 18]
    assert [it.grid.blocked[0, 4] for it in (router, twin)] == [False, True]


def test_layered_answers_are_saved_and_drawn(house, tmp_path):
    goals = [(1, 2, 1), (0, 2, 0)]
    route, flow, nearest = house.route(), house.flow(to=goals), house.nearest(to=goals)
    answers = {
        "route": route,
        "routes": gt.Routes([route, None]),
        "corridor": house.corridor(),
        "check": house.check(route),
        "field": house.overlay(house.fields(to=goals, by_heading=True)),
        "flow": house.overlay(flow, values="next"),
        "nearest": house.overlay(nearest, values="nearest"),
    }
    saved = {}
    for name, answer in answers.items():
        answer.save(tmp_path / "answer.json")
        saved[name] = json.loads((tmp_path / "answer.json").read_text())
        answer.save(tmp_path / f"{name}.png")
        assert "<svg" in answer._repr_svg_()
    assert saved["route"]["cells"] == route.cells.tolist()
    route.save(tmp_path / "route.csv")
    assert house.check(tmp_path / "route.csv").cost == route.cost
    assert saved["flow"]["next"][0] == flow[0].tolist()
    assert saved["flow"]["next"][1][1][1] is None
    assert saved["nearest"]["nearest"][0] == nearest[0].tolist()


@pytest.mark.parametrize(
    ("ask", "error", "advice"),
    [
        (lambda h: h.route((0, 0)), ValueError, r"\(layer, row, col\)"),
        (lambda h: h.route((0, 0, "E")), TypeError, r"\(layer, row, col\)"),
        (lambda h: h.block(np.array([[0, 0]])), ValueError, r"\(layer, row, col\)"),
        (lambda h: h.route(np.where(h.grid.blocked)), TypeError, "np.argwhere"),
        (lambda h: h.route((2, 0, 0)), ValueError, "off the map"),
        (lambda h: h.field(to=np.ones((3, 4), bool)), ValueError, "shapes differ"),
        (lambda h: h.field(from_heading="E"), TypeError, "goes with start="),
        (lambda h: h.route(snap=-1), ValueError, "0 or more"),
        (lambda h: h.fence((0, 0, 0), "NE"), ValueError, "E, S, W or N"),
        (lambda h: h.link((0, 0, 0), (1, 0, 0)), TypeError, "two cells and a cost"),
        (lambda h: h.link((0, 0, 0), (1, 0, 0), -1), ValueError, "0 or more"),
        (lambda h: h.link(STAIRS[0]), TypeError, r"\(layer, row, col\)"),
        (lambda h: h.set_weight([(0, 0, 0)], [1, 2]), ValueError, "fit neither"),
        (lambda h: h.overlay(h.flow()), ValueError, "values='next'"),
        (lambda h: h.overlay(h.flow() + 1, values="next"), ValueError, "cell of the map"),
        (lambda h: h.locate(0, 0), ValueError, "no coordinates"),
        (lambda h: h.check(gt.Router(gt.Grid((3, 4))).route()), ValueError, "another map"),
        (lambda h: gt.Router(h.grid, max_run=2).flow(), ValueError, "^max_run: .*flow"),
        (lambda h: gt.Router(h.grid, turn_radius=1), ValueError, "^turn_radius: "),
        (lambda h: gt.Router(h.grid, minimize="turns").route(max_cost=5), ValueError, "minimize"),
        (lambda _: gt.Grid(elevation=np.zeros((2, 2, 2))), ValueError, "layers"),
        (lambda _: gt.Grid((1, 2), heading_weights={"E": [[-1, 1]]}), ValueError, "0 or more"),
        (lambda _: gt.Grid((1, 2), links=[((0, 0), (0, 2), 1)]), ValueError, "off the map"),
        (
            lambda _: gt.Router(gt.Grid(weights=[[1e-3, 3.4e38, 1 / 3]])).field(),
            ValueError,
            r"0,1.*nodata=3.4e38",
        ),
    ],
)
def test_refusals(house, ask, error, advice):
    with pytest.raises(error, match=advice):
        ask(house)
