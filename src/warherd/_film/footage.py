"""What is filmed: a battle fought for the camera, or a recording. Either can be run through more than once."""

from collections.abc import Callable
from typing import Protocol

from warherd._battle.checkpoint import Checkpoint, opening_of
from warherd._battle.replay import Replay
from warherd._battle.result import Result
from warherd._gpu.device import Gpu
from warherd._scenario.scenario import compiled_of
from warherd._schema.errors import InputError
from warherd._schema.frame import Frame
from warherd._schema.scenery import Scenery
from warherd._schema.units import TICKS_PER_SECOND
from warherd._storage.recording import RecordingFile

AFTERMATH_TICKS = 3 * TICKS_PER_SECOND


class Footage(Protocol):
    scenery: Scenery

    def cue(self, tick: int, progress: Callable[[float], None]) -> None:
        """Go to where the film starts. From then on, no earlier frame is asked for."""

    def frame(self, tick: int, gpu: Gpu | None = None) -> Frame: ...

    def last_tick(self) -> int | None:
        """Where a film of no given length stops, once that is known."""

    def outcome(self) -> Result | None:
        """The result, once it is known."""

    def standing(self, tick: int) -> Result:
        """How the battle ended, or else how it stands at the film's last tick."""

    def close(self) -> None: ...


class LiveFootage:
    def __init__(self, present: Checkpoint, device: str) -> None:
        self.scenery = compiled_of(present.scenario).scenery
        self._present = self._start = present
        self._device = device
        self._replay: Replay | None = None
        self._must_pass = False

    def cue(self, tick: int, progress: Callable[[float], None]) -> None:
        self._must_pass = tick < self._present.state.tick
        if self._must_pass:
            self._start = opening_of(self._present.scenario, self._present.world.seed)
        first = self._start.state.tick
        for stop in range(first, tick, TICKS_PER_SECOND):
            self._at(stop)
            progress((stop - first) / (tick - first))
        self._start = self._at(tick).battle.checkpoint()

    def frame(self, tick: int, gpu: Gpu | None = None) -> Frame:
        return self._at(tick).battle.frame(gpu)

    def last_tick(self) -> int | None:
        result = self.outcome()
        return result.ticks + AFTERMATH_TICKS if result else None

    def outcome(self) -> Result | None:
        return self._replay.battle.result if self._replay else None

    def standing(self, tick: int) -> Result:
        return self._at(tick).battle.standing()

    def close(self) -> None:
        if self._replay:
            self._replay.battle.close()
        self._replay = None

    def _at(self, tick: int) -> Replay:
        if self._replay is None or tick < self._replay.battle.tick:
            self.close()
            world = self._present.world
            self._replay = Replay(self._start, world.live_orders, world.seeds, self._device)
        present = self._present.state
        if self._must_pass and self._replay.battle.tick < present.tick <= tick:
            self._replay.advance_to(present.tick)
            if self._replay.battle.digest() != present.digest():
                raise InputError(
                    f"today's rules do not lead to this battle's state at {present.tick / TICKS_PER_SECOND:g} s, "
                    "so it can be filmed only from then on"
                )
        self._replay.advance_to(tick)
        return self._replay


class RecordedFootage:
    def __init__(self, recording: RecordingFile) -> None:
        self.scenery = recording.scenery
        self._recording = recording

    def cue(self, tick: int, progress: Callable[[float], None]) -> None:
        """A recording is as quick to enter anywhere."""

    def frame(self, tick: int, gpu: Gpu | None = None) -> Frame:
        return self._recording.frame(min(tick, self._recording.last_tick))

    def last_tick(self) -> int:
        return self._recording.last_tick

    def outcome(self) -> Result | None:
        return self._recording.result if self._recording.result.reason else None

    def standing(self, tick: int) -> Result:
        return self._recording.result

    def close(self) -> None:
        """The recording is its opener's to close."""
