"""The one stepping loop, and the one path for orders: for a single battle, or for thousands on the world axis."""

import bisect
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._battle.result import Result
from warherd._battle.world import World
from warherd._engine.engine import open_engine
from warherd._gpu.adapters import Adapter
from warherd._rules import constants as c
from warherd._rules.layouts import SCRATCH
from warherd._rules.schedule import REGRID, passes_for
from warherd._scenario.plan import OrderPlan
from warherd._schema.errors import DeviceError
from warherd._state.orders import give_order
from warherd._state.packing import Slot, pack
from warherd._state.state import TALLIES, WorldState, put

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
        for world, slot in zip(self.worlds, packed.slots, strict=True):
            packed.buffers["counters"][slot.tally + c.WORLD_REASON] = world.result is not None
        self._slots, self._tally_span, self._squares = packed.slots, packed.tallies, packed.squares
        self.soldiers = len(packed.buffers["bodies"])
        self.engine = open_engine(adapter, packed.buffers)
        self._grid_is_stale = True
        self._read_tallies()

    def advance(self, most: int) -> None:
        """Run one batch of at most so many ticks, then latch results and carry out the orders that fall due."""
        self._carry_out_due_orders()
        if self.tick % _STAMP_PERIOD == 0 and self.tick:
            self.engine.write("counters", self._squares.start, np.zeros(self._squares.stop - self._squares.start, "i4"))
        due = (self.worlds[w].pending[0].tick for w in self.running if self.worlds[w].pending)
        ticks = min(
            most,
            min(due, default=c.FAR) - self.tick,
            _STAMP_PERIOD - self.tick % _STAMP_PERIOD,
            max(1, min(_LONGEST_BATCH, self.engine.batch_soldier_ticks // self.soldiers)),
        )
        start = self.tick
        self.engine.run([*(REGRID if self._grid_is_stale else ()), *passes_for(start, ticks)])
        self._grid_is_stale = False
        self._read_tallies()
        if self._tallies[c.WORLD_CUT_SHORT]:
            raise DeviceError(
                f"{self.device['adapter']} cut a shader's loops short, as software adapters do when a long reach "
                "takes in thousands of soldiers; use --device cpu"
            )
        for w in list(self.running):
            words = self._words_of(self._slots[w])
            self.tick = max(self.tick, end := int(words[c.WORLD_TICKS]))
            for second in range(-(-start // c.SECOND), -(-end // c.SECOND)):
                sample = c.WORLD_WORDS + c.TALLY_HISTORY + second % c.HISTORY_SAMPLES
                self.worlds[w].history.append(words[sample :: c.TALLY_WORDS].copy())
            if words[c.WORLD_NOW] == c.NONE:
                self.running.remove(w)
                self.worlds[w].result = self.report(w)
        self._carry_out_due_orders()

    def resume(self) -> None:
        """Let a single decided battle go on."""
        if not self.running:
            self._write_word(self._slots[0].tally + c.WORLD_NOW, self.tick)
            self.running = [0]
            self._grid_is_stale = True
            self._carry_out_due_orders()

    def order(self, order: OrderPlan) -> None:
        """A live order to a single battle, now."""
        world = self.worlds[0]
        self.resume()
        world.live_orders.append(order)
        bisect.insort_right(world.pending, world.deferred(order), key=lambda pending: pending.tick)
        self._carry_out_due_orders()
        busy = self._slots[0].tally + c.WORLD_BUSY
        self._write_word(busy, max(self.tick, int(self._tallies[busy - self._tally_span.start])))

    def state(self, w: int) -> WorldState:
        slot, read = self._slots[w], self.engine.read
        words = self._words_of(slot)
        bodies = read("bodies", slot.soldiers)
        bodies["herd"] -= slot.herds.start
        troops = len(self.worlds[w].plan.troops)
        return WorldState(
            tick=int(words[c.WORLD_TICKS]),
            busy=int(words[c.WORLD_BUSY]),
            bodies=bodies,
            minds=read("minds", slot.soldiers),
            arrows=read("arrows", slot.arrows),
            herds=read("herds", slot.herds),
            tallies=self._herd_tallies(w).copy(),
            kills=read("counters", slot.kills).reshape(troops, troops),
        )

    def report(self, w: int) -> Result:
        words = self._words_of(self._slots[w])
        return self.worlds[w].report(self.state(w), words[c.WORLD_REASON], words[c.WORLD_WINNER] - 1, self.device)

    def _read_tallies(self) -> None:
        self._tallies = self.engine.read("counters", self._tally_span)

    def _words_of(self, slot: Slot) -> NDArray[Any]:
        first = slot.tally - self._tally_span.start
        return self._tallies[first : first + c.WORLD_WORDS + (slot.herds.stop - slot.herds.start) * c.TALLY_WORDS]

    def _herd_tallies(self, w: int) -> NDArray[Any]:
        return self._words_of(self._slots[w])[c.WORLD_WORDS :].reshape(-1, c.TALLY_WORDS)[:, : len(TALLIES)]

    def _write_word(self, index: int, value: int) -> None:
        self._tallies[index - self._tally_span.start] = value
        self.engine.write("counters", index, np.array([value], np.int32))

    def _carry_out_due_orders(self) -> None:
        for w in self.running:
            pending = self.worlds[w].pending
            if not pending or pending[0].tick > self.tick:
                continue
            due = pending[: bisect.bisect_right(pending, self.tick, key=lambda order: order.tick)]
            if self._herd_tallies(w)[[order.herd for order in due]].any(axis=1).all():
                self._give(w, due)
            else:
                self._bring_on(w, due)
            del pending[: len(due)]
            self._grid_is_stale = True

    def _give(self, w: int, orders: Sequence[OrderPlan]) -> None:
        """Only the soldiers who get them are read back."""
        plan, slot, engine = self.worlds[w].plan, self._slots[w], self.engine
        herds = engine.read("herds", slot.herds)
        for order in orders:
            rows = slice(*(int(offset) + slot.soldiers.start for offset in plan.offsets[order.herd : order.herd + 2]))
            bodies, minds = engine.read("bodies", rows), engine.read("minds", rows)
            give_order(order, plan, herds, bodies, minds)
            engine.write("bodies", rows.start, bodies)
            engine.write("minds", rows.start, minds)
        engine.write("herds", slot.herds.start, herds)

    def _bring_on(self, w: int, orders: Sequence[OrderPlan]) -> None:
        slot, state = self._slots[w], self.state(w)
        self.worlds[w].apply(orders, state)
        # Nobody foresaw the newcomers, so all must look about them until the next muster.
        state.bodies["scratch"] = put(state.bodies["scratch"], SCRATCH, calm=0, plain=0)
        state.bodies["herd"] += slot.herds.start
        self.engine.write("bodies", slot.soldiers.start, state.bodies)
        self.engine.write("minds", slot.soldiers.start, state.minds)
        self.engine.write("herds", slot.herds.start, state.herds)
        self._herd_tallies(w)[:] = state.tallies
        self.engine.write("counters", slot.tally, self._words_of(slot))
