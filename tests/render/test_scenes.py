"""The hour, the weather and the ground."""

import dataclasses
import datetime
import itertools
from typing import get_args

import numpy as np
import pytest
from render.pixels import changed, hue_mask
from render.staging import block, frame, rect, scenery, soldiers
from render.stored import assert_as_stored

import warherd as wh
from warherd._api.recording import file_of
from warherd._render import Camera, Ground
from warherd._render.hill_shade import hill_shade
from warherd._render.light import light_of
from warherd._scenario.scenario import compiled_of
from warherd._schema.enums import State
from warherd._schema.scenery import Scene, Soil, Weather

SIZE = (256, 144)
CAMERA = Camera.orbit((0, 0, 1), 30, facing=70, pitch=14)
ARMIES = frame(soldiers(block((-7, 0), 8, 12)), soldiers(block((7, 0), 8, 12), herd=1, facing=180))
TINY = {"herds": [{"side": side, "kind": "swordsman", "count": 4, "at": [x, 0]} for side, x in (("a", -3), ("b", 3))]}


def staged(**scene):
    return dataclasses.replace(scenery([96, 96]), scene=Scene(**scene))


@pytest.fixture(scope="module")
def stormy_night(gpu, with_signposts):
    with with_signposts(gpu, staged(time_of_day=23, weather="rain", ground="sand", blood=True), SIZE) as renderer:
        yield renderer


def test_a_scene_changes_no_battle_and_is_kept_in_a_recording(tmp_path):
    scene = {"time_of_day": "21:30", "weather": " Fog", "ground": "snow", "blood": True}
    with wh.Battle(wh.Scenario.from_dict(TINY), device="cpu") as battle:
        plain = battle.run()
    with wh.Battle(wh.Scenario.from_dict(TINY | {"scene": scene}), device="cpu") as battle:
        assert battle.run(record=tmp_path / "fog.recording").digest == plain.digest
    with wh.Recording.load(tmp_path / "fog.recording") as recording:
        assert file_of(recording).scenery.scene == Scene(21.5, "fog", "snow", True)


@pytest.mark.parametrize(("written", "hours"), [("9pm", 21), ("12:15 AM", 0.25), ("06:30:00", 6.5), ("24:00", 24)])
def test_an_hour_may_be_written_as_on_a_clock(written, hours):
    scenario = wh.Scenario.from_dict(TINY | {"scene": {"time_of_day": written}})
    assert compiled_of(scenario).scenery.scene.time_of_day == hours


def test_a_battle_that_has_begun_can_be_filmed_under_another_scene(tmp_path, monkeypatch):
    scenes = []

    def note(_, scenery, *rest, **options):
        scenes.append(scenery.scene)
        raise InterruptedError

    monkeypatch.setattr("warherd._film.render.Renderer", note)
    with wh.Battle(wh.Scenario.from_dict(TINY | {"scene": {"ground": "sand"}}), device="cpu") as battle:
        battle.run(ticks=5, record=tmp_path / "a.recording")
        for source in (battle, tmp_path / "a.recording"):
            with pytest.raises(InterruptedError):
                wh.render(source, tmp_path / "a.png", values={"scene.time_of_day": "23:00"})
        with pytest.raises(wh.InputError, match="seed: only a scenario's keys"):
            wh.render(battle, tmp_path / "a.png", values={"scene.blood": True, "seed": 2})
    assert scenes == [Scene(23, ground="sand")] * 2


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [
        ("time_of_day", 25, "at most 24"),
        *(("time_of_day", each, "21:30") for each in ("9:75", "night", "13 pm", datetime.time(21, 30))),
        ("weather", "rian", "rain"),
    ],
)
def test_a_wrong_scene_is_named(key, value, words):
    with pytest.raises(wh.InputError, match=f"scene.{key}.*{words}"):
        wh.Scenario.from_dict(TINY | {"scene": {key: value}})


