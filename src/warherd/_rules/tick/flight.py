"""Where a routing man runs: away from the enemy as a whole, by the most open way."""

from warherd._ground.plots import open_spot, waypoint_spot
from warherd._kernel.arithmetic import Vec, bearing, clamped, direction_of, length_of, polar, signed_like, turn_between
from warherd._kernel.language import kernel, seldom
from warherd._rules import constants as c
from warherd._rules.core.grid import spot_of
from warherd._rules.core.quirks import quirk_of
from warherd._rules.core.sighting import nearest_enemy
from warherd._rules.tables import herds, soldiers
from warherd._rules.terrain import ground_of, is_open_ground
from warherd._rules.ways import is_joined

WAYS, PROBES = 12, 4
FIRST_PROBE = 6 * c.NEAR_METRE
SCATTER = 32  # headings for each step of his quirk: about 22 degrees either way


@kernel
def _refuge_of(h: int, spot: Vec, heading: int) -> Vec:
    """Where the field ends."""
    herd = herds[h]
    way = direction_of(heading)
    edge = Vec(signed_like(herd.half_x >> 8, way.x), signed_like(herd.half_y >> 8, way.y))
    to_side = (abs(edge.x - spot.x) << 7) // max(abs(way.x) >> 7, 1)
    to_end = (abs(edge.y - spot.y) << 7) // max(abs(way.y) >> 7, 1)
    flight = polar(min(to_side, to_end), heading)
    x = clamped(spot.x + flight.x, -abs(edge.x), abs(edge.x))
    return Vec(x, clamped(spot.y + flight.y, -abs(edge.y), abs(edge.y)))


@kernel
def _openness(h: int, spot: Vec, heading: int, tick: int) -> int:
    """Two for each circle in a row that holds no enemy, and one if the ground is clear. None if it leads nowhere."""
    ground = ground_of(h)
    if ground != 0 and not is_joined(ground, spot, open_spot(ground, _refuge_of(h, spot, heading))):
        return 0
    ahead = polar(2 * FIRST_PROBE, heading)
    score = 1 + int(is_open_ground(h, spot, Vec(spot.x + ahead.x, spot.y + ahead.y)))
    for probe in range(PROBES):
        distance = FIRST_PROBE << probe
        ahead = polar(distance, heading)
        if nearest_enemy(h, Vec(spot.x + ahead.x, spot.y + ahead.y), distance // 3, c.NONE, tick).n != c.NONE:
            break
        score += 2
    return score


@seldom
def choose_refuge(i: int, h: int, enemy: int, tick: int) -> Vec:
    herd = herds[h]
    spot = spot_of(i)
    away = soldiers[i].heading
    # Once he runs he keeps his course while it is open, so that he does not dither between two dangers.
    if herd.routed_at == tick or soldiers[i].blocked:
        if enemy != c.NONE:
            away = bearing(spot.x - spot_of(enemy).x, spot.y - spot_of(enemy).y)
        away += SCATTER * quirk_of(i, h, 16)
    favoured = signed_like(c.TURN // WAYS, quirk_of(i, h, 16))
    best = away
    most = 0
    for way in range(WAYS):
        heading = away + favoured * ((way + 1) >> 1 if (way & 1) != 0 else -(way >> 1))
        openness = _openness(h, spot, heading, tick)
        if openness > most:
            best = heading
            most = openness
        if most == 2 * PROBES + 2:
            break
    return _refuge_of(h, spot, best)


@seldom
def leads_past(h: int, spot: Vec, waypoint: int, enemy: Vec) -> bool:
    """Whether the way out lies beyond the enemy. A dead end is then the better choice."""
    there = waypoint_spot(ground_of(h), waypoint)
    way = Vec(there.x - spot.x, there.y - spot.y)
    danger = Vec(enemy.x - spot.x, enemy.y - spot.y)
    is_nearer = length_of(danger.x, danger.y) < length_of(way.x, way.y)
    return is_nearer and abs(turn_between(bearing(way.x, way.y), bearing(danger.x, danger.y))) < c.FRONT_ARC
