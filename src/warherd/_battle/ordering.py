"""The one path for orders to an arena's worlds, whether they are timed, live, or a general's."""

import bisect
import operator
from collections.abc import Sequence

import numpy as np

from warherd._battle.councils import note_others_orders
from warherd._battle.store import Store
from warherd._rules.layouts import SCRATCH
from warherd._scenario.plan import OrderPlan
from warherd._state.giving.tables import CHANGED, HAS_GRID, IS_LIVE, SPOILT_GRID, WARNS
from warherd._state.orders import Giver, rows_of_orders, warn_of
from warherd._state.quantise import constants_of
from warherd._state.records import Rows, is_waiting, put

_SHORT_GAP = 1024  # soldiers, who cost less to bring along than a further read does
_TICK = operator.attrgetter("tick")
_SOLDIERS = ("bodies", "minds")


class Ordering:
    """It works in place if the engine's buffers are the host's, and otherwise on rows that are read back."""

    def __init__(self, store: Store) -> None:
        self._store, self._doubts = store, list[str]()
        self._giver: Giver | None = None
        self._waiting: dict[int, list[bool]] = {}  # for each herd, by world

    def forget(self, *, only_arrivals: bool = False) -> None:
        """After a change of the worlds. With `only_arrivals`, the plans, timetables and engine are as before."""
        self._giver = self._giver if only_arrivals else None
        self._waiting.clear()

    def with_orders_due(self, among: Sequence[int]) -> list[int]:
        worlds, ticks = self._store.worlds, self._store.ticks
        return [w for w in among if (pending := worlds[w].pending) and pending[0].tick <= ticks[w]]

    def carry_out_due(self, among: Sequence[int]) -> None:
        if worlds := self.with_orders_due(among):
            self._store.hold(worlds)
            for w in worlds:
                self._carry_out(w, WARNS)

    def give_logged(self, w: int, orders: Sequence[OrderPlan]) -> None:
        world = self._store.worlds[w]
        world.live_orders += orders
        for timed in world.timed(orders):
            bisect.insort_right(world.pending, timed, key=_TICK)
        self._carry_out(w, WARNS | IS_LIVE)

    def _carry_out(self, w: int, manner: int) -> None:
        store = self._store
        world, span = store.worlds[w], store.arrangement.slots[w].herds
        due = world.pending[: bisect.bisect_right(world.pending, store.ticks[w], key=_TICK)]
        if w not in self._waiting:
            self._waiting[w] = is_waiting(constants_of(world.plan).herds, store.tallies[span]).tolist()
        waiting = self._waiting[w]
        present = [order.herd for order in due if not waiting[order.herd]]
        if len(present) == len(due):
            self.give(rows_of_orders(due, span.start), manner)
        else:
            self._bring_on(w, due)
        if any(world.plan.generals):
            self._tell_generals(w, present)
        del world.pending[: len(due)]

    def give_unlogged(self, orders: Rows) -> None:
        store = self._store
        self.give(orders, IS_LIVE)
        if commanded := [w for w, world in enumerate(store.worlds) if any(world.plan.generals)]:
            ordered = np.zeros(len(store.tallies), bool)
            ordered[orders["herd"]] = True
            for w in commanded:
                self._tell_generals(w, ordered[store.arrangement.slots[w].herds].nonzero()[0].tolist())

    def warn(self) -> None:
        """Apart from giving, so that a warning which is raised as an error leaves the battle whole."""
        if self._doubts:
            doubts, self._doubts = self._doubts, []
            warn_of(doubts)

    def _tell_generals(self, w: int, ordered: Sequence[int]) -> None:
        store, plan = self._store, self._store.worlds[w].plan
        if any(plan.generals[plan.herds[herd].side] for herd in ordered):
            span = store.arrangement.slots[w].herds
            herds = store.mirror.read_later("herds", span)()
            note_others_orders(plan, herds, ordered, store.ticks[w])
            store.mirror.write("herds", span.start, herds)

    def _bring_on(self, w: int, orders: Sequence[OrderPlan]) -> None:
        state = self._store.state(w)
        self._store.worlds[w].apply(orders, state)
        # Nobody foresaw the newcomers, so all must look about them until the next muster.
        state.bodies["scratch"] = put(state.bodies["scratch"], SCRATCH, calm=0, plain=0, likely=0)
        self._store.write_arrivals(w, state)
        del self._waiting[w]
        self._store.engine.pace.start_again()

    def give(self, orders: Rows, manner: int = 0) -> None:
        """Rows of `ORDER`, and nothing that goes with them."""
        store, on_host = self._store, self._store.engine.on_host
        if not len(orders):
            return
        if self._giver is None:
            self._giver = Giver([(world.plan, world.arrivals()) for world in store.worlds])
            if on_host:
                buffers = {name: on_host[name] for name in ("herds", "grid_words", *_SOLDIERS)}
                self._giver.use(buffers | {"worlds": store.world_rows})
        was_stale, store.grid_is_stale = store.grid_is_stale, True  # in case it is cut short
        if on_host:
            effects = self._giver.give(orders, manner if was_stale else manner | HAS_GRID, self._doubts)
        else:
            effects = self._give_on_copies(self._giver, orders, manner)
        store.grid_is_stale = was_stale or bool(effects & SPOILT_GRID)

    def _give_on_copies(self, giver: Giver, orders: Rows, manner: int) -> int:
        """Only the soldiers who get them come back, with their worlds' herds, for one wait."""
        mirror, stations, ordered = self._store.mirror, giver.stations, np.unique(orders["herd"])
        herds = self._store.arrangement.span("herds", *stations["world"][ordered[[0, -1]]].tolist())
        starts = stations["first"][ordered]
        ends = starts + stations["count"][ordered]
        gaps = starts - np.append(0, ends[:-1])
        is_apart = np.append(True, gaps[1:] > _SHORT_GAP)
        runs = list(map(slice, starts[is_apart].tolist(), ends[np.append(is_apart[1:], True)].tolist()))
        asked = {name: [mirror.read_later(name, run) for run in runs] for name in _SOLDIERS}
        asked["herds"] = [mirror.read_later("herds", herds)]
        rows = {name: _joined([part() for part in parts]) for name, parts in asked.items()}

        giver.use(rows | {"worlds": self._store.world_rows}, herds.start)
        stations["first"][ordered], effects = starts - np.cumsum(gaps * is_apart), CHANGED
        try:
            effects = giver.give(orders, manner, self._doubts)
        finally:
            stations["first"][ordered] = starts
            giver.use({name: each[:0].copy() for name, each in rows.items()} | {"worlds": self._store.world_rows})
            if effects & CHANGED:
                self._write_back(rows, herds, runs)
        return effects

    def _write_back(self, rows: dict[str, Rows], herds: slice, runs: Sequence[slice]) -> None:
        mirror, done = self._store.mirror, 0
        self._store.write_worlds()
        mirror.write("herds", herds.start, rows["herds"])
        for run in runs:
            for name in _SOLDIERS:
                mirror.write(name, run.start, rows[name][done : done + run.stop - run.start])
            done += run.stop - run.start


def _joined(parts: Sequence[Rows]) -> Rows:
    if len(parts) == 1:
        return parts[0]
    return np.concatenate([part.view(np.int32) for part in parts]).view(parts[0].dtype)