def test_the_sun_crosses_the_south_and_the_light_fails_without_a_jump():
    lights = [light_of(Scene(hour)) for hour in np.arange(0, 24.01, 0.05)]
    morning, noon, evening = (light_of(Scene(hour)).sun for hour in (7, 13, 19))
    assert morning[0] > 0.8 and noon[1] < -0.5 and noon[2] > 0.8 and evening[0] < -0.8
    brightness = np.array([each.dim.mean() for each in lights])
    assert np.abs(np.diff(brightness)).max() < 0.06
    assert 0.3 < brightness[0] == brightness[-1] < 0.5 * brightness.max()
    assert [light_of(Scene(hour)).has_torches for hour in (0, 5, 8, 19, 20.5, None)] == [1, 1, 0, 0, 1, 0]


def test_a_hill_casts_a_shadow_as_long_as_the_sun_is_low():
    heights = np.zeros((121, 121), np.float32)
    heights[:, 18:23] = 20
    level = Ground(scenery([1], size=(240, 240), heights=heights)).levels[0]
    east = np.linspace(-level.half, level.half, level.cells + 1)
    for hour in (17.0, 19.0):
        sun = light_of(Scene(hour)).sun
        shaded = east[(hill_shade(level, sun)[level.cells // 2] > 127) & (east > -80)]
        assert shaded.max() + 78 == pytest.approx(level.heights.max() * -sun[0] / sun[2], abs=5)


def test_men_in_a_walls_shadow_are_darker(gpu, with_signposts, draw_as):
    camera = Camera.orbit((2, 0, 1), 9, facing=90, pitch=60)
    wall = dataclasses.replace(rect("wall", -3, -40, 0, 0), height=7)
    with with_signposts(gpu, scenery([1, 1], features=[wall]), SIZE) as renderer:
        draw_as(renderer, "mesh", alone=True)

        def brightness(north):
            moved = Camera(*((x, y + north, z) for x, y, z in (camera.eye, camera.target)))
            return renderer.picture(frame(soldiers((2, north))), moved)[..., :3].sum()

        assert brightness(-10) < 0.8 * brightness(20)


def test_the_night_can_be_read_and_torches_light_it(stormy_night):
    empty, lit = (stormy_night.picture(each, CAMERA)[..., :3].astype(int) for each in (frame(), ARMIES))
    ground = empty[100:].mean(axis=(0, 1))
    assert 25 < ground.mean() < 90
    assert hue_mask(lit, (0.8, 0, 0)).sum() > 50
    before_them = (lit - empty)[98:, :, :]
    assert (before_them[..., 0] > before_them[..., 2] + 15).sum() > 300


def test_rain_falls_with_the_battles_time_and_a_seek_shows_the_same(stormy_night):
    def at(tick):
        return stormy_night.picture(frame(tick=tick), CAMERA)

    first, later, _, again = map(at, (100, 101, 5000, 100))
    assert changed(first, later, 8).mean() > 0.01
    assert np.array_equal(first, again)


def test_the_dead_bleed_only_if_asked(stormy_night, meadow):
    def reddened(renderer):
        camera = Camera.orbit((0, 0, 0), 6, facing=90, pitch=60)
        picture = renderer.picture(frame(soldiers((0, 0), herd=1, state=State.DEATH, age=400)), camera).astype(int)
        return (picture[..., 0] > 2 * picture[..., 1:3].max(axis=-1)).mean()

    assert reddened(stormy_night) > 0.01 and reddened(meadow) == 0


def test_a_stormy_night_is_as_stored(stormy_night, tmp_path):
    assert_as_stored(stormy_night.picture(ARMIES, CAMERA)[..., :3], "night", tmp_path, may_update=True)


def test_every_weather_and_ground_looks_its_own(gpu, with_signposts, sized):
    every = [{"weather": each} for each in get_args(Weather)] + [{"ground": each} for each in get_args(Soil)[1:]]
    pictures = []
    with with_signposts(gpu, staged(), SIZE) as renderer:
        for scene in sized([{}, {"weather": "fog", "ground": "snow"}], every):
            renderer.recast(staged(**scene))
            pictures.append(renderer.picture(ARMIES, CAMERA)[..., :3])
            assert hue_mask(pictures[-1], (0.8, 0, 0)).any() or scene.get("weather") == "fog"
            if scene.get("weather") == "fog":
                assert pictures[-1][:22].std(axis=(0, 1)).max() < 4 < pictures[0][:22].std(axis=(0, 1)).min()
    assert all(changed(one, other).mean() > 0.15 for one, other in itertools.combinations(pictures, 2))
