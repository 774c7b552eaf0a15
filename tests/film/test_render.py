import io
import json
import signal
import subprocess
import sys

import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image, ImageSequence

import warherd as wh
from warherd._api.battle import fight_of
from warherd._cli import demo
from warherd._film import render as rendering
from warherd._film.encoder import encoding
from warherd._film.keyframes import Keyframe, write_keyframes
from warherd._film.notebook import battle_png
from warherd._film.overlay import Overlay
from warherd._gpu.adapters import adapter_for_drawing
from warherd._gpu.device import open_gpu
from warherd._render import Camera, Ground, Renderer
from warherd._scenario.scenario import compiled_of
from warherd._schema.frame import FRAME_ARROW, FRAME_HERD, FRAME_SOLDIER, UNKNOWN_HEALTH, Frame

SIZE = (192, 108)
EARLIER = b"an earlier film"
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs a shell and POSIX signals")


def video(path):
    reader = imageio_ffmpeg.read_frames(str(path))
    about = next(reader)
    return np.array([np.frombuffer(frame, np.uint8).reshape(*about["size"][::-1], 3) for frame in reader]), about["fps"]


def pixels(path):
    with Image.open(path) as image:
        return np.asarray(image, int)


def red_and_blue(picture):
    red, green, blue = np.moveaxis(picture.astype(int), -1, 0)[:3]
    return (red > 1.6 * np.maximum(green, blue) + 20).sum(), (blue > np.maximum(1.8 * red, 1.15 * green) + 10).sum()


@pytest.fixture(scope="module")
def duel_renderer(duel):
    with Renderer(open_gpu(adapter_for_drawing("auto")), compiled_of(duel).scenery, SIZE) as renderer:
        yield renderer


@pytest.fixture
def drawn(duel, duel_renderer, monkeypatch):
    """Lends films of the duel one renderer, which takes seconds to make, and lists each picture's moment and camera."""
    pictures = []

    class Lent:
        def __init__(self, gpu, scenery, size, quality, announce):
            assert (scenery.herds, size) == (compiled_of(duel).scenery.herds, SIZE)
            self.gpu, self.ground = duel_renderer.gpu, duel_renderer.ground

        def __enter__(self):
            return self

        def __exit__(self, *_):
            pass

        def picture(self, frame, camera, fraction):
            pictures.append(((frame.tick - 1 + fraction) / 20, camera))
            return duel_renderer.picture(frame, camera, fraction)

    monkeypatch.setattr(rendering, "Renderer", Lent)
    return pictures


@pytest.mark.parametrize("device", ["cpu", "gpu"])
def test_filming_changes_nothing_and_runs_past_the_end(duel, drawn, tmp_path, device):
    with wh.Battle(duel, device="cpu") as battle:
        expected = battle.run()
    result = wh.render(duel, tmp_path / "a.mp4", size=SIZE, fps=2, speed=2, device=device, overlay=False)
    assert (result.digest, result.ticks, result.winner) == (expected.digest, expected.ticks, expected.winner)
    frames, fps = video(tmp_path / "a.mp4")
    assert (fps, frames.shape[1:3]) == (2, SIZE[::-1]) and abs(len(frames) - (expected.seconds + 3)) <= 0.5
    assert np.allclose([moment for moment, _ in drawn], np.arange(len(frames)))
    assert min(red_and_blue(frames[0])) > 10


def test_slow_motion_falls_between_ticks_in_a_gif(duel, drawn, tmp_path):
    wh.render(duel, tmp_path / "a.gif", size=SIZE, at=1, duration=0.4, speed=0.25)
    assert np.allclose([moment for moment, _ in drawn], 1 + np.arange(8) / 80)
    with Image.open(tmp_path / "a.gif") as gif:
        assert [frame.info["duration"] for frame in ImageSequence.Iterator(gif)] == [50] * 8
        assert min(red_and_blue(np.asarray(gif.convert("RGB")))) > 10


