"""The rows for fields, routes and counts on flat maps."""

import math
from pathlib import Path
from typing import Any

import numpy as np
from graphs import EIGHT, Array, Edges, graph, steps
from scipy.sparse.csgraph import dijkstra
from skimage.graph import MCP_Geometric
from timing import best_time, print_row

import gridturn as gt

BEND = 4.0


def robot_fields(folder: Path | None) -> None:
    found = sorted(folder.rglob("warehouse*.map")) if folder else []
    row, col = np.indices((140, 500))
    shelves = (row % 3 != 0) & (col % 11 != 0) & (row < 138) & (col < 495)
    grid = gt.load(found[0]) if found else gt.Grid(blocked=shelves)
    passable = ~grid.blocked
    cells = np.flatnonzero(passable).astype(np.int32)

    # The edges point backward, since the tables hold costs to the goals.
    edges: list[Edges] = []
    for way, step in enumerate(EIGHT[::2]):
        tails, heads = steps(passable, *step)
        edges.append((4 * heads + way, 4 * tails + way, np.ones(len(tails))))
        for other in (way + 1) % 4, (way - 1) % 4:
            edges.append((4 * cells + other, 4 * cells + way, np.ones(len(cells))))
    matrix = graph(edges, 4 * passable.size)

    goals = np.random.default_rng(0).choice(cells, 20, replace=False)
    places = np.transpose(np.unravel_index(goals, passable.shape))
    router = gt.Router(grid, preset="robot")
    ours, tables = best_time(
        lambda: router.fields(to=places, by_heading=True, dtype="uint16", threads=1)
    )
    theirs, expected = best_time(
        lambda: [dijkstra(matrix, indices=4 * goal + np.arange(4), min_only=True) for goal in goals]
    )
    assert np.array_equal(tables.reshape(len(goals), -1), np.minimum(expected, 65535))
    peer = "scipy's `dijkstra`, graph already built"
    print_row("robot fields by heading as uint16, from Python", peer, ours, theirs)


def terrain() -> Array:
    """Rolling, noisy ground of 1000×1000 cells, with lakes."""
    y, x = np.indices((1000, 1000))
    land = 3 + np.sin(x / 37) + np.cos(y / 53 + x / 91) + np.random.default_rng(1).random(x.shape)
    return np.where(np.sin(x / 61) * np.sin(y / 47) > 0.93, np.inf, land)


def raster_field() -> None:
    land, start = terrain(), (500, 500)

    def field(**rules: Any) -> Array:
        router = gt.Router(gt.Grid(weights=land), headings=8, charge="mean", corners="cut", **rules)
        return router.field(start=start)

    ours, bending = best_time(lambda: field(turn_cost={45: BEND}))
    theirs, (expected, _) = best_time(lambda: MCP_Geometric(land).find_costs([start]))
    # The peer knows no turns, so its answer is that of free ones, and a bound on any other.
    assert np.allclose(field(), expected, rtol=1e-6, atol=0)
    assert np.all(bending >= expected * (1 - 1e-6))
    work = "field on a 1000×1000 float raster, 45° turns at a price, from Python, set-up included"
    print_row(work, "scikit-image's `MCP_Geometric`, with no headings", ours, theirs)


def pipeline_route() -> None:
    land = terrain()
    start, pump, goal = (20, 20), (300, 700), (980, 400)
    router = gt.Router(gt.Grid(weights=land), headings=8, turn_cost={45: BEND}, min_run=3)
    ours, route = best_time(lambda: router.route(start, goal, via=[pump]))

    # A state is a cell, a heading, and a run of one, two, or three and more steps.
    edges: list[Edges] = []
    entries = np.full(24, np.inf), np.zeros(24, dtype=np.int32)
    first, middle, last = (row * 1000 + col for row, col in (start, pump, goal))
    for way, step in enumerate(EIGHT):
        tails, heads = steps(np.isfinite(land), *step)
        costs = math.hypot(*step) * land.ravel()[heads]
        moves = [(way, 0, 1, 0.0), (way, 1, 2, 0.0), (way, 2, 2, 0.0)]
        moves += [((way + side) % 8, 2, 0, BEND) for side in (-1, 1)]
        for old, run, new_run, price in moves:
            edges.append(
                (24 * tails + 3 * old + run, 24 * heads + 3 * way + new_run, costs + price)
            )
        leaves = tails == first
        entries[0][3 * way], entries[1][3 * way] = costs[leaves][0], 24 * heads[leaves][0] + 3 * way

    # One more node stands for the start of a leg. Its 24 edges are set in place for each leg.
    source = 24 * land.size
    edges.append((np.full(24, source, dtype=np.int32), np.arange(24, dtype=np.int32), np.ones(24)))
    matrix = graph(edges, source + 1)

    def leg(costs: Array, nodes: Array, end: int) -> Array:
        matrix.data[-24:], matrix.indices[-24:] = costs, nodes
        found, _ = dijkstra(matrix, indices=[source], return_predecessors=True)
        return np.array(found[0, 24 * end : 24 * end + 24])

    theirs, ends = best_time(
        lambda: leg(leg(*entries, middle), 24 * middle + np.arange(24), last), runs=1
    )
    assert math.isclose(route.cost, ends[2::3].min(), rel_tol=1e-6)
    work = "the pipeline route: a waypoint, and three steps between bends"
    print_row(work, "scipy's `dijkstra`, graph already built", ours, theirs)


def rolling_rows(city: list[list[int]]) -> int:
    """The pedestrian count, from the ways to leave each cell eastward and southward."""
    southward = [1] + [0] * (len(city[0]) - 1)
    for row in city:
        east = 0
        for col, kind in enumerate(row):
            if kind == 0:
                east = southward[col] = east + southward[col]
            elif kind == 1:
                east = southward[col] = 0
    return southward[-1]


def exact_count() -> None:
    city = np.random.default_rng(2).choice(3, (1024, 1024), p=[0.93, 0.02, 0.05])
    city[:8, :8] = city[-8:, -8:] = 0
    router = gt.Router(gt.Grid(blocked=city == 1, no_turn=city == 2), preset="pedestrian")
    rows = city.tolist()
    ours, count = best_time(lambda: router.count(modulus=None))
    theirs, expected = best_time(lambda: rolling_rows(rows))
    assert count == expected > 0
    print_row("exact pedestrian count, 1024×1024", "rolling rows of Python ints", ours, theirs)
