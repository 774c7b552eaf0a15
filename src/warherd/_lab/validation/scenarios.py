"""The models' assumptions, written as ordinary scenarios."""

from typing import Any

from warherd._lab.validation import theory
from warherd._scenario.scenario import Scenario
from warherd._schema.units import TICKS_PER_SECOND

_SHOT_CHANCE = 0.005
_FRONTAGE = 20


def _marksman(hit_chance: float, reach: float) -> dict[str, Any]:
    """He stands, and takes an instant shot each tick. One hit kills him."""
    ranged = {"range": reach, "damage": 1, "interval": 1 / TICKS_PER_SECOND, "hit_chance": hit_chance}
    return {"health": 1, "speed": 0, "damage": 0, "ranged": ranged}


def _herd(side: str, kind: str, count: int, at: tuple[float, float], **more: Any) -> dict[str, Any]:
    return {"side": side, "kind": kind, "count": count, "at": at} | more


def firefight(red: int, blue: int) -> Scenario:
    herds = [
        _herd(side, "marksman", count, (x, 0), order="hold")
        for side, count, x in (("red", red, -15), ("blue", blue, 15))
    ]
    return Scenario.from_dict({"kinds": {"marksman": _marksman(_SHOT_CHANCE, 100)}, "herds": herds})


def fixed_front(red: int, blue: int) -> Scenario:
    """Two columns of the same width, which never steer and so cannot lap round."""
    herds = [
        _herd(side, "soldier", count, (way * (count / _FRONTAGE * 0.525 + 2), 0), width=_FRONTAGE, order="advance")
        for side, count, way in (("red", red, -1), ("blue", blue, 1))
    ]
    return Scenario.from_dict({"kinds": {"soldier": {"health": 100, "damage": 25, "hit_chance": 0.5}}, "herds": herds})


def iwo_jima(days: int) -> Scenario:
    """A day is a second, and so 20 ticks. Each day's men land together at midday."""
    rates = {"american": theory.AMERICAN_RATE, "japanese": theory.JAPANESE_RATE}
    kinds = {name: _marksman(rate / TICKS_PER_SECOND, 800) for name, rate in rates.items()}
    herds = [_herd("Japan", "japanese", theory.GARRISON, (50, 0), facing=180, order="hold")]
    herds += [
        _herd("US", "american", men, (x, 0), facing=0, order="hold", arrives=day - 0.5)
        for (day, men), x in zip(theory.LANDINGS.items(), (-75, -165, -225), strict=True)
    ]
    return Scenario.from_dict({"time_limit": days, "kinds": kinds, "herds": herds})


def mirrors() -> list[Scenario]:
    """Equal armies, on both axes and in both file orders. Red is always west or south."""
    scenarios = []
    for x, y in ((6, 0), (0, 6)):
        herds = [_herd("red", "soldier", 50, (-x, -y)), _herd("blue", "soldier", 50, (x, y))]
        scenarios += [
            Scenario.from_dict({"kinds": {"soldier": {"hit_chance": 0.5}}, "herds": order})
            for order in (herds, herds[::-1])
        ]
    return scenarios


def combined_arms() -> Scenario:
    """A small battle with missiles, charges, morale, terrain and a reinforcement."""
    herds = [
        _herd("red", "swordsman", 90, (-12, 0)),
        _herd("red", "archer", 40, (-30, 0), order="hold"),
        _herd("red", "giant", 1, (-20, 20), arrives=5),
        _herd("blue", "spearman", 80, (12, 0)),
        _herd("blue", "cavalry", 20, (30, 25)),
    ]
    features = [{"type": "rock", "circle": [0, -6, 2]}, {"type": "forest", "rect": [-6, 4, 6, 14]}]
    return Scenario.from_dict({"time_limit": 30, "field": {"features": features}, "herds": herds})
