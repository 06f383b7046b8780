"""The row for a field in three dimensions."""

from importlib import import_module
from importlib.util import find_spec

import numpy as np
from graphs import Array
from skimage.graph import MCP
from timing import best_time, print_row

import gridturn as gt

SHAPE = (50, 200, 200)


def room() -> Array:
    """Boxes, which fill about a fifth of it."""
    random, walls = np.random.default_rng(3), np.zeros(SHAPE, dtype=bool)
    for size in random.integers(5, 30, (100, 3)):
        corner = random.integers(0, np.subtract(SHAPE, size), endpoint=True)
        walls[tuple(map(slice, corner, corner + size))] = True
    return walls


def field() -> None:
    walls = room()
    cells = np.argwhere(~walls)
    layer, row, col = map(int, cells[np.abs(cells - np.divide(SHAPE, 2)).sum(axis=1).argmin()])
    ours, costs = best_time(
        lambda: gt.Router(gt.Grid(blocked=walls), headings=6).field(start=(layer, row, col))
    )
    weights = np.where(walls, np.inf, 1.0)
    if find_spec("dijkstra3d"):
        # It works on 32-bit floats in Fortran's order, and would copy anything else.
        search, voxels = import_module("dijkstra3d").distance_field, weights.astype(np.float32).T
        peer = "`dijkstra3d`"
        theirs, expected = best_time(lambda: search(voxels, (col, row, layer), connectivity=6).T)
    else:
        peer = "scikit-image's `MCP`"
        theirs, (totals, _) = best_time(
            lambda: MCP(weights, fully_connected=False).find_costs([(layer, row, col)])
        )
        # It charges for the start too.
        expected = totals - 1
    assert np.array_equal(costs, expected)
    work = "field among boxes in 200×200×50, six headings, from Python, set-up included"
    print_row(work, peer, ours, theirs)
