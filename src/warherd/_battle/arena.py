"""The one stepping loop, and the one path for orders: for a single battle, or for thousands on the world axis."""

import bisect
from collections.abc import Sequence

import numpy as np

from warherd._battle.result import Result
from warherd._battle.world import World
from warherd._engine.engine import open_engine
from warherd._gpu.adapters import Adapter
from warherd._rules import constants as c
from warherd._rules.layouts import SCRATCH, SOLDIER_RECORDS
from warherd._rules.schedule import REGRID, passes_for
from warherd._scenario.plan import OrderPlan
from warherd._schema.errors import DeviceError
from warherd._schema.frame import FrameStrip
from warherd._state.orders import give_order, is_standing_order
from warherd._state.packing import pack
from warherd._state.quantise import constants_of
from warherd._state.records import Rows, converted, copy_shared, has_arrived, put
from warherd._state.state import WorldState

_LONGEST_BATCH = 10 * c.SECOND  # within the history that the device keeps
_STAMP_PERIOD = c.STAMPS * c.MUSTER_TICKS


class Arena:
    """Worlds that share a tick. One that is decided halts on its deciding tick, and stays so until `resume`."""

    def __init__(self, adapter: Adapter | None, worlds: Sequence[tuple[World, WorldState]]) -> None:
        self.worlds = [world for world, _ in worlds]
        self.tick = worlds[0][1].tick
        self.device = {"engine": "gpu" if adapter else "cpu", "adapter": adapter.label if adapter else None}
        self.running = list(range(len(worlds)))
        packed = pack([(world.plan, world.seed, state) for world, state in worlds])
        rows = packed.buffers["counters"][packed.worlds].view(packed.layouts.dtypes["world"])
        rows["reason"] = [world.result is not None for world in self.worlds]
        self._slots, self._dtypes, self._squares = packed.slots, packed.layouts.dtypes, packed.squares
        self._world_span, self._tally_span = packed.worlds, packed.tallies
        self.soldiers = packed.totals["soldiers"]
        self.engine = open_engine(adapter, packed)
        self._grid_is_stale = True
        self._read_tallies()

    def advance(self, most: int, strips: list[FrameStrip] | None = None) -> None:
        """Run one batch of at most so many ticks, then latch results and carry out the orders that fall due.

        `strips` gains a single battle's frames of the ticks that it passes through, before the one that it stops on.
        """
        self._carry_out_due_orders()
        if self.tick % _STAMP_PERIOD == 0 and self.tick:
            self.engine.write("counters", self._squares.start, np.zeros(self._squares.stop - self._squares.start, "i4"))
        due = (self.worlds[w].pending[0].tick for w in self.running if self.worlds[w].pending)
        ticks = min(
            most,
            min(due, default=c.FAR) - self.tick,
            _STAMP_PERIOD - self.tick % _STAMP_PERIOD,
            _LONGEST_BATCH,
            self.engine.pace.ticks,
        )
        start, filmed = self.tick, 0 if strips is None else ticks - 1
        regrid = REGRID if self._grid_is_stale else ()
        with self.engine.pace.timing(ticks):
            if filmed:
                later = (passes_for(tick, 1) for tick in range(start + 1, start + filmed))
                strip, regrid = self.engine.run_filmed([[*regrid, *passes_for(start, 1)], *later]), ()
            self.engine.run([*regrid, *passes_for(start + filmed, ticks - filmed)])
            self._read_tallies()
        self._grid_is_stale = False
        self._check_reached(start + ticks)
        for w in list(self.running):
            self.tick = max(self.tick, end := int(self._world_rows["ticks"][w]))
            history = self._tallies["history"][self._slots[w].herds]
            for second in range(-(-start // c.SECOND), -(-end // c.SECOND)):
                self.worlds[w].history.append(history[:, second % c.HISTORY_SAMPLES].copy())
            if self._world_rows["now"][w] == c.NONE:
                self.running.remove(w)
                self.worlds[w].result = self.report(w)
        if strips is not None and filmed:
            strips.append(strip.part(0, self.tick - start - 1))
        self._carry_out_due_orders()

    def resume(self) -> None:
        """Let a single decided battle go on."""
        if not self.running:
            self._set_world("now", self.tick)
            self.running = [0]
            self._grid_is_stale = True
            self._carry_out_due_orders()

    def order(self, order: OrderPlan) -> None:
        """A live order to a single battle, now."""
        world = self.worlds[0]
        self.resume()
        world.live_orders.append(order)
        bisect.insort_right(world.pending, world.deferred(order), key=lambda pending: pending.tick)
        if self._carry_out_due_orders():
            self._set_world("busy", max(self.tick, int(self._world_rows["busy"][0])))

    def state(self, w: int) -> WorldState:
        slot, plan = self._slots[w], self.worlds[w].plan
        layouts, troops = constants_of(plan).layouts, len(plan.troops)
        records = {
            "herd": self._read_herds(w),
            "tally": converted(self._tallies[slot.herds], layouts.dtypes["tally"]).copy(),
        }
        sources = {record: (record, slot.soldiers) for record in SOLDIER_RECORDS} | {"arrow": ("arrows", slot.arrows)}
        for record, (buffer, rows) in sources.items():
            dtype = layouts.dtypes[record]
            records[record] = converted(self.engine.read(buffer, rows), dtype) if dtype.itemsize else np.zeros(0, dtype)
        records["bodies"]["herd"] -= slot.herds.start
        kills, row = self.engine.read("counters", slot.kills).reshape(troops, troops), self._world_rows[w]
        return WorldState(layouts, int(row["ticks"]), int(row["busy"]), records, kills)

    def report(self, w: int) -> Result:
        row = self._world_rows[w]
        return self.worlds[w].report(self.state(w), row["reason"], row["winner"] - 1, self.device)

    def _check_reached(self, tick: int) -> None:
        rows, name = self._world_rows, self.device["adapter"] or "the CPU engine"
        if rows["cut_short"][0]:
            raise DeviceError(
                f"{name} cut a shader's loops short, as software adapters do when a long reach "
                "takes in thousands of soldiers; use --device cpu"
            )
        reached = rows["now"][(rows["now"] != c.NONE) & (rows["now"] != tick)]
        if len(reached):
            raise DeviceError(f"{name} stopped at tick {reached[0]:,} on its way to tick {tick:,}")

    def _read_tallies(self) -> None:
        words = self.engine.read("counters", slice(self._world_span.start, self._tally_span.stop))
        worlds = self._world_span.stop - self._world_span.start
        self._world_rows = words[:worlds].view(self._dtypes["world"])
        self._tallies = words[worlds:].view(self._dtypes["tally"])

    def _set_world(self, column: str, value: int) -> None:
        self._world_rows[column][0] = value
        self.engine.write("counters", self._world_span.start, self._world_rows[:1].view(np.int32))

    def _read_herds(self, w: int) -> Rows:
        """With the columns of every rule. Those that the device does not hold keep their constants."""
        herds = constants_of(self.worlds[w].plan).herds.copy()
        copy_shared(herds, self.engine.read("herds", self._slots[w].herds))
        return herds

    def _write_herds(self, w: int, herds: Rows) -> None:
        self.engine.write("herds", self._slots[w].herds.start, converted(herds, self._dtypes["herd"]))

    def _carry_out_due_orders(self) -> bool:
        """Whether any changed anything."""
        changed = False
        for w in self.running:
            pending = self.worlds[w].pending
            if not pending or pending[0].tick > self.tick:
                continue
            due = pending[: bisect.bisect_right(pending, self.tick, key=lambda order: order.tick)]
            if has_arrived(self._tallies[self._slots[w].herds])[[order.herd for order in due]].all():
                changed |= self._give(w, due)
            else:
                self._bring_on(w, due)
                self.engine.pace.start_again()
                changed = True
            del pending[: len(due)]
        self._grid_is_stale |= changed
        return changed

    def _give(self, w: int, orders: Sequence[OrderPlan]) -> bool:
        """Only the soldiers who get them are read back. Returns whether any was new."""
        plan, slot, engine = self.worlds[w].plan, self._slots[w], self.engine
        herds, changed = self._read_herds(w), False
        for order in orders:
            rows = slice(*(int(offset) + slot.soldiers.start for offset in plan.offsets[order.herd : order.herd + 2]))
            bodies, minds = engine.read("bodies", rows), engine.read("minds", rows)
            if is_standing_order(order, plan, herds, bodies):
                continue
            changed = True
            give_order(order, plan, herds, bodies, minds)
            engine.write("bodies", rows.start, bodies)
            engine.write("minds", rows.start, minds)
        self._write_herds(w, herds)
        return changed

    def _bring_on(self, w: int, orders: Sequence[OrderPlan]) -> None:
        slot, state = self._slots[w], self.state(w)
        self.worlds[w].apply(orders, state)
        # Nobody foresaw the newcomers, so all must look about them until the next muster.
        state.bodies["scratch"] = put(state.bodies["scratch"], SCRATCH, calm=0, plain=0)
        state.bodies["herd"] += slot.herds.start
        self.engine.write("bodies", slot.soldiers.start, state.bodies)
        self.engine.write("minds", slot.soldiers.start, state.minds)
        self._write_herds(w, state.herds)
        tallies = self._tallies[slot.herds]
        copy_shared(tallies, state.tallies)
        self.engine.write(
            "counters", self._tally_span.start + slot.herds.start * tallies.itemsize // 4, tallies.view("i4")
        )
