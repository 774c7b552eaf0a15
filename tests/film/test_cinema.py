"""`--camera cinema`, checked against the battle as it is fought again. Nothing here is drawn."""

import dataclasses
import warnings
from contextlib import closing
from functools import cache
from itertools import pairwise

import numpy as np
import pytest
from archive.battles import herd

import warherd as wh
from warherd._battle.checkpoint import opening_of
from warherd._characters.figures import built_in_model
from warherd._film.cinema import crowd
from warherd._film.cinema.beats import SLOWED
from warherd._film.footage import LiveFootage, RecordedFootage
from warherd._film.plan import Planner
from warherd._film.request import Output, Span
from warherd._render import Ground, Works
from warherd._render.scatter import Scatter
from warherd._scenario.scenario import compiled_of
from warherd._schema.scenery import Scene
from warherd._storage.recording import RecordingFile

FPS, SIZE = 20, (1280, 720)
LINES = wh.Scenario.from_dict(
    {
        "field": {"size": [120, 120]},
        "herds": [
            herd("a", "red", "swordsman", 240, -12, 0, width=40),
            herd("b", "blue", "swordsman", 240, 12, 0, width=40),
        ],
    }
)
CHARGE = wh.Scenario.from_dict(
    {
        "field": {"size": [200, 120]},
        "herds": [
            herd("horse", "red", "cavalry", 40, -50, 0, width=20),
            herd("foot", "blue", "swordsman", 150, 0, 0, width=30, order="hold"),
        ],
    }
)
GIANTS = wh.Scenario.from_dict(
    {
        "field": {"size": [120, 120]},
        "herds": [
            herd("a", "red", "giant", 12, -12, 0, width=12),
            herd("b", "blue", "swordsman", 400, 10, 0, width=40),
        ],
    }
)
WOOD = LINES.with_values({"field.features": [{"type": "forest", "rect": [-40, -40, 40, 40]}]})
ground_of = cache(lambda scenario: Ground(compiled_of(scenario).scenery))


def plan_of(
    footage, ground, recording=None, *, camera="cinema", name="a.mp4", size=SIZE, at=None, duration=None, speed=1
):
    output = Output.checked(name, size, FPS, None)
    planner = Planner(footage, 0, recording, output, Span.checked(output, at, duration, speed), camera)
    return planner.plan(ground, lambda share: None)


@cache
def planned(scenario, seed=1, **options):
    with closing(LiveFootage(opening_of(scenario, seed), "cpu")) as footage:
        return plan_of(footage, ground_of(scenario), **options)


@dataclasses.dataclass
class Moment:
    shot: object
    camera: object
    feet: np.ndarray
    standing: np.ndarray
    fell: np.ndarray  # since the moment before
    height: np.ndarray
    herd: np.ndarray

    def sees(self, man, size=SIZE):
        """His share of the picture's height; 0 unless he is well inside it, with his chest in the clear."""
        chest = self.feet[man] + (0, 0, 0.7 * self.height[man])
        *pixel, depth = self.camera.project(chest, size)
        if not (np.abs(np.divide(pixel, size) - 0.5) < 0.36).all():
            return 0
        others = self.standing & (np.arange(len(self.feet)) != man)
        if self.within(np.linspace(chest, self.camera.eye, 60), others, 0.17):
            return 0
        return self.height[man] * self.camera.focal(size) / depth / size[1]

    def within(self, points, men, girth):
        men = men & (np.abs(self.feet - points.mean(axis=0)) < np.ptp(points, axis=0) / 2 + 8).all(axis=1)
        offsets, height = points[:, None] - self.feet[men], self.height[men]
        is_level = (offsets[..., 2] > 0) & (offsets[..., 2] < height)
        return (is_level & (np.hypot(offsets[..., 0], offsets[..., 1]) < girth * height)).any()


def moments(scenario, plan, seed=1):
    """Every third frame of the film, with the soldiers as the engine has them."""
    scenery = compiled_of(scenario).scenery
    heights = crowd.builds_of(scenery)[:, 0]
    with wh.Battle(scenario, seed=seed, device="cpu") as battle:
        was_dead = None
        for frame in range(0, plan.frames, 3):
            if ticks := round(plan.second(frame) * 20) - battle.tick:
                battle.step(ticks)
            men = battle.soldiers()
            is_there, is_dead = men.presence == wh.Presence.ON_FIELD, men.state == wh.State.DEATH
            feet = np.column_stack([men.position, men.elevation])
            fell = is_there & is_dead & ~(is_dead if was_dead is None else was_dead)
            shot = next(each for each in reversed(plan.shots) if each.slot.start <= frame / FPS)
            yield Moment(shot, plan.camera(frame), feet, is_there & ~is_dead, fell, heights[men.herd], men.herd)
            was_dead = is_dead


