"""What a man does at the foot or the edge of works: climb, or batter. Positions are narrow."""

from warherd._ground.plots import maps, plot, plot_at, raster_of, room_at
from warherd._ground.sites import STAIRS, door_row, doors, floor_row, floors
from warherd._kernel.arithmetic import Vec, bearing, narrowed, polar, scramble
from warherd._kernel.language import kernel, seldom, wrapping
from warherd._rules import constants as c
from warherd._rules import hooks
from warherd._rules.core.grid import grid_of, spot_of
from warherd._rules.core.neighbours import EVERYONE, near
from warherd._rules.core.wounds import note_action, set_state
from warherd._rules.formations import is_loose
from warherd._rules.sieges import leave_ladder, level_before
from warherd._rules.tables import herds, look, manner, soldiers, wear
from warherd._rules.works import (
    against_works,
    barrier_between,
    harm,
    level_under,
    may_harm,
    own_map,
)

# What comes of it: nothing, so that he walks as usual; he stays; he presses on by SHUFFLE; his blow falls due.
WALKS, STAYS, SHUFFLES, STRIKES = range(4)
LADDERS_APART = 3 * c.NEAR_METRE // 2
LADDER_TICKS = 8  # between his tries to raise one


@kernel
def is_at_works(i: int, h: int) -> bool:
    me = soldiers[i]
    if me.passage == 0:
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
def _climb(i: int, h: int, word: int, tick: int) -> int:
    me = soldiers[i]
    herd = herds[h]
    heading = me.ladder << 8
    doing = STAYS
    rise = 0
    if herd.routing != 0 and not me.at_top:
        me.descending = True
    if me.at_top:
        doing = SHUFFLES
    elif not me.descending:
        rise = min(herd.climb, max(level_before(i, h, heading, 3) - me.aloft, 0))
    elif me.aloft == 0:
        heading = (heading + c.TURN // 2) & 0xFFFF
        doing = SHUFFLES
    else:
        rise = -min(herd.climb, me.aloft)
    me.aloft += rise
    if rise < 0 and me.aloft == 0:
        leave_ladder(i)
    me.wear = wear.with_odometer(me.wear, (me.odometer + abs(rise)) & 0xFFFF)
    set_state(i, look.with_blocked(look.with_settled(look.with_heading(word, heading), False), False), c.RUN, tick)
    return doing


@kernel
def _batter(i: int, h: int, word: int, tick: int) -> int:
    """Whatever he may harm that bars his way within half of his reach. `motion` takes its section on to his blow."""
    me = soldiers[i]
    herd = herds[h]
    spot = spot_of(i)
    heading = bearing(narrowed(me.aim_x) - spot.x, narrowed(me.aim_y) - spot.y)
    arm = polar(herd.radius + (herd.reach >> 1), heading)
    floor = barrier_between(h, spot, Vec(spot.x + arm.x, spot.y + arm.y), c.NONE)
    if floor <= 0 or not may_harm(h, floors[floor_row(own_map(h), floor)].section):
        return WALKS
    me.timer = min(me.timer, herd.interval) - hooks.his_beat(c.TIMER_TICK, i)
    me.motion = floors[floor_row(own_map(h), floor)].section
    set_state(i, look.with_blocked(look.with_settled(look.with_heading(word, heading), False), False), c.STRIKE, tick)
    return STRIKES if me.timer <= 0 else STAYS


@seldom
def storm(i: int, h: int, word: int, tick: int) -> int:
    """For one who climbs or is at works, with no enemy in reach. `word` is his look so far."""
    me = soldiers[i]
    if me.by_top and not me.climbing:
        _raise_ladder(i, h, tick)
    if me.climbing:
        return _climb(i, h, word, tick)
    return _batter(i, h, word, tick) if not me.by_top and herds[h].battering != 0 and is_loose(i, h) else WALKS


@kernel
def strike_works(i: int, h: int, tick: int) -> None:
    """It cannot miss."""
    me = soldiers[i]
    herd = herds[h]
    me.timer = max(me.timer + herd.interval, 0)
    harm(i, h, me.motion, against_works(hooks.his_damage(herd.damage, i, h), herd.siege), tick)
