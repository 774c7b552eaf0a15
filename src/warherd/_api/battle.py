"""The public Battle."""

import os
from collections.abc import Iterable, Mapping, Sequence
from types import TracebackType
from typing import Any, Self

from warherd._battle.fight import Fight
from warherd._battle.herds import Herds
from warherd._battle.outputs import check_outputs_of
from warherd._battle.result import Result
from warherd._battle.soldiers import Soldiers
from warherd._scenario.scenario import Scenario, as_scenario
from warherd._support.arguments import Progress, check_progress


class Battle:
    """A scenario being fought. Its course depends only on the scenario, the seed and the orders given."""

    def __init__(
        self,
        scenario: Scenario | str | os.PathLike[str],
        *,
        seed: int | None = None,
        device: str = "auto",
        log_deaths: bool = False,
    ) -> None:
        """With `log_deaths`, its results say who killed whom. That changes nothing else."""
        self._fight = Fight.begin(as_scenario(scenario), seed=seed, device=device, log_deaths=log_deaths)

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, device: str = "auto") -> Self:
        """Go on from a snapshot, on any device."""
        from warherd._storage.snapshot import read_snapshot

        battle = super().__new__(cls)
        battle._fight = Fight.resume(read_snapshot(path), device)
        return battle

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a snapshot."""
        from warherd._storage.snapshot import write_snapshot

        write_snapshot(path, self._fight)

    def copy(self, seed: int | None = None) -> "Battle":
        """An independent battle from here, on the same device. With a seed, it throws other dice from now on."""
        return battle_of(self._fight.copy(seed))

    @property
    def scenario(self) -> Scenario:
        return self._fight.scenario

    @property
    def seed(self) -> int:
        return self._fight.seed

    @property
    def tick(self) -> int:
        return self._fight.tick

    @property
    def seconds(self) -> float:
        return self._fight.seconds

    @property
    def result(self) -> Result | None:
        """How it ended, as of the deciding tick. None until then."""
        return self._fight.result

    def step(self, ticks: int = 1) -> None:
        """Advance, decided or not. Returns when the ticks are done."""
        self._fight.step(ticks)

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
        if record is None:
            return self._fight.run(ticks=ticks, progress=progress)
        from warherd._storage.recorder import run_recorded

        check_outputs_of(self.scenario, [record])
        # A caller's function may look at the battle, and has always been shown each tick of a recording.
        return run_recorded(self._fight, record, ticks, progress, singly=progress is not None)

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
        self._fight.order(herd, order, to=to, facing=facing, target=target, formation=formation, width=width)

    def orders(self, tables: Iterable[Mapping[str, Any]] | None) -> None:
        """Give many orders now, in turn, each a table of the arguments of `order`. If one is wrong, none is given."""
        self._fight.orders(tables)

    def soldiers(self) -> Soldiers:
        return self._fight.soldiers()

    def herds(self) -> Herds:
        """A NumPy record array, with a row for each herd: what a commander sees."""
        return self._fight.herds()

    def digest(self) -> str:
        """A hash of the whole state, equal on every device."""
        return self._fight.digest()

    def close(self) -> None:
        """Free its memory on the device."""
        self._fight.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None) -> None:
        self.close()

    def __copy__(self) -> "Battle":
        return self.copy()

    def __deepcopy__(self, _: object) -> "Battle":
        return self.copy()

    def __repr__(self) -> str:
        return f"<Battle {self.scenario.name!r}: {f'tick {self.tick}' if self._fight.is_open else 'closed'}>"

    def _repr_png_(self) -> bytes | None:
        from warherd._film.notebook import battle_png

        return battle_png(self._fight) if self._fight.is_open else None


def battle_of(fight: Fight) -> Battle:
    battle = Battle.__new__(Battle)
    battle._fight = fight  # noqa: SLF001 - the one way to put this face on
    return battle


def fight_of(battle: Battle) -> Fight:
    return battle._fight  # noqa: SLF001 - the one way behind this face
