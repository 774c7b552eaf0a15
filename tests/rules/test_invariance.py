"""Where a battle stands, how it is turned and a hand's width of spacing do not matter."""

import bisect
import math

import numpy as np
import pytest
from rules.watching import Stage, scenario
from staging import results

FIELD = (600, 600)


def red_share(staged, seeds):
    winners = [result.winner for result in results(staged, seeds)]
    return winners.count("red") / (len(winners) - winners.count(None))


def errors(seeds):
    """3.5 standard errors of an even share."""
    return 3.5 * math.sqrt(0.25 / seeds)


@pytest.mark.parametrize("shift", [(1 / 256, 0), (3.25, -5.5), (-101 - 3 / 256, 64 + 37 / 256)])
def test_a_shifted_battle_is_the_same_battle(shift, sized):
    def watched(stage, seed):
        herds = (
            stage.herd("red", "spearman", 50, (-22, -9)),
            stage.herd("red", "cavalry", 8, (-40, 30), formation="wedge"),
            stage.herd("blue", "swordsman", 40, (19, 4.5)),
            stage.herd("blue", "zombie", 30, (30, 28), formation="mob"),
        )
        return stage.watch(scenario(*herds, size=FIELD), 40, seed=seed)

    for seed in range(sized(1, 10)):
        here, there = watched(Stage(), seed), watched(Stage(0, shift), seed)
        # Routers make for the field's edges, which have not moved.
        steady = np.cumsum(here.routing.any(axis=1)) == 0
        assert (here.health[steady][-1] <= 0).any(), "the comparison should take in some fighting"
        np.testing.assert_array_equal(there.position[steady], here.position[steady])
        np.testing.assert_array_equal(there.health[steady], here.health[steady])


def test_an_even_fight_stays_even_when_it_is_turned(sized):
    def staged(zombies, stage):
        herds = stage.herd("red", "cavalry", 5, (-16, 0)), stage.herd("blue", "zombie", zombies, (16, 0))
        return scenario(*herds, size=FIELD)

    even = 10 + bisect.bisect(range(10, 138), False, key=lambda count: red_share(staged(count, Stage(8)), 9) < 0.5)
    seeds = sized(100, 400)
    stages = Stage(), Stage(29, (2.7, 1.1)), Stage(135, (-4, 3.3)), Stage(281, (40, -77))
    shares = np.array([red_share(staged(even, stage), seeds) for stage in stages])
    assert 0.1 < shares.mean() < 0.9, "only a close fight would show a bias"
    assert np.abs(shares - shares.mean()).max() <= errors(seeds), shares


@pytest.mark.parametrize("stage", [Stage(31, (2.3, -1.4)), Stage(107, (-3.1, 5.2))], ids=str)
def test_mixed_armies_that_mirror_each_other_off_the_axes_are_even(stage, sized):
    herds = [
        stage.herd(side, kind, count, (way * x, way * y))
        for side, way in (("red", -1), ("blue", 1))
        for kind, count, x, y in (("cavalry", 7, 19, 0), ("swordsman", 8, 27, 3))
    ]
    seeds = sized(150, 1000)
    assert red_share(scenario(*herds, size=FIELD), seeds) == pytest.approx(0.5, abs=errors(seeds))


@pytest.mark.parametrize("spacing", [0.93, 1.17])
def test_a_hand_of_spacing_does_not_decide_a_fight(spacing, sized):
    stage = Stage(90)
    herds = stage.herd("red", "man", 48, (-8, 0), spacing=spacing), stage.herd("blue", "man", 48, (8, 0))
    assert 0.15 <= red_share(scenario(*herds, kinds={"man": {"hit_chance": 0.6}}), sized(60, 300)) <= 0.85


@pytest.mark.parametrize("stage", [Stage(0, (0, 3)), Stage(11), Stage(52, (5, -2)), Stage(199, (-3, 1))], ids=str)
def test_attackers_march_straight_at_a_distant_enemy(stage):
    herds = stage.herd("red", "runner", 36, (-55, 0)), stage.herd("blue", "post", 36, (55, 0), order="hold")
    frames = stage.watch(scenario(*herds), 30)
    x, y = frames.x[:, :36].mean(axis=1), frames.y[:, :36].mean(axis=1)
    assert x[-1] > 15
    assert np.abs(y).max() < 1
    assert np.degrees(np.abs(np.arctan2(np.diff(y), np.diff(x)))).max() < 5


@pytest.mark.parametrize("spacing", [2.05, 2.15])
def test_five_centimetres_of_spacing_do_not_decide_a_cavalry_fight(spacing, sized):
    stage, seeds = Stage(37), sized(100, 1000)
    herds = stage.herd("red", "cavalry", 20, (-12, 0), spacing=spacing), stage.herd("blue", "cavalry", 20, (12, 0))
    assert red_share(scenario(*herds), seeds) == pytest.approx(0.5, abs=0.2)
