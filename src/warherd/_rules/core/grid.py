"""The neighbour grid: a counting sort of soldiers into a table whose size follows their number, not the field's.

A chunk of the table is a tile of 8 by 8 cells. Rows of tiles are laid along it at golden-ratio strides, so that a
compact army hardly collides with itself. A cell may still hold far-off soldiers; `neighbours.py` sees past them.
"""

from typing import NamedTuple

from warherd._kernel.arithmetic import Vec, clamped, narrowed
from warherd._kernel.language import atomic_add, kernel, wrapping
from warherd._rules import constants as c
from warherd._rules import works
from warherd._rules.tables import (
    build,
    counters,
    grid_words,
    herds,
    identity,
    look,
    manner,
    neighbours,
    soldiers,
    totals,
)
from warherd._rules.works import lift_of, storey_of

GOLDEN = 0x61C88647  # 2**32 over the golden ratio squared. Rounded to the table's size, rows would soon collide.
# Above these bits, a cell's count and its start carry the same for odd-numbered teams alone.
COUNT_MASK, START_MASK = (1 << 20) - 1, (1 << 24) - 1


class Grid(NamedTuple):
    """A world's part of the table, as one team sees it. `friends` is NONE if one count cannot tell them apart."""

    mask: int
    spread: int
    shift: int
    starts: int
    team: int
    friends: int


@kernel
def spot_of(i: int) -> Vec:
    return Vec(narrowed(soldiers[i].x), narrowed(soldiers[i].y))


@kernel
def spot_on_field(h: int, spot: Vec) -> Vec:
    half = Vec(herds[h].half_x >> 8, herds[h].half_y >> 8)
    return Vec(clamped(spot.x, -half.x, half.x), clamped(spot.y, -half.y, half.y))


@kernel
def is_standing(word: int) -> bool:
    """Whether a `look` is that of a living soldier on the field."""
    return look.presence(word) == c.ON_FIELD and look.state(word) != c.DEATH


@kernel
def is_fighting(word: int) -> bool:
    return look.state(word) == c.STRIKE and not look.shooting(word)


@kernel
def weight_of(i: int, h: int) -> int:
    herd = herds[h]
    return herd.mass + (herd.mass * soldiers[i].backing >> 4) if herd.step != 0 else c.IMMOVABLE


@kernel
def grid_of(h: int) -> Grid:
    herd = herds[h]
    team = herd.team
    friends = team if herd.teams <= 2 else c.NONE
    return Grid(herd.cell_mask, herd.cell_spread, herd.cell_shift, herd.starts, team, friends)


@kernel
def cell_at(grid: Grid, column: int, row: int) -> int:
    tile = (wrapping((row >> 3) * GOLDEN) >> grid.spread) + (column >> 3)
    return ((tile << c.CHUNK_SHIFT) | ((row & 7) << 3) | (column & 7)) & grid.mask


@kernel
def cell_of(grid: Grid, spot: Vec) -> int:
    return cell_at(grid, spot.x >> grid.shift, spot.y >> grid.shift)


@kernel
def start_of(grid: Grid, cell: int) -> int:
    """The word that holds a cell's first neighbour. The next word holds its end."""
    return grid.starts + cell + (cell >> c.CHUNK_SHIFT)


@kernel
def count_in_cell(i: int, h: int) -> None:
    odd = herds[h].team & 1
    seat = wrapping(atomic_add(counters[herds[h].counts + cell_of(grid_of(h), spot_of(i))], 1 + (odd << 20)))
    soldiers[i].seat = seat & COUNT_MASK


@kernel
def total_of(chunk: int) -> int:
    counts = totals[0].counts + chunk * c.CHUNK
    total = 0
    for cell in range(c.CHUNK):
        total += counters[counts + cell] & COUNT_MASK
    return total


@kernel
def set_starts(chunk: int, start: int, is_empty: bool) -> None:
    """Turn a chunk's counts into starts."""
    counts = totals[0].counts + chunk * c.CHUNK
    first = totals[0].starts + chunk * (c.CHUNK + 1)
    if is_empty:
        for cell in range(c.CHUNK + 1):
            grid_words[first + cell] = 0
        return
    for cell in range(c.CHUNK):
        grid_words[first + cell] = start
        count = counters[counts + cell]
        start = wrapping(start + ((count & COUNT_MASK) | (count >> 20 << 24)))
        counters[counts + cell] = 0
    grid_words[first + c.CHUNK] = start


@kernel
def scan(chunk: int) -> None:
    """Chunks claim room for their neighbours in any order, so one pass does it, with no barrier."""
    total = total_of(chunk)
    start = 0
    if total != 0:
        start = atomic_add(counters[c.CURSOR], total)
    set_starts(chunk, start, total == 0)


@kernel
def _record_of(i: int, grid: Grid, spot: Vec) -> int:
    return (grid_words[start_of(grid, cell_of(grid, spot))] & START_MASK) + soldiers[i].seat


@kernel
def _coarse_heading(word: int) -> int:
    return ((look.heading(word) + 128) >> 8) & 255


@kernel
def mend_neighbour(i: int, h: int) -> None:
    """What an order can change of his record."""
    word = soldiers[i].look
    record = neighbours[_record_of(i, grid_of(h), spot_of(i))]
    record.manner = manner.with_blocked(manner.with_settled(record.manner, look.settled(word)), look.blocked(word))
    record.heading = _coarse_heading(word)


@kernel
def write_neighbour(i: int, h: int) -> None:
    """Write the record by which others know him in the next tick."""
    me = soldiers[i]
    herd = herds[h]
    spot = spot_of(i)
    word = me.look
    grid = grid_of(h)
    record = neighbours[_record_of(i, grid, spot)]
    conduct = manner.with_settled(manner.with_running(grid.team, look.state(word) == c.RUN), look.settled(word))
    conduct = manner.with_backed(manner.with_engaged(conduct, me.engaged), me.backing != 0)
    conduct = manner.with_blocked(conduct, look.blocked(word))
    figure = build.with_step(weight_of(i, h), (herd.step + 255) >> 8)
    if works.rule and not me.afield:
        me.lift = lift_of(i, h)
        conduct = manner.with_climbing(conduct, me.climbing)
        figure = build.with_storey(figure, storey_of(i))
    x_radius = (spot.x << 10) | (herd.radius if is_standing(word) else 0)
    conduct |= spot.y << 10
    who = identity.with_heading(i - herd.world_first, _coarse_heading(word))
    # Together, so that vectors can write them in one go.
    record.x_radius = x_radius
    record.manner = conduct
    record.identity = who
    record.build = figure


@kernel
def recount(i: int) -> None:
    """With `scan` and `rewrite`, rebuilds the grid outside a tick. Something has changed, so nobody goes on resting."""
    if i == 0:
        counters[c.CURSOR] = 0
    if is_standing(soldiers[i].look):
        soldiers[i].resting = False
        count_in_cell(i, soldiers[i].herd)


@kernel
def rewrite(i: int) -> None:
    if is_standing(soldiers[i].look):
        write_neighbour(i, soldiers[i].herd)
