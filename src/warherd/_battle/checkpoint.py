"""A battle set aside at one tick."""

from dataclasses import dataclass

from warherd._battle.world import World
from warherd._ground.survey import atlas_of
from warherd._scenario.scenario import Scenario, compiled_of
from warherd._state.state import WorldState


@dataclass(frozen=True)
class Checkpoint:
    """All that a battle needs to go on from a tick, on any device."""

    scenario: Scenario
    world: World
    state: WorldState


def opening_of(scenario: Scenario, seed: int) -> Checkpoint:
    compiled = compiled_of(scenario)
    with compiled.named_in_errors():
        atlas_of(compiled.plan)  # ground that cannot be mapped is refused here, under the file's name
        return Checkpoint(scenario, *World.opening(compiled.plan, seed))
