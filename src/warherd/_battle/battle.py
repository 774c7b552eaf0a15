"""The public Battle."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from types import TracebackType
from typing import Self

from warherd._battle.arena import Arena
from warherd._battle.outputs import check_outputs_of
from warherd._battle.result import Result
from warherd._battle.soldiers import Soldiers, soldiers_of
from warherd._battle.world import World
from warherd._gpu.adapters import adapter_for_simulation
from warherd._gpu.device import Gpu
from warherd._scenario.checking import checked, plain_data
from warherd._scenario.compiler import Roster
from warherd._scenario.scenario import Scenario, as_scenario, compiled_of
from warherd._scenario.spec import OrderSpec
from warherd._schema import limits
from warherd._schema.errors import Error
from warherd._schema.frame import Frame
from warherd._schema.units import TICKS_PER_SECOND
from warherd._state.state import WorldState
from warherd._support.arguments import Progress, check_progress, whole_number
from warherd._support.interruption import Interruption

_LAST_TICK = 1 << 30


@dataclass(frozen=True)
class Checkpoint:
    """All that a battle needs to go on from a tick, on any device."""

    scenario: Scenario
    world: World
    state: WorldState


class Battle:
    """A scenario being fought. Its course depends only on the scenario, the seed and the orders given."""

    _is_running = False
    _closed_at = 0

    def __init__(
        self, scenario: Scenario | str | os.PathLike[str], *, seed: int | None = None, device: str = "auto"
    ) -> None:
        scenario = as_scenario(scenario)
        seed = scenario.seed if seed is None else whole_number("the seed", seed, limits.MAX_SEED)
        self._adapter = adapter_for_simulation(device)
        self._opened: Arena | None = None
        with compiled_of(scenario).named_in_errors():
            opening = World.opening(compiled_of(scenario).plan, seed)
        self._go_to(Checkpoint(scenario, *opening))

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, device: str = "auto") -> Self:
        """Go on from a snapshot, on any device."""
        from warherd._battle.snapshot import read_snapshot

        return cls._from_checkpoint(read_snapshot(path), device)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a snapshot."""
        from warherd._battle.snapshot import write_snapshot

        check_outputs_of(self._scenario, [path])
        write_snapshot(path, self._checkpoint())

    @property
    def scenario(self) -> Scenario:
        return self._scenario

    @property
    def seed(self) -> int:
        return self._world.seed

    @property
    def tick(self) -> int:
        return self._opened.tick if self._opened else self._closed_at

    @property
    def seconds(self) -> float:
        return self.tick / TICKS_PER_SECOND

    @property
    def result(self) -> Result | None:
        """How it ended, as of the deciding tick. None until then."""
        return self._world.result

    def step(self, ticks: int = 1) -> None:
        """Advance, decided or not. Returns when the ticks are done."""
        end = self._arena.tick + whole_number("ticks", ticks, _LAST_TICK - self.tick)
        self._check_not_running()
        while self.tick < end:
            self._arena.resume()
            self._advance(end - self.tick)

    def run(
        self,
        *,
        ticks: int | None = None,
        record: str | os.PathLike[str] | None = None,
        progress: Progress | None = None,
    ) -> Result:
        """Fight to the end, or for at most `ticks` more.

        `record` names a recording to write, from the battle's start. `progress` gets the tick reached and the last.
        """
        check_progress(progress)
        end = compiled_of(self._scenario).plan.time_limit
        if ticks is not None:
            end = min(end, self.tick + whole_number("ticks", ticks, _LAST_TICK))
        self._check_not_running()
        self._is_running = True
        try:
            if record is not None:
                from warherd._battle.recorder import run_recorded

                check_outputs_of(self._scenario, [record])
                return run_recorded(self, record, end, progress)
            while self.result is None and self.tick < end:
                self._advance(end - self.tick)
                if progress:
                    progress(self.tick, end)
            return self.result or self._arena.report(0)
        finally:
            self._is_running = False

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
        """Give an order now, as an `[[orders]]` table would at this tick."""
        self._check_not_running()
        given = {"to": to, "facing": facing, "target": target, "formation": formation, "width": width}
        spec = checked(OrderSpec, plain_data({"herd": herd, "order": order} | given))
        self._arena.order(self._roster.plan_order(spec.model_copy(update={"time": self.seconds}), ""))

    def soldiers(self) -> Soldiers:
        return soldiers_of(self._arena.state(0))

    def digest(self) -> str:
        """A hash of the whole state, equal on every device."""
        return self._arena.state(0).digest()

    def close(self) -> None:
        """Free its memory on the device."""
        arena, self._opened = self._opened, None
        if arena:
            self._closed_at = arena.tick
            arena.engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Battle {self._scenario.name!r}: {f'tick {self.tick}' if self._opened else 'closed'}>"

    def _repr_png_(self) -> bytes | None:
        from warherd._film.notebook import battle_png

        return battle_png(self) if self._opened else None

    @property
    def _arena(self) -> Arena:
        if self._opened is None:
            raise Error("this battle is closed")
        return self._opened

    def _check_not_running(self) -> None:
        """When `progress` is called depends on the device, and a battle's course must not."""
        if self._is_running:
            raise Error("this battle is inside run(); to give orders as it goes, call step() in a loop instead")

    def _advance(self, most: int) -> None:
        arena = self._arena
        with Interruption():
            try:
                with compiled_of(self._scenario).named_in_errors():
                    arena.advance(most)
            except BaseException:
                # Its state may be part-way through a tick: better none than a wrong one.
                self.close()
                raise

    def _frame(self, gpu: Gpu | None = None) -> Frame:
        """This tick as it is seen. Its rows stay on the device if the battle is being fought on `gpu`."""
        return self._arena.engine.frame(self.tick, gpu)

    def _checkpoint(self) -> Checkpoint:
        return Checkpoint(self._scenario, self._world.copy(), self._arena.state(0))

    @classmethod
    def _from_checkpoint(cls, checkpoint: Checkpoint, device: str) -> Self:
        battle = cls.__new__(cls)
        battle._adapter, battle._opened = adapter_for_simulation(device), None
        battle._go_to(checkpoint)
        return battle

    def _go_to(self, checkpoint: Checkpoint) -> None:
        """Drop the present, and stand where the checkpoint was taken."""
        self.close()
        self._scenario, self._world = checkpoint.scenario, checkpoint.world.copy()
        self._roster = Roster(compiled_of(self._scenario).plan.herds, compiled_of(self._scenario).plan.ground)
        self._opened = Arena(self._adapter, [(self._world, checkpoint.state)])
