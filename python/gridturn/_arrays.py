"""Brings whatever array a user has into the one form that the extension module reads.

That form is aligned, in C order and in the machine's byte order. An array that has it already
is not copied.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._records import floats

Mask = NDArray[np.bool_]
Numbers = NDArray[np.float64]
_Array = TypeVar("_Array")


@dataclass
class Arrays:
    """The arrays of a grid, all of one shape."""

    shape: tuple[int, ...] | None
    walls: list[Mask] = field(default_factory=list)
    weights: Numbers | None = None
    # Walls whose number is no weight, and must not come back when they are unblocked.
    voids: list[Mask] = field(default_factory=list)
    elevation: Numbers | None = None
    no_turn: Mask | None = None
    one_way: list[tuple[str, Mask]] = field(default_factory=list)
    fences: list[tuple[str, Mask]] = field(default_factory=list)
    heading_weights: list[tuple[str, Numbers]] = field(default_factory=list)
    shaped_by: str = "shape"

    def read(self, name: str, value: ArrayLike) -> tuple[NDArray[Any], Mask | None]:
        """The numbers of one argument, and its mask if it is a masked array."""
        array, hidden = _numeric(name, value)
        if array.ndim not in (2, 3):
            raise ValueError(
                f"{name} must have rows and columns, or layers of them, "
                f"but its shape is {array.shape}"
            )
        if self.shape is None:
            self.shape, self.shaped_by = array.shape, name
        if _flat(array.shape) != _flat(self.shape):
            raise ValueError(
                f"the shapes differ: {name} is {array.shape} and {self.shaped_by} is {self.shape}; "
                "give every array the same shape"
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
        self.weights = _floats("weights", array)

    def factors(self, name: str, value: ArrayLike) -> Numbers:
        array, hidden = self.read(name, value)
        if array.dtype.kind == "b":
            raise TypeError(f"{name} is a bool array: give factors, with inf to forbid a step")
        if hidden is not None:
            self.walls.append(hidden)
            array = np.where(hidden, 1, array)
        return _floats(name, array)

    def heights(self, value: ArrayLike, nodata: list[float]) -> Numbers:
        array, hidden = self.read("elevation", value)
        heights = _floats("elevation", array)
        for void in [hidden, *(_equal(array, number) for number in nodata)]:
            heights = heights if void is None else np.where(void, np.nan, heights)
        return _floats("elevation", heights)


def arrays(
    shape: object,
    blocked: ArrayLike | None,
    passable: ArrayLike | None,
    weights: ArrayLike | None,
    nodata: object,
    elevation: ArrayLike | None,
    no_turn: ArrayLike | None,
    one_way: object,
    fences: object,
    heading_weights: object,
) -> Arrays:
    """The arguments of `Grid`, checked and converted."""
    found = Arrays(None if shape is None else _shape(shape))
    if blocked is not None and passable is not None:
        raise TypeError("give blocked= or passable=, not both")
    if blocked is not None:
        found.walls.append(found.mask("blocked", blocked))
    if passable is not None:
        found.walls.append(~found.mask("passable", passable))
    if weights is not None:
        found.weigh(weights, numbers(nodata))
    elif nodata is not None and elevation is None:
        raise TypeError("nodata= names values of weights=, and there are no weights")
    if elevation is not None:
        # The 0 or 255 that stands for no land cover is a height like any other.
        found.elevation = found.heights(elevation, numbers(nodata) if weights is None else [])
    if no_turn is not None:
        found.no_turn = found.mask("no_turn", no_turn)
    found.one_way = _by_heading("one_way", one_way, found.mask)
    found.fences = _by_heading("fences", fences, found.mask)
    found.heading_weights = _by_heading("heading_weights", heading_weights, found.factors)
    if found.shape is None:
        raise TypeError("a grid needs blocked=, passable=, weights=, elevation= or a shape")
    return found


def _by_heading(
    name: str, given: object, read: Callable[[str, ArrayLike], _Array]
) -> list[tuple[str, _Array]]:
    if given is None:
        return []
    if not isinstance(given, Mapping):
        raise TypeError(f"{name}= maps a heading to an array, as in {{'E': array}}")
    return [(heading, read(f"{name}[{heading!r}]", given[heading])) for heading in given]


def numbers(value: Any, name: str = "nodata") -> list[float]:
    """An argument that is one number or several, as a list."""
    if value is None:
        return []
    several = isinstance(value, Iterable) and not isinstance(value, str | np.ndarray)
    return floats(name, value if several else np.ravel(value))


def bits(mask: Mask, shape: Sequence[int]) -> NDArray[np.uint8]:
    """A mask of the map's shape in reading order, at eight cells to a byte."""
    if _flat(mask.shape) != tuple(shape):
        raise ValueError(
            f"the shapes differ: the mask is {mask.shape} and the grid is {tuple(shape)}"
        )
    return np.packbits(_truth(np.asarray(np.ma.filled(mask, False))), bitorder="little")


