"""Orders for flankers."""

from warherd._general.foot import appeal, fight_on, strike
from warherd._general.forces import Unit
from warherd._general.roles import Role
from warherd._general.situation import SOFT, Decision, Situation, in_the_way, is_before, is_coming
from warherd._general.spots import M, Spot
from warherd._schema.enums import Order, Task

_BERTH = 14 * M  # that it gives to those whom it rides round
_NEAR, _NEAR_HORSE = 25 * M, 50 * M  # within which it may act alone
_RUN_UP = 30 * M


def _is_danger(now: Situation, unit: Unit, foe: Unit) -> bool:
    """Whether he is free to meet a charge, and might get the better of it."""
    if foe.is_engaged or foe.role in SOFT:
        return False
    return foe.arm.braces or unit.arm.odds(foe.arm) * unit.worth < now.talents.caution * foe.worth


def _is_free_horse(foe: Unit) -> bool:
    return foe.role == Role.FLANKERS and not foe.is_engaged


def _value(now: Situation, unit: Unit, foe: Unit, gap: int, dangers: list[tuple[int, Unit]]) -> int:
    """0 for an enemy whom it must leave alone."""
    is_near = gap < (_NEAR_HORSE if foe.role == Role.FLANKERS else _NEAR)
    if _is_danger(now, unit, foe) and not (foe.role == Role.FLANKERS and is_near):
        return 0
    is_begun = now.is_line_engaged and now.foe_of(unit) is foe and unit.task == Task.OUTFLANK
    is_alone = not foe.is_engaged and not is_near and not is_begun
    if is_alone and not now.is_line_engaged and unit.task != Task.RIDE_DOWN and _would_be_shot_down(unit, gap):
        return 0
    # It must not get there before the rest of the enemy are busy, or they would all turn on it.
    for near, each in dangers if is_alone else ():
        is_guard = each.at.distance(foe.at) < each.radius + foe.radius + 8 * each.arm.speed
        if is_guard or (near < gap and not now.is_line_engaged):
            return 0
    value = appeal(now, unit, foe, gap)
    return (value * 5 // 4 if foe.role == Role.SHOOTERS else value) + 1


def _would_be_shot_down(unit: Unit, gap: int) -> bool:
    """If it rode so far alone."""
    ride = min(gap, max(foe.arm.range for _, foe in unit.near)) // unit.arm.speed + 4
    fire = sum(foe.alive * foe.arm.shooting(unit.arm) for _, foe in unit.near if foe.has_shots)
    return 5 * fire * ride > unit.worth


def _way_round(now: Situation, unit: Unit, prey: Unit, bars: list[Unit]) -> Spot | None:
    """Past the nearer end of all who stand together with these. It keeps to the side that it has taken."""
    way = unit.at.toward(prey.at)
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
        if now.land.short_of(unit.at, spot) == spot:
            is_taken = unit.task == Task.OUTFLANK and unit.at.to(unit.goal).across(way) * sign > 0
            ends.append((edge // 2 if is_taken else edge, spot))
    return min(ends)[1] if ends else None


def _break_off(now: Situation, unit: Unit) -> Decision | None:
    """Once a charge into foot is spent."""
    if unit.task == Task.BREAK_OFF and now.seconds_at_task(unit) < 4:
        return Decision(Task.BREAK_OFF, Order.WITHDRAW, now.foe_of(unit), unit.goal)
    foe, is_spent = unit.nearest, unit.is_engaged and unit.task == Task.FIGHT and now.seconds_at_task(unit) >= 4
    if is_spent and unit.arm.charges and foe.role == Role.LINE and 2 * foe.arm.speed < unit.arm.speed:
        spot = now.away_from(unit, foe, _RUN_UP)
        if 2 * spot.distance(unit.at) > _RUN_UP:
            return Decision(Task.BREAK_OFF, Order.WITHDRAW, foe, spot, spot.toward(foe.at))
    return None


def _bide(now: Situation, unit: Unit) -> Decision | None:
    """With nobody to charge, it keeps off those who come at it, and keeps those who have run from rallying."""
    foe = unit.nearest
    is_pressed = unit.gap < (30 if unit.task == Task.SHUN else 20) * M and is_coming(foe, unit.at)
    if is_pressed and foe.arm.speed < unit.arm.speed:
        return Decision(Task.SHUN, Order.WITHDRAW, foe, now.away_from(unit, foe, _RUN_UP))
    if not now.is_line_engaged or unit.gap < _BERTH:
        return None
    runners = (each for each in now.routers if each.spirit > 0 and 2 * each.arm.speed < unit.arm.speed)
    prey = min(runners, key=lambda each: each.at.distance(unit.at), default=None)
    return Decision(Task.PURSUE, Order.ATTACK, prey) if prey else None


def lead_flankers(now: Situation, unit: Unit, at_post: Decision, *, keeps_its_ground: bool) -> Decision:
    if decision := (_break_off(now, unit) if now.talents.breaks_off else None) or fight_on(now, unit):
        return decision
    if not now.talents.handles_horse:
        is_in_reach = unit.gap < 15 * unit.arm.speed and not unit.nearest.arm.braces
        return strike(now, unit, unit.near) if is_in_reach or now.is_line_engaged else at_post
    # Nobody rides round horse.
    dangers = [(gap, foe) for gap, foe in unit.near if _is_danger(now, unit, foe) or _is_free_horse(foe)]
    value, prey = max(((_value(now, unit, foe, gap, dangers), foe) for gap, foe in unit.near), key=lambda each: each[0])
    if not value or (keeps_its_ground and not now.land.is_clear(unit.at, prey.at)):
        return _bide(now, unit) or at_post
    task, bars = (
        Task.RIDE_DOWN if prey.role == Role.SHOOTERS else Task.ATTACK,
        in_the_way(unit, prey, unit.radius + _BERTH // 3),
    )
    if prey.is_engaged and prey.role == Role.LINE:
        task = Task.CHARGE_FLANK
        if is_before(prey, unit.at) and unit.task != Task.CHARGE_FLANK:
            bars.append(prey)
    if horse := [foe for foe in bars if foe.role == Role.FLANKERS]:
        task, prey, bars = Task.ATTACK, horse[0], []
    if bars and (spot := _way_round(now, unit, prey, bars)):
        return Decision(Task.OUTFLANK, Order.MOVE, prey, spot)
    now.send(unit, prey)
    return Decision(Task.HUNT if prey.number in now.aims.quarries else task, Order.ATTACK, prey)
