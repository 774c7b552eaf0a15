"""One side's general."""

from warherd._scenario.plan import OrderPlan, Plan
from warherd._schema.enums import Order, Task
from warherd._state.records import Rows


def command(plan: Plan, side: int, view: Rows, memory: Rows, tick: int) -> list[OrderPlan]:
    """His orders. `memory` is the world's herds, whose columns of the rule `generals` he changes."""
    mine = [h for h, herd in enumerate(plan.herds) if herd.side == side and view["alive"][h]]
    memory["task"][mine] = Task.ATTACK
    return [OrderPlan(tick, h, Order.ATTACK) for h in mine]