def check_close_shots(scenario, seed, **options):
    plan, largest = planned(scenario, seed, **options), {}
    works = Works(compiled_of(scenario).scenery, ground_of(scenario))
    trees = Scatter(works.scenery, works.ground).rows[:, :4]
    trees = trees[np.abs(trees[:, :2]).max(axis=1) < 300]
    for now in moments(scenario, plan, seed):
        eye = np.array([now.camera.eye])
        assert not ((np.hypot(*(trees[:, :2] - eye[:, :2]).T) < 2) & (eye[0, 2] < trees[:, 2] + trees[:, 3])).any()
        assert not now.within(eye, now.standing, 0.4) and eye[0, 2] > ground_of(scenario).height(*eye[0, :2]) + 0.45
        assert eye[0, 2] > works.top(*eye[0, :2])
        if now.shot.topic in ("fall", "charge"):
            sizes = [now.sees(man) for man in np.flatnonzero(now.fell)]
            largest[now.shot.slot] = max([largest.get(now.shot.slot, 0), *sizes])
    assert min(largest.values()) > 0.27, largest.values()
    assert sum(slot.length for slot in largest) > 0.25 * plan.frames / FPS


@pytest.mark.parametrize(("scenario", "seed"), [(LINES, 1), (CHARGE, 1), (GIANTS, 3), (WOOD, 1)])
def test_somebody_is_seen_to_fall_in_each_close_shot(scenario, seed, sized):
    check_close_shots(scenario, seed, duration=sized(24 if scenario in (LINES, CHARGE) else 14, 24))


@pytest.mark.parametrize(
    ("name", "at"), [("clash", 0), ("encirclement", 18), ("longbows", 18), ("outbreak", 25), ("siege", 60)]
)
def test_and_so_in_the_built_in_scenarios(name, at, sized):
    for seed in sized([], [1, 2]) or pytest.skip("only at full size"):
        check_close_shots(wh.Scenario.load(name), seed, at=at, duration=30)


def test_the_cutting_varies_and_keeps_to_one_side_of_the_line():
    plan = planned(LINES, 1, duration=24)
    assert plan.shots[0].topic == plan.shots[-1].topic == "wide" and plan.frames == 24 * FPS
    assert all(before.slot.end == after.slot.start for before, after in pairwise(plan.shots))
    lengths = [shot.slot.length for shot in plan.shots]
    assert (
        min(lengths) >= 1.8 and max(lengths) < 6 and np.ptp(lengths) > 1 and len({shot.fov for shot in plan.shots}) > 3
    )
    # Red comes from the west, and the sun is in the south: so red is always on the left.
    assert all(plan.camera(frame).axes()[0][0] > 0 for frame in range(plan.frames))
    cuts = {int(np.ceil(shot.slot.start * FPS - 1e-9)) for shot in plan.shots}
    for frame in range(1, plan.frames):
        before, after = plan.camera(frame - 1), plan.camera(frame)
        turn = np.degrees(np.arccos(min(before.axes()[2] @ after.axes()[2], 1)))
        moved = np.linalg.norm(np.subtract(before.target, after.target)) / after.distance
        if frame in cuts:
            zoom = before.distance / before.focal(SIZE) / (after.distance / after.focal(SIZE))
            assert turn > 28 or not 0.62 < zoom < 1.6 or moved > 0.7
        else:
            assert turn * FPS < 4 and moved * FPS < 0.4 and before.eye != after.eye


@pytest.mark.parametrize("speed", [1, 0.5])
def test_it_slows_down_as_a_charge_lands_and_keeps_its_length(speed):
    plan = planned(CHARGE, 1, duration=24) if speed == 1 else planned(CHARGE, 1, duration=24, speed=speed)
    seconds = np.array([plan.second(frame) for frame in range(plan.frames)])
    rates = np.diff(seconds) * FPS / speed
    assert plan.frames == 24 * FPS and rates[[0, -1]] == pytest.approx(1) and rates.min() == pytest.approx(SLOWED)
    assert np.abs(np.diff(rates)).max() < 0.2
    with wh.Battle(CHARGE, seed=1, device="cpu") as battle:
        while (battle.soldiers().state[:40] == wh.State.ATTACK).sum() < 3:
            battle.step(1)
        assert np.interp(battle.seconds, seconds[1:], rates) < 0.5


def test_a_recording_s_end_is_respected_and_slow_motion_may_fill_the_film(tmp_path):
    with wh.Battle(CHARGE, seed=1, device="cpu") as battle:
        battle.run(ticks=200, record=tmp_path / "a.recording")
    with RecordingFile(tmp_path / "a.recording") as recording:
        given = RecordedFootage(recording), ground_of(CHARGE), recording
        with warnings.catch_warnings(action="error"):
            whole, filled = plan_of(*given), plan_of(*given, duration=11)
        with pytest.warns(wh.BattleWarning, match="ends at 10 s"):
            cut_short = plan_of(*given, duration=30)
    assert 12 * FPS < whole.frames == cut_short.frames and filled.frames == 11 * FPS
    assert 9.9 < whole.second(whole.frames - 1) <= 10 and whole.last_tick == 200


