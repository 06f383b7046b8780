"""Lists of routes."""

from collections.abc import Iterable, Mapping
from os import PathLike
from types import SimpleNamespace
from typing import TypeVar

from . import _native
from ._records import Stats

_Item = TypeVar("_Item", bound=_native.Route | None)


class Routes(list[_Item]):
    """A list of routes on one map, which can be saved and drawn together.

    `None` keeps the place of a question with no route. A mapping gives each route a name.

    >>> router = gt.Router(gt.Grid((5, 5)))
    >>> both = gt.Routes({"direct": router.route(), "round": router.route(via=(4, 0))})
    >>> both.names, [route.cost for route in both]
    (['direct', 'round'], [8.0, 8.0])
    >>> both.save("both.geojson")
    """

    __module__ = "gridturn"

    def __init__(self, routes: Iterable[_Item] | Mapping[str, _Item] = ()) -> None:
        super().__init__(routes.values() if isinstance(routes, Mapping) else routes)
        self.names: list[str] = list(map(str, routes)) if isinstance(routes, Mapping) else []
        self._grid: _native.Grid | None = None

    def save(
        self,
        path: str | PathLike[str],
        *,
        lonlat: bool = False,
        bends: bool = False,
        poses: bool = False,
    ) -> None:
        """Writes the routes to one file, in any format and with any option of `Route.save`."""
        _native.save_routes(self._parts(), path, lonlat, bends, poses)

    def _repr_svg_(self) -> str | None:
        return _native.draw_routes(self._parts()) if any(self) else None

    def _parts(self) -> SimpleNamespace:
        if self.names and len(self.names) != len(self):
            raise ValueError(f"there are {len(self)} routes and {len(self.names)} names")
        return SimpleNamespace(routes=self, names=self.names, grid=self._grid, apart=None)


class Alternatives(Routes[_native.Route]):
    """The best route, and others that are really different. `Router.alternatives` makes them.

    `apart` is the distance within which a cell counts towards a route's `overlap`. Saved as .csv,
    they are a table that compares them. Set `names` to name them there and in pictures.
    """

    __module__ = "gridturn"

    def __init__(self, routes: Iterable[_native.Route], apart: float, stats: Stats) -> None:
        super().__init__(routes)
        self.apart = apart
        self.stats = stats

    def _parts(self) -> SimpleNamespace:
        parts = super()._parts()
        parts.apart = self.apart
        return parts
