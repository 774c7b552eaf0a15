"""The pass, before `act`, in which men climb, fall and batter. Positions are narrow."""

from warherd._ground.plots import floor_at, maps, plot, plot_at, raster_of, room_at
from warherd._ground.sites import GATE, STAIRS, STEP, door_row, doors, floor_row, floors, heart_of
from warherd._kernel.arithmetic import Vec, bearing, direction_of, is_within, narrowed, polar, times_unit, turn_between
from warherd._kernel.language import kernel, seldom
from warherd._rules import constants as c
from warherd._rules import hooks, works
from warherd._rules.charges import is_staggering
from warherd._rules.core.grid import grid_of, is_standing, spot_of
from warherd._rules.core.neighbours import EVERYONE, near
from warherd._rules.core.wounds import note_action, set_state, tick_of
from warherd._rules.formations import is_loose
from warherd._rules.ranged import is_free_to_shoot
from warherd._rules.sieges import leave_ladder, level_before, mind_the_drop, own_tick, spot_before, wall_held
from warherd._rules.tables import herds, look, manner, soldiers, wear, worlds
from warherd._rules.works import (
    CLEAR,
    against_works,
    barrier_between,
    harm,
    has_works,
    is_falling,
    is_level_with,
    level_under,
    lift_of,
    may_harm,
    own_map,
)

LADDERS_APART = 3 * c.NEAR_METRE // 2
AT_THE_JAMB = 3 * c.NEAR_METRE
BETWEEN_TRIES = 8  # ticks, to raise a ladder
SOUNDING = c.TURN // 16  # between the headings on which he feels for the wall


@kernel
def _is_at_works(i: int, h: int) -> bool:
    me = soldiers[i]
    if me.passage == 0 or not is_standing(me.look):
        return False
    raster = raster_of(own_map(h))
    return room_at(raster, spot_of(i), False) << raster.shift <= herds[h].radius + herds[h].reach + c.NEAR_METRE


@kernel
def _is_room_for_ladder(i: int, h: int, heading: int, is_up: bool) -> bool:
    """To go down, he must also be the nearest to the edge."""
    way = direction_of(heading)
    storey = level_under(i, h) >> 8
    is_room = True
    for other in near(grid_of(h), spot_of(i), LADDERS_APART, EVERYONE):
        behind = -(times_unit(other.x, way.x) + times_unit(other.y, way.y))
        aside = abs(times_unit(other.y, way.x) - times_unit(other.x, way.y))
        is_between = not is_up and behind > other.radius and aside < other.radius + herds[h].radius
        is_room = is_room and not manner.climbing(other.manner) and not (is_between and is_level_with(storey, other.n))
    return is_room


