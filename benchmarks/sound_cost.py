"""What sound adds to a film, and whether that grows: python benchmarks/sound_cost.py [share] [armies] [memory]"""

import os
import sys
import tempfile
import time
import tracemalloc
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from unittest import mock

import numpy as np
from targets import verdict

import warherd as wh
from warherd._battle.fight import Fight
from warherd._film import encoder
from warherd._film.soundtrack import Soundtrack
from warherd._gpu.adapters import adapter_for_drawing
from warherd._gpu.device import open_gpu
from warherd._render import Camera
from warherd._render.ground import Ground
from warherd._scenario.scenario import compiled_of
from warherd._schema.frame import OnDevice
from warherd._sound.mixer import Mixer
from warherd._sound.signals import RATE
from warherd._sound.soundscape import Soundscape

FILM_SECONDS = 10
TICKS = 20  # of each army: a second


def processor_seconds():
    """With those of every ffmpeg that has ended."""
    return time.process_time() + sum(os.times()[2:4])


def share():
    """Within one default film: making the sounds, mixing them and encoding them, against all the rest."""
    spent, ffmpeg = [], encoder._ffmpeg  # noqa: SLF001

    @contextmanager
    def counted():
        start = processor_seconds()
        yield
        spent.append(processor_seconds() - start)

    @contextmanager
    def counting_the_join(failure, arguments):
        with counted() if "aac" in arguments else mock.MagicMock(), ffmpeg(failure, arguments) as pipe:
            yield pipe

    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch.object(encoder, "_ffmpeg", counting_the_join),
        mock.patch.object(Soundtrack, "under", counted()(Soundtrack.under)),
        mock.patch.object(Soundtrack, "__init__", counted()(Soundtrack.__init__)),
    ):
        wh.render("clash", Path(folder, "a.png"), device="cpu")  # whatever has to be compiled or baked
        start = processor_seconds()
        wh.render("clash", Path(folder, "a.mp4"), duration=FILM_SECONDS, device="cpu")
        sound, rest = sum(spent), processor_seconds() - start - sum(spent)
    working = f"{sound:.2f} s of the processor against {rest:.1f} s, of which {spent[-1]:.2f} s in ffmpeg"
    verdict(f"sound, in percent of {FILM_SECONDS} s of clash at 720p", 100 * sound / rest, working, most=5)


def fight(soldiers):
    """Two square blocks at blows, and a camera beside them."""
    files = round((soldiers / 2) ** 0.5)
    block = {"kind": "swordsman", "count": soldiers // 2, "width": files, "spacing": 1}
    herds = [block | {"side": side, "at": [sign * (files / 2 + 1), 0]} for side, sign in (("red", -1), ("blue", 1))]
    scenario = wh.Scenario.from_dict({"herds": herds})
    frames = []
    with Fight.begin(scenario, device="cpu") as battle:
        battle.step(20)
        for _ in range(TICKS):
            battle.step()
            frames.append(battle.frame())
    return compiled_of(scenario).scenery, frames


def play(scenery, frames, rounds, gpu):
    mixer, camera = Mixer(), Camera((0, -12, 4), (0, 0, 1))
    with closing(Soundscape(scenery, Ground(scenery), gpu, mixer)) as soundscape:
        for _ in range(rounds):
            start = time.process_time()
            for frame in frames:
                soundscape.hear(frame, camera, 1)
                sound = mixer.take(RATE // 20)
            if np.abs(sound).max() < 0.01:
                raise RuntimeError("the fight was not heard")
            yield (time.process_time() - start) / len(frames)


def armies():
    gpu, seconds = open_gpu(adapter_for_drawing("auto")), {"host": {}, "device": {}}
    for soldiers in (1000, 30_000, 1_000_000):
        scenery, frames = fight(soldiers)
        seconds["host"][soldiers] = min(play(scenery, frames, 6, gpu))
        frames = [replace(each, soldiers=OnDevice(gpu.storage("a frame", each.soldiers), soldiers)) for each in frames]
        seconds["device"][soldiers] = min(play(scenery, frames, 6, gpu))
        for frame in frames:
            frame.soldiers.buffer.destroy()
    for place, each in seconds.items():
        working = ", ".join(f"{1e3 * tick:.1f} ms a tick for {soldiers:,}" for soldiers, tick in each.items())
        verdict(f"a million / 30,000, on the {place}", each[1_000_000] / each[30_000], working, most=1.3)


def memory():
    """It rises at first, while the cache of sounds at each distance fills."""
    gpu, (scenery, frames), peaks = open_gpu(adapter_for_drawing("auto")), fight(1000), {}
    list(play(scenery, frames, 1, gpu))
    tracemalloc.start()
    for second, _ in enumerate(play(scenery, frames, 480, gpu), 1):
        if second in (30, 120, 480):
            peaks[second] = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    working = ", ".join(f"{peak / 2**20:.1f} MiB by {second} s" for second, peak in peaks.items())
    verdict("sound's peak memory, 480 s / 120 s", peaks[480] / peaks[120], working, most=1.1)


if __name__ == "__main__":
    for part in (share, armies, memory):
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            part()
