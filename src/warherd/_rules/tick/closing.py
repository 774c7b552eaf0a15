"""How an attacker closes with his foe: a little to one side, ahead of a runner, or round a flank."""

from warherd._kernel.arithmetic import Vec, bearing, is_within, length_of, polar, signed_like, turn_between
from warherd._kernel.language import kernel
from warherd._rules import constants as c
from warherd._rules.aiming import is_too_near
from warherd._rules.core.grid import spot_of, spot_on_field
from warherd._rules.core.quirks import quirk_of
from warherd._rules.formations import is_loose
from warherd._rules.ranged import has_ammo
from warherd._rules.tables import herds, soldiers, worlds
from warherd._rules.terrain import is_narrow, is_open_ground

SWARM = 3  # to one
BACKING_ROOM = 2 * c.NEAR_METRE
ENVELOP = 64 * c.NEAR_METRE


@kernel
def _outward_swing(i: int, h: int, enemy: int, inward: int, distance: int) -> int:
    """Wings that overlap the enemy go on past his corner, rather than pile up on it. A great crowd flows round him."""
    if soldiers[i].blocked:
        if worlds[h].standing[herds[h].team] >= SWARM * worlds[h].standing[herds[soldiers[enemy].herd].team]:
            return c.TURN // 4
        if abs(inward) > 2 * c.VEER:
            return 2 * c.VEER
    return abs(inward) if distance > c.CLOSE and abs(inward) > c.VEER and abs(inward) < c.TURN // 4 else 0


@kernel
def close_in(i: int, h: int, enemy: int, aim: Vec) -> Vec:
    """An attacker's aim, once his way is straight."""
    herd = herds[h]
    spot = spot_of(i)
    him = soldiers[enemy]
    # Each keeps a little to one side, or a few centimetres would send a whole rank the same way round the one ahead.
    aside = polar(herd.radius * quirk_of(i, h, 24) // 128 if herd.fighting == 0 else 0, herd.course + c.TURN // 4)
    offset = Vec(aim.x + aside.x - spot.x, aim.y + aside.y - spot.y)
    if him.state == c.RUN and abs(turn_between(bearing(offset.x, offset.y), him.heading)) < c.TURN // 4:
        # He aims only at musters, so he makes for where his man will be at the next.
        lead = polar((herds[him.herd].step * c.MUSTER_TICKS) >> 8, him.heading)
        offset = Vec(offset.x + lead.x, offset.y + lead.y)
    distance = length_of(offset.x, offset.y)
    way = bearing(offset.x, offset.y)
    inward = turn_between(herd.course, way)
    outward = _outward_swing(i, h, enemy, inward, distance) if herd.gap <= c.CONTACT and distance <= ENVELOP else 0
    if outward != 0:
        offset = polar(distance, way - signed_like(outward, inward))
    wanted = Vec(spot.x + offset.x, spot.y + offset.y)
    return wanted if is_open_ground(h, spot, wanted) else aim


@kernel
def holds_up_the_rest(i: int, h: int, enemy: Vec) -> bool:
    """In a narrow place nobody can get by a shooter, so he goes on to half his range."""
    spot = spot_of(i)
    is_far = not is_within(enemy.x - spot.x, enemy.y - spot.y, herds[h].shot_range >> 1)
    return is_loose(i, h) and is_far and is_narrow(h, spot) and is_open_ground(h, spot, enemy)


@kernel
def must_back_off(i: int, h: int, enemy: Vec) -> bool:
    """One who can neither shoot nor strike an enemy so near has no other use for him."""
    spot = spot_of(i)
    return is_too_near(h, enemy.x - spot.x, enemy.y - spot.y) and herds[h].damage == 0 and has_ammo(i, h)


@kernel
def spot_back_from(i: int, h: int, enemy: Vec) -> Vec:
    spot = spot_of(i)
    back = polar(herds[h].min_range + BACKING_ROOM, bearing(spot.x - enemy.x, spot.y - enemy.y))
    return spot_on_field(h, Vec(enemy.x + back.x, enemy.y + back.y))
