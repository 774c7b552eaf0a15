"""The one stepping loop: for a single battle, or for thousands on the world axis."""

import copy
from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np

from warherd._battle.councils import is_council, ticks_to_council
from warherd._battle.mirror import Later
from warherd._battle.ordering import Ordering
from warherd._battle.result import Result
from warherd._battle.store import Store
from warherd._battle.world import World
from warherd._engine.engine import Engine
from warherd._general.general import command
from warherd._gpu.adapters import Adapter
from warherd._rules import constants as c
from warherd._rules.schedule import REGRID, Pass, passes_for
from warherd._rules.works import shown_sections
from warherd._scenario.plan import OrderPlan
from warherd._schema.errors import DeviceError
from warherd._schema.frame import FrameStrip
from warherd._state.arrangement import Slot
from warherd._state.herd_view import VIEWED, view_herds
from warherd._state.orders import rows_of_orders
from warherd._state.records import Rows
from warherd._state.state import WorldState

_LONGEST_BATCH = 10 * c.SECOND  # within the history that the device keeps
_SMALL_STATE = 200_000  # soldiers, whose rows cost less to bring along than to wait for again
_STAMP_PERIOD = c.STAMPS * c.MUSTER_TICKS


class Arena:
    """Worlds that are stepped together. One that is decided halts on its deciding tick, and stays so until `resume`.

    One whose condition starts an order halts too, while the rest run on. It then goes on behind them, by a whole number
    of musters, so `tick` is only that of worlds which never halted.
    """

    def __init__(self, adapter: Adapter | None, worlds: Sequence[tuple[World, WorldState]]) -> None:
        self.device = {"engine": "gpu" if adapter else "cpu", "adapter": adapter.label if adapter else None}
        self._use(Store(adapter, worlds))
        self.tick = max(self.ticks)
        self.running, self._paused = list[int](), list[int]()
        self._enter(range(len(worlds)))

    def _use(self, store: Store) -> None:
        self._store, self._ordering, self.worlds = store, Ordering(store), store.worlds

    def _enter(self, worlds: Sequence[int]) -> None:
        """Those that are out of step wait, until their musters would fall with the rest's."""
        waiting = [w for w in worlds if (self.tick - self.ticks[w]) % c.MUSTER_TICKS]
        self.running = sorted({*self.running, *worlds})
        self._paused = sorted({*self._paused}.difference(worlds).union(waiting))
        self._store.set_worlds("reason", {w: 1 for w in worlds if self.worlds[w].result})
        self._store.set_worlds("now", dict.fromkeys(waiting, c.NONE))

    @property
    def engine(self) -> Engine:
        return self._store.engine

    @property
    def slots(self) -> list[Slot]:
        return self._store.arrangement.slots

    @property
    def soldiers(self) -> int:
        return self._store.arrangement.totals["soldiers"]

    @property
    def ticks(self) -> list[int]:
        """Each world's own."""
        return self._store.ticks

    def restart(self, worlds: Mapping[int, tuple[World, WorldState]]) -> None:
        """Put other battles in some slots, while the rest go on. Those of other sizes or rules move the rest."""
        if strays := [w for w in worlds if w not in range(len(self.worlds))]:
            raise IndexError(f"there is no slot {strays[0]} among {len(self.worlds)}")
        before = self.engine, *((self.worlds[w].plan, self.worlds[w].met) for w in worlds)
        self._store.replace(worlds)
        after = self.engine, *((world.plan, world.met) for world, _ in worlds.values())
        self._ordering.forget(only_arrivals=before == after)
        self._enter(list(worlds))

    def copy(self) -> Self:
        """An arena of its own, on the same device, that goes on as this one would."""
        twin = copy.copy(self)
        twin._use(self._store.copy())  # noqa: SLF001
        twin.running, twin._paused = list(self.running), list(self._paused)  # noqa: SLF001
        return twin

    def reseed(self, w: int, seed: int) -> None:
        """Have a world throw other dice from now on."""
        self.worlds[w].reseed(self.ticks[w], seed)
        self._store.write_seed(w)

    def advance(self, most: int, strips: list[FrameStrip] | None = None) -> None:
        """Run one batch of at most so many ticks, then latch results and carry out the orders that fall due.

        `strips` gains a single battle's frames of the ticks that it passes through, before the one that it stops on.
        """
        engine = self.engine
        ticks = min(self._set_out(most), _LONGEST_BATCH, engine.pace.ticks)
        start, before, filmed = self.tick, self.ticks, 0 if strips is None else ticks - 1
        with engine.pace.timing(ticks):
            if filmed:
                later = (passes_for(tick, 1) for tick in range(start + 1, start + filmed))
                strip = engine.run_filmed([self._passes(start, 1), *later])
            engine.run(self._passes(start + filmed, ticks - filmed))
            words = self._store.read_tallies()
        self._note(words, ticks)
        if strips is not None and filmed:
            strips.append(strip.part(0, self.tick - start - 1))
        self._conclude(before)

    def advance_far(self, most: int) -> None:
        """As `advance`, but any number of batches for one wait. Only an order that falls due cuts it short."""
        ticks = self._set_out(most)
        start, before = self.tick, self.ticks  # which setting out may have moved
        # No batch is timed by itself, so each is kept short enough to stay safe if its ticks grow dear.
        batch, stretches = min(self.engine.pace.ticks, c.MUSTER_TICKS), list[tuple[Later, int]]()
        with self.engine.pace.timing(ticks):
            for first in range(start, start + ticks, _LONGEST_BATCH):
                end = min(first + _LONGEST_BATCH, start + ticks)
                for tick in range(first, end, batch):
                    self.engine.run(self._passes(tick, min(batch, end - tick)))
                stretches.append((self.engine.read_later("counters", self._store.tallied), end - first))
            if self.soldiers <= _SMALL_STATE:
                self._store.hold(self.running)
            tallied = [(words(), length) for words, length in stretches]
        for words, length in tallied:
            self._note(words, length)
        if self.engine.on_host:
            self._store.take_tallies(self._store.read_tallies())  # the rows themselves, which orders change in place
        self._conclude(before)

    def _set_out(self, most: int) -> int:
        """Make ready to run. Returns how many of so many ticks can go by before the host is needed."""
        self._carry_out_due_orders()
        self._unpause()
        self._store.mirror.forget()
        ticks = self.ticks
        # The stamps of a world's coarse map start again at each period, and must not meet higher ones.
        for w in (w for w in self.running if ticks[w] and ticks[w] % _STAMP_PERIOD == 0):
            self._store.clear("squares", w)
        to_wrap = _STAMP_PERIOD - max((ticks[w] % _STAMP_PERIOD for w in self.running), default=0)
        out_of_step = ((ticks[w] - self.tick) % c.MUSTER_TICKS for w in self._paused)
        return min(most, self.ticks_to_next_order(), to_wrap, *out_of_step)

    def _unpause(self) -> None:
        """Let those go on whose musters would fall with the rest's."""
        if not self._paused:
            return
        if len(self._paused) == len(self.running):
            self.tick += (self.ticks[self._paused[0]] - self.tick) % c.MUSTER_TICKS
        is_in_step = {w: (self.tick - self.ticks[w]) % c.MUSTER_TICKS == 0 for w in self._paused}
        self._paused = [w for w in self._paused if not is_in_step[w]]
        if ready := [w for w in is_in_step if is_in_step[w]]:
            self._store.set_worlds("now", {w: self.ticks[w] for w in ready})
            self._store.grid_is_stale = True

    def ticks_to_next_order(self) -> int:
        worlds, ticks = self.worlds, self.ticks
        due = (worlds[w].pending[0].tick - ticks[w] for w in self.running if worlds[w].pending)
        councils = (ticks_to_council(ticks[w]) for w in self.running if any(worlds[w].plan.generals))
        return min((*due, *councils), default=c.FAR)

    def _passes(self, first: int, ticks: int) -> list[Pass]:
        regrid, self._store.grid_is_stale = REGRID if self._store.grid_is_stale else (), False
        return [*regrid, *passes_for(first, ticks)]

    def _note(self, words: Rows, ticks: int) -> None:
        """Take in the tallies as they were after so many more ticks, with the seconds in between."""
        before = self.ticks
        self._store.take_tallies(words)
        self._check_reached(before, ticks)
        after, ring, slots = self.ticks, self._store.tallies["history"], self.slots
        self.tick += max(now - then for now, then in zip(after, before, strict=True))
        for w in self.running:
            history = self.worlds[w].history
            while len(history) * c.SECOND < after[w]:
                history.append(ring[slots[w].herds, len(history) % c.HISTORY_SAMPLES].copy())

    def _check_reached(self, before: Sequence[int], ticks: int) -> None:
        rows, name = self._store.world_rows, self.device["adapter"] or "the CPU engine"
        if rows["cut_short"][0]:
            raise DeviceError(
                f"{name} cut a shader's loops short, as software adapters do when a long reach "
                "takes in thousands of soldiers, or the soldiers are very small; use --device cpu"
            )
        for now, then in zip(rows["now"].tolist(), before, strict=True):
            if now not in (c.NONE, then + ticks):
                raise DeviceError(f"{name} stopped at tick {now:,} on its way to tick {then + ticks:,}")

    def _conclude(self, before: Sequence[int]) -> None:
        """`before` is each world's tick at the start of the batch."""
        now, reasons = (self._store.world_rows[column].tolist() for column in ("now", "reason"))
        halted = [w for w in self.running if now[w] == c.NONE]
        self._heed_conditions(halted)
        decided = {w for w in halted if reasons[w] != c.UNDECIDED and self.worlds[w].result is None}
        self._paused = [w for w in halted if w not in decided]
        self.running = [w for w in self.running if w not in decided]
        self._store.hold(sorted([*decided, *self._ordering.with_orders_due(self.running)]))
        for w in decided:
            self.worlds[w].result = self.report(w)
        ticks = self.ticks
        arrived = (w for w in self.running if ticks[w] != before[w] and is_council(ticks[w]))
        if commanded := [w for w in arrived if any(self.worlds[w].plan.generals)]:
            self._hold_councils(commanded)
        self._carry_out_due_orders()  # after the councils, as live ones are

    def _hold_councils(self, worlds: Sequence[int]) -> None:
        view, mirror, given = self.view(worlds), self._store.mirror, []
        self._store.hold(worlds)
        for w in worlds:
            span, world = self.slots[w].herds, self.worlds[w]
            herds = mirror.read_later("herds", span)()
            winner = world.result.winner if world.result else None
            orders = command(world.plan, view[span], herds, self.sections(w), self.ticks[w], winner)
            mirror.write("herds", span.start, herds)
            given.append(rows_of_orders(orders, span.start))
        self._ordering.give(np.concatenate(given))

    def view(self, worlds: Sequence[int] | None = None) -> Rows:
        """A row of `VIEW` for every herd, as its men stand now. With `worlds`, only theirs are filled in."""
        is_all = worlds is None or len(worlds) == len(self.worlds)
        spans = [slice(0, self.slots[-1].herds.stop)] if is_all else [self.slots[w].herds for w in worlds or ()]
        return view_herds(self._store.layouts, self.engine.look_at(VIEWED), spans)

    def _heed_conditions(self, halted: Sequence[int]) -> None:
        """The orders that they start hold off a stalemate, as all timed ones do."""
        busy = {}
        for w in halted:
            world = self.worlds[w]
            if world.plan.clauses:
                world.take_note_of(self._store.clauses_of(w), self.ticks[w])
                self._ordering.forget()
                busy[w] = max(int(self._store.world_rows["busy"][w]), world.pending[-1].tick if world.pending else 0)
        self._store.set_worlds("busy", busy)

    def resume(self) -> None:
        """Let a single decided battle go on."""
        if not self.running:
            self.running, self._paused = [0], [0]
            self._carry_out_due_orders()

    def order(self, order: OrderPlan) -> None:
        """A live order to a single battle, now."""
        self.order_many(0, [order])

    def order_many(self, w: int, orders: Sequence[OrderPlan]) -> None:
        """Live orders to a world, which keeps them in its log. A single decided battle goes on."""
        if len(self.worlds) == 1:
            self.resume()
        self._ordering.give_logged(w, orders)
        self._ordering.warn()

    def give(self, orders: Rows) -> None:
        """Carry out `ORDER`s now, as live ones, but with no log, check or warning. Absent herds do not get them."""
        self._carry_out_due_orders()
        self._ordering.give_unlogged(orders)

    def _carry_out_due_orders(self) -> None:
        self._ordering.carry_out_due(self.running)
        self._ordering.warn()

    def state(self, w: int) -> WorldState:
        return self._store.state(w)

    def held_since(self, w: int, clauses: list[int]) -> tuple[int, ...]:
        """The tick from which each has held without a break, or 0. It changes only at musters."""
        return tuple(self._store.clauses_of(w)["since"][clauses].tolist()) if clauses else ()

    def sections(self, w: int) -> Rows | None:
        """As a frame shows them."""
        plan = self.worlds[w].plan
        return shown_sections(plan, self._store.sections_of(w)) if plan.ground.sections else None

    def undecided(self) -> list[tuple[World, WorldState]]:
        """The worlds that are running, as another arena takes them."""
        self._store.hold(self.running)
        return [(self.worlds[w], self.state(w)) for w in self.running]

    def report(self, w: int) -> Result:
        row = self._store.world_rows[w]
        return self.worlds[w].report(self.state(w), row["reason"], row["winner"] - 1, self.device)
