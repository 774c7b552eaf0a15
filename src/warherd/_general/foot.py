"""Orders for the line and the reserve."""

from warherd._general.forces import EVEN, Unit
from warherd._general.roles import Role
from warherd._general.situation import Decision, Situation, is_coming
from warherd._general.spots import M
from warherd._schema.enums import Order, Task
from warherd._schema.units import UNIT

_FIGHTING = Task.ATTACK, Task.FIGHT, Task.HELP, Task.SCREEN, Task.COMMIT, Task.HUNT


def appeal(now: Situation, unit: Unit, foe: Unit, gap: int) -> int:
    """Of a fight with him: the odds, over the time that it takes to get there."""
    t = now.talents
    value = 1000 * (unit.arm.odds(foe.arm) ** t.oddpow * EVEN // EVEN**t.oddpow)
    is_last = now.foe_of(unit) is foe
    if foe.is_engaged:
        value = value * t.help // EVEN
    if foe.number in now.aims.quarries:
        value *= 3
    others = now.committed[foe] - (unit.worth if is_last and unit.order == Order.ATTACK else 0)
    value = value * t.crowd * foe.worth // (t.crowd * foe.worth + EVEN * others + 1)
    if t.waver and foe.spirit < 2000:
        value = value * 3 // 2
    if is_last:
        value = value * t.keen // EVEN
    return value // (gap // max(unit.arm.speed, 1) + t.lag)


def strike(now: Situation, unit: Unit, among: list[tuple[int, Unit]], task: Task = Task.ATTACK) -> Decision:
    if not now.talents.picks_fights:
        return Decision(task, Order.ATTACK)
    foe = max(among, key=lambda each: appeal(now, unit, each[1], each[0]))[1]
    now.commit(unit, foe)
    if foe.number in now.aims.quarries:
        task = Task.HUNT
    elif task == Task.ATTACK and foe.is_engaged:
        task = Task.SCREEN if foe.role == Role.FLANKERS and _is_among_shooters(now, foe) else Task.HELP
    return Decision(task, Order.ATTACK, foe)


def _is_among_shooters(now: Situation, foe: Unit) -> bool:
    return any(unit.near[0][1] is foe and unit.gap < 10 * M for unit in now.having(Role.SHOOTERS))


def fight_on(now: Situation, unit: Unit) -> Decision | None:
    """For a herd that is at blows."""
    if not unit.is_engaged or unit.gap > 15 * M:
        return None
    foe = now.foe_of(unit)
    if not any(each is foe and gap < unit.gap + 5 * M for gap, each in unit.near):
        foe = unit.near[0][1]
    assert foe
    if now.talents.ground and unit.role == Role.LINE and unit.arm.speed:
        if unit.task == Task.GIVE_GROUND and now.seconds_at_task(unit) < 8:
            return Decision(Task.GIVE_GROUND, Order.RETIRE, foe, unit.goal)
        against = sum(each.worth for gap, each in unit.near if gap < 6 * M)
        free = [each for each in now.having(Role.LINE, Role.RESERVE) if not each.is_engaged]
        near = sum(each.worth for each in now.friends if each.is_engaged and each.at.distance(unit.at) < 15 * M)
        if free and unit.task != Task.FIGHT and unit.task != Task.GIVE_GROUND and 2 * against > 3 * near:
            spot = now.land.standing_room(unit.at, unit.at.step(foe.at.toward(unit.at), 12 * M))
            return Decision(Task.GIVE_GROUND, Order.RETIRE, foe, spot)
    now.commit(unit, foe)
    return Decision(Task.FIGHT, Order.ATTACK, foe if now.talents.picks_fights > 1 else None)


def is_bound_for(foe: Unit, unit: Unit) -> bool:
    offset = foe.at.to(unit.at)
    return offset.along(foe.front) > 0 and abs(offset.across(foe.front)) < 2 * (unit.radius + foe.radius)


def lead_foot(now: Situation, unit: Unit, at_post: Decision) -> Decision:
    t = now.talents
    if decision := fight_on(now, unit):
        return decision
    gap, nearest = unit.near[0]
    is_reserve = now.roles[unit] == Role.RESERVE
    if (
        t.braces
        and unit.arm.braces
        and nearest.arm.charges
        and nearest.role == Role.FLANKERS
        and not nearest.is_engaged
    ):
        faces_him = unit.at.toward(nearest.at).along(unit.front) > UNIT * 3 // 4
        if gap < 4 * nearest.arm.speed and is_coming(nearest, unit.at) and is_bound_for(nearest, unit):
            return Decision(Task.BRACE, Order.HOLD, nearest, facing=None if faces_him else unit.at.toward(nearest.at))
    slack = 20 * M if unit.task in _FIGHTING else 0
    sally, join = (t.sally * M + slack) // (1 + is_reserve), t.join * M + slack + 2 * unit.radius
    within = [
        (gap, foe)
        for gap, foe in unit.near
        if gap < (join if foe.is_engaged else sally if foe.arm.speed <= 2 * unit.arm.speed else 8 * M)
    ]
    return strike(now, unit, within, Task.COMMIT if is_reserve else Task.ATTACK) if within else at_post
