"""Reading a recording."""

import os
import threading
from dataclasses import replace
from functools import cached_property
from numbers import Real
from typing import Self

import numpy as np
from numpy.typing import NDArray

from warherd._battle.checkpoint import Checkpoint, opening_of
from warherd._battle.replay import Replay
from warherd._battle.result import Result
from warherd._battle.soldiers import Soldiers
from warherd._scenario.plan import OrderPlan
from warherd._scenario.scenario import Scenario, compiled_of
from warherd._schema.errors import Error, InputError, shown
from warherd._schema.frame import Frame
from warherd._schema.scenery import Scenery
from warherd._schema.units import TICKS_PER_SECOND
from warherd._storage.container import Reader
from warherd._storage.frames import ChunkReader, largest_chunk, shows_the_same
from warherd._storage.manifest import RecordingManifest, naming, parsed
from warherd._storage.migrations import RECORDING
from warherd._storage.sections import SectionReader
from warherd._storage.shown_soldiers import shown_soldiers
from warherd._storage.stored_scenario import check_scenery, restore_heights, restore_scenario, restore_scenery
from warherd._storage.stored_state import restore_orders, restore_result, restore_seeds, restore_state, revised_since
from warherd._storage.timers import Timers
from warherd._storage.verdict import Verdict
from warherd._support.arguments import Progress, as_path, flag


def chunk_member(number: int) -> str:
    return f"frames/{number:06}"


def _bears_out(found: object, stored: object) -> bool:
    """Equal, but for keys that results have gained since it was stored."""
    if isinstance(found, dict) and isinstance(stored, dict):
        return all(key in found and _bears_out(found[key], value) for key, value in stored.items())
    if isinstance(found, list) and isinstance(stored, list):
        return len(found) == len(stored) and all(map(_bears_out, found, stored))
    return found == stored


