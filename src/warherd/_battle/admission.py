"""The faults of a plan that show only once its ground is surveyed and its armies are drawn up."""

from warherd._ground.survey import atlas_of
from warherd._scenario.plan import Plan
from warherd._state.arrivals import Arrivals
from warherd._state.quantise import constants_of
from warherd._state.state import WorldState


def check_opening(plan: Plan) -> None:
    """Raise what `opening_of` would. No order is given, so what those warn of is left for the battle."""
    constants_of(plan)
    if all(feature.type == "forest" for feature in plan.ground.features):
        return  # with no obstacle, there is room for every man where the plan has him
    atlas_of(plan)
    arrivals = Arrivals(plan, WorldState.waiting(plan).bodies, 0)
    for order in plan.first_orders:
        if plan.arrivals[order.herd] == 0:
            arrivals.bring_on(order.herd)
