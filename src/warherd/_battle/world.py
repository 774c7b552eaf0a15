"""One battle's host side: its orders to come, its history and its result."""

import copy
import weakref
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from warherd._battle.result import COUNTS, REASONS, Result
from warherd._scenario.plan import OrderPlan, Plan
from warherd._state.arrivals import Arrivals
from warherd._state.orders import give_order, is_standing_order
from warherd._state.records import has_arrived
from warherd._state.state import WorldState

_openings: weakref.WeakKeyDictionary[Plan, WorldState] = weakref.WeakKeyDictionary()
_LARGEST_KEPT_OPENING = 100_000


@dataclass
class World:
    plan: Plan
    seed: int
    pending: list[OrderPlan]  # by tick. A herd arrives with its first.
    live_orders: list[OrderPlan] = field(default_factory=list)  # as given, for recordings
    history: list[NDArray[np.int32]] = field(default_factory=list)  # each herd's living, at each whole second
    result: Result | None = None  # latched at the deciding tick

    @classmethod
    def opening(cls, plan: Plan, seed: int) -> tuple["World", WorldState]:
        """A battle at tick 0. The state does not depend on the seed and may be shared, so do not change it."""
        world = cls(plan, seed, [order for order in plan.first_orders if order.tick > 0])
        world.pending.sort(key=lambda order: order.tick)
        world.pending += (world.deferred(order) for order in plan.orders)
        world.pending.sort(key=lambda order: order.tick)
        state = _openings.get(plan)
        if state is None:
            state = WorldState.waiting(plan)
            world.apply([order for order in (*plan.first_orders, *world.pending) if order.tick == 0], state)
            state.busy = max((order.tick for order in world.pending), default=0)
            if plan.soldiers <= _LARGEST_KEPT_OPENING:
                _openings[plan] = state
        world.pending = [order for order in world.pending if order.tick > 0]
        return world, state

    def copy(self) -> "World":
        lists = {name: copy.copy(getattr(self, name)) for name in ("pending", "live_orders", "history")}
        return replace(self, **lists)

    def deferred(self, order: OrderPlan) -> OrderPlan:
        """An order to a herd that is yet to arrive waits for it."""
        return replace(order, tick=max(order.tick, self.plan.herds[order.herd].arrives))

    def apply(self, orders: Iterable[OrderPlan], state: WorldState) -> None:
        """Carry out orders on the host's copy of the state, first bringing on any herd that is still waiting."""
        arrivals = Arrivals(self.plan, state.bodies, state.tick)
        for order in orders:
            is_first = not has_arrived(state.tallies[order.herd])
            if is_first:
                arrivals.bring_on(order.herd)
                state.tallies["alive"][order.herd] = self.plan.herds[order.herd].count
            rows = slice(*self.plan.offsets[order.herd : order.herd + 2])
            if is_first or not is_standing_order(order, self.plan, state.herds, state.bodies[rows]):
                give_order(order, self.plan, state.herds, state.bodies[rows], state.minds[rows])

    def report(self, state: WorldState, reason: int, winner: int, device: dict[str, str | None]) -> Result:
        plan = self.plan
        sides = {name: dict.fromkeys(COUNTS, 0) for name in plan.sides}
        herds = {}
        for herd, (alive, dead, fled) in zip(
            plan.herds, state.tallies[["alive", "dead", "fled"]].tolist(), strict=True
        ):
            counts = dict(zip(COUNTS, (herd.count, alive, dead, fled, herd.count - alive - dead - fled), strict=True))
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
            winner=plan.sides[winner] if winner >= 0 else None,
            reason=REASONS[reason],
            ticks=state.tick,
            seed=self.seed,
            digest=state.digest(),
            device=dict(device),
            sides=sides,
            herds=herds,
            kills=kills,
            strength=dict(zip(herds, strength.T, strict=True)),
        )
