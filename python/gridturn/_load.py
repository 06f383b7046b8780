"""Maps from files."""

import json
import warnings
from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, TypeAlias

from . import _native
from ._records import MapWarning

Zones: TypeAlias = Mapping[Any, str | float] | Iterable[tuple[Any, str | float]]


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
    zones: Zones | None = None,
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

    `zones` paints "wall", "open" or a weight over the map, in order: `{"parks.geojson": "wall"}`,
    or a list of such pairs. A zone is the path of GeoJSON or of another map, a GeoJSON dict, or
    anything with a `__geo_interface__`.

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
        zones,
    )
    for note in notes:
        warnings.warn(note, MapWarning, stacklevel=2)
    return grid


def zone_list(zones: Zones) -> list[tuple[str | PathLike[str] | bytes, str]]:
    """A `zones` argument as paths or GeoJSON text, each with its meaning."""

    def source(zone: Any) -> str | PathLike[str] | bytes:
        if isinstance(zone, str | PathLike):
            return zone
        shape = getattr(zone, "__geo_interface__", zone)
        if not isinstance(shape, Mapping):
            raise TypeError(f"a zone is a path or GeoJSON, not {type(zone).__name__}")
        # A frame's columns may hold anything, and only the shapes matter.
        return json.dumps(shape, default=lambda _: None).encode()

    pairs = list(zones.items() if isinstance(zones, Mapping) else zones)
    if not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in pairs):
        raise TypeError('zones= pairs each zone with its meaning, as in {"parks.geojson": "wall"}')
    return [(source(zone), str(meaning)) for zone, meaning in pairs]
