"""The coarse map: a pyramid of 8 m squares, each with a bit for every side in it.

A word carries the muster that wrote it, so the map is never cleared and costs nothing where nobody stands.
"""

from typing import NamedTuple

from warherd._rules import constants as c
from warherd._rules.core.arithmetic import clamped, hash_of, pair_of
from warherd._rules.jit import Buffers, Vec, atomic_max, atomic_or, twin, vec


class Sighting(NamedTuple):
    """A square, and its squared distance in squares: FAR if none was found."""

    x: int
    y: int
    apart: int


@twin
def stamp_of(tick: int) -> int:
    muster = tick // c.MUSTER_TICKS
    return muster - muster // c.STAMPS * c.STAMPS + 1


@twin
def square_of(spot: Vec) -> Vec:
    return vec(spot.x >> c.SQUARE_SHIFT, spot.y >> c.SQUARE_SHIFT)


@twin
def map_origin(s: Buffers, h: int) -> Vec:
    """The map's column and row of square 0, 0."""
    levels = s.herds[h].levels
    return vec(s.tables[levels + c.LEVEL_COLUMNS] >> 1, s.tables[levels + c.LEVEL_ROWS] >> 1)


@twin
def map_word(s: Buffers, h: int, level: int, column: int, row: int) -> int:
    entry = s.herds[h].levels + level * c.LEVEL_WORDS
    columns = s.tables[entry + c.LEVEL_COLUMNS]
    if column >= columns or row >= s.tables[entry + c.LEVEL_ROWS]:
        return c.NONE
    return int(s.tables[entry + c.LEVEL_FIRST] + row * columns + column)


@twin
def is_marked(s: Buffers, word: int, stamp: int, bits: int) -> bool:
    return bool(word != c.NONE and s.counters[word] >> c.STAMP_SHIFT == stamp and (s.counters[word] & bits) != 0)


@twin
def mark_square(s: Buffers, h: int, square: Vec, tick: int) -> None:
    herd = s.herds[h]
    origin = map_origin(s, h)
    stamp = stamp_of(tick)
    bits = (1 << herd.side) | (herd.bulky * c.BULKY_BIT)
    for level in range(herd.top_level + 1):
        word = map_word(s, h, level, (square.x + origin.x) >> level, (square.y + origin.y) >> level)
        seen = s.counters[word]
        if seen >> c.STAMP_SHIFT == stamp and (seen & bits) == bits:
            break  # whoever set these bits is on his way up
        atomic_max(s.counters, word, stamp << c.STAMP_SHIFT)
        atomic_or(s.counters, word, bits)


@twin
def nearest_square(s: Buffers, h: int, home: Vec, bits: int, within: int, quarry: int, tick: int) -> Sighting:
    """The nearest square that has any of the bits, at most `within` squares off, and in herd `quarry`'s box if any."""
    herd = s.herds[h]
    origin = map_origin(s, h)
    here = vec(home.x + origin.x, home.y + origin.y)
    low = vec(0, 0)
    high = vec(c.FAR, c.FAR)
    if quarry != c.NONE:
        hunted = s.herds[quarry]
        low = vec((hunted.west >> c.SQUARE_SHIFT) + origin.x, (hunted.south >> c.SQUARE_SHIFT) + origin.y)
        high = vec((hunted.east >> c.SQUARE_SHIFT) + origin.x, (hunted.north >> c.SQUARE_SHIFT) + origin.y)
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
        holds = holds and is_marked(s, map_word(s, h, level, column, row), stamp, bits)
        if holds and level > 0:
            level -= 1
            column = 2 * column + int(here.x >> level > 2 * column)
            row = 2 * row + int(here.y >> level > 2 * row)
            continue
        if holds:
            tie = hash_of(herd.seed, tick >> 7, pair_of(home.x + dx, home.y + dy), c.STREAM_SQUARE)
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
