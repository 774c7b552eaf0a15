"""Giving a herd the order that it already has changes nothing."""

import numpy as np
import pytest
from rules.watching import scenario
from staging import herd

import warherd as wh

KINDS = {"slinger": {"speed": 2, "ranged": {"range": 25, "interval": 1.5, "ammo": 6, "speed": 30}}}
ORDERS = [
    {"order": "attack"},
    {"order": "attack", "target": "blue-2"},
    {"order": "attack", "facing": 30, "formation": "wedge"},
    {"order": "hold"},
    {"order": "hold", "facing": 75},
    {"order": "hold", "formation": "circle"},
    {"order": "advance"},
    {"order": "advance", "facing": 12},
    {"order": "move", "to": [25, -30]},
    {"order": "move", "to": [-20, 35], "facing": 200, "formation": "column", "width": 3},
    {"order": "move", "to": [0, -12]},  # in the pond
    {"order": "withdraw", "to": [-60, 20]},
]


def skirmish(first=None, **more):
    herds = (
        herd("red", "slinger", 30, (-22, 3), **first or {"order": "move", "to": [0, 0]}),
        herd("blue", "man", 16, (18, 0)),
        herd("blue", "man", 6, (10, 35), order="hold"),
    )
    return scenario(*herds, kinds=KINDS, features=[{"type": "water", "circle": [0, -12, 5]}], **more)


def digest_after(staged, order, ticks):
    with wh.Battle(staged, device="cpu") as battle:
        for tick in ticks:
            battle.step(tick - battle.tick)
            battle.order("red-1", **order)
        battle.step(600 - battle.tick)
        return battle.digest()


@pytest.mark.filterwarnings("ignore::warherd.BattleWarning")
@pytest.mark.parametrize("order", ORDERS, ids=lambda order: " ".join(map(str, order.values())))
def test_an_order_given_again_and_again_is_as_if_given_once(order):
    staged = skirmish()
    assert digest_after(staged, order, range(13, 600, 17)) == digest_after(staged, order, [13])


@pytest.mark.parametrize("order", [{"order": "attack"}, {"order": "hold"}, {"order": "move", "to": [25, -30]}], ids=str)
def test_so_is_the_order_with_which_it_began(order):
    staged = skirmish(order)
    assert digest_after(staged, order, range(0, 600, 23)) == digest_after(staged, order, [])


def test_so_is_a_timed_order():
    def after(times):
        orders = [{"time": time, "herd": "red-1", "order": "attack"} for time in times]
        with wh.Battle(skirmish(orders=orders), device="cpu") as battle:
            battle.step(600)
            return battle.soldiers()

    often, once = after(range(1, 25)), after([1])
    np.testing.assert_array_equal(often.position, once.position)
    np.testing.assert_array_equal(often.health, once.health)


@pytest.mark.parametrize("change", [{"to": [25, -29]}, {"facing": 90}, {"width": 4}, {"order": "withdraw"}], ids=str)
def test_an_order_that_differs_in_one_thing_is_a_new_order(change):
    first = {"order": "move", "to": [25, -30]}
    assert digest_after(skirmish(first), first | change, [40]) != digest_after(skirmish(first), first, [40])
