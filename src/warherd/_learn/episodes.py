"""The episodes of one environment: their turns, rewards and ends, and their recordings."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from warherd._battle.checkpoint import Checkpoint
from warherd._battle.herds import Herds, herds_of
from warherd._battle.outputs import check_outputs_of
from warherd._learn.game import Game
from warherd._learn.picture import Painter
from warherd._learn.rewards import Floats, Step, reward_of
from warherd._learn.worlds import Sight, Start, Worlds
from warherd._schema import limits
from warherd._schema.errors import Error
from warherd._state.orders import orders_of_rows
from warherd._storage.recorder import write_recording
from warherd._support.arguments import whole_number

_LARGEST_SEED = 2**128 - 1


def checked_seed(seed: object) -> int | None:
    return None if seed is None else whole_number("the seed", seed, _LARGEST_SEED)


class _Past(NamedTuple):
    """All that it takes to play an episode again."""

    start: Start
    actions: NDArray[np.uint8]  # by step and agent, the rivals' too


class Episodes:
    """One in each world. If anything fails part-way through a step, they must all be reset."""

    def __init__(self, game: Game, count: int) -> None:
        self.game, self.count = game, count
        self.sights: list[Sight] = []
        self._worlds: Worlds | None = None
        self._refusal = "call reset() first"
        self._is_closed = False
        self._cuts = np.cumsum([len(game.herds_of(side)) for side in (*game.sides, *game.rivals)])
        self._ours = [np.array([h.team == game.plan.team_of[side] for h in game.plan.herds]) for side in game.sides]
        self._log, self._steps = np.zeros((count, 64, self._cuts[-1]), np.uint8), np.zeros(count, np.intp)
        self._last: dict[int, _Past] = {}
        self._painter = Painter()

    @property
    def worlds(self) -> Worlds:
        if self._worlds is None:
            raise Error(self._refusal)
        return self._worlds

    def check_open(self) -> None:
        if self._is_closed:
            raise Error(self._refusal)

    def draw(self, rng: np.random.Generator, seed: int | None = None) -> Start:
        """The seed of a reset is its battle's, so that `warherd run --seed` fights the same."""
        self.check_open()
        drawn = int(rng.integers(limits.MAX_SEED + 1)) if seed is None else seed & limits.MAX_SEED
        return Start(self.game.armies.draw(rng), drawn)

    def restart(self, starts: Mapping[int, Start]) -> None:
        is_afresh = len(starts) == self.count
        worlds = Worlds(self.game, [starts[w] for w in range(self.count)]) if is_afresh else self.worlds
        for w in starts:
            if self._worlds and self._steps[w]:
                self._last[w] = self._past(w)
            self._steps[w] = 0
        if is_afresh:
            self._drop("")
            self._worlds = worlds
        else:
            with self.all_or_nothing():
                worlds.restart(starts)

    def observe(self) -> list[Sight]:
        """For the game's sides."""
        self.sights = self.worlds.observe()
        return self.sights[: len(self.game.sides)]

    def step(self, actions: Sequence[NDArray[np.int32]]) -> tuple[list[Floats], list[int]]:
        """Each side's rewards, and the worlds that were decided. `observe` must come between steps."""
        worlds, game = self.worlds, self.game
        actions = [*actions, *map(self._ask_rival, self.sights[len(game.sides) :])]
        with self.all_or_nothing():
            self._note(np.concatenate(actions, axis=1), np.flatnonzero(~worlds.is_over))
            before, decided = worlds.standing, worlds.step(worlds.orders_for(actions))
            rewards = []
            for side, ours in zip(game.sides, self._ours, strict=True):
                outcome = np.zeros(self.count)
                outcome[decided] = [self._outcome(w, side) for w in decided]
                step = Step(before, worlds.standing, worlds.full_strength, ours.copy(), outcome)
                rewards.append(reward_of(step, game.reward, worlds.shape))
        return rewards, decided

    def ending(self, w: int, side: int) -> tuple[bool, bool, dict[str, Any]]:
        """Whether it has terminated, whether it was truncated, and what its info gains."""
        result = self.worlds.result(w)
        if result is None:
            return False, False, {}
        is_cut = result.reason == "time_limit"
        return not is_cut, is_cut, {"result": result, "won": self._outcome(w, side) > 0}

    def herds(self, w: int) -> Herds:
        arena = self.worlds.arena
        return herds_of(arena.worlds[w].plan, arena.view([w])[arena.slots[w].herds], arena.ticks[w])

    def picture(self, w: int) -> NDArray[np.uint8]:
        worlds = self.worlds
        return self._painter.paint(worlds.starts[w].scenario, worlds.arena.state(w), worlds.result(w))

    def save_recording(self, path: str | os.PathLike[str], w: int) -> None:
        """Only actions are kept, which is cheap, so the episode is played again for its orders."""
        past = self._past(w) if self.worlds and (self._steps[w] or w not in self._last) else self._last[w]
        check_outputs_of(past.start.scenario, [path])
        again, given = Worlds(self.game, [past.start]), []
        try:
            for actions in past.actions.astype(np.int32):
                again.observe()
                orders = again.orders_for(np.split(actions, self._cuts[:-1]))
                given += orders_of_rows(orders, again.arena.ticks[0])
                again.step(orders)
            world = again.arena.worlds[0].copy()
            world.live_orders = given
            write_recording(path, Checkpoint(past.start.scenario, world, again.arena.state(0)), "cpu")
        finally:
            again.close()

    def close(self) -> None:
        self._is_closed = True
        self._drop("this environment is closed")

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self._drop("the last step failed part-way; call reset()")
            raise

    def _drop(self, refusal: str) -> None:
        worlds, self._worlds, self._refusal = self._worlds, None, refusal
        if worlds:
            worlds.close()

    def _ask_rival(self, sight: Sight) -> NDArray[np.int32]:
        assert self.game.policy
        return self.game.checked(self.game.policy(*sight), sight.masks.shape[:2], "the opponent's actions")

    def _outcome(self, w: int, side: int) -> int:
        result, plan = self.worlds.result(w), self.game.plan
        return 0 if not (result and result.winner) else 1 if result.winner == plan.teams[plan.team_of[side]] else -1

    def _note(self, actions: NDArray[np.int32], running: NDArray[np.intp]) -> None:
        if self._steps.max() == self._log.shape[1]:
            self._log = np.concatenate([self._log, np.zeros_like(self._log)], axis=1)
        self._log[running, self._steps[running]] = actions[running]
        self._steps[running] += 1

    def _past(self, w: int) -> _Past:
        return _Past(self.worlds.starts[w], self._log[w, : self._steps[w]].copy())
