"""The pass, before `act`, in which men climb, fall and batter. Positions are narrow."""

from warherd._ground.plots import maps, plot, plot_at, raster_of, room_at
from warherd._ground.sites import STAIRS, door_row, doors, floor_row, floors
from warherd._kernel.arithmetic import Vec, bearing, narrowed, polar, scramble
from warherd._kernel.language import kernel, seldom, wrapping
from warherd._rules import constants as c
from warherd._rules import hooks, works
from warherd._rules.charges import is_staggering
from warherd._rules.core.grid import grid_of, is_standing, spot_of
from warherd._rules.core.neighbours import EVERYONE, near
from warherd._rules.core.wounds import note_action, set_state, tick_of
from warherd._rules.formations import is_loose
from warherd._rules.ranged import is_free_to_shoot
from warherd._rules.sieges import leave_ladder, level_before, mind_the_drop
from warherd._rules.tables import herds, look, manner, soldiers, wear, worlds
from warherd._rules.works import (
    against_works,
    barrier_between,
    harm,
    has_works,
    is_falling,
    level_under,
    lift_of,
    may_harm,
    own_map,
)

LADDERS_APART = 3 * c.NEAR_METRE // 2
LADDER_TICKS = 8  # between his tries to raise one


@kernel
def _is_at_works(i: int, h: int) -> bool:
    me = soldiers[i]
    if me.passage == 0 or not is_standing(me.look):
        return False
    raster = raster_of(own_map(h))
    return room_at(raster, spot_of(i), False) << raster.shift <= herds[h].radius + herds[h].reach + c.NEAR_METRE


@kernel
def _is_room_for_ladder(h: int, spot: Vec) -> bool:
    is_room = True
    for other in near(grid_of(h), spot, LADDERS_APART, EVERYONE):
        is_room = is_room and not manner.climbing(other.manner)
    return is_room


@kernel
def _raise_ladder(i: int, h: int, tick: int) -> None:
    me = soldiers[i]
    herd = herds[h]
    ground = own_map(h)
    is_turn = wrapping(tick + scramble(herd.seed ^ (i - herd.world_first))) & (LADDER_TICKS - 1) == 0
    if not is_turn or herd.climb == 0 or floors[floor_row(ground, me.passage)].sort == STAIRS:
        return
    ladder = ((doors[door_row(ground, 2 * me.passage - 2 + me.door)].heading + 128) >> 8) & 255
    spot = spot_of(i)
    is_up = level_under(i, h) == 0
    out = polar(2 * maps[ground].skin + (3 << maps[ground].shift), (ladder << 8) + c.TURN // 2)
    is_placed = not plot.solid(plot_at(ground, Vec(spot.x + out.x, spot.y + out.y)))
    if is_up:
        is_placed = level_before(i, h, ladder << 8, 2) != 0
    if is_placed and _is_room_for_ladder(h, spot):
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
        rise = min(herd.climb, max(level_before(i, h, heading, 3) - me.aloft, 0))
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
    """Whatever he may harm that bars his way within half of his reach. He cannot miss."""
    me = soldiers[i]
    herd = herds[h]
    spot = spot_of(i)
    heading = bearing(narrowed(me.aim_x) - spot.x, narrowed(me.aim_y) - spot.y)
    arm = polar(herd.radius + (herd.reach >> 1), heading)
    floor = barrier_between(h, spot, Vec(spot.x + arm.x, spot.y + arm.y), c.NONE)
    section = floors[floor_row(own_map(h), max(floor, 1))].section
    if floor > 0 and may_harm(h, section):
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
