"""Between the film's time and the battle's: slow motion, time lapse, and ramps from one to the other."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from warherd._render.noise import Floats
from warherd._schema.units import TICKS_PER_SECOND

SLOWEST, FASTEST = 0.01, 1000.0
_FAR = 1e11  # later than any film reaches
_RAMP_STEPS = 16


class Clock:
    def __init__(self, start: float, speed: float, ramps: Sequence[tuple[float, float, bool]] = ()) -> None:
        """`ramps` multiply the speed: by a factor at a second of the battle, reached gradually unless at a cut."""
        self.start = start
        seconds, factors = [-1.0], [ramps[0][1] if ramps else 1.0]
        for (begin, old, _), (end, new, cut) in pairwise(ramps):
            seconds += np.linspace(begin, end, _RAMP_STEPS, endpoint=False).tolist()
            factors += (old * (1 if cut else new / old) ** ((np.arange(_RAMP_STEPS) + 0.5) / _RAMP_STEPS)).tolist()
        if ramps:
            seconds.append(ramps[-1][0])
            factors.append(ramps[-1][1])
        self._battle = np.array([*seconds, _FAR])
        film = np.cumsum([0, *(np.diff(self._battle) / factors / speed)])
        self._film = film - np.interp(start, self._battle, film)

    def battle_seconds(self, film: ArrayLike) -> Floats:
        return np.asarray(np.interp(np.asarray(film, np.float64), self._film, self._battle)).clip(self.start)

    def film_seconds(self, battle: float) -> float:
        return float(np.interp(battle, self._battle, self._film))


def tick_showing(seconds: float) -> tuple[int, float]:
    """The frame that shows a moment, and how far the moment is from the tick before to that frame's own."""
    exact = round(seconds * TICKS_PER_SECOND, 5)
    return math.ceil(exact), 1 - (math.ceil(exact) - exact)