def indices(array: NDArray[Any], axes: int) -> NDArray[np.uint32] | None:
    """An array with a cell in each line, or None if it is anything else."""
    if array.shape[1:] != (axes,) or array.dtype.kind not in "iuf" or np.ma.is_masked(array):
        return None
    array = np.asarray(array)
    with np.errstate(invalid="ignore"):
        whole = array.astype(np.uint32, order="C")
    return whole if np.array_equal(whole, array) else None


def new_weights(value: ArrayLike) -> Numbers:
    """The weights of an edit."""
    array, hidden = _numeric("weight", value)
    if array.dtype.kind == "b":
        raise TypeError("weight is a bool array: the cells come first, and then their weights")
    return _floats("weight", array if hidden is None else np.where(hidden, np.nan, array))


def poses(values: Numbers, is_layered: bool) -> NDArray[np.record]:
    """Records from lines of x, y, yaw, reverse and layer."""
    fields = [("x", "f8"), ("y", "f8"), ("yaw", "f8"), ("reverse", "?"), ("layer", "i8")]
    count = 5 if is_layered else 4
    return np.rec.fromarrays(list(values.T[:count]), dtype=fields[:count])


def overlaid(field: ArrayLike, values: str, shape: Sequence[int]) -> NDArray[Any]:
    """A copy of a field as the library holds it: costs, or the numbers of next cells or of ends."""
    array, hidden = _numeric("a field", field)
    if values == "cost":
        return _costs(array, hidden)
    if values not in ("next", "nearest"):
        raise ValueError(f"values= is 'cost', 'next' or 'nearest', not {values!r}")
    if array.dtype.kind not in "iu":
        raise TypeError(f"values={values!r} takes whole numbers, not {array.dtype}")
    none = (array < 0) | (False if hidden is None else hidden)
    if values == "next":
        if array.shape[-1:] != (len(shape),) or (np.where(none, 0, array) >= shape).any():
            raise ValueError("a flow holds a cell of the map along its last axis, or -1 for none")
        none = np.asarray(none.any(axis=-1))
        array = np.ravel_multi_index(tuple(np.moveaxis(array, -1, 0)), shape, mode="clip")
    copy = np.array(array, np.uint32, order="C")
    copy[none] = np.iinfo(np.uint32).max
    return copy


def _costs(array: NDArray[Any], hidden: Mask | None) -> Numbers:
    copy = np.array(array, np.float64, order="C")
    if array.dtype.kind in "iu":
        copy[array == np.iinfo(array.dtype).max] = np.inf
    if hidden is not None:
        copy[hidden] = np.inf
    if not (copy >= 0).all():
        raise ValueError(
            "a field holds costs of 0 or more, and inf where there is no route; "
            "a flow needs values='next', and nearest ends values='nearest'"
        )
    return copy


class PackedMask:
    """A mask in a pickle, at eight cells to a byte."""

    def __init__(self, mask: Mask) -> None:
        self.bits = np.packbits(mask, axis=-1)
        self.cols = mask.shape[-1]

    def __array__(self, dtype: object = None, copy: object = None) -> Mask:
        return np.unpackbits(self.bits, axis=-1, count=self.cols).view(np.bool_)


def _shape(shape: object) -> tuple[int, ...]:
    if isinstance(shape, tuple | list) and len(shape) in (2, 3) and all(map(np.isscalar, shape)):
        return tuple(shape)
    raise TypeError(
        "a shape is (rows, cols) or (layers, rows, cols). An array needs its keyword: "
        "Grid(blocked=...), Grid(passable=...) or Grid(weights=...)"
    )


def _flat(shape: tuple[int, ...]) -> tuple[int, ...]:
    """A single layer is a flat map."""
    return shape[1:] if len(shape) == 3 and shape[0] == 1 else shape


def _floats(name: str, array: NDArray[Any]) -> Numbers:
    with np.errstate(over="ignore"):
        numbers: Numbers = np.require(array, np.float64, ["C", "A"])
    # A long double that became infinite would pass for a wall.
    if array.itemsize > 8 and (np.isinf(numbers) & np.isfinite(array)).any():
        raise ValueError(f"{name} holds a number too large for float64; scale it down")
    return numbers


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