def test_a_battle_its_recording_and_its_snapshot_look_alike(duel, drawn, tmp_path, cli):
    options = {"size": SIZE, "camera": "overview"}
    with wh.Battle(duel, device="cpu") as battle:
        battle.order("left", "withdraw", to=(-12, 9))
        battle.step(30)
        battle.save(tmp_path / "snapshot")
        wh.render(battle, tmp_path / "now.png", **options)
        battle.run(ticks=30, record=tmp_path / "recording")
        wh.render(battle, tmp_path / "past.png", at=1.5, **options)
        assert battle.tick == 60
    wh.render(duel, tmp_path / "uncommanded.png", at=1.5, **options)
    for name in ("snapshot", "recording"):
        arguments = "--at", 1.5, "--size", "192x108", "--camera", "overview", "--json"
        outcome = cli("render", tmp_path / name, "-o", tmp_path / f"{name}.png", *arguments)
        assert json.loads(outcome.out)["ticks"] == {"snapshot": 30, "recording": 60}[name]
    names = "past", "snapshot", "recording", "uncommanded"
    apart = [np.abs(pixels(tmp_path / f"{name}.png") - pixels(tmp_path / "now.png")).mean() for name in names]
    assert apart[0] == apart[1] == 0 and apart[2] < apart[3] / 5

    with pytest.warns(wh.BattleWarning, match="ends at 3 s"):
        wh.render(tmp_path / "recording", tmp_path / "a.mp4", at=2, duration=5, fps=3, **options)
    assert len(video(tmp_path / "a.mp4")[0]) == 3
    for arguments, cause in ((("--at", 4), "from 0 to 3 s"), (("--seed", 2), "seed"), (("--set", "seed=2"), "begun")):
        outcome = cli("render", tmp_path / "recording", "-o", tmp_path / "b.png", *arguments)
        assert outcome.status == 2 and cause in outcome.err


def test_keyframes_set_the_span_and_stay_above_ground(duel, drawn, tmp_path):
    keys = [Keyframe(1, Camera((0, -20, 8), (0, 0, 1))), Keyframe(2, Camera((0, -10, -30), (0, 0, 1), 60))]
    write_keyframes(tmp_path / "path.toml", keys)
    assert wh.render(duel, tmp_path / "a.mp4", size=SIZE, fps=4, camera=tmp_path / "path.toml").ticks == 40
    assert [moment for moment, _ in drawn] == [1, 1.25, 1.5, 1.75]
    assert drawn[0][1] == keys[0].camera and drawn[-1][1].eye[2] == 0.5


def test_ctrl_c_leaves_a_valid_shorter_video(duel, drawn, tmp_path):
    def progress(done, total):
        if len(drawn) == 3:
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        wh.render(duel, tmp_path / "a.mp4", size=SIZE, duration=5, progress=progress)
    assert len(video(tmp_path / "a.mp4")[0]) == 3 and len(list(tmp_path.iterdir())) == 1


@posix
@pytest.mark.parametrize("name", ["a.mp4", "a.gif"])
def test_a_full_disk_leaves_the_earlier_video(tmp_path, monkeypatch, name):
    limited = tmp_path / "ffmpeg"
    limited.write_text(f"#!/bin/sh\ntrap '' XFSZ\nulimit -f 20\nexec '{imageio_ffmpeg.get_ffmpeg_exe()}' \"$@\"\n")
    limited.chmod(0o755)
    monkeypatch.setenv("IMAGEIO_FFMPEG_EXE", str(limited))
    (tmp_path / name).write_bytes(EARLIER)
    noise = np.random.default_rng(1).integers(0, 256, (30, *SIZE[::-1], 4), np.uint8)
    with pytest.raises(wh.Error, match="could not write"), encoding(tmp_path / name, SIZE, 20, hurried=True) as write:
        list(map(write, noise))
    assert (tmp_path / name).read_bytes() == EARLIER and len(list(tmp_path.iterdir())) == 2


@posix
def test_a_killed_process_leaves_the_earlier_video(tmp_path):
    program = """
import os, signal, sys, pathlib, numpy as np
from warherd._film.encoder import encoding
with encoding(pathlib.Path(sys.argv[1]), (640, 360), 30, hurried=True) as write:
    for _ in range(5):
        write(np.zeros((360, 640, 4), np.uint8))
    os.kill(os.getpid(), signal.SIGKILL)
"""
    (tmp_path / "a.mp4").write_bytes(EARLIER)
    assert subprocess.run([sys.executable, "-c", program, tmp_path / "a.mp4"]).returncode == -signal.SIGKILL
    assert (tmp_path / "a.mp4").read_bytes() == EARLIER


