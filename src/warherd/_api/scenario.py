"""The public Scenario, which refuses all that a battle would. Its own package lies below the rules that know that."""

from warherd._scenario.plan import Plan
from warherd._scenario.scenario import FURTHER_CHECKS
from warherd._scenario.scenario import Scenario as Scenario


def _check_opening(plan: Plan) -> None:
    from warherd._battle.admission import check_opening  # naming the class should not wait for the rules

    check_opening(plan)


FURTHER_CHECKS.append(_check_opening)
