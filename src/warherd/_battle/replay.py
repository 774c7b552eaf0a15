"""A battle fought again, with the orders that it was given live."""

from collections import deque
from collections.abc import Iterable
from typing import Self

from warherd._battle.battle import Battle, Checkpoint
from warherd._battle.result import Result
from warherd._battle.world import World
from warherd._scenario.plan import OrderPlan
from warherd._scenario.scenario import Scenario, compiled_of


def opening_of(scenario: Scenario, seed: int) -> Checkpoint:
    with compiled_of(scenario).named_in_errors():
        return Checkpoint(scenario, *World.opening(compiled_of(scenario).plan, seed))


def device_of(battle: Battle) -> str:
    """The `device` that puts another battle where this one is."""
    return f"gpu:{battle._adapter.label}" if battle._adapter else "cpu"


def standing_of(battle: Battle) -> Result:
    return battle.result or battle._arena.report(0)


class Replay:
    """At each tick that it stops on, that tick's orders have been given."""

    def __init__(self, start: Checkpoint, live_orders: Iterable[OrderPlan], device: str) -> None:
        """`live_orders` are all since tick 0, with those that `start` has already had."""
        self._orders = deque(list(live_orders)[len(start.world.live_orders) :])
        self.battle = Battle._from_checkpoint(start, device)
        self.device = self.battle._arena.device
        self._give_orders()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.battle.close()

    def advance_to(self, tick: int) -> None:
        while self.battle.tick < tick:
            self.battle.step(min(tick, self._orders[0].tick if self._orders else tick) - self.battle.tick)
            self._give_orders()

    def _give_orders(self) -> None:
        while self._orders and self._orders[0].tick <= self.battle.tick:
            self.battle._arena.order(self._orders.popleft())
