"""Each question, rule and edit reaches the library, and its answer comes back whole."""

import math

import numpy as np
import pytest

import gridturn as gt


def test_route(router):
    route = router.route((0, 0, "E"), (2, 5, "W"), via=[(0, 3)])
    assert (route.cost, route.cost_of_steps, route.cost_of_turns) == (17, 13, 4)
    assert (route.steps, route.turns, route.reached, route.crossing) == (13, 4, True, None)
    assert (route.start, route.goal, route.via) == ((0, 0, "E"), (2, 5, "W"), [(0, 3)])
    assert (route.cells.shape, route.cells.dtype) == ((14, 2), np.int64)
    assert route.bends.tolist() == [[0, 3], [5, 3], [5, 5]]
    assert route.actions[:4] == [("forward", 3), ("right", 90), ("forward", 5), ("left", 90)]
    route.cells[:] = -1
    assert route.cells.min() == 0
    assert router.route((1, 1), (1, 1)).bends.shape == (0, 2)


def test_a_route_says_where_it_crosses_itself():
    route = gt.Router(gt.Grid((1, 3))).route((0, 0), (0, 0), via=(0, 2))
    assert route.crossing == (0, 1)
    assert "crosses itself at 0,1" in repr(route)


@pytest.mark.parametrize("algorithm", ["sweep", "astar", "dijkstra", "bfs", "dfs"])
def test_algorithms(router, algorithm):
    route = router.route(algorithm=algorithm)
    assert (route.cost, route.stats.engine) == (14, algorithm)


@pytest.mark.parametrize(
    ("start", "goal", "reason"),
    [
        ((0, 4), (0, 0), "start-blocked"),
        ((0, 0), (0, 4), "goal-blocked"),
        ((0, 0), (0, 8), "unreachable"),
    ],
)
def test_no_route(router, start, goal, reason):
    for ask in [router.route, router.corridor]:
        with pytest.raises(gt.NoRoute, match=f"no route: {reason}") as caught:
            ask(start, goal)
        assert caught.value.reason == reason
    assert router.routes([start], [goal]) == [None]
    assert router.count(start, goal, cheapest=True) == 0
    assert router.sample(start, goal, 3, cheapest=True) == []
    assert router.field(to=goal)[start] == np.inf


def test_closest(router):
    route = router.route((5, 8), (0, 8), closest=True)
    assert (route.reached, route.goal) == (False, (1, 7))
    assert router.routes((5, 8), (0, 8), closest=True) == [route]


def test_routes_pairs_its_ends(router, rng):
    starts, goals = rng.choice(np.argwhere(~router.grid.blocked)[8:], (2, 50))
    one_by_one = [router.route(*pair) for pair in zip(starts, goals, strict=True)]
    assert router.routes(starts, goals) == router.routes(starts, goals, threads=3) == one_by_one
    assert router.routes([], []) == router.routes((0, 0), []) == []
    with pytest.raises(ValueError, match="1 starts cannot be paired with 50 goals"):
        router.routes(starts[:1], goals)
    with pytest.raises(ValueError, match="pair 1: 9,9 is off the map"):
        router.routes([(0, 0), (9, 9)], (0, 0))


@pytest.mark.parametrize("dtype", [*np.typecodes["AllInteger"], "f4", float, int, ">u2", ">f8"])
def test_field_types(router, dtype):
    plain = router.fields(to=[(0, 0), (5, 8)], by_heading=True)
    typed = router.fields(to=[(0, 0), (5, 8)], by_heading=True, dtype=dtype, threads=2)
    assert (plain.dtype, typed.dtype, typed.shape) == (np.float64, np.dtype(dtype), (2, 6, 9, 4))
    assert typed.flags.writeable
    none = np.inf if typed.dtype.kind == "f" else np.iinfo(dtype).max
    assert np.array_equal(typed == none, np.isinf(plain))
    assert np.array_equal(typed[typed != none], plain[np.isfinite(plain)])


def test_fields(router):
    each = router.fields(start=[(0, 0), (5, 8)])
    assert np.array_equal(each.min(axis=0), router.field(start=[(0, 0), (5, 8)]))
    near = router.field(start=(0, 0), max_cost=4)
    assert np.array_equal(near, np.where(each[0] <= 4, each[0], np.inf))
    assert np.array_equal(router.field(), router.field(to=(5, 8)))
    assert not np.shares_memory(near, router.field(start=(0, 0), max_cost=4))


@pytest.mark.parametrize(
    ("cols", "rules", "dtype"),
    [(256, {}, "uint8"), (200, {}, "int8"), (2, {"step_cost": 0.5}, "int32")],
)
def test_a_cost_never_wraps(cols, rules, dtype):
    with pytest.raises(ValueError, match="does not fit"):
        gt.Router(gt.Grid((1, cols)), **rules).field(dtype=dtype)


def test_counts_are_ints_of_any_size():
    router, exact = gt.Router(gt.Grid((200, 200)), preset="pedestrian"), math.comb(398, 199)
    assert type(router.count()) is int
    assert router.count() == exact % 20170805
    assert router.count(modulus=None) == exact
    assert router.count(modulus=np.uint64(2**63)) == exact % 2**63
    assert gt.Router(router.grid, preset="pedestrian", modulus=None).count() == exact
    assert gt.Router(router.grid).count((0, 0), (9, 9), cheapest=True) == math.comb(18, 9)


def test_sample():
    router = gt.Router(gt.Grid((3, 3)), headings="E,S")
    assert len(set(router.sample(k=200, seed=1))) == 6
    assert router.sample(k=50, seed=1) == router.sample(k=50, seed=1) != router.sample(k=50, seed=2)
    assert router.sample(k=50) != router.sample(k=50)


