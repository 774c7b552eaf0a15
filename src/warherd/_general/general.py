"""One council: each general chooses his plan, gives each herd a task, and sends the orders that are new."""

from collections.abc import Iterator

import numpy as np

from warherd._general.foot import lead_foot, strike
from warherd._general.forces import Unit, units_of
from warherd._general.horse import lead_flankers
from warherd._general.posts import Post, hold_back_a_reserve, posts_for
from warherd._general.roles import Role
from warherd._general.schemes import Outlook, Stand, choose_stand
from warherd._general.shooters import lead_guarded, lead_shooters
from warherd._general.situation import Decision, Situation
from warherd._general.spots import M, Spot, direction
from warherd._scenario.plan import OrderPlan, Plan
from warherd._schema.angles import bearing
from warherd._schema.enums import Order, Scheme, Task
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


def command(plan: Plan, view: Rows, memory: Rows, tick: int) -> list[OrderPlan]:
    """The orders of all a world's generals. `memory` is its herds, whose columns of the rule `generals` they change."""
    units, news = units_of(plan, view), list[tuple[Unit, Decision]]()
    for side in np.flatnonzero(plan.generals).tolist():
        now = Situation(plan, side, units, memory, tick)
        if not now.army:
            continue
        staff = memory[next(number for number, herd in enumerate(plan.herds) if herd.side == side)]
        for unit, decision in _decide(now, staff) if now.enemies else _mop_up(now):
            _remember(memory[unit.number], unit, decision, tick)
            if _is_new(unit, decision):
                news.append((unit, decision))
    ways = np.array([decision.facing or (0, 0) for _, decision in news], np.int64).reshape(-1, 2)
    facings = bearing(*ways.T).tolist() if ways.any() else [0] * len(news)
    return [_order(*each, facing, tick) for each, facing in zip(news, facings, strict=True)]


def _decide(now: Situation, staff: Rows) -> Iterator[tuple[Unit, Decision]]:
    spot = Spot(int(staff["stand_x"]) >> 8, int(staff["stand_y"]) >> 8)
    last = Stand(Scheme(staff["scheme"]), int(staff["scheme_since"]), spot, direction(int(staff["stand_heading"])))
    outlook = Outlook(now)
    stand = choose_stand(now, outlook, last)
    if stand != last:
        spot = now.land.on_field(stand.at)
        staff["scheme"], staff["scheme_since"] = stand.scheme, stand.since
        staff["stand_x"], staff["stand_y"], staff["stand_heading"] = spot.x << 8, spot.y << 8, bearing(*stand.front)
    hold_back_a_reserve(now, stand)
    posts = posts_for(now, stand)
    has_line = bool(now.having(Role.LINE))
    for unit in sorted(now.army, key=lambda unit: unit.gap):
        role = now.roles[unit]
        at_post = _at_post(unit, role, posts.get(unit), stand)
        if role == Role.SHOOTERS:
            yield unit, lead_shooters(now, unit, at_post)
        elif not unit.arm.speed:
            yield unit, at_post
        elif role == Role.GUARDED:
            yield unit, lead_guarded(now, unit, at_post)
        elif role == Role.FLANKERS and has_line and now.talents.flanks:
            yield unit, lead_flankers(now, unit, at_post)
        else:
            decision = lead_foot(now, unit, at_post)
            is_cut_off = at_post.to and unit.at.distance(at_post.to) > unit.gap + 40 * M
            is_assault = stand.scheme == Scheme.ASSAULT and (role != Role.RESERVE or outlook.is_joined)
            if decision is at_post and (is_cut_off or is_assault):
                decision = strike(now, unit, unit.near, Task.COMMIT if role == Role.RESERVE else Task.ATTACK)
            yield unit, decision


def _at_post(unit: Unit, role: Role, post: Post | None, stand: Stand) -> Decision:
    if post is None:
        return Decision(Task.WAIT, Order.HOLD)
    task = _OTHER_TASKS.get(role, _LINE_TASKS[stand.scheme])
    return Decision(task, Order.MOVE, to=post.at, facing=stand.front, width=post.width)


def _mop_up(now: Situation) -> Iterator[tuple[Unit, Decision]]:
    """With no enemy standing."""
    for unit in now.army:
        if now.routers and now.roles[unit] != Role.GUARDED:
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
    if decision.to and decision.to.distance(unit.goal) > 3 * M + unit.radius // 2:
        return True
    has_arrived = decision.to is None or unit.at.distance(unit.goal) < 3 * M
    return bool(decision.facing and has_arrived and decision.facing.along(unit.front) < UNIT * 9 // 10)


def _order(unit: Unit, decision: Decision, facing: int, tick: int) -> OrderPlan:
    to = decision.to and (decision.to.x << 8, decision.to.y << 8)
    facing_given = facing if decision.facing else None
    return OrderPlan(tick, unit.number, decision.order, to, facing_given, _target_of(decision), width=decision.width)
