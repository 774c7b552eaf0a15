"""Timing ticks and frames to completion on the device. Cases take turns, so a change in load falls on all alike."""

import statistics
import time
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from warherd._battle.fight import Fight
from warherd._gpu.adapters import adapter_for_drawing
from warherd._gpu.device import open_gpu
from warherd._lab.bench.scenes import SCENES, stage
from warherd._rules.schedule import passes_for
from warherd._scenario.scenario import compiled_of
from warherd._schema.errors import Error, InputError, did_you_mean
from warherd._support.arguments import Progress

Key = TypeVar("Key")
TICKS = 20  # two musters
FRAME_SIZE = (1280, 720)


def take_turns(cases: Mapping[Key, Callable[[], float]], rounds: int) -> dict[Key, float]:
    """The median of what each case returns."""
    samples = [{key: case() for key, case in cases.items()} for _ in range(rounds)]
    return {key: statistics.median(sample[key] for sample in samples) for key in cases}


@dataclass(frozen=True)
class Ending:
    alive: int
    digest: str


class TimedBattle:
    """A scene that can be fought over the same ticks again and again."""

    def __init__(self, scene: str, soldiers: int, device: str, *, field: float | None = None) -> None:
        if scene not in SCENES:
            raise InputError(f"there is no scene {scene!r}; {did_you_mean(scene, SCENES)}")
        self.soldiers = soldiers
        self.battle = Fight.begin(stage(scene, soldiers, field=field), device=device)
        self.battle.step(SCENES[scene] - 1)
        self._start = self.battle.checkpoint()
        self.ending: Ending | None = None

    def seconds_a_tick(self) -> float:
        self._rewind()
        start = time.perf_counter()
        self.battle.step(TICKS)
        elapsed = time.perf_counter() - start
        result = self.battle.run(ticks=0)
        ending = Ending(sum(side["alive"] for side in result.sides.values()), result.digest)
        if ending != (self.ending or ending):
            raise Error(f"the same ticks ended differently: {self.ending}, then {ending}")
        if result.reason or 10 * ending.alive < 9 * self.soldiers:
            raise Error(f"the scene wore out: {ending.alive:,} of {self.soldiers:,} live")
        self.ending = ending
        return elapsed / TICKS

    def seconds_by_pass(self) -> dict[str, float]:
        """A tick's share of each pass. Each is waited for, so they add up to more than a tick."""
        self._rewind()
        engine, seconds = self.battle.arena.engine, Counter[str]()
        for each in passes_for(self.battle.tick, TICKS):
            start = time.perf_counter_ns()
            engine.run([each])
            engine.read("counters", slice(0, 1))
            seconds[each.name] += time.perf_counter_ns() - start
        self._rewind()
        return {name: nanoseconds / 1e9 / TICKS for name, nanoseconds in seconds.items()}

    def _rewind(self) -> None:
        pace = self.battle.arena.engine.pace
        self.battle.go_to(self._start)
        self.battle.arena.engine.pace = pace  # as in a long battle, whose batches have found their size
        self.battle.step()  # builds the grid, and touches all the memory


def seconds_a_frame(battle: Fight, device: str, quality: str | None, rounds: int) -> dict[str, Any]:
    """A 720p overview, read back."""
    from warherd._render import Camera, Renderer

    gpu = open_gpu(battle.adapter or adapter_for_drawing(device))
    position = battle.soldiers().position
    corners = [
        (x, y, 0) for x in np.percentile(position[:, 0], [0, 100]) for y in np.percentile(position[:, 1], [0, 100])
    ]
    camera = Camera.framing(np.array(corners), FRAME_SIZE, facing=20)
    with Renderer(gpu, compiled_of(battle.scenario).scenery, FRAME_SIZE, quality) as renderer:
        frame = battle.frame()
        assert isinstance(frame.soldiers, np.ndarray)
        frame.soldiers["look"] = frame.herds["alive"] = 0
        empty = renderer.picture(frame, camera).copy()
        frame = battle.frame(gpu)
        if (renderer.picture(frame, camera) != empty).any(axis=2).sum() < min(len(position) // 10, 1000):
            raise Error(f"{gpu.adapter.label} drew no soldiers")

        def draw() -> float:
            start = time.perf_counter()
            renderer.picture(frame, camera)
            return time.perf_counter() - start

        seconds = take_turns({"frame": draw}, rounds)["frame"]
        return {"adapter": gpu.adapter.label, "quality": renderer.quality, "seconds": seconds}


def benchmark(
    scenes: list[str],
    sizes: list[int],
    devices: list[str],
    rounds: int,
    *,
    frames: bool,
    report: Progress,
) -> list[dict[str, Any]]:
    """A row for each scene, size and device. The devices must agree on how each ends."""
    rows = []
    for number, (soldiers, scene) in enumerate((size, scene) for size in sizes for scene in scenes):
        report(number, len(sizes) * len(scenes))
        with ExitStack() as stack:
            timed = {}
            for device in devices:
                timed[device] = TimedBattle(scene, soldiers, device)
                stack.enter_context(timed[device].battle)
            seconds = take_turns({device: each.seconds_a_tick for device, each in timed.items()}, rounds)
            if len({each.ending for each in timed.values()}) > 1:
                raise Error(
                    f"the devices disagree on {scene} at {soldiers:,}: { {d: t.ending for d, t in timed.items()} }"
                )
            for device, each in timed.items():
                assert each.ending
                rows.append(
                    {
                        "scene": scene,
                        "soldiers": soldiers,
                        "device": each.battle.arena.device,
                        "seconds_per_tick": seconds[device],
                        "passes": [{"name": name, "seconds": time} for name, time in each.seconds_by_pass().items()],
                        "alive": each.ending.alive,
                        "digest": each.ending.digest,
                        "frame": seconds_a_frame(each.battle, device, None, rounds) if frames else None,
                    }
                )
    return rows
