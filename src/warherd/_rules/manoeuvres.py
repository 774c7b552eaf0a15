"""The orders `skirmish` and `retire`: an attack and a move, each in a stance of its own."""

from warherd._rules.declaring import Rule, stored
from warherd._rules.tables import herds
from warherd._scenario.plan import Plan
from warherd._schema.enums import Order

# As a herd's row holds each: its `order` and its `stance`.
PLAIN, SKIRMISHING, RETIRING = range(3)
STANCES = {Order.SKIRMISH: (Order.ATTACK, SKIRMISHING), Order.RETIRE: (Order.MOVE, RETIRING)}


def _is_used(plan: Plan) -> bool:
    return any(order.order in STANCES for order in (*plan.first_orders, *plan.orders))


rule = Rule("manoeuvres", revision=1, in_use=_is_used, by_order=True, allows_rest=True)
rule.columns(herds, stance=stored("stance", "Whether its attack is a skirmish, or its move a retreat.", (0, RETIRING)))