class RecordingFile:
    """What lies behind a `Recording`. Any thread may use it."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = as_path(path, "a recording")
        self._archive = Reader(self._path, RECORDING)
        self._lock, self._is_open = threading.RLock(), True
        self._chunk: tuple[int, ChunkReader] | None = None
        try:
            with naming(self._path):
                self._manifest = manifest = parsed(RecordingManifest, self._archive.manifest)
                self._check_contents()
                self._seeds = restore_seeds(manifest, self.last_tick)
                self._timers = Timers.restored(self._archive, manifest)
                self._sections = SectionReader(self._archive, manifest)
                herds, sides = ([each.name for each in row] for row in (manifest.scenery.herds, manifest.scenery.sides))
                teams = [side.team or side.name for side in manifest.scenery.sides]
                rows = sum(herd.count for herd in manifest.scenery.herds)
                self._result = restore_result(self._archive, manifest.result, herds, sides, teams, rows)
        except BaseException:
            self.close()
            raise

    @property
    def name(self) -> str:
        return self._manifest.scenery.name

    @property
    def seed(self) -> int:
        return self._manifest.seed

    @property
    def first_tick(self) -> int:
        return self._manifest.frames.first

    @property
    def last_tick(self) -> int:
        return self._manifest.frames.last

    @property
    def seconds(self) -> float:
        return self.last_tick / TICKS_PER_SECOND

    @property
    def result(self) -> Result:
        return self._result

    @cached_property
    def scenario(self) -> Scenario:
        with self._lock, naming(self._path):
            return restore_scenario(self._archive, self._manifest.scenario, str(self._path))

    def verify(self, *, device: str = "auto", progress: Progress | None = None) -> Verdict:
        """Check the file, fight the battle again with its orders, and compare digests and frames."""
        with naming(self._path):
            for number in range(self._chunks):
                self._read_chunk(number)
        last_agreed_tick = first_differing_tick = None
        with self._replay(device) as replay:
            for check in self._manifest.digests:
                replay.advance_to(check.tick)
                digest = replay.battle.digest()
                if digest != check.digest or not shows_the_same(self.frame(check.tick), replay.battle.frame()):
                    first_differing_tick = check.tick
                    break
                last_agreed_tick = check.tick
                if progress:
                    progress(check.tick, self.last_tick)
            standing = replay.battle.standing()
        if first_differing_tick is None and not _bears_out(standing.to_dict(), self.result.to_dict() | {"device": {}}):
            first_differing_tick = self.result.ticks
        rules = revised_since(self._manifest.rules)
        return Verdict(
            status="agrees" if first_differing_tick is None else "different_rules" if rules else "diverged",
            last_agreed_tick=last_agreed_tick,
            first_differing_tick=first_differing_tick,
            rules=rules,
            digest=digest,
            device=dict(replay.device),
        )

    def check_open(self) -> None:
        if not self._is_open:
            raise Error("this recording is closed")

    def close(self) -> None:
        with self._lock:
            self._is_open = False
            self._archive.close()
            self._chunk = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @cached_property
    def scenery(self) -> Scenery:
        heights = self._heights
        with self._lock, naming(self._path):
            return restore_scenery(self._archive, self._manifest.scenery, self._manifest.scenario, heights)

    @cached_property
    def _heights(self) -> NDArray[np.float32] | None:
        with self._lock, naming(self._path):
            return restore_heights(self._archive, self._manifest.scenery, self._manifest.scenario)

    def frame(self, tick: int) -> Frame:
        """The next tick costs one step of unpacking, and any other at most a chunk's."""
        self._check_tick(tick)
        frames = self._manifest.frames
        number = (tick - frames.first) // frames.chunk
        with self._lock, naming(self._path):
            # Left empty meanwhile, so that a chunk which fails half way is not used again.
            kept, self._chunk = self._chunk, None
            if kept and kept[0] == number and kept[1].tick <= tick:
                reader = kept[1]
            else:
                counts = [herd.count for herd in self._manifest.scenery.herds]
                first = frames.first + number * frames.chunk
                reader = ChunkReader(self._read_chunk(number), first, counts, frames.arrows, self._lifts, frames.health)
            while reader.tick < tick:
                reader.advance()
            self._chunk = number, reader
            return replace(reader.frame(), held_since=self._timers.at(tick), sections=self._sections.at(tick))

    def tick_at(self, seconds: float) -> int:
        """The nearest."""
        first, half = self.first_tick / TICKS_PER_SECOND, 0.5 / TICKS_PER_SECOND
        if (
            isinstance(seconds, bool)
            or not isinstance(seconds, Real)
            or not max(first - half, 0) <= seconds < self.seconds + half
        ):
            span = f"from {first:.10g} to {self.seconds:.10g}"
            raise InputError(f"{self._path}: the time must be a number of seconds {span}, not {shown(seconds)}")
        return min(max(round(float(seconds) * TICKS_PER_SECOND), self.first_tick), self.last_tick)

    def soldiers(self, tick: int) -> Soldiers:
        return shown_soldiers(self.frame(tick), self._manifest.scenery, self._heights)

    @cached_property
    def orders(self) -> list[OrderPlan]:
        """Those that were given live."""
        plan = compiled_of(self.scenario).plan
        with naming(self._path):
            return restore_orders(self._manifest.orders, plan, self.last_tick)

    def checkpoint_at(self, tick: int, device: str = "auto", *, log_deaths: bool = False) -> Checkpoint:
        """To take command from there. It is fought again, as far as the next digest."""
        self._check_tick(tick)
        check = next(check for check in self._manifest.digests if check.tick >= tick)
        with self._replay(device, log_deaths=log_deaths) as replay:
            replay.advance_to(tick)
            checkpoint = replay.battle.checkpoint()
            replay.advance_to(check.tick)
            if replay.battle.digest() != check.digest:
                revised = ", ".join(revised_since(self._manifest.rules))
                cause = f"revised since: {revised}" if revised else "none has been revised: was the file altered?"
                raise InputError(
                    f"{self._path}: today's rules fight this battle otherwise, so it can only be watched ({cause})"
                )
        return checkpoint

    def _check_tick(self, tick: int) -> None:
        if not self.first_tick <= tick <= self.last_tick:
            raise InputError(f"{self._path}: holds ticks {self.first_tick:,} to {self.last_tick:,}, and not {tick:,}")

    def _replay(self, device: str, *, log_deaths: bool = False) -> Replay:
        manifest, scenario, orders = self._manifest, self.scenario, self.orders
        log_deaths = flag("log_deaths", log_deaths) or manifest.log_deaths
        if manifest.start is None:
            return Replay(opening_of(scenario, self.seed, log_deaths=log_deaths), orders, self._seeds, device)
        with self._lock, naming(self._path):
            start = restore_state(self._archive, manifest.start, scenario, manifest, orders, log_deaths)
        return Replay(start, orders, self._seeds, device)

    @property
    def _chunks(self) -> int:
        return (self.last_tick - self.first_tick) // self._manifest.frames.chunk + 1

    @property
    def _lifts(self) -> int:
        scenery = self._manifest.scenery
        return sum(herd.count for herd in scenery.herds) if scenery.sections else 0

    def _read_chunk(self, number: int) -> bytes:
        frames, herds = self._manifest.frames, self._manifest.scenery.herds
        rows = sum(herd.count for herd in herds) + frames.arrows + len(herds) + self._lifts
        with self._lock:
            return self._archive.read(chunk_member(number), largest_chunk(rows, frames.chunk))

    def _check_contents(self) -> None:
        manifest = self._manifest
        check_scenery(manifest.scenery, manifest.scenario)
        ticks = [self.first_tick, *(check.tick for check in manifest.digests)]
        starts_right = self.first_tick == (manifest.start.tick if manifest.start else 0)
        if (
            ticks != sorted(ticks)
            or ticks[-1] != self.last_tick
            or manifest.result.ticks > self.last_tick
            or not starts_right
        ):
            raise InputError("is damaged: its frames, digests and result do not agree on its length")
        for number in range(self._chunks):
            self._archive.require(chunk_member(number))
