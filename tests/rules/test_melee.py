"""Pursuers land their blows, holders defend themselves, and nobody twitches."""

import pytest
from rules.watching import ENDLESS, Stage, flickers, jitters, scenario

import warherd as wh

# He strikes from where a man with the default reach cannot strike back.
KINDS = {"pike": {"reach": 3.5, "speed": 0, "damage": 5}}


@pytest.mark.parametrize(("kind", "speed"), [("man", 1.1), ("runner", 2.4), ("horse", 4), ("horse", 6)])
def test_a_pursuer_lands_his_blows(kind, speed):
    stage = Stage(47)
    quarry = stage.herd("blue", "quarry", 1, (-96, 0), order="withdraw", to=(190, 0), facing=0)
    kinds = {"quarry": {"health": ENDLESS, "speed": speed}}
    frames = stage.watch(scenario(quarry, stage.herd("red", kind, 1, (-100, 0)), kinds=kinds, size=(400, 400)), 40, 20)
    assert frames.x[2, 0] - frames.x[1, 0] > 5, "he should still be walking away"
    # In 20 s he could strike 20 blows of 25 at a man who stood.
    assert frames.health[1, 0] - frames.health[2, 0] >= 10 * 25


def test_horse_cuts_down_foot_who_walk_away():
    stage = Stage(260)
    foot = stage.herd("blue", "runner", 30, (-100, 0), order="withdraw", to=(140, 0), facing=0)
    frames = stage.watch(scenario(foot, stage.herd("red", "horse", 12, (-125, 0)), size=(300, 300)), 60, every=60)
    assert (frames.health[-1, :30] <= 0).mean() >= 0.8


def test_a_holder_is_unmoved_by_an_enemy_who_only_stands_near():
    stage = Stage(15)
    herds = (
        stage.herd("red", "man", 12, (0, 0), order="hold", width=12, facing=0),
        stage.herd("blue", "man", 3, (2.2, 0), order="hold", width=3),
    )
    frames = stage.watch(scenario(*herds), 20)
    assert frames.moved.max() == 0
    assert frames.health.min() == 100


@pytest.mark.parametrize("bearing", [0, 100, 180])
def test_a_holder_who_is_attacked_closes_and_then_returns(bearing):
    stage = Stage(bearing + 20)
    herds = (
        stage.herd("red", "tough", 1, (0, 0), order="hold", facing=-bearing),
        stage.herd("blue", "pike", 1, (3.8, 0)),
    )
    frames = stage.watch(scenario(*herds, kinds=KINDS), 25)
    assert frames.health[-1, 1] <= 0
    assert 2 < frames.moved[:, 0].max() < 4
    assert frames.moved[-1, 0] < 0.3
    assert frames.state[-1, 0] == wh.State.IDLE


def test_near_comrades_help_him_and_the_rest_keep_their_places():
    stage = Stage(333)
    rank = stage.herd("red", "tough", 41, (0, 0), order="hold", width=41, facing=0)
    staged = scenario(rank, stage.herd("blue", "pike", 1, (3.8, 0)), kinds={"pike": KINDS["pike"] | {"health": 700}})
    frames = stage.watch(staged, 45, every=0.5)
    assert frames.health[-1, 41] <= 0
    assert (frames.state[:, :41] == wh.State.ATTACK).any(axis=0).sum() >= 3
    assert frames.moved[:, :41][:, abs(frames.y[0, :41]) > 12].max() == 0
    assert frames.moved[-1, :41].max() < 0.3


def test_holders_are_not_drawn_away_by_one_who_strikes_and_runs():
    stage = Stage(80)
    herds = stage.herd("red", "tough", 10, (0, 0), order="hold", facing=0), stage.herd("blue", "tough", 1, (6, 0))
    orders = [{"time": 10, "herd": "blue-1", "order": "withdraw", "to": stage.point((60, 0))}]
    frames = stage.watch(scenario(*herds, orders=orders), 45)
    assert frames.health[-1, :10].min() < ENDLESS
    assert frames.moved[:, :10].max() < 8
    assert frames.moved[-1, :10].max() < 0.3


@pytest.mark.parametrize("reach", [2.5, 7])
@pytest.mark.parametrize("order", [{"order": "hold"}, {"order": "hold", "width": 3}, {"order": "move", "to": (1, 1)}])
def test_one_long_weapon_does_not_beat_a_herd_that_stands(reach, order):
    stage = Stage(196)
    herds = stage.herd("red", "lancer", 1, (-20, 2)), stage.herd("blue", "man", 12, (0, 0), order="hold")
    with wh.Battle(scenario(*herds, kinds={"lancer": {"reach": reach}}), device="cpu") as battle:
        battle.order("blue-1", **order)
        result = battle.run()
    assert result.winner == "blue"
    assert result.sides["blue"]["dead"] <= 2


def test_a_crowd_surrounds_one_man():
    stage = Stage(305)
    herds = stage.herd("red", "man", 50, (-15, 0)), stage.herd("blue", "post", 1, (0, 0), order="hold")
    frames = stage.watch(scenario(*herds), 40, every=40)
    assert (frames.x[-1, :50] > 0).sum() >= 8


@pytest.mark.parametrize(("count", "order"), [(120, "attack"), (30, "hold")])
def test_a_melee_neither_flickers_nor_jitters(count, order):
    stage = Stage(28)
    herds = stage.herd("red", "tough", 120, (-7, 0)), stage.herd("blue", "tough", count, (7, 0), order=order)
    with wh.Battle(scenario(*herds), device="cpu") as battle:
        battle.step(15 * 20)
        frames = stage.follow(battle, 10, every=0.05)
    assert (frames.health[-1] < frames.health[0]).sum() >= 10
    assert flickers(frames).mean() < 1
    assert jitters(frames).mean() < 2
    assert jitters(frames).max() < 20
