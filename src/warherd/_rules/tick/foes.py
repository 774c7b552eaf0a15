"""Choosing an enemy: the nearest or, where the ground is in the way, the nearest by walking."""

from warherd._ground.plots import NO_WAY, cost_between, home_of, maps, waypoint_spot
from warherd._kernel.arithmetic import Vec, bearing, is_within, length_of, polar, scramble
from warherd._kernel.language import kernel, seldom
from warherd._kernel.semantics import MOST
from warherd._rules import constants as c
from warherd._rules.core.grid import is_standing, spot_of
from warherd._rules.core.sighting import ANYWHERE, nearest_enemy
from warherd._rules.formations import is_loose
from warherd._rules.ranged import has_ammo, is_in_range
from warherd._rules.tables import herds, neighbours, soldiers, tallies
from warherd._rules.terrain import can_shoot, can_walk, ground_of, is_open_ground
from warherd._rules.ways import enemy_by_way, walking_distance

KEEN, DULL = 2, 8  # musters between his looks
KEEN_DISTANCE = 12 * c.NEAR_METRE
MOST_TO_A_LOOKOUT = 16
WELL_IN_RANGE = c.NEAR_METRE // 2


@kernel
def is_his_turn(i: int, h: int, period: int, tick: int) -> bool:
    """Men take turns in runs of 64, so that a GPU's lanes look together."""
    phase = scramble(herds[h].seed ^ ((i - herds[h].world_first) >> 6)) & 0xFF
    return ((tick // c.MUSTER_TICKS + phase) & (period - 1)) == 0


@kernel
def needs_foe(i: int, h: int) -> bool:
    """A large herd in ranks steers by a few lookouts."""
    herd = herds[h]
    if herd.order != c.ATTACK or herd.routing != 0:
        return herd.routing != 0
    return (
        is_loose(i, h) or (scramble(i - herd.first) & MOST) % min(1 + (tallies[h].alive >> 6), MOST_TO_A_LOOKOUT) == 0
    )


@kernel
def foe_of(i: int, h: int) -> int:
    foe = soldiers[i].foe
    return herds[h].world_first + foe - 1 if foe != 0 else c.NONE


@kernel
def can_go_straight(i: int, h: int, enemy: Vec) -> bool:
    """Water between them is no matter to an archer, if he can get in range on this bank."""
    spot = spot_of(i)
    end = enemy
    if herds[h].atlas != 0 and has_ammo(i, h) and can_shoot(h, spot, enemy):
        walk = max(length_of(enemy.x - spot.x, enemy.y - spot.y) - 15 * herds[h].shot_range // 16, 0)
        ahead = polar(walk, bearing(enemy.x - spot.x, enemy.y - spot.y))
        end = Vec(spot.x + ahead.x, spot.y + ahead.y)
    return can_walk(h, spot, end)


@seldom
def firing_spot(h: int, spot: Vec, enemy: Vec) -> Vec:
    """Where to go to hit an enemy who cannot be reached: straight on, or else the nearest waypoint that serves."""
    ground = ground_of(h)
    home = home_of(ground, spot)
    back = polar(max(herds[h].shot_range - WELL_IN_RANGE, 0), bearing(spot.x - enemy.x, spot.y - enemy.y))
    best = enemy
    least = NO_WAY
    for waypoint in range(maps[ground].waypoints + 1):
        there = Vec(enemy.x + back.x, enemy.y + back.y)
        cost = 0 if waypoint == 0 and is_open_ground(h, spot, there) else NO_WAY
        if waypoint != 0:
            there = waypoint_spot(ground, waypoint)
            cost = cost_between(ground, home, waypoint)
        if cost < least and is_in_range(h, there, enemy, herds[h].shot_range):
            best = there
            least = cost
    return best


@seldom
def nearest_by_walking(i: int, h: int, nearest: int, last: int, quarry: int) -> int:
    """Of his last, the nearest, and the one that the waypoints know of. The nearest, if none can be reached."""
    spot = spot_of(i)
    best = nearest
    least = NO_WAY
    for choice in range(3):
        other = last if choice == 0 else nearest
        if choice == 2:
            other = enemy_by_way(h, spot) if quarry == c.NONE or least == NO_WAY else c.NONE
        if other != c.NONE:
            cost = walking_distance(h, spot, spot_of(other))
            if cost < least:
                best = other
                least = cost - (cost >> 2 if choice == 0 else 0)
    return best


@kernel
def _is_wanted(enemy: int, quarry: int) -> bool:
    return (
        enemy != c.NONE and is_standing(soldiers[enemy].look) and (quarry == c.NONE or soldiers[enemy].herd == quarry)
    )


@kernel
def look_for_foe(i: int, h: int, quarry: int, hint: int, tick: int) -> int:
    """`hint` is a comrade's foe, or NONE. Like his own last, it only bounds the search."""
    herd = herds[h]
    spot = spot_of(i)
    last = foe_of(i, h) if _is_wanted(foe_of(i, h), quarry) else c.NONE
    within = ANYWHERE
    for known in range(2):
        other = hint if known == 0 else last
        if _is_wanted(other, quarry):
            seen = spot_of(other)
            within = min(within, length_of(seen.x - spot.x, seen.y - spot.y))
    n = nearest_enemy(h, spot, within, quarry, tick).n
    if n == c.NONE:
        return c.NONE
    nearest = herd.world_first + neighbours[n].id
    if herd.routing == 0 and herd.atlas != 0 and herd.step != 0 and not can_go_straight(i, h, spot_of(nearest)):
        return nearest_by_walking(i, h, nearest, last, quarry)
    return nearest


@kernel
def is_time_to_look(i: int, h: int, tick: int) -> bool:
    """Between looks he follows his foe, or makes for where he fell."""
    foe = foe_of(i, h)
    # On works, or just off them, he may come upon others.
    if foe == c.NONE or (soldiers[i].diverted and soldiers[i].passage == 0):
        return True
    spot = spot_of(i)
    seen = spot_of(foe)
    is_keen = not soldiers[i].blocked and is_within(seen.x - spot.x, seen.y - spot.y, KEEN_DISTANCE)
    return is_his_turn(i, h, KEEN if is_keen else DULL, tick) or (is_keen and not is_standing(soldiers[foe].look))
