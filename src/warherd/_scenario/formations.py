"""The places of a formation, in half spacings ahead of and to the left of its centre, front rank first."""

import math
from dataclasses import dataclass

import numpy as np

from warherd._schema.angles import Integers
from warherd._schema.enums import Formation
from warherd._schema.errors import InputError
from warherd._schema.limits import MAX_RANKS


@dataclass(frozen=True)
class Places:
    forward: Integers
    left: Integers

    def men_ahead(self) -> Integers:
        """For each place, the one directly ahead in its file, or -1."""
        by_file = np.lexsort((-self.forward, self.left))
        behind, ahead = by_file[1:], by_file[:-1]
        adjacent = (self.left[behind] == self.left[ahead]) & (self.forward[behind] + 2 == self.forward[ahead])
        result = np.full(len(by_file), -1)
        result[behind[adjacent]] = ahead[adjacent]
        return result


def scramble(numbers: Integers) -> Integers:
    """16 well-mixed bits for each number."""
    mixed = (numbers + 1) * 0x2C1B3C6D & 0xFFFFFFFF
    mixed = (mixed ^ mixed >> 15) * 0x297A2D39 & 0xFFFFFFFF
    return np.asarray((mixed ^ mixed >> 13) * 0x2C1B3C6D >> 16 & 0xFFFF)


def is_round(formation: Formation, width: int | None) -> bool:
    return formation == Formation.CIRCLE or (formation == Formation.MOB and not width)


def lay_out(formation: Formation, count: int, width: int | None, *, edges_only: bool = False) -> Places:
    """With `edges_only`, it may leave out places that lie between others, so that a vast block is measured at once."""
    if is_round(formation, width):
        return _crowd(count, ragged=formation == Formation.MOB)
    return _ranks(count, _rank_widths(formation, count, width), edges_only)


def _rank_widths(formation: Formation, count: int, width: int | None) -> Integers:
    if formation == Formation.WEDGE:
        widest = (min(width or count, count) - 1) | 1
        widest -= 2 * (width is not None and widest > width)
        tip = np.arange(1, min(widest, 2 * _ceil_sqrt(count)) + 1, 2)
        return np.concatenate([tip, np.full(max(0, count - tip.sum()) // widest + 1, widest)])
    natural = {Formation.COLUMN: _ceil_sqrt(-(-count // 4)), Formation.SQUARE: _ceil_sqrt(count)}
    files = min(count, width or natural.get(formation, _ceil_sqrt(4 * count)))
    return np.full(-(-count // files), files)


def _ceil_sqrt(number: int) -> int:
    return math.isqrt(number - 1) + 1


def _ranks(count: int, widths: Integers, edges_only: bool) -> Places:
    widths = widths[: np.searchsorted(np.cumsum(widths), count) + 1]
    if max(len(widths), int(widths.max())) > MAX_RANKS:
        raise InputError(f"a herd may have at most {MAX_RANKS:,} ranks and as many files; change its width")
    starts = np.cumsum(widths) - widths
    if edges_only:
        men, rank = np.concatenate([starts, np.minimum(starts + widths, count) - 1]), np.tile(np.arange(len(widths)), 2)
    else:
        men, rank = np.arange(count), np.repeat(np.arange(len(widths)), widths)[:count]
    # A short last rank stands in the middle files.
    starts[-1] -= (widths[-1] - (count - starts[-1])) // 2
    file = men - starts[rank]
    return Places(len(widths) - 1 - 2 * rank, widths[rank] - 1 - 2 * file)


def _crowd(count: int, *, ragged: bool) -> Places:
    """The places nearest the centre. A ragged crowd has holes and a frayed edge."""
    half = _ceil_sqrt(count) * (4 if ragged else 3) // 5 + 1
    forward, left = (axis.ravel() for axis in np.mgrid[half : -half - 1 : -1, half : -half - 1 : -1])
    remoteness = forward * forward + left * left
    if ragged:
        noise = scramble(np.arange(len(forward)))
        remoteness = remoteness * (64 + (noise & 63)) * np.where(noise >> 8 < 40, 16, 1)
    chosen = np.sort(np.argsort(remoteness, kind="stable")[:count])
    return Places(2 * forward[chosen], 2 * left[chosen])
