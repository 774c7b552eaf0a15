"""The sound of an .mp4, as a player decodes it."""

import errno
import os
import signal
import sys
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from sound.hearing import decoded, first_wound, from_south, onset, standing_fight

import warherd as wh
from warherd._film.encoder import encoding_with_sound
from warherd._film.keyframes import Keyframe, write_keyframes
from warherd._render.ground import Ground
from warherd._sound.signals import RATE

SMALL = {"size": (32, 18), "quality": "low", "overlay": False, "device": "cpu"}


def blank(gpu, scenery, size, *_, **__):
    picture = np.zeros((size[1], size[0], 4), np.uint8)
    return nullcontext(SimpleNamespace(gpu=gpu, ground=Ground(scenery), picture=lambda *_: picture))


@pytest.fixture
def film(tmp_path, monkeypatch, sized):
    if sized(True, False):  # drawing would take most of the time
        monkeypatch.setattr("warherd._film.render.Renderer", blank)
    write_keyframes(camera := tmp_path / "camera.toml", [Keyframe(0, from_south(4))])

    def film(scenario, **options):
        wh.render(scenario, tmp_path / "a.mp4", camera=camera, **SMALL, **options)
        return decoded(tmp_path / "a.mp4")

    return film


@pytest.mark.parametrize(("fps", "speed", "at"), [(30, 1, 0), (23.976, 0.25, 0.2), (30, 3, 0)])
def test_it_starts_within_a_frame_of_the_first_blow(film, fps, speed, at):
    scenario = standing_fight()
    due = (first_wound(scenario) / 20 - at) / speed
    sound = film(scenario, fps=fps, speed=speed, at=at, duration=due + 0.2)
    assert abs(onset(sound) - due) < 1 / fps
    assert 0 <= len(sound) - round(round((due + 0.2) * fps) / fps * RATE) < 1024  # AAC comes in whole blocks


def test_the_loudest_fight_does_not_clip_and_ends_without_a_click(film):
    kinds = {"attack_interval": 0.1, "damage": 1, "splash": {"radius": 9}}
    sound = film(standing_fight(12, kinds), fps=5, duration=1)[:RATE]
    assert 0.5 < np.abs(sound).max() < 0.95 and np.abs(sound[-24:]).max() < 0.02


def test_ctrl_c_keeps_the_sound_so_far(film, tmp_path):
    def progress(done, total):
        if done > 0.3:
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        film(standing_fight(), fps=10, duration=3, progress=progress)
    sound = decoded(tmp_path / "a.mp4")
    assert 0.6 < len(sound) / RATE < 0.8 and np.abs(sound).max() > 0.05
    assert sorted(each.name for each in tmp_path.iterdir()) == ["a.mp4", "camera.toml"]


def test_it_can_be_left_out_and_only_an_mp4_can_have_it(film, cli, tmp_path):
    assert film(standing_fight(), duration=0.1, sound=False) is None
    for name in ("b.gif", "b.png"):
        outcome = cli("render", "clash", "-o", tmp_path / name, "--sound")
        assert outcome.status == 2 and "cannot have sound" in outcome.err
    with pytest.raises(wh.InputError, match="True or False"):
        film(standing_fight(), sound="music.wav")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("full", [".sound", ".pictures", ".mp4"])
def test_a_full_disk_leaves_the_earlier_film_and_nothing_else(tmp_path, monkeypatch, full):
    (path := tmp_path / "a.mp4").write_bytes(b"earlier")
    absolute = Path.absolute

    def filling(file):
        if ".part" in file.name and not file.with_suffix(full).is_symlink():
            file.with_suffix(full).symlink_to("/dev/full")
        return absolute(file)

    monkeypatch.setattr(Path, "absolute", filling)
    with pytest.raises(wh.Error) as refusal, encoding_with_sound(path, (32, 18), 1, hurried=True) as (write, hear):
        write(np.zeros((18, 32, 4), np.uint8))
        hear(np.zeros((RATE, 2), np.float32))
    assert str(path) in str(refusal.value) and os.strerror(errno.ENOSPC) in str(refusal.value)
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == b"earlier"
