"""Routers run from danger toward open ground, and only those who have suffered rout."""

import numpy as np
import pytest
from rules.watching import ENDLESS, Stage, scenario, to_nearest_comrade

KINDS = {
    "timid": {"morale": 10, "speed": 2.5},
    "frail": {"morale": 1},
    "pike": {"health": ENDLESS, "damage": 100, "reach": 2, "speed": 0},
    "sniper": {"speed": 0, "ranged": {"range": 45, "damage": 100, "hit_chance": 1, "ammo": 20, "interval": 0.05}},
}


def broken(stage, *others, seconds, features=(), seed=1):
    """A hundred who lose a fifth at once to a man in the west, and so rout for good."""
    timid = stage.herd("red", "timid", 100, (0, 0), order="hold", formation="square", facing=180)
    sniper = stage.herd("blue", "sniper", 1, (-12, 0), order="hold")
    staged = scenario(timid, sniper, *others, kinds=KINDS, size=(300, 300), features=features)
    frames = stage.watch(staged, seconds, seed=seed)
    routers = np.flatnonzero(frames.health[3, :100] > 0)
    assert frames.routing[3, routers].all()
    return frames, routers


def pikes(stage, at, facing, count=40):
    return stage.herd("blue", "pike", count, at, order="hold", facing=facing, width=count)


@pytest.mark.parametrize("degrees", [0, 58])
def test_routers_scatter_away_from_the_enemy(degrees):
    frames, routers = broken(Stage(degrees), seconds=20)
    assert (frames.x[-1, routers] > frames.x[0, routers] + 10).mean() > 0.9
    # Ranks would keep their breadth and their spacing.
    assert frames.y[-1, routers].std() > 1.5 * frames.y[0, routers].std()
    assert np.median(to_nearest_comrade(frames.position[-1, routers])) > 1.2


@pytest.mark.parametrize("degrees", [25, 270])
def test_routers_do_not_run_onto_the_pikes_behind_them(degrees, sized):
    stage = Stage(degrees)
    for seed in range(sized(1, 20)):
        frames, routers = broken(stage, pikes(stage, (30, 0), 180), seconds=40, seed=seed)
        assert ((frames.health[-1, routers] > 0) & (frames.moved[-1, routers] > 35)).mean() > 0.8


def test_routers_leave_by_the_one_open_side():
    stage = Stage(140)
    box = pikes(stage, (24, 0), 180), pikes(stage, (-24, 0), 0), pikes(stage, (0, -24), 90)
    frames, routers = broken(stage, *box, seconds=40)
    assert ((frames.health[-1, routers] > 0) & (frames.y[-1, routers] > 25)).mean() > 0.7


def test_routers_take_a_dead_end_rather_than_run_at_the_enemy():
    stage = Stage(215)
    pocket = [*stage.lane(16, 80), stage.block("wall", 38, -10, 40, 10)]
    frames, routers = broken(stage, seconds=12, features=pocket)
    assert (frames.x[-1, routers] > frames.x[0, routers] + 10).mean() > 0.9


def test_routers_run_along_a_river_and_do_not_crowd_its_bank():
    stage = Stage(77)
    frames, routers = broken(stage, seconds=40, features=stage.barrier("water", 14, 20))
    assert (frames.moved[-1, routers] > 35).mean() > 0.8


@pytest.mark.parametrize("at", [(0, 14), (25, 0)], ids=["beside", "in their path"])
def test_a_herd_that_is_unhurt_does_not_rout_with_its_friends(at):
    stage = Stage(33)
    # They come on only when the sniper has spent his shots.
    frames, _ = broken(stage, stage.herd("red", "frail", 12, at, order="hold", arrives=2), seconds=30)
    assert (frames.health[-1, 101:] == 100).all()
    assert not frames.routing[:, 101:].any()
