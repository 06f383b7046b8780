"""Any array that a user has gives the right grid, or an error that says what to do."""

from fractions import Fraction

import numpy as np
import pytest

import gridturn as gt

WEIGHTS = np.array([[1, 9, 2, 3], [4, 9, 0, 9], [1, 2, 7, 5]])
WALLS = WEIGHTS == 9
CODES = np.typecodes["AllInteger"] + np.typecodes["Float"]
TYPES = [np.dtype(code).newbyteorder(order) for code in CODES for order in "<>"]


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


def unaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


LAYOUTS = {
    "c": np.ascontiguousarray,
    "fortran": np.asfortranarray,
    "strided": lambda array: array.repeat(2, 0).repeat(3, 1)[::2, ::3],
    "reversed": lambda array: array[::-1, ::-1].copy()[::-1, ::-1],
    "read-only": read_only,
    "unaligned": unaligned,
    "lists": lambda array: array.tolist(),
    "rows": list,
    "objects": lambda array: array.astype(object),
    "matrix": lambda array: array.view(np.matrix),
    "nothing masked": np.ma.array,
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_every_type_in_every_layout(layout):
    for dtype in TYPES:
        grid = gt.Grid(weights=layout(WEIGHTS.astype(dtype)), nodata=9)
        assert np.array_equal(grid.weights, np.where(WALLS, np.inf, WEIGHTS)), dtype
        assert np.array_equal(grid.blocked, WALLS), dtype
        assert gt.Router(grid).route().cost == 19
    for dtype in [bool, *TYPES]:
        mask = layout(WALLS.astype(dtype))
        assert np.array_equal(gt.Grid(blocked=mask).blocked, WALLS), dtype
        assert np.array_equal(gt.Grid(passable=mask).blocked, ~WALLS), dtype
        assert np.array_equal(gt.Grid(no_turn=mask).no_turn, WALLS), dtype
        assert np.array_equal(gt.Grid(one_way={"s": mask}).one_way["S"], WALLS), dtype


def test_unusual_arrays():
    assert np.array_equal(gt.Grid(blocked=(WALLS * np.uint8(254)).view(bool)).blocked, WALLS)
    assert gt.Grid(weights=np.broadcast_to(2.0, (2, 2))).weights.tolist() == [[2, 2], [2, 2]]
    assert gt.Grid(weights=[[Fraction(1, 4), 10**20]]).weights.tolist() == [[0.25, 1e20]]
    assert gt.Grid(WALLS.shape, blocked=WALLS) == gt.Grid(passable=~WALLS)


@pytest.mark.parametrize("hidden", [np.nan, -1, 0, 1e20])
@pytest.mark.parametrize("layout", [lambda array: array, lambda array: array.T.copy().T, list])
def test_a_mask_is_a_wall_whatever_lies_under_it(hidden, layout):
    def masked(value):
        return layout(np.ma.array(np.where(WALLS, hidden, value), mask=WALLS))

    for keyword, value in [("weights", 3), ("blocked", 0), ("passable", 1), ("no_turn", 1)]:
        assert np.array_equal(gt.Grid(**{keyword: masked(value)}).blocked, WALLS)
    assert np.array_equal(gt.Grid(weights=masked(3)).weights, np.where(WALLS, np.inf, 3))


@pytest.mark.parametrize(
    ("dtype", "nodata"),
    [
        ("f8", np.nan),
        ("f4", -3.4028235e38),
        ("f4", -9999.9),
        ("f8", -np.inf),
        ("u1", 255),
        ("i2", np.int16(-9999)),
        ("u8", 2**64 - 1),
    ],
)
def test_nodata(dtype, nodata):
    weights = WEIGHTS.astype(dtype)
    weights[WALLS] = nodata
    for declared in [nodata, [-5, nodata, 1e300], {nodata}, np.array(nodata)]:
        assert np.array_equal(gt.Grid(weights=weights, nodata=declared).blocked, WALLS)


def test_walls_add_up():
    grid = gt.Grid(weights=[[np.nan, np.inf, 2, 3]], blocked=[[1, 0, 1, 0]])
    assert grid.blocked.tolist() == [[True, True, True, False]]
    assert grid.weights.tolist() == [[np.inf, np.inf, np.inf, 3]]


def test_no_array_is_shared():
    weights = WEIGHTS.astype(float)
    grid = gt.Grid(weights=weights, nodata=9)
    assert np.array_equal(weights, WEIGHTS)
    weights[:] = grid.weights[:] = 100
    grid.blocked[:] = True
    assert gt.Router(grid).route().cost == 19


@pytest.mark.parametrize(
    ("keywords", "error", "advice"),
    [
        ({"weights": WALLS}, TypeError, "blocked= if True is a wall"),
        ({"weights": WALLS.astype(object)}, TypeError, "passable="),
        ({"weights": [[1, np.nan]]}, ValueError, "0,1 is NaN.*nodata=np.nan"),
        ({"weights": [[1, None]]}, ValueError, "0,1 is NaN"),
        ({"weights": [[1], [-2]]}, ValueError, "1,0 is -2.*nodata="),
        ({"weights": [[1j]]}, TypeError, "real numbers"),
        ({"weights": [[{}]]}, TypeError, "real numbers"),
        ({"blocked": [[0, np.nan]]}, ValueError, "neither true nor false"),
        ({"blocked": [list("..#")]}, TypeError, "gridturn.load"),
        ({"blocked": WALLS, "no_turn": WALLS.T}, ValueError, r"no_turn is \(4, 3\) and blocked"),
        ({"weights": WEIGHTS, "one_way": {"E": WALLS[:1]}}, ValueError, "shapes differ"),
        ({"blocked": WALLS, "passable": WALLS}, TypeError, "not both"),
        ({"blocked": WALLS, "nodata": 0}, TypeError, "no weights"),
        ({"blocked": [0, 1]}, ValueError, "rows and columns"),
        ({"blocked": [[0, 1], [0]]}, ValueError, "one length"),
        ({"blocked": np.zeros((0, 3), bool)}, ValueError, "no cells"),
        ({"one_way": WALLS}, TypeError, "maps a heading"),
        ({"one_way": {"up": WALLS}}, ValueError, "not a heading"),
        ({"shape": WALLS}, TypeError, "needs its keyword"),
        ({"shape": [[0, 1], [1, 0]]}, TypeError, "needs its keyword"),
        ({"shape": (-1, 2)}, ValueError, "whole number"),
        ({"shape": (10**6, 10**6)}, ValueError, "too large"),
        ({"shape": (2, 2), "starts": [(2, 0)]}, ValueError, "off the map"),
        ({"shape": (2, 2), "cell_size": 0}, ValueError, "above 0"),
        ({}, TypeError, "needs blocked="),
    ],
)
def test_refusals(keywords, error, advice):
    with pytest.raises(error, match=advice):
        gt.Grid(**keywords)
