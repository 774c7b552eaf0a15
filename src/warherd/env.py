"""Battles as environments for reinforcement learning, for PettingZoo and Gymnasium. It needs the extra `learn`.

All three kinds take these keywords:

- `opponent`: "easy", "normal" or "hard" puts a general over every enemy side. A function of observations and masks, by
  world and herd, commands them instead. Without either, other sides fight as their file says.
- `vary`: dotted keys with their values, as a sweep takes them, from which each reset draws. Or a function of a NumPy
  generator, which returns values or a `Scenario`.
- `reward`: a function of a `Step`, which returns an array by world, or by world and herd.
- `step_seconds`: of battle in a step; a multiple of 0.5.
- `nearest`: how many enemies, and how many friends, each herd sees.
"""

from collections.abc import Iterable
from importlib.util import find_spec

if not all(map(find_spec, ("gymnasium", "pettingzoo"))):
    raise ModuleNotFoundError("warherd.env needs PettingZoo and Gymnasium: pip install 'warherd[learn]'")

from gymnasium.vector import AutoresetMode

from warherd._learn.armies import Vary
from warherd._learn.game import Game, Policy, Source
from warherd._learn.parallel import HerdsEnv
from warherd._learn.rewards import Reward, Step
from warherd._learn.single import SingleEnv
from warherd._learn.vector import ManyEnvs

__all__ = ["Step", "parallel_env", "single_env", "vector_env"]


def parallel_env(
    scenario: Source,
    sides: Iterable[str] | None = None,
    *,
    opponent: str | Policy | None = None,
    vary: Vary | None = None,
    reward: Reward | None = None,
    step_seconds: float = 0.5,
    nearest: int = 3,
    render_mode: str | None = None,
    device: str = "cpu",
) -> HerdsEnv:
    """A PettingZoo environment whose agents are the herds of these sides. Without `sides` it is self-play, by all."""
    return HerdsEnv(Game(scenario, sides, "sides", opponent, vary, reward, step_seconds, nearest, render_mode, device))


def single_env(
    scenario: Source,
    side: str | None = None,
    *,
    opponent: str | Policy | None = None,
    vary: Vary | None = None,
    reward: Reward | None = None,
    step_seconds: float = 0.5,
    nearest: int = 3,
    render_mode: str | None = None,
    device: str = "cpu",
) -> SingleEnv:
    """A Gymnasium environment with an observation and an action for each herd of a side, by default the first."""
    return SingleEnv(Game(scenario, side, "side", opponent, vary, reward, step_seconds, nearest, render_mode, device))


def vector_env(
    scenario: Source,
    num_envs: int = 256,
    side: str | None = None,
    *,
    autoreset_mode: AutoresetMode | str = "NextStep",
    opponent: str | Policy | None = None,
    vary: Vary | None = None,
    reward: Reward | None = None,
    step_seconds: float = 0.5,
    nearest: int = 3,
    render_mode: str | None = None,
    device: str = "cpu",
) -> ManyEnvs:
    """So many `single_env`s as a Gymnasium vector environment. They are stepped and observed together, in kernels."""
    game = Game(scenario, side, "side", opponent, vary, reward, step_seconds, nearest, render_mode, device)
    return ManyEnvs(game, num_envs, autoreset_mode)
