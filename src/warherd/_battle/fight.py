"""One battle on one device."""

import copy
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from types import TracebackType
from typing import Any, Self

from warherd._battle.arena import Arena
from warherd._battle.checkpoint import Checkpoint, opening_of
from warherd._battle.herds import Herds, herds_of
from warherd._battle.result import Result
from warherd._battle.soldiers import Soldiers, lifts_in, soldiers_of
from warherd._gpu.adapters import Adapter, adapter_for_simulation
from warherd._gpu.device import Gpu
from warherd._scenario.compiler import Roster
from warherd._scenario.scenario import Scenario, compiled_of
from warherd._schema import limits
from warherd._schema.errors import Error
from warherd._schema.frame import Frame, FrameStrip
from warherd._schema.units import TICKS_PER_SECOND
from warherd._support.arguments import Progress, whole_number
from warherd._support.interruption import Interruption

_LAST_TICK = 1 << 30


class Fight:
    """What lies behind a `Battle`. It knows nothing of files or pictures."""

    def __init__(self, checkpoint: Checkpoint, adapter: Adapter | None) -> None:
        self.adapter = adapter  # None for the CPU engine
        self._opened: Arena | None = None
        self._is_running = False
        self._closed_at = 0
        self.go_to(checkpoint)

    @classmethod
    def begin(cls, scenario: Scenario, *, seed: int | None = None, device: str, log_deaths: bool = False) -> Self:
        seed = scenario.seed if seed is None else whole_number("the seed", seed, limits.MAX_SEED)
        adapter = adapter_for_simulation(device, compiled_of(scenario).plan.soldiers)
        return cls(opening_of(scenario, seed, log_deaths=log_deaths), adapter)

    @classmethod
    def resume(cls, checkpoint: Checkpoint, device: str) -> Self:
        return cls(checkpoint, adapter_for_simulation(device, checkpoint.world.plan.soldiers))

    @property
    def is_open(self) -> bool:
        return self._opened is not None

    @property
    def arena(self) -> Arena:
        if self._opened is None:
            raise Error("this battle is closed")
        return self._opened

    @property
    def device(self) -> str:
        """The `device` that puts another battle where this one is."""
        return f"gpu:{self.adapter.label}" if self.adapter else "cpu"

    @property
    def seed(self) -> int:
        return self.world.seed

    @property
    def tick(self) -> int:
        return self._opened.tick if self._opened else self._closed_at

    @property
    def seconds(self) -> float:
        return self.tick / TICKS_PER_SECOND

    @property
    def result(self) -> Result | None:
        return self.world.result

    def standing(self) -> Result:
        """How it ended, or else how it stands."""
        return self.result or self.arena.report(0)

    def step(self, ticks: int = 1) -> None:
        end = self.arena.tick + whole_number("ticks", ticks, _LAST_TICK - self.tick)
        self._check_not_running()
        while self.tick < end:
            self.arena.resume()
            self.advance(end - self.tick)

    def run(self, *, ticks: int | None = None, progress: Progress | None = None) -> Result:
        with self.running(ticks) as end:
            while self.result is None and self.tick < end:
                self.advance(end - self.tick)
                if progress:
                    progress(self.tick, end)
            return self.standing()

    @contextmanager
    def running(self, ticks: int | None) -> Iterator[int]:
        """Gives the tick at which a run of at most `ticks` stops, and refuses steps and orders until the block ends."""
        end = self.world.plan.time_limit
        if ticks is not None:
            end = min(end, self.tick + whole_number("ticks", ticks, _LAST_TICK))
        self._check_not_running()
        self._is_running = True
        try:
            yield end
        finally:
            self._is_running = False

    def advance(self, most: int, strips: list[FrameStrip] | None = None) -> None:
        """One batch, of at most so many ticks. `strips` gains the frames between where it starts and where it stops."""
        arena = self.arena
        with Interruption():
            try:
                with compiled_of(self.scenario).named_in_errors():
                    arena.advance(most, strips)
            except BaseException:
                # Its state may be part-way through a tick: better none than a wrong one.
                self.close()
                raise

    def frame(self, gpu: Gpu | None = None) -> Frame:
        """This tick as it is seen. Its rows stay on the device if the battle is being fought on `gpu`."""
        held_since = self.arena.held_since(0, compiled_of(self.scenario).timed_clauses)
        return replace(self.arena.engine.frame(self.tick, gpu), held_since=held_since, sections=self.arena.sections(0))

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(self.scenario, self.world.copy(), self.arena.state(0))

    def copy(self, seed: int | None = None) -> Self:
        seed = None if seed is None else whole_number("the seed", seed, limits.MAX_SEED)
        twin, arena = copy.copy(self), self.arena.copy()
        twin._opened, twin._is_running, twin.world = arena, False, arena.worlds[0]  # noqa: SLF001
        if seed is not None:
            arena.reseed(0, seed)
        return twin

    def go_to(self, checkpoint: Checkpoint) -> None:
        """Drop the present, and stand where the checkpoint was taken."""
        self.close()
        self.scenario, self.world = checkpoint.scenario, checkpoint.world.copy()
        self._roster = Roster(self.world.plan.herds, self.world.plan.ground)
        self._opened = Arena(self.adapter, [(self.world, checkpoint.state)])

    def order(
        self,
        herd: str,
        order: str,
        *,
        to: Sequence[float] | None = None,
        facing: float | None = None,
        target: str | None = None,
        formation: str | None = None,
        width: int | None = None,
    ) -> None:
        self._check_not_running()
        table = {"to": to, "facing": facing, "target": target, "formation": formation, "width": width}
        table["herd"], table["order"], arena = herd, order, self.arena
        arena.order_many(0, [self._roster.live_order(table, arena.tick)])

    def orders(self, tables: Iterable[Mapping[str, Any]] | None) -> None:
        self._check_not_running()
        arena = self.arena
        if orders := self._roster.live_orders(tables, self.tick):
            arena.order_many(0, orders)

    def soldiers(self) -> Soldiers:
        arena, plan = self.arena, self.world.plan
        lifts = lifts_in(arena.engine.frame(self.tick, None)) if plan.ground.sections else 0.0
        return soldiers_of(arena.state(0), plan, lifts)

    def herds(self) -> Herds:
        return herds_of(self.world.plan, self.arena.view(), self.tick)

    def digest(self) -> str:
        return self.arena.state(0).digest()

    def close(self) -> None:
        arena, self._opened = self._opened, None
        if arena:
            self._closed_at = arena.tick
            arena.engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None) -> None:
        self.close()

    def _check_not_running(self) -> None:
        """When `progress` is called depends on the device, and a battle's course must not."""
        if self._is_running:
            raise Error("this battle is inside run(); to give orders as it goes, call step() in a loop instead")
