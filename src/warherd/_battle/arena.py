"""The one stepping loop, and the one path for orders: for a single battle, or for thousands on the world axis."""

import bisect
from collections.abc import Mapping, Sequence

import numpy as np

from warherd._battle.councils import hold_council, is_council, note_others_orders, ticks_to_council
from warherd._battle.mirror import Later, Mirror
from warherd._battle.ordering import Ordering
from warherd._battle.result import Result
from warherd._battle.world import World
from warherd._engine.engine import open_engine
from warherd._gpu.adapters import Adapter
from warherd._rules import constants as c
from warherd._rules.layouts import SCRATCH, SOLDIER_RECORDS
from warherd._rules.schedule import REGRID, Pass, passes_for
from warherd._scenario.plan import OrderPlan
from warherd._schema.errors import DeviceError
from warherd._schema.frame import FrameStrip
from warherd._state.herd_view import VIEWED, view_herds
from warherd._state.orders import rows_of_orders
from warherd._state.packing import pack
from warherd._state.quantise import constants_of
from warherd._state.records import Rows, converted, copy_shared, is_waiting, put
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
        self.worlds = [world for world, _ in worlds]
        self.tick = self._map_cleared_at = max(state.tick for _, state in worlds)
        self.device = {"engine": "gpu" if adapter else "cpu", "adapter": adapter.label if adapter else None}
        self.running = list(range(len(worlds)))
        packed = pack([(world.plan, world.seed, state) for world, state in worlds])
        rows = packed.buffers["counters"][packed.worlds].view(packed.layouts.dtypes["world"])
        rows["reason"] = [world.result is not None for world in self.worlds]
        self._paused = [w for w in self.running if (self.tick - rows["ticks"][w]) % c.MUSTER_TICKS]
        rows["now"][self._paused] = c.NONE
        self.slots, self._dtypes, self._squares = packed.slots, packed.layouts.dtypes, packed.squares
        self._layouts = packed.layouts
        self._world_span, self._tally_span = packed.worlds, packed.tallies
        self.soldiers = packed.totals["soldiers"]
        self._tallied_span = slice(packed.worlds.start, packed.clauses.stop)
        self._take_tallies(packed.buffers["counters"][self._tallied_span].copy())
        self._stores = {"herds", "counters"} | {*SOLDIER_RECORDS, "arrows"} & packed.buffers.keys()
        self.engine = open_engine(adapter, packed)
        self._mirror = Mirror(self.engine)
        self._ordering = Ordering(self.engine, self._mirror, self.worlds)
        self._grid_is_stale = True

    def advance(self, most: int, strips: list[FrameStrip] | None = None) -> None:
        """Run one batch of at most so many ticks, then latch results and carry out the orders that fall due.

        `strips` gains a single battle's frames of the ticks that it passes through, before the one that it stops on.
        """
        ticks = min(self._set_out(most), _LONGEST_BATCH, self.engine.pace.ticks)
        start, filmed = self.tick, 0 if strips is None else ticks - 1
        with self.engine.pace.timing(ticks):
            if filmed:
                later = (passes_for(tick, 1) for tick in range(start + 1, start + filmed))
                strip = self.engine.run_filmed([self._passes(start, 1), *later])
            self.engine.run(self._passes(start + filmed, ticks - filmed))
            words = self.engine.read("counters", self._tallied_span)
        before = self.ticks
        self._note(words, ticks)
        if strips is not None and filmed:
            strips.append(strip.part(0, self.tick - start - 1))
        self._conclude(before)

    def advance_far(self, most: int) -> None:
        """As `advance`, but any number of batches for one wait. Only an order that falls due cuts it short."""
        ticks = self._set_out(most)
        start = self.tick  # which setting out may have moved
        # No batch is timed by itself, so each is kept short enough to stay safe if its ticks grow dear.
        batch, stretches = min(self.engine.pace.ticks, c.MUSTER_TICKS), list[tuple[Later, int]]()
        with self.engine.pace.timing(ticks):
            for first in range(start, start + ticks, _LONGEST_BATCH):
                end = min(first + _LONGEST_BATCH, start + ticks)
                for tick in range(first, end, batch):
                    self.engine.run(self._passes(tick, min(batch, end - tick)))
                stretches.append((self.engine.read_later("counters", self._tallied_span), end - first))
            if self.soldiers <= _SMALL_STATE:
                self._hold(self.running)
            tallied = [(words(), length) for words, length in stretches]
        before = self.ticks
        for words, length in tallied:
            self._note(words, length)
        self._conclude(before)

    def _set_out(self, most: int) -> int:
        """Make ready to run. Returns how many of so many ticks can go by before the host is needed."""
        self._carry_out_due_orders()
        self._unpause()
        self._mirror.forget()
        if self.tick - self._map_cleared_at >= _STAMP_PERIOD:
            self._map_cleared_at = self.tick
            self.engine.write("counters", self._squares.start, np.zeros(self._squares.stop - self._squares.start, "i4"))
        out_of_step = ((self.ticks[w] - self.tick) % c.MUSTER_TICKS for w in self._paused)
        return min(most, self.ticks_to_next_order(), self._map_cleared_at + _STAMP_PERIOD - self.tick, *out_of_step)

    def _unpause(self) -> None:
        """Let those go on whose musters would fall with the rest's."""
        if not self._paused:
            return
        if len(self._paused) == len(self.running):
            self.tick += (self.ticks[self._paused[0]] - self.tick) % c.MUSTER_TICKS
        is_in_step = {w: (self.tick - self.ticks[w]) % c.MUSTER_TICKS == 0 for w in self._paused}
        self._paused = [w for w in self._paused if not is_in_step[w]]
        if ready := [w for w in is_in_step if is_in_step[w]]:
            self._set_worlds("now", {w: self.ticks[w] for w in ready})
            self._grid_is_stale = True

    def ticks_to_next_order(self) -> int:
        due = (self.worlds[w].pending[0].tick - self.ticks[w] for w in self.running if self.worlds[w].pending)
        councils = (ticks_to_council(self.ticks[w]) for w in self.running if any(self.worlds[w].plan.generals))
        return min((*due, *councils), default=c.FAR)

    def _passes(self, first: int, ticks: int) -> list[Pass]:
        regrid, self._grid_is_stale = REGRID if self._grid_is_stale else (), False
        return [*regrid, *passes_for(first, ticks)]

    def _note(self, words: Rows, ticks: int) -> None:
        """Take in the tallies as they were after so many more ticks, with the seconds in between."""
        before = self._world_rows["ticks"]
        self._take_tallies(words)
        self._check_reached(before + ticks)
        self.tick += int((self._world_rows["ticks"] - before).max())
        samples = np.concatenate([self._tallies["history"].T] * 2)  # so that no stretch of the ring wraps
        for w in self.running:
            history = self.worlds[w].history
            if (seconds := -(-self.ticks[w] // c.SECOND) - len(history)) > 0:
                first = len(history) % c.HISTORY_SAMPLES
                history.extend(samples[first : first + seconds, self.slots[w].herds].copy())

    def _conclude(self, before: Sequence[int]) -> None:
        """`before` is each world's tick at the start of the batch."""
        now, reasons = (self._world_rows[column].tolist() for column in ("now", "reason"))
        halted = [w for w in self.running if now[w] == c.NONE]
        self._heed_conditions(halted)
        decided = {w for w in halted if reasons[w] != c.UNDECIDED and self.worlds[w].result is None}
        self._paused = [w for w in halted if w not in decided]
        self.running = [w for w in self.running if w not in decided]
        self._hold(sorted([*decided, *self._with_orders_due(self.running)]))
        for w in decided:
            self.worlds[w].result = self.report(w)
        self._carry_out_due_orders()
        arrived = (w for w in self.running if self.ticks[w] != before[w] and is_council(self.ticks[w]))
        if commanded := [w for w in arrived if any(self.worlds[w].plan.generals)]:
            self._hold_councils(commanded)

    def _hold_councils(self, worlds: Sequence[int]) -> None:
        view = self.view(worlds)
        self._hold(worlds)
        given = []
        for w in worlds:
            span = self.slots[w].herds
            herds = self._mirror.read_later("herds", span)()
            orders = hold_council(self.worlds[w].plan, view[span], herds, self.ticks[w])
            self._mirror.write("herds", span.start, herds)
            given.append(rows_of_orders(orders, span.start))
        self._give(np.concatenate(given), warns=False)

    def view(self, worlds: Sequence[int] | None = None) -> Rows:
        """A row of `VIEW` for every herd, as its men stand now. With `worlds`, only theirs are filled in."""
        is_all = worlds is None or len(worlds) == len(self.worlds)
        spans = [slice(0, self.slots[-1].herds.stop)] if is_all else [self.slots[w].herds for w in worlds or ()]
        return view_herds(self._layouts, self.engine.look_at(VIEWED), spans)

    def _heed_conditions(self, halted: Sequence[int]) -> None:
        """The orders that they start hold off a stalemate, as all timed ones do."""
        busy = {}
        for w in halted:
            world = self.worlds[w]
            if world.plan.clauses:
                world.take_note_of(self._clauses_of(w), self.ticks[w])
                self._ordering.giver.stations_of(w)["arrives"] = world.arrivals()
                busy[w] = max(int(self._world_rows["busy"][w]), world.pending[-1].tick if world.pending else 0)
        if busy:
            self._set_worlds("busy", busy)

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
        world = self.worlds[w]
        if len(self.worlds) == 1:
            self.resume()
        world.live_orders += orders
        for timed in world.timed(orders):
            bisect.insort_right(world.pending, timed, key=lambda pending: pending.tick)
        self._note_busy(self._carry_out(self._with_orders_due([w])))
        self._ordering.warn()

    def give(self, orders: Rows) -> None:
        """Carry out `ORDER`s now, as live ones, but with no log, check or warning. Absent herds do not get them."""
        self._carry_out_due_orders()
        self._note_busy(self._give(orders, warns=False))
        if any(any(world.plan.generals) for world in self.worlds):
            ordered = np.zeros(self.slots[-1].herds.stop, bool)
            ordered[orders["herd"]] = True
            for w, slot in enumerate(self.slots):
                self._tell_generals(w, np.flatnonzero(ordered[slot.herds]).tolist())

    def _note_busy(self, worlds: Sequence[int]) -> None:
        """An order that is new holds off a stalemate."""
        busy = self._world_rows["busy"]
        if later := {w: self.ticks[w] for w in worlds if busy[w] < self.ticks[w]}:
            self._set_worlds("busy", later)

    def state(self, w: int) -> WorldState:
        slot, plan = self.slots[w], self.worlds[w].plan
        layouts, troops = constants_of(plan).layouts, len(plan.troops)
        stored = {buffer: self._mirror.read_later(buffer, rows) for buffer, rows in self._rows_of(w).items()}
        records = {
            "herd": self._with_constants(w, stored["herds"]()),
            "tally": converted(self._tallies[slot.herds], layouts.dtypes["tally"]).copy(),
            "clause": self._clauses_of(w).copy() if plan.clauses else np.zeros(0, layouts.dtypes["clause"]),
        }
        for record, buffer in ({record: record for record in SOLDIER_RECORDS} | {"arrow": "arrows"}).items():
            dtype = layouts.dtypes[record]
            records[record] = converted(stored[buffer](), dtype) if dtype.itemsize else np.zeros(0, dtype)
        records["bodies"]["herd"] -= slot.herds.start
        kills, row = stored["counters"]().reshape(troops, troops), self._world_rows[w]
        return WorldState(layouts, int(row["ticks"]), int(row["busy"]), records, kills)

    def held_since(self, w: int, clauses: list[int]) -> tuple[int, ...]:
        """The tick from which each has held without a break, or 0. It changes only at musters."""
        return tuple(self._clauses_of(w)["since"][clauses].tolist()) if clauses else ()

    def undecided(self) -> list[tuple[World, WorldState]]:
        """The worlds that are running, as another arena takes them."""
        self._hold(self.running)
        return [(self.worlds[w], self.state(w)) for w in self.running]

    def report(self, w: int) -> Result:
        row = self._world_rows[w]
        return self.worlds[w].report(self.state(w), row["reason"], row["winner"] - 1, self.device)

    def _check_reached(self, ticks: Rows) -> None:
        rows, name = self._world_rows, self.device["adapter"] or "the CPU engine"
        if rows["cut_short"][0]:
            raise DeviceError(
                f"{name} cut a shader's loops short, as software adapters do when a long reach "
                "takes in thousands of soldiers, or the soldiers are very small; use --device cpu"
            )
        if (is_short := (rows["now"] != c.NONE) & (rows["now"] != ticks)).any():
            w = is_short.argmax()
            raise DeviceError(f"{name} stopped at tick {rows['now'][w]:,} on its way to tick {ticks[w]:,}")

    def _rows_of(self, w: int) -> dict[str, slice]:
        """Where a world's state is, in each buffer."""
        slot = self.slots[w]
        others = {"herds": slot.herds, "arrows": slot.arrows, "counters": slot.kills}
        return {buffer: others.get(buffer, slot.soldiers) for buffer in self._stores}

    def _hold(self, worlds: Sequence[int]) -> None:
        """Have these worlds' states, in ascending order, come to the host together."""
        if worlds and len(self.worlds) > 1:
            last = self._rows_of(worlds[-1])
            for buffer, first in self._rows_of(worlds[0]).items():
                self._mirror.hold(buffer, slice(first.start, last[buffer].stop))

    def _take_tallies(self, words: Rows) -> None:
        worlds, tallies = (span.stop - self._world_span.start for span in (self._world_span, self._tally_span))
        self._world_rows = words[:worlds].view(self._dtypes["world"])
        self._tallies = words[worlds:tallies].view(self._dtypes["tally"])
        self._clause_words = words[tallies:]
        self.ticks: list[int] = self._world_rows["ticks"].tolist()  # each world's own

    def _clauses_of(self, w: int) -> Rows:
        return self._clause_words.view(self._dtypes["clause"])[self.slots[w].clauses]

    def _set_worlds(self, column: str, values: Mapping[int, int]) -> None:
        self._world_rows[column][list(values)] = list(values.values())
        self.engine.write("counters", self._world_span.start, self._world_rows.view(np.int32))

    def _with_constants(self, w: int, held: Rows) -> Rows:
        """Herds with the columns of every rule. Those that the device does not hold keep their constants."""
        herds = constants_of(self.worlds[w].plan).herds.copy()
        copy_shared(herds, held)
        return herds

    def _write_herds(self, w: int, herds: Rows) -> None:
        self._mirror.write("herds", self.slots[w].herds.start, converted(herds, self._dtypes["herd"]))

    def _with_orders_due(self, worlds: Sequence[int]) -> list[int]:
        return [w for w in worlds if (pending := self.worlds[w].pending) and pending[0].tick <= self.ticks[w]]

    def _carry_out_due_orders(self) -> None:
        self._carry_out(self._with_orders_due(self.running))
        self._ordering.warn()

    def _carry_out(self, worlds: Sequence[int]) -> list[int]:
        """The orders that are due in these. Returns those in which any changed anything."""
        self._hold(worlds)
        changed = []
        for w in worlds:
            pending, span = self.worlds[w].pending, self.slots[w].herds
            due = pending[: bisect.bisect_right(pending, self.ticks[w], key=lambda order: order.tick)]
            waiting = is_waiting(constants_of(self.worlds[w].plan).herds, self._tallies[span]).tolist()
            present = [order.herd for order in due if not waiting[order.herd]]
            if len(present) == len(due):
                changed += self._give(rows_of_orders(due, span.start), warns=True)
            else:
                self._bring_on(w, due)
                self.engine.pace.start_again()
                self._grid_is_stale = True
                changed.append(w)
            self._tell_generals(w, present)
            del pending[: len(due)]
        return changed

    def _tell_generals(self, w: int, ordered: Sequence[int]) -> None:
        plan, span = self.worlds[w].plan, self.slots[w].herds
        if any(plan.generals) and any(plan.generals[plan.herds[herd].side] for herd in ordered):
            herds = self._mirror.read_later("herds", span)()
            note_others_orders(plan, herds, ordered, self.ticks[w])
            self._mirror.write("herds", span.start, herds)

    def _give(self, orders: Rows, *, warns: bool) -> list[int]:
        """Returns the worlds in which any was new."""
        # At a muster nobody rests, so the grid needs only what the orders changed. A halted world is not in it.
        mends = self._ordering.is_in_place and not self._grid_is_stale and self.tick % c.MUSTER_TICKS == 0
        rows, was_stale, self._grid_is_stale = self._world_rows, self._grid_is_stale, True  # in case it is cut short
        changed = self._ordering.give(orders, rows["ticks"], mends and rows["now"] != c.NONE, warns=warns)
        self._grid_is_stale = was_stale or (bool(changed) and not mends)
        return changed

    def _bring_on(self, w: int, orders: Sequence[OrderPlan]) -> None:
        slot, state = self.slots[w], self.state(w)
        self.worlds[w].apply(orders, state)
        # Nobody foresaw the newcomers, so all must look about them until the next muster.
        state.bodies["scratch"] = put(state.bodies["scratch"], SCRATCH, calm=0, plain=0, likely=0)
        state.bodies["herd"] += slot.herds.start
        self._mirror.write("bodies", slot.soldiers.start, state.bodies)
        self._mirror.write("minds", slot.soldiers.start, state.minds)
        self._write_herds(w, state.herds)
        tallies = self._tallies[slot.herds]
        copy_shared(tallies, state.tallies)
        self.engine.write(
            "counters", self._tally_span.start + slot.herds.start * tallies.itemsize // 4, tallies.view("i4")
        )
