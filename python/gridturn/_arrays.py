"""Brings whatever array a user has into the one form that the extension module reads.

That form is aligned, in C order and in the machine's byte order. An array that has it already
is not copied.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._records import floats

Mask = NDArray[np.bool_]


@dataclass
class Layers:
    """The arrays of a grid, all of one shape."""

    shape: tuple[int, ...] | None
    walls: list[Mask] = field(default_factory=list)
    weights: NDArray[np.float64] | None = None
    # Walls whose number is no weight, and must not come back when they are unblocked.
    voids: list[Mask] = field(default_factory=list)
    no_turn: Mask | None = None
    one_way: list[tuple[str, Mask]] = field(default_factory=list)
    shaped_by: str = "shape"

    def read(self, name: str, value: ArrayLike) -> tuple[NDArray[Any], Mask | None]:
        """The numbers of one argument, and its mask if it is a masked array."""
        array, hidden = _numeric(name, value)
        if array.ndim != 2:
            raise ValueError(f"{name} must have rows and columns, but its shape is {array.shape}")
        if self.shape is None:
            self.shape, self.shaped_by = array.shape, name
        if array.shape != self.shape:
            raise ValueError(
                f"the shapes differ: {name} is {array.shape} and {self.shaped_by} is {self.shape}; "
                "give every array the same rows and columns"
            )
        return array, hidden

    def mask(self, name: str, value: ArrayLike) -> Mask:
        array, hidden = self.read(name, value)
        if hidden is not None:
            self.walls.append(hidden)
            array = np.where(hidden, False, array)
        if array.dtype.kind == "f" and np.isnan(array).any():
            raise ValueError(
                f"{name} holds NaN, which is neither true nor false; "
                "replace it, or make walls of it with np.ma.masked_invalid"
            )
        return _truth(array)

    def weigh(self, value: ArrayLike, nodata: list[float]) -> None:
        array, hidden = self.read("weights", value)
        if array.dtype.kind == "b":
            raise TypeError(
                "weights is a bool array: pass it as blocked= if True is a wall, "
                "or as passable= if True is open"
            )
        self.voids = [_truth(_equal(array, number)) for number in nodata]
        self.voids += [] if hidden is None else [hidden]
        with np.errstate(over="ignore"):
            self.weights = np.require(array, np.float64, ["C", "A"])
        # A long double that became infinite would pass for a wall.
        if array.itemsize > 8 and (np.isinf(self.weights) & np.isfinite(array)).any():
            raise ValueError("weights holds a number too large for float64; scale it down")


def layers(
    shape: object,
    blocked: ArrayLike | None,
    passable: ArrayLike | None,
    weights: ArrayLike | None,
    nodata: object,
    no_turn: ArrayLike | None,
    one_way: object,
) -> Layers:
    """The arguments of `Grid`, checked and converted."""
    found = Layers(None if shape is None else _shape(shape))
    if blocked is not None and passable is not None:
        raise TypeError("give blocked= or passable=, not both")
    if blocked is not None:
        found.walls.append(found.mask("blocked", blocked))
    if passable is not None:
        found.walls.append(~found.mask("passable", passable))
    if weights is not None:
        found.weigh(weights, numbers(nodata))
    elif nodata is not None:
        raise TypeError("nodata= names values of weights=, and there are no weights")
    if no_turn is not None:
        found.no_turn = found.mask("no_turn", no_turn)
    if isinstance(one_way, Mapping):
        found.one_way = [(to, found.mask(f"one_way[{to!r}]", one_way[to])) for to in one_way]
    elif one_way is not None:
        raise TypeError("one_way= maps a heading to a mask, as in {'E': mask}")
    if found.shape is None:
        raise TypeError("a grid needs blocked=, passable=, weights= or a shape")
    return found


def numbers(value: Any, name: str = "nodata") -> list[float]:
    """An argument that is one number or several, as a list."""
    if value is None:
        return []
    several = isinstance(value, Iterable) and not isinstance(value, str | np.ndarray)
    return floats(name, value if several else np.ravel(value))


def chosen(cells: object, shape: tuple[int, int]) -> object:
    """The cells of an edit, where they may be given as a mask."""
    if not (isinstance(cells, np.ndarray) and cells.dtype.kind == "b"):
        return cells
    if cells.shape != shape:
        raise ValueError(f"the shapes differ: the mask is {cells.shape} and the grid is {shape}")
    return np.argwhere(np.ma.filled(cells, False))


def costs(values: ArrayLike) -> NDArray[np.float64]:
    """A copy of a field, with infinity wherever it has no route."""
    array, hidden = _numeric("a field", values)
    copy = np.array(array, np.float64, order="C")
    if array.dtype.kind in "iu":
        copy[array == np.iinfo(array.dtype).max] = np.inf
    if hidden is not None:
        copy[hidden] = np.inf
    if not (copy >= 0).all():
        raise ValueError("a field holds costs of 0 or more, and inf where there is no route")
    return copy


class PackedMask:
    """A mask in a pickle, at eight cells to a byte."""

    def __init__(self, mask: Mask) -> None:
        self.bits = np.packbits(mask, axis=1)
        self.cols = mask.shape[1]

    def __array__(self, dtype: object = None, copy: object = None) -> Mask:
        return np.unpackbits(self.bits, axis=1, count=self.cols).view(np.bool_)


def _shape(shape: object) -> tuple[int, ...]:
    if isinstance(shape, tuple | list) and len(shape) == 2 and all(map(np.isscalar, shape)):
        return tuple(shape)
    raise TypeError(
        "a shape is (rows, cols). An array needs its keyword: "
        "Grid(blocked=...), Grid(passable=...) or Grid(weights=...)"
    )


def _numeric(name: str, value: Any) -> tuple[NDArray[Any], Mask | None]:
    try:
        array = np.asanyarray(value)
    except ValueError as error:
        raise ValueError(f"the rows of {name} must be of one length") from error
    hidden = None
    # `asanyarray` drops the masks of rows in a list.
    if isinstance(value, list | tuple) and any(hasattr(row, "mask") for row in value):
        array = np.ma.array(value)
    if type(array) is not np.ndarray and np.ma.is_masked(array):
        hidden = _truth(np.ma.getmaskarray(array))
    array = np.asarray(array)
    if array.dtype.kind == "O":
        array = _from_objects(name, array if hidden is None else np.where(hidden, False, array))
    if array.dtype.kind not in "biuf":
        raise TypeError(
            f"{name} must hold real numbers or bools, not {array.dtype}; "
            "to read a map from text, use gridturn.load"
        )
    return array, hidden


def _from_objects(name: str, array: NDArray[Any]) -> NDArray[Any]:
    """Objects such as fractions, or the bools of a data frame."""
    plain = np.array(array.tolist())
    try:
        return plain.astype(np.float64) if plain.dtype.kind == "O" else plain
    except OverflowError as error:
        raise ValueError(f"{name} holds a number too large for float64") from error
    except (TypeError, ValueError) as error:
        raise TypeError(f"{name} must hold real numbers or bools: {error}") from error


def _truth(array: NDArray[Any]) -> Mask:
    if array.dtype.kind == "b":
        # The bools of a view or of a 1-bit image may be any byte, and Rust's are 0 or 1.
        array = array.view(np.uint8)
        if array.flags.c_contiguous and array.max(initial=0) <= 1:
            return array.view(np.bool_)
    return np.ascontiguousarray(array != 0)


def _equal(array: NDArray[Any], number: float) -> Mask:
    if np.isnan(number):
        return np.asarray(np.isnan(array))
    # A float32 raster holds its no-data value rounded to float32.
    with np.errstate(over="ignore"):
        return np.asarray(
            array == (array.dtype.type(number) if array.dtype.kind == "f" else number)
        )
