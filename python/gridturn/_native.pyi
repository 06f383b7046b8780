from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, Literal, SupportsFloat, TypeAlias, final, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray
from typing_extensions import Self

from ._layout import Layout
from ._load import Zones
from ._records import Georef, Stats, Violation
from ._routes import Alternatives, Routes

__all__ = [
    "Check",
    "Corridor",
    "Grid",
    "Overlay",
    "Route",
    "Router",
    "__version__",
    "draw_layout",
    "draw_routes",
    "load",
    "run",
    "save_layout",
    "save_routes",
]
__version__: str

_Int: TypeAlias = int | np.integer[Any]
_Path: TypeAlias = str | PathLike[str]
_Position: TypeAlias = Sequence[_Int | str | None] | NDArray[np.integer[Any]]
_Positions: TypeAlias = _Position | Iterable[_Position]
_Cells: TypeAlias = _Positions | NDArray[np.bool_]
_Links: TypeAlias = Iterable[tuple[_Position, _Position, SupportsFloat]]
# These are (row, col), after a layer if the map has several. A pose may end in a heading.
_Cell: TypeAlias = tuple[int, ...]
_Pose: TypeAlias = tuple[Any, ...]
_Net: TypeAlias = Mapping[str, Any] | tuple[str, _Cells] | _Cells
_Progress: TypeAlias = Callable[[int, int | None], object]
_Algorithm: TypeAlias = Literal["auto", "sweep", "astar", "dijkstra", "bfs", "dfs"]

