"""What the window can write: screenshots, recordings, snapshots, scenarios and camera paths."""

import itertools
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from warherd._film.keyframes import Keyframe, write_keyframes
from warherd._schema.units import TICKS_PER_SECOND
from warherd._storage.recorder import write_recording
from warherd._storage.snapshot import write_snapshot
from warherd._support.files import replacing
from warherd._viewer.scenario_file import write_scenario
from warherd._viewer.session import Session


@dataclass(frozen=True)
class Format:
    title: str
    ending: str
    purpose: str
    is_offered: Callable[[Session], bool]
    write: Callable[[Session, Path], None]


def free_name(session: Session, ending: str) -> Path:
    """A name in the working folder, after the battle's, that no file has."""
    stem = re.sub(r"\W+", "-", session.scenery.name.lower())[:40].strip("-") or "battle"
    names = (Path(f"{stem}{f'-{number}' * (number > 1)}{ending}") for number in itertools.count(1))
    return next(name for name in names if not os.path.lexists(name))


def take_screenshot(session: Session) -> None:
    """The picture alone, without panels or marks."""

    def chore() -> None:
        path, stage = free_name(session, ".png"), session.stage

        def picture() -> NDArray[np.uint8]:
            with stage.gpu.guarded():
                return stage.renderer.picture(session.latest().frame, session.rig.camera)

        pixels = stage.work(picture, "Taking a picture", holds_device=True)
        with replacing(path) as temporary:
            Image.fromarray(pixels[..., :3]).save(temporary)
        session.tell(f"Saved {path.absolute()}")

    session.chores.append(chore)


def add_keyframe(session: Session) -> None:
    time = session.moment.tick / TICKS_PER_SECOND
    session.keyframes = [*(key for key in session.keyframes if key.time != time), Keyframe(time, session.rig.camera)]
    session.tell(f"Camera keyframe {len(session.keyframes)} at {time:g} s. Save them as a camera path")


def _write_recording(session: Session, path: Path) -> None:
    assert session.timeline
    stage, title = session.stage, "Writing the recording"
    checkpoint = stage.wait_for(session.transport.submit(session.timeline.battle.checkpoint), title)
    stage.work(lambda: write_recording(path, checkpoint, session.device, stage.report), title)


def _write_snapshot(session: Session, path: Path) -> None:
    assert session.timeline
    battle = session.timeline.battle
    session.stage.wait_for(session.transport.submit(lambda: write_snapshot(path, battle)), "Writing the snapshot")


def _write_scenario(session: Session, path: Path) -> None:
    session.catch_up()  # which refuses a field that no battle could be fought on
    assert session.timeline
    battle, match, drafted = session.timeline.battle, session.match, session.draft and session.draft.scenario
    scenario = match.written(drafted) if match and drafted else battle.scenario
    write_scenario(path, scenario, battle.seed, session.own_files)
    session.scenario_file = path
    if session.draft:
        session.draft.mark_saved()
        if set_aside := list(dict.fromkeys(session.draft.set_aside)):
            session.tell(f"Left out: {'; '.join(set_aside[:4])}", is_trouble=True)


def _is_fighting(session: Session) -> bool:
    return session.timeline is not None and not session.is_setting_up


RECORDING = Format(
    "Recording",
    ".recording",
    "The battle up to now, with your orders. It plays in warherd view and warherd render, on any machine.",
    _is_fighting,
    _write_recording,
)
SNAPSHOT = Format(
    "Snapshot", ".snapshot", "This moment of the battle, to go on from later.", _is_fighting, _write_snapshot
)
SCENARIO = Format(
    "Scenario",
    ".toml",
    "The field and the armies as they were set up, as a file to edit, run or sweep. It needs at least one herd.",
    lambda session: session.timeline is not None and not (session.draft and session.draft.scenario is None),
    _write_scenario,
)
CAMERA_PATH = Format(
    "Camera path",
    "-camera.toml",
    "The keyframes set with K, for warherd render --camera FILE.",
    lambda session: bool(session.keyframes),
    lambda session, path: write_keyframes(path, session.keyframes),
)
FORMATS = (RECORDING, SNAPSHOT, SCENARIO, CAMERA_PATH)
