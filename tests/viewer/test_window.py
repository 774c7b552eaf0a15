"""The real window, under Xvfb, with real mouse and key events."""

import json
import time
from pathlib import Path

import numpy as np
import pytest
import tomli_w
from PIL import Image
from viewer.desktop import MIDDLE, RIGHT, WHEEL_UP, User, set_dots_per_inch, virtual_display, wait_until
from viewer.skirmish import ALLIANCE, FOE, LEFT_WING, RIGHT_WING, STANDOFF

import warherd as wh
from warherd._film.keyframes import read_keyframes
from warherd._schema.enums import Formation, Order

FASTEST = ("equal",) * 4
OWN_MIX = {"WARHERD_TESTS_FEW_MIXES": ""}  # a window would compile the shaders of every rule afresh
NO_VULKAN = {"VK_ICD_FILENAMES": "none", "VK_DRIVER_FILES": "none"}


def is_at(herd, place):
    return f"np.hypot(*(moment.centres[{herd}] - {place})) < 1.5"


def play_until(user, condition):
    user.press("space")
    user.until(condition)
    user.press("space")


def save(user, kind, name):
    user.press("ctrl+s")
    user.push(kind)
    user.type(name)
    user.press("Return")


def assert_shows_the_battle(user):
    """On the X server: grass, each side's colour on its own half, and the bar's dark slate along the bottom."""
    red, green, blue = np.moveaxis(user.screen().astype(int), 2, 0)
    height, width = red.shape
    field = np.s_[height // 4 : 3 * height // 4, width // 5 : 4 * width // 5]
    assert ((green > red) & (green > blue + 20))[field].mean() > 0.5
    reds, blues = (
        np.nonzero((ours > np.maximum(green, theirs) + 40)[field])[1] for ours, theirs in ((red, blue), (blue, red))
    )
    assert min(len(reds), len(blues)) > 50
    assert np.median(reds) < 0.3 * width < np.median(blues)
    assert np.median(green[int(user.widget("timeline")[1])]) < 40


def test_a_battle_is_commanded_rewound_and_recorded(open_window, cli, tmp_path):
    (tmp_path / "skirmish.toml").write_text(tomli_w.dumps(STANDOFF))
    with open_window("skirmish.toml", "--paused", "--device", "cpu") as user:
        assert user.ask("session.stage.gpu.adapter.backend") != "OpenGL"
        assert_shows_the_battle(user)
        user.click(user.herd(LEFT_WING))
        assert user.ask("session.selected") == [LEFT_WING]
        user.click(user.pixel_of(-2, 14), RIGHT)
        user.press(*FASTEST)
        play_until(user, is_at(LEFT_WING, (-2, 14)))
        assert user.ask(is_at(RIGHT_WING, (-16, -10)))

        paused_at = user.ask("moment.tick")
        user.press("period", "period", "comma")
        assert user.ask("[transport.playing, moment.tick]") == [False, paused_at + 1]

        user.drag(user.widget("timeline"), user.widget("restart"))
        assert user.ask(f"moment.tick == 0 and {is_at(LEFT_WING, (-16, 10))}")
        user.drag(user.pixel_of(-10, 20), user.pixel_of(10, 20), RIGHT)
        assert user.ask("[moment.last, len(moment.orders)]") == [0, 1]
        play_until(user, "moment.tick > 500")
        front = np.array(user.ask(f"moment.crowd.of({LEFT_WING})"))
        assert np.ptp(front, axis=0) == pytest.approx([19, 1], abs=1.5)
        assert front.mean(axis=0) == pytest.approx([0, 19], abs=1.5)
        assert user.ask(f"session.block({LEFT_WING}).facing") == pytest.approx(90, abs=3)

        user.drag(user.pixel_of(8, 26), user.pixel_of(-20, -14))
        assert user.ask("session.selected") == [LEFT_WING, RIGHT_WING]
        user.press("h", "3")
        assert user.ask("moment.herd_rows['formation']") == [Formation.WEDGE, Formation.WEDGE, Formation.LINE]
        user.click(user.herd(FOE), RIGHT)
        assert user.ask("moment.frame.herds[['order', 'target']][:2]") == [[Order.ATTACK, FOE]] * 2
        user.press("k", "space")
        user.until("'watch again' in widgets")
        user.press("k", "p")
        save(user, "Recording", "by hand")
        save(user, "Camera path", "path.toml")
        digest = user.ask("moment.result.digest")
        assert "red wins" in user.quit()

    assert len(read_keyframes(tmp_path / "path.toml")) == 2
    assert Image.open(tmp_path / "skirmish.png").size == (640, 360)
    with wh.Recording.load(tmp_path / "by hand.recording") as recording:
        assert recording.result.digest == digest
    assert cli("verify", tmp_path / "by hand.recording", "--device", "gpu").status == 0


def test_armies_are_set_up_saved_and_run(open_window, cli, tmp_path):
    with open_window("skirmish.toml", "--setup", "--device", "cpu") as user:
        for widget in ("side 1", "kind 0", "fewer", "fewer", "fewer"):
            user.push(widget)
        user.click(user.pixel_of(4, 20))
        assert user.ask("session.counts") == [36, 36, 24, 20]

        user.click(user.herd(RIGHT_WING), RIGHT)
        assert user.ask("session.counts") == [36, 24, 20]
        user.push("clear")
        assert user.ask("moment.alive.sum()") == 0
        user.press("ctrl+z")
        user.drag(user.herd(2), user.pixel_of(4, 8))
        user.drag(user.pixel_of(*user.ask("handle(session, session.block(2))")), user.pixel_of(4, -10))
        user.drag(user.herd(2), user.herd(1))
        assert "overlaps" in user.ask("session.notices[-1].text")

        user.press("ctrl+q")
        assert user.ask("session.dialog") == "quit"
        user.push("stay")
        before = (tmp_path / "skirmish.toml").read_bytes()
        save(user, "Scenario", "skirmish.toml")
        user.press("Return")
        assert user.ask("loop.save_dialog.would_replace")
        assert (tmp_path / "skirmish.toml").read_bytes() == before
        user.push("confirm")

        user.push("fight")
        user.press(*FASTEST)
        digest = user.until("moment.result and moment.result.digest")
        user.press("F2")
        assert user.ask("[moment.tick, moment.alive]") == [0, [36, 24, 20]]
        user.quit()

    placed = wh.Scenario.load(tmp_path / "skirmish.toml").to_dict()["herds"][2]
    assert (placed["side"], placed["kind"], placed["count"]) == ("blue", "swordsman", 20)
    assert placed["at"] == pytest.approx([4, 8], abs=0.7)
    assert placed["facing"] == pytest.approx(270, abs=5)
    assert json.loads(cli("run", tmp_path / "skirmish.toml", "--json", "--device", "cpu").out)["digest"] == digest


def test_it_opens_on_opengl_alone_and_watching_changes_nothing(open_window, tmp_path):
    attack = {"herds.left.order": "attack", "herds.right.order": "attack", "herds.foe.order": "attack"}
    settings = [f'--set={key}="{value}"' for key, value in attack.items()]
    own_mix = NO_VULKAN | OWN_MIX
    with open_window("skirmish.toml", "--paused", "--device", "gpu", *settings, environment=own_mix) as user:
        assert user.ask("[session.stage.gpu.adapter.backend, type(moment.frame.soldiers).__name__]") == [
            "OpenGL",
            "OnDevice",
        ]
        assert_shows_the_battle(user)
        user.click(user.herd(FOE))
        assert user.ask("session.selected") == [FOE]
        user.xdotool("windowsize", user.window, 533, 301)
        user.until("session.stage.renderer.size == (533, 301)")
        user.press("Escape")
        assert_shows_the_battle(user)
        user.press(*FASTEST)
        user.press(*["shift+period"] * 3)
        assert user.ask("moment.tick") == 60
        with user.holding("period"):
            time.sleep(1)
            assert user.ask("moment.tick") == 61, "only the desktop repeats a key"
            user.ask("window._on_key(None, ord('.'), 0, 2, 0)")
            user.until("moment.tick == 62")
        user.press("comma", "comma")
        user.click(user.widget("timeline", 0.06))
        assert 20 < user.ask("moment.tick") < 50
        user.press("space")
        user.until("moment.result is not None")
        printed = user.quit()

    with wh.Battle(wh.Scenario.load(tmp_path / "skirmish.toml", values=attack), device="cpu") as battle:
        assert battle.run().digest in printed


COVER = """
import wgpu
target = session.stage.screen._target
def covered(size):
    raise wgpu.DrawCancelled("Occluded")
target.texture = covered
"""
COMPILE = """
import logging, pathlib, threading, time
def compile_at_length():
    with session.stage.gpu.guarded():
        window.frames_owed = 2
        window.wake()
        time.sleep(0.3)
        logging.getLogger("warherd").info("Compiling.")
        while not pathlib.Path("compiled").exists():
            time.sleep(0.02)
threading.Thread(target=compile_at_length).start()
"""


WATCH_WAITS = """
import runpy, threading
from wgpu.backends.wgpu_native import GPUPromise
loop.counting = runpy.run_path({benchmark!r})["counting_waits"]()
loop.waits, loop.reads_end, loop.is_reading = loop.counting.__enter__(), threading.Event(), False
loop.reads_end.set()
def held_up(promise, wait=GPUPromise.sync_wait):
    loop.is_reading = not loop.reads_end.is_set()
    loop.reads_end.wait()
    return wait(promise)
GPUPromise.sync_wait = held_up
""".format(benchmark=str(Path(__file__).parents[2] / "benchmarks" / "read_backs.py"))


def assert_no_read_back_holds_it_up(user):
    user.ask(f"exec({WATCH_WAITS!r})")
    user.click(user.herd(LEFT_WING))
    user.click(user.herd(FOE), RIGHT)
    for key in ("shift+period", "comma", "p"):
        user.press(key)
    assert user.ask("[moment.tick, len(moment.orders)]") == [19, 1] and (user.folder / "skirmish.png").exists()
    assert_shows_the_battle(user)

    def start_endless_tick(seconds_of_the_last):
        user.ask(f"loop.reads_end.clear(), setattr(transport, 'tick_seconds', {seconds_of_the_last})")
        user.xdotool("key", "period")
        user.until("loop.is_reading")

    before = user.screen()
    start_endless_tick(0.001)
    user.xdotool("key", "F1")
    wait_until(lambda: (user.screen() != before).any(axis=2).mean() > 0.2, "the help is shown")
    user.ask("loop.reads_end.set()")
    user.press("F1")

    start_endless_tick(1)
    user.xdotool("mousemove", *map(round, user.herd(FOE)), "click", 1)
    user.until(f"session.selected == [{FOE}] and window.missed_a_frame")
    user.ask("loop.reads_end.set()")
    user.until("moment.tick == 21 and not window.missed_a_frame")
    waits = user.ask("loop.waits")
    assert waits["warherd-transport"] > 0 and "MainThread" not in waits


def test_it_outlasts_read_backs_being_covered_and_compiling(open_window, tmp_path):
    with open_window("skirmish.toml", "--paused", "--device", "gpu:vulkan", environment=OWN_MIX) as user:
        assert_no_read_back_holds_it_up(user)
        user.ask("session.notices.clear()")
        user.ask(f"exec({COVER!r})")
        before = user.screen()
        user.press("F1")
        assert user.ask("window.missed_a_frame")
        user.ask("delattr(session.stage.screen._target, 'texture')")
        user.until("not window.missed_a_frame")
        wait_until(lambda: (user.screen() != before).any(axis=2).mean() > 0.2, "the help is shown")
        user.press("F1")

        user.ask(f"exec({COMPILE!r})")
        user.until_titled("Compiling. ")
        (tmp_path / "compiled").touch()
        user.press("period")
        user.until_titled(user.ask("session.scenery.name"))


def test_a_recording_plays_and_can_be_taken_over(open_window, tmp_path):
    with wh.Battle(tmp_path / "skirmish.toml", device="cpu") as battle:
        battle.order("left", "move", to=(0, 10))
        battle.run(ticks=300, record=tmp_path / "march.recording")
    (tmp_path / "skirmish.toml").unlink()
    with open_window("march.recording", "--paused", "--device", "cpu") as user:
        assert_shows_the_battle(user)
        user.click(user.widget("timeline", 0.9))
        tick = user.ask("moment.tick")
        assert 250 < tick < 290
        assert user.ask(is_at(LEFT_WING, (0, 10)))
        user.press("Tab", "c")
        assert "take command" in user.ask("session.notices[-1].text")
        user.push("take command")
        user.press("c", "period")
        assert user.ask("[moment.tick, moment.frame.herds['order'][0]]") == [tick + 1, Order.ATTACK]
        user.quit()


def test_the_camera_on_a_dense_display_among_allies(tmp_path):
    (tmp_path / "skirmish.toml").write_text(tomli_w.dumps(ALLIANCE))
    with virtual_display() as display:
        set_dots_per_inch(display, 192)
        with User(display, tmp_path, "skirmish.toml", "--size", "320x180", "--paused", "--device", "cpu") as user:
            assert user.ask("[window.pixels, session.stage.renderer.size]") == [[640, 360]] * 2
            assert_shows_the_battle(user)

            user.click(user.herd(RIGHT_WING))
            user.click(user.herd(LEFT_WING), RIGHT)
            assert user.ask("moment.frame.herds['order']")[RIGHT_WING] == Order.MOVE
            user.press("h", "Escape")
            user.point(user.widget("objectives"))

            distance, pixel = user.ask("rig.camera.distance"), user.herd(FOE)
            user.click(pixel, WHEEL_UP)
            user.click(pixel, WHEEL_UP)
            assert user.ask("rig.camera.distance") < 0.8 * distance
            assert user.herd(FOE) == pytest.approx(pixel, abs=2)

            north = user.ask("rig.camera.target[1]")
            with user.holding("w"):
                user.until(f"rig.camera.target[1] > {north + 2}")
            user.drag((320, 150), (420, 150), MIDDLE)
            assert user.ask("rig.camera.axes()[2, 0]") > 0.4

            user.click(user.widget("map", 0.75, 0.25))
            assert user.ask("rig.camera.target[:2]") == pytest.approx([30, 25], abs=2)
            user.press("Tab", "f")
            user.click(user.widget("map", 0.5, 0.25), RIGHT)
            user.press(*FASTEST)
            play_until(user, "np.hypot(*np.subtract(rig.camera.target[:2], (0, 25))) < 3")
            user.press("l")
            user.until("rig.camera.eye[2] < 2.5")  # `press` does not wait for a camera that follows a herd
            user.press("m")
            corners = np.array([user.pixel_of(x, y) for x in (-60, 60) for y in (-50, 50)])
            assert ((corners > 0) & (corners < (640, 360))).all()

            user.press("space")
            user.set_minimised(True)
            user.until("window.is_hidden and not transport.playing")
            user.set_minimised(False)
            user.press("F1")
            assert user.screen()[100:250, 150:500].mean() < 50
            user.quit()
