"""Orders for the line and the reserve."""

from warherd._general.forces import Unit
from warherd._general.roles import Role
from warherd._general.situation import FIGHTING, Decision, Situation, in_the_way, is_before, is_coming, worth_of
from warherd._general.spots import M
from warherd._schema.enums import Order, Task

# How near an enemy must be for a herd to leave its post: one who is free, one who is too quick to be met, and one who
# is at blows. Once it has left, it goes further.
_SALLY, _QUICK, _BUSY, _FURTHER = 25 * M, 8 * M, 45 * M, 20 * M


def appeal(now: Situation, unit: Unit, foe: Unit, gap: int) -> int:
    """Of a fight with him: the odds, shared with those who go for him too, over the time that it takes to get there."""
    value = 1000 * unit.arm.odds(foe.arm)
    if foe.is_engaged:
        value = value * 3 // 2
    if foe.number in now.aims.quarries:
        value *= 3
    if now.foe_of(unit) is foe:
        value = value * 4 // 3
    value = value * foe.worth // (foe.worth + now.others_sent(unit, foe) + 1)
    return value // (gap // max(unit.arm.speed, 1) + 5)


def strike(now: Situation, unit: Unit, among: list[tuple[int, Unit]]) -> Decision:
    task = Task.COMMIT if now.roles[unit] == Role.RESERVE else Task.ATTACK
    # From afar, a choice would only turn the herds of a line across each other.
    if not now.talents.picks_targets or (unit.role == Role.LINE and among[0][0] > _BUSY + 2 * unit.radius):
        return Decision(task, Order.ATTACK)
    among = [each for each in among if each is among[0] or not in_the_way(unit, each[1], 0)]
    _, foe = max(among, key=lambda each: appeal(now, unit, each[1], each[0]))
    now.send(unit, foe)
    if foe.number in now.aims.quarries:
        task = Task.HUNT
    elif task == Task.ATTACK and foe.is_engaged:
        shooters = (friend for _, friend in unit.near_friends if friend.role == Role.SHOOTERS and friend.is_engaged)
        task = Task.SCREEN if any(friend.near and friend.nearest is foe for friend in shooters) else Task.HELP
    return Decision(task, Order.ATTACK, foe)


def fight_on(now: Situation, unit: Unit) -> Decision | None:
    """For a herd that is at blows with somebody who stands. Its men know best whom to go for."""
    if not unit.is_engaged or unit.gap > 15 * M:
        return None
    now.send(unit, unit.nearest)
    if now.foe_of(unit) is unit.nearest and unit.nearest.number in now.aims.quarries:
        return Decision(Task.HUNT, Order.ATTACK, unit.nearest)
    return Decision(Task.FIGHT, Order.ATTACK)


def _give_ground(now: Situation, unit: Unit) -> Decision | None:
    """One that is set upon by too many draws them on, toward its friends."""
    if unit.task == Task.GIVE_GROUND:
        return Decision(Task.GIVE_GROUND, Order.RETIRE, to=unit.goal) if now.seconds_at_task(unit) < 8 else None
    if not unit.is_engaged or unit.task == Task.FIGHT or unit.nearest.order != Order.ATTACK:
        return None
    friends = [(gap, each) for gap, each in unit.near_friends if each.role in (Role.LINE, Role.RESERVE)]
    ours = unit.worth + worth_of(each for gap, each in friends if each.is_engaged and gap < 8 * M)
    is_outmatched = 2 * worth_of(foe for gap, foe in unit.near if gap < 6 * M) > 3 * ours
    if is_outmatched and any(gap < _BUSY and not each.is_engaged for gap, each in friends):
        return Decision(Task.GIVE_GROUND, Order.RETIRE, to=now.away_from(unit, unit.nearest, 12 * M))
    return None


def _brace(unit: Unit) -> Decision | None:
    foe = unit.nearest
    if not unit.arm.braces or foe.role != Role.FLANKERS or not foe.arm.charges or foe.is_engaged:
        return None
    is_in_his_way = abs(foe.at.to(unit.at).across(foe.front)) < 2 * (unit.radius + foe.radius)
    if unit.gap < 4 * foe.arm.speed and is_in_his_way and is_before(foe, unit.at) and is_coming(foe, unit.at):
        return Decision(Task.BRACE, Order.HOLD, foe, facing=None if is_before(unit, foe.at) else unit.at.toward(foe.at))
    return None


def lead_foot(now: Situation, unit: Unit, *, keeps_its_ground: bool) -> Decision | None:
    """None if it has nothing to do but keep its post."""
    gives_ground = now.talents.breaks_off and unit.role == Role.LINE and not keeps_its_ground
    if decision := (_give_ground(now, unit) if gives_ground else None) or fight_on(now, unit) or _brace(unit):
        return decision
    further = _FURTHER // (1 + keeps_its_ground) * (unit.task in FIGHTING)
    sally = _SALLY + further if now.roles[unit] != Role.RESERVE and not keeps_its_ground else _SALLY // 2
    busy = (_SALLY if keeps_its_ground else _BUSY) + further + 2 * unit.radius
    within = [
        (gap, foe)
        for gap, foe in unit.near
        if gap < (busy if foe.is_engaged else sally if foe.arm.speed <= 2 * unit.arm.speed else _QUICK)
        and (foe.is_engaged or now.land.is_clear(unit.at, foe.at))
    ]
    return strike(now, unit, within) if within else None
