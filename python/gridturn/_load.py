"""Maps from files."""

from __future__ import annotations

import json
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, Any, TypeAlias, TypeGuard

from . import _native
from ._records import MapWarning

# NumPy is imported only on use, so that the command starts without it.
if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from ._arrays import Arrays

File: TypeAlias = str | PathLike[str]
Links: TypeAlias = Iterable[tuple[Any, Any, float]]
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
    layers: File | Iterable[File] = (),
    links: File | Links | None = None,
    one_way_links: Links | None = None,
    elevation: File | ArrayLike | None = None,
    heading_weights: Mapping[str, File | ArrayLike] | None = None,
    fences: Mapping[str, ArrayLike] | None = None,
    cell_size: float | None = None,
    layer_height: float | None = None,
) -> _native.Grid:
    """Reads a map, with its markers and its place in the world.

    The format is told from the content: characters, numbers, a maze, a nested list, .npy, Moving
    AI, PNG, PGM, BMP, a ROS map, an ESRI ASCII grid, a GeoTIFF or a Tiled map. `cells` reads
    numbers as "classes", "weights" or "elevation", or a ROS map by its "occupancy". `legend` gives
    values a meaning, `nodata` names those that are walls, and `unknown` says whether a ROS map's
    unknown cells are "wall" or "open". `skip_lines`, `skip_footer` and `separator` settle how a
    text is read. `band` picks a raster's band, from 1. `tile_layer` picks a Tiled map's layer, on
    which every tile is a wall, or only those for which `wall_property` is true. Where the reader
    had to guess, it gives a MapWarning.

    `layers` are the files of further layers, read in the same way. `links`, `elevation` and each
    of `heading_weights` may be a file, or what `Grid` takes. `one_way_links`, `fences`,
    `layer_height` and, for a map without coordinates, `cell_size` are as in `Grid`.

    `zones` paints "wall", "open" or a weight over the map, in order: `{"parks.geojson": "wall"}`,
    or a list of such pairs. A zone is the path of GeoJSON or of another map, a GeoJSON dict, or
    anything with a `__geo_interface__`.

    >>> gt.load("examples/maps/valley.asc")
    <Grid 6×8, weighted, georeferenced>
    >>> gt.load("examples/maps/yard.txt", legend={"#": 5}).weights.max().item()
    5.0
    """
    from ._arrays import numbers

    if heading_weights is not None and not isinstance(heading_weights, Mapping):
        raise TypeError("heading_weights= maps a heading to a file or an array, as in {'E': array}")
    if cells == "elevation" and elevation is not None:
        raise ValueError("cells='elevation' and elevation= both give the heights; keep one")
    nodata, by_heading = numbers(nodata), (heading_weights or {}).items()
    parts = Parts(
        layers=[layers] if isinstance(layers, str | PathLike) else list(layers),
        link_files=[links] if _is_file(links) else [],
        elevation_file=elevation if _is_file(elevation) else None,
        weight_files=[(way, source) for way, source in by_heading if _is_file(source)],
        cell_size=cell_size,
        layer_height=layer_height,
        links=() if links is None or _is_file(links) else links,
        one_way_links=() if one_way_links is None else one_way_links,
        elevation=None if _is_file(elevation) else elevation,
        nodata=nodata,
        fences=fences,
        heading_weights={way: source for way, source in by_heading if not _is_file(source)},
    )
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
        parts,
    )
    for note in notes:
        warnings.warn(note, MapWarning, stacklevel=2)
    return grid


@dataclass
class Parts:
    """All that is added to a map's own file, with the files told from the arrays."""

    layers: list[File]
    link_files: list[File]
    elevation_file: File | None
    weight_files: list[tuple[str, File]]
    cell_size: float | None
    layer_height: float | None
    links: object
    one_way_links: object
    elevation: Any
    nodata: list[float]
    fences: object
    heading_weights: object

    def arrays(self, shape: tuple[int, ...]) -> Arrays:
        """The arrays, checked against the shape of the map."""
        from ._arrays import arrays

        return arrays(
            shape,
            blocked=None,
            passable=None,
            weights=None,
            nodata=None if self.elevation is None else self.nodata,
            elevation=self.elevation,
            no_turn=None,
            one_way=None,
            fences=self.fences,
            heading_weights=self.heading_weights,
        )


def _is_file(value: object) -> TypeGuard[File]:
    return isinstance(value, str | PathLike)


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