def test_a_video_keeps_its_colours_under_any_name_and_size(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmp_path.relative_to(tmp_path) / "-y 50% \u0431.MP4"
    with pytest.warns(wh.BattleWarning, match="even"), encoding(path, (33, 17), 30, hurried=True) as write:
        write(np.full((17, 33, 4), (192, 57, 43, 255), np.uint8))
    frames, _ = video(path.rename(tmp_path / "plain.mp4"))
    assert frames.shape == (1, 17, 33, 3) and np.abs(frames.astype(int) - (192, 57, 43)).max() <= 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("-o", "a.avi"), "name an .mp4"),
        (("-o", "absent/a.mp4"), "does not exist"),
        (("-o", "a.png", "--duration", 2), "no duration"),
        (("--size", "big"), "1920x1080"),
        (("--size", "0x10"), "cannot be 0x10"),
        (("--size", "99999x99999"), "cannot be"),
        (("--at", -1), "at must be"),
        (("--duration", "nan"), "duration must be"),
        (("--speed", 0), "speed must be"),
        (("--fps", "inf"), "fps must be"),
        (("--camera", "overveiw"), "did you mean 'overview'"),
        (("--camera", "follow:nobody"), "no herd 'nobody'"),
        (("--camera", "follow"), "name the herd"),
        (("--camera", "absent.toml"), "no such keyframe file"),
        (("--quality", "best"), "quality"),
        (("--seed", -1), "seed"),
    ],
)
def test_bad_options_are_refused_before_any_work(cli, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    outcome = cli("render", "clash", "-o", "a.mp4", *arguments)
    assert outcome.status == 2 and cause in outcome.err and not list(tmp_path.iterdir())


def test_a_picture_never_replaces_the_heightmap(mixed):
    with pytest.raises(wh.InputError, match="already an input"):
        wh.render(mixed, compiled_of(mixed).sources.folder / "hills.png")


@pytest.mark.parametrize("size", [(1280, 720), (540, 960), (3840, 2160)])
def test_the_overlay_shows_each_side_s_share(duel, size):
    scenery, herds = compiled_of(duel).scenery, FRAME_HERD.zeros(2)
    overlay, camera = Overlay(scenery, size, Ground(scenery)), Camera((0, -9, 9), (0, 0, 0))
    frame = Frame(0, FRAME_SOLDIER.zeros(0), FRAME_ARROW.zeros(0), herds)
    bars, herds["health"] = [], UNKNOWN_HEALTH
    for herds["alive"] in ((12, 6), (3, 0)):
        white = np.full((*size[::-1], 4), 255, np.uint8)
        bars.append(red_and_blue(overlay.draw(white, frame, camera, 61, "\n$x^\0 wins")))
    assert bars[1][0] / bars[0][0] == pytest.approx(0.25, abs=0.03) and bars[0][1] > 100 and bars[1][1] == 0


def test_a_notebook_shows_the_battle(duel):
    with wh.Battle(duel, device="cpu") as battle:
        assert min(red_and_blue(pixels(io.BytesIO(battle_png(fight_of(battle))))[100:])) > 200


def test_demo_films_the_clash_in_shaders_where_there_is_no_display(cli, tmp_path, monkeypatch, sized):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    monkeypatch.setattr(demo, "SECONDS", seconds := sized(0.1, demo.SECONDS))
    outcome = cli("demo")
    assert outcome.status == 0 and f"shaders on {adapter_for_drawing('gpu').label}" in outcome.out
    reader = imageio_ffmpeg.read_frames("battle.mp4")
    assert next(reader)["size"] == (1280, 720)
    reds = [red_and_blue(np.frombuffer(frame, np.uint8).reshape(720, 1280, 3)[100::4, ::4])[0] for frame in reader]
    assert len(reds) == round(demo.FPS * seconds) and min(reds) > 50


def test_demo_opens_the_window_where_there_is_a_display(cli, monkeypatch):
    opened = []
    monkeypatch.setenv("DISPLAY", ":never-opened")
    monkeypatch.setattr("warherd._api.view.view", lambda scenario, **options: opened.append((scenario, options)))
    assert cli("demo", "--seed", 5).status == 0
    assert [(scenario.name, options) for scenario, options in opened] == [("Clash", {"seed": 5, "device": "gpu"})]
