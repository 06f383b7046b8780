"""Whatever holds a position."""

import numpy as np
import pytest

import gridturn as gt

CELLS = np.array([[2, 3], [5, 1], [0, 6]])


@pytest.mark.parametrize(
    "position",
    [
        [2, 3],
        (2.0, 3.0),
        (2, 3, None),
        (np.uint8(2), np.int64(3)),
        (np.array(2), np.float32(3)),
        np.array([2, 3], ">u2"),
        range(2, 4),
        [(2, 3)],
        {(2, 3)},
        np.array([[2, 3]]),
    ],
    ids=repr,
)
def test_one_position(router, position):
    assert router.route(position, position, via=position).cells.tolist() == [[2, 3]]


@pytest.mark.parametrize(
    "form",
    [
        np.ascontiguousarray,
        np.asfortranarray,
        lambda cells: cells[::-1].copy()[::-1],
        lambda cells: cells.astype("u1"),
        lambda cells: cells.astype(">i8"),
        lambda cells: cells.astype(float),
        lambda cells: zip(*cells.T, strict=True),
        list,
        tuple,
    ],
)
def test_several_positions(router, form):
    assert [list(route.goal) for route in router.routes((0, 0), form(CELLS))] == CELLS.tolist()


@pytest.mark.parametrize(
    ("position", "error", "advice"),
    [
        ((-1, 0), ValueError, "row must be a whole number, 0 or more, not -1"),
        (np.array([[0, -1]]), ValueError, "column must be a whole number"),
        ((0, 1.5), ValueError, "whole number.*not 1.5"),
        ((0, np.nan), ValueError, "whole number"),
        ((0, 2**70), ValueError, "whole number"),
        ((0, 2**64 - 1), ValueError, "off the map"),
        ((6, 0), ValueError, "6 rows and 9 columns; the order is row, col"),
        ((True, False), TypeError, "whole number"),
        ((np.True_, np.False_), TypeError, "whole number"),
        (np.ma.array([1, 2], mask=[0, 1]), TypeError, "whole number"),
        ((0, "1"), TypeError, "whole number"),
        (("0", "1"), TypeError, r"\(row, col\)"),
        ("0,1", TypeError, r"\(row, col\)"),
        ({0, 1}, TypeError, r"\(row, col\)"),
        (3, TypeError, r"\(row, col\)"),
        ((1,), ValueError, r"\(row, col\)"),
        ((0, 0, 90), TypeError, "compass name"),
        ((0, 0, "up"), ValueError, "not a heading"),
        ((0, 0, "SE"), ValueError, "not among the rules' headings"),
        ([], ValueError, "is empty"),
        (np.empty((0, 2), int), ValueError, "is empty"),
        (np.where(np.eye(2)), TypeError, "np.argwhere"),
    ],
    ids=repr,
)
def test_refusals(router, position, error, advice):
    for ask in [router.route, router.corridor, lambda to: router.field(to=to)]:
        with pytest.raises(error, match=advice):
            ask(to=position)


def test_a_waypoint_has_no_heading(router):
    with pytest.raises(ValueError, match="has a heading"):
        router.route(via=[(1, 1, "E")])


def test_ends_that_are_left_out():
    def ends(grid, **rules):
        route = gt.Router(grid, **rules).route(via=[])
        return route.start, route.goal

    assert ends(gt.Grid((3, 4))) == ((0, 0), (2, 3))
    assert ends(gt.Grid((3, 4)), start=(0, 1, "E"), to=(1, 1)) == ((0, 1, "E"), (1, 1))
    marked = gt.Grid((3, 4), starts=(2, 0), goals=[(0, 3), (2, 2)])
    assert ends(marked, start=(0, 1)) == ((2, 0), (2, 2))


HUGE = 10**400


@pytest.mark.parametrize(
    "call",
    [
        lambda router: router.route((HUGE, 0)),
        lambda router: router.field(to=(0, 0), max_cost=HUGE),
        lambda router: router.fields(to=[(0, 0)], max_cost=HUGE),
        lambda router: router.corridor(within=HUGE),
        lambda router: router.count(modulus=HUGE),
        lambda router: router.sample(k=HUGE),
        lambda router: router.set_weight((0, 0), HUGE),
        lambda router: router.overlay([[HUGE]]),
        lambda router: gt.Router(router.grid, step_cost=HUGE),
        lambda _: gt.Grid(weights=[[HUGE]]),
        lambda _: gt.Grid(weights=[[1]], nodata=HUGE),
        lambda _: gt.Grid((1, 1), cell_size=HUGE),
        lambda _: gt.Grid((HUGE, 1)),
        lambda _: gt.Georef((HUGE, 1, 0, 0, 0, -1)),
        lambda _: gt.Grid((1, 1), georef=gt.Georef((0, 1, 0, 0, 0, -1))).to_cell(HUGE, 0),
    ],
)
def test_an_int_beyond_a_float_is_a_value_error(router, call):
    with pytest.raises(ValueError, match=r"large|finite"):
        call(router)
