"""A battle with generals is one battle, however it is fought; and what they see is what is there."""

import copy

import numpy as np
import pytest
from staging import ENGINES, herd, results, scenario, standing

import warherd as wh
from warherd._general.spots import Spot, direction
from warherd._lab.golden.battles import by_rule


@pytest.fixture(scope="module")
def staged(tmp_path_factory):
    return by_rule(tmp_path_factory.mktemp("generals"))["generals"].with_values({"time_limit": 30})


@pytest.fixture(scope="module")
def whole(staged):
    with wh.Battle(staged, seed=2, device="cpu") as battle:
        return battle.run()


@pytest.mark.parametrize("device", ENGINES)
def test_in_a_sweep(staged, whole, device):
    assert results(staged, 3, device)[1] == whole


@pytest.mark.parametrize("tick", [9, 10, 11, 250])
def test_after_a_snapshot_on_or_beside_a_council(staged, whole, tick, tmp_path):
    with wh.Battle(staged, seed=2, device="cpu") as battle:
        for _ in range(tick):
            battle.step()
        battle.save(tmp_path / "a.snapshot")
    with wh.Battle.load(tmp_path / "a.snapshot", device="cpu") as battle:
        assert battle.run() == whole


def test_a_recording_with_orders_over_his_head_verifies(staged, whole, tmp_path):
    with wh.Battle(staged, seed=2, device="cpu") as battle:
        battle.step(50)
        battle.order("red-1", "retire", to=(-50, 0))
        assert battle.run(record=tmp_path / "a.recording") != whole
    with wh.Recording.load(tmp_path / "a.recording") as recording:
        assert recording.verify(device="cpu").status == "agrees" and len(recording.orders) == 1


@pytest.mark.parametrize("tick", [0, 10, 55])
def test_a_live_order_does_what_the_same_table_does(staged, tick):
    order = {"herd": "blue-2", "order": "move", "to": [40, 30]}
    timed = staged.with_values({"orders": [order | {"time": tick / 20}]})
    with wh.Battle(staged, device="cpu") as live, wh.Battle(timed, device="cpu") as scripted:
        live.step(tick)
        live.order(**order)
        assert live.run() == scripted.run()


@pytest.mark.parametrize("copied", [copy.copy, copy.deepcopy])
def test_pythons_own_copies_are_battles_of_their_own(staged, whole, copied):
    with wh.Battle(staged, seed=2, device="cpu") as battle, copied(battle) as twin:
        assert twin.run() == whole and battle.tick == 0


def agrees_with_the_soldiers(battle):
    soldiers = battle.soldiers()
    for number, row in enumerate(battle.herds()):
        his = standing(soldiers) & (soldiers.herd == number)
        assert (row.alive, row.health) == (his.sum(), soldiers.health[his].sum())
        if his.any():
            assert np.allclose(row.centre, soldiers.position[his].mean(axis=0), rtol=0, atol=1 / 65_536)
            assert row.ammo == np.ceil(soldiers.ammo[his].mean())


def test_the_view_agrees_with_the_soldiers(staged):
    with wh.Battle(staged, device="cpu") as battle:
        for _ in range(6):
            agrees_with_the_soldiers(battle)
            battle.step(97)


def test_the_view_adds_up_beyond_32_bits(checked_build):
    kinds = {"titan": {"health": 1_000_000}}
    herds = herd("red", "titan", 5000, (-7900, 7900)), herd("blue", "titan", 5000, (7900, -7900))
    with wh.Battle(scenario(*herds, kinds=kinds, size=[16_000, 16_000]), device="cpu") as battle:
        agrees_with_the_soldiers(battle)


def test_a_direction_comes_back_from_its_heading():
    for heading in range(0, 65_536, 64):
        assert abs((direction(heading).heading() - heading + 32_768) % 65_536 - 32_768) <= 64
    assert Spot(0, 0).toward(Spot(-5, 0)).heading() == 32_768