def test_corridor(router):
    corridor = router.corridor((0, 0), (5, 8), via=(0, 1), within=6)
    assert np.array_equal(np.argwhere(corridor.mask), corridor.cells)
    assert (corridor.cost, corridor.costs.min(), corridor.costs.max()) == (15, 15, 20)
    assert np.array_equal(router.corridor(via=(0, 1), within="40%").mask, corridor.mask)


def test_check(router):
    route = router.route((0, 0, "N"), (5, 8, "W"), via=(0, 3))
    check = router.check(route)
    assert (check.is_valid, check.cost, check.steps, check.turns) == (True, route.cost, 13, 4)
    assert router.check(route.cells).cost == route.cost - 3
    assert [fault.rule for fault in router.check(route, to=(5, 7)).violations] == ["to"]
    router.block((5, 4))
    (fault,) = router.check(route).violations
    assert (fault.rule, fault.cell, fault.index, str(fault)) == ("wall", (5, 4), 9, fault.message)
    assert not router.check(route)


def test_edits(router):
    before = router.grid
    router.unblock([(0, 4)])
    router.set_weight(np.arange(54).reshape(6, 9) % 9 == 4, 2.5)
    assert router.route((0, 0), (0, 6)).cost == 7.5
    router.block(np.array([[0, 4], [5, 4]]))
    router.block([])
    assert router.routes((0, 0), (0, 6)) == [None]
    assert (router.grid.weights[3, 4], before.weights, before.blocked[5, 4]) == (
        np.inf,
        None,
        False,
    )
    router.unblock((3, 4))
    assert router.grid.weights[3, 4] == 2.5
    with pytest.raises(ValueError, match="off the map"):
        router.unblock([(0, 4), (6, 0)])
    assert router.grid.blocked[0, 4]


def test_rules_in_every_form(tmp_path):
    grid, file = gt.Grid((2, 2)), tmp_path / "rules.toml"
    file.write_text("turn-cost = 7\nmin-run = 2\nstep-cost = 3\n")
    rules = gt.Router(grid, preset="racetrack", rules=file, min_run=None, step_cost=0.1).rules
    assert (rules["max_turn"], rules["turn_cost"], rules["step_cost"]) == (90, 7, 0.1)
    assert "min_run" not in rules
    for headings in ["S,E", ["E", "S"], ("e", "s"), {"E", "S"}, np.array(["E", "S"])]:
        assert gt.Router(grid, headings=headings).headings == ["E", "S"]
    for brackets in ["45=5,90=0.1", {90: np.float32(0.1), np.int8(45): 5.0}]:
        router = gt.Router(grid, headings=np.array(8), turn_cost=brackets)
        assert repr(router) == "Router(<Grid 2×2>, headings=8, turn_cost='45=5,90=0.1')"
    grid = gt.Grid(elevation=np.zeros((2, 2)))
    for preset in gt.Router.presets():
        rules = gt.Router(grid, preset=preset).rules
        assert gt.Router(grid, **rules).rules == rules


@pytest.mark.parametrize(
    ("ask", "error", "advice"),
    [
        (lambda r: gt.Router(r.grid.blocked), TypeError, "takes a Grid"),
        (lambda r: gt.Router(r.grid, turn_costs=1), ValueError, "did you mean"),
        (lambda r: gt.Router(r.grid, preset="robots"), ValueError, "did you mean"),
        (lambda r: gt.Router(r.grid, turn_cost=-1), ValueError, "negative"),
        (lambda r: gt.Router(r.grid, turn_cost=[(45, 1)]), TypeError, "a number or a name"),
        (lambda r: gt.Router(r.grid, min_run=3, max_run=2), ValueError, "above max-run"),
        (lambda r: gt.Router(r.grid, max_memory=-1), ValueError, "max_memory"),
        (lambda r: gt.Router(r.grid, max_memory=100).field(), MemoryError, "max_memory="),
        (lambda r: r.route(algorithm="best"), ValueError, "not one of"),
        (lambda r: r.route(progress=True), TypeError, "function"),
        (lambda r: r.routes((0, 0), (0, 0), threads=-1), ValueError, "threads"),
        (lambda r: r.field(to=(0, 0), start=(0, 0)), TypeError, "not both"),
        (lambda r: r.field(dtype=bool), ValueError, "integer type"),
        (lambda r: r.field(dtype="nonsense"), TypeError, "nonsense"),
        (lambda r: r.field(max_cost=-1), ValueError, "0 or more"),
        (lambda r: r.count(), ValueError, "infinitely many.*cheapest=True"),
        (lambda r: r.count(modulus=0), ValueError, "modulus"),
        (lambda r: r.count(modulus=2**64), ValueError, "modulus"),
        (lambda r: r.sample(k=2**62, cheapest=True), MemoryError, "not enough memory"),
        (lambda r: r.sample(seed=-1), ValueError, "seed"),
        (lambda r: r.corridor(within=-1), ValueError, "0 or more"),
        (lambda r: r.corridor(within="wide"), ValueError, "not a margin"),
        (lambda r: r.check([]), ValueError, "at least one cell"),
        (lambda r: r.set_weight((0, 0), np.inf), ValueError, "block it"),
        (lambda r: r.block(np.ones((2, 2), bool)), ValueError, "shapes differ"),
    ],
)
def test_refusals(router, ask, error, advice):
    with pytest.raises(error, match=advice):
        ask(router)
