"""How large a world's grid, searches and coarse map are. None of it changes a battle's course."""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._rules import constants as c
from warherd._rules.declaring import Herds
from warherd._scenario.plan import Plan

LEVEL = ("first", "columns", "rows")  # the words that tell of each level of the coarse map


def paces(herds: Herds) -> NDArray[Any]:
    """The most that a soldier of each herd can move in a tick."""
    pushed = np.where(herds["step"], c.SHOVE_STEP, 0)
    return np.maximum(herds["hastiest"] + (herds["hastiest"] >> 3), pushed)


def _quantile(herds: Herds, values: NDArray[Any], share: float) -> int:
    """The least value that this share of the soldiers do not exceed."""
    order = np.argsort(values, kind="stable")
    return int(values[order[np.searchsorted(np.cumsum(herds["count"][order]), herds["count"].sum() * share)]])


def _median(herds: Herds, values: NDArray[Any]) -> int:
    return _quantile(herds, values, 1 / 2)


def bulky_herds(herds: Herds) -> NDArray[np.bool_]:
    """Cells and searches fit the common soldier. Much larger or faster ones are bulky, and are watched for."""
    large = 4 * herds["radius"] > 5 * _median(herds, herds["radius"])
    bulky = large | (paces(herds) > 2 * max(_median(herds, paces(herds)), c.METRE // 10))
    return np.asarray(bulky & (not bulky.all()))


def cell_shift(herds: Herds) -> int:
    """A cell is a body wide, or wider where reaches are long: a search costs by the cells that it covers."""
    body, reaches = 2 * int(herds["plain_radius"][0]) - 1, herds["reach"]
    for_the_longest = min(_quantile(herds, reaches, 63 / 64) // 12, c.NEAR_METRE - 1)
    return max(body, _median(herds, reaches) // 8, for_the_longest).bit_length()


def cells(plan: Plan) -> int:
    return max(2 * c.CHUNK, 1 << (plan.soldiers * 5 // 4).bit_length())


def level_words(plan: Plan) -> NDArray[np.int32]:
    """A LEVEL for each, finest first. The last has one square."""
    return _level_words(plan.ground.half_size)


@functools.lru_cache(maxsize=64)
def _level_words(half_size: tuple[int, int]) -> NDArray[np.int32]:
    levels = [(0, *(2 * ((half >> 8 >> c.SQUARE_SHIFT) + 2) for half in half_size))]
    while levels[-1][1:] != (1, 1):
        first, columns, rows = levels[-1]
        levels.append((first + columns * rows, (columns + 1) // 2, (rows + 1) // 2))
    return np.array(levels, np.int32).ravel()


def squares(plan: Plan) -> int:
    return int(level_words(plan)[-len(LEVEL)]) + 1
