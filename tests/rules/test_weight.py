"""Enemies push by mass and by the ranks behind."""

import numpy as np
import pytest
from rules.watching import ENDLESS, Stage, distances, scenario, to_nearest_comrade
from staging import herd, inside, win_share

import warherd as wh

KINDS = {"heavy": {"health": ENDLESS, "mass": 5}}


def ground_gained(red, red_ranks, blue_ranks):
    """How far red moves the line of contact in a lane, from when the fronts have met."""
    stage, count = Stage(41), 8 * red_ranks
    herds = (
        stage.herd("red", red, count, (-1.5 - 0.525 * red_ranks, 0), width=8),
        stage.herd("blue", "tough", 8 * blue_ranks, (1.5 + 0.525 * blue_ranks, 0), width=8),
    )
    x = stage.watch(scenario(*herds, kinds=KINDS, features=stage.lane(9, 140)), 45, every=5).x
    front = np.sort(x[:, :count], axis=1)[:, -8:].mean(axis=1)
    return front[-1] - front[1]


def test_the_deeper_column_gains_ground():
    assert ground_gained("tough", 16, 3) > 2
    assert ground_gained("tough", 3, 16) < -2


def test_heavier_men_gain_ground():
    assert ground_gained("heavy", 4, 4) > 2


def test_equal_columns_hold_each_other():
    assert abs(ground_gained("tough", 8, 8)) < 2


def test_a_single_rank_is_no_match_for_as_many_in_a_block(sized):
    stage = Stage(63)
    herds = stage.herd("red", "spearman", 54, (-10, 0), width=54), stage.herd("blue", "spearman", 54, (10, 0), width=11)
    assert win_share(scenario(*herds, size=(300, 300)), "red", sized(16, 200)) <= 0.5


def test_a_front_bends_where_a_column_strikes_it():
    stage = Stage(152)
    line = stage.herd("blue", "tough", 120, (2, 0), width=40, order="hold", facing=180)
    frames = stage.watch(scenario(line, stage.herd("red", "tough", 160, (-14, 0), width=8)), 25, every=25)
    pushed, across = (frames.x[-1] - frames.x[0])[:120], np.abs(frames.y[0, :120])
    assert pushed[across < 3].mean() > pushed[across > 15].mean() + 1


@pytest.mark.parametrize("degrees", [0, 75])
def test_a_charge_ploughs_in(degrees):
    def depth_reached(run_up):
        stage = Stage(degrees)
        foot = stage.herd("blue", "foot", 160, (4.5 * 1.05, 0), width=16, order="hold", facing=180)
        horse = stage.herd("red", "cavalry", 5, (-run_up, 0), width=5)
        kinds = {"foot": {"base": "swordsman", "health": ENDLESS, "damage": 0, "morale": False}}
        x = stage.watch(scenario(foot, horse, kinds=kinds), 10, every=0.25).x[:, 160:].mean(axis=1)
        contact = np.argmax(x > -2.2)
        return x[contact + 12]

    assert depth_reached(35) > 0, "within 3 s they should be past where the first rank stood"
    assert depth_reached(35) > depth_reached(2) + 0.5


@pytest.mark.parametrize(("ground", "degrees"), [("wall", 0), ("wall", 37), ("water", 110), ("rock", 225)])
@pytest.mark.parametrize(("kind", "count"), [("heavy", 120), ("cavalry", 30)])
def test_nobody_is_pushed_into_an_obstacle(ground, degrees, kind, count):
    stage = Stage(degrees)
    pinned = stage.herd("blue", "tough", 24, (-3, 0), width=12, order="hold", facing=180)
    pushing = stage.herd("red", kind, count, (-20, 0), formation="square")
    staged = scenario(pinned, pushing, kinds=KINDS | {"tough": {"health": ENDLESS, "damage": 0}})
    frames = stage.watch(staged.with_values({"field.features": stage.barrier(ground, 0, 0.3)}), 30, every=0.25)
    assert frames.x[:, :24].max() > frames.x[0, :24].max() + 0.5, "they should have been driven back"
    assert frames.x.max() < 0


def test_nobody_is_pushed_off_the_field():
    pinned = herd("blue", "tough", 16, (26, 16), formation="square", order="hold")
    staged = scenario(pinned, herd("red", "heavy", 120, (12, 6), formation="square"), kinds=KINDS, size=(60, 40))
    with wh.Battle(staged, device="cpu") as battle:
        frames = Stage().follow(battle, 40, every=0.25)
        assert (battle.soldiers().presence == wh.Presence.ON_FIELD).all()
    assert frames.moved[-1, :16].mean() > 0.5, "they should have been driven back"
    assert inside(frames.position.reshape(-1, 2), (-30.001, -20.001, 30.001, 20.001)).all()


@pytest.mark.parametrize("degrees", [0, 49])
def test_attackers_keep_rough_ranks_and_room_to_swing(degrees):
    stage = Stage(degrees)
    herds = stage.herd("red", "tough", 192, (-10, 0), width=24), stage.herd("blue", "tough", 192, (10, 0), width=24)
    frames = stage.watch(scenario(*herds), 30, every=30)
    start, end = frames.position[:, :192]
    assert (distances(end, frames.position[-1, 192:]).min(axis=1) < 1.75).sum() >= 20, "the fronts should have met"
    # Bodies touch at 0.7 m, and ranks are drawn up at 1.05.
    assert np.median(to_nearest_comrade(end)) > 0.8
    assert np.corrcoef(start[:, 1], end[:, 1])[0, 1] > 0.9
    assert np.corrcoef(start[:, 0], end[:, 0])[0, 1] > 0.7
