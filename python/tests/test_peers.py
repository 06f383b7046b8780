"""The same answers as scipy on a state graph built by hand, and as scikit-image."""

import itertools
import math

import numpy as np
import pytest
import tifffile
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra
from skimage.graph import MCP_Geometric, route_through_array

import gridturn as gt

EIGHT = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)]


def graph(edges, shape):
    """From (state, state, cost), where a state is an index into `shape`."""
    tails, heads, costs = zip(*edges, strict=True)
    ends = [np.ravel_multi_index(np.transpose(states), shape) for states in (tails, heads)]
    return coo_array((costs, ends), shape=(math.prod(shape),) * 2).tocsr()


def distances(matrix, shape, sources):
    indices = np.ravel_multi_index(np.transpose(sources), shape)
    return dijkstra(matrix, indices=indices, min_only=True).reshape(shape)


def raster(rng, shape):
    return np.where(rng.random(shape) < 0.06, np.inf, rng.uniform(0.5, 9, shape))


@pytest.mark.parametrize("seed", range(4))
def test_robot_tables_with_one_way_cells(seed):
    rng = np.random.default_rng(seed)
    walls, flows = rng.random((17, 23)) < 0.15, rng.integers(30, size=(17, 23))
    cells = {tuple(cell) for cell in np.argwhere(~walls)}

    def edges():
        for here, (way, step) in itertools.product(cells, enumerate(EIGHT[::2])):
            yield (*here, way), (*here, (way + 1) % 4), 1
            yield (*here, way), (*here, (way - 1) % 4), 1
            there = tuple(np.add(here, step))
            if there in cells and (way + 2) % 4 not in (flows[here], flows[there]):
                yield (*here, way), (*there, way), 1

    shape = (*walls.shape, 4)
    matrix = graph(edges(), shape)
    one_way = {name: flows == way for way, name in enumerate("ESWN")}
    router = gt.Router(gt.Grid(blocked=walls, one_way=one_way), preset="robot")
    ends = rng.choice(sorted(cells), 5)
    tables = router.fields(to=ends, by_heading=True)
    assert np.isfinite(tables).mean() > 0.4
    for end, table in zip(ends, tables, strict=True):
        assert np.array_equal(table, distances(matrix.T, shape, [(*end, way) for way in range(4)]))
        away = router.field(start=(*end, "S"), by_heading=True)
        assert np.array_equal(away, distances(matrix, shape, [(*end, 1)]))


@pytest.mark.parametrize("seed", [0, 1, 3])
def test_a_pipeline_and_its_corridor(seed):
    weights = raster(np.random.default_rng(seed), (24, 26))
    start, via, goal = (2, 2), (14, 7), (21, 23)
    weights[tuple(np.transpose([start, via, goal]))] = 1
    cells = {tuple(cell) for cell in np.argwhere(np.isfinite(weights)).tolist()}

    # A state is a cell, a heading, the steps of this run up to 3, and whether `via` is behind.
    def edges():
        for here, way, run, leg in itertools.product(cells, range(8), range(4), range(2)):
            for bend in [0, -1, 1] if run == 3 else [0]:
                down, right = EIGHT[(way + bend) % 8]
                there = here[0] + down, here[1] + right
                if {there, (here[0], there[1]), (there[0], here[1])} <= cells:
                    after = (way + bend) % 8, 1 if bend else min(run + 1, 3), leg or there == via
                    cost = math.hypot(down, right) * weights[there] + 4 * abs(bend)
                    yield (*here, way, run, leg), (*there, *after), cost

    shape = (*weights.shape, 8, 4, 2)
    matrix = graph(edges(), shape)
    ahead = distances(matrix, shape, [(*start, way, 0, 0) for way in range(8)])
    behind = distances(matrix.T, shape, [(*goal, way, 3, 1) for way in range(8)])
    through = (ahead + behind).min(axis=(2, 3, 4))
    assert np.isfinite(through.min())

    router = gt.Router(gt.Grid(weights=weights), headings=8, turn_cost={45: 4}, min_run=3)
    assert router.route(start, goal, via=via).cost == pytest.approx(through.min(), rel=1e-6)
    corridor = router.corridor(start, goal, via=via, within="10%")
    assert np.array_equal(corridor.mask, through <= 1.1 * through.min())
    assert corridor.costs == pytest.approx(through[corridor.mask], rel=1e-6)


@pytest.mark.parametrize("headings", [4, 8])
def test_scikit_image(rng, headings):
    weights = raster(rng, (60, 75))
    weights[5, 6] = weights[50, 70] = 1
    router = gt.Router(gt.Grid(weights=weights), headings=headings, charge="mean", corners="cut")
    expected, _ = MCP_Geometric(weights, fully_connected=headings == 8).find_costs([(5, 6)])
    assert router.field(start=(5, 6)) == pytest.approx(expected, rel=1e-6)

    cells, cost = route_through_array(weights, (5, 6), (50, 70), fully_connected=headings == 8)
    assert router.route((5, 6), (50, 70)).cost == pytest.approx(cost, rel=1e-6)
    assert router.check(cells).cost == pytest.approx(cost, rel=1e-6)


LAND_COVER = {
    **{11: 100, 21: 500, 22: 1000, 23: np.inf, 24: np.inf, 31: 100, 41: 1, 42: 1, 43: 1},
    **{52: 20, 71: 30, 81: 200, 82: 300, 90: 20, 95: 30},
}


@pytest.mark.parametrize(
    "name", ["hugo_site.asc", "west_bijou_gully.asc", "nlcd_2016_frederick_md.tif"]
)
def test_scikit_image_on_real_rasters(shared, name):
    """The peer gets its weights from other readers than ours."""
    path, legend = shared / "data/rasters" / name, None
    if path.suffix == ".asc":
        nodata = float(path.read_text().splitlines()[5].split()[1])
        weights = np.loadtxt(path, skiprows=6)
        weights[weights == nodata] = np.inf
    else:
        weights = np.vectorize(LAND_COVER.get, otypes=[float])(tifffile.imread(path))
        legend = {code: "wall" if price == np.inf else price for code, price in LAND_COVER.items()}
    cells = np.argwhere(np.isfinite(weights))
    start = tuple(cells[len(cells) // 2])
    expected, _ = MCP_Geometric(weights).find_costs([start])
    assert np.isfinite(expected).sum() > len(cells) / 2

    router = gt.Router(gt.load(path, legend=legend), headings=8, charge="mean", corners="cut")
    np.testing.assert_allclose(router.field(start=start), expected, rtol=1e-6)


def test_moving_ai_scenarios(shared):
    router = gt.Router(gt.load(shared / "data/movingai/den520d.map"), preset="octile")
    table = np.loadtxt(shared / "data/movingai/den520d.map.scen", skiprows=1, usecols=range(4, 9))
    routes = router.routes(table[:, [1, 0]], table[:, [3, 2]])
    assert [route.cost for route in routes] == pytest.approx(table[:, 4], rel=1e-5)
