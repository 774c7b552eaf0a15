"""The terms of an environment: its scenario, its sides, and what they see and may do."""

import os
from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from warherd._api.scenario import Scenario
from warherd._gpu.adapters import check_device
from warherd._learn.acting import MOST_NEAREST, action_names
from warherd._learn.armies import Armies, Vary, generals_for, sides_named
from warherd._learn.casting import Casting
from warherd._learn.observing import feature_names
from warherd._learn.rewards import Reward
from warherd._learn.tables import LOOKS
from warherd._rules import constants as c
from warherd._scenario.scenario import as_scenario, compiled_of
from warherd._schema.errors import InputError, shown
from warherd._support.arguments import whole_number

Source = Scenario | str | os.PathLike[str]
Policy = Callable[[NDArray[np.float32], NDArray[np.int8]], ArrayLike]
STATE_FEATURES = ("present", "clock", "x", "y", "faces_east", "faces_north", *LOOKS)
_LONGEST_STEP = 60  # seconds


class Game:
    def __init__(
        self,
        scenario: Source,
        sides: object,
        key: str,
        opponent: str | Policy | None,
        vary: Vary | None,
        reward: Reward | None,
        step_seconds: float,
        nearest: int,
        render_mode: str | None,
        device: str,
    ) -> None:
        """`sides` came as the argument `key`. None is all for "sides", and the first for "side"."""
        self.scenario = as_scenario(scenario)
        self.plan = plan = compiled_of(self.scenario).plan
        if key == "side" and not isinstance(sides, str | None):
            raise InputError(f"side is one name, not {shown(sides)}; for self-play, give your policy as `opponent`")
        self.sides = sides_named(plan, plan.sides[: 1 if key == "side" else None] if sides is None else sides, key)
        names = [plan.sides[side] for side in self.sides] if key == "sides" else sides
        self._arguments = self.scenario, names, key, opponent, vary, reward, step_seconds, nearest, render_mode, device
        generals, self.rivals = generals_for(plan, self.sides, opponent)
        self.policy = opponent if callable(opponent) else None
        self.armies = Armies(self.scenario, vary, generals)
        if reward is not None and not callable(reward):
            raise InputError(f"reward must be a function of a step, not {shown(reward)}")
        if render_mode not in (None, "rgb_array"):
            raise InputError(f"render_mode must be 'rgb_array' or None, not {shown(render_mode)}")
        check_device(device)
        self.reward, self.render_mode, self.device = reward, render_mode, device
        self.step_ticks = _ticks_of(step_seconds)
        self.nearest = whole_number("nearest", nearest, MOST_NEAREST, least=1)
        self.casting = Casting(plan, self.step_ticks)
        self.features, self.actions = feature_names(self.nearest), action_names(self.nearest)
        self.metadata: dict[str, Any] = {
            "name": "warherd_v0",
            "render_modes": ["rgb_array"],
            "render_fps": c.SECOND / self.step_ticks,
        }

    def __reduce__(self) -> tuple[Any, ...]:
        return Game, self._arguments

    def herds_of(self, side: int) -> NDArray[np.int32]:
        return np.array([number for number, herd in enumerate(self.plan.herds) if herd.side == side], np.int32)

    def observation_space(self, *herds: int) -> spaces.Space[Any]:
        return spaces.Box(-1, 1, (*herds, len(self.features)), np.float32)

    def state_space(self) -> spaces.Box:
        return spaces.Box(-1, 1, (len(self.plan.herds), len(STATE_FEATURES)), np.float32)

    def checked(self, actions: object, shape: tuple[int, ...], what: str = "the actions") -> NDArray[np.int32]:
        try:
            given = np.asarray(actions)
        except (TypeError, ValueError):
            given = np.asarray(None)
        if given.dtype.kind not in "iu" or given.shape != shape:
            wanted = f"whole numbers in the shape {shape}" if shape else "a whole number"
            got = f"{given.dtype} in the shape {given.shape}" if given.ndim else shown(actions)
            raise InputError(f"{what} must be {wanted}, not {got}")
        if given.min() < 0 or given.max() >= len(self.actions):
            wrong = given[(given < 0) | (given >= len(self.actions))][0]
            raise InputError(f"{what} must be from 0 to {len(self.actions) - 1}, not {wrong}")
        return np.array(given, np.int32, order="C")


def _ticks_of(seconds: object) -> int:
    """Whole musters, so that a world which starts again falls in with the rest."""
    is_number = isinstance(seconds, Real) and not isinstance(seconds, bool)
    ticks = float(seconds) * c.SECOND if is_number and abs(seconds) <= _LONGEST_STEP else 0  # type: ignore[arg-type]
    if ticks <= 0 or ticks % c.MUSTER_TICKS:
        raise InputError(f"step_seconds must be a multiple of 0.5, up to {_LONGEST_STEP}, not {shown(seconds)}")
    return int(ticks)
