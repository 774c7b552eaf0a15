"""The orders `skirmish` and `retire`: an attack and a move, each in a stance of its own."""

from warherd._kernel.language import kernel
from warherd._rules import constants as c
from warherd._rules.declaring import Rule, derived, stored, stored_flag
from warherd._rules.tables import herds, soldiers
from warherd._scenario.plan import Plan
from warherd._schema.enums import Order

# As a herd's row holds each: its `order` and its `stance`.
PLAIN, SKIRMISHING, RETIRING = range(3)
STANCES = {Order.SKIRMISH: (Order.ATTACK, SKIRMISHING), Order.RETIRE: (Order.MOVE, RETIRING)}

# In eighths of a step: the pace of a retiring herd, and the most at which a man backs toward his place in it.
RETIRING_PACE, CATCHING_UP = 4, 6


def _is_used(plan: Plan) -> bool:
    return any(order.order in STANCES for order in (*plan.first_orders, *plan.orders))


rule = Rule("manoeuvres", revision=1, in_use=_is_used, by_order=True, allows_rest=True)
rule.columns(herds, stance=stored("stance", "Whether its attack is a skirmish, or its move a retreat.", (0, RETIRING)))

EVASION = rule.part("evasion", lambda _, rows: rows["shot_range"].any())
EVASION.columns(
    soldiers,
    evading=stored_flag("evasion", "He runs from a threat, between his shots."),
    pressed=derived("flag", "At this muster, he has no time for a shot.").within("evasion", 1),
    menace=derived("id + 1", "At this muster, a threat whom he could shoot at, or 0.").within("evasion", 24),
)


@kernel
def order_given(h: int) -> int:
    stance = herds[h].stance
    return herds[h].order if stance == PLAIN else (c.SKIRMISH if stance == SKIRMISHING else c.RETIRE)


@kernel
def is_evading(i: int, h: int) -> bool:
    return herds[h].stance == SKIRMISHING and soldiers[i].evading


@kernel
def gives_ground(i: int, h: int) -> bool:
    """Whether he backs toward his place with his face to the enemy. One who is roused goes for his foe instead."""
    herd = herds[h]
    return herd.stance == RETIRING and herd.routing == 0 and soldiers[i].foe == 0


@kernel
def is_falling_back(h: int) -> bool:
    """Whether it retires in ranks, and has further to go."""
    herd = herds[h]
    is_there = herd.anchor_x == herd.goal_x and herd.anchor_y == herd.goal_y
    return herd.stance == RETIRING and herd.loose == 0 and not is_there
