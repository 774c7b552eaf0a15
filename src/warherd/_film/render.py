"""`wh.render`: a battle or a recording to a video or a picture."""

import logging
import math
import os
import re
import warnings
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np

from warherd._battle.battle import Battle, Checkpoint
from warherd._battle.outputs import check_outputs_of
from warherd._battle.recording import Recording
from warherd._battle.replay import opening_of
from warherd._battle.result import Result, headline_of
from warherd._battle.sources import load_source
from warherd._film import crane
from warherd._film.cameras import Operator, choose_camera
from warherd._film.encoder import SUFFIXES, encoding
from warherd._film.footage import Footage, LiveFootage, RecordedFootage
from warherd._film.glimpses import glimpse_through
from warherd._film.keyframes import Curve
from warherd._film.overlay import Overlay
from warherd._film.shots import Shooting
from warherd._film.timeline import FASTEST, SLOWEST, Timeline, tick_showing
from warherd._gpu.adapters import adapter_for_drawing
from warherd._gpu.device import open_gpu
from warherd._render import Renderer
from warherd._render.camera import Size
from warherd._scenario.scenario import Scenario
from warherd._schema import limits
from warherd._schema.errors import BattleWarning, InputError
from warherd._schema.frame import Frame
from warherd._schema.units import TICKS_PER_SECOND
from warherd._support.arguments import Progress, as_path, check_progress, whole_number
from warherd._support.files import check_outputs
from warherd._support.interruption import Interruption

LONGEST_FILM = 4 * 3600
_GLIMPSES_PER_SECOND = 2  # of film
_CUED, _PLANNED = 0.04, 0.12  # shares of the progress bar


def render(
    source: Scenario | Battle | Recording | str | os.PathLike[str],
    output: str | os.PathLike[str],
    *,
    at: float | None = None,
    duration: float | None = None,
    size: Sequence[int] | str | None = None,
    camera: str | os.PathLike[str] = "auto",
    speed: float = 1.0,
    fps: float | None = None,
    overlay: bool | None = None,
    quality: str | None = None,
    seed: int | None = None,
    values: Mapping[str, Any] | None = None,
    device: str = "auto",
    progress: Progress | None = None,
) -> Result:
    """Write an .mp4, .gif or .png, and return how the battle ended or how it stood when the film did.

    The film starts at the battle's second `at` and lasts `duration` seconds, in each of which `speed` seconds pass.
    `camera` is "auto", "overview", "follow:HERD" or a keyframe file. A `Battle` is filmed on a copy, and does not move.
    """
    check_progress(progress)
    reel = _Reel.checked(output, size, fps, overlay)
    check_outputs([reel.path], inputs=[Path(each) for each in (source, camera) if isinstance(each, str | os.PathLike)])
    at = None if at is None else _number("at", at, 0, limits.MAX_SECONDS)
    duration = None if duration is None else _number("duration", duration, 0.001, LONGEST_FILM)
    speed = _number("speed", speed, SLOWEST, FASTEST)
    if reel.is_still and duration is not None:
        raise InputError(f"{reel.path}: a .png is one moment and has no duration; write an .mp4 or a .gif")
    adapter = adapter_for_drawing(device)

    with ExitStack() as stack:
        loaded = load_source(source._checkpoint() if isinstance(source, Battle) else source, values)
        if isinstance(loaded, Recording) and loaded is not source:
            stack.enter_context(loaded)
        if not isinstance(loaded, Recording):
            check_outputs_of(loaded if isinstance(loaded, Scenario) else loaded.scenario, [reel.path])
        footage, present = _footage_of(loaded, seed, device)
        stack.enter_context(closing(footage))
        chosen = choose_camera(camera, footage.scenery)
        keyframes = () if callable(chosen) else chosen
        if at is None:
            at = max(present / TICKS_PER_SECOND, keyframes[0].time if keyframes else 0)
        timeline = Timeline(at, speed, [(key.time, key.speed, key.cut) for key in keyframes])
        end = at if reel.is_still else None if duration is None else float(timeline.battle_seconds(duration))
        if end is None and keyframes and keyframes[-1].time > at:
            end = keyframes[-1].time
        if isinstance(loaded, Recording):
            end = _within_recording(loaded, at, end)
        if end is not None and end > 2 * limits.MAX_SECONDS:
            raise InputError(f"the film would reach second {end:,.0f} of the battle; lower its speed or its duration")
        announce = logging.getLogger("warherd").info
        renderer = stack.enter_context(
            Renderer(open_gpu(adapter), footage.scenery, reel.size, quality, announce=announce)
        )
        take = _Take(footage, renderer, reel, timeline, end, progress or (lambda done, total: None))
        return take.film(take.planned(chosen, speed) if callable(chosen) else take.keyed(Curve(chosen)))


@dataclass(frozen=True)
class _Reel:
    path: Path
    size: Size
    fps: float
    overlay: bool

    @classmethod
    def checked(cls, output: str | os.PathLike[str], size: object, fps: object, overlay: bool | None) -> "_Reel":
        path = as_path(output, "a file to write")
        suffix = path.suffix.lower()
        if suffix not in SUFFIXES:
            raise InputError(f"{path}: name an .mp4, a .gif or a .png to write")
        usual_size, usual_fps, most_fps = ((640, 360), 20, 50) if suffix == ".gif" else ((1280, 720), 30, 240)
        return cls(
            path,
            usual_size if size is None else parse_size(size),
            usual_fps if fps is None else _number("fps", fps, 1, most_fps),
            suffix != ".png" if overlay is None else bool(overlay),
        )

    @property
    def is_still(self) -> bool:
        return self.path.suffix.lower() == ".png"


