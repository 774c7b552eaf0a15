"""Twice a second each soldier looks about him: for the enemy, and for a way there."""

from warherd._kernel.arithmetic import Vec, divided, length_of
from warherd._kernel.language import atomic_add, atomic_max, kernel
from warherd._rules import constants as c
from warherd._rules import hooks
from warherd._rules.core.grid import is_standing, spot_of
from warherd._rules.core.neighbours import position_of
from warherd._rules.core.sighting import enemy_spot, hunted_herd, is_plain_about, search_close, sight_enemy
from warherd._rules.core.squares import Sighting, nearest_square, square_of
from warherd._rules.core.wounds import tick_of
from warherd._rules.ranged import choose_mark
from warherd._rules.tables import herds, musters, soldiers, totals
from warherd._rules.tick.goals import choose_goal


@kernel
def scout_soldier(i: int, h: int, nearest: Sighting, hunted: Sighting, plain: bool, tick: int) -> Vec:
    """Returns the offset to his enemy, or zero if he knows of none."""
    herd = herds[h]
    spot = spot_of(i)
    quarry = hunted_herd(h)
    close = search_close(i, h, nearest, plain, tick)
    enemy = spot
    if close != c.NONE and quarry == c.NONE:
        enemy = position_of(close)
    elif hunted.apart != c.FAR and (herd.order == c.ATTACK or herd.shot_range != 0 or herd.morale != 0):
        enemy = enemy_spot(i, h, hunted, quarry, tick)
    offset = Vec(enemy.x - spot.x, enemy.y - spot.y)
    if herd.shot_range != 0:
        choose_mark(i, h, enemy, hunted, quarry, tick)
    hooks.when_scouting(i, h, tick)
    choose_goal(i, h, enemy, tick)
    return offset


@kernel
def report_sightings(h: int, way: Vec, gap: int, in_range: int) -> None:
    muster = musters[h]
    if gap != c.FAR:
        atomic_add(muster.way_x, way.x)
        atomic_add(muster.way_y, way.y)
        atomic_max(muster.nearness, c.FAR - gap)
    if in_range != 0:
        atomic_add(muster.in_range, in_range)


@kernel
def scout(group: int) -> None:
    """A few soldiers at a time: they mostly share a square, and so one search of the map."""
    h = c.NONE
    home = Vec(c.FAR, c.FAR)
    nearest = Sighting(0, 0, c.FAR)
    hunted = nearest
    plain = False
    way = Vec(0, 0)
    gap = c.FAR
    in_range = 0
    for i in range(group * c.SCOUT_GROUP, min((group + 1) * c.SCOUT_GROUP, totals[0].soldiers)):
        me = soldiers[i]
        tick = tick_of(me.herd)
        if tick == c.NONE or not is_standing(me.look):
            continue
        square = square_of(spot_of(i))
        if me.herd != h and h != c.NONE:
            report_sightings(h, way, gap, in_range)
            way = Vec(0, 0)
            gap = c.FAR
            in_range = 0
        if me.herd != h or square.x != home.x or square.y != home.y:
            h = me.herd
            home = square
            plain = is_plain_about(h, home, tick)
            nearest = sight_enemy(h, home, tick)
            hunted = nearest
            quarry = hunted_herd(h)
            if quarry != c.NONE:
                hunted = nearest_square(h, home, 1 << herds[quarry].side, 4096, quarry, tick)
        offset = scout_soldier(i, h, nearest, hunted, plain, tick)
        distance = length_of(offset.x, offset.y)
        if distance != 0:
            gap = min(gap, distance)
            way = Vec(
                way.x + divided(offset.x * c.WAY_UNIT, distance), way.y + divided(offset.y * c.WAY_UNIT, distance)
            )
        in_range += int(soldiers[i].in_range)
    if h != c.NONE:
        report_sightings(h, way, gap, in_range)
