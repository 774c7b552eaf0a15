"""What a film will be, settled before its first frame: how many frames, and the moment and the camera of each."""

import math
import os
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from warherd._film import camera_path
from warherd._film.cameras import Operator, choose_camera, is_cinema
from warherd._film.cinema.beats import find_beats, paced
from warherd._film.cinema.editor import Editor, path_through
from warherd._film.cinema.heroes import Heroes
from warherd._film.cinema.shot import Shot
from warherd._film.clock import Clock, tick_showing
from warherd._film.footage import Footage
from warherd._film.keyframes import Curve
from warherd._film.lookahead import Lookahead, lookahead_through
from warherd._film.request import LONGEST_FILM, Output, Span
from warherd._film.shots import Shooting
from warherd._render import Ground
from warherd._schema import limits
from warherd._schema.errors import BattleWarning, InputError
from warherd._schema.frame import Frame
from warherd._schema.units import TICKS_PER_SECOND
from warherd._storage.recording import RecordingFile

_PREVIEWS_PER_SECOND = 2  # of film
_CUED = 1 / 3  # of the planning


@dataclass(frozen=True)
class Plan:
    frames: int
    fps: float
    clock: Clock
    camera: camera_path.Path  # by frame
    last_tick: int
    shots: Sequence[Shot]  # only `cinema` has any

    def second(self, frame: int) -> float:
        """Of the battle. It never runs backward."""
        return float(self.clock.battle_seconds(frame / self.fps))


class Planner:
    """Checks at once what it can, so that a slip is refused before anything is drawn or fought."""

    def __init__(
        self,
        footage: Footage,
        present: int,
        recording: RecordingFile | None,
        output: Output,
        span: Span,
        camera: str | os.PathLike[str],
    ) -> None:
        """`present` is the tick at which the footage stands."""
        self._footage, self._output, self._span = footage, output, span
        self._recording = recording
        self._chosen = None if is_cinema(camera) else choose_camera(camera, footage.scenery)
        keyframes = self._chosen if isinstance(self._chosen, Sequence) else ()
        at, duration = span.at, span.duration
        if at is None:
            at = max(present / TICKS_PER_SECOND, keyframes[0].time if keyframes else 0)
        self._clock = Clock(at, span.speed, [(key.time, key.speed, key.cut) for key in keyframes])
        end = at if output.is_still else None if duration is None else float(self._clock.battle_seconds(duration))
        if end is None and keyframes and keyframes[-1].time > at:
            end = keyframes[-1].time
        if recording:
            # How much of the battle a cinema film needs is known only once it has been slowed down.
            end = _within_recording(recording, at, end, warns=self._chosen is not None)
        if end is not None and end > 2 * limits.MAX_SECONDS:
            raise InputError(f"the film would reach second {end:,.0f} of the battle; lower its speed or its duration")
        self._end = end  # the battle's second, once known
        self._first = tick_showing(at)[0]

    def plan(self, ground: Ground, progress: Callable[[float], None]) -> Plan:
        """`progress` hears what share of the planning is done."""
        site = camera_path.Site(self._footage.scenery, ground, self._output.size)
        self._footage.cue(self._first, lambda share: progress(_CUED * share))
        shots: list[Shot] = []
        if self._chosen is None:
            shots = self._cut(site, progress)
            path = path_through(shots, site, self._output.fps)
        elif callable(self._chosen):
            path = self._operated(site, self._chosen, progress)
        else:
            path = self._keyed(site, Curve(self._chosen))
        fps = self._output.fps
        return Plan(max(1, round(self._length() * fps)), fps, self._clock, path, self._last_tick() or 0, shots)

    def _operated(
        self, site: camera_path.Site, operator: Operator, progress: Callable[[float], None]
    ) -> camera_path.Path:
        lookahead = self._look_ahead(_PREVIEWS_PER_SECOND, lambda frame, share: progress(_CUED + (1 - _CUED) * share))
        film = np.arange(math.ceil(self._length() * camera_path.POSES_PER_SECOND) + 1) / camera_path.POSES_PER_SECOND
        shooting = Shooting(site, lookahead, film, self._clock.battle_seconds(film))
        return shooting.carried(operator(shooting), self._output.fps)

    def _cut(self, site: camera_path.Site, progress: Callable[[float], None]) -> list[Shot]:
        heroes, speed = Heroes(site.scenery), self._span.speed

        def watch(frame: Frame, share: float) -> None:
            heroes.watch(frame)
            progress(_CUED * (1 + share))

        lookahead = self._look_ahead(2 * _PREVIEWS_PER_SECOND, watch)
        beats = find_beats(site.scenery, lookahead, heroes.herds(), speed)
        self._clock = paced(beats, self._clock.start, speed)
        if self._span.duration is not None:
            self._end = float(self._clock.battle_seconds(self._span.duration))
            if self._recording:
                self._end = _within_recording(self._recording, self._clock.start, self._end, warns=True, depth=1)
        editor = Editor(self._footage, site, lookahead, self._clock, heroes.herds())
        return editor.cut(beats, self._length(), speed, lambda share: progress(_CUED * (2 + share)))

    def _look_ahead(self, previews_per_second: int, watch: Callable[[Frame, float], None]) -> Lookahead:
        def report(frame: Frame) -> None:
            done = frame.tick - self._first
            # A battle's length is unknown until it ends.
            watch(frame, done / max(done, (self._last_tick() or frame.tick + 1200) - self._first))

        stride = max(2, round(self._span.speed * TICKS_PER_SECOND / previews_per_second))
        return lookahead_through(self._footage, self._first, self._last_tick, stride, report)

    def _keyed(self, site: camera_path.Site, curve: Curve) -> camera_path.Path:
        tick = self._first
        while self._last_tick() is None:
            self._footage.standing(tick := tick + 10 * TICKS_PER_SECOND)
        return lambda frame: site.above_ground(*curve.at(float(self._clock.battle_seconds(frame / self._output.fps))))

    def _last_tick(self) -> int | None:
        if self._end is None and (last := self._footage.last_tick()) is not None:
            if last < self._first:
                raise InputError(f"at: the battle is over by {last / TICKS_PER_SECOND:g} s; give a duration to film on")
            self._end = last / TICKS_PER_SECOND
        return None if self._end is None else tick_showing(self._end)[0]

    def _length(self) -> float:
        assert self._end is not None
        length = max(self._clock.film_seconds(self._end), 0)
        if length > LONGEST_FILM + 1:
            raise InputError(f"the film would last {length:,.0f} s, and the limit is {LONGEST_FILM:,}; give a duration")
        return round(length, 6)


def _within_recording(recording: RecordingFile, at: float, end: float | None, *, warns: bool, depth: int = 0) -> float:
    first = recording.first_tick / TICKS_PER_SECOND
    if not first <= at <= recording.seconds:
        raise InputError(f"at: the recording runs from {first:g} to {recording.seconds:g} s, and not to {at:g}")
    if warns and end is not None and end > recording.seconds + 1e-6:
        warnings.warn(f"the recording ends at {recording.seconds:g} s, and the film with it", BattleWarning, 5 + depth)
    return recording.seconds if end is None else min(end, recording.seconds)