@final
class Grid:
    def __new__(
        cls,
        shape: tuple[_Int, ...] | None = None,
        *,
        blocked: ArrayLike | None = None,
        passable: ArrayLike | None = None,
        weights: ArrayLike | None = None,
        nodata: SupportsFloat | Iterable[SupportsFloat] | None = None,
        elevation: ArrayLike | None = None,
        no_turn: ArrayLike | None = None,
        one_way: Mapping[str, ArrayLike] | None = None,
        fences: Mapping[str, ArrayLike] | None = None,
        heading_weights: Mapping[str, ArrayLike] | None = None,
        links: _Links | None = None,
        one_way_links: _Links | None = None,
        starts: _Cells | None = None,
        goals: _Cells | None = None,
        cell_size: float | None = None,
        layer_height: float | None = None,
        georef: Georef | None = None,
        zones: Zones | None = None,
    ) -> Self: ...
    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def blocked(self) -> NDArray[np.bool_]: ...
    @property
    def weights(self) -> NDArray[np.float64] | None: ...
    @property
    def elevation(self) -> NDArray[np.float64] | None: ...
    @property
    def no_turn(self) -> NDArray[np.bool_]: ...
    @property
    def one_way(self) -> dict[str, NDArray[np.bool_]]: ...
    @property
    def fences(self) -> dict[str, NDArray[np.bool_]]: ...
    @property
    def heading_weights(self) -> dict[str, NDArray[np.float64]]: ...
    @property
    def links(self) -> list[tuple[_Cell, _Cell, float]]: ...
    @property
    def one_way_links(self) -> list[tuple[_Cell, _Cell, float]]: ...
    @property
    def starts(self) -> list[_Cell]: ...
    @property
    def goals(self) -> list[_Cell]: ...
    @property
    def cell_size(self) -> float: ...
    @property
    def cell_sides(self) -> tuple[float, float]: ...
    @property
    def layer_height(self) -> float | None: ...
    @property
    def georef(self) -> Georef | None: ...
    def to_cell(self, x: float, y: float, *, layer: _Int | None = None) -> _Cell: ...
    @overload
    def to_world(self, cells: Sequence[_Int | str]) -> tuple[float, float]: ...
    @overload
    def to_world(
        self, cells: NDArray[np.integer[Any]] | Iterable[_Position]
    ) -> NDArray[np.float64] | Any: ...
    def load_ends(self, path: _Path, *, world: bool = False) -> list[_Pose]: ...
    def save(self, path: _Path) -> None: ...
    def _repr_svg_(self) -> str: ...
    def __eq__(self, value: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class Router:
    def __new__(
        cls,
        grid: Grid,
        *,
        preset: str | None = None,
        rules: _Path | None = None,
        max_memory: _Int | None = None,
        **keywords: object,
    ) -> Self: ...
    @staticmethod
    def presets() -> list[str]: ...
    @staticmethod
    def rule_help() -> dict[str, str]: ...
    @property
    def grid(self) -> Grid: ...
    @property
    def rules(self) -> dict[str, Any]: ...
    @property
    def headings(self) -> list[str]: ...
    def locate(
        self, x: float, y: float, heading: str | None = None, *, layer: _Int | None = None
    ) -> _Pose: ...
    def route(
        self,
        start: _Cells | None = None,
        to: _Cells | None = None,
        *,
        via: _Positions | None = None,
        from_heading: str | None = None,
        to_heading: str | None = None,
        snap: float | None = None,
        max_cost: float | None = None,
        closest: bool = False,
        algorithm: _Algorithm = "auto",
        progress: _Progress | None = None,
    ) -> Route: ...
    def routes(
        self,
        starts: _Cells,
        goals: _Cells,
        *,
        from_heading: str | None = None,
        to_heading: str | None = None,
        snap: float | None = None,
        max_cost: float | None = None,
        closest: bool = False,
        algorithm: _Algorithm = "auto",
        threads: _Int | None = None,
        progress: _Progress | None = None,
    ) -> Routes[Route | None]: ...
    def field(
        self,
        *,
        to: _Cells | None = None,
        start: _Cells | None = None,
        from_heading: str | None = None,
        to_heading: str | None = None,
        snap: float | None = None,
        by_heading: bool = False,
        max_cost: float | None = None,
        dtype: DTypeLike | None = None,
        progress: _Progress | None = None,
    ) -> NDArray[Any]: ...
    def fields(
        self,
        *,
        to: _Cells | None = None,
        start: _Cells | None = None,
        from_heading: str | None = None,
        to_heading: str | None = None,
        snap: float | None = None,
        by_heading: bool = False,
        max_cost: float | None = None,
        dtype: DTypeLike | None = None,
        threads: _Int | None = None,
        progress: _Progress | None = None,
    ) -> NDArray[Any]: ...
    def flow(
        self,
        *,
        to: _Cells | None = None,
        to_heading: str | None = None,
        snap: float | None = None,
        by_heading: bool = False,
        max_cost: float | None = None,
        progress: _Progress | None = None,
    ) -> NDArray[np.int32]: ...
    def nearest(
        self,
        *,
        to: _Cells | None = None,
        start: _Cells | None = None,
        from_heading: str | None = None,
        to_heading: str | None = None,
        snap: float | None = None,
        by_heading: bool = False,
        max_cost: float | None = None,
        progress: _Progress | None = None,
    ) -> NDArray[np.int32]: ...
    def overlay(
        self,
        field: ArrayLike,
        *,
        values: Literal["cost", "next", "nearest"] = "cost",
        by_heading: bool | None = None,
    ) -> Overlay: ...
    def count(
        self,
        start: _Position | None = None,
        to: _Position | None = None,
        *,
        from_heading: str | None = None,
        to_heading: str | None = None,
        snap: float | None = None,
        cheapest: bool = False,
        modulus: _Int | None = ...,
        progress: _Progress | None = None,
    ) -> int: ...
    def sample(
        self,
        start: _Position | None = None,
        to: _Position | None = None,
        k: _Int = 1,
        *,
        from_heading: str | None = None,
        to_heading: str | None = None,
        snap: float | None = None,
        cheapest: bool = False,
        seed: _Int | None = None,
        progress: _Progress | None = None,
    ) -> Routes[Route]: ...
    def corridor(
        self,
        start: _Cells | None = None,
        to: _Cells | None = None,
        *,
        via: _Positions | None = None,
        from_heading: str | None = None,
        to_heading: str | None = None,
        snap: float | None = None,
        within: float | str | None = None,
        progress: _Progress | None = None,
    ) -> Corridor: ...
    def check(
        self,
        route: Route | _Positions | _Path,
        start: _Cells | None = None,
        to: _Cells | None = None,
        *,
        via: _Positions | None = None,
        from_heading: str | None = None,
        to_heading: str | None = None,
        snap: float | None = None,
        progress: _Progress | None = None,
    ) -> Check: ...
    def matrix(
        self,
        starts: _Cells,
        goals: _Cells,
        *,
        from_heading: str | None = None,
        to_heading: str | None = None,
        snap: float | None = None,
        threads: _Int | None = None,
        progress: _Progress | None = None,
    ) -> NDArray[np.float64]: ...
    def alternatives(
        self,
        start: _Cells | None = None,
        to: _Cells | None = None,
        *,
        via: _Positions | None = None,
        from_heading: str | None = None,
        to_heading: str | None = None,
        snap: float | None = None,
        count: _Int | None = None,
        within: float | str | None = None,
        apart: float | None = None,
        max_overlap: float | str | None = None,
        progress: _Progress | None = None,
    ) -> Alternatives: ...
    def layout(
        self,
        nets: Mapping[Any, _Cells] | Iterable[_Net] | _Path,
        *,
        gap: _Int | None = None,
        crossing_cost: float | None = None,
        seed: _Int | None = None,
        from_heading: str | None = None,
        to_heading: str | None = None,
        snap: float | None = None,
        world: bool = False,
        progress: _Progress | None = None,
    ) -> Layout: ...
    def block(self, cells: _Cells) -> None: ...
    def unblock(self, cells: _Cells) -> None: ...
    def set_weight(self, cells: _Cells, weight: ArrayLike) -> None: ...
    def fence(self, cells: _Cells, side: str) -> None: ...
    def unfence(self, cells: _Cells, side: str) -> None: ...
    @overload
    def link(
        self, a: _Links, b: None = None, cost: None = None, *, one_way: bool = False
    ) -> None: ...
    @overload
    def link(self, a: _Position, b: _Position, cost: float, *, one_way: bool = False) -> None: ...
    @overload
    def unlink(self, a: Iterable[tuple[_Position, _Position]] | _Links, b: None = None) -> None: ...
    @overload
    def unlink(self, a: _Position, b: _Position) -> None: ...
    def prepare(self, *, progress: _Progress | None = None) -> None: ...
    @property
    def prepared(self) -> bool: ...
    def copy(self) -> Router: ...
    def __copy__(self) -> Router: ...
    def __deepcopy__(self, memo: object) -> Router: ...
    def _repr_svg_(self) -> str: ...

@final
class Route:
    @property
    def cost(self) -> float: ...
    @property
    def cost_of_steps(self) -> float: ...
    @property
    def cost_of_turns(self) -> float: ...
    @property
    def steps(self) -> int: ...
    @property
    def turns(self) -> int: ...
    @property
    def cells(self) -> NDArray[np.int64]: ...
    @property
    def bends(self) -> NDArray[np.int64]: ...
    @property
    def actions(self) -> list[tuple[Any, ...]]: ...
    @property
    def poses(self) -> np.recarray[Any, np.dtype[np.record]]: ...
    @property
    def start(self) -> _Pose: ...
    @property
    def goal(self) -> _Pose: ...
    @property
    def via(self) -> list[_Cell]: ...
    @property
    def reached(self) -> bool: ...
    @property
    def crossing(self) -> _Cell | None: ...
    @property
    def notes(self) -> list[str]: ...
    @property
    def ground_length(self) -> float: ...
    @property
    def length_by_class(self) -> dict[str, float] | None: ...
    @property
    def overlap(self) -> float | None: ...
    @property
    def climb(self) -> float | None: ...
    @property
    def descent(self) -> float | None: ...
    @property
    def steepest(self) -> float | None: ...
    @property
    def stats(self) -> Stats: ...
    def save(
        self, path: _Path, *, lonlat: bool = False, bends: bool = False, poses: bool = False
    ) -> None: ...
    def _repr_svg_(self) -> str: ...
    def __eq__(self, value: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class Corridor:
    @property
    def cost(self) -> float: ...
    @property
    def cells(self) -> NDArray[np.int64]: ...
    @property
    def costs(self) -> NDArray[np.float64]: ...
    @property
    def mask(self) -> NDArray[np.bool_]: ...
    @property
    def stats(self) -> Stats: ...
    def save(
        self, path: _Path, *, contours: ArrayLike | None = None, lonlat: bool = False
    ) -> None: ...
    def _repr_svg_(self) -> str: ...

@final
class Check:
    @property
    def is_valid(self) -> bool: ...
    @property
    def cost(self) -> float | None: ...
    @property
    def steps(self) -> int: ...
    @property
    def turns(self) -> int: ...
    @property
    def violations(self) -> list[Violation]: ...
    def save(self, path: _Path) -> None: ...
    def _repr_svg_(self) -> str: ...
    def __bool__(self) -> bool: ...

@final
class Overlay:
    def save(
        self, path: _Path, *, contours: ArrayLike | None = None, lonlat: bool = False
    ) -> None: ...
    def _repr_svg_(self) -> str: ...

def load(
    path: _Path,
    format: str | None,
    cells: str | None,
    legend: object,
    nodata: object,
    unknown: str,
    skip_lines: int | None,
    skip_footer: int,
    separator: str | None,
    band: int | None,
    tile_layer: str | None,
    wall_property: str | None,
    max_memory: int | None,
    zones: Zones | None,
    parts: object,
) -> tuple[Grid, list[str]]: ...
def save_routes(list: object, path: _Path, lonlat: bool, bends: bool, poses: bool) -> None: ...
def draw_routes(list: object) -> str: ...
def save_layout(layout: Layout, path: _Path, lonlat: bool, bends: bool, poses: bool) -> None: ...
def draw_layout(layout: Layout) -> str: ...
def run(args: Sequence[str]) -> int: ...
