"""A program written against the second release: it uses every name that the first lacks. It runs in an empty folder."""

import os
from unittest import mock

import warherd as wh


def regeneration():
    kinds = {
        "troll": {"damage": 0, "regeneration": 0.5},
        "gun": {"ranged": {"damage": 60, "hit_chance": 1, "ammo": 1}},
    }
    herds = [
        {"side": "red", "kind": "troll", "count": 1, "at": [0, 0], "order": "hold"},
        {"side": "blue", "kind": "gun", "count": 1, "at": [20, 0], "order": "hold"},
    ]
    with wh.Battle(wh.Scenario.from_dict({"kinds": kinds, "herds": herds}), device="cpu") as battle:
        battle.step(100)
        wounded = battle.soldiers().health[0]
        battle.step(200)
        assert battle.soldiers().health[0] == wounded + 5 < 100


def threads():
    for name in ("WARHERD_THREADS", "NUMBA_NUM_THREADS"):
        with mock.patch.dict(os.environ, {name: "1"}), wh.Battle("clash", device="cpu") as battle:
            battle.step()


def main():
    regeneration()
    threads()
