"""Maps from files."""

import warnings
from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any

from . import _native
from ._records import MapWarning


def load(
    path: str | PathLike[str],
    *,
    format: str | None = None,
    cells: str | None = None,
    legend: str | Mapping[Any, str | float] | None = None,
    nodata: float | Iterable[float] | None = None,
    unknown: str = "wall",
    skip_lines: int | None = None,
    skip_footer: int = 0,
    separator: str | None = None,
    band: int | None = None,
    tile_layer: str | None = None,
    wall_property: str | None = None,
    max_memory: int | None = None,
) -> _native.Grid:
    """Reads a map, with its markers and its place in the world.

    The format is told from the content: characters, numbers, a nested list, .npy, Moving AI, PNG,
    PGM, BMP, a ROS map, an ESRI ASCII grid, a GeoTIFF or a Tiled map. `cells` reads numbers as
    "classes" or as "weights", or a ROS map by its "occupancy". `legend` gives values a meaning,
    `nodata` names those that are walls, and `unknown` says whether a ROS map's unknown cells are
    "wall" or "open". `skip_lines`, `skip_footer` and `separator` settle how a text is read. `band`
    picks a raster's band, from 1. `tile_layer` picks a Tiled map's layer, on which every tile is a
    wall, or only those for which `wall_property` is true. Where the reader had to guess, it gives
    a MapWarning.

    >>> gt.load("examples/maps/valley.asc")
    <Grid 6×8, weighted, georeferenced>
    >>> gt.load("examples/maps/yard.txt", legend={"#": 5}).weights.max().item()
    5.0
    """
    grid, notes = _native.load(
        path,
        format,
        cells,
        legend,
        nodata,
        unknown,
        skip_lines,
        skip_footer,
        separator,
        band,
        tile_layer,
        wall_property,
        max_memory,
    )
    for note in notes:
        warnings.warn(note, MapWarning, stacklevel=2)
    return grid
