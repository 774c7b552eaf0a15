"""One council: each general chooses his plan, gives each herd a task, and sends the orders that are new."""

import functools
from collections.abc import Iterator

from warherd._general.aims import Prize
from warherd._general.foot import lead_foot, strike
from warherd._general.forces import Unit, units_of
from warherd._general.guarding import lead_beaten, lead_escort, lead_guarded, lead_stranded
from warherd._general.horse import lead_flankers
from warherd._general.outlook import Outlook
from warherd._general.posts import posts_for
from warherd._general.roles import Role
from warherd._general.schemes import Stand, choose_stand, prize_to_hold
from warherd._general.shooters import lead_shooters
from warherd._general.sieges.assault import Assault
from warherd._general.sieges.defence import Defence
from warherd._general.sieges.siege import Siege, siege_of
from warherd._general.situation import Decision, Situation, centre_of
from warherd._general.spots import M, Spot, direction
from warherd._scenario.plan import OrderPlan, Plan
from warherd._schema.enums import Formation, Order, Scheme, Task
from warherd._schema.units import UNIT
from warherd._state.records import Rows

_LINE_TASKS = {
    Scheme.STAND: Task.FORM_LINE,
    Scheme.HEIGHTS: Task.TAKE_HEIGHTS,
    Scheme.GAP: Task.HOLD_GAP,
    Scheme.ADVANCE: Task.ADVANCE,
    Scheme.ASSAULT: Task.ADVANCE,
    Scheme.OBJECTIVE: Task.TAKE_OBJECTIVE,
}
_OTHER_TASKS = {
    Role.SHOOTERS: Task.FOLLOW,
    Role.FLANKERS: Task.GUARD_WING,
    Role.RESERVE: Task.RESERVE,
    Role.GUARDED: Task.KEEP_SAFE,
}


def command(
    plan: Plan, view: Rows, memory: Rows, sections: Rows | None, tick: int, winner: str | None
) -> list[OrderPlan]:
    """The orders of all a world's generals. `memory` is its herds, whose columns of the rule `generals` they change.

    `sections` are rows of `FRAME_SECTION`, if the field has works.
    """
    units, orders = units_of(plan, view), list[OrderPlan]()
    for unit in units if sections is not None else ():
        unit.files = min(int(memory["width"][unit.number]) or unit.files, unit.alive)
        unit.goal_front = direction(int(memory["goal_heading"][unit.number]))
    for side in (side for side, skill in enumerate(plan.generals) if skill):
        siege = None if sections is None else siege_of(plan, plan.team_of[side], sections, units)
        now = Situation(plan, side, units, memory, tick, is_siege=siege is not None)
        staff = memory[next(number for number, herd in enumerate(plan.herds) if herd.side == side)]
        decisions = [(unit, lead_stranded(now, unit)) for unit in now.stranded]
        if winner not in (None, plan.teams[plan.team_of[side]]):
            decisions += ((unit, lead_beaten(now, unit)) for unit in now.army)
        elif now.army and now.enemies and siege:
            decisions += _decide_siege(now, siege, staff)
        elif now.army:
            decisions += _decide(now, staff) if now.enemies else _mop_up(now)
        for unit, decision in decisions:
            _remember(memory[unit.number], unit, decision, tick)
            if _is_new(unit, decision):
                orders.append(_order(unit, decision, tick))
    return orders


def _revise_stand(now: Situation, outlook: Outlook, staff: Rows) -> Stand:
    """`staff` is the row that holds his side's memory."""
    spot = Spot(int(staff["stand_x"]) >> 8, int(staff["stand_y"]) >> 8)
    scheme, since, heading = (int(staff[name]) for name in ("scheme", "scheme_since", "stand_heading"))
    last = Stand(Scheme(scheme), since, spot, direction(heading))
    stand = choose_stand(now, outlook, last)
    if stand != last:
        staff["scheme"], staff["scheme_since"] = stand.scheme, stand.since
        staff["stand_x"], staff["stand_y"] = stand.at.x << 8, stand.at.y << 8
        staff["stand_heading"] = stand.front.heading()
    return stand


def _decide(now: Situation, staff: Rows) -> Iterator[tuple[Unit, Decision]]:
    outlook = Outlook(now)
    stand = _revise_stand(now, outlook, staff)
    posts = posts_for(now, stand)
    holders = _holders(now, prize_to_hold(now, outlook.here))
    for unit in sorted(now.army, key=lambda unit: unit.gap):  # those nearest the enemy choose first
        role, at_post = now.roles[unit], Decision(Task.WAIT, Order.HOLD)
        if unit in posts:
            is_line = role == Role.LINE or (role == Role.FLANKERS and not now.has_line)
            task = _LINE_TASKS[stand.scheme] if is_line else _OTHER_TASKS[role]
            at_post = Decision(task, Order.MOVE, to=posts[unit], facing=stand.front)
        if prize := holders.get(unit):
            yield unit, _take(now, unit, prize)
        elif role == Role.SHOOTERS:
            yield unit, lead_shooters(now, unit, at_post)
        elif not unit.arm.speed:
            yield unit, at_post
        elif ward := now.escorts.get(unit):
            yield unit, lead_escort(now, unit, ward)
        elif role == Role.GUARDED:
            yield unit, lead_guarded(now, unit, at_post)
        elif role == Role.FLANKERS and now.has_line:
            yield unit, lead_flankers(now, unit, at_post, keeps_its_ground=stand.scheme == Scheme.GAP)
        else:
            yield unit, _lead_body(now, outlook, stand, unit, at_post)


