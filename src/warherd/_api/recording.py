"""The public Recording."""

import os
from typing import Any, Self

from warherd._api.battle import Battle, battle_of
from warherd._battle.fight import Fight
from warherd._battle.result import Result
from warherd._battle.soldiers import Soldiers
from warherd._scenario.scenario import Scenario, compiled_of
from warherd._schema.units import TICKS_PER_SECOND
from warherd._storage.recording import RecordingFile
from warherd._storage.stored_state import table_of
from warherd._storage.verdict import Verdict
from warherd._support.arguments import Progress, check_progress


class Recording:
    """A recorded battle. `wh.render` and `wh.view` play its frames, and never fight it again."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        """Use `Recording.load`."""
        self._file = RecordingFile(path)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        return cls(path)

    @property
    def name(self) -> str:
        return self._file.name

    @property
    def seed(self) -> int:
        return self._file.seed

    @property
    def first_tick(self) -> int:
        """0, unless the battle was resumed from a snapshot of other rules."""
        return self._file.first_tick

    @property
    def last_tick(self) -> int:
        return self._file.last_tick

    @property
    def seconds(self) -> float:
        return self._file.seconds

    @property
    def result(self) -> Result:
        """How it ended or, with no `reason`, how it stood when the recording stopped."""
        return self._file.result

    @property
    def scenario(self) -> Scenario:
        return self._file.scenario

    @property
    def orders(self) -> list[dict[str, Any]]:
        """Those that were given live, in their order, as `[[orders]]` tables. Generals' and timed ones are not here."""
        self._file.check_open()
        plan = compiled_of(self.scenario).plan
        return [{"time": order.tick / TICKS_PER_SECOND} | table_of(order, plan) for order in self._file.orders]

    def soldiers(self, seconds: float) -> Soldiers:
        """As they are shown at the nearest tick. Frames hold no `health` or `ammo`: where unknown, those are NaN."""
        self._file.check_open()
        return self._file.soldiers(self._file.tick_at(seconds))

    def battle(self, seconds: float, *, device: str = "auto", log_deaths: bool = False) -> Battle:
        """The exact battle at the nearest tick, with the orders up to then. It is fought again, and checked."""
        self._file.check_open()
        checkpoint = self._file.checkpoint_at(self._file.tick_at(seconds), device, log_deaths=log_deaths)
        return battle_of(Fight.resume(checkpoint, device))

    def verify(self, *, device: str = "auto", progress: Progress | None = None) -> Verdict:
        """Check the file, fight the battle again with its orders, and compare digests and frames."""
        check_progress(progress)
        return self._file.verify(device=device, progress=progress)

    def close(self) -> None:
        self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Recording {self.name!r}: {self.seconds:g} s>"


def file_of(recording: Recording) -> RecordingFile:
    return recording._file  # noqa: SLF001 - the one way behind this face
