"""Both engines against the all-pairs statement of docs/rules.md, exactly and tick by tick."""

from collections import Counter

import pytest
from hypothesis import HealthCheck, given, settings
from oracle.lockstep import fight_in_lockstep
from oracle.skirmishes import BLOCKS, skirmishes
from staging import ENGINES

TICKS = 100
FIGHTING = {"hit", "miss", "death"}
CROWDING = {"blocked", "step at 30", "step at 60", "step at 90"}
EVERY_ORDER = ("attack", "move", "advance", "withdraw", "hold")
FAMILIES = {
    "hold and advance": (
        skirmishes(words=("advance", "hold"), formations=(*BLOCKS, "mob", "circle")),
        FIGHTING | {"queuing", "running on the spot"},
    ),
    "mobs": (
        skirmishes(words=("attack", "attack", "attack", "hold", "advance"), formations=("mob",)),
        FIGHTING | CROWDING | {"wing"},
    ),
    "ranks": (
        skirmishes(words=("attack",), formations=BLOCKS, apart=(10, 22)),
        FIGHTING | CROWDING | {"marching", "far enemy"},
    ),
    "orders and arrivals": (
        skirmishes(words=EVERY_ORDER, formations=(*BLOCKS, "mob"), apart=(0, 12), eventful=True),
        FIGHTING | CROWDING | {"late order", "marching", "settling"},
    ),
}


@pytest.mark.parametrize("family", FAMILIES)
def test_the_engines_follow_the_page(family, sized):
    scenarios, expected_events = FAMILIES[family]
    events = Counter()

    @settings(
        max_examples=sized(8, 100), derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck
    )
    @given(scenarios)
    def compare(data):
        events.update(fight_in_lockstep(data, TICKS, ENGINES))

    compare()
    assert expected_events <= set(+events)
