"""The roll call before scouting, and what each herd makes of it after."""

from warherd._rules import constants as c
from warherd._rules.core.arithmetic import bearing, divided, is_within, length_of, narrowed, polar, turn_between
from warherd._rules.core.grid import is_standing, spot_of
from warherd._rules.core.squares import mark_square, square_of
from warherd._rules.core.wounds import note_action, tick_of
from warherd._rules.formations import keeps_ranks, notice_gap, place_now
from warherd._rules.jit import Buffers, atomic_add, atomic_max, look, route, twin, vec


@twin
def is_lagging(s: Buffers, i: int, h: int) -> bool:
    place = place_now(s, i, h)
    me = s.bodies[i]
    return not is_within(narrowed(place.x - me.x), narrowed(place.y - me.y), s.herds[h].half_spacing >> 7)


@twin
def count_some(s: Buffers, h: int, first: int, end: int, tick: int) -> None:
    """Add some soldiers of one herd to its tallies, and mark their squares."""
    herd = s.herds[h]
    alive = s.counters[herd.tally + c.TALLY_ALIVE]
    centre = vec(0, 0)
    low = vec(c.FAR, c.FAR)
    high = vec(-c.FAR, -c.FAR)
    marked = low
    fighting = 0
    front = vec(0, 0)
    outward = 0
    running = 0
    settled = 0
    lagging = 0
    drag = 0
    for i in range(first, end):
        me = s.bodies[i]
        if not is_standing(me.look):
            continue
        spot = spot_of(s, i)
        square = square_of(spot)
        if square.x != marked.x or square.y != marked.y:
            mark_square(s, h, square, tick)
            marked = square
        # Each adds his share of the mean, since the sum would not fit.
        centre = vec(centre.x + divided(me.x, alive), centre.y + divided(me.y, alive))
        low = vec(min(low.x, spot.x), min(low.y, spot.y))
        high = vec(max(high.x, spot.x), max(high.y, spot.y))
        fights = look.state(me.look) == c.STRIKE and not look.shooting(me.look)
        if fights:
            fighting += 1
        if c.USES_MORALE and fights and herd.morale != 0:
            heading = look.heading(me.look)
            facing = polar(c.WAY_UNIT, heading)
            front = vec(front.x + facing.x, front.y + facing.y)
            from_centre = bearing(me.x - herd.centre_x, me.y - herd.centre_y)
            outward += 1 if abs(turn_between(from_centre, heading)) < c.TURN // 4 else -1
        running += int(look.state(me.look) == c.RUN)
        settled += int(look.settled(me.look) and not look.blocked(me.look))
        if herd.order > c.ATTACK or (herd.order == c.ATTACK and herd.loose == 0):
            notice_gap(s, i, h)
            if keeps_ranks(s, i, h):
                lagging += int(is_lagging(s, i, h))
                drag += route.drag(s.minds[i].route)
    if low.x == c.FAR:
        return
    atomic_add(s.counters, herd.tally + c.TALLY_X, centre.x)
    atomic_add(s.counters, herd.tally + c.TALLY_Y, centre.y)
    atomic_max(s.counters, herd.tally + c.TALLY_WEST, c.FAR - low.x)
    atomic_max(s.counters, herd.tally + c.TALLY_SOUTH, c.FAR - low.y)
    atomic_max(s.counters, herd.tally + c.TALLY_EAST, c.FAR + high.x)
    atomic_max(s.counters, herd.tally + c.TALLY_NORTH, c.FAR + high.y)
    atomic_add(s.counters, herd.tally + c.TALLY_FIGHTING, fighting)
    atomic_add(s.counters, herd.tally + c.TALLY_FRONT_X, front.x)
    atomic_add(s.counters, herd.tally + c.TALLY_FRONT_Y, front.y)
    atomic_add(s.counters, herd.tally + c.TALLY_OUTWARD, outward)
    atomic_add(s.counters, herd.tally + c.TALLY_RUNNING, running)
    atomic_add(s.counters, herd.tally + c.TALLY_SETTLED, settled)
    atomic_add(s.counters, herd.tally + c.TALLY_LAGGING, lagging)
    atomic_add(s.counters, herd.tally + c.TALLY_DRAG, drag)


@twin
def count_herds(s: Buffers, group: int) -> None:
    """A group of soldiers at a time, so that a herd's tallies are not fought over."""
    first = group * c.COUNT_GROUP
    end = min(first + c.COUNT_GROUP, s.tables[c.SOLDIER_COUNT])
    while first < end:
        h = s.bodies[first].herd
        herd_end = min(end, s.herds[h].first + s.herds[h].count)
        tick = tick_of(s, h)
        if tick != c.NONE:
            count_some(s, h, first, herd_end, tick)
        first = herd_end


