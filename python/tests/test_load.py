"""What `load` adds to a map's own file."""

import os
import signal
import threading

import numpy as np
import pyproj
import pytest

import gridturn as gt

pytestmark = pytest.mark.usefixtures("checkout")


def saved(name, array):
    np.savetxt(name, array)
    return name


def test_files_and_arrays_give_the_same_grid(rng):
    weights, heights, wind = rng.uniform(1, 5, (3, 4, 6))
    heights[1, 1], wind[2, 2] = -9999, np.inf
    with open("links.csv", "w") as file:
        file.write("from_row,from_col,to_row,to_col,cost\n0,0,3,5,2.5\n")
    rest = {"fences": {"S": weights > 4}, "one_way_links": [((0, 1), (3, 0), 1)], "cell_size": 30}
    arrays = {
        "elevation": heights,
        "heading_weights": {"E": wind},
        "links": [((0, 0), (3, 5), 2.5)],
    }
    files = {
        "elevation": saved("dem.txt", heights),
        "heading_weights": {"E": saved("wind.txt", wind)},
        "links": "links.csv",
    }
    wanted = gt.Grid(
        weights=weights, **arrays | {"elevation": np.ma.masked_less(heights, 0)}, **rest
    )
    for parts in arrays, files:
        assert (
            gt.load(saved("map.txt", weights), cells="weights", nodata=-9999, **parts, **rest)
            == wanted
        )
    with pytest.raises(ValueError, match=r"\(2, 6\).*\(4, 6\)"):
        gt.load("map.txt", cells="weights", elevation=heights[:2])


def test_layers_come_from_files_or_one_array(rng):
    walls = rng.random((3, 4, 5)) < 0.3
    np.save("all.npy", walls)
    first, *above = (saved(f"{number}.txt", layer) for number, layer in enumerate(walls))
    wanted = gt.Grid(blocked=walls, layer_height=2.5)
    assert gt.load("all.npy", layer_height=2.5) == wanted
    assert gt.load(first, layers=above, layer_height=2.5) == wanted
    assert gt.load(first, layers=above[0]).shape == (2, 4, 5)


@pytest.mark.parametrize("latitude", [-62, 0, 47.3, 80])
def test_ground_lengths_in_degrees_are_geodesic(latitude, rng):
    side, weights = 1 / 1200, rng.uniform(1, 9, (40, 60))
    header = f"ncols 60\nnrows 40\nxllcorner 8\nyllcorner {latitude}\ncellsize {side!r}"
    np.savetxt("map.asc", weights, header=header, comments="")
    with open("map.prj", "w") as file:
        file.write(pyproj.CRS(4326).to_wkt("WKT1_ESRI"))
    with pytest.warns(gt.MapWarning, match="in degrees.*measure='ground'"):
        grid = gt.load("map.asc")
    route = gt.Router(grid, headings=8, measure="ground").route()
    rows, cols = route.cells.T
    lons, lats = 8 + (cols + 0.5) * side, latitude + (39.5 - rows) * side
    steps = np.array(pyproj.Geod(ellps="WGS84").line_lengths(lons, lats))
    assert route.ground_length == pytest.approx(steps.sum(), rel=1e-8)
    assert route.cost == pytest.approx(steps @ weights[rows, cols][1:], rel=1e-6)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_ctrl_c_ends_the_wait_for_a_map():
    """Nothing is written to the pipe, so only the signal can end the call."""
    os.mkfifo("pipe")

    def interrupt():
        # Opening returns once the reader has the other end.
        with open("pipe", "wb"):
            os.kill(os.getpid(), signal.SIGINT)
            heard.wait()

    heard = threading.Event()
    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        gt.load("pipe")
    heard.set()
