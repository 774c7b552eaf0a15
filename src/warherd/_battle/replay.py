"""A battle fought again, with the orders that it was given live and the seeds that it took."""

from collections import deque
from collections.abc import Iterable
from typing import Self

from warherd._battle.checkpoint import Checkpoint
from warherd._battle.fight import Fight
from warherd._battle.world import Seeds
from warherd._scenario.plan import NEVER, OrderPlan
from warherd._schema.frame import FrameStrip


class Replay:
    """At each tick that it stops on, that tick's orders have been given."""

    def __init__(self, start: Checkpoint, live_orders: Iterable[OrderPlan], seeds: Seeds, device: str) -> None:
        """`live_orders` and `seeds` are all since tick 0, with those that `start` has already had."""
        self._orders = deque(list(live_orders)[len(start.world.live_orders) :])
        self._seeds = deque(each for each in seeds if each[0] >= start.state.tick)
        self.battle = Fight.resume(start, device)
        self.device = self.battle.arena.device
        self._give_orders()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.battle.close()

    def advance(self, most: int, strips: list[FrameStrip] | None = None) -> None:
        """One batch, as a `Fight`'s, which goes on past the result."""
        self.battle.arena.resume()
        stops = self._orders[0].tick if self._orders else NEVER, self._seeds[0][0] if self._seeds else NEVER
        self.battle.advance(min(most, min(stops) - self.battle.tick), strips)
        self._give_orders()

    def advance_to(self, tick: int) -> None:
        while self.battle.tick < tick:
            self.advance(tick - self.battle.tick)

    def _give_orders(self) -> None:
        while self._seeds and self._seeds[0][0] <= self.battle.tick:
            self.battle.arena.reseed(0, self._seeds.popleft()[1])
        while self._orders and self._orders[0].tick <= self.battle.tick:
            self.battle.arena.order(self._orders.popleft())
