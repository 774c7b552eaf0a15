"""The end of a tick, and of the battle."""

from warherd._rules import constants as c
from warherd._rules.jit import Buffers, twin


@twin
def manner_of_defeat(s: Buffers, first: int, winner: int) -> int:
    """A rout if any of the beaten got away with their lives."""
    for h in range(first, first + s.herds[first].world_herds):
        herd = s.herds[h]
        if herd.side != winner and s.counters[herd.tally + c.TALLY_DEAD] < herd.count:
            return c.ROUT
    return c.ANNIHILATION


@twin
def judge(s: Buffers, world: int) -> None:
    """Count the tick. On the deciding one, halt the world, so that the host finds it there however far it ran on."""
    first = s.tables[c.WORLD_HERDS + world]
    herd = s.herds[first]
    tally = herd.world_tally
    if s.counters[tally + c.WORLD_NOW] == c.NONE:
        return
    ticks = s.counters[tally + c.WORLD_NOW] + 1
    s.counters[tally + c.WORLD_NOW] = ticks
    s.counters[tally + c.WORLD_TICKS] = ticks
    if s.counters[tally + c.WORLD_REASON] != c.UNDECIDED:
        return
    standing = 0
    winner = c.NONE
    for side in range(herd.sides):
        if s.counters[tally + c.WORLD_STANDING + side] != 0:
            standing += 1
            winner = side
    reason = c.UNDECIDED
    if standing < min(herd.sides, 2):
        reason = manner_of_defeat(s, first, winner)
        s.counters[tally + c.WORLD_WINNER] = winner + 1
    elif ticks - s.counters[tally + c.WORLD_BUSY] >= c.STALEMATE_TICKS:
        reason = c.STALEMATE
    elif ticks >= herd.time_limit:
        reason = c.TIME_LIMIT
    if reason != c.UNDECIDED:
        s.counters[tally + c.WORLD_REASON] = reason
        s.counters[tally + c.WORLD_NOW] = c.NONE
