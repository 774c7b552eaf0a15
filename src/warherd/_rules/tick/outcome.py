"""The start and the end of a tick, and the end of the battle."""

from warherd._kernel.language import kernel
from warherd._rules import constants as c
from warherd._rules import hooks
from warherd._rules.core.wounds import tick_of
from warherd._rules.tables import counters, herds, tables, tallies, totals, worlds

STALEMATE_TICKS = 60 * c.SECOND


@kernel
def start_tick(h: int) -> None:
    if h == 0:
        counters[c.CURSOR] = 0
    tick = tick_of(h)
    if tick == c.NONE:
        return
    if tick % c.SECOND == 0:
        tally = tallies[h]
        tally.history[tick // c.SECOND % c.HISTORY_SAMPLES] = tally.alive
    hooks.before_tick(h, tick)


@kernel
def manner_of_defeat(first: int, winner: int) -> int:
    """A rout if any of the beaten got away with their lives."""
    for h in range(first, first + herds[first].world_herds):
        herd = herds[h]
        if herd.side != winner and tallies[h].dead < herd.count:
            return c.ROUT
    return c.ANNIHILATION


@kernel
def judge(w: int) -> None:
    """Count the tick. On the deciding one, halt the world, so that the host finds it there however far it ran on."""
    first = tables[totals[0].first_herds + w]
    herd = herds[first]
    world = worlds[first]
    if world.now == c.NONE:
        return
    ticks = world.now + 1
    world.now = ticks
    world.ticks = ticks
    if world.reason != c.UNDECIDED:
        return
    standing = 0
    winner = c.NONE
    for side in range(herd.sides):
        if world.standing[side] != 0:
            standing += 1
            winner = side
    reason = c.UNDECIDED
    if standing < min(herd.sides, 2):
        reason = manner_of_defeat(first, winner)
        world.winner = winner + 1
    elif ticks - world.busy >= STALEMATE_TICKS:
        reason = c.STALEMATE
    elif ticks >= herd.time_limit:
        reason = c.TIME_LIMIT
    if reason != c.UNDECIDED:
        world.reason = reason
        world.now = c.NONE
