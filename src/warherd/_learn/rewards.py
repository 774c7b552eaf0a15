"""What a step is worth to a side."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from warherd._battle.herds import Herds
from warherd._rules import constants as c
from warherd._schema.errors import InputError
from warherd._state.records import Rows

Floats = NDArray[np.float64]
_COLUMNS = [
    ("alive", "i4"),
    ("health", "f8"),
    ("strength", "f8"),
    ("centre", "f8", (2,)),
    ("morale", "f8"),
    ("routing", "?"),
    ("engaged", "?"),
]


@dataclass(frozen=True)
class Standing:
    """Every herd at one moment, by world and herd."""

    view: Rows
    strength: Floats  # what its men cost, times the share of their health that is left

    @cached_property
    def herds(self) -> Herds:
        view, rows = self.view, np.zeros(self.view.shape, _COLUMNS)
        rows["alive"], rows["routing"], rows["engaged"] = view["alive"], view["routing"], view["fighting"]
        rows["health"], rows["strength"] = health_of(view) / c.HEALTH_POINT, self.strength
        rows["centre"] = np.stack([view["x"], view["y"]], axis=-1) / c.METRE
        rows["morale"] = np.where(view["spirit"] == c.FAR, np.inf, view["spirit"] / 100)
        return rows.view(np.recarray)


def health_of(view: Rows) -> Floats:
    return np.asarray(view["health"].astype(np.float64) * view["alive"] + view["health_over"])


class Step:
    """What a reward function is given: one step of every world, as one side sees it."""

    def __init__(self, before: Standing, after: Standing, full: Floats, ours: NDArray[np.bool_], outcome: Floats):
        self._before, self._after, self._full = before, after, full
        self.ours = ours
        """For each herd of the scenario, whether it is of this side's team."""
        self.outcome = outcome
        """For each world: 1 if the team has just won, -1 if another has, and else 0."""

    @property
    def before(self) -> Herds:
        """By world and herd: `alive`, `health`, `strength`, `centre`, `morale`, `routing` and `engaged`."""
        return self._before.herds

    @property
    def after(self) -> Herds:
        return self._after.herds

    @property
    def default(self) -> Floats:
        """The share of its first strength that the enemy lost, less the share that this team did, plus the outcome."""
        lost = self._before.strength - self._after.strength
        ours, theirs = (
            (lost * herds).sum(axis=1) / np.maximum((self._full * herds).sum(axis=1), 1e-300)
            for herds in (self.ours, ~self.ours)
        )
        return np.asarray(theirs - ours + self.outcome)


Reward = Callable[[Step], ArrayLike]


def reward_of(step: Step, function: Reward | None, shape: tuple[int, ...]) -> Floats:
    """By world, or by world and herd."""
    if function is None:
        return step.default
    given: Any = function(step)
    try:
        rewards = np.array(given, np.float64)
    except (TypeError, ValueError):
        raise InputError(f"reward must return numbers, not {type(given).__name__}") from None
    if rewards.shape not in (shape[:1], shape):
        raise InputError(f"reward must return an array of the shape {shape[:1]} or {shape}, not {rewards.shape}")
    if not np.isfinite(rewards).all():
        raise InputError("reward returned a number that is not finite")
    return rewards
