"""Who is in danger, and orders for those who must be kept from it."""

from warherd._general.forces import Unit
from warherd._general.roles import Role
from warherd._general.situation import Decision, Situation, is_coming
from warherd._general.spots import M, Spot
from warherd._schema.enums import Order, Task


def threat_to(unit: Unit, seconds: int) -> Unit | None:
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


def lead_guarded(now: Situation, unit: Unit, at_post: Decision) -> Decision:
    if unit.is_engaged and unit.arm.strikes:
        return Decision(Task.FIGHT, Order.HOLD)
    if threat := threat_to(unit, 10):
        return Decision(
            Task.KEEP_SAFE, Order.MOVE, to=_refuge(now, unit, threat) or now.away_from(unit, threat, 30 * M)
        )
    has_escort = any(each.role != Role.GUARDED for _, each in unit.near_friends)
    return at_post if has_escort else Decision(Task.KEEP_SAFE, Order.HOLD)


def lead_stranded(now: Situation, unit: Unit) -> Decision:
    """With no way to the enemy, shooters look for a spot to shoot from, and the rest keep out of his range."""
    if unit.role == Role.SHOOTERS:
        return Decision(Task.SHOOT, Order.ATTACK)
    if unit.is_engaged:
        return Decision(Task.FIGHT, Order.HOLD)
    for gap, foe in unit.near:
        if foe.has_shots and (short := foe.arm.range + 2 * unit.radius - gap) > 0 and foe.is_shooting:
            return Decision(Task.STRANDED, Order.MOVE, to=now.away_from(unit, foe, short + 10 * M), facing=unit.front)
    is_leaving = unit.task == Task.STRANDED and unit.order == Order.MOVE
    return Decision(Task.STRANDED, Order.MOVE, to=unit.goal) if is_leaving else Decision(Task.STRANDED, Order.HOLD)


def lead_beaten(now: Situation, unit: Unit) -> Decision:
    """A battle can be stepped on past its end, and those who rally then do not begin it again."""
    if not unit.near:
        return Decision(Task.LEAVE, Order.HOLD)
    is_on_its_way = unit.task == Task.LEAVE and unit.order == Order.WITHDRAW and unit.at.distance(unit.goal) > 10 * M
    return Decision(
        Task.LEAVE, Order.WITHDRAW, to=unit.goal if is_on_its_way else now.away_from(unit, unit.nearest, 80 * M)
    )


def lead_escort(now: Situation, unit: Unit, ward: Unit) -> Decision:
    """It stands with him, and falls on whoever gets near."""
    near = (foe for _, foe in unit.near if foe.at.distance(ward.at) < foe.radius + unit.radius + 6 * M)
    if foe := next(near, None):
        return Decision(Task.ESCORT, Order.ATTACK, foe)
    spot = ward.goal if ward.order == Order.MOVE else ward.at
    return Decision(Task.ESCORT, Order.MOVE, to=now.land.on_field(spot))
