"""What the mathematical models predict. Nothing here knows of the engine."""

import math

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# Engel's model of Iwo Jima: each side's kills for a man and a day, and the men who land in the course of a day.
JAPANESE_RATE, AMERICAN_RATE = 0.0544, 0.0106
GARRISON = 21_500
LANDINGS = {1: 54_000, 3: 6_000, 6: 13_000}


def square_law(larger: int, smaller: int, smaller_left: Floats) -> Floats:
    """What is left of the larger side under aimed fire, when so many of the smaller are."""
    return np.sqrt(larger**2 - smaller**2 + smaller_left**2)


def linear_law(larger: int, smaller: int, smaller_left: Floats) -> Floats:
    """The same, where equal numbers fight at a time."""
    return larger - smaller + smaller_left


def duel_odds(first: int, second: int) -> float:
    """The chance that the first side wins, if each next kill is made by any living man as likely as by another."""
    odds = [1.0] + [0.0] * second  # by the second side's strength, for a first side of none
    for x in range(1, first + 1):
        for y in range(1, second + 1):
            odds[y] = (x * odds[y - 1] + y * odds[y]) / (x + y)
    return odds[second]


def iwo_jima(day: float) -> tuple[float, float]:
    """Americans and Japanese after so many days. Within a day the equations have a closed form."""
    pace, ratio = math.sqrt(JAPANESE_RATE * AMERICAN_RATE), math.sqrt(JAPANESE_RATE / AMERICAN_RATE)
    americans, japanese = 0.0, float(GARRISON)
    for today in range(math.ceil(day)):
        # So many Japanese would kill the Americans just as fast as they land.
        matched = LANDINGS.get(today + 1, 0) / JAPANESE_RATE
        angle, excess = pace * min(day - today, 1), japanese - matched
        cosh, sinh = math.cosh(angle), math.sinh(angle)
        americans, japanese = (
            americans * cosh - excess * ratio * sinh,
            matched + excess * cosh - americans / ratio * sinh,
        )
    return americans, japanese
