"""Writing a recording. What was fought before it was asked for is fought again, from the seed and the orders."""

import logging
import os
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from warherd._battle.checkpoint import Checkpoint, opening_of
from warherd._battle.fight import Fight
from warherd._battle.replay import Replay
from warherd._battle.result import Result
from warherd._rules.constants import MUSTER_TICKS
from warherd._scenario.scenario import compiled_of
from warherd._schema.errors import BattleWarning
from warherd._schema.frame import FrameStrip
from warherd._schema.units import TICKS_PER_SECOND
from warherd._state.quantise import constants_of
from warherd._storage.container import Writer, writing
from warherd._storage.frame_writer import ChunkWriter
from warherd._storage.frames import chunk_ticks
from warherd._storage.migrations import RECORDING
from warherd._storage.recording import chunk_member
from warherd._storage.sections import SectionWriter
from warherd._storage.stored_scenario import check_models, store_scenario, store_scenery
from warherd._storage.stored_state import store_inputs, store_result, store_state
from warherd._storage.timers import Timers
from warherd._support.arguments import Progress
from warherd._support.interruption import Interruption

_DIGEST_TICKS = 5 * TICKS_PER_SECOND
_BATCH_ROWS = 1 << 16  # of its frames together. A larger battle's one tick repays a batch


class _OtherPastError(Exception):
    """Fought again, the battle does not come to where it stands: it was saved under other rules."""


def run_recorded(
    battle: Fight, path: str | os.PathLike[str], ticks: int | None, progress: Progress | None, *, singly: bool = False
) -> Result:
    """Fight on until it is decided, or for at most `ticks`, and record it from its first tick.

    `progress` is called after each batch, which is one tick if `singly`.
    """
    with battle.running(ticks) as end:
        check_models(battle.scenario)
        record = partial(_record, battle, path, end, progress, singly=singly)
        try:
            record(from_the_start=True)
        except _OtherPastError:
            cause = "today's rules do not lead to this battle's state"
            warnings.warn(f"{cause}, so it is recorded from {battle.seconds:g} s on", BattleWarning, stacklevel=3)
            record(from_the_start=False)
        return battle.standing()


def write_recording(
    path: str | os.PathLike[str], checkpoint: Checkpoint, device: str = "auto", progress: Progress | None = None
) -> None:
    """Record a battle up to a checkpoint. It is fought on a battle of its own, so any thread may do this."""
    with Fight.resume(checkpoint, device) as battle:
        run_recorded(battle, path, 0, progress)


def _record(
    battle: Fight,
    path: str | os.PathLike[str],
    end: int,
    progress: Progress | None,
    *,
    singly: bool,
    from_the_start: bool,
) -> None:
    end = battle.tick if battle.result else max(end, battle.tick)
    with Interruption() as stop, writing(path, RECORDING) as archive:
        recorder = _Recorder(archive, battle, end, progress, stop)
        if from_the_start and (battle.tick or battle.world.live_orders):
            opening = opening_of(battle.scenario, battle.seed, log_deaths=battle.world.plan.logs_deaths)
            with Replay(opening, battle.world.live_orders, battle.world.seeds, battle.device) as past:
                recorder.take(past.battle)
                while not stop.wanted and past.battle.tick < battle.tick:
                    recorder.follow(past.battle, past.advance, past.battle.tick + 1 if singly else battle.tick)
                if stop.wanted:
                    recorder.finish(past.battle)
                    return
                if past.battle.digest() != battle.digest():
                    raise _OtherPastError
        else:
            if not from_the_start:
                recorder.start_from(battle.checkpoint())
            elif opening_of(battle.scenario, battle.seed).state.digest() != battle.digest():
                raise _OtherPastError
            recorder.take(battle)
        while not stop.wanted and battle.tick < end and not battle.result:
            recorder.follow(battle, battle.advance, battle.tick + 1 if singly else end)
        recorder.finish(battle)


class _Recorder:
    def __init__(self, archive: Writer, battle: Fight, end: int, progress: Progress | None, stop: Interruption) -> None:
        self._archive, self._end, self._progress, self._stop = archive, end, progress, stop
        scenario, models = store_scenario(archive, battle.scenario)
        self._manifest: dict[str, Any] = {"scenery": store_scenery(battle.scenario, models), "scenario": scenario}
        plan = compiled_of(battle.scenario).plan
        constants, sections = constants_of(plan), len(plan.ground.sections)
        self._rows = plan.soldiers, constants.frame_arrows, len(plan.herds), constants.frame_lifts
        self._chunk_ticks = chunk_ticks(sum(self._rows))
        # Sections are seen only between batches, and may change in any tick.
        self._batch_ticks = 1 if sections else max(1, _BATCH_ROWS // sum(self._rows))
        self._chunk, self._chunks = ChunkWriter(self._rows), 0
        timers = len(compiled_of(battle.scenario).timed_clauses)
        self._timers, self._sections = Timers(timers), SectionWriter(sections)
        # Timers are seen only between batches, and change at musters.
        self._period = MUSTER_TICKS if timers else _DIGEST_TICKS
        self._first = 0
        self._digests: dict[int, str] = {}

    def start_from(self, checkpoint: Checkpoint) -> None:
        self._first = checkpoint.state.tick
        self._manifest["start"] = store_state(self._archive, checkpoint)

    def take(self, battle: Fight) -> None:
        """Add the tick at which the battle stands."""
        frame = battle.frame()
        self._timers.note(frame)
        self._sections.note(frame)
        self._add(FrameStrip(*(np.asarray(table)[None] for table in frame.tables)))
        if battle.tick % _DIGEST_TICKS == 0:
            self._digests[battle.tick] = battle.digest()
        if self._progress:
            with self._stop.between_frames():
                self._progress(battle.tick, self._end)

    def follow(self, battle: Fight, advance: Callable[[int, list[FrameStrip]], None], end: int) -> None:
        """Add one batch of ticks, which goes no further than `end`."""
        strips: list[FrameStrip] = []
        advance(min(end - battle.tick, self._period - battle.tick % self._period, self._batch_ticks), strips)
        for strip in strips:
            self._add(strip)
        self.take(battle)

    def _add(self, strip: FrameStrip) -> None:
        while strip.frames:
            if self._chunk.frames == self._chunk_ticks:
                self._close_chunk()
            room = self._chunk_ticks - self._chunk.frames
            self._chunk.add(strip.part(0, room))
            strip = strip.part(room, strip.frames)

    def finish(self, battle: Fight) -> None:
        self._close_chunk()
        self._digests[battle.tick] = battle.digest()
        frames = {"first": self._first, "last": battle.tick, "chunk": self._chunk_ticks, "arrows": self._rows[1]}
        outcome = {
            "result": store_result(self._archive, "", battle.standing()),
            "frames": frames | {"health": True},
            "digests": [{"tick": tick, "digest": digest} for tick, digest in self._digests.items()],
        }
        logs = self._timers.store(self._archive) | self._sections.store(self._archive)
        self._archive.finish(store_inputs(battle.world) | outcome | logs | self._manifest)
        if self._stop.wanted:
            logging.getLogger("warherd").info(f"stopped; the recording ends at {battle.seconds:g} s")

    def _close_chunk(self) -> None:
        self._archive.add(chunk_member(self._chunks), self._chunk.finish_chunk())
        self._chunks += 1
