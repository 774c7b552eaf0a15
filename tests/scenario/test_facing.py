import random

import pytest
from staging import herd, scenario

import warherd as wh
from warherd._scenario.scenario import compiled_of
from warherd._schema.units import TURN


def facings(*herds, **more):
    return [round(each.facing * 360 / TURN) % 360 for each in compiled_of(scenario(*herds, **more)).plan.herds]


def man(side, at, count=1, **more):
    return herd(side, "man", count, at, **more)


@pytest.mark.parametrize("side", ["red", "blue", "green"])
def test_a_herd_ignores_those_who_come_later(side):
    assert facings(man("red", (0, -20)), man("blue", (0, 20)), man(side, (90, 0), 50, arrives=1))[:2] == [90, 270]


def test_a_reinforcement_counts_those_who_come_before_it_or_with_it():
    blue = [man("blue", at, arrives=time) for at, time in (((40, 0), 0), ((0, 40), 5), ((-300, 0), 5.05))]
    assert facings(man("red", (0, 0), arrives=5), *blue)[0] == 45


def test_with_no_enemy_yet_it_looks_toward_the_first_to_come():
    blue = [man("blue", at, arrives=time) for at, time in (((200, 0), 9), ((-40, 0), 8), ((0, 40), 8))]
    assert facings(man("red", (0, 0)), man("red", (0, 90), arrives=2), *blue)[0] == 135


def test_a_herd_amid_the_enemy_looks_at_the_nearest_who_is_there():
    blue = man("blue", (-30, 0), 4), man("blue", (40, 0), 3), man("blue", (0, 10), arrives=3)
    assert facings(man("red", (0, 0)), *blue)[0] == 180


def test_a_given_facing_stays():
    assert facings(man("red", (0, 0), facing=200), man("blue", (9, 0)), man("blue", (0, 9), arrives=3))[0] == 200


def test_each_faces_as_if_later_herds_were_not_in_the_file():
    dice = random.Random(1)
    herds = [
        man(
            side,
            (20 * n - 200, dice.uniform(-200, 200)),
            dice.randint(1, 9),
            arrives=0 if n < 3 else dice.randint(0, 5),
        )
        for n, side in enumerate(["red", "blue", "green"] * 7)
    ]
    for each, facing in zip(herds, facings(*herds), strict=True):
        there = [other for other in herds if other["arrives"] <= each["arrives"]]
        assert facings(*(other | {"arrives": 0} for other in there))[there.index(each)] == facing


# The rank lies east and west if it looks at everyone, and north and south if it looks at who is there.
RANK = man("red", (0, 0), 41, width=41), man("blue", (30, 0)), man("blue", (0, 15), 200, arrives=60)


@pytest.mark.parametrize(
    ("more", "ground"),
    [
        ((man("red", (0, -15), facing=0),), {}),
        ((), {"size": [200, 40]}),
        ((), {"features": [{"type": "water", "rect": [-5, -18, 5, -12]}]}),
    ],
    ids=["overlap", "edge", "water"],
)
def test_it_faces_everyone_where_only_that_fits(more, ground):
    herds = (*RANK[:2], RANK[2] | {"facing": 90}, *more)
    assert facings(*RANK)[0] == 0
    assert 80 < facings(*herds, **ground)[0] <= 90


def test_a_herd_that_fits_neither_way_is_refused_as_it_would_stand():
    ponds = [{"type": "water", "circle": [x, y, 3]} for x, y in ((-15, 0), (0, -15))]
    with pytest.raises(wh.InputError, match=r"water of field\.features\.2"):
        scenario(*RANK, features=ponds)


def test_arrivals_do_not_change_the_size_of_the_field():
    def half_size(*herds):
        return compiled_of(scenario(*herds)).plan.ground.half_size

    rank, late = man("red", (0, 0), 81, width=81), man("blue", (0, 60), 200, facing=270)
    herds = rank, man("blue", (30, 3))
    turned = rank | {"facing": facings(*herds, late | {"arrives": 60})[0]}
    assert half_size(*herds, late | {"arrives": 60}) == half_size(*herds, late) != half_size(turned, herds[1], late)
