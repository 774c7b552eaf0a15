"""Orders for shooters."""

from warherd._general.forces import EVEN, Unit
from warherd._general.guarding import threat_to
from warherd._general.situation import Decision, Situation, is_before
from warherd._general.spots import M
from warherd._schema.enums import Order, Task
from warherd._schema.units import WHOLE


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
    threat = threat_to(unit, seconds + 8)
    is_exposed = threat and at_post.to.to(unit.at).along(at_post.facing) >= 0 and now.land.is_clear(unit.at, threat.at)
    if (is_exposed or unit.task == Task.SHELTER) and not threat_to(unit, seconds // 2):
        return at_post._replace(task=Task.SHELTER)
    return None


def lead_shooters(now: Situation, unit: Unit, at_post: Decision) -> Decision:
    is_handled = now.talents.handles_shooters and unit.arm.speed > 0 and not unit.arm.is_engine
    if is_handled and (decision := _shelter(now, unit, at_post)):
        return decision
    was_shooting = unit.task in (Task.SHOOT, Task.SKIRMISH)
    # They go a little way for a mark, and further for one that they have.
    reach = unit.arm.range - unit.radius + (15 if was_shooting else 10) * M * is_handled
    marks = [foe for gap, foe in unit.near if unit.arm.min_range <= gap + 2 * foe.radius and gap < reach]
    if unit.arm.hurts_friends and marks and not (marks := [foe for foe in marks if not foe.is_engaged]):
        if not threat_to(unit, 3):  # no other order keeps men from shooting
            return Decision(Task.HOLD_FIRE, Order.WITHDRAW, to=unit.at, facing=unit.front)
        marks = [unit.nearest]
    is_wanted = now.is_line_engaged or (was_shooting and now.is_line_committed)
    if not marks and now.has_line and unit.gap > 8 * M and (unit.arm.hurts_friends or not is_wanted):
        return at_post
    order = Order.SKIRMISH if is_handled else Order.ATTACK
    task = Task.SKIRMISH if is_handled and threat_to(unit, 10) else Task.SHOOT
    if not marks or not (now.talents.picks_targets or unit.arm.hurts_friends):
        return Decision(task, order)
    return Decision(task, order, max(marks, key=lambda foe: _mark_value(now, unit, foe)))
