"""Nets as they are given, and as they are laid."""

import reprlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from typing import Any

from . import _native
from ._records import Stats


@dataclass(frozen=True)
class LaidNet:
    """A net of a `Layout`. `alone` is its cost with no other net on the map.

    It has a branch to each end but the first. The first branch leaves the net's start, and each
    of the others a cell of those before it.
    """

    name: str
    cost: float
    alone: float
    ends: list[tuple[Any, ...]]
    branches: list[_native.Route]

    @property
    def steps(self) -> int:
        """The steps of all its branches."""
        return sum(branch.steps for branch in self.branches)

    @property
    def turns(self) -> int:
        """The turns of all its branches."""
        return sum(branch.turns for branch in self.branches)

    @property
    def ground_length(self) -> float:
        """The length of all its branches on the ground."""
        return sum(branch.ground_length for branch in self.branches)


@dataclass(frozen=True)
class FailedNet:
    """A net that is not laid: "end-blocked", "unreachable", "ends-clash" or "crowded".

    `cells` are where the trouble is, and `rivals` the laid nets that are in its way there.
    """

    name: str
    reason: str
    ends: list[tuple[Any, ...]]
    cells: list[tuple[int, ...]]
    rivals: list[str]


@dataclass(frozen=True, repr=False)
class Layout:
    """The `nets` that `Router.layout` laid, all legal together, and the `failures`.

    `layout[name]` is the laid net of that name. `cost` is that of the nets, and of each of the
    `crossings` once.
    """

    cost: float
    nets: list[LaidNet]
    crossings: list[tuple[int, ...]]
    failures: list[FailedNet]
    stats: Stats = field(compare=False)
    _grid: _native.Grid = field(compare=False)

    @property
    def failed(self) -> list[str]:
        """The names of the nets that are not laid."""
        return [net.name for net in self.failures]

    def save(
        self,
        path: str | PathLike[str],
        *,
        lonlat: bool = False,
        bends: bool = False,
        poses: bool = False,
    ) -> None:
        """Writes the layout to one file, in any format and with any option of `Route.save`."""
        _native.save_layout(self, path, lonlat, bends, poses)

    def __getitem__(self, name: object) -> LaidNet:
        return self._by_name[str(name)]

    def __contains__(self, name: object) -> bool:
        return str(name) in self._by_name

    def __iter__(self) -> Iterator[LaidNet]:
        return iter(self.nets)

    def __repr__(self) -> str:
        total = len(self.nets) + len(self.failures)
        nets = f"{len(self.nets)} of {total} net{'s' * (total != 1)}"
        return f"<Layout: {nets}, cost {self.cost:.10g}>"

    def _repr_svg_(self) -> str:
        return _native.draw_layout(self)

    @cached_property
    def _by_name(self) -> dict[str, LaidNet]:
        return {net.name: net for net in self.nets}


def named_ends(nets: object, world: bool) -> Iterator[tuple[str, object]]:
    """The name and the ends of each net. As in a file, one with no name has its number."""
    if world:
        raise ValueError("world= is for a file of nets; Router.locate gives the cell at a point")
    if not isinstance(nets, Iterable):
        raise TypeError(f"nets are like {{'A': [(0, 0), (5, 9)]}}, not {reprlib.repr(nets)}")
    if isinstance(nets, Mapping):
        yield from ((str(name), ends) for name, ends in nets.items())
        return
    for number, net in enumerate(nets):
        match net:
            case {"ends": ends, **rest} if "via" not in rest:
                names = (rest.get("net"), rest.get("name"), number)
                yield next(str(name) for name in names if name not in (None, "")), ends
            case {}:
                raise ValueError(
                    f"net {number} must be like {{'name': 'A', 'ends': [(0, 0), (5, 9)]}}, "
                    f"not {reprlib.repr(net)}"
                )
            case (str(name), ends):
                yield name, ends
            case _:
                yield str(number), net
