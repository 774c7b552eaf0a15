"""The count of each herd before scouting, and what the herd makes of it after."""

from warherd._kernel.arithmetic import Vec, bearing, divided, length_of
from warherd._kernel.language import atomic_add, atomic_max, clear, kernel
from warherd._rules import constants as c
from warherd._rules import hooks
from warherd._rules.core.grid import is_fighting, is_standing, spot_of
from warherd._rules.core.squares import BULKY_BIT, mark_square, square_of
from warherd._rules.core.wounds import note_action, tick_of
from warherd._rules.tables import herds, musters, soldiers, tallies, totals
from warherd._rules.ways import forget_whereabouts, note_whereabouts

PROGRESS = c.NEAR_METRE // 2


@kernel
def start_muster(h: int) -> None:
    tick = tick_of(h)
    if tick != c.NONE:
        forget_whereabouts(h)
        hooks.before_muster(h, tick)


@kernel
def count_some(h: int, first: int, end: int, tick: int) -> None:
    """Add some soldiers of one herd to its tallies, and mark their squares."""
    alive = tallies[h].alive
    last = Vec(herds[h].centre_x, herds[h].centre_y)
    centre = Vec(0, 0)
    low = Vec(c.FAR, c.FAR)
    high = Vec(-c.FAR, -c.FAR)
    marked = low
    fighting = 0
    running = 0
    for i in range(first, end):
        me = soldiers[i]
        if not is_standing(me.look):
            continue
        spot = spot_of(i)
        square = square_of(spot)
        if square.x != marked.x or square.y != marked.y:
            mark_square(h, square, (1 << herds[h].team) | (herds[h].bulky * BULKY_BIT) | herds[h].aura_mark, tick)
            marked = square
        note_whereabouts(i, h)
        # Each adds his share of the mean, since the sum would not fit.
        centre = Vec(centre.x + divided(me.x - last.x, alive), centre.y + divided(me.y - last.y, alive))
        low = Vec(min(low.x, spot.x), min(low.y, spot.y))
        high = Vec(max(high.x, spot.x), max(high.y, spot.y))
        fighting += int(is_fighting(me.look))
        running += int(me.state == c.RUN)
    if low.x == c.FAR:
        return
    muster = musters[h]
    atomic_add(muster.x, centre.x)
    atomic_add(muster.y, centre.y)
    atomic_max(muster.west, c.FAR - low.x)
    atomic_max(muster.south, c.FAR - low.y)
    atomic_max(muster.east, c.FAR + high.x)
    atomic_max(muster.north, c.FAR + high.y)
    atomic_add(muster.fighting, fighting)
    atomic_add(muster.running, running)
    hooks.when_counted(h, first, end)


@kernel
def count_span(first: int, end: int) -> None:
    while first < end:
        h = soldiers[first].herd
        herd_end = min(end, herds[h].first + herds[h].count)
        tick = tick_of(h)
        if tick != c.NONE:
            count_some(h, first, herd_end, tick)
        first = herd_end


@kernel
def count_herds(group: int) -> None:
    """A group of soldiers at a time, so that a herd's tallies are not fought over."""
    count_span(group * c.COUNT_GROUP, min((group + 1) * c.COUNT_GROUP, totals[0].soldiers))


@kernel
def sum_up(h: int) -> None:
    herd = herds[h]
    tally = tallies[h]
    muster = musters[h]
    tick = tick_of(h)
    if tick == c.NONE:
        return
    herd.fighting = muster.fighting
    herd.running = muster.running
    herd.wiped_out = int(tally.dead + tally.fled == herd.count)
    hooks.after_count(h)
    if tally.alive == 0:
        return
    herd.centre_x += muster.x
    herd.centre_y += muster.y
    herd.west = c.FAR - muster.west
    herd.south = c.FAR - muster.south
    herd.east = muster.east - c.FAR
    herd.north = muster.north - c.FAR
    span = herd.east - herd.west + herd.north - herd.south
    moved = length_of(herd.centre_x - herd.noted_x, herd.centre_y - herd.noted_y) >> 8
    if max(moved, abs(span - herd.noted_span) >> 1) > PROGRESS:
        herd.noted_x = herd.centre_x
        herd.noted_y = herd.centre_y
        herd.noted_span = span
        note_action(h, tick - 1)


@kernel
def command(h: int) -> None:
    herd = herds[h]
    muster = musters[h]
    alive = tallies[h].alive
    if tick_of(h) == c.NONE or alive == 0:
        return
    if herd.order == c.ATTACK or herd.morale != 0:
        herd.gap = c.FAR - muster.nearness
        herd.course = herd.heading if herd.gap == c.FAR else bearing(muster.way_x, muster.way_y)
    hooks.after_scouting(h, alive)
    clear(muster)
