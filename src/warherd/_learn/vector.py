"""Many battles as a Gymnasium vector environment, which behaves as a `SyncVectorEnv` of single ones does."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from warherd._learn.episodes import checked_seed
from warherd._learn.faces import OneSide
from warherd._learn.game import Game
from warherd._learn.rewards import Floats
from warherd._learn.worlds import Start
from warherd._schema import limits
from warherd._schema.errors import Error, InputError, shown
from warherd._support.arguments import whole_number

Observations = NDArray[np.float32]
Flags = NDArray[np.bool_]
_MOST_WORLDS = 65_536
_MOST_FEATURES = 1 << 28  # in all the observations of a step


class ManyEnvs(OneSide, VectorEnv[Observations, Any, Any]):
    def __init__(self, game: Game, num_envs: int, autoreset_mode: AutoresetMode | str) -> None:
        self.closed = True  # until it is whole: Gymnasium 1.1 closes even one that was refused
        self.num_envs = count = whole_number("num_envs", num_envs, _MOST_WORLDS, least=1)
        most = min(
            limits.MAX_SOLDIERS // game.plan.soldiers, _MOST_FEATURES // len(game.features) // len(game.plan.herds)
        )
        if count > max(most, 1):
            raise InputError(f"num_envs: there is room for {max(most, 1):,} battles of this size, not {count:,}")
        super().__init__(game, count)
        self._mode = self.metadata["autoreset_mode"] = _mode_of(autoreset_mode)
        self.single_observation_space = game.observation_space(len(self._herds))
        self.single_action_space = spaces.MultiDiscrete([len(game.actions)] * len(self._herds))
        self.single_state_space = game.state_space()
        self.observation_space = batch_space(self.single_observation_space, count)
        self.action_space = batch_space(self.single_action_space, count)
        self.state_space = batch_space(self.single_state_space, count)
        self._rngs: dict[int, np.random.Generator] = {}
        self.closed = False

    def __reduce__(self) -> tuple[Any, ...]:
        return ManyEnvs, (self._game, self.num_envs, self._mode)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        """A single seed is the first world's, and the others count on from it."""
        seeds, chosen = self._seeds_of(seed), (options or {}).get("reset_mask")
        chosen = np.ones(self.num_envs, bool) if chosen is None else np.array(chosen)
        if chosen.dtype != bool or chosen.shape != (self.num_envs,) or not chosen.any():
            raise InputError(f"reset_mask must be an array of {self.num_envs} booleans, and not all false")
        super().reset(seed=seeds[0])
        self._episodes.restart({w: self._draw(w, seeds[w]) for w in np.flatnonzero(chosen).tolist()})
        ((observations, masks),) = self._episodes.observe()
        return observations, {"action_mask": masks * chosen[:, None, None], "_action_mask": chosen}

    def step(self, actions: ArrayLike) -> tuple[Observations, Floats, Flags, Flags, dict[str, Any]]:
        episodes = self._episodes
        over = np.flatnonzero(episodes.worlds.is_over).tolist()
        if over and self._mode == AutoresetMode.DISABLED:
            raise Error(f"the episode of world {over[0]} is over; call reset() with the option reset_mask")
        (given,), decided = episodes.step([self._game.checked(actions, (self.num_envs, len(self._herds)))])
        rewards, infos = self._summed(given), dict[str, Any]()
        rewards[over] = 0
        terminations, truncations = np.zeros(self.num_envs, bool), np.zeros(self.num_envs, bool)
        last = episodes.worlds.observe(decided)[0] if decided and self._mode == AutoresetMode.SAME_STEP else None
        for w in decided:
            terminations[w], truncations[w], info = episodes.ending(w, self._side)
            if last:
                info = {"final_obs": last.observations[w].copy(), "final_info": {"action_mask": last.masks[w]} | info}
            self._add_info(infos, info, w)
        if due := decided if last else over:
            with episodes.all_or_nothing():
                episodes.restart({w: self._draw(w, None) for w in due})
        ((observations, masks),) = episodes.observe()
        infos |= {"action_mask": masks, "_action_mask": np.ones(self.num_envs, bool)}
        return observations, rewards, terminations, truncations, infos

    def action_masks(self) -> Flags:
        return self._masks()

    def state(self) -> NDArray[np.float32]:
        return self._episodes.worlds.state()

    def render(self) -> tuple[Any, ...]:
        return tuple(self._pictures())

    def close_extras(self, **_: Any) -> None:
        self._episodes.close()

    def _seeds_of(self, seed: object) -> list[int | None]:
        if not isinstance(seed, Iterable) or isinstance(seed, str):
            first = checked_seed(seed)
            return [None if first is None else first + w for w in range(self.num_envs)]
        seeds = list(map(checked_seed, seed))
        if len(seeds) != self.num_envs:
            raise InputError(f"give one seed, or one for each of the {self.num_envs} worlds; not {len(seeds)}")
        return seeds

    def _draw(self, w: int, seed: int | None) -> Start:
        if seed is not None or w not in self._rngs:
            self._rngs[w], _ = seeding.np_random(seed)
        return self._episodes.draw(self._rngs[w], seed)


def _mode_of(given: object) -> AutoresetMode:
    for mode in AutoresetMode:
        if given is mode or (isinstance(given, str) and given.replace("_", "").lower() == mode.value.lower()):
            return mode
    raise InputError(f"autoreset_mode must be 'NextStep', 'SameStep' or 'Disabled', not {shown(given)}")
