"""Damage types, protection, tags, lifesteal, minimum range and focus, against sums done by hand."""

import numpy as np
import pytest
from rules.dummies import DUMMY, club, duel, gun, holding, lost, soldiers_after
from staging import ENGINES, herd, results, scenario

import warherd as wh

HITS = {
    "block": (club(10), {"block": {"melee": 3}}, 7),
    "block leaves a point": (club(10), {"block": {"melee": 50}}, 1),
    "block does not raise a small hit": (club(0.5), {"block": {"melee": 50}}, 0.5),
    "block of another type": (club(10), {"block": {"missile": 3}}, 10),
    "a shot is a missile": (gun(10), {"block": {"missile": 3, "melee": 9}}, 7),
    "a shot's own type": (gun(10, damage_type="Fire"), {"resist": {"fire": -50, "missile": 100}}, 15),
    "block, armour, resistance": (
        club(44, damage_type="slash"),
        {"block": {"slash": 4}, "armor": 25, "resist": {"slash": 30}},
        21,
    ),
    "immunity": (club(10), {"resist": {"melee": 100}}, 0),
    "a bonus comes before block": (club(10, bonus={"mounted": 3}), {"tags": ["mounted"], "block": {"melee": 4}}, 26),
    "bonuses multiply": (club(10, bonus={"dummy": 2, "a": 1.5, "b": 0.5}), {"tags": ["A", "b", "c"]}, 15),
    "a tag that he lacks": (club(10, bonus={"own": 3}, tags="own"), {}, 10),
}


@pytest.mark.parametrize("device", ENGINES)
@pytest.mark.parametrize("case", HITS)
def test_what_is_left_of_a_hit(case, device):
    attacker, victim, expected = HITS[case]
    assert lost(duel(attacker, victim), device=device) == [expected]


def bitten(health):
    """The vampire is shot for 60 at once, and bites for 40 a few ticks later."""
    kinds = {"vampire": club(40, lifesteal=0.25), "prey": gun(60, interval=0.05) | {"health": health, "armor": 50}}
    return scenario(holding("red", "vampire", (0, 0)), holding("blue", "prey", (1.5, 0)), kinds=kinds)


@pytest.mark.parametrize("device", ENGINES)
@pytest.mark.parametrize(("health", "gain"), [(100, 5), (8, 2)])
def test_lifesteal_is_a_share_of_what_the_victim_really_lost(health, gain, device):
    with wh.Battle(bitten(health), device=device) as battle:
        result = battle.run(ticks=20)
        assert (battle.soldiers().health[0], result.sides["red"]["healed"]) == (40 + gain, gain)


def test_lifesteal_stops_at_full_health():
    assert soldiers_after(duel(club(50, lifesteal=1)), 20).health[0] == 100


@pytest.mark.parametrize("device", ENGINES)
@pytest.mark.parametrize(("apart", "expected"), [(29.9, 0), (30, 10)])
def test_nobody_is_shot_inside_the_minimum_range(apart, expected, device):
    assert lost(duel(gun(10, min_range=30), apart=apart), device=device) == [expected]


def test_an_engine_with_no_other_weapon_backs_off_until_it_can_shoot():
    kinds = {"engine": gun(10, min_range=20, ammo=2, interval=60), "dummy": DUMMY}
    staged = scenario(herd("red", "engine", 1, (0, 0)), holding("blue", "dummy", (14, 0)), kinds=kinds)
    soldiers = soldiers_after(staged, 200)
    assert soldiers.health[1] == 990 and 20 - 1 / 256 < 14 - soldiers.position[0, 0] < 22


@pytest.mark.parametrize("device", ENGINES)
def test_focus_finishes_off_one_man_before_the_next(device):
    def health_left(focus):
        kinds = {"gun": gun(25, ammo=12, interval=1, focus=focus), "dummy": {"damage": 0}}
        staged = scenario(holding("red", "gun", (0, 0)), holding("blue", "dummy", (20, 0), 9), kinds=kinds)
        return sorted(soldiers_after(staged, 260, device).health[1:])

    assert health_left(True) == [0] * 3 + [100] * 6
    assert health_left(False).count(0) < 3 and sum(health_left(False)) == 600


def test_focus_kills_more_with_the_same_volleys_and_does_not_waste_them_on_one_man():
    def kills(focus):
        kinds = {"gun": gun(25, ammo=8, interval=1, focus=focus), "dummy": {"damage": 0}}
        herds = holding("red", "gun", (-10, 0), 40), holding("blue", "dummy", (20, 0), 160)
        return sum(result.sides["blue"]["dead"] for result in results(scenario(*herds, kinds=kinds, time_limit=8), 4))

    assert kills(True) > 1.5 * kills(False) > 0


def test_allies_neither_fight_nor_stop_each_other_and_win_together():
    herds = herd("red", "man", 12, (-20, 0)), holding("green", "man", (-8, 0), 30), herd("blue", "man", 5, (30, 0))
    allied = scenario(*herds, sides={"red": {"team": "west"}, "green": {"team": "red"}})
    (result,) = results(allied, 1)
    assert (result.winner, result.reason) == ("west", "annihilation")
    assert all("blue" in (row["side"], row["victim_side"]) for row in result.kills)
    one_side = scenario(herds[0], herds[1] | {"side": "red"}, herds[2])
    assert np.array_equal(soldiers_after(allied, 300).position, soldiers_after(one_side, 300).position)
    assert soldiers_after(allied, 1).side.tolist() == [0] * 12 + [1] * 30 + [2] * 5
