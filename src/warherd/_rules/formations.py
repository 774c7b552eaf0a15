"""Ranks. A herd's anchor marches and wheels, and each soldier makes for his place about it."""

from warherd._rules import constants as c
from warherd._rules.core.arithmetic import (
    bearing,
    clamped,
    direction_of,
    length_of,
    polar,
    times_unit,
    turn_between,
    unpaired,
)
from warherd._rules.core.grid import is_standing
from warherd._rules.core.wounds import tick_of
from warherd._rules.jit import Buffers, Vec, file, route, scratch, twin, vec


@twin
def on_field(s: Buffers, h: int, x: int, y: int) -> Vec:
    herd = s.herds[h]
    return vec(clamped(x, -herd.half_x, herd.half_x), clamped(y, -herd.half_y, herd.half_y))


@twin
def place_about(s: Buffers, i: int, h: int, centre: Vec, front: Vec) -> Vec:
    """His place in a formation with this centre, which faces along the unit vector `front`."""
    place = unpaired(s.minds[i].place)
    half_spacing = s.herds[h].half_spacing
    ahead = place.x * half_spacing
    aside = place.y * half_spacing
    x = centre.x + times_unit(ahead, front.x) - times_unit(aside, front.y)
    return on_field(s, h, x, centre.y + times_unit(ahead, front.y) + times_unit(aside, front.x))


@twin
def place_now(s: Buffers, i: int, h: int) -> Vec:
    herd = s.herds[h]
    return place_about(s, i, h, vec(herd.anchor_x, herd.anchor_y), direction_of(herd.heading))


@twin
def is_loose(s: Buffers, i: int, h: int) -> bool:
    return bool(s.herds[h].loose != 0 or route.loose(s.minds[i].route))


@twin
def keeps_ranks(s: Buffers, i: int, h: int) -> bool:
    return bool(s.herds[h].order >= c.ATTACK and not is_loose(s, i, h))


@twin
def notice_gap(s: Buffers, i: int, h: int) -> None:
    """The half of closing up that reads the man ahead. He may write his own place only in a later pass."""
    ahead = file.ahead(s.minds[i].file)
    steps_up = False
    if ahead != 0:
        leader = s.herds[h].world_first + ahead - 1
        ranks_apart = unpaired(s.minds[leader].place).x - unpaired(s.minds[i].place).x
        steps_up = ranks_apart > 2 or not is_standing(s.bodies[leader].look)
    s.bodies[i].scratch = scratch.with_steps_up(s.bodies[i].scratch, steps_up)


@twin
def close_gap(s: Buffers, i: int, h: int) -> None:
    mind = s.minds[i]
    leader = s.herds[h].world_first + file.ahead(mind.file) - 1
    if is_standing(s.bodies[leader].look):
        mind.place = (mind.place & ~0xFFFF) | ((mind.place + 2) & 0xFFFF)
    else:
        mind.place = s.minds[leader].place
        mind.file = file.with_ahead(mind.file, file.ahead(s.minds[leader].file))


@twin
def heading_wanted(s: Buffers, h: int, way: int, remaining: int) -> int:
    """Front to the way while there is far to go, unless the wheel would take longer than it is worth."""
    herd = s.herds[h]
    wanted = way
    if herd.order != c.ATTACK:
        if remaining < 2 * herd.extent + 2 * c.CONTACT:
            return int(herd.goal_heading)
        if abs(turn_between(way, herd.goal_heading)) > c.TURN // 4 + c.WHEEL_SLACK:
            wanted = way + c.TURN // 2
    turn = abs(turn_between(herd.heading, wanted))
    arc = (turn >> 6) * (herd.extent >> 2) // c.TURNS_PER_RADIAN
    return int(herd.heading) if turn < c.WHEEL_SLACK or 2 * arc > remaining else wanted


@twin
def march(s: Buffers, h: int) -> None:
    herd = s.herds[h]
    tick = tick_of(s, h)
    if tick == c.NONE:
        return
    alive = s.counters[herd.tally + c.TALLY_ALIVE]
    second = tick // c.SECOND
    if second * c.SECOND == tick:
        s.counters[herd.tally + c.TALLY_HISTORY + (second & (c.HISTORY_SAMPLES - 1))] = alive
    herd.marching = 0
    if herd.order < c.ATTACK or herd.loose != 0 or herd.halted != 0 or alive == 0:
        return
    way = herd.course
    remaining = min(herd.gap, c.FAR >> 8) << 8
    if herd.order != c.ATTACK:
        way = bearing(herd.goal_x - herd.anchor_x, herd.goal_y - herd.anchor_y)
        remaining = length_of(herd.goal_x - herd.anchor_x, herd.goal_y - herd.anchor_y)
    # The outermost man walks the wheel and the march together, and can go no faster than the rest.
    stride = herd.step * (100 - herd.drag) // 100
    if stride == 0:
        return
    extent = max(herd.extent, 1)
    rate = max((stride >> int(remaining != 0)) * c.TURNS_PER_RADIAN // extent, 1)
    turn = clamped(turn_between(herd.heading, heading_wanted(s, h, way, remaining >> 8)), -rate, rate)
    stride -= min(abs(turn) * herd.extent // c.TURNS_PER_RADIAN, stride >> 1)
    shift = polar(stride, way)
    anchor = on_field(s, h, herd.anchor_x + shift.x, herd.anchor_y + shift.y)
    if herd.order != c.ATTACK and remaining <= stride:
        anchor = vec(herd.goal_x, herd.goal_y)
    herd.marching = int(turn != 0 or anchor.x != herd.anchor_x or anchor.y != herd.anchor_y)
    herd.heading = (herd.heading + turn) & 0xFFFF
    herd.anchor_x = anchor.x
    herd.anchor_y = anchor.y
