"""A battle or a recording to a video or a picture."""

import logging
import math
import os
import warnings
from contextlib import ExitStack, closing
from dataclasses import dataclass

import numpy as np

from warherd._battle.checkpoint import opening_of
from warherd._battle.result import Result, headline_of
from warherd._film import camera_path
from warherd._film.cameras import Operator, choose_camera
from warherd._film.clock import Clock, tick_showing
from warherd._film.encoder import encoding
from warherd._film.footage import Footage, LiveFootage, RecordedFootage
from warherd._film.keyframes import Curve
from warherd._film.lookahead import lookahead_through
from warherd._film.overlay import Overlay
from warherd._film.request import LONGEST_FILM, Output, Span
from warherd._film.shots import Shooting
from warherd._gpu.adapters import Adapter
from warherd._gpu.device import open_gpu
from warherd._render import Renderer
from warherd._scenario.scenario import Scenario
from warherd._schema import limits
from warherd._schema.errors import BattleWarning, InputError
from warherd._schema.frame import Frame
from warherd._schema.units import TICKS_PER_SECOND
from warherd._storage.recording import RecordingFile
from warherd._storage.sources import Source
from warherd._support.arguments import Progress, whole_number
from warherd._support.interruption import Interruption

_PREVIEWS_PER_SECOND = 2  # of film
_CUED, _PLANNED = 0.04, 0.12  # shares of the progress bar


def film(
    source: Source,
    output: Output,
    span: Span,
    *,
    camera: str | os.PathLike[str],
    quality: str | None,
    seed: int | None,
    device: str,
    adapter: Adapter,
    progress: Progress | None,
) -> Result:
    """`device` fights the battle, and `adapter` draws it."""
    at, duration, speed = span.at, span.duration, span.speed
    with ExitStack() as stack:
        footage, present = _footage_of(source, seed, device)
        stack.enter_context(closing(footage))
        chosen = choose_camera(camera, footage.scenery)
        keyframes = () if callable(chosen) else chosen
        if at is None:
            at = max(present / TICKS_PER_SECOND, keyframes[0].time if keyframes else 0)
        clock = Clock(at, speed, [(key.time, key.speed, key.cut) for key in keyframes])
        end = at if output.is_still else None if duration is None else float(clock.battle_seconds(duration))
        if end is None and keyframes and keyframes[-1].time > at:
            end = keyframes[-1].time
        if isinstance(source, RecordingFile):
            end = _within_recording(source, at, end)
        if end is not None and end > 2 * limits.MAX_SECONDS:
            raise InputError(f"the film would reach second {end:,.0f} of the battle; lower its speed or its duration")
        announce = logging.getLogger("warherd").info
        renderer = stack.enter_context(
            Renderer(open_gpu(adapter), footage.scenery, output.size, quality, announce=announce)
        )
        take = _Take(footage, renderer, output, clock, end, progress or (lambda done, total: None))
        return take.film(take.planned(chosen, speed) if callable(chosen) else take.keyed(Curve(chosen)))


@dataclass
class _Take:
    footage: Footage
    renderer: Renderer
    output: Output
    clock: Clock
    end: float | None  # the battle's second, once known
    progress: Progress

    def __post_init__(self) -> None:
        self._site = camera_path.Site(self.footage.scenery, self.renderer.ground, self.output.size)
        self._first = tick_showing(self.clock.start)[0]
        self.footage.cue(self._first, lambda share: self.progress(_CUED * share, 1))

    def planned(self, operator: Operator, speed: float) -> camera_path.Path:
        def report(tick: int) -> None:
            done = tick - self._first
            # A battle's length is unknown until it ends.
            share = done / max(done, (self._last_tick() or tick + 1200) - self._first)
            self.progress(_CUED + (_PLANNED - _CUED) * share, 1)

        stride = max(2, round(speed * TICKS_PER_SECOND / _PREVIEWS_PER_SECOND))
        lookahead = lookahead_through(self.footage, self._first, self._last_tick, stride, report)
        film = np.arange(math.ceil(self._length() * camera_path.POSES_PER_SECOND) + 1) / camera_path.POSES_PER_SECOND
        shooting = Shooting(self._site, lookahead, film, self.clock.battle_seconds(film))
        return shooting.carried(operator(shooting), self.output.fps)

    def keyed(self, curve: Curve) -> camera_path.Path:
        tick = self._first
        while self._last_tick() is None:
            self.footage.standing(tick := tick + 10 * TICKS_PER_SECOND)
        return lambda frame: self._site.above_ground(*curve.at(self._second_of(frame)))

    def film(self, path: camera_path.Path) -> Result:
        output, gpu = self.output, self.renderer.gpu
        frames, last = max(1, round(self._length() * output.fps)), self._last_tick() or 0
        overlay = Overlay(self.footage.scenery, output.size, self.renderer.ground) if output.overlay else None
        frame: Frame | None = None
        with (
            Interruption() as stop,
            encoding(output.path, output.size, output.fps, hurried=gpu.adapter.software) as write,
        ):
            for number in range(frames):
                second = self._second_of(number)
                tick, fraction = tick_showing(second)
                if frame is None or frame.tick != tick:
                    frame = self.footage.frame(tick, gpu)
                camera = path(number)
                picture = self.renderer.picture(frame, camera, fraction)
                if overlay:
                    result = self.footage.outcome()
                    caption = headline_of(result) if result and tick >= result.ticks else ""
                    picture = overlay.draw(picture, frame, camera, second, caption)
                write(picture)
                with stop.between_frames():
                    self.progress(_PLANNED + (1 - _PLANNED) * (number + 1) / frames, 1)
                if stop.wanted:
                    logging.getLogger("warherd").info(f"stopped; {output.path} gets the {number + 1:,} frames so far")
                    break
        return self.footage.standing(last)

    def _second_of(self, frame: int) -> float:
        return float(self.clock.battle_seconds(frame / self.output.fps))

    def _last_tick(self) -> int | None:
        if self.end is None and (last := self.footage.last_tick()) is not None:
            if last < self._first:
                raise InputError(f"at: the battle is over by {last / TICKS_PER_SECOND:g} s; give a duration to film on")
            self.end = last / TICKS_PER_SECOND
        return None if self.end is None else tick_showing(self.end)[0]

    def _length(self) -> float:
        assert self.end is not None
        length = max(self.clock.film_seconds(self.end), 0)
        if length > LONGEST_FILM + 1:
            raise InputError(f"the film would last {length:,.0f} s, and the limit is {LONGEST_FILM:,}; give a duration")
        return round(length, 6)


def _footage_of(source: Source, seed: int | None, device: str) -> tuple[Footage, int]:
    """With the tick at which it stands."""
    if isinstance(source, Scenario):
        seed = source.seed if seed is None else whole_number("the seed", seed, limits.MAX_SEED)
        return LiveFootage(opening_of(source, seed), device), 0
    if seed is not None:
        raise InputError("seed: a battle that has begun keeps its own")
    if isinstance(source, RecordingFile):
        return RecordedFootage(source), source.first_tick
    return LiveFootage(source, device), source.state.tick


def _within_recording(recording: RecordingFile, at: float, end: float | None) -> float:
    first = recording.first_tick / TICKS_PER_SECOND
    if not first <= at <= recording.seconds:
        raise InputError(f"at: the recording runs from {first:g} to {recording.seconds:g} s, and not to {at:g}")
    if end is not None and end > recording.seconds + 1e-6:
        warnings.warn(f"the recording ends at {recording.seconds:g} s, and the film with it", BattleWarning, 4)
    return recording.seconds if end is None else min(end, recording.seconds)
