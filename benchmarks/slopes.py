"""The rows for walks and roads over an elevation model."""

import math
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from graphs import EIGHT, Array, Edges, graph, steps
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from skimage.io import imsave
from timing import best_time, print_row

import gridturn as gt

# All in metres, but the grade in percent.
CELL, BETWEEN_BENDS, GRADE = 30, 100, 10


def hills(side: int) -> Array:
    """Heights whose slopes reach about 25%."""
    y, x = np.indices((side, side))
    return np.array(500 + 120 * np.sin(x / 25) * np.cos(y / 33) + 20 * np.sin(x / 7 + y / 9))


def walk(side: int = 2500) -> None:
    work, peer = f"a walking field on {side}×{side}, files in and out", "GRASS `r.walk`"
    with TemporaryDirectory() as name:
        folder, middle = Path(name), side // 2

        def run(*command: str) -> None:
            subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)

        def grass(*lines: str) -> None:
            run("grass", str(folder / "project/PERMANENT"), "--exec", "sh", "-ec", "\n".join(lines))

        imsave(folder / "hills.tif", hills(side).astype(np.float32), check_contrast=False)
        world = CELL, 0, 0, -CELL, CELL / 2, (side - 0.5) * CELL
        (folder / "hills.tfw").write_text("".join(f"{number}\n" for number in world))
        field = "field hills.tif --cells elevation --preset r-walk --friction 0 -o ours.tif"
        ours, _ = best_time(
            lambda: run(
                sys.executable, "-m", "gridturn", *field.split(), f"--from={middle},{middle}"
            )
        )
        if not shutil.which("grass"):
            print(f"| {work} | GRASS is not on the PATH | {ours:.2f} s |", flush=True)
            return

        # The project and its friction are made outside the clock.
        link = "r.external -o input=hills.tif output=hills --overwrite --quiet"
        run("grass", "-c", "XY", str(folder / "project"), "-e")
        grass(link, "g.region raster=hills", "r.mapcalc 'friction = 0.0' --quiet")
        start = f"{(middle + 0.5) * CELL},{(side - middle - 0.5) * CELL}"
        theirs, _ = best_time(
            lambda: grass(
                link,
                f"r.walk elevation=hills friction=friction output=times start_coordinates={start}"
                " memory=2000 --overwrite --quiet",
                "r.out.gdal -cm input=times output=theirs.tif type=Float64"
                " createopt=COMPRESS=DEFLATE --overwrite --quiet",
            )
        )
        times, expected = (gt.load(folder / file).weights for file in ("ours.tif", "theirs.tif"))
    assert times is not None
    assert expected is not None
    assert np.allclose(times, expected, rtol=2e-6, atol=0)
    print_row(work, peer, ours, theirs)


def road_graph(heights: Array, start: int) -> tuple[csr_array[Any], Array]:
    """The graph, whose last node is the start, and the states of a cell in which a run may end.

    A state is a cell, a heading and the steps of the run so far, up to as many as allow a bend.
    """
    lengths = [CELL * math.hypot(*step) for step in EIGHT]
    runs = [math.ceil(BETWEEN_BENDS / length) for length in lengths]
    states = sum(runs)
    lasts = np.cumsum(runs) - 1
    source = states * heights.size
    edges: list[Edges] = []
    for way, step in enumerate(EIGHT):
        tails, heads = steps(np.ones(heights.shape, dtype=bool), *step)
        gentle = np.abs(heights.flat[heads] - heights.flat[tails]) <= lengths[way] * GRADE / 100
        tails, heads = tails[gentle], heads[gentle]
        costs, last = np.full(len(tails), lengths[way]), int(lasts[way])
        first = last - runs[way] + 1
        moves = [(state, min(state + 1, last)) for state in range(first, last + 1)]
        moves += [(int(lasts[(way + side) % 8]), first) for side in (-1, 1)]
        edges += [(states * tails + old, states * heads + new, costs) for old, new in moves]
        entered = states * heads[tails == start] + first
        edges.append((np.full_like(entered, source), entered, costs[: len(entered)]))
    return graph(edges, source + 1), lasts


def road(side: int = 1000) -> None:
    heights = hills(side)
    # Each end is the most level cell near a corner, so that a road can leave it.
    slope, near = np.hypot(*np.gradient(heights)), []
    for corner in 10, side - 60:
        row, col = divmod(int(slope[corner : corner + 50, corner : corner + 50].argmin()), 50)
        near.append((corner + row, corner + col))
    start, goal = near
    router = gt.Router(
        gt.Grid(elevation=heights, cell_size=CELL),
        headings=8,
        measure="ground",
        max_grade=GRADE,
        max_turn=45,
        min_run_distance=BETWEEN_BENDS,
    )
    ours, route = best_time(lambda: router.route(start, goal))

    matrix, lasts = road_graph(heights, start[0] * side + start[1])
    theirs, (costs, _) = best_time(
        lambda: dijkstra(matrix, indices=[matrix.shape[0] - 1], return_predecessors=True), runs=1
    )
    expected = costs[0, :-1].reshape(side, side, -1)[goal][lasts].min()
    assert math.isclose(route.cost, expected, rel_tol=1e-6)
    work = f"the road on {side}×{side}: 10% grade, bends of 45° and 100 m between them"
    print_row(work, "scipy's `dijkstra`, graph already built", ours, theirs)
