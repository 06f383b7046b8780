"""Builds the graphs that scipy searches."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array

Array = NDArray[Any]
Edges = tuple[Array, Array, Array]
EIGHT = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)]


def steps(passable: Array, down: int, across: int) -> tuple[Array, Array]:
    """The flat indices of the cells that a step may leave, and of those that it then enters."""
    rows, cols = passable.shape
    padded = np.pad(passable, 1)
    legal = passable.copy()
    for row, col in (down, across), (down, 0), (0, across):
        legal &= padded[1 + row : 1 + row + rows, 1 + col : 1 + col + cols]
    tails = np.flatnonzero(legal).astype(np.int32)
    return tails, tails + down * cols + across


def graph(edges: list[Edges], nodes: int) -> csr_array[Any]:
    tails, heads, costs = (np.concatenate(part) for part in zip(*edges, strict=True))
    return coo_array((costs, (tails, heads)), shape=(nodes, nodes)).tocsr()
