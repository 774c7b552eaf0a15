"""Play, pause, speed and seeking. The battle runs on its own thread, so that a slow tick never holds up the camera."""

import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any, TypeVar

from warherd._gpu.device import Gpu
from warherd._schema.errors import InputError, WriteError
from warherd._schema.units import TICKS_PER_SECOND
from warherd._viewer.playback.crowd import Sampler
from warherd._viewer.playback.held_frame import HeldFrame
from warherd._viewer.playback.moment import Moment
from warherd._viewer.playback.reel import Reel
from warherd._viewer.playback.timeline import Timeline
from warherd._viewer.playback.turns import Turns
from warherd._viewer.speaker import Hearing

SPEEDS = (0.1, 0.25, 0.5, 1, 2, 4, 8, 16)
_LONGEST_WORK = 0.1  # seconds between looks at what the user has asked for
_SLOW_TICK = 0.05  # seconds; the window would be felt to wait behind a longer one
_LONGEST_LAG = 0.25  # seconds; time lost beyond this is not made up

T = TypeVar("T")


class Transport:
    def __init__(
        self, course: Timeline | Reel, gpu: Gpu, wake: Callable[[], None], hearing: Hearing | None = None
    ) -> None:
        """`wake` is called from the thread when there is something new to draw."""
        self.course, self.hearing = course, hearing
        self.playing = False
        self.speed: float = 1
        self.heading_for: int | None = None  # the tick that a seek has yet to reach
        self.failure: BaseException | None = None
        self.tick_seconds = 0.0
        self.reached_speed = 1.0
        # Set by the window.
        self.frame_seconds = 1 / 60
        self.camera_is_moving = False

        self._gpu, self._wake = gpu, wake
        self._shares_device = isinstance(course, Timeline) and course.battle.adapter is gpu.adapter
        self.sampler = Sampler(gpu, course.scenery)
        self.turns = Turns()
        self._on_show = HeldFrame(gpu)
        self._requests: deque[int | tuple[Callable[[], Any], Future[Any]]] = deque()
        self._asked = threading.Event()
        self._closed = False
        self._due = 0.0
        self._publish()
        self._thread = threading.Thread(target=self._work, name="warherd-transport", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed = True
        self._asked.set()
        self._thread.join()
        self.sampler.close()
        if self.hearing:
            self.hearing.close()
        self._on_show.close()

    @property
    def is_busy(self) -> bool:
        """Whether anything asked for is still to be done."""
        return bool(self._requests)

    def play(self, playing: bool = True) -> None:
        self.playing = playing
        self._asked.set()

    def set_speed(self, speed: float) -> None:
        self.speed = self.reached_speed = speed
        self._asked.set()

    def change_speed(self, steps: int) -> None:
        self.set_speed(SPEEDS[min(max(SPEEDS.index(self.speed) + steps, 0), len(SPEEDS) - 1)])

    def step(self, ticks: int) -> None:
        """Pause, and go on or back."""
        self.playing = False
        if ticks > 0:
            self.submit(partial(self._advance, ticks))
        else:
            self.seek((self.moment.tick if self.heading_for is None else self.heading_for) + ticks)

    def seek(self, tick: int) -> None:
        self.heading_for = tick = min(max(tick, self.course.first), self.moment.last)
        self._requests.append(tick)
        self._asked.set()

    def submit(self, job: Callable[[], T]) -> Future[T]:
        """Run something between ticks, after all that was asked for before it."""
        future: Future[T] = Future()
        self._requests.append((job, future))
        self._asked.set()
        return future

    def _work(self) -> None:
        try:
            while not self._closed:
                self._asked.clear()
                if self._requests:
                    request = self._requests[0]
                    if isinstance(request, int):
                        self._seek(request)
                    else:
                        self._carry_out(*request)
                    self._requests.popleft()
                elif self.playing and not self.course.at_end:
                    self._play()
                else:
                    self.playing = self.playing and not self.course.at_end
                    self._asked.wait()
        except BaseException as error:
            self.failure = error
            self._wake()
            self._refuse_all(error)

    def _carry_out(self, job: Callable[[], T], future: Future[T]) -> None:
        try:
            future.set_result(job())
        except (InputError, WriteError, OSError) as error:
            future.set_exception(error)
        # Orders to many herds come in a run, and one frame serves them all.
        if len(self._requests) == 1 or time.perf_counter() - self.moment.shown_at > _LONGEST_WORK:
            self._publish()

    def _refuse_all(self, error: BaseException) -> None:
        """After a failure, so that nobody waits for ever."""
        while not self._closed:
            self._asked.clear()
            while self._requests:
                if isinstance(request := self._requests.popleft(), tuple) and not request[1].done():
                    request[1].set_exception(error)
            self._asked.wait(_LONGEST_WORK)

    def _play(self) -> None:
        if self._shares_device and self.camera_is_moving and self.tick_seconds > _LONGEST_WORK:
            # The device does one thing at a time, and the camera comes first.
            self._asked.wait(_LONGEST_WORK / 2)
            return
        speed, start = self.speed, time.perf_counter()
        ticks = min(self._affordable_ticks(), max(1, int(speed * TICKS_PER_SECOND * self.frame_seconds)))
        period = ticks / TICKS_PER_SECOND / speed
        self._advance(ticks)
        now = time.perf_counter()
        if not now - _LONGEST_LAG < self._due < now + period:
            self._due = now
        self._asked.wait(self._due - now)
        self._publish(max(period, self.tick_seconds) if ticks == 1 and self.playing else 0, self.reached_speed)
        self._due += period
        taken = time.perf_counter() - start
        self.reached_speed += (speed * period / max(taken, 1e-6) - self.reached_speed) * min(1.0, taken)

    def _seek(self, tick: int) -> None:
        def is_superseded() -> bool:
            return self._closed or (len(self._requests) > 1 and isinstance(self._requests[1], int))

        if is_superseded():
            return
        course = self.course
        course.jump_toward(min(tick, course.last))
        self._advance(min(tick - course.tick, self._affordable_ticks()))
        self._publish()
        while course.tick < tick and not course.at_end and not is_superseded():
            self._advance(min(tick - course.tick, self._affordable_ticks()))
            self._publish()
        if self.heading_for == tick:
            self.heading_for = None

    def _turn(self) -> AbstractContextManager[None]:
        return self.turns.for_the_battle() if self._shares_device and self.tick_seconds > _SLOW_TICK else nullcontext()

    def _affordable_ticks(self) -> int:
        return max(1, int(_LONGEST_WORK / self.tick_seconds)) if self.tick_seconds else 1

    def _advance(self, ticks: int) -> None:
        with self._turn():
            start, tick = time.perf_counter(), self.course.tick
            self.course.advance(ticks)
        if self.course.tick > tick:
            taken = (time.perf_counter() - start) / (self.course.tick - tick)
            # The first tick may include compiling, so a fall is believed sooner than a rise.
            self.tick_seconds += (taken - self.tick_seconds) * (0.5 if taken < self.tick_seconds else 0.2)

    def _publish(self, glide: float = 0, speed: float | None = None) -> None:
        """`speed` is given only in play."""
        course = self.course
        with self._turn():
            frame = course.frame(self._gpu)
            crowd, herd_rows = self.sampler.take(frame), course.herd_rows()
            reasons = course.reasons(herd_rows, frame.herds)
            if self.hearing:
                self.hearing.hear(frame, speed, glide)
            # All is read by now. Rows that stay on the device must not change under a picture of the last moment.
            with self._gpu.guarded() if self._shares_device else nullcontext():
                self.moment = Moment(
                    frame=self._on_show.replaced_by(frame),
                    crowd=crowd,
                    herd_rows=herd_rows,
                    reasons=reasons,
                    result=course.result,
                    is_end=course.at_end,
                    last=course.last,
                    orders=course.orders,
                    strength=course.strength,
                    shown_at=time.perf_counter(),
                    glide=glide,
                )
            self.turns.owe_a_picture()
        self._wake()
