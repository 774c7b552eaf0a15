"""Orders for flankers."""

from warherd._general.foot import appeal, fight_on
from warherd._general.forces import EVEN, Unit
from warherd._general.roles import Role
from warherd._general.situation import Decision, Situation, is_coming
from warherd._general.spots import M, Spot
from warherd._schema.enums import Order, Task

_BERTH = 14 * M


def _is_danger(unit: Unit, foe: Unit) -> bool:
    """Whether he is free to meet a charge, and would get the better of it."""
    if foe.is_engaged or foe.role in (Role.SHOOTERS, Role.GUARDED, Role.RESERVE):
        return False
    return foe.arm.braces or 2 * unit.arm.odds(foe.arm) * unit.worth < 3 * EVEN * foe.worth


def _in_the_way(unit: Unit, goal: Spot, prey: Unit) -> list[Unit]:
    way, distance = unit.at.toward(goal), unit.at.distance(goal)
    found = []
    for _, foe in unit.near:
        offset = unit.at.to(foe.at)
        is_between = 0 < offset.along(way) < distance
        is_bar = foe is not prey and foe.role not in (Role.SHOOTERS, Role.GUARDED)
        if is_bar and is_between and abs(offset.across(way)) < 2 * foe.radius + unit.radius + _BERTH // 3:
            found.append(foe)
    return found


def _way_round(now: Situation, unit: Unit, goal: Spot, bars: list[Unit]) -> Spot | None:
    """Past the nearer end of all who stand together with these."""
    way = unit.at.toward(goal)
    level = min(unit.at.to(foe.at).along(way) for foe in bars)
    spans = sorted(
        (unit.at.to(foe.at).across(way), 2 * foe.radius + unit.radius + _BERTH, unit.at.to(foe.at).along(way))
        for _, foe in unit.near
        if foe in bars or (foe.role == Role.LINE and abs(unit.at.to(foe.at).along(way) - level) < 30 * M)
    )
    ends = []
    for sign in (1, -1):
        edge, ahead = 0, level
        for across, half, along in spans[::sign]:
            if sign * across - half <= edge < sign * across + half:
                edge, ahead = sign * across + half, along
        spot = unit.at.step(way, ahead + 8 * M, sign * edge)
        if now.land.on_field(spot) == spot and now.land.is_clear(unit.at, spot):
            is_last = unit.task == Task.OUTFLANK and unit.at.to(unit.goal).across(way) * sign > 0
            ends.append((edge // (2 if is_last else 1), spot))
    return min(ends)[1] if ends else None


def _value(now: Situation, unit: Unit, foe: Unit, gap: int) -> int:
    if _is_danger(unit, foe) and not (foe.role == Role.FLANKERS and gap < now.talents.screen * M):
        return 0
    if not foe.is_engaged and gap > (now.talents.screen if foe.role == Role.FLANKERS else 25) * M:
        is_bar = any(_is_danger(unit, each) and near < gap for near, each in unit.near)
        if now.talents.raid and is_bar and not any(each.is_engaged for each in now.having(Role.LINE)):
            return 0
        # He must not get there before the rest of the enemy are busy, or they would all turn on him.
        guards = [each for _, each in unit.near if _is_danger(unit, each) and each is not foe]
        if any(each.at.distance(foe.at) < each.radius + foe.radius + 8 * each.arm.speed for each in guards):
            return 0
    value = appeal(now, unit, foe, gap)
    return value * now.talents.ride // EVEN // 2 if foe.role == Role.SHOOTERS else value


def lead_flankers(now: Situation, unit: Unit, at_post: Decision) -> Decision:
    t = now.talents
    gap, nearest = unit.near[0]
    if unit.task == Task.BREAK_OFF and now.seconds_at_task(unit) < 4:
        return Decision(Task.BREAK_OFF, Order.WITHDRAW, now.foe_of(unit), unit.goal)
    if decision := fight_on(now, unit):
        is_stuck = unit.task == Task.FIGHT and now.seconds_at_task(unit) >= t.recharges - 1
        can_leave = nearest.role == Role.LINE and 2 * nearest.arm.speed < unit.arm.speed
        if t.recharges and unit.arm.charges and is_stuck and can_leave:
            spot = now.land.standing_room(unit.at, unit.at.step(nearest.at.toward(unit.at), 30 * M))
            return Decision(Task.BREAK_OFF, Order.WITHDRAW, nearest, spot, spot.toward(nearest.at))
        return decision
    value, gap, foe = max(((_value(now, unit, foe, gap), gap, foe) for gap, foe in unit.near), key=lambda each: each[0])
    if t.chase:
        runners = [each for each in now.routers if each.spirit > -1000 and 2 * each.arm.speed < unit.arm.speed]
        if runners and not value:
            prey = min(runners, key=lambda each: each.at.distance(unit.at))
            if prey.at.distance(unit.at) < 60 * M:
                return Decision(Task.PURSUE, Order.ATTACK, prey)
    if not value:
        gap, nearest = unit.near[0]
        if gap < 20 * M and nearest.arm.speed < unit.arm.speed and is_coming(nearest, unit.at):
            spot = now.land.standing_room(unit.at, unit.at.step(nearest.at.toward(unit.at), 30 * M))
            return Decision(Task.SHUN_SPEARS, Order.WITHDRAW, nearest, spot)
        return at_post
    goal, task = foe.at, Task.RIDE_DOWN if foe.role == Role.SHOOTERS else Task.ATTACK
    bars = _in_the_way(unit, goal, foe)
    if foe.is_engaged and foe.role == Role.LINE:
        task = Task.CHARGE_REAR
        is_before_him = 2 * foe.at.to(unit.at).along(foe.front) > foe.at.distance(unit.at)
        if t.rear and is_before_him and unit.task != Task.CHARGE_REAR:
            bars.append(foe)
    if bars and (spot := _way_round(now, unit, goal, bars)):
        return Decision(Task.OUTFLANK, Order.MOVE, foe, spot)
    now.commit(unit, foe)
    return Decision(Task.HUNT if foe.number in now.aims.quarries else task, Order.ATTACK, foe)
