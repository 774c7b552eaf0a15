"""A golden battle for each of the rules that users make their own from."""

from typing import Any

from warherd._lab.golden.staging import Table, herd, scenario
from warherd._scenario.scenario import Scenario
from warherd._scenario.settings import effects_named_in

MAN = {"health": 160, "hit_chance": 0.6, "attack_interval": 0.73, "speed": 2.1}
EFFECTS = {
    "poisoned": {"duration": 3.3, "damage": 4.1, "affects": ["living"], "multiply": {"speed": 0.7}},
    "burning": {"duration": 2, "damage": 9, "damage_type": "fire", "multiply": {"damage_taken": 1.2}},
    "rage": {"color": "red", "multiply": {"damage": 1.5, "attack_interval": 0.6, "speed": 1.4}},
    "tired": {"multiply": {"hit_chance": 0.8, "attack_interval": 1.3}},
    "mending": {"damage": -2.5},
    "afraid": {"morale": -30, "duration": 1},
}
BOW = {"range": 45, "interval": 1.7, "speed": 25, "hit_chance": 0.5}


def _pair(red: Table, blue: Table, *others: Table, **more: Any) -> Scenario:
    kinds = {"ours": MAN | red, "theirs": MAN | {"tags": ["living"]} | blue} | more.pop("kinds", {})
    herds = herd("red", "ours", 40, (-14, 1)), herd("blue", "theirs", 50, (9, 0)), *others
    given = {name: EFFECTS[name] for name in EFFECTS if name in effects_named_in(kinds)}
    return scenario(*herds, kinds=kinds, effects=given, **more)


def by_rule() -> dict[str, Scenario]:
    guarded = {"block": {"slash": 6, "missile": 40}, "resist": {"slash": -20, "missile": 30}, "armor": 15}
    sniper = {"damage": 0, "ranged": BOW | {"min_range": 20, "focus": True}}
    stones = BOW | {"splash": {"radius": 3, "friendly_fire": True, "knockback": 4}}
    traits = [{"effect": "rage", "health_below": 0.5}, {"effect": "tired", "after_fighting": 4}]
    ambush = {"any": [{"herd": "red-1", "alive_below": 0.9}, {"side": "red", "inside": {"circle": [30, 0, 5]}}]}
    hill = {"side": "red", "inside": {"polygon": [[-40, -9], [-20, 0], [-40, 9]]}, "seconds": 60}
    return {
        "aiming": _pair({"ranged": BOW | {"focus": True}}, sniper),
        "protection": _pair(
            {"damage_type": "slash", "bonus": {"living": 1.3}},
            guarded,
            herd("green", "sniper", 12, (3, 17)),
            kinds={"sniper": sniper},
            sides={"green": {"team": "red"}},
        ),
        "blasts": _pair(
            {"splash": {"radius": 2, "knockback": 1}},
            {"on_death": {"damage": 40, "splash": {"radius": 4, "friendly_fire": True}}},
            herd("blue", "engine", 3, (30, 0), order="hold"),
            kinds={"engine": {"ranged": stones}},
        ),
        "effects": _pair(
            {"inflicts": "poisoned", "traits": traits}, {"ranged": BOW | {"inflicts": "burning"}, "traits": traits}
        ),
        "auras": _pair(
            {"aura": {"effect": "afraid", "radius": 6, "on": "enemies"}},
            {"morale": 60},
            herd("blue", "healer", 2, (16, 0)),
            kinds={"healer": {"aura": {"effect": "mending", "radius": 12}}},
        ),
        "lifesteal": _pair({"lifesteal": 0.35}, {"lifesteal": 0.1, "ranged": BOW}),
        "raising": _pair({"raises": {"delay": 1.3, "chance": 0.8}, "damage": 60}, {"raises": {"kind": "ours"}}),
        "conditions": _pair(
            {},
            {},
            herd("red", "ours", 10, (-30, 0), order="hold"),
            herd("blue", "theirs", 10, (0, 20), when=ambush, arrives=0.35),
            orders=[{"herd": "red-2", "order": "attack", "when": {"side": "blue", "engaged": True, "seconds": 14}}],
            objectives=[{"side": "red", "when": hill}],
        ),
    }


def all_together() -> Scenario:
    """With the rules that came before them, and more effects than have the short row of timers."""
    stones = BOW | {"min_range": 8, "focus": True, "inflicts": "burning"}
    stones |= {"splash": {"radius": 3, "friendly_fire": True, "knockback": 6}}
    traits = [{"effect": "rage", "health_below": 0.5}, {"effect": "tired", "after_fighting": 2}]
    kinds = {
        "engine": {"ranged": stones, "aura": {"effect": "afraid", "radius": 30, "on": "enemies"}, "regeneration": 1},
        "bomb": {"health": 9, "speed": 5, "on_death": {"damage": 90, "inflicts": "poisoned"}, "charge": 1},
    }
    return _pair(
        {"raises": {"delay": 1}, "lifesteal": 0.2, "aura": {"effect": "mending", "radius": 4}, "damage": 50},
        {"traits": traits, "block": {"melee": 3}, "resist": {"fire": -50}, "morale": 70, "rear": 2},
        herd("green", "engine", 4, (-5, 20), order="hold"),
        herd("blue", "bomb", 8, (0, -20), when={"herd": "red-1", "engaged": True}, arrives=0.35),
        kinds=kinds,
        sides={"green": {"team": "red"}},
        features=[{"type": "rock", "circle": [-3, 8, 1]}],
        objectives=[{"side": "green", "when": {"side": "green", "inside": {"rect": [-30, 12, 20, 40]}, "seconds": 40}}],
    )