@pytest.mark.parametrize("friends", [0, 60])
def test_it_stays_with_a_hero(friends):
    herds = [herd("hero", "red", "hero", 1, -8, 0), herd("mob", "blue", "swordsman", 300, 8, 0, formation="mob")]
    herds += [herd("friends", "red", "swordsman", friends, -8, 14)] * bool(friends)
    kinds = {"hero": {"base": "swordsman", "health": 30000, "damage": 500, "attack_interval": 0.6, "hit_chance": 1}}
    scenario = wh.Scenario.from_dict({"field": {"size": [120, 120]}, "kinds": kinds, "herds": herds})
    sizes = np.array([now.sees(0) for now in moments(scenario, planned(scenario, duration=14))])
    assert np.mean(sizes > 0.2) > 0.5


@pytest.mark.parametrize(
    "options",
    [
        {"name": "a.png", "at": 9},
        {"at": 9, "duration": 0.001},
        {"at": 9, "duration": 1},
        {"at": 9, "duration": 4, "speed": 0.05},
        {"at": 9, "duration": 4, "size": (540, 960)},
    ],
)
def test_a_short_film_goes_straight_to_a_fall_and_a_still_to_a_fall_or_a_blow(options):
    (shot,) = planned(LINES, **options).shots
    assert shot.topic == "fall" or (shot.topic == "blows" and shot.slot.length < 0.1)


def test_a_time_lapse_stays_wide():
    plan = planned(LINES, duration=8, speed=6)
    assert {shot.topic for shot in plan.shots} == {"wide"} and plan.frames == 8 * FPS


@pytest.mark.parametrize(
    ("kind", "more"), [("man", {}), ("man", {"arrives": 5}), ("man", {"order": "hold"}), ("archer", {"order": "hold"})]
)
def test_two_men_are_in_the_picture_whatever_they_do(kind, more):
    herds = [herd("a", "red", kind, 1, -5, 0, **more), herd("b", "blue", kind, 1, 5, 0, **more)]
    scenario = wh.Scenario.from_dict({"field": {"size": [60, 60]}, "kinds": {"man": {"damage": 40}}, "herds": herds})
    plan = planned(scenario, duration=10)
    with wh.Battle(scenario, seed=1, device="cpu") as battle:
        for frame in range(0, plan.frames, 10):
            places = np.column_stack([battle.soldiers().position, [1, 1]])
            assert (np.abs(plan.camera(frame).project(places, SIZE)[:, :2] / SIZE - 0.5) < 0.5).all(axis=1).any()
            battle.step(10)


@pytest.mark.parametrize("seed", [1, 2])
def test_the_one_fall_of_a_duel_is_seen(seed):
    herds = [herd("a", "red", "swordsman", 1, -3, 0), herd("b", "blue", "swordsman", 1, 3, 0)]
    scenario = wh.Scenario.from_dict({"field": {"size": [60, 60]}, "herds": herds})
    falls = (now for now in moments(scenario, planned(scenario, seed), seed) if now.fell.any())
    now = next(falls)
    assert now.sees(now.fell.argmax()) > 0.27


def test_the_footage_is_run_through_twice_and_little_of_it_is_held(monkeypatch):
    monkeypatch.setattr(crowd, "_MOST_MEN", 100)
    asked, sizes, build = [], [], crowd.Crowd
    monkeypatch.setattr(crowd, "Crowd", lambda **parts: sizes.append(len(parts["herd"])) or build(**parts))
    with closing(LiveFootage(opening_of(LINES, 1), "cpu")) as footage:
        frame = footage.frame
        monkeypatch.setattr(footage, "frame", lambda tick: asked.append(tick) or frame(tick))
        plan_of(footage, ground_of(LINES), duration=10)
    assert (np.diff(asked) < 0).sum() == 1 and 100 <= max(sizes) < 250


@pytest.mark.parametrize("camera", ["auto", "cinema"])
def test_both_directors_mind_the_sun_and_the_fog(camera):
    openings = []
    with closing(LiveFootage(opening_of(LINES, 1), "cpu")) as footage:
        for scene in Scene(7.5), Scene(18.5), Scene(weather="fog"):
            footage.scenery = dataclasses.replace(footage.scenery, scene=scene)
            openings.append(plan_of(footage, ground_of(LINES), camera=camera, size=(300, 900), duration=6).camera(0))
    morning, evening, foggy = openings
    assert morning.axes()[2][0] < 0 < evening.axes()[2][0]
    assert foggy.distance < 60


@pytest.mark.parametrize("name", crowd.BUILDS)
def test_the_director_knows_how_tall_the_figures_are(name):
    assert crowd.BUILDS[name][0] == pytest.approx(built_in_model(name).height)


def test_a_charge_strikes_home_in_a_low_shot():
    [slowed] = [each for each in planned(CHARGE, 1, duration=24).shots if each.topic in ("charge", "meeting")]
    assert slowed.pitch < 12 and slowed.slot.length > 2 * np.ptp(slowed.slot.span)
