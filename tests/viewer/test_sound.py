"""The window's sound."""

import numpy as np
import tomli_w
from sound.hearing import fought, from_south, gpu, standing_fight
from viewer.stand_in_device import StandInDevice, no_device

from warherd._render.ground import Ground
from warherd._viewer.speaker import NO_DEVICE, Speaker

LOUDNESS = "float(abs(session.speaker._device.take()).max())"


def test_the_window_is_heard_only_while_it_plays_and_is_not_muted(open_window, tmp_path):
    (tmp_path / "fight.toml").write_text(tomli_w.dumps(standing_fight(4, {"health": 1e6}).to_dict()))
    arguments = "fight.toml", "--no-sound", "--paused", "--device", "cpu"
    with open_window(*arguments, environment={"STAND_IN_AUDIO": "1"}) as user:
        assert user.ask("session.speaker._device") is None
        user.push("sound")
        user.until("session.speaker.is_on")
        assert user.ask(LOUDNESS) == 0
        for silence in ("o", "space"):
            user.press("o" if silence == "space" else "space")
            user.until(f"{LOUDNESS} > 0.001")
            user.press(silence)
            user.ask(LOUDNESS)  # the fade
            assert user.ask(LOUDNESS) == 0 and user.ask("transport.playing") == (silence == "o")
        assert NO_DEVICE not in user.quit()


def test_with_no_device_it_goes_on_and_says_so_once(open_window, monkeypatch, caplog, sized):
    monkeypatch.setattr("miniaudio.PlaybackDevice", no_device)
    speaker = Speaker(True)
    assert not (speaker.open() or speaker.open() or speaker.is_on) and caplog.text.count(NO_DEVICE) == 1
    if sized(True, False):
        return  # every other test's window goes on without one
    with open_window("skirmish.toml", "--device", "cpu") as user:
        user.until("moment.tick > 2")
        assert not user.ask("session.speaker.is_on")
        user.press("o")
        assert not user.ask("session.speaker.is_on") and user.quit().count(NO_DEVICE) == 1


def test_a_pause_fades_out(monkeypatch):
    monkeypatch.setattr("miniaudio.PlaybackDevice", StandInDevice)
    (scenery, frames), speaker = fought(standing_fight(120), 20), Speaker(True)
    assert speaker.open()
    hearing = speaker.hearing(scenery, Ground(scenery), gpu())
    speaker.aim(from_south(5), lambda: True)
    for frame in frames:
        hearing.hear(frame, 1, 0)
        playing = speaker._device.take()
    speaker.aim(from_south(5), lambda: False)
    fade = np.abs(speaker._device.take()).max(axis=1)
    last = np.flatnonzero(fade)[-1]
    assert fade[:200].max() > np.abs(playing).max() / 5 > 0.01 and last > 400 and fade[last - 10 :].max() < 0.01
