"""Attackers go for whom they can reach, by the quickest way."""

import numpy as np
import pytest
from PIL import Image
from rules.watching import Stage, scenario

import warherd as wh


def sheep(stage, count, at):
    return stage.herd("blue", "sheep", count, at, order="hold")


def where_they_cross(frames, count):
    """Each man's y when he is first east of x = 0."""
    over = frames.x[:, :count] > 0
    assert over.any(axis=0).all(), "all should cross"
    return frames.y[over.argmax(axis=0), np.arange(count)]


@pytest.mark.parametrize(("ground", "degrees"), [("wall", 19), ("water", 250)])
def test_the_nearer_by_walking_is_attacked_first(ground, degrees):
    stage = Stage(degrees)
    herds = stage.herd("red", "runner", 20, (-8, 0)), sheep(stage, 4, (8, 0)), sheep(stage, 4, (-45, -10))
    frames = stage.watch(scenario(*herds, features=stage.barrier(ground, -2, 2, (45, 5))), 120, every=2)
    dead = frames.health <= 0
    assert dead[-1, 20:].all()
    assert dead[:, 24:].all(axis=1).argmax() < dead[:, 20:24].any(axis=1).argmax()


@pytest.mark.filterwarnings("ignore::warherd.BattleWarning")
@pytest.mark.parametrize("kind", ["runner", "horse"])
def test_bait_on_an_island_draws_nobody(kind):
    stage = Stage(128)
    moat = [stage.block("water", *rect) for rect in ((0, -7, 5, 7), (9, -7, 14, 7), (0, -7, 14, -2), (0, 2, 14, 7))]
    herds = stage.herd("red", kind, 16, (-10, 0)), sheep(stage, 12, (-20, 50)), sheep(stage, 1, (7, 0))
    frames = stage.watch(scenario(*herds, features=moat), 60, every=60)
    assert (frames.health[-1, 16:28] <= 0).all()


@pytest.mark.filterwarnings("ignore::warherd.BattleWarning")
@pytest.mark.parametrize(("kind", "gaps"), [("man", ()), ("ogre", ((0, 1.2),))])
def test_with_nobody_to_reach_they_stand_and_it_is_a_stalemate(kind, gaps):
    stage = Stage(72)
    herds = stage.herd("red", kind, 18, (-30, 10)), sheep(stage, 10, (20, -15))
    with wh.Battle(scenario(*herds, features=stage.barrier("water", -4, 4, *gaps)), device="cpu") as battle:
        battle.step(10 * 20)
        frames = stage.follow(battle, 20)
        result = battle.run()
    assert frames.moved.max() == 0
    assert (frames.state == wh.State.IDLE).all()
    assert result.reason == "stalemate"
    assert result.seconds < 80


def between_fords(stage, north, south, seed=1):
    herds = stage.herd("red", "runner", 24, (-14, 0)), stage.herd("blue", "post", 6, (14, 0), order="hold")
    river = stage.barrier("water", -3, 3, (north, 5), (south, 5))
    return stage.watch(scenario(*herds, features=river), 50, every=0.5, seed=seed)


@pytest.mark.parametrize(("degrees", "north", "south"), [(0, 22, -36), (83, 36, -22), (215, 25, -33)])
def test_the_nearer_ford_is_taken(degrees, north, south):
    crossings = where_they_cross(between_fords(Stage(degrees), north, south), 24)
    assert np.abs(crossings - min(north, south, key=abs)).max() < 3


@pytest.mark.parametrize("degrees", [0, 45, 169])
def test_nobody_dithers_between_two_fords_as_far_away(degrees, sized):
    for seed in range(sized(1, 20)):
        frames = between_fords(Stage(degrees), 30, -30, seed)
        toward = frames.y[:, :24] * np.sign(where_they_cross(frames, 24))
        given_up = np.maximum.accumulate(toward, axis=0) - toward
        before_the_bank = np.cumsum(frames.x[:, :24] > -3, axis=0) == 0
        assert given_up[before_the_bank].max() < 4


@pytest.mark.parametrize("order", ["attack", "move"])
def test_a_long_thin_forest_is_walked_round(order):
    stage = Stage(36)
    herds = [stage.herd("red", "runner", 6, (-45, 0), formation="square"), sheep(stage, 1, (55, 0))]
    if order == "move":
        herds = [stage.going("runner", 6, (-45, 0), (50, 0), formation="square")]
    # Through it takes as long as 150 m in the open, and round it is 105 m.
    frames = stage.watch(scenario(*herds, features=[stage.block("forest", -35, -7, 35, 7)]), 45, every=0.5)
    assert (frames.x[-1, :6] > 44).all()
    assert ((np.abs(frames.x) < 35) & (np.abs(frames.y) < 7))[:, :6].mean() < 0.15


def test_a_wide_shallow_forest_is_walked_through():
    stage = Stage(36)
    herds = stage.herd("red", "runner", 6, (-20, 0)), sheep(stage, 1, (20, 0))
    frames = stage.watch(scenario(*herds, features=[stage.block("forest", -4, -40, 4, 40)]), 25, every=0.5)
    assert np.abs(where_they_cross(frames, 6)).max() < 6


@pytest.mark.parametrize("wooded", [1, -1])
def test_of_two_gaps_the_open_one_is_taken(wooded):
    stage = Stage(301)
    features = stage.barrier("wall", -1, 1, (wooded * 14, 5), (-wooded * 18, 5))
    features.append(stage.block("forest", -20, wooded * 4, 20, wooded * 30))
    herds = stage.herd("red", "runner", 12, (-30, 0)), stage.herd("blue", "post", 3, (30, 0), order="hold")
    crossings = where_they_cross(stage.watch(scenario(*herds, features=features), 50, every=0.5), 12)
    assert (crossings * wooded < 0).all()


@pytest.mark.parametrize("degrees", [0, 20, 45, 70])
def test_a_big_body_gets_at_a_man_who_stands_against_the_far_side_of_a_rock(degrees):
    stage = Stage(degrees)
    for start in ((-5, -17), (3, -15), (-16, -4)):
        herds = stage.herd("red", "ogre", 1, start), stage.herd("blue", "sheep", 1, (0.1, 3.7), order="hold")
        frames = stage.watch(
            scenario(*herds, size=(80, 80), features=[stage.block("rock", -7, -3, 7, 3)]), 30, every=30
        )
        assert frames.health[-1, 1] <= 0


def test_a_steep_hill_on_a_bare_field_is_walked_round(tmp_path):
    from_top = np.hypot(*np.meshgrid(*[np.linspace(-60, 60, 121)] * 2))
    Image.fromarray((255 * (1 - from_top / 18).clip(0)).astype(np.uint8)).save(tmp_path / "hill.png")
    stage = Stage(25)
    herds = stage.herd("red", "runner", 12, (-30, 0)), stage.herd("blue", "sheep", 3, (30, 0), order="hold")
    hill = {"field": {"heightmap": "hill.png", "height": 30}, "folder": tmp_path}
    frames = stage.watch(scenario(*herds, size=(120, 120), **hill), 40)
    assert np.linalg.norm(frames.position, axis=2).min() > 10
    assert (frames.health[-1, 12:] <= 0).all()
