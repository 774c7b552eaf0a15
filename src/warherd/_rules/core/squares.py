"""The coarse map: a pyramid of 8 m squares, each with a bit for every side in it.

A word carries the muster that wrote it, so the map is never cleared and costs nothing where nobody stands.
"""

from typing import NamedTuple

from warherd._kernel.arithmetic import Vec, clamped, hash_of, pair_of
from warherd._kernel.language import Table, atomic_max, atomic_or, kernel
from warherd._rules import constants as c
from warherd._rules.base import STREAM_SQUARE
from warherd._rules.sizes import LEVEL
from warherd._rules.tables import counters, herds

BULKY_BIT = 1 << 16
STAMP_SHIFT = 20
LEVEL_WORDS = len(LEVEL)

levels = Table("level")


class Sighting(NamedTuple):
    """A square, and its squared distance in squares: FAR if none was found."""

    x: int
    y: int
    apart: int


@kernel
def stamp_of(tick: int) -> int:
    return tick // c.MUSTER_TICKS % c.STAMPS + 1


@kernel
def square_of(spot: Vec) -> Vec:
    return Vec(spot.x >> c.SQUARE_SHIFT, spot.y >> c.SQUARE_SHIFT)


@kernel
def map_origin(h: int) -> Vec:
    """The map's column and row of square 0, 0."""
    finest = levels[herds[h].levels]
    return Vec(finest.columns >> 1, finest.rows >> 1)


@kernel
def map_word(h: int, level: int, column: int, row: int) -> int:
    shape = levels[herds[h].levels + level * LEVEL_WORDS]
    columns = shape.columns
    if column >= columns or row >= shape.rows:
        return c.NONE
    return herds[h].squares + shape.first + row * columns + column


@kernel
def is_marked(word: int, stamp: int, bits: int) -> bool:
    return word != c.NONE and counters[word] >> STAMP_SHIFT == stamp and (counters[word] & bits) != 0


@kernel
def mark_square(h: int, square: Vec, tick: int) -> None:
    herd = herds[h]
    origin = map_origin(h)
    stamp = stamp_of(tick)
    bits = (1 << herd.side) | (herd.bulky * BULKY_BIT)
    for level in range(herd.top_level + 1):
        word = map_word(h, level, (square.x + origin.x) >> level, (square.y + origin.y) >> level)
        seen = counters[word]
        if seen >> STAMP_SHIFT == stamp and (seen & bits) == bits:
            break  # whoever set these bits is on his way up
        atomic_max(counters[word], stamp << STAMP_SHIFT)
        atomic_or(counters[word], bits)


@kernel
def nearest_square(h: int, home: Vec, bits: int, within: int, quarry: int, tick: int) -> Sighting:
    """The nearest square that has any of the bits, at most `within` squares off, and in herd `quarry`'s box if any."""
    herd = herds[h]
    origin = map_origin(h)
    here = Vec(home.x + origin.x, home.y + origin.y)
    low = Vec(0, 0)
    high = Vec(c.FAR, c.FAR)
    if quarry != c.NONE:
        hunted = herds[quarry]
        low = Vec((hunted.west >> c.SQUARE_SHIFT) + origin.x, (hunted.south >> c.SQUARE_SHIFT) + origin.y)
        high = Vec((hunted.east >> c.SQUARE_SHIFT) + origin.x, (hunted.north >> c.SQUARE_SHIFT) + origin.y)
    stamp = stamp_of(tick)
    best = Sighting(0, 0, c.FAR)
    best_tie = 0
    bound = within * within
    level = herd.top_level
    column = 0
    row = 0
    # Depth first and nearest child first. A node's coordinates say which child it is, so no stack is needed.
    while True:
        west = max(column << level, low.x)
        east = min(((column + 1) << level) - 1, high.x)
        south = max(row << level, low.y)
        north = min(((row + 1) << level) - 1, high.y)
        dx = clamped(here.x, west, east) - here.x
        dy = clamped(here.y, south, north) - here.y
        holds = west <= east and south <= north and dx * dx + dy * dy <= bound
        holds = holds and is_marked(map_word(h, level, column, row), stamp, bits)
        if holds and level > 0:
            level -= 1
            column = 2 * column + int(here.x >> level > 2 * column)
            row = 2 * row + int(here.y >> level > 2 * row)
            continue
        if holds:
            tie = hash_of(herd.seed, tick >> 7, pair_of(home.x + dx, home.y + dy), STREAM_SQUARE)
            bound = dx * dx + dy * dy
            if bound < best.apart or tie < best_tie:
                best = Sighting(home.x + dx, home.y + dy, bound)
                best_tie = tie
        while level < herd.top_level:
            was_far_column = (column & 1) != int(here.x >> level > column & ~1)
            was_far_row = (row & 1) != int(here.y >> level > row & ~1)
            if not (was_far_column and was_far_row):
                column ^= 1
                row ^= int(was_far_column)
                break
            level += 1
            column >>= 1
            row >>= 1
        if level == herd.top_level:
            break
    return best