def _decide_siege(now: Situation, siege: Siege, staff: Rows) -> Iterator[tuple[Unit, Decision]]:
    is_ours = siege.castle.team == now.army[0].team
    led = dict((Defence if is_ours else Assault)(now, siege).decisions())
    if is_ours and not siege.castle.wards:
        yield from led.items()
        now.fight_under_walls(led)
        yield from _decide(now, staff) if now.army else ()
        return
    wanted = prize_to_hold(now, centre_of(now.army))
    holders = _holders(now, wanted) if wanted and _is_within_reach(now, siege, wanted, is_ours=is_ours) else {}
    for unit in now.army:
        if prize := holders.get(unit):
            yield unit, _take(now, unit, prize)
        elif ward := now.escorts.get(unit):
            yield unit, lead_escort(now, unit, ward)
        else:
            yield unit, led.get(unit) or Decision(Task.KEEP_SAFE, Order.HOLD)


def _is_within_reach(now: Situation, siege: Siege, prize: Prize, *, is_ours: bool) -> bool:
    """One that need only be denied is left to the walls, until an enemy is there."""
    if prize.is_ours:
        return siege.is_open or is_ours == siege.castle.holds(prize.at)
    is_taken = any(foe.at.distance(prize.at) < prize.radius + 2 * foe.radius for foe in now.enemies.values())
    return is_taken and (siege.is_open or is_ours == siege.castle.holds(prize.at))


def _lead_body(now: Situation, outlook: Outlook, stand: Stand, unit: Unit, at_post: Decision) -> Decision:
    walk = unit.at.distance(at_post.to or unit.at)
    keeps_its_ground = stand.scheme in (Scheme.GAP, Scheme.OBJECTIVE) and walk < 30 * M + 2 * unit.radius
    if stand.scheme == Scheme.GAP and unit.is_engaged and at_post.to:
        is_drawn_out = at_post.to.to(unit.at).along(stand.front) > 4 * M + unit.radius // 4
        if is_drawn_out or unit.order == Order.RETIRE:
            return at_post._replace(task=Task.GIVE_GROUND, order=Order.RETIRE)
    if decision := lead_foot(now, unit, keeps_its_ground=keeps_its_ground):
        return decision
    is_held_back = unit.task == Task.RESERVE and now.has_line and not outlook.is_joined
    is_far = stand.scheme != Scheme.OBJECTIVE and walk > unit.gap + 40 * M
    is_cut_off = is_far or not now.land.is_joined(unit.at, stand.at)
    if is_cut_off or (stand.scheme == Scheme.ASSAULT and not is_held_back):
        return strike(now, unit, unit.near)
    return at_post


def _holders(now: Situation, wanted: Prize | None) -> dict[Unit, Prize]:
    """For it and each that goes with it, the herd that goes to its very middle."""
    holders: dict[Unit, Prize] = {}
    for prize in sorted((wanted, *wanted.others), key=lambda each: each.at) if wanted else ():
        named = [unit for unit in now.army if unit.number == prize.herd]
        groups = [named] if prize.herd is not None else [now.having(Role.LINE), now.having(*Role)]
        if able := next(filter(None, ([unit for unit in group if unit not in holders] for group in groups)), None):
            holders[min(able, key=functools.partial(_remoteness, prize))] = prize
    return holders


def _remoteness(prize: Prize, unit: Unit) -> int:
    is_his = unit.task == Task.HOLD_PRIZE and unit.goal.distance(prize.at) <= prize.radius
    return unit.at.distance(prize.at) // (1 + is_his)


def _take(now: Situation, unit: Unit, prize: Prize) -> Decision:
    inside = [(gap, foe) for gap, foe in unit.near if foe.at.distance(prize.at) < prize.radius + foe.radius]
    if inside and unit.arm.strikes:
        return Decision(Task.HOLD_PRIZE, Order.ATTACK, inside[0][1])
    return Decision(Task.HOLD_PRIZE, Order.MOVE, to=now.land.on_field(prize.at))


def _mop_up(now: Situation) -> Iterator[tuple[Unit, Decision]]:
    """With no enemy standing."""
    holders = _holders(now, prize_to_hold(now, centre_of(now.army)))
    for unit in now.army:
        if prize := holders.get(unit):
            yield unit, _take(now, unit, prize)
        elif now.routers and now.roles[unit] != Role.GUARDED:
            yield unit, Decision(Task.PURSUE, Order.ATTACK)
        else:
            yield unit, Decision(Task.WAIT, Order.HOLD)


def _remember(row: Rows, unit: Unit, decision: Decision, tick: int) -> None:
    if decision.task != unit.task:
        row["task"], row["task_since"] = decision.task, tick
    row["task_foe"] = decision.foe.number + 1 if decision.foe else 0


def _target_of(decision: Decision) -> int | None:
    return decision.foe.number if decision.foe and decision.order in (Order.ATTACK, Order.SKIRMISH) else None


def _is_new(unit: Unit, decision: Decision) -> bool:
    """A new order makes men take new places, so one that differs only a little is not worth giving."""
    if decision.order != unit.order or _target_of(decision) != (unit.target if unit.target >= 0 else None):
        return True
    leeway = 0 if decision.task == Task.HOLD_PRIZE else 3 * M + unit.radius // 2
    if decision.to and decision.to.distance(unit.goal) > leeway:
        return True
    has_arrived = decision.to is None or unit.at.distance(unit.goal) < 3 * M
    return bool(decision.facing and has_arrived and decision.facing.along(unit.front) < UNIT * 9 // 10)


def _order(unit: Unit, decision: Decision, tick: int) -> OrderPlan:
    to = (decision.to.x << 8, decision.to.y << 8) if decision.to else None
    facing = decision.facing.heading() if decision.facing else None
    formation = Formation.LINE if decision.width else None
    return OrderPlan(tick, unit.number, decision.order, to, facing, _target_of(decision), formation, decision.width)
