"""Orders for shooters, and for those who must be kept from harm."""

from warherd._general.forces import EVEN, Unit
from warherd._general.roles import Role
from warherd._general.situation import Decision, Situation, is_before, is_coming
from warherd._general.spots import M, Spot
from warherd._schema.enums import Order, Task
from warherd._schema.units import WHOLE


def _threat_to(unit: Unit, seconds: int) -> Unit | None:
    """An enemy who is free to strike it within so long, with no friend in between."""
    for gap, foe in unit.near:
        is_free = foe.arm.strikes and foe.role != Role.SHOOTERS and (not foe.is_engaged or gap < 4 * M)
        if (
            is_free
            and gap < seconds * foe.arm.speed + 4 * M
            and is_coming(foe, unit.at)
            and not _is_screened(unit, foe)
        ):
            return foe
    return None


def _is_screened(unit: Unit, threat: Unit) -> bool:
    way, distance = unit.at.toward(threat.at), unit.at.distance(threat.at)
    offsets = ((unit.at.to(each.at), each.radius) for _, each in unit.near_friends if each.role == Role.LINE)
    return any(0 < to.along(way) < distance and abs(to.across(way)) < 2 * radius + 2 * M for to, radius in offsets)


def _refuge(now: Situation, unit: Unit, threat: Unit) -> Spot | None:
    """Behind the nearest of the line, if that is not toward him."""
    friend = next((each for gap, each in unit.near_friends if each.role == Role.LINE and gap < 50 * M), None)
    if friend is None:
        return None
    behind = friend.at.step(threat.at.toward(friend.at), friend.radius + unit.radius + 6 * M)
    return now.land.short_of(friend.at, behind) if behind.distance(threat.at) > unit.at.distance(threat.at) else None


def _mark_value(now: Situation, unit: Unit, foe: Unit) -> int:
    value = unit.arm.shooting(foe.arm)
    if not now.talents.weighs_marks:
        value = min(value, 1) * WHOLE * M // (M + unit.at.distance(foe.at) // 16)
    else:
        value = value * WHOLE // (min(max(foe.spirit, 0), WHOLE) + WHOLE // 5)
        if not is_before(foe, unit.at):
            value = value * EVEN // max(EVEN - foe.arm.shield, 10)
    if foe.number in now.aims.quarries:
        value *= 3
    return value * 3 // 2 if now.foe_of(unit) is foe else value


def _shelter(now: Situation, unit: Unit, at_post: Decision) -> Decision | None:
    """Those who stand out in the open make for the line, while there is time. If there is none, they shoot."""
    if not now.has_line or not at_post.to or not at_post.facing or unit.is_engaged:
        return None
    walk = unit.at.distance(at_post.to)
    if walk < (4 * M if unit.task == Task.SHELTER else 10 * M + unit.radius):
        return None
    seconds = walk // unit.arm.speed
    threat = _threat_to(unit, seconds + 8)
    if not threat or at_post.to.to(unit.at).along(at_post.facing) < 0 or _threat_to(unit, seconds // 2):
        return None
    return at_post._replace(task=Task.SHELTER)


def lead_shooters(now: Situation, unit: Unit, at_post: Decision) -> Decision:
    is_handled = now.talents.handles_shooters and unit.arm.speed > 0
    if is_handled and (decision := _shelter(now, unit, at_post)):
        return decision
    reach = unit.arm.range - unit.radius + (10 * M if now.talents.weighs_marks and is_handled else 0)
    marks = [foe for gap, foe in unit.near if unit.arm.min_range <= gap + 2 * foe.radius and gap < reach]
    if unit.arm.hurts_friends and marks and not (marks := [foe for foe in marks if not foe.is_engaged]):
        if not _threat_to(unit, 3):  # no other order keeps men from shooting
            return Decision(Task.HOLD_FIRE, Order.WITHDRAW, to=unit.at, facing=unit.front)
        marks = [unit.nearest]
    if not marks and not (now.is_line_engaged and not unit.arm.hurts_friends) and now.has_line and unit.gap > 8 * M:
        return at_post
    order = Order.SKIRMISH if is_handled else Order.ATTACK
    task = Task.SKIRMISH if is_handled and _threat_to(unit, 10) else Task.SHOOT
    if not marks or not (now.talents.picks_targets or unit.arm.hurts_friends):
        return Decision(task, order)
    return Decision(task, order, max(marks, key=lambda foe: _mark_value(now, unit, foe)))


def lead_guarded(now: Situation, unit: Unit, at_post: Decision) -> Decision:
    if unit.is_engaged and unit.arm.strikes:
        return Decision(Task.FIGHT, Order.HOLD)
    if threat := _threat_to(unit, 10):
        return Decision(
            Task.KEEP_SAFE, Order.MOVE, to=_refuge(now, unit, threat) or now.away_from(unit, threat, 30 * M)
        )
    has_escort = any(each.role != Role.GUARDED for _, each in unit.near_friends)
    return at_post if has_escort else Decision(Task.KEEP_SAFE, Order.HOLD)
