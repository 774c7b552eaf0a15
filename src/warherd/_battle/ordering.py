"""The one path for orders to an arena's worlds, whether they are timed, live, or a general's."""

import bisect
from collections.abc import Sequence

import numpy as np

from warherd._battle.councils import note_others_orders
from warherd._battle.store import Store
from warherd._rules import constants as c
from warherd._rules.layouts import SCRATCH
from warherd._scenario.plan import OrderPlan
from warherd._state.orders import Giver, rows_of_orders, warn_of
from warherd._state.quantise import constants_of
from warherd._state.records import Rows, is_waiting, put

_SHORT_GAP = 1024  # soldiers, who cost less to bring along than a further read does
_SOLDIERS = ("bodies", "minds")


class Ordering:
    """It works in place if the engine's buffers are the host's, and otherwise on rows that are read back."""

    def __init__(self, store: Store) -> None:
        self._store, self._doubts = store, list[str]()
        self._giver: Giver | None = None

    def forget(self) -> None:
        """After a change of the worlds, of their herds' arrivals, or of the engine."""
        self._giver = None

    def with_orders_due(self, among: Sequence[int]) -> list[int]:
        worlds, ticks = self._store.worlds, self._store.ticks
        return [w for w in among if (pending := worlds[w].pending) and pending[0].tick <= ticks[w]]

    def carry_out_due(self, among: Sequence[int]) -> list[int]:
        """Returns the worlds in which any was new."""
        store, changed, worlds = self._store, [], self.with_orders_due(among)
        store.hold(worlds)
        for w in worlds:
            world, span = store.worlds[w], store.arrangement.slots[w].herds
            due = world.pending[: bisect.bisect_right(world.pending, store.ticks[w], key=_tick_of)]
            waiting = is_waiting(constants_of(world.plan).herds, store.tallies[span]).tolist()
            present = [order.herd for order in due if not waiting[order.herd]]
            if len(present) == len(due):
                changed += self.give(rows_of_orders(due, span.start), warns=True)
            else:
                self._bring_on(w, due)
                changed.append(w)
            self._tell_generals(w, present)
            del world.pending[: len(due)]
        return changed

    def give_logged(self, w: int, orders: Sequence[OrderPlan]) -> None:
        world = self._store.worlds[w]
        world.live_orders += orders
        for timed in world.timed(orders):
            bisect.insort_right(world.pending, timed, key=_tick_of)
        self._note_busy(self.carry_out_due([w]))

    def give_unlogged(self, orders: Rows) -> None:
        store = self._store
        self._note_busy(self.give(orders, warns=False))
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

    def _note_busy(self, worlds: Sequence[int]) -> None:
        """A live order that is new holds off a stalemate."""
        busy, ticks = self._store.world_rows["busy"].tolist(), self._store.ticks
        self._store.set_worlds("busy", {w: ticks[w] for w in worlds if busy[w] < ticks[w]})

    def _tell_generals(self, w: int, ordered: Sequence[int]) -> None:
        store, plan = self._store, self._store.worlds[w].plan
        if any(plan.generals) and any(plan.generals[plan.herds[herd].side] for herd in ordered):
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
        self._store.engine.pace.start_again()

    def give(self, orders: Rows, *, warns: bool) -> list[int]:
        """Rows of `ORDER`, and nothing that goes with them. Returns the worlds in which any was new."""
        store, on_host = self._store, self._store.engine.on_host
        if not len(orders):
            return []
        if self._giver is None:
            self._giver = Giver([(world.plan, world.arrivals()) for world in store.worlds])
            if on_host:
                self._giver.use({name: on_host[name] for name in ("herds", "grid_words", *_SOLDIERS)})
        # At a muster nobody rests, so the grid needs only what the orders change. A halted world is not in it.
        was_stale, store.grid_is_stale = store.grid_is_stale, True
        is_fresh = on_host is not None and not was_stale
        mends = [is_fresh and now != c.NONE and now % c.MUSTER_TICKS == 0 for now in store.world_rows["now"].tolist()]
        self._giver.set_fronts(store.ticks, mends)
        if on_host:
            self._doubts += self._giver.give(orders, warns=warns)
        else:
            self._give_on_copies(self._giver, orders, warns)
        changed = self._giver.changed()
        store.grid_is_stale = was_stale or not all(mends[w] for w in changed)
        return changed

    def _give_on_copies(self, giver: Giver, orders: Rows, warns: bool) -> None:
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

        giver.use(rows, herds.start)
        stations["first"][ordered] = starts - np.cumsum(gaps * is_apart)
        try:
            self._doubts += giver.give(orders, warns=warns)
        finally:
            stations["first"][ordered] = starts
            giver.use({name: each[:0].copy() for name, each in rows.items()})
            if giver.changed():
                self._write_back(rows, herds, runs)

    def _write_back(self, rows: dict[str, Rows], herds: slice, runs: Sequence[slice]) -> None:
        mirror, done = self._store.mirror, 0
        mirror.write("herds", herds.start, rows["herds"])
        for run in runs:
            for name in _SOLDIERS:
                mirror.write(name, run.start, rows[name][done : done + run.stop - run.start])
            done += run.stop - run.start


def _tick_of(order: OrderPlan) -> int:
    return order.tick


def _joined(parts: Sequence[Rows]) -> Rows:
    if len(parts) == 1:
        return parts[0]
    return np.concatenate([part.view(np.int32) for part in parts]).view(parts[0].dtype)
