"""Friends give way to each other, and whoever fits a gap gets through it."""

import numpy as np
import pytest
from rules.watching import Stage, flickers, jitters, scenario

import warherd as wh


@pytest.mark.parametrize(("degrees", "width", "other"), [(33, 4, "runner"), (90, 2.5, "man"), (161, 5, "horse")])
def test_columns_pass_each_other_on_a_bridge(degrees, width, other, sized):
    stage = Stage(degrees, (1.3, -0.6))
    herds = stage.going("man", 70, (-18, 0), (36, 0)), stage.going(other, 30, (25, 0), (-36, 0))
    staged = scenario(*herds, features=stage.barrier("water", -8, 8, (0, width)))
    for seed in range(sized(1, 20)):
        x = stage.watch(staged, 180, every=180, seed=seed).x[-1]
        assert (x[:70] > 28).all()
        assert (x[70:] < -28).all()


@pytest.mark.parametrize(("kind", "count"), [("man", 45), ("horse", 16), ("ogre", 4)])
def test_guards_in_a_gate_let_friends_through_and_go_back_to_their_places(kind, count, sized):
    stage = Stage(57)
    guards = stage.herd("red", "man", 15, (0, 0), order="hold", facing=0, width=5)
    gate = stage.barrier("wall", -2, 2, (0, 5.6))
    staged = scenario(guards, stage.going(kind, count, (-22, 0), (28, 0)), features=gate)
    for seed in range(sized(1, 20)):
        frames = stage.watch(staged, 120, every=120, seed=seed)
        assert (frames.x[-1, 15:] > 18).all()
        assert frames.moved[-1, :15].max() < 0.5
        assert frames.direction[-1, :15, 0].min() > 0.9


def test_a_herd_marches_through_friends_who_fill_a_lane_and_leaves_them_as_they_were():
    stage = Stage(200)
    resting = stage.herd("red", "man", 120, (0, 0), order="hold", facing=180, width=14, spacing=0.85)
    staged = scenario(resting, stage.going("runner", 60, (-20, 0), (25, 0)), features=stage.lane(12, 30))
    frames = stage.watch(staged, 90, every=90)
    assert (frames.x[-1, 120:] > 20).all()
    assert frames.moved[-1, :120].max() < 0.5


def test_horse_overtakes_slow_foot_in_a_lane(sized):
    stage = Stage(24)
    foot = stage.going("plodder", 48, (-30, 0), (55, 0), width=6)
    horse = stage.going("horse", 6, (-48, 0), (70, 0), width=2)
    staged = scenario(foot, horse, kinds={"plodder": {"speed": 0.8}}, features=stage.lane(7, 120))
    for seed in range(sized(1, 20)):
        x = stage.watch(staged, 50, every=50, seed=seed).x[-1]
        assert x[48:].min() > x[:48].max() + 10


@pytest.mark.parametrize(
    ("kind", "count", "width", "degrees"), [("ogre", 14, 3, 0), ("ogre", 14, 4.6, 38), ("horse", 30, 2, 71)]
)
def test_big_bodies_do_not_jam_a_gap_that_fits_them(kind, count, width, degrees, sized):
    stage = Stage(degrees, (0.4, 0.9))
    staged = scenario(stage.going(kind, count, (-25, 6), (35, 0)), features=stage.barrier("rock", -5, 5, (0, width)))
    for seed in range(sized(1, 20)):
        assert (stage.watch(staged, 150, every=150, seed=seed).x[-1] > 20).all()


DOORS = [Stage(0, (0.13, 0.27)), Stage(27), Stage(45, (0.2, 0)), Stage(118, (-3.3, 1.9))]


def through_a_door(stage, kind):
    door = stage.barrier("wall", 0, 0.5, (0, 1))
    staged = scenario(stage.going(kind, 20, (-12, 3), (15, 0)), size=(70, 70), features=door)
    return stage.watch(staged, 100, every=100).x[-1] > 0.5


@pytest.mark.parametrize("stage", DOORS, ids=str)
def test_a_door_of_one_metre_admits_a_body_as_wide_as_a_swordsmans(stage):
    assert through_a_door(stage, "man").all()


@pytest.mark.filterwarnings("ignore::warherd.BattleWarning")
@pytest.mark.parametrize("stage", DOORS, ids=str)
def test_a_door_of_one_metre_stops_a_horse(stage):
    assert not through_a_door(stage, "horse").any()


@pytest.mark.parametrize(("kind", "door"), [("horse", 1), ("ogre", 1.8)])
def test_those_too_big_for_the_door_go_round_by_the_gate(kind, door):
    stage = Stage(14)
    wall = stage.barrier("wall", 0, 1, (0, door), (30, 6))
    frames = stage.watch(scenario(stage.going(kind, 6, (-15, 0), (20, 0)), features=wall), 90, every=0.5)
    assert (frames.x[-1] > 12).all()
    assert (frames.y.max(axis=0) > 25).all()


@pytest.mark.parametrize(("kind", "count", "width"), [("man", 250, 3), ("horse", 90, 3.5)])
def test_a_queue_neither_flickers_nor_jitters(kind, count, width):
    stage = Stage(66)
    staged = scenario(stage.going(kind, count, (-16, 0), (45, 0)), features=stage.barrier("water", -3, 3, (0, width)))
    with wh.Battle(staged, device="cpu") as battle:
        battle.step(160 if kind == "horse" else 400)
        frames = stage.follow(battle, 10, every=0.05)
    waiting = frames.x[0] < -3
    assert waiting.sum() > count / 4
    assert (frames.x[-1, waiting] > -3).any(), "the queue should be moving"
    assert flickers(frames)[waiting].mean() < 1
    assert jitters(frames)[waiting].mean() < 2


def test_herds_that_have_crossed_come_to_a_dead_stop():
    stage = Stage(305)
    herds = stage.going("man", 50, (-14, 0), (20, 0)), stage.going("man", 50, (14, 0), (-20, 0))
    with wh.Battle(scenario(*herds, features=stage.barrier("wall", -1, 1, (0, 4))), device="cpu") as battle:
        battle.step(120 * 20)
        frames = stage.follow(battle, 2, every=0.05)
    assert (frames.x[0] * np.repeat([1, -1], 50) > 15).all()
    assert frames.moved.max() == 0
    assert (frames.state == wh.State.IDLE).all()


@pytest.mark.parametrize(("kind", "count"), [("horse", 20), ("runner", 70)])
def test_two_herds_that_are_sent_to_one_spot_come_to_rest(kind, count):
    stage = Stage(62)
    staged = scenario(stage.going(kind, count, (-25, 0), (0, 0)), stage.going("man", 60, (20, 10), (0.3, 0)))
    with wh.Battle(staged, device="cpu") as battle:
        battle.step(60 * 20)
        frames = stage.follow(battle, 5, every=0.05)
    assert np.linalg.norm(frames.position[0], axis=1).max() < 16
    assert frames.moved.max() == 0
