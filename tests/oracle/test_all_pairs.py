"""Both engines against the all-pairs statement of docs/rules.md and docs/terrain.md, exactly and tick by tick."""

from collections import Counter

import pytest
from hypothesis import HealthCheck, given, settings
from oracle.arms import CHARGES, MISSILES, MORALE, REGENERATION, armed, on_ground
from oracle.lockstep import fight_in_lockstep
from oracle.own_rules import (
    AIMING,
    BLASTS,
    DOSING,
    PROTECTION,
    RAISING,
    bows_with,
    effect_names,
    splashes,
    with_conditions,
    with_own_rules,
)
from oracle.skirmishes import BLOCKS, skirmishes
from staging import ENGINES

TICKS = 100
FIGHTING = {"hit", "miss", "death"}
CROWDING = {"blocked", "queuing", "step aside", "change of side", "push", "jostle", "core", "backing", "press"}
EVERY_ORDER = ("attack", "move", "advance", "withdraw", "hold")
ANY_SHAPE = (*BLOCKS, "mob", "circle")
NEARBY = {"fars": (0, 30), "margins": (10, 25)}  # so that the ground is quick to survey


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
        on_ground(armed(mixed((8, 16), **NEARBY), MISSILES | CHARGES | MORALE)),
        {"drag", "shot from a height", "blow from a height", "shot stopped by a wall", "impassable", "waypoint"},
    ),
}
EVERY_BOW = {"ranged": bows_with(**AIMING, splash=splashes, inflicts=effect_names)}
EVERY_KEY = EVERY_BOW | CHARGES | MORALE | REGENERATION | PROTECTION | BLASTS | DOSING | RAISING
OWN_FAMILIES = {
    "protection and aim": (
        with_own_rules(armed(mixed((0, 10)), PROTECTION | {"ranged": bows_with(**AIMING)})),
        {"block", "block down to a point", "resist", "weakness", "bonus for a tag", "life stolen", "kill disputed"}
        | {"too near to shoot", "backing off", "mark on the weakest"},
    ),
    "blasts": (
        with_own_rules(armed(mixed((0, 8)), BLASTS | {"ranged": bows_with(splash=splashes), "mass": CHARGES["mass"]})),
        {"blast of a blow", "blast of a shot", "blast of a death", "stray shot", "friendly fire", "friend spared"}
        | {"knocked back", "knocked from the centre"},
    ),
    "effects": (
        with_own_rules(armed(mixed((0, 8)), DOSING | MORALE | {"ranged": bows_with(inflicts=effect_names)})),
        {"dose by hit", "dose by aura", "dose by trait", "immune", "effect wore off", "killed by a dose"}
        | {"harmed by an effect", "healed by an effect", "damage taken changed", "rout by fear"}
        | {"blow with changed damage", "blow with changed hit_chance", "blow with changed attack_interval"}
        | {"shot under an effect", "marching under an effect"},
    ),
    "raising": (
        with_own_rules(armed(mixed((0, 3)), RAISING)),
        {"risen", "left lying", "raised by the raised", "no second rising"},
    ),
    "conditions": (
        with_own_rules(with_conditions(armed(mixed((0, 4)), MORALE))),
        {f"when {key}" for key in ("alive_below", "dead", "routing", "engaged", "inside", "after", "all", "any")}
        | {"held long enough", "order on a condition", "arrival on a condition", "objective"},
    ),
    "every rule of one's own": (
        on_ground(with_own_rules(with_conditions(armed(mixed((4, 10), **NEARBY), EVERY_KEY)))),
        {"risen", "blast walled off", "dose by hit", "life stolen", "order on a condition"},
    ),
}
# Only a run at full size is sure of these. test_own_rules.py stages each.
RARE = {"kill disputed", "rout by fear", "blast walled off", "when alive_below", "when inside", "when all"}
RARE |= {"when dead", "raised by the raised"}


def events_in(scenarios, examples, ticks, one_in):
    """The shaders join in for `one_in` so many, since reading their state back on every tick is most of the cost."""
    events = Counter()

    @settings(max_examples=examples, derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck)
    @given(scenarios)
    def compare(data):
        devices = ENGINES if data["seed"] % one_in == 0 else ("cpu",)
        events.update(fight_in_lockstep(data, ticks, devices))
        events.update(devices)

    compare()
    return set(+events)


@pytest.mark.filterwarnings("ignore:.*(cannot reach|has no way)")
@pytest.mark.parametrize("family", FAMILIES | ARMED_FAMILIES)
def test_the_engines_follow_the_page(family, sized):
    scenarios, expected_events = (FAMILIES | ARMED_FAMILIES)[family]
    one_in = sized(4, 1) if family in ARMED_FAMILIES else 1
    assert expected_events | set(ENGINES) <= events_in(scenarios, sized(8, 100), TICKS, one_in)


@pytest.mark.filterwarnings("ignore::warherd.BattleWarning")
@pytest.mark.parametrize("family", OWN_FAMILIES)
def test_the_engines_follow_users_own_rules(family, sized):
    scenarios, expected_events = OWN_FAMILIES[family]
    found = events_in(scenarios, sized(8, 100), sized(60, TICKS), sized(8, 1))
    assert (expected_events - sized(RARE, set())) | set(ENGINES) <= found


@pytest.mark.filterwarnings("ignore::warherd.BattleWarning")
def test_the_engines_follow_the_manoeuvres(sized):
    words = ("skirmish", "retire", "attack", "skirmish", "retire", "hold")
    herds = skirmishes(words=words, formations=(*BLOCKS, "mob"), apart=(2, 10), eventful=True, most=8, **NEARBY)
    scenarios = sized(armed(herds, MISSILES | MORALE), on_ground(with_own_rules(armed(herds, EVERY_KEY))))
    expected_events = {"evading", "keeping his course", "turning aside", "halting to shoot", "caught"}
    expected_events |= {"backing in ranks", "giving ground in a fight", "shooting in retreat"}
    assert expected_events <= events_in(scenarios, sized(6, 100), sized(60, TICKS), sized(8, 1))
