"""Plain records and exceptions, which the extension module makes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any


class NoRoute(Exception):
    """The question was sound, and no route exists.

    `reason` is "start-blocked", "goal-blocked", "unreachable" or "over-max-cost". Where an end or
    a waypoint is closed, `closed_by` is "wall", "clearance", "size" or "body".

    >>> try:
    ...     gt.Router(gt.Grid(blocked=[[0, 1, 0]])).route()
    ... except gt.NoRoute as error:
    ...     print(error.reason)
    unreachable
    """

    __module__ = "gridturn"

    def __init__(self, reason: str, closed_by: str | None = None, advice: str = "") -> None:
        super().__init__(reason)
        self.reason = reason
        self.closed_by = closed_by
        self._advice = advice

    def __str__(self) -> str:
        return f"no route: {self.reason}" + (f" ({self._advice})" if self._advice else "")


class MapWarning(UserWarning):
    """A file was read or written or a question answered, but something was guessed or changed."""

    __module__ = "gridturn"


@dataclass(frozen=True)
class Stats:
    """The engine that gave an answer, and its work in its own unit, such as tile visits."""

    engine: str
    work: int


@dataclass(frozen=True)
class Violation:
    """A rule that a route breaks in `cell`, which is at `index` in the route."""

    rule: str
    cell: tuple[int, ...]
    index: int
    message: str

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True)
class Georef:
    """Where a map lies in the world, and its reference system where that is known.

    `transform` is in GDAL's order: x = t[0] + col * t[1] + row * t[2] and
    y = t[3] + col * t[4] + row * t[5], where 0,0 is the outer corner of the top-left cell.
    """

    transform: Sequence[float]
    epsg: int | None = None
    wkt: str | None = None
    # A GeoTIFF's own description of the system, kept so that it can be written again.
    _geo_keys: object = field(default=None, repr=False, compare=False, kw_only=True)

    def __post_init__(self) -> None:
        if len(self.transform) != 6:
            raise ValueError(
                "a transform is six numbers in GDAL's order; from an Affine, use its to_gdal()"
            )
        object.__setattr__(self, "transform", tuple(floats("transform", self.transform)))


def floats(name: str, values: Iterable[Any]) -> list[float]:
    """Python's own OverflowError, for an int beyond a float, is no ValueError."""
    try:
        return [float(value) for value in values]
    except OverflowError as error:
        raise ValueError(f"{name} holds a number too large for float64") from error
