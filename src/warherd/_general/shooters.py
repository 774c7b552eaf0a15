"""Orders for shooters, and for those who must be kept from harm."""

from warherd._general.forces import EVEN, Unit
from warherd._general.roles import Role
from warherd._general.situation import Decision, Situation, is_coming
from warherd._general.spots import M, Spot
from warherd._schema.enums import Order, Task


def _threat_to(now: Situation, unit: Unit, seconds: int) -> Unit | None:
    """An enemy who is free to strike it within so long."""
    for gap, foe in unit.near:
        is_free = foe.arm.strikes and foe.role != Role.SHOOTERS and (not foe.is_engaged or gap < 4 * M)
        if is_free and gap < seconds * foe.arm.speed + 4 * M and is_coming(foe, unit.at):
            return foe
    return None


def _screen_of(now: Situation, unit: Unit, threat: Unit) -> Unit | None:
    """A friend who stands between the two."""
    way, distance = unit.at.toward(threat.at), unit.at.distance(threat.at)
    for friend in now.having(Role.LINE):
        offset = unit.at.to(friend.at)
        if 0 < offset.along(way) < distance and abs(offset.across(way)) < 2 * friend.radius + 2 * M:
            return friend
    return None


def _refuge(now: Situation, unit: Unit, threat: Unit) -> Spot | None:
    line = [friend for friend in now.having(Role.LINE) if friend.at.distance(unit.at) < 60 * M + 2 * unit.radius]
    if not line:
        return None
    friend = min(line, key=lambda friend: friend.at.distance(unit.at))
    spot = friend.at.step(threat.at.toward(friend.at), friend.radius + unit.radius + 6 * M)
    is_away = spot.distance(threat.at) > unit.at.distance(threat.at)
    return now.land.standing_room(unit.at, spot) if is_away else None


def _mark_value(now: Situation, unit: Unit, foe: Unit) -> int:
    value = unit.arm.shooting(foe.arm)
    if foe.at.to(unit.at).along(foe.front) * 2 < foe.at.distance(unit.at):
        value = value * EVEN // max(EVEN - foe.arm.shield, 10)
    if foe.number in now.aims.quarries:
        value *= 3
    if now.talents.focus:
        value = value * (3 if foe.role == Role.SHOOTERS else 2) // 2
    return value * 3 // 2 if now.foe_of(unit) is foe else value


def _is_safe_to_shoot(unit: Unit, foe: Unit) -> bool:
    return not (unit.arm.hurts_friends and foe.is_engaged)


def lead_shooters(now: Situation, unit: Unit, at_post: Decision) -> Decision:
    t = now.talents
    threat = _threat_to(now, unit, t.shelter) if t.shelter and unit.arm.speed else None
    if threat and not _screen_of(now, unit, threat):
        if 4 * unit.arm.speed < 5 * threat.arm.speed and not unit.is_engaged and (spot := _refuge(now, unit, threat)):
            return Decision(Task.SHELTER, Order.WITHDRAW, threat, spot, unit.at.toward(threat.at))
        return Decision(Task.SKIRMISH, Order.SKIRMISH)
    reach = unit.arm.range + (t.ahead * M if unit.arm.speed else 0)
    marks = [foe for gap, foe in unit.near if unit.arm.min_range <= gap + foe.radius and gap + unit.radius < reach]
    is_left_behind = at_post.to and unit.at.distance(at_post.to) > 12 * M + unit.radius
    if (
        t.sticks
        and is_left_behind
        and at_post.to
        and at_post.facing
        and unit.at.to(at_post.to).along(at_post.facing) < -8 * M
    ):
        if _threat_to(now, unit, 15):
            return at_post
    if safe := [foe for foe in marks if _is_safe_to_shoot(unit, foe)]:
        foe = max(safe, key=lambda foe: _mark_value(now, unit, foe))
        is_choosy = t.picks_marks or unit.arm.hurts_friends
        return Decision(Task.SHOOT, Order.SKIRMISH if t.skirm else Order.ATTACK, foe if is_choosy else None)
    if marks:
        return Decision(Task.HOLD_FIRE, Order.WITHDRAW, to=unit.at, facing=unit.front)
    if any(friend.is_engaged for friend in now.friends) and not unit.arm.hurts_friends:
        return Decision(Task.SHOOT, Order.ATTACK, unit.near[0][1])
    return at_post


def lead_guarded(now: Situation, unit: Unit, at_post: Decision) -> Decision:
    threat = _threat_to(now, unit, 10)
    if unit.is_engaged and unit.arm.strikes:
        return Decision(Task.FIGHT, Order.HOLD)
    if not threat or _screen_of(now, unit, threat):
        return at_post
    away = now.land.standing_room(unit.at, unit.at.step(threat.at.toward(unit.at), 30 * M))
    return Decision(Task.KEEP_SAFE, Order.MOVE, threat, _refuge(now, unit, threat) or away)
