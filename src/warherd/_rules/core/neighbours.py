"""Walking the neighbours: `for other in near(...)`, or `in_box(...)`.

Each yields every living soldier that it should, once, and in an order that differs from device to device. They are
seen as they were at the end of the last tick.
"""

from collections.abc import Iterator
from typing import NamedTuple

from warherd._kernel.arithmetic import Vec, bearing, hash_of, scramble, turn_between
from warherd._kernel.language import kernel
from warherd._kernel.semantics import MOST
from warherd._rules.base import STREAM_TIE
from warherd._rules.core.grid import START_MASK, Grid, cell_at, start_of
from warherd._rules.tables import grid_words, herds, manner, neighbours

# Whom a walk yields. OTHERS are all but whoever stands on the very spot.
EVERYONE, OTHERS, ENEMIES = range(3)


class Seen(NamedTuple):
    """Neighbour `n`, at a narrow offset from some spot."""

    n: int
    x: int
    y: int
    radius: int
    manner: int


@kernel
def position_of(n: int) -> Vec:
    return Vec(neighbours[n].x_radius >> 10, neighbours[n].manner >> 10)


@kernel
def offset_to(n: int, spot: Vec) -> Vec:
    other = position_of(n)
    return Vec(other.x - spot.x, other.y - spot.y)


@kernel
def exposure_of(n: int, offset: Vec) -> int:
    """How far from a neighbour's front an attack comes, given the offset to him."""
    return abs(turn_between(neighbours[n].heading << 8, bearing(-offset.x, -offset.y)))


@kernel
def ties_at(h: int, tick: int) -> int:
    """What breaks ties between neighbours. It holds for 32 ticks, so that nobody's head swings to and fro."""
    return hash_of(herds[h].seed, tick >> 5, 0, STREAM_TIE)


@kernel
def tie_of(ties: int, n: int) -> int:
    return scramble(ties ^ neighbours[n].id)


@kernel
def _are_friends(grid: Grid, before: int, after: int) -> bool:
    """Whether the count of team 1 shows that all between two starts are friends."""
    size = (after & START_MASK) - (before & START_MASK)
    return size < 256 and (((after >> 24) - (before >> 24)) & 255) == size * grid.friends


@kernel
def _in_cells(grid: Grid, spot: Vec, low: Vec, high: Vec, whom: int) -> Iterator[Seen]:
    """Those in the cells that a box touches, a run of adjacent cells at a time."""
    last_column = high.x >> grid.shift
    for row in range(low.y >> grid.shift, (high.y >> grid.shift) + 1):
        column = low.x >> grid.shift
        while column <= last_column:
            start = start_of(grid, cell_at(grid, column, row))
            cells = min(last_column - column + 1, 8 - (column & 7))
            before = grid_words[start]
            after = grid_words[start + cells]
            end = before if whom == ENEMIES and _are_friends(grid, before, after) else after
            corner = Vec(column << grid.shift, row << grid.shift)
            column += cells
            for n in range(before & START_MASK, end & START_MASK):
                x_radius = neighbours[n].x_radius
                word = neighbours[n].manner
                if whom == ENEMIES and manner.team(word) == grid.team:
                    continue
                # One from another tile only shares these cells. He is met in his own tile, if the box reaches it.
                is_here = (((x_radius >> 10) ^ corner.x) | ((word >> 10) ^ corner.y)) >> (grid.shift + 3) == 0
                if is_here and (x_radius & 1023) != 0:
                    yield Seen(n, (x_radius >> 10) - spot.x, (word >> 10) - spot.y, x_radius & 1023, word)


@kernel
def near(grid: Grid, spot: Vec, radius: int, whom: int) -> Iterator[Seen]:
    """Those whose centres are at most `radius` from the spot. Their squares fit an int for a radius of up to 100 m."""
    low = Vec(spot.x - radius, spot.y - radius)
    for other in _in_cells(grid, spot, low, Vec(spot.x + radius, spot.y + radius), whom):
        square = other.x * other.x + other.y * other.y
        # Less 1, no distance becomes the greatest. One comparison for both ends is one branch fewer to guess.
        if ((square - 1) & MOST) < radius * radius if whom == OTHERS else square <= radius * radius:
            yield other


@kernel
def in_box(grid: Grid, spot: Vec, low: Vec, high: Vec, whom: int) -> Iterator[Seen]:
    """Those whose centres are between two corners, or on the edge, as seen from the spot."""
    for other in _in_cells(grid, spot, low, high, whom):
        x = spot.x + other.x
        y = spot.y + other.y
        is_inside = ((x - low.x) | (high.x - x) | (y - low.y) | (high.y - y)) >= 0
        if is_inside and (whom != OTHERS or (other.x | other.y) != 0):
            yield other