@twin
def beset_in(s: Buffers, h: int) -> int:
    """How many fight with their backs to each other: facing outward, in ways that cancel. A circle is made for it."""
    herd = s.herds[h]
    if herd.formation == c.CIRCLE or s.counters[herd.tally + c.TALLY_OUTWARD] <= 0:
        return 0
    front = length_of(s.counters[herd.tally + c.TALLY_FRONT_X], s.counters[herd.tally + c.TALLY_FRONT_Y])
    return max(int(3 * herd.fighting // 4 - front // c.WAY_UNIT), 0)


@twin
def sum_up(s: Buffers, h: int) -> None:
    herd = s.herds[h]
    tick = tick_of(s, h)
    if tick == c.NONE:
        return
    herd.fighting = s.counters[herd.tally + c.TALLY_FIGHTING]
    herd.beset = beset_in(s, h)
    herd.running = s.counters[herd.tally + c.TALLY_RUNNING]
    herd.was_routing = int(herd.routing != 0 and s.counters[herd.tally + c.TALLY_ALIVE] != 0)
    herd.wiped_out = int(s.counters[herd.tally + c.TALLY_DEAD] + s.counters[herd.tally + c.TALLY_FLED] == herd.count)
    if s.counters[herd.tally + c.TALLY_ALIVE] == 0:
        return
    herd.centre_x = s.counters[herd.tally + c.TALLY_X]
    herd.centre_y = s.counters[herd.tally + c.TALLY_Y]
    herd.west = c.FAR - s.counters[herd.tally + c.TALLY_WEST]
    herd.south = c.FAR - s.counters[herd.tally + c.TALLY_SOUTH]
    herd.east = s.counters[herd.tally + c.TALLY_EAST] - c.FAR
    herd.north = s.counters[herd.tally + c.TALLY_NORTH] - c.FAR
    # When nearly all have arrived and nobody moves, the rest are stuck among the ranks.
    alive = s.counters[herd.tally + c.TALLY_ALIVE]
    astray = alive - s.counters[herd.tally + c.TALLY_SETTLED]
    quiet = herd.running == 0 and herd.fighting == 0 and herd.routing == 0
    herd.detouring = int(
        herd.order > c.ATTACK and quiet and astray != 0 and 2 * astray < alive and herd.detours < c.DETOURS
    )
    herd.detours += herd.detouring
    span = herd.east - herd.west + herd.north - herd.south
    moved = length_of(herd.centre_x - herd.noted_x, herd.centre_y - herd.noted_y) >> 8
    if max(moved, abs(span - herd.noted_span) >> 1) > c.PROGRESS:
        herd.noted_x = herd.centre_x
        herd.noted_y = herd.centre_y
        herd.noted_span = span
        note_action(s, h, tick - 1)


@twin
def lead_attack(s: Buffers, h: int, alive: int, agreement: int) -> None:
    """March in ranks until contact, or until the men disagree on where the enemy is. Archers halt in range."""
    herd = s.herds[h]
    in_range = s.counters[herd.tally + c.TALLY_IN_RANGE]
    enough = 2 * in_range >= alive if herd.halted != 0 else 10 * in_range >= 9 * alive
    herd.halted = int(herd.gap == c.FAR or enough or (in_range != 0 and 2 * herd.gap <= herd.shot_range))
    astray = agreement < alive * (c.WAY_UNIT >> 1) or abs(turn_between(herd.heading, herd.course)) > c.FLANK_ARC
    if herd.gap != c.FAR and (herd.gap <= c.CONTACT or herd.fighting != 0 or (astray and herd.halted == 0)):
        herd.loose = 1


@twin
def command(s: Buffers, h: int) -> None:
    herd = s.herds[h]
    alive = s.counters[herd.tally + c.TALLY_ALIVE]
    if tick_of(s, h) == c.NONE or alive == 0:
        return
    way = vec(s.counters[herd.tally + c.TALLY_WAY_X], s.counters[herd.tally + c.TALLY_WAY_Y])
    if herd.order == c.ATTACK or herd.morale != 0:
        herd.gap = c.FAR - s.counters[herd.tally + c.TALLY_NEARNESS]
        if herd.routing == 0:
            herd.course = herd.heading if herd.gap == c.FAR else bearing(way.x, way.y)
    if herd.order == c.ATTACK and herd.loose == 0:
        lead_attack(s, h, alive, length_of(way.x, way.y))
    pace = 100 - s.counters[herd.tally + c.TALLY_DRAG] // alive
    if 8 * s.counters[herd.tally + c.TALLY_LAGGING] > alive:
        pace = pace * c.SLOW_PACE // 100
    herd.drag = 100 - pace
    for word in range(c.TALLY_X, c.TALLY_HISTORY):
        s.counters[herd.tally + word] = 0