@kernel
def _has_footing(i: int, h: int, heading: int, is_up: bool) -> bool:
    """For a ladder on this heading: a wall before him or, to go down, open ground behind him."""
    ground = own_map(h)
    if is_up:
        return level_before(i, h, heading, 2) != 0
    out = polar(2 * maps[ground].skin + (4 << maps[ground].shift), heading + c.TURN // 2)
    return not plot.solid(plot_at(ground, Vec(spot_of(i).x + out.x, spot_of(i).y + out.y)))


@kernel
def _ladder_heading(i: int, h: int, is_up: bool) -> int:
    """In 1/256 turn. It is his door's, unless the wall faces another way here, as round a tower or a corner."""
    me = soldiers[i]
    ground = own_map(h)
    door = doors[door_row(ground, 2 * me.passage - 2 + me.door)].heading
    total = Vec(0, 0)
    serves = False
    # Going down he feels only toward his door, since a thin wall has another side.
    for turn in range(-8 if is_up else -3, 8 if is_up else 4):
        heading = (door + turn * SOUNDING) & 0xFFFF
        if _has_footing(i, h, heading, is_up):
            total = Vec(total.x + direction_of(heading).x, total.y + direction_of(heading).y)
            serves = serves or turn == 0
    square = bearing(total.x, total.y)
    serves = serves and abs(turn_between(door, square)) <= SOUNDING
    # He climbs no other floor on his way to his own, unless he can get no further.
    is_low = level_before(i, h, square, 2) <= floors[floor_row(ground, me.passage)].high + STEP
    is_his = not is_up or floor_at(ground, spot_before(i, h, square, 2)) == me.passage or (me.blocked and is_low)
    return (((square if (total.x | total.y) != 0 and is_his and not serves else door) + 128) >> 8) & 255


@kernel
def _raise_ladder(i: int, h: int, tick: int) -> None:
    me = soldiers[i]
    herd = herds[h]
    is_turn = own_tick(i, h, tick) & (BETWEEN_TRIES - 1) == 0
    if not is_turn or herd.climb == 0 or floors[floor_row(own_map(h), me.passage)].sort == STAIRS:
        return
    is_up = level_under(i, h) == 0
    ladder = _ladder_heading(i, h, is_up)
    if _has_footing(i, h, ladder << 8, is_up) and _is_room_for_ladder(i, h, ladder << 8, is_up):
        me.climbing = True
        me.descending = not is_up
        me.ladder = ladder
        me.aloft = int(is_up)
        note_action(h, tick)


@kernel
def _show(i: int, heading: int, state: int, tick: int) -> None:
    me = soldiers[i]
    me.storms = True
    set_state(i, look.with_blocked(look.with_settled(look.with_heading(me.look, heading), False), False), state, tick)


@kernel
def _climb(i: int, h: int, tick: int) -> None:
    me = soldiers[i]
    herd = herds[h]
    heading = me.ladder << 8
    rise = 0
    if herd.routing != 0 and not me.at_top:
        me.descending = True
    if me.at_top:
        me.shuffles = True
    elif not me.descending:
        rise = min(herd.climb, max(wall_held(i, h) - me.aloft, 0))
    elif me.aloft == 0:
        heading = (heading + c.TURN // 2) & 0xFFFF
        me.shuffles = True
    else:
        rise = -min(herd.climb, me.aloft)
    me.aloft += rise
    if rise < 0 and me.aloft == 0:
        leave_ladder(i)
    me.wear = wear.with_odometer(me.wear, (me.odometer + abs(rise)) & 0xFFFF)
    _show(i, heading, c.RUN, tick)


@kernel
def _batter(i: int, h: int, tick: int) -> None:
    """Only his passage or a gate, or men would stop in a breach to hack at its jambs. He cannot miss."""
    me = soldiers[i]
    herd = herds[h]
    spot = spot_of(i)
    heading = bearing(narrowed(me.aim_x) - spot.x, narrowed(me.aim_y) - spot.y)
    arm = polar(herd.radius + (herd.reach >> 1), heading)
    floor = barrier_between(h, spot, Vec(spot.x + arm.x, spot.y + arm.y), c.NONE)
    is_gate = floor > 0 and floors[floor_row(own_map(h), max(floor, 1))].sort == GATE
    target = floor if is_gate else me.passage
    row = floor_row(own_map(h), target)
    section = floors[row].section
    # A broad man may be stopped by what is beside it.
    is_by = is_within(heart_of(row).x - spot.x, heart_of(row).y - spot.y, herd.radius + herd.reach + AT_THE_JAMB)
    if (floor == target or (floor != CLEAR and is_by)) and may_harm(h, section):
        _show(i, heading, c.STRIKE, tick)
        timer = min(me.timer, herd.interval) - hooks.his_beat(c.TIMER_TICK, i)
        me.timer = timer if timer > 0 else max(timer + herd.interval, 0)
        if timer <= 0:
            harm(i, h, section, against_works(hooks.his_damage(herd.damage, i, h), herd.siege), tick)


@seldom
def _storm(i: int, h: int, tick: int) -> None:
    me = soldiers[i]
    mind_the_drop(i, h, tick)
    if not is_standing(me.look):
        return
    is_free = not (me.engaged or is_staggering(i, h) or is_falling(i))
    if is_free and not me.climbing and _is_at_works(i, h) and not is_free_to_shoot(i, h):
        if me.by_top:
            _raise_ladder(i, h, tick)
        elif herds[h].battering != 0 and is_loose(i, h):
            _batter(i, h, tick)
    if is_free and me.climbing:
        _climb(i, h, tick)
    me.lift = lift_of(i, h)


@kernel
def storm(i: int) -> None:
    me = soldiers[i]
    if works.rule and not me.afield:
        h = me.herd
        tick = tick_of(h)
        if has_works(h) and tick != c.NONE:
            hooks.before_storming(i, h, tick)
            if me.storms:
                me.storms = False
                me.shuffles = False
            if me.aloft != 0 or me.climbing or me.falling != 0 or worlds[h].crumbles != 0 or _is_at_works(i, h):
                _storm(i, h, tick)
