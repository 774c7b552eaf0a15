"""One battle as a PettingZoo parallel environment, with an agent for each herd."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.utils import seeding
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from warherd._learn.episodes import checked_seed
from warherd._learn.faces import Face
from warherd._learn.game import Game
from warherd._learn.rewards import Floats
from warherd._schema.errors import Error, InputError, did_you_mean, shown

Observations = dict[str, NDArray[np.float32]]
Infos = dict[str, dict[str, Any]]


class HerdsEnv(Face, ParallelEnv[str, NDArray[np.float32], Any]):
    """A herd is an agent from the start, even if it has yet to arrive, and until its last man is dead or fled."""

    def __init__(self, game: Game) -> None:
        super().__init__(game, 1)
        seats = [
            (herd, turn, row) for turn, side in enumerate(game.sides) for row, herd in enumerate(game.herds_of(side))
        ]
        # Each agent's number in the scenario, its side among the game's, and its row among that side's herds.
        self._seats = {game.plan.herds[seat[0]].name: seat for seat in sorted(seats)}
        self.possible_agents, self.agents = list(self._seats), list[str]()
        self.observation_spaces = {agent: game.observation_space() for agent in self._seats}
        self.action_spaces = {agent: spaces.Discrete(len(game.actions)) for agent in self._seats}
        self.state_space = game.state_space()
        self._rng: np.random.Generator | None = None

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[self._known(agent)]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[self._known(agent)]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observations, Infos]:
        seed = checked_seed(seed)
        if seed is not None or self._rng is None:
            self._rng, _ = seeding.np_random(seed)
        self._episodes.restart({0: self._episodes.draw(self._rng, seed)})
        self.agents = self._those_left()
        self._episodes.observe()
        return self._observed(self.agents)

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        episodes, acting = self._episodes, self.agents
        if episodes.worlds.is_over[0]:
            raise Error("the episode is over; call reset()")
        chosen = self._arrays_of(actions)
        earned, left = self._turn(chosen), self._those_left()
        while not left and not episodes.worlds.is_over[0]:  # their allies may yet win
            earned = list(map(np.add, earned, self._turn(list(map(np.zeros_like, chosen)))))
        observations, infos = self._observed(acting)
        endings, living = [episodes.ending(0, side) for side in self._game.sides], set(left)
        rewards, terminations, truncations = {}, {}, {}
        for agent in acting:
            herd, turn, _ = self._seats[agent]
            terminated, truncated, info = endings[turn]
            rewards[agent] = float(earned[turn][0] if earned[turn].ndim == 1 else earned[turn][0, herd])
            terminations[agent], truncations[agent] = terminated or agent not in living, truncated and agent in living
            infos[agent] |= info
        self.agents = [] if episodes.worlds.is_over[0] else left
        return observations, rewards, terminations, truncations, infos

    def state(self) -> NDArray[np.float32]:
        return np.asarray(self._episodes.worlds.state()[0])

    def render(self) -> NDArray[np.uint8]:
        return self._pictures()[0]

    def close(self) -> None:
        self._episodes.close()

    def _known(self, agent: object) -> str:
        if not isinstance(agent, str) or agent not in self._seats:
            raise InputError(f"there is no agent {shown(agent)}; {did_you_mean(str(agent), self._seats)}")
        return agent

    def _arrays_of(self, actions: object) -> list[NDArray[np.int32]]:
        if not isinstance(actions, Mapping):
            raise InputError(f"the actions must be a dict by agent, not {type(actions).__name__}")
        sights, most = self._episodes.sights[: len(self._game.sides)], len(self.action_names)
        chosen = [np.zeros(sight.masks.shape[:2], np.int32) for sight in sights]
        for agent, action in actions.items():
            _, turn, row = self._seats[self._known(agent)]
            is_plain = type(action) in (int, np.int64) and 0 <= action < most
            chosen[turn][0, row] = action if is_plain else self._game.checked(action, (), f"the action of {agent!r}")
        for agent in self.agents:
            if agent not in actions:
                raise InputError(f"there is no action for {agent!r}; 0 lets it carry on")
        return chosen

    def _turn(self, actions: list[NDArray[np.int32]]) -> list[Floats]:
        rewards, _ = self._episodes.step(actions)
        self._episodes.observe()
        return rewards

    def _those_left(self) -> list[str]:
        is_gone = self._episodes.worlds.is_gone()[0].tolist()
        return [agent for agent, (herd, _, _) in self._seats.items() if not is_gone[herd]]

    def _observed(self, agents: list[str]) -> tuple[Observations, Infos]:
        sights, seats = self._episodes.sights, [(agent, *self._seats[agent][1:]) for agent in agents]
        observations = {agent: sights[turn].observations[0, row] for agent, turn, row in seats}
        return observations, {agent: {"action_mask": sights[turn].masks[0, row]} for agent, turn, row in seats}
