"""Filling in what a survey missed."""

import numpy as np
from numpy.typing import NDArray

_NEXT_DOOR = 1 << 24  # the weight of a grey one pixel away


def fill_holes(greys: NDArray[np.uint16], missing: NDArray[np.bool_]) -> None:
    """Each gets the mean of the nearest known greys to north, south, east and west, weighted by 1 / distance.

    That carries an even slope across a hole. Some pixel must be known.
    """
    # After one round a whole row and a whole column are known, so the second leaves nothing.
    while missing.any():
        total, weight = np.zeros((2, *missing.shape), np.int64)
        for turns in range(4):
            _look_up(np.rot90(greys, turns), np.rot90(missing, turns), np.rot90(total, turns), np.rot90(weight, turns))
        greys[missing] = (total[missing] + weight[missing] // 2) // np.maximum(weight[missing], 1)
        missing = missing & (weight == 0)


def _look_up(
    greys: NDArray[np.uint16], missing: NDArray[np.bool_], total: NDArray[np.int64], weight: NDArray[np.int64]
) -> None:
    """Add to each hole's sums the nearest known grey above it."""
    last_known = np.full(missing.shape[1], -1)
    for row, holes in enumerate(np.ascontiguousarray(missing)):
        last_known[~holes] = row
        columns = np.flatnonzero(holes & (last_known >= 0))
        shares = _NEXT_DOOR // (row - last_known[columns])
        total[row, columns] += shares * greys[last_known[columns], columns]
        weight[row, columns] += shares
