"""Exact routing on grids where the way you face matters.

Build a `Grid` from arrays or `load` one, give it to a `Router` with the rules, and ask for a
route, a field of costs, a flow, a corridor, a count of routes, a sample of them or a check;
or for a matrix of costs, alternatives, or a layout of many nets.

>>> import gridturn as gt
>>> grid = gt.Grid(blocked=[[0, 0, 1, 0], [0, 0, 0, 0], [0, 1, 0, 1], [1, 0, 0, 0]])
>>> gt.Router(grid, preset="racetrack").route((0, 0), (3, 3))
<Route from 0,0 to 3,3: cost 2100, 6 steps, 3 turns>
"""

# None of these imports numpy, so that the command starts quickly.
from ._layout import FailedNet, LaidNet, Layout
from ._load import load
from ._native import Check, Corridor, Grid, Overlay, Route, Router, __version__
from ._records import Georef, MapWarning, NoRoute, Stats, Violation
from ._routes import Alternatives, Routes

__all__ = [
    "Alternatives",
    "Check",
    "Corridor",
    "FailedNet",
    "Georef",
    "Grid",
    "LaidNet",
    "Layout",
    "MapWarning",
    "NoRoute",
    "Overlay",
    "Route",
    "Router",
    "Routes",
    "Stats",
    "Violation",
    "__version__",
    "load",
]
