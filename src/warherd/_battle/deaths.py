"""Who killed whom. The dead neither move nor change, so the log is read off the soldiers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._rules import constants as c
from warherd._rules.layouts import LOOK
from warherd._scenario.plan import Plan
from warherd._state.state import WorldState

DEATH = np.dtype([("seconds", "f8"), ("victim", "i4"), ("killer", "i4"), ("x", "f8"), ("y", "f8")])
UNKNOWN = -1  # a killer from before the log was kept
STEPS = {"seconds": c.SECOND, "victim": 1, "killer": 1, "x": c.METRE, "y": c.METRE}  # of a stored word, in each unit


def deaths_of(state: WorldState, plan: Plan) -> NDArray[Any] | None:
    if not plan.logs_deaths:
        return None
    dead = np.flatnonzero(LOOK.read(state.bodies["look"], "state") == c.DEATH)
    dead = dead[np.argsort(state.bodies["since"][dead], kind="stable")]
    bodies, killers = state.bodies[dead], state.column("soldier.blamed")[dead] - 1
    return deaths_from(np.stack([bodies["since"], dead, killers, bodies["x"], bodies["y"]], axis=1))


def deaths_from(words: NDArray[Any]) -> NDArray[Any]:
    """From a row of integers for each: tick, victim, killer, and x and y in fine units."""
    deaths = np.zeros(len(words), DEATH)
    for (name, steps), column in zip(STEPS.items(), words.T, strict=True):
        deaths[name] = column / steps
    return deaths


def words_of(deaths: NDArray[Any]) -> NDArray[np.int32]:
    columns = [deaths[name] * steps for name, steps in STEPS.items()]
    return np.asarray(np.rint(np.stack(columns, axis=1)), np.int32)
