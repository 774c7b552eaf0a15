"""One battle's host side: its orders to come, its history and its result."""

import copy
import weakref
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from warherd._battle.councils import note_others_orders
from warherd._battle.deaths import deaths_of
from warherd._battle.result import COUNTS, FURTHER_COUNTS, REASONS, Result
from warherd._rules.layouts import COMMON
from warherd._scenario.plan import NEVER, OrderPlan, Plan
from warherd._schema.angles import Integers
from warherd._schema.units import HEALTH_POINT
from warherd._state.arrivals import Arrivals
from warherd._state.giving.tables import WARNS
from warherd._state.orders import Giver, rows_of_orders, warn_of
from warherd._state.records import Rows, is_waiting
from warherd._state.state import WorldState

Seeds = tuple[tuple[int, int], ...]  # each is the tick from which it was thrown, and a seed

_openings: weakref.WeakKeyDictionary[Plan, WorldState] = weakref.WeakKeyDictionary()
_LARGEST_KEPT_OPENING = 100_000


@dataclass
class World:
    plan: Plan
    seed: int  # whose dice it throws now
    pending: list[OrderPlan]  # by tick. A herd arrives with its first.
    live_orders: list[OrderPlan] = field(default_factory=list)  # as given, for recordings
    history: list[NDArray[np.int32]] = field(default_factory=list)  # each herd's living, at each whole second
    result: Result | None = None  # latched at the deciding tick
    met: dict[int, int] = field(default_factory=dict)  # the tick at which each condition was, by its clause
    seeds: Seeds = ()  # if it has had more than one

    @classmethod
    def opening(cls, plan: Plan, seed: int) -> tuple["World", WorldState]:
        """A battle at tick 0. The state does not depend on the seed and may be shared, so do not change it."""
        world = cls(plan, seed, [])
        world.pending = world.timetable()
        state = _openings.get(plan)
        if state is None:
            state = WorldState.waiting(plan)
            world.apply([order for order in world.pending if order.tick == 0], state)
            told = (order.herd for order in world.timed(plan.orders) if order.tick == 0)
            note_others_orders(plan, state.herds, told, 0)
            state.busy = max((order.tick for order in world.pending), default=0)
            if plan.soldiers <= _LARGEST_KEPT_OPENING:
                _openings[plan] = state
        world.pending = [order for order in world.pending if order.tick > 0]
        return world, state

    def copy(self) -> "World":
        lists = {name: copy.copy(getattr(self, name)) for name in ("pending", "live_orders", "history", "met")}
        return replace(self, **lists)

    def reseed(self, tick: int, seed: int) -> None:
        """A seed under which no tick was fought leaves no trace."""
        earlier = [each for each in self.seeds or [(0, self.seed)] if each[0] < tick]
        self.seed, self.seeds = seed, (*earlier, (tick, seed)) if earlier else ()

    def _tick_after(self, when: int | None, ticks: int) -> int:
        return ticks if when is None else min(self.met.get(when, NEVER) + ticks, NEVER)

    def arrivals(self) -> Integers:
        """The tick of each herd's arrival, or NEVER while that is not known."""
        if not self.met:
            return self.plan.arrivals
        return np.array(
            [NEVER if each.risen else self._tick_after(each.when, each.arrives) for each in self.plan.herds]
        )

    def timed(self, orders: Iterable[OrderPlan]) -> Iterator[OrderPlan]:
        """Those whose ticks are known. An order waits for its condition, and for its herd to arrive."""
        for order in orders:
            herd = self.plan.herds[order.herd]
            tick = max(self._tick_after(order.when, order.tick), self._tick_after(herd.when, herd.arrives))
            if tick < NEVER:
                yield order if tick == order.tick else replace(order, tick=tick)

    def timetable(self) -> list[OrderPlan]:
        """Every order whose tick is known, in the order in which they are carried out."""
        every = (*self.plan.first_orders, *self.plan.orders, *self.live_orders)
        return sorted(self.timed(every), key=lambda order: order.tick)

    def take_note_of(self, clauses: Rows, tick: int) -> None:
        """Of the conditions that have been met, before this tick's orders are carried out."""
        met = {number: at for number, at in enumerate(clauses["met_at"].tolist()) if at} if len(clauses) else {}
        if met != self.met:
            self.met = met
            self.pending = [order for order in self.timetable() if order.tick >= tick]

    def apply(self, orders: Sequence[OrderPlan], state: WorldState) -> None:
        """Carry out orders on the host's copy of the state, first bringing on any herd that is still waiting."""
        arrivals, giver = Arrivals(self.plan, state.bodies, state.tick), Giver([(self.plan, self.arrivals())])
        waiting = is_waiting(state.herds, state.tallies)
        for herd in dict.fromkeys(order.herd for order in orders if waiting[order.herd]):
            arrivals.bring_on(herd)
            state.tallies["alive"][herd] = self.plan.herds[herd].count
        giver.stations["is_new"] = waiting
        row, doubts = np.zeros(1, COMMON.dtypes["world"]), list[str]()
        row["ticks"] = state.tick
        giver.use({"worlds": row, "herds": state.herds, "bodies": state.bodies, "minds": state.minds})
        giver.give(rows_of_orders(orders), WARNS, doubts)
        warn_of(doubts)

    def report(self, state: WorldState, reason: int, winner: int, device: dict[str, str | None]) -> Result:
        plan = self.plan
        sides = {name: dict.fromkeys(COUNTS + FURTHER_COUNTS, 0) for name in plan.sides}
        herds = {}
        for herd, counts in zip(plan.herds, _counts_of_herds(plan, state), strict=True):
            herds[herd.name] = {"side": plan.sides[herd.side], "kind": plan.kinds[herd.kind].name} | counts
            for key, count in counts.items():
                sides[plan.sides[herd.side]][key] += count
        troops = [(plan.sides[side], plan.kinds[kind].name) for side, kind in plan.troops]
        keys = ("side", "kind", "victim_side", "victim_kind", "count")
        kills = [
            dict(zip(keys, (*troops[killer], *troops[victim], int(state.kills[killer, victim])), strict=True))
            for killer, victim in np.argwhere(state.kills).tolist()
        ]
        strength = np.array([*self.history, state.tallies["alive"]], np.int32)
        return Result(
            winner=plan.teams[winner] if winner >= 0 else None,
            reason=REASONS[reason],
            ticks=state.tick,
            seed=self.seed,
            digest=state.digest(),
            device=dict(device),
            sides=sides,
            herds=herds,
            kills=kills,
            strength=dict(zip(herds, strength.T, strict=True)),
            deaths=deaths_of(state, plan),
        )


def _counts_of_herds(plan: Plan, state: WorldState) -> Iterator[dict[str, int]]:
    healed = np.add.reduceat(state.column_or_zeros("soldier.healed", plan.soldiers), plan.offsets[:-1], dtype=np.int64)
    betrayed = state.column_or_zeros("herd.friendly_fire", len(plan.herds))
    tallies = state.tallies[["alive", "dead", "fled"]].tolist()
    for herd, tally, friendly_fire, health in zip(plan.herds, tallies, betrayed.tolist(), healed.tolist(), strict=True):
        raised = sum(tally) if herd.risen else 0
        start = raised if herd.risen else herd.count
        counts = start, *tally, start - sum(tally), raised, friendly_fire, round(health / HEALTH_POINT)
        yield dict(zip(COUNTS + FURTHER_COUNTS, counts, strict=True))
