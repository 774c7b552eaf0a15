"""What the three kinds of environment have in common."""

import os
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._battle.herds import Herds
from warherd._learn.episodes import Episodes
from warherd._learn.game import STATE_FEATURES, Game
from warherd._learn.rewards import Floats
from warherd._schema.errors import Error
from warherd._support.arguments import whole_number


class Face:
    def __init__(self, game: Game, worlds: int) -> None:
        self._game, self._episodes = game, Episodes(game, worlds)
        self.metadata, self.render_mode = dict(game.metadata), game.render_mode
        self.action_names, self.feature_names, self.state_names = game.actions, game.features, STATE_FEATURES

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy has the same arguments and no episode, as with Gymnasium's EzPickle. SuperSuit makes its own so."""
        return type(self), (self._game,)

    def herds(self, world: int = 0) -> Herds:
        """As `Battle.herds`."""
        return self._episodes.herds(self._world(world))

    def save_recording(self, path: str | os.PathLike[str], world: int = 0) -> None:
        """Record the episode that last took a step, as far as it has gone."""
        self._episodes.save_recording(path, self._world(world))

    def _world(self, world: object) -> int:
        return whole_number("world", world, self._episodes.count - 1)

    def _pictures(self) -> list[NDArray[np.uint8]]:
        if self.render_mode is None:
            raise Error('to render, make the environment with render_mode="rgb_array"')
        return [self._episodes.picture(w) for w in range(self._episodes.count)]


class OneSide(Face):
    """Gymnasium's single agent commands all the herds of a side."""

    def __init__(self, game: Game, worlds: int) -> None:
        super().__init__(game, worlds)
        (self._side,) = game.sides
        self._herds = game.herds_of(self._side)
        self.herd_names = tuple(game.plan.herds[number].name for number in self._herds)

    def _masks(self) -> NDArray[np.bool_]:
        """In one row for each world, as SB3's MaskablePPO wants them."""
        count = self._episodes.worlds.shape[0]
        return self._episodes.sights[0].masks.reshape(count, -1).astype(bool)

    def _summed(self, rewards: Floats) -> Floats:
        return rewards if rewards.ndim == 1 else rewards.take(self._herds, axis=1).sum(axis=1)
