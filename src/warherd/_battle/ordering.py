"""Orders to an arena's worlds: in place if the engine's buffers are the host's, or else on rows that are read back."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from warherd._battle.mirror import Mirror
from warherd._battle.world import World
from warherd._engine.engine import Engine
from warherd._state.orders import Giver, warn_of
from warherd._state.records import Rows

_SHORT_GAP = 1024  # soldiers, who cost less to bring along than a further read does
_SOLDIERS = ("bodies", "minds")


class Ordering:
    def __init__(self, engine: Engine, mirror: Mirror, worlds: Sequence[World]) -> None:
        self._mirror, self._doubts = mirror, list[str]()
        self.giver = Giver([(world.plan, world.arrivals()) for world in worlds])
        self._fronts = {column: self.giver.fronts[column] for column in ("tick", "mends_grid", "changed")}
        self.is_in_place = engine.on_host is not None
        if engine.on_host:
            self.giver.use({name: engine.on_host[name] for name in ("herds", "grid_words", *_SOLDIERS)})

    def give(self, orders: Rows, ticks: ArrayLike, mends_grid: ArrayLike, *, warns: bool) -> list[int]:
        """Returns the worlds in which any order was new. `ticks` and `mends_grid` are for each world."""
        self._fronts["tick"][:], self._fronts["mends_grid"][:], self._fronts["changed"][:] = ticks, mends_grid, 0
        if self.is_in_place:
            self._doubts += self.giver.give(orders, warns=warns)
        elif len(orders):
            self._give_on_copies(orders, warns)
        changed: list[int] = self._fronts["changed"].nonzero()[0].tolist()
        return changed

    def warn(self) -> None:
        """Apart from giving, so that a warning which is raised as an error leaves the battle whole."""
        doubts, self._doubts = self._doubts, []
        warn_of(doubts)

    def _give_on_copies(self, orders: Rows, warns: bool) -> None:
        """Only the soldiers who get them come back, with their worlds' herds, for one wait."""
        stations, fronts, ordered = self.giver.stations, self.giver.fronts, np.unique(orders["herd"])
        first, last = fronts[stations["world"][ordered[[0, -1]]]]
        herds = slice(int(first["first_herd"]), int(last["first_herd"] + last["herds"]))
        starts = stations["first"][ordered]
        ends = starts + stations["count"][ordered]
        gaps = starts - np.append(0, ends[:-1])
        is_apart = np.append(True, gaps[1:] > _SHORT_GAP)
        runs = list(map(slice, starts[is_apart].tolist(), ends[np.append(is_apart[1:], True)].tolist()))
        asked = {name: [self._mirror.read_later(name, run) for run in runs] for name in _SOLDIERS}
        asked["herds"] = [self._mirror.read_later("herds", herds)]
        rows = {name: _joined([part() for part in parts]) for name, parts in asked.items()}

        self.giver.use(rows, herds.start)
        stations["first"][ordered] = starts - np.cumsum(gaps * is_apart)
        try:
            self._doubts += self.giver.give(orders, warns=warns)
        finally:
            stations["first"][ordered] = starts
            self.giver.use({name: each[:0].copy() for name, each in rows.items()})
            if self._fronts["changed"].any():
                self._write_back(rows, herds, runs)

    def _write_back(self, rows: dict[str, Rows], herds: slice, runs: Sequence[slice]) -> None:
        self._mirror.write("herds", herds.start, rows["herds"])
        done = 0
        for run in runs:
            for name in _SOLDIERS:
                self._mirror.write(name, run.start, rows[name][done : done + run.stop - run.start])
            done += run.stop - run.start


def _joined(parts: Sequence[Rows]) -> Rows:
    return np.concatenate([part.view(np.int32) for part in parts]).view(parts[0].dtype)
