"""A battle set aside at one tick."""

from dataclasses import dataclass

from warherd._battle.world import World
from warherd._ground.survey import atlas_of
from warherd._scenario.plan import Plan
from warherd._scenario.scenario import Scenario, compiled_of
from warherd._schema import limits
from warherd._schema.errors import InputError
from warherd._state.state import WorldState
from warherd._support.arguments import flag


@dataclass(frozen=True)
class Checkpoint:
    """All that a battle needs to go on from a tick, on any device."""

    scenario: Scenario
    world: World
    state: WorldState


def opening_of(scenario: Scenario, seed: int, *, log_deaths: bool = False) -> Checkpoint:
    compiled = compiled_of(scenario)
    plan = _logging(compiled.plan) if flag("log_deaths", log_deaths) else compiled.plan
    with compiled.named_in_errors():
        atlas_of(plan)  # ground that cannot be mapped is refused here, under the file's name
        return Checkpoint(scenario, *World.opening(plan, seed))


def _logging(plan: Plan) -> Plan:
    if plan.soldiers > (most := limits.MAX_LOGGED_SOLDIERS):
        raise InputError(f"log_deaths takes at most {most:,} soldiers, and there are {plan.soldiers:,}")
    return plan.with_death_log
