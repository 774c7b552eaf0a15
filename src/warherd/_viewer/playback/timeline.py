"""A live battle that can be wound back, in bounded memory."""

import bisect
from collections.abc import Iterable, Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from warherd._battle.checkpoint import Checkpoint
from warherd._battle.fight import Fight
from warherd._battle.result import Result
from warherd._gpu.device import Gpu
from warherd._scenario.plan import NEVER, OrderPlan
from warherd._scenario.scenario import compiled_of
from warherd._schema.frame import Frame
from warherd._schema.units import TICKS_PER_SECOND
from warherd._viewer.playback.moment import Reasons

CHECKPOINT_BYTES = 512 << 20
MOST_CHECKPOINTS = 256
_PURSUIT_SECONDS = {"rout": 30, "annihilation": 3, "objective": 3}  # for which a decided battle is seen to go on


class Timeline:
    """Keeps evenly spaced checkpoints, and reaches any other tick by fighting on from the one before it.

    A checkpoint is taken before the orders of its tick. So after a rewind those orders still lie ahead,
    and a new order takes their place.
    """

    def __init__(self, battle: Fight, *, memory: int = CHECKPOINT_BYTES) -> None:
        self.battle = battle
        self.scenery = compiled_of(battle.scenario).scenery
        self.first = self.last = battle.tick
        self.orders = list(battle.world.live_orders)
        self.strength = list(battle.world.history)
        self.checkpoints = [battle.checkpoint()]
        size = sum(rows.nbytes for rows in vars(self.checkpoints[0].state).values() if isinstance(rows, np.ndarray))
        self._room = min(MOST_CHECKPOINTS, max(1, memory // size))
        self._interval = TICKS_PER_SECOND
        self._explained: tuple[bytes, Reasons] = b"", []

    @property
    def tick(self) -> int:
        return self.battle.tick

    @property
    def result(self) -> Result | None:
        return self.battle.result

    @property
    def at_end(self) -> bool:
        return self.tick >= self._end

    @property
    def _end(self) -> int:
        result = self.result
        return result.ticks + _PURSUIT_SECONDS.get(result.reason or "", 0) * TICKS_PER_SECOND if result else NEVER

    def frame(self, gpu: Gpu | None) -> Frame:
        return self.battle.frame(gpu)

    def herd_rows(self) -> NDArray[Any]:
        """The rules' own rows, for what a frame leaves out: formation, width and the facing ordered."""
        return self.battle.arena.engine.read("herds", slice(0, len(self.scenery.herds)))

    def reasons(self, herd_rows: NDArray[Any] | None, shown: NDArray[Any]) -> Reasons:
        """They come with a view of every soldier, which is too dear for each frame, so only when a task has changed."""
        if herd_rows is None or not any(self.battle.world.plan.generals):
            return []
        obeys = (shown["alive"] > 0) & (shown["routing"] == 0)
        tasks = np.stack([herd_rows["task"], herd_rows["task_foe"], obeys]).tobytes()
        if tasks != self._explained[0]:
            herds = self.battle.herds()
            self._explained = (
                tasks,
                list(zip(herds["role"].tolist(), np.where(obeys, herds["reason"], "").tolist(), strict=True)),
            )
        return self._explained[1]

    def advance(self, ticks: int) -> None:
        """Go on, giving again the orders that lie ahead. It stops when the pursuit is over."""
        battle, end = self.battle, self.tick + ticks
        while self.tick < end and not self.at_end:
            ahead = self.orders[len(battle.world.live_orders) :]
            while ahead and ahead[0].tick == self.tick:
                battle.arena.order(ahead.pop(0))
            stop = min(end, (self.tick // self._interval + 1) * self._interval, ahead[0].tick if ahead else end)
            battle.arena.resume()
            battle.advance(min(stop, self._end) - self.tick)
            self.last = max(self.last, self.tick)
            self.strength += battle.world.history[len(self.strength) :]
            self._keep_checkpoint()

    def jump_toward(self, tick: int) -> None:
        """Stand as near before a tick as can be had without fighting."""
        checkpoint = self.checkpoints[bisect.bisect_right(self.checkpoints, tick, key=_tick_of) - 1]
        live_orders = self.battle.world.live_orders
        has_given_its_orders = len(live_orders) > len(checkpoint.world.live_orders) and live_orders[-1].tick == tick
        if not _tick_of(checkpoint) <= self.tick <= tick or has_given_its_orders:
            self.battle.go_to(checkpoint)

    def order(self, herd: str, order: str, options: Mapping[str, Any]) -> None:
        """Give a new order. Whatever was to come after this tick is forgotten."""
        self.battle.order(herd, order, **options)
        self._forget_the_future()

    def orders_given(self) -> list[OrderPlan]:
        return list(self.battle.world.live_orders)

    def with_orders(self, orders: Iterable[OrderPlan]) -> Self:
        """Give those that a timeline of the same herds had by this tick."""
        for order in orders:
            self.battle.arena.order(order)
        self._forget_the_future()
        return self

    def start_afresh(self) -> None:
        """Go back to the start, and forget the orders that were given since."""
        self.battle.go_to(self.checkpoints[0])
        self._forget_the_future()

    def leave_the_pursuit(self) -> None:
        """Go back to the deciding tick, where whoever lent the battle expects it."""
        if self.battle.is_open and self.result and self.tick > (tick := max(self.result.ticks, self.first)):
            self.jump_toward(tick)
            self.advance(tick - self.tick)

    def _forget_the_future(self) -> None:
        world = self.battle.world
        self.orders, self.strength, self.last = list(world.live_orders), list(world.history), self.tick
        self.checkpoints = [each for each in self.checkpoints if _tick_of(each) <= self.tick]

    def _keep_checkpoint(self) -> None:
        if self.tick % self._interval or self.tick <= _tick_of(self.checkpoints[-1]):
            return
        while len(self.checkpoints) >= self._room and self.tick % self._interval == 0:
            self._interval *= 2
            self.checkpoints[1:] = [each for each in self.checkpoints[1:] if _tick_of(each) % self._interval == 0]
        if self.tick % self._interval == 0:
            self.checkpoints.append(self.battle.checkpoint())


def _tick_of(checkpoint: Checkpoint) -> int:
    return checkpoint.state.tick
