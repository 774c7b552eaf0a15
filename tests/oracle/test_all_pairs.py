"""Both engines against the all-pairs statement of docs/rules.md and docs/terrain.md, exactly and tick by tick."""

from collections import Counter

import pytest
from hypothesis import HealthCheck, given, settings
from oracle.arms import CHARGES, MISSILES, MORALE, REGENERATION, armed, on_ground
from oracle.lockstep import fight_in_lockstep
from oracle.skirmishes import BLOCKS, skirmishes
from staging import ENGINES

TICKS = 100
FIGHTING = {"hit", "miss", "death"}
CROWDING = {"blocked", "queuing", "step aside", "change of side", "push", "jostle", "core", "backing", "press"}
EVERY_ORDER = ("attack", "move", "advance", "withdraw", "hold")
ANY_SHAPE = (*BLOCKS, "mob", "circle")


def mixed(apart, **more):
    return skirmishes(words=("attack", *EVERY_ORDER), formations=ANY_SHAPE, apart=apart, eventful=True, most=8, **more)


FAMILIES = {
    "hold and advance": (
        skirmishes(words=("advance", "hold"), formations=ANY_SHAPE),
        FIGHTING | {"barred", "running on the spot", "roused", "making for his post"},
    ),
    "mobs": (
        skirmishes(words=("attack", "attack", "attack", "hold", "advance"), formations=("mob",)),
        FIGHTING
        | CROWDING
        | {"wing", "look", "foe kept", "fallen foe kept", "cramped blow", "blow kept", "aiming aside"},
    ),
    "ranks": (
        skirmishes(words=("attack",), formations=BLOCKS, apart=(10, 22)),
        FIGHTING
        | CROWDING
        | {"marching", "slowing for laggards", "loose in contact", "hunt", "pursuit", "leading a runner"},
    ),
    "orders and arrivals": (
        skirmishes(words=EVERY_ORDER, formations=(*BLOCKS, "mob"), apart=(0, 12), eventful=True),
        FIGHTING | CROWDING | {"late order", "marching", "settling", "foiled", "giving way"},
    ),
}
ARMED_FAMILIES = {
    "missiles": (
        armed(mixed((0, 25)), MISSILES),
        {"arrow", "bullet", "shield", "bonus", "last shot", "no victim", "mark by lot", "mark kept"},
    ),
    "charges": (
        armed(skirmishes(words=("attack", "advance", "hold"), formations=ANY_SHAPE, apart=(4, 12), most=8), CHARGES),
        {"charge", "braced", "stagger", "cleave", "front", "flank", "rear", "bonus"},
    ),
    "morale": (armed(mixed((0, 8)), MORALE), {"rout", "panic", "fled", "refuge ahead"}),
    "regeneration": (armed(mixed((0, 8)), REGENERATION | MORALE), {"healing", "healed", "death"}),
    "every rule": (
        on_ground(armed(mixed((8, 16), fars=(0, 30), margins=(10, 25)), MISSILES | CHARGES | MORALE)),
        {"drag", "shot from a height", "blow from a height", "shot stopped by a wall", "impassable", "waypoint"},
    ),
}


@pytest.mark.filterwarnings("ignore:.*(cannot reach|has no way)")
@pytest.mark.parametrize("family", FAMILIES | ARMED_FAMILIES)
def test_the_engines_follow_the_page(family, sized):
    scenarios, expected_events = (FAMILIES | ARMED_FAMILIES)[family]
    # Reading the shaders' state back on every tick is most of the cost.
    one_in = sized(4, 1) if family in ARMED_FAMILIES else 1
    events = Counter()

    @settings(
        max_examples=sized(8, 100), derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck
    )
    @given(scenarios)
    def compare(data):
        devices = ENGINES if data["seed"] % one_in == 0 else ("cpu",)
        events.update(fight_in_lockstep(data, TICKS, devices))
        events.update(devices)

    compare()
    assert expected_events | set(ENGINES) <= set(+events)
