"""The neighbour grid: a counting sort of soldiers into a table whose size follows their number, not the field's.

A chunk of the table is a tile of 8 by 8 cells. Rows of tiles are laid along it at golden-ratio strides, so that a
compact army hardly collides with itself. A cell may still hold far-off soldiers, and a search may meet one twice.
"""

from typing import NamedTuple

from warherd._rules import constants as c
from warherd._rules.core.arithmetic import hash_of, narrowed, scramble
from warherd._rules.jit import Buffers, Vec, atomic_add, identity, look, manner, scratch, twin, vec, widened


class Grid(NamedTuple):
    """A world's part of the table."""

    first: int
    mask: int
    spread: int
    shift: int


class Run(NamedTuple):
    """The neighbours in some adjacent cells of a row."""

    begin: int
    end: int
    cells: int


class Seen(NamedTuple):
    """A neighbour, from some spot. One who fell in the last tick has no radius."""

    x: int
    y: int
    radius: int
    manner: int


@twin
def spot_of(s: Buffers, i: int) -> Vec:
    return vec(narrowed(s.bodies[i].x), narrowed(s.bodies[i].y))


@twin
def is_standing(word: int) -> bool:
    """Whether a `look` is that of a living soldier on the field."""
    return bool(look.presence(word) == c.ON_FIELD and look.state(word) != c.DEATH)


@twin
def grid_of(s: Buffers, h: int) -> Grid:
    herd = s.herds[h]
    return Grid(widened(herd.cell_first), widened(herd.cell_mask), widened(herd.cell_spread), widened(herd.cell_shift))


@twin
def cell_at(grid: Grid, column: int, row: int) -> int:
    tile = (((row >> 3) * c.GOLDEN) >> grid.spread) + (column >> 3)
    return grid.first + (((tile << c.CHUNK_SHIFT) | ((row & 7) << 3) | (column & 7)) & grid.mask)


@twin
def cell_of(s: Buffers, h: int, spot: Vec) -> int:
    grid = grid_of(s, h)
    return cell_at(grid, spot.x >> grid.shift, spot.y >> grid.shift)


@twin
def run_at(s: Buffers, grid: Grid, column: int, last_column: int, row: int) -> Run:
    cell = cell_at(grid, column, row)
    cells = min(last_column - column + 1, 8 - (column & 7))
    start = cell + (cell >> c.CHUNK_SHIFT)
    return Run(s.starts[start] & c.START_MASK, s.starts[start + cells] & c.START_MASK, cells)


@twin
def enemy_run_at(s: Buffers, grid: Grid, column: int, last_column: int, row: int, friends: int) -> Run:
    """As `run_at`, but empty if the count of side 1 shows that all in it are friends. See `friends_of`."""
    cell = cell_at(grid, column, row)
    cells = min(last_column - column + 1, 8 - (column & 7))
    start = cell + (cell >> c.CHUNK_SHIFT)
    before = s.starts[start]
    after = s.starts[start + cells]
    size = (after & c.START_MASK) - (before & c.START_MASK)
    friendly = size < 256 and (((after >> 24) - (before >> 24)) & 255) == size * friends
    return Run(before & c.START_MASK, (before if friendly else after) & c.START_MASK, cells)


@twin
def friends_of(s: Buffers, h: int) -> int:
    """His side, if there are only two. With more, one count cannot tell friend from foe."""
    return int(s.herds[h].side if s.herds[h].sides <= 2 else c.NONE)


@twin
def seen_from(s: Buffers, n: int, spot: Vec) -> Seen:
    x_radius = s.neighbours[n].x_radius
    y_manner = s.neighbours[n].y_manner
    return Seen((x_radius >> 10) - spot.x, (y_manner >> 10) - spot.y, x_radius & 1023, y_manner & 1023)


@twin
def offset_to(s: Buffers, n: int, spot: Vec) -> Vec:
    other = seen_from(s, n, spot)
    return vec(other.x, other.y)


@twin
def ties_at(s: Buffers, h: int, tick: int) -> int:
    """What breaks ties between neighbours. It holds for 32 ticks, so that nobody's head swings to and fro."""
    return hash_of(s.herds[h].seed, tick >> 5, 0, c.STREAM_TIE)


@twin
def tie_of(s: Buffers, ties: int, n: int) -> int:
    return scramble(ties ^ identity.id(s.neighbours[n].identity))


@twin
def count_in_cell(s: Buffers, i: int, h: int) -> None:
    odd = s.herds[h].side & 1
    seat = atomic_add(s.counters, c.CELL_COUNTS + cell_of(s, h, spot_of(s, i)), 1 + (odd << 20))
    s.bodies[i].scratch = scratch.with_seat(s.bodies[i].scratch, seat & c.COUNT_MASK)


@twin
def scan(s: Buffers, chunk: int) -> None:
    """Turn a chunk's counts into starts. Chunks claim room in any order, so one pass does it, with no barrier."""
    counts = c.CELL_COUNTS + chunk * c.CHUNK
    first = chunk * (c.CHUNK + 1)
    total = 0
    for cell in range(c.CHUNK):
        total += s.counters[counts + cell] & c.COUNT_MASK
    start = 0
    if total != 0:
        start = atomic_add(s.counters, c.CURSOR, total)
    odd = 0
    for cell in range(c.CHUNK):
        s.starts[first + cell] = start | (odd << 24)
        count = s.counters[counts + cell]
        start += count & c.COUNT_MASK
        odd = (odd + (count >> 20)) & 255
        s.counters[counts + cell] = 0
    s.starts[first + c.CHUNK] = start | (odd << 24)


@twin
def write_neighbour(s: Buffers, i: int, h: int) -> None:
    """Write the record by which others know him in the next tick."""
    me = s.bodies[i]
    herd = s.herds[h]
    spot = spot_of(s, i)
    word = me.look
    cell = cell_of(s, h, spot)
    record = s.neighbours[(s.starts[cell + (cell >> c.CHUNK_SHIFT)] & c.START_MASK) + scratch.seat(me.scratch)]
    conduct = manner.with_settled(manner.with_running(herd.side, look.state(word) == c.RUN), look.settled(word))
    record.x_radius = (spot.x << 10) | (herd.radius if is_standing(word) else 0)
    record.y_manner = (spot.y << 10) | conduct
    record.identity = identity.with_heading(i - herd.world_first, (look.heading(word) + 128) >> 8)


@twin
def recount(s: Buffers, i: int) -> None:
    """With `scan` and `rewrite`, rebuilds the grid outside a tick."""
    if is_standing(s.bodies[i].look):
        count_in_cell(s, i, s.bodies[i].herd)


@twin
def rewrite(s: Buffers, i: int) -> None:
    if i == 0:
        s.counters[c.CURSOR] = 0
    if is_standing(s.bodies[i].look):
        write_neighbour(s, i, s.bodies[i].herd)
