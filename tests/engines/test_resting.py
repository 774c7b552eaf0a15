"""Men who rest are left out of the ticks and the grid, and the battle must be the one that it is when nobody rests."""

import random
from unittest import mock

import numpy as np
import pytest
from staging import ENGINES, herd, scenario, standing

import warherd as wh
from warherd._api.battle import fight_of
from warherd._rules import schedule
from warherd._rules.layouts import SCRATCH

BOW = {"range": 400, "damage": 30, "interval": 1, "hit_chance": 1}
KINDS = {
    "troll": {"health": 300, "regeneration": 20},
    "bolt": {"ranged": BOW},
    "lob": {"ranged": BOW | {"speed": 30, "ammo": 2}},
    "pike": {"reach": 20, "speed": 5},
    "hulk": {"radius": 4, "mass": 80, "speed": 12},
    "racer": {"speed": 40, "mass": 10, "charge": 1},
    "post": {"speed": 0},
    "long post": {"speed": 0, "reach": 20, "attack_interval": 60, "damage": 1},
}


def resting(battle):
    shift, _ = SCRATCH.spans["resting"]
    return (fight_of(battle).checkpoint().state.bodies["scratch"] >> shift & 1).astype(bool) & standing(
        battle.soldiers()
    )


def course(staged, device, ticks, orders):
    """The digest and who rests, at ticks that fall everywhere between two musters."""
    with wh.Battle(staged, device=device) as battle:
        for _ in range(ticks // 7):
            battle.step(7)
            if battle.tick in orders:
                battle.order(*orders[battle.tick][:2], to=orders[battle.tick][2])
            yield battle.digest(), resting(battle)


def compare(staged, ticks, device="cpu", orders=()):
    """Returns who was resting at each look."""
    rests = {schedule.NOTE_STIRRING, schedule.KEEP_AWAKE}
    with mock.patch.object(schedule, "MUSTER_TICK", tuple(each for each in schedule.MUSTER_TICK if each not in rests)):
        expected, nobody = zip(*course(staged, "cpu", ticks, orders), strict=True)
    found, rested = zip(*course(staged, device, ticks, orders), strict=True)
    assert not np.any(nobody)
    assert found == expected
    return np.array(rested)


def staged_with(*herds, **more):
    return scenario(*herds, kinds=KINDS, size=(900, 900), **more)


@pytest.mark.parametrize("device", ENGINES)
@pytest.mark.parametrize("kind", ["man", "pike", "hulk", "racer", "bolt", "lob"])
def test_they_wake_for_whatever_comes(kind, device):
    guards = herd("red", "troll", 200, (0, 0), order="hold", facing=90, width=100, spacing=0.72)
    start = {"man": 64, "pike": 90, "hulk": 200, "racer": 400}.get(kind, 300)
    rested = compare(staged_with(guards, herd("blue", kind, 2, (start, 0), spacing=9)), 320, device)[:, :200]
    assert (rested.any(axis=0) & ~rested[2:].all(axis=0)).any(), "some should both rest and be woken"


def test_a_jostle_passes_down_a_file_of_men_who_touch():
    file = herd("red", "hulk", 30, (0, 0), order="hold", width=1, spacing=8, facing=0)
    friend = herd("red", "hulk", 1, (-300, 0), order="move", to=(400, 0), spacing=8)
    rested = compare(staged_with(file, friend, herd("blue", "post", 1, (0, 400))), 600)
    assert rested[5, :30].any() and not rested[-1, :30].all()


@pytest.mark.parametrize("device", ENGINES)
def test_men_who_have_arrived_rest_until_they_are_given_an_order(device):
    herds = herd("red", "man", 40, (0, 0), order="move", to=(3, 1)), herd("blue", "man", 9, (300, 0), order="hold")
    rested = compare(staged_with(*herds), 200, device, {154: ("red-1", "move", (50, 0))})
    assert rested[20].all()
    assert rested[-1].tolist() == [False] * 40 + [True] * 9


def test_nobody_rests_in_reach_of_a_longer_weapon():
    lanes = [(2 * lane, 100 * lane - 400) for lane in range(8)]
    pikes = [herd("blue", "long post", 1, (x + 20.5, y)) for x, y in lanes]
    rested = compare(staged_with(*(herd("red", "post", 1, at) for at in lanes), *pikes), 70)
    assert not rested.any()


def test_a_man_faces_about_before_he_rests():
    spots = [(0, 80 * lane - 400) for lane in range(10)]
    men = [herd("red", "man", 1, at, order="hold", facing=0) for at in spots]
    orders = [
        {"time": 1 + n / 20, "herd": f"red-{n + 1}", "order": "move", "to": at, "facing": 180}
        for n, at in enumerate(map(list, spots))
    ]
    rested = compare(staged_with(*men, herd("blue", "post", 1, (400, 0)), orders=orders), 140)
    assert rested[-2].all()


def test_random_battles_among_men_at_rest(sized):
    shares = []
    for seed in range(sized(8, 600)):
        dice, herds = random.Random(seed), []
        for place in dice.sample([(x, y) for x in range(-90, 91, 45) for y in range(-90, 91, 45)], 8):
            kind = dice.choice([*KINDS, "swordsman", "archer", "cavalry", "spearman", "man", "man"])
            kind = "man" if kind in ("hulk", "racer") and seed % 3 else kind
            order = dice.choice(["hold", "hold", "hold", "move", "move", "attack", "advance", "withdraw"])
            more = {"to": [each + dice.uniform(-1, 1) * dice.choice([3, 60]) for each in place]}
            more = more if order in ("move", "withdraw") else {}
            more |= {"formation": dice.choice(["line", "circle", "mob"]), "arrives": dice.choice([0, 0, 0, 7.15])}
            count = dice.randint(1, 3 if kind == "hulk" else 25)
            herds.append(herd(("red", "blue")[len(herds) % 2], kind, count, place, order=order, **more))
        shares.append(compare(staged_with(*herds, seed=seed), 700).mean())
    assert np.mean(shares) > 0.05


@pytest.mark.parametrize("device", ENGINES)
def test_auras_doses_and_the_raised_reach_men_at_rest(device):
    kinds = KINDS | {
        "wraith": {"speed": 0, "aura": {"effect": "plague", "radius": 50, "on": "enemies"}, "raises": {"delay": 1}},
        "darter": {"ranged": BOW | {"damage": 0, "speed": 60, "ammo": 1, "inflicts": "plague"}, "lifesteal": 1},
        "seer": {"traits": [{"effect": "glow"}]},
    }
    herds = [
        herd("red", "man", 100, (0, 0), order="hold", facing=90, width=100, spacing=3),
        herd("red", "seer", 2, (0, -200), order="hold"),
        herd("blue", "wraith", 1, (-150, 45), when={"after": 2}),
        herd("blue", "darter", 3, (100, 300), order="hold"),
    ]
    effects = {"plague": {"damage": 40, "duration": 3}, "glow": {}}
    rested = compare(scenario(*herds, kinds=kinds, effects=effects, size=(900, 900)), 220, device)[:, :100]
    assert rested[3].mean() > 0.5 and rested[-1].any() and (rested[3] & ~rested[-1]).sum() > 7


def test_one_who_rises_among_men_at_rest_feels_them():
    mage = {"ranged": BOW | {"damage": 100, "speed": 200, "ammo": 1}, "raises": {"kind": "ogre", "delay": 2}}
    herds = herd("red", "man", 25, (0, 0), order="hold"), herd("blue", "mage", 1, (300, 0), order="hold")
    rested = compare(scenario(*herds, kinds={"mage": mage, "ogre": {"radius": 1}}, size=(900, 900)), 100)[:, :25]
    assert rested[10].sum() == 24 and not rested[-1].any()
