"""Format 2's kinds do what docs/balancing.md says of them."""

import statistics

import pytest

import warherd as wh
from warherd._scenario.kinds import built_in_kinds


def seconds_to_break(feature, kind, count, x, seed):
    wall = {"name": "it", "rect": [0, -15, 4, 15], **feature}
    herds = [
        {"side": "red", "kind": kind, "count": count, "at": [x, 0]},
        {"side": "blue", "kind": "swordsman", "count": 1, "at": [60, 0], "order": "hold"},
    ]
    objectives = [{"side": "red", "when": {"broken": "it"}}]
    field = {"size": [320, 30], "features": [wall]}
    scenario = wh.Scenario.from_dict({"format": 2, "field": field, "herds": herds, "objectives": objectives})
    with wh.Battle(scenario, seed=seed, device="cpu") as battle:
        result = battle.run()
    assert result.reason == "objective"
    return result.ticks / 20


def test_a_ram_breaks_a_gate_of_5000_in_about_40_seconds():
    assert 36 < seconds_to_break({"type": "gate", "side": "blue", "health": 5000}, "ram", 1, -2.5, 1) < 44


def test_four_catapults_break_a_section_of_6000_in_about_a_minute():
    times = [seconds_to_break({"type": "rampart", "health": 6000}, "catapult", 4, -140, seed) for seed in range(5)]
    assert 45 < statistics.median(times) < 80


@pytest.mark.parametrize(
    ("winner", "loser"),
    [("musketeer", "spearman"), ("archer", "musketeer"), ("swordsman", "ram"), ("cavalry", "catapult")],
)
def test_each_has_its_counter_at_equal_cost(winner, loser):
    herds = [
        {"side": side, "kind": kind, "count": 750 // built_in_kinds(2)[kind]["cost"], "at": [x, 0]}
        for side, kind, x in (("red", winner, -55), ("blue", loser, 55))
    ]
    with wh.Battle(wh.Scenario.from_dict({"format": 2, "herds": herds}), device="cpu") as battle:
        assert battle.run().winner == "red"