@dataclass
class _Take:
    footage: Footage
    renderer: Renderer
    reel: _Reel
    timeline: Timeline
    end: float | None  # the battle's second, once known
    progress: Progress

    def __post_init__(self) -> None:
        self._stage = crane.Stage(self.footage.scenery, self.renderer.ground, self.reel.size)
        self._first = tick_showing(self.timeline.start)[0]
        self.footage.cue(self._first, lambda share: self.progress(_CUED * share, 1))

    def planned(self, operator: Operator, speed: float) -> crane.Path:
        def report(tick: int) -> None:
            done = tick - self._first
            # A battle's length is unknown until it ends.
            share = done / max(done, (self._last_tick() or tick + 1200) - self._first)
            self.progress(_CUED + (_PLANNED - _CUED) * share, 1)

        stride = max(2, round(speed * TICKS_PER_SECOND / _GLIMPSES_PER_SECOND))
        glimpses = glimpse_through(self.footage, self._first, self._last_tick, stride, report)
        film = np.arange(math.ceil(self._length() * crane.POSES_PER_SECOND) + 1) / crane.POSES_PER_SECOND
        poses = operator(Shooting(self._stage, glimpses, film, self.timeline.battle_seconds(film)))
        return crane.carry(self._stage, poses, self.reel.fps)

    def keyed(self, curve: Curve) -> crane.Path:
        tick = self._first
        while self._last_tick() is None:
            self.footage.standing(tick := tick + 10 * TICKS_PER_SECOND)
        return lambda frame: self._stage.above_ground(*curve.at(self._second_of(frame)))

    def film(self, path: crane.Path) -> Result:
        reel, gpu = self.reel, self.renderer.gpu
        frames, last = max(1, round(self._length() * reel.fps)), self._last_tick() or 0
        overlay = Overlay(self.footage.scenery, reel.size) if reel.overlay else None
        frame: Frame | None = None
        with Interruption() as stop, encoding(reel.path, reel.size, reel.fps, hurried=gpu.adapter.software) as write:
            for number in range(frames):
                second = self._second_of(number)
                tick, fraction = tick_showing(second)
                if frame is None or frame.tick != tick:
                    frame = self.footage.frame(tick, gpu)
                picture = self.renderer.picture(frame, path(number), fraction)
                if overlay:
                    result = self.footage.outcome()
                    caption = headline_of(result) if result and tick >= result.ticks else ""
                    picture = overlay.draw(picture, frame.herds, second, caption)
                write(picture)
                with stop.between_frames():
                    self.progress(_PLANNED + (1 - _PLANNED) * (number + 1) / frames, 1)
                if stop.wanted:
                    logging.getLogger("warherd").info(f"stopped; {reel.path} gets the {number + 1:,} frames so far")
                    break
        return self.footage.standing(last)

    def _second_of(self, frame: int) -> float:
        return float(self.timeline.battle_seconds(frame / self.reel.fps))

    def _last_tick(self) -> int | None:
        if self.end is None and (last := self.footage.last_tick()) is not None:
            if last < self._first:
                raise InputError(f"at: the battle is over by {last / TICKS_PER_SECOND:g} s; give a duration to film on")
            self.end = last / TICKS_PER_SECOND
        return None if self.end is None else tick_showing(self.end)[0]

    def _length(self) -> float:
        assert self.end is not None
        length = max(self.timeline.film_seconds(self.end), 0)
        if length > LONGEST_FILM + 1:
            raise InputError(f"the film would last {length:,.0f} s, and the limit is {LONGEST_FILM:,}; give a duration")
        return round(length, 6)


def _footage_of(source: Scenario | Recording | Checkpoint, seed: int | None, device: str) -> tuple[Footage, int]:
    """With the tick at which it stands."""
    if isinstance(source, Scenario):
        seed = source.seed if seed is None else whole_number("the seed", seed, limits.MAX_SEED)
        return LiveFootage(opening_of(source, seed), device), 0
    if seed is not None:
        raise InputError("seed: a battle that has begun keeps its own")
    if isinstance(source, Recording):
        return RecordedFootage(source), source.first_tick
    return LiveFootage(source, device), source.state.tick


def _within_recording(recording: Recording, at: float, end: float | None) -> float:
    first = recording.first_tick / TICKS_PER_SECOND
    if not first <= at <= recording.seconds:
        raise InputError(f"at: the recording runs from {first:g} to {recording.seconds:g} s, and not to {at:g}")
    if end is not None and end > recording.seconds + 1e-6:
        warnings.warn(f"the recording ends at {recording.seconds:g} s, and the film with it", BattleWarning, 3)
    return recording.seconds if end is None else min(end, recording.seconds)


def _number(name: str, value: object, least: float, most: float) -> float:
    if (
        isinstance(value, bool)
        or not isinstance(value, int | float | np.integer | np.floating)
        or not least <= value <= most
    ):
        raise InputError(f"{name} must be a number from {least:,.10g} to {most:,.10g}, not {value!r}")
    return float(value)


def parse_size(size: object) -> Size:
    if isinstance(size, str) and (match := re.fullmatch(r"\s*(\d{1,9})\s*[xX*\u00d7]\s*(\d{1,9})\s*", size)):
        return int(match[1]), int(match[2])
    if isinstance(size, tuple | list) and len(size) == 2 and all(isinstance(side, Integral) for side in size):
        return int(size[0]), int(size[1])
    raise InputError(f"size must be a width and a height in pixels, such as 1920x1080, not {size!r}")
