"""Twice a second each soldier looks about him: for the enemy, and for a way there."""

from typing import NamedTuple

from warherd._kernel.arithmetic import Vec, divided, is_within, length_of
from warherd._kernel.language import atomic_add, atomic_max, kernel
from warherd._rules import constants as c
from warherd._rules import hooks
from warherd._rules.core.grid import is_standing, spot_of
from warherd._rules.core.neighbours import position_of
from warherd._rules.core.sighting import hunted_herd, is_lonely, is_plain_about, search_close
from warherd._rules.core.squares import square_of
from warherd._rules.core.wounds import tick_of
from warherd._rules.ranged import choose_mark
from warherd._rules.tables import herds, musters, neighbours, soldiers, totals
from warherd._rules.terrain import can_walk
from warherd._rules.tick.contact import feel_backing
from warherd._rules.tick.foes import foe_of, is_time_to_look, look_for_foe, needs_foe
from warherd._rules.tick.goals import choose_goal
from warherd._rules.tick.posts import mind_his_place
from warherd._rules.ways import CUT_OFF


class Counts(NamedTuple):
    sighted: int
    roundabout: int
    in_range: int


@kernel
def scout_soldier(i: int, h: int, lonely: bool, plain: bool, hint: int, tick: int) -> Vec:
    """Returns the offset to his foe, or zero if he has none that he can get at."""
    me = soldiers[i]
    herd = herds[h]
    spot = spot_of(i)
    quarry = hunted_herd(h)
    close = search_close(i, h, lonely, plain, tick)
    enemy = c.NONE
    if needs_foe(i, h):
        enemy = foe_of(i, h)
        if close != c.NONE and quarry == c.NONE and can_walk(h, spot, position_of(close)):
            enemy = herd.world_first + neighbours[close].id
        elif is_time_to_look(i, h, tick):
            enemy = look_for_foe(i, h, quarry, hint, tick)
    me.foe = enemy - herd.world_first + 1 if enemy != c.NONE else 0
    if herd.shot_range != 0:
        choose_mark(i, h, enemy, quarry, tick)
    hooks.when_scouting(i, h, tick)
    offset = Vec(0, 0)
    if enemy != c.NONE:
        offset = Vec(spot_of(enemy).x - spot.x, spot_of(enemy).y - spot.y)
    feel_backing(i, h, is_within(offset.x, offset.y, c.CONTACT))
    way = choose_goal(i, h, enemy, not lonely, tick)
    if herd.routing != 0:
        me.loose = False
    mind_his_place(i, h)
    return Vec(0, 0) if way == CUT_OFF and herd.routing == 0 else offset


@kernel
def report_sightings(h: int, way: Vec, gap: int, counts: Counts) -> None:
    muster = musters[h]
    if gap != c.FAR:
        atomic_add(muster.way_x, way.x)
        atomic_add(muster.way_y, way.y)
        atomic_max(muster.nearness, c.FAR - gap)
        atomic_add(muster.sighted, counts.sighted)
        atomic_add(muster.roundabout, counts.roundabout)
    if counts.in_range != 0:
        atomic_add(muster.in_range, counts.in_range)


@kernel
def scout_alone(i: int) -> None:
    me = soldiers[i]
    h = me.herd
    tick = tick_of(h)
    if tick == c.NONE or not is_standing(me.look):
        return
    home = square_of(spot_of(i))
    plain = is_plain_about(h, home, tick)
    offset = scout_soldier(i, h, is_lonely(h, home, plain, tick), plain, c.NONE, tick)
    distance = length_of(offset.x, offset.y)
    way = Vec(0, 0)
    if distance != 0:
        way = Vec(divided(offset.x * c.WAY_UNIT, distance), divided(offset.y * c.WAY_UNIT, distance))
    report_sightings(h, way, distance if distance != 0 else c.FAR, Counts(1, int(me.via != 0), int(me.in_range)))


@kernel
def scout_span(first: int, end: int) -> None:
    """A few soldiers at a time: they mostly share a square, and so one search of the map."""
    h = c.NONE
    home = Vec(c.FAR, c.FAR)
    lonely = False
    hint = c.NONE
    plain = False
    way = Vec(0, 0)
    gap = c.FAR
    counts = Counts(0, 0, 0)
    for i in range(first, end):
        me = soldiers[i]
        tick = tick_of(me.herd)
        if tick == c.NONE or not is_standing(me.look):
            continue
        square = square_of(spot_of(i))
        if me.herd != h and h != c.NONE:
            report_sightings(h, way, gap, counts)
            hint = c.NONE
            way = Vec(0, 0)
            gap = c.FAR
            counts = Counts(0, 0, 0)
        if me.herd != h or square.x != home.x or square.y != home.y:
            h = me.herd
            home = square
            plain = is_plain_about(h, home, tick)
            lonely = is_lonely(h, home, plain, tick)
        offset = scout_soldier(i, h, lonely, plain, hint, tick)
        hint = foe_of(i, h) if me.foe != 0 else hint
        distance = length_of(offset.x, offset.y)
        if distance != 0:
            gap = min(gap, distance)
            way = Vec(
                way.x + divided(offset.x * c.WAY_UNIT, distance), way.y + divided(offset.y * c.WAY_UNIT, distance)
            )
        sighted = int(distance != 0)
        counts = Counts(
            counts.sighted + sighted,
            counts.roundabout + (sighted if me.via != 0 else 0),
            counts.in_range + int(me.in_range),
        )
    if h != c.NONE:
        report_sightings(h, way, gap, counts)


@kernel
def scout(group: int) -> None:
    scout_span(group * c.SCOUT_GROUP, min((group + 1) * c.SCOUT_GROUP, totals[0].soldiers))
