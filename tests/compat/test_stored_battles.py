"""Files written by each release. Whatever the rules become, they must open, play and resume."""

import json
import warnings
from pathlib import Path

import numpy as np
import pytest
from archive.battles import manifest_of
from PIL import Image

import warherd as wh
from warherd._api.battle import fight_of
from warherd._api.recording import file_of
from warherd._battle.fight import Fight
from warherd._film.keyframes import read_keyframes
from warherd._film.standings import Standings
from warherd._rules.catalogue import REVISIONS
from warherd._scenario.scenario import compiled_of
from warherd._schema.frame import LOOK, UNKNOWN_HEALTH
from warherd._schema.units import METRE
from warherd._state.state import EVERY_COLUMN, KILLS
from warherd._storage.stored_state import revised_since

FOLDER = Path(__file__).with_name("stored")
FACTS = {name: facts for path in FOLDER.glob("facts-*.json") for name, facts in json.loads(path.read_text()).items()}
SNAPSHOTS, RECORDINGS = ([name for name in FACTS if name.endswith(suffix)] for suffix in (".snapshot", ".recording"))


def facts_of(battle):
    """What a battle held when its file was written: of all soldiers, and of every sixth."""
    soldiers = battle.soldiers()
    sums = {name: float(getattr(soldiers, name).sum()) for name in ("health", "presence", "routing", "ammo")}
    sampled = {name: getattr(soldiers, name)[::6].round(3).tolist() for name in ("position", "direction", "state")}
    return {"tick": battle.tick, "seed": battle.seed, "decided": battle.result is not None} | sums | sampled


def loaded(name):
    with warnings.catch_warnings(action="ignore", category=wh.BattleWarning):
        return wh.Battle.load(FOLDER / name, device="cpu")


@pytest.mark.parametrize("name", SNAPSHOTS)
def test_a_snapshot_resumes(name):
    then = dict(FACTS[name])
    ending = then.pop("ending")
    with loaded(name) as battle:
        assert facts_of(battle) == then
        result = battle.run()
    assert result.reason and not any(side["waiting"] for side in result.sides.values())
    assert result.digest == ending or revised_since(manifest_of(FOLDER / name)["rules"])


def test_every_column_is_in_some_snapshot():
    """So none can be renamed, or change its unit, unnoticed."""
    held = set()
    for name in SNAPSHOTS:
        with loaded(name) as battle:
            held |= dict(fight_of(battle).checkpoint().state.columns()).keys()
    assert {*EVERY_COLUMN, KILLS} - held == set()


@pytest.mark.parametrize("name", RECORDINGS)
def test_a_recording_holds_its_frames_and_never_diverges(name):
    then = FACTS[name]
    with wh.Recording.load(FOLDER / name) as recording:
        result = recording.result
        assert (recording.last_tick, result.sides, result.reason) == (then["tick"], then["sides"], then["reason"])
        rows = file_of(recording).frame(recording.last_tick).soldiers[::6]
        assert np.allclose(np.stack([rows["x"], rows["y"]], axis=1) / METRE, then["position"], atol=0.009)
        assert LOOK.read(rows["look"], "state").tolist() == then["state"]
        assert recording.verify(device="cpu").status in ("agrees", "different_rules")


@pytest.mark.parametrize("name", [name for name in RECORDINGS if "health" not in manifest_of(FOLDER / name)["frames"]])
def test_a_recording_with_no_health_shows_the_count(name):
    with wh.Recording.load(FOLDER / name) as recording:
        frame = file_of(recording).frame(recording.last_tick)
        teams = Standings(file_of(recording).scenery).teams(frame)
    assert (frame.herds["health"] == UNKNOWN_HEALTH).all()
    assert [team.figures for team in teams] == [(f"{team.alive:,}",) for team in teams]


def test_a_stored_hero_keeps_his_health_his_scene_and_the_men_whom_he_throws():
    then = FACTS["hero-2.recording"]
    with wh.Recording.load(FOLDER / "hero-2.recording") as recording:
        frame, scenery = file_of(recording).frame(then["tick"]), file_of(recording).scenery
    assert frame.herds["health"].tolist() == then["health"]
    assert LOOK.read(frame.soldiers["look"], "impact").tolist() == then["impact"]
    assert (scenery.scene.time_of_day, scenery.scene.ground) == (18.25, "sand")


@pytest.mark.parametrize(
    ("name", "middle_row"),
    [
        ("clipped-2", np.array([0, 0, 0, 20, 30]) * 2000 / 65_535),  # from when a signed TIFF was taken for greys
        ("valley-2", [0, 10, 20, 30, 40]),  # the same TIFF, as metres and with its hole filled
    ],
)
def test_a_stored_battle_keeps_the_ground_that_it_was_fought_on(name, middle_row, tmp_path):
    with loaded(f"{name}.snapshot") as battle:
        battle.save(tmp_path / "again.snapshot")
    with loaded(tmp_path / "again.snapshot") as battle, wh.Recording.load(FOLDER / f"{name}.recording") as recording:
        for scenery in (compiled_of(battle.scenario).scenery, file_of(recording).scenery):
            np.testing.assert_allclose(scenery.heights[1], middle_row, atol=1e-3)


def test_a_stored_siege_keeps_its_heights_and_its_breaches():
    then = FACTS["siege-2.recording"]
    with wh.Recording.load(FOLDER / "siege-2.recording") as recording:
        assert np.allclose(recording.soldiers(then["tick"] / 20).elevation, then["elevation"], atol=0.02)
        assert file_of(recording).frame(then["tick"]).sections["broken_at"].tolist() == then["broken_at"]


def test_a_stored_model_keeps_its_further_clips_and_its_marking():
    with wh.Recording.load(FOLDER / "valley-2.recording") as recording:
        model = file_of(recording).scenery.kinds[1].model
    assert (model.marking, model.forward, [file.name for file in model.animations]) == ("tint", None, ["moves.glb"])


def test_the_recording_plays_along_the_keyframes(tmp_path, monkeypatch):
    keyframes = read_keyframes(FOLDER / "path-1.toml")
    assert [(key.time, key.camera.fov, key.speed, key.cut) for key in keyframes] == [
        (0, 40, 1, False),
        (4, 30, 0.5, False),
        (8, 40, 1, True),
    ]
    monkeypatch.setattr(Fight, "go_to", lambda *_: pytest.fail("watching must not simulate"))
    wh.render(FOLDER / "skirmish-1.recording", tmp_path / "a.png", at=4, size=(160, 90), camera=FOLDER / "path-1.toml")
    with Image.open(tmp_path / "a.png") as picture:
        red, _, blue = np.asarray(picture, int).T
    assert (blue > red + 40).sum() > 20 and (red > blue + 80).sum() > 20


def test_some_stored_files_are_of_todays_rules():
    """Else no stored digest would be checked. After raising a revision, store new ones beside the old."""
    for names in (SNAPSHOTS, RECORDINGS):
        rules = [manifest_of(FOLDER / name)["rules"] for name in names]
        assert REVISIONS in rules
