"""Files written by the first release. Whatever the rules become, they must open, play and resume."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import warherd as wh
from warherd._film.keyframes import read_keyframes
from warherd._schema.frame import LOOK
from warherd._schema.units import METRE

FOLDER = Path(__file__).with_name("stored")
# What the battle held when each file was written: of every sixth soldier, and of all.
FACTS = json.loads((FOLDER / "skirmish-1.json").read_text())


def test_the_snapshot_resumes():
    then = FACTS["snapshot"]
    with wh.Battle.load(FOLDER / "skirmish-1.snapshot", device="cpu") as battle:
        soldiers = battle.soldiers()
        assert (battle.tick, battle.seed, soldiers.health.sum()) == (then["tick"], 3, then["health"])
        assert np.allclose(soldiers.position[::6], then["position"], atol=0.001)
        assert soldiers.state[::6].tolist() == then["state"]
        assert battle._checkpoint().state.arrows["timing"].any()
        assert (soldiers.presence[-8:] == wh.Presence.WAITING).all()
        battle.step(100)
        assert (battle.soldiers().presence[-8:] == wh.Presence.ON_FIELD).all()
        assert battle.run().reason and battle.soldiers().health.sum() < then["health"]


def test_the_recording_holds_its_frames():
    then = FACTS["recording"]
    with wh.Recording.load(FOLDER / "skirmish-1.recording") as recording:
        assert (recording.name, recording.last_tick, recording.result.sides) == (
            "Skirmish",
            then["tick"],
            then["sides"],
        )
        rows = recording._frame(recording.last_tick).soldiers[::6]
        assert np.allclose(np.stack([rows["x"], rows["y"]], axis=1) / METRE, then["position"], atol=0.009)
        assert LOOK.read(rows["look"], "state").tolist() == then["state"]


def test_the_recording_plays_along_the_keyframes(tmp_path, monkeypatch):
    keyframes = read_keyframes(FOLDER / "path-1.toml")
    assert [(key.time, key.camera.fov, key.speed, key.cut) for key in keyframes] == [
        (0, 40, 1, False),
        (4, 30, 0.5, False),
        (8, 40, 1, True),
    ]
    monkeypatch.setattr(wh.Battle, "_go_to", lambda *_: pytest.fail("watching must not simulate"))
    wh.render(FOLDER / "skirmish-1.recording", tmp_path / "a.png", at=4, size=(160, 90), camera=FOLDER / "path-1.toml")
    with Image.open(tmp_path / "a.png") as picture:
        red, _, blue = np.asarray(picture, int).T
    assert (blue > red + 40).sum() > 20 and (red > blue + 80).sum() > 20
