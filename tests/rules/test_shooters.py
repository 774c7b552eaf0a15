"""Shooters take whom they can hit, spread their shots, and make room for each other."""

import numpy as np
import pytest
from PIL import Image
from rules.watching import ENDLESS, Stage, scenario

AMMO = 50
BOW = {"range": 70, "damage": 10, "hit_chance": 1, "interval": 2, "ammo": AMMO, "speed": 50}
KINDS = {
    "bowman": {"speed": 2, "ranged": BOW},
    "sniper": {"ranged": BOW | {"damage": 100, "ammo": 1}},
}


def posts(stage, count, at):
    return stage.herd("blue", "post", count, at, order="hold")


@pytest.mark.parametrize("order", ["hold", "attack"])
def test_a_nearer_enemy_behind_a_rock_does_not_stop_them_shooting(order):
    stage = Stage(143)
    herds = stage.herd("red", "bowman", 18, (0, 0), order=order, facing=0), posts(stage, 20, (50, 0))
    herds += (posts(stage, 3, (0, -21)),)
    frames = stage.watch(scenario(*herds, kinds=KINDS, features=[stage.block("rock", -9, -18, 9, -14)]), 20, every=20)
    assert (AMMO - frames.ammo[-1, :18]).min() >= 8
    assert (ENDLESS - frames.health[-1, 18:38]).sum() >= 0.7 * 18 * 10 * BOW["damage"]


@pytest.mark.parametrize("far", [(55, 0), (-20, 50)])
def test_a_volley_is_not_spent_on_the_nearest_two(far):
    stage = Stage(21)
    herds = stage.herd("red", "sniper", 60, (0, 0), order="hold", facing=0), stage.herd("blue", "sheep", 2, (12, 3))
    herds += (stage.herd("blue", "sheep", 80, far, order="hold"),)
    frames = stage.watch(scenario(*herds, kinds=KINDS), 6, every=6)
    # Sixty shots at random among 82 would kill 43.
    assert (frames.health[-1, 60:] <= 0).sum() >= 27


@pytest.mark.parametrize(
    ("count", "shape"), [(90, {"width": 3}), (120, {"formation": "mob"}), (150, {"formation": "circle"})], ids=str
)
def test_all_get_to_shoot_however_they_came_to_a_halt(count, shape):
    stage = Stage(238)
    herds = stage.herd("red", "bowman", count, (-50, 0), **shape), posts(stage, 8, (55, 0))
    frames = stage.watch(scenario(*herds, kinds=KINDS), 70, every=10)
    assert (frames.ammo[-1, :count] < frames.ammo[-2, :count]).mean() >= 0.95


def test_all_get_to_shoot_after_filing_through_a_gate():
    stage = Stage(12)
    herds = stage.herd("red", "bowman", 60, (-32, 12)), posts(stage, 8, (45, 0))
    frames = stage.watch(scenario(*herds, kinds=KINDS, features=stage.barrier("wall", -22, -20, (0, 3))), 80, every=10)
    assert (frames.ammo[-1, :60] < frames.ammo[-2, :60]).mean() >= 0.95


def over_a_ridge(folder, height, crest):
    """Wounds from 30 s of shots over 60 m. They rise 15 m at most, and 6 m by the time that they have flown 7."""
    north = np.linspace(50, -50, 101)
    greys = np.interp(north, [crest - 5, crest - 1, crest + 1, crest + 5], [0, 255, 255, 0])
    Image.fromarray(greys.astype(np.uint8)[:, None]).save(folder / "ridge.png")
    stage = Stage(90)
    herds = stage.herd("red", "bowman", 8, (-30, 0), order="hold", width=8), posts(stage, 4, (30, 0))
    field = {"heightmap": "ridge.png", "height": height}
    frames = stage.watch(scenario(*herds, kinds=KINDS, size=(100, 100), field=field, folder=folder), 30, every=30)
    return (ENDLESS - frames.health[-1, 8:]).sum() / BOW["damage"]


@pytest.mark.parametrize(("height", "crest"), [(22, 0), (11, -23), (11, 23)])
def test_a_ridge_stops_shots_that_could_not_arc_over_it(tmp_path, height, crest):
    assert over_a_ridge(tmp_path, height, crest) == 0


@pytest.mark.parametrize(("height", "crest"), [(3, 0), (11, 0), (2, 23)])
def test_shots_arc_over_a_lower_one(tmp_path, height, crest):
    assert over_a_ridge(tmp_path, height, crest) >= 100


@pytest.mark.parametrize(
    ("enemy", "walls"), [(68, []), (30, [(14, -9, 15, 9)])], ids=["barely in range", "behind a wall"]
)
def test_those_who_cannot_cross_a_river_find_somewhere_to_shoot_from(enemy, walls):
    stage = Stage(33)
    ground = stage.barrier("water", 0, 10) + [stage.block("wall", *wall) for wall in walls]
    herds = stage.herd("red", "bowman", 12, (-25, 0)), posts(stage, 1, (enemy, 0))
    frames = stage.watch(scenario(*herds, kinds=KINDS, features=ground), 50, every=10)
    assert (frames.ammo[-1, :12] < frames.ammo[-2, :12]).all()


def test_the_first_on_a_causeway_step_up_for_the_rest():
    stage = Stage(170)
    herds = stage.herd("red", "bowman", 40, (-55, 0)), posts(stage, 4, (60, 0))
    frames = stage.watch(scenario(*herds, kinds=KINDS, features=stage.barrier("water", -45, 50, (0, 2))), 80, every=10)
    assert (frames.ammo[-1, :40] < frames.ammo[-2, :40]).mean() >= 0.95
