"""The order of passes, and the revision of each rule."""

from dataclasses import dataclass

from warherd._rules import constants as c
from warherd._scenario.plan import OrderPlan, Plan
from warherd._schema.enums import Order

# Raise a rule's revision whenever its results change. Recordings keep the revisions of the rules that they used.
REVISIONS = {"base": 1, "formations": 3, "terrain": 1, "ranged": 3, "shock": 1, "morale": 2, "reinforcements": 1}


@dataclass(frozen=True)
class Pass:
    name: str  # of its kernel function
    count: int  # the word of `tables` that holds the number of its items
    group: int = 1  # items to an invocation


UPDATE_MORALE = Pass("update_morale", c.HERD_COUNT)
COUNT_HERDS = Pass("count_herds", c.SOLDIER_COUNT, c.COUNT_GROUP)
SUM_UP = Pass("sum_up", c.HERD_COUNT)
SCOUT = Pass("scout", c.SOLDIER_COUNT, c.SCOUT_GROUP)
COMMAND = Pass("command", c.HERD_COUNT)
MARCH = Pass("march", c.HERD_COUNT)
ACT = Pass("act", c.SOLDIER_COUNT)
SCAN = Pass("scan", c.CHUNK_COUNT)
SETTLE = Pass("settle", c.SOLDIER_COUNT)
JUDGE = Pass("judge", c.WORLD_COUNT)
RECOUNT = Pass("recount", c.SOLDIER_COUNT)
REWRITE = Pass("rewrite", c.SOLDIER_COUNT)

# A GPU runs ACT as these, so that soldiers who do the same thing do it side by side.
QUEUED_STAGES = ("engage", "strike_or_go")
ACT_STAGES = ("begin", *QUEUED_STAGES)

MUSTER = (UPDATE_MORALE, COUNT_HERDS, SUM_UP, SCOUT, COMMAND)
TICK = (MARCH, ACT, SCAN, SETTLE, JUDGE)
REGRID = (RECOUNT, SCAN, REWRITE)
PASSES = (*MUSTER, *TICK, RECOUNT, REWRITE)

# Callees first, as both languages want them.
KERNELS = (
    *("arithmetic", "grid", "terrain", "wounds", "melee", "ranged", "walking", "formations", "soldier"),
    *("squares", "sighting", "scouting", "muster", "morale", "outcome"),
)


def passes_for(first_tick: int, ticks: int) -> list[Pass]:
    passes: list[Pass] = []
    for tick in range(first_tick, first_tick + ticks):
        passes += MUSTER + TICK if tick % c.MUSTER_TICKS == 0 else TICK
    return passes


def _forms_ranks(order: OrderPlan) -> bool:
    """A `hold` that changes the formation is a `move`."""
    return order.order >= Order.ATTACK or order.formation is not None or order.width is not None


def revisions_in_use(plan: Plan, *, commanded: bool) -> dict[str, int]:
    """The rules that can bear on a battle. One `commanded` live may have been given any order."""
    kinds = [kind.stats for kind in plan.kinds]
    used = {
        "base": True,
        "formations": commanded or any(map(_forms_ranks, (*plan.first_orders, *plan.orders))),
        "terrain": plan.ground.key is not None,
        "ranged": any(kind.ranged for kind in kinds),
        "shock": any(k.charge or k.bonus or k.cleave > 1 or k.flank != 1 or k.rear != 1 for k in kinds),
        "morale": any(kind.morale for kind in kinds),
        "reinforcements": any(herd.arrives for herd in plan.herds),
    }
    return {rule: revision for rule, revision in REVISIONS.items() if used[rule]}
