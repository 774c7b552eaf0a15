"""Battles staged for the rules of `skirmish` and `retire`."""

import pytest
from oracle.staged import fight, herd

BOW = {"range": 30, "damage": 2, "interval": 1.7, "hit_chance": 0.8}
KINDS = {
    "bow": {"ranged": BOW, "speed": 8, "health": 900},
    "slow": {"ranged": BOW | {"min_range": 3, "ammo": 3}, "speed": 2, "health": 900},
    "tough": {"health": 900},
    "sheep": {"damage": 0},
}


def test_skirmishers_run_turn_at_the_edge_and_are_caught_if_they_are_slow():
    fast = herd("red", 6, [-70, 60], 0, "skirmish", kind="bow"), herd("blue", 4, [-64, 60], 180, kind="tough")
    slow = herd("red", 4, [40, -40], 0, "skirmish", kind="slow"), herd("blue", 3, [50, -40], 180, kind="tough")
    events = fight(
        *fast, *slow, herd("blue", 2, [-74, 50], 0, "hold", kind="sheep"), ticks=130, size=(170, 170), **KINDS
    )
    assert events["too pressed to shoot"] and events["halting to shoot"] and events["safe again"] and events["caught"]
    assert events["keeping his course"] and events["turning aside"] and events["a wide berth"]


@pytest.mark.filterwarnings("ignore:.*has no way")
def test_skirmishers_judge_a_threat_by_its_way_to_them():
    features = [{"type": "water", "rect": [-1, -40, 1, 40]}, {"type": "wall", "rect": [-26, 14, -25, 22]}]
    herds = [herd("red", 3, [-4, -25], 0, "skirmish", kind="bow"), herd("blue", 3, [4, -25], 180, "hold", kind="tough")]
    herds += [herd("red", 3, [-30, 18], 0, "skirmish", kind="bow"), herd("blue", 2, [-22, 18], 180, kind="tough")]
    herds += [herd("red", 2, [25, 25], 270, "skirmish", kind="bow", target="herd 3")]
    herds += [herd("blue", 2, [25, 10], 90, "hold", kind="tough")]
    herds += [herd("red", 1, [39, -39], 0, "skirmish", kind="bow"), herd("blue", 5, [37, -37], 315, "hold")]
    events = fight(*herds, ticks=50, size=(80, 80), ground={"features": features}, **KINDS)
    assert events["nearest threat passed over"] and events["threat by the way"] and events["mark on a threat"]
    assert events["cornered"]


def test_herds_retire_fighting_and_stand_at_the_end():
    herds = [herd("red", 8, [0, 0], 0, "hold", kind="tough"), herd("blue", 6, [3, 0], 180, kind="tough")]
    herds += [herd("red", 4, [0, 20], 90, "retire", kind="bow", to=[-14, 24]), herd("blue", 2, [-6, 22], 0, "hold")]
    herds += [herd("red", 4, [0, -15], 0, "retire", kind="tough", to=[-9, -15])]
    orders = [{"time": 0.65, "herd": "herd 0", "order": "retire", "to": [-5, 1]}]
    orders += [{"time": 1.5, "herd": "herd 0", "order": "retire", "to": [-5, 1]}]
    ground = {"features": [{"type": "rock", "circle": [-4, -15, 1]}]}
    events = fight(*herds, ticks=130, size=(60, 60), ground=ground, orders=orders, **KINDS)
    assert events["giving ground in a fight"] and events["enemy in the way back"] and events["roused under move"]
    assert events["backing in ranks"] and events["backing loose"] and events["shooting in retreat"]
    assert events["repeated order"]
