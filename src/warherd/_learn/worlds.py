"""Episodes side by side in one arena. All three kinds of environment are faces of this."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from warherd._battle.arena import Arena
from warherd._battle.checkpoint import opening_of
from warherd._battle.result import Result
from warherd._engine.threads import most_threads
from warherd._gpu.adapters import adapter_for_simulation
from warherd._learn import acting, observing
from warherd._learn.casting import Cast
from warherd._learn.game import STATE_FEATURES, Game
from warherd._learn.rewards import Standing, health_of
from warherd._learn.tables import MARK, ONE, SITE, TRAITS, bound
from warherd._rules import constants as c
from warherd._scenario.scenario import Scenario, compiled_of
from warherd._state.herd_view import VIEW
from warherd._state.orders import ORDER
from warherd._state.records import Rows, words_of

_HERDS_PER_THREAD = 2048  # fewer do not repay it


class Start(NamedTuple):
    scenario: Scenario
    seed: int


class Sight(NamedTuple):
    """By world and by herd of a side."""

    observations: NDArray[np.float32]
    masks: NDArray[np.int8]


class _Side:
    def __init__(self, game: Game, side: int, worlds: int, shared: Mapping[str, Rows]) -> None:
        self.team, self.agents = game.plan.team_of[side], game.herds_of(side)
        self.masks = np.zeros((worlds, len(self.agents)), "<i4")
        seen = np.full((worlds, len(self.agents), 2 * game.nearest), c.NONE, np.int32)
        self.observe, self.write_orders = (
            bound(kernel, agents=self.agents, masks=self.masks, seen=seen, **shared)
            for kernel in (observing.observe, acting.write_orders)
        )


class Worlds:
    """Its arrays go by world, and by herd of the game's scenario. Its sides are the game's, and then the rivals."""

    def __init__(self, game: Game, starts: Sequence[Start]) -> None:
        self.game, self.starts = game, list(starts)
        self.shape = count, herds = len(starts), len(game.plan.herds)
        self._threads = max(1, min(most_threads(), count, count * herds // _HERDS_PER_THREAD))
        self._traits, self._marks = np.zeros(self.shape, TRAITS), np.zeros(self.shape, MARK)
        self._sites, self._orders = np.zeros(count, SITE), np.zeros(count * herds, ORDER)
        self._costs, self.full_strength = np.zeros(self.shape), np.zeros(self.shape)
        self._is_waiting, self._is_risen = np.zeros(self.shape, bool), np.zeros(self.shape, bool)
        self._time_limits, self._is_whole = np.ones(count, np.int64), np.ones(count, bool)
        self._casts: dict[int, Cast] = {}
        self._maps: dict[int, int] = {}  # where each is in `tables`, by its id
        self._placed: list[NDArray[np.int32]] = []
        shared = {"traits": self._traits, "marks": self._marks, "sites": self._sites, "orders": self._orders}
        shared["work"] = np.zeros(self._threads * observing.WORK_COLUMNS * herds, np.int32)
        shared["tables"] = np.zeros(1, np.int32)
        self._mark = bound(observing.mark_herds, **shared)
        self._sides = [_Side(game, side, count, shared) for side in (*game.sides, *game.rivals)]

        openings = [opening_of(*start) for start in starts]
        adapter = adapter_for_simulation(game.device, sum(each.world.plan.soldiers for each in openings))
        self.arena = Arena(adapter, [(each.world, each.state) for each in openings])
        self._pool = ThreadPoolExecutor(max(1, self._threads - 1), "warherd")
        self._take_in(range(count))

    def restart(self, starts: Mapping[int, Start]) -> None:
        openings = {w: opening_of(*start) for w, start in starts.items()}
        self.arena.restart({w: (each.world, each.state) for w, each in openings.items()})
        for w, start in starts.items():
            self.starts[w] = start
        self._take_in(list(starts))

    def orders_for(self, actions: Sequence[NDArray[np.int32]]) -> Rows:
        """For each side's actions on what it last observed."""
        written = 0
        for side, chosen in zip(self._sides, actions, strict=True):
            write = side.write_orders.use({"actions": chosen, "views": self.standing.view})
            written = write(*self.shape, len(side.agents), self.game.nearest, written)
        return self._orders[:written]

    def step(self, orders: Rows) -> list[int]:
        """Returns the worlds that were decided in it."""
        arena, running = self.arena, list(self.arena.running)
        if len(orders):
            arena.give(orders)
        for _ in range(self.game.step_ticks // c.MUSTER_TICKS):
            # A condition can halt a world at a muster, so none may be asked to go past one.
            left = c.MUSTER_TICKS
            while arena.running and left:
                arena.advance(left)
                left = -arena.ticks[arena.running[0]] % c.MUSTER_TICKS if arena.running else 0
        decided = sorted({*running} - {*arena.running}) if len(running) != len(arena.running) else []
        self._sites["is_over"][decided] = 1
        self._look(None)
        return decided

    def result(self, w: int) -> Result | None:
        return self.arena.worlds[w].result

    @property
    def is_over(self) -> NDArray[np.bool_]:
        return np.asarray(self._sites["is_over"] != 0)

    def is_gone(self) -> NDArray[np.bool_]:
        """Whether each herd has no man on the field, and never will have again."""
        return np.asarray((self.standing.view["alive"] == 0) & ~self._is_waiting & ~self._is_risen)

    def observe(self, worlds: Sequence[int] | None = None) -> list[Sight]:
        """New arrays for each side. With `worlds`, only their rows are filled in."""
        (count, herds), game = self.shape, self.game
        observations = [np.empty((*side.masks.shape, len(game.features)), np.float32) for side in self._sides]
        self._mark.use({"views": self.standing.view})
        for side, features in zip(self._sides, observations, strict=True):
            side.observe.use({"features": features, "views": self.standing.view})

        def fill(first: int, end: int, thread: int) -> None:
            self._mark(first, end, herds)
            for side in self._sides:
                side.observe(first, end, herds, len(side.agents), game.nearest, side.team, thread)

        if worlds is None:
            self._share_out(fill, count)
        for w in worlds or ():
            fill(w, w + 1, 0)
        bits = (side.masks[..., None].view(np.uint8) for side in self._sides)
        masks = (np.unpackbits(each, -1, len(game.actions), "little").view(np.int8) for each in bits)
        return list(map(Sight, observations, masks))

    def state(self) -> NDArray[np.float32]:
        """STATE_FEATURES of every herd, as of the last `observe`."""
        marks, sites = self._marks, self._sites[:, None]
        state = np.ones((*self.shape, len(STATE_FEATURES)), np.float32)
        state[..., 2], state[..., 3] = (marks[axis] / np.maximum(sites[f"half_{axis}"], 1) for axis in "xy")
        state[..., 4], state[..., 5] = marks["ahead_x"] / c.UNIT, marks["ahead_y"] / c.UNIT
        state[..., 6:] = marks["looks"].view(np.float32)
        state[self.standing.view["alive"] == 0] = 0
        state[..., 1] = sites["clock"] / ONE
        return np.asarray(state.clip(-1, 1))

    def close(self) -> None:
        self._pool.shutdown()
        self.arena.engine.close()

    def _share_out(self, work: Callable[[int, int, int], None], count: int) -> None:
        cuts = [count * thread // self._threads for thread in range(self._threads + 1)]
        helpers = [self._pool.submit(work, cuts[n], cuts[n + 1], n) for n in range(1, self._threads)]
        try:
            work(0, cuts[1], 0)
        finally:
            for helper in helpers:
                helper.result()

    def _take_in(self, worlds: Sequence[int]) -> None:
        for w in worlds:
            plan = compiled_of(self.starts[w].scenario).plan
            cast = self._casts[w] = self.game.casting.of(plan)
            words_of(self._traits[w])[:] = words_of(cast.traits)
            self._costs[w], self._is_waiting[w], self._is_risen[w] = cast.costs, cast.is_listed, cast.is_risen
            self.full_strength[w] = cast.costs * cast.traits["count"] * cast.is_listed
            self._is_whole[w] = np.array_equal(cast.traits["number"], np.arange(self.shape[1]))
            half_x, half_y = (half >> 8 for half in plan.ground.half_size)
            shift = max((2 * max(half_x, half_y) + 2).bit_length() - 15, 0)
            self._sites[w] = 0, 0, 0, half_x, half_y, shift, 0, 0, 0
            self._time_limits[w] = plan.time_limit
        self._place_maps(worlds)
        self._sites["first"] = [slot.herds.start for slot in self.arena.slots]
        self._look(worlds)

    def _place_maps(self, worlds: Sequence[int]) -> None:
        def maps_of(some: Sequence[int]) -> dict[int, NDArray[np.int32]]:
            return {id(words): words for w in some for words in self._casts[w].maps.values()}

        if maps_of(worlds).keys() - self._maps.keys():
            worlds = range(self.shape[0])
            self._placed = list(maps_of(worlds).values())  # kept, so that no other gets its id
            starts = np.cumsum([1, *map(len, self._placed)]).tolist()
            self._maps = dict(zip(map(id, self._placed), starts, strict=False))
            tables = np.concatenate([np.zeros(1, np.int32), *self._placed])
            for side in self._sides:
                side.observe.use({"tables": tables})
        for w in worlds:
            for column, words in self._casts[w].maps.items():
                self._sites[column][w] = self._maps[id(words)]

    def _look(self, worlds: Sequence[int] | None) -> None:
        """Take in how the herds stand: all of them, or those of the worlds that have just started."""
        arena, ticks = self.arena, np.array(self.arena.ticks)
        is_all = worlds is None or len(worlds) == self.shape[0]
        some = slice(None) if is_all else list(worlds or ())
        rows = arena.view(None if is_all else worlds)
        if self._is_whole.all():
            view = rows.reshape(self.shape)[some]
        else:
            numbers = self._traits["number"][some]
            view = rows[self._sites["first"][some, None] + np.maximum(numbers, 0)]
            view[numbers == c.NONE] = np.zeros((), VIEW)
        self._is_waiting[some] &= view["alive"] == 0
        for w in np.flatnonzero(self._is_waiting.any(axis=1)).tolist():
            # Some may have come and fallen within one step. Nobody arrives on the deciding tick.
            arrivals = arena.worlds[w].arrivals()[self._traits["number"][w]]
            self._is_waiting[w] &= arrivals > ticks[w] - self._sites["is_over"][w]
        strength = health_of(view) * self._costs[some] / self._traits["health"][some]
        strength += self.full_strength[some] * self._is_waiting[some]
        self._sites["clock"] = np.minimum(ticks * ONE // self._time_limits, ONE)
        if is_all:
            self.standing: Standing = Standing(view, strength)
        else:
            self.standing.view[some], self.standing.strength[some] = view, strength
            self.standing = Standing(self.standing.view, self.standing.strength)
