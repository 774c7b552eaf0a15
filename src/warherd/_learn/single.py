"""One battle as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import ArrayLike, NDArray

from warherd._learn.episodes import checked_seed
from warherd._learn.faces import OneSide
from warherd._learn.game import Game
from warherd._schema.errors import Error

Observation = NDArray[np.float32]


class SingleEnv(OneSide, gymnasium.Env[Observation, Any]):
    def __init__(self, game: Game) -> None:
        super().__init__(game, 1)
        self.observation_space, self.state_space = game.observation_space(len(self._herds)), game.state_space()
        self.action_space = gymnasium.spaces.MultiDiscrete([len(game.actions)] * len(self._herds))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        seed = checked_seed(seed)
        super().reset(seed=seed)
        self._episodes.restart({0: self._episodes.draw(self.np_random, seed)})
        return self._observed()

    def step(self, action: ArrayLike) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if self._episodes.worlds.is_over[0]:
            raise Error("the episode is over; call reset()")
        (rewards,), _ = self._episodes.step([self._game.checked(action, self._herds.shape)[None]])
        observation, info = self._observed()
        terminated, truncated, ending = self._episodes.ending(0, self._side)
        return observation, float(self._summed(rewards)[0]), terminated, truncated, info | ending

    def action_masks(self) -> NDArray[np.bool_]:
        return np.asarray(self._masks()[0])

    def state(self) -> NDArray[np.float32]:
        return np.asarray(self._episodes.worlds.state()[0])

    def render(self) -> Any:
        return self._pictures()[0]

    def close(self) -> None:
        self._episodes.close()

    def _observed(self) -> tuple[Observation, dict[str, Any]]:
        ((observations, masks),) = self._episodes.observe()
        return observations[0], {"action_mask": masks[0]}
