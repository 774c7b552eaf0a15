"""Small fights, and measurements of what they sound like."""

import subprocess

import imageio_ffmpeg
import numpy as np
from archive.battles import herd

import warherd as wh
from warherd._api.battle import fight_of
from warherd._gpu.adapters import adapter_for_drawing
from warherd._gpu.device import open_gpu
from warherd._render import Camera
from warherd._render.ground import Ground
from warherd._scenario.scenario import compiled_of
from warherd._sound.mixer import Mixer
from warherd._sound.signals import RATE
from warherd._sound.soundscape import Soundscape

TICK = RATE // 20  # samples
SURE = {"hit_chance": 1, "health": 5000}


def standing_fight(count=1, kinds=(), folder=".", **more):
    """Two ranks within reach of each other, so that nothing is heard before the first blow."""
    herds = [
        herd(side, side, "swordsman", count, 0, y, order="hold", width=count)
        for side, y in (("red", -0.6), ("blue", 0.6))
    ]
    return wh.Scenario.from_dict({"kinds": {"swordsman": SURE | dict(kinds)}, "herds": herds, **more}, folder=folder)


def fought(scenario, ticks):
    """Its scenery and its frames, from tick 0."""
    with wh.Battle(scenario, device="cpu") as battle:
        frames = [fight_of(battle).frame()]
        for _ in range(ticks):
            battle.step()
            frames.append(fight_of(battle).frame())
    return compiled_of(scenario).scenery, frames


def first_wound(scenario):
    with wh.Battle(scenario, device="cpu") as battle:
        whole = battle.soldiers().health.sum()
        while battle.soldiers().health.sum() == whole:
            battle.step()
        return battle.tick


def gpu():
    return open_gpu(adapter_for_drawing("auto"))


def from_south(metres, east=0):
    return Camera((east, -metres, 2), (east, 0, 1))


def heard(scenery, frames, camera, speed=1):
    """`camera` may be a function of the tick."""
    mixer, blocks = Mixer(), []
    soundscape = Soundscape(scenery, Ground(scenery), gpu(), mixer)
    for frame in frames:
        soundscape.hear(frame, camera(frame.tick) if callable(camera) else camera, speed)
        blocks.append(mixer.take(round(TICK / speed)))
    soundscape.close()
    return np.concatenate(blocks)


def decoded(film):
    """As a player gives it; None if the film has no sound."""
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-v", "error", "-i", film, "-vn", "-f", "f32le", "-"]
    done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL)
    return np.frombuffer(done.stdout, "<f4").reshape(-1, 2) if done.returncode == 0 else None


def decibels(sound):
    return 10 * np.log10(np.square(sound, dtype=float).mean() + 1e-20)


def onset(sound):
    """The second at which it first comes within 26 dB of its peak."""
    size = np.abs(sound).max(axis=1)
    assert size.max() > 0.003
    return np.argmax(size > size.max() / 20) / RATE


def share_between(sound, low, high):
    """Of its power, by frequency."""
    power, hertz = np.abs(np.fft.rfft(sound.mean(axis=1))) ** 2, np.fft.rfftfreq(len(sound), 1 / RATE)
    return power[(low <= hertz) & (hertz < high)].sum() / power.sum()
