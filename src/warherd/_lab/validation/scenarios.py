"""The models' assumptions, written as ordinary scenarios."""

import math
from typing import Any

from warherd._lab.validation import theory
from warherd._scenario.scenario import Scenario
from warherd._schema.units import TICKS_PER_SECOND

_SHOT_CHANCE = 0.005
_FRONTAGE = 20
_WALKER = {"radius": 0.2, "speed": 1.34}
_WALKERS_A_METRE = 100  # of a gap: about a minute's flow

Placement = tuple[float, float, float]  # degrees turned, and then metres shifted east and north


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


def meeting(red: tuple[str, int], blue: tuple[str, int], placement: Placement) -> Scenario:
    """Two herds, each a kind and a count, attack each other from 40 m apart on an empty field."""
    degrees, x, y = placement
    east, north = 20 * math.cos(math.radians(degrees)), 20 * math.sin(math.radians(degrees))
    herds = [_herd("red", *red, (x - east, y - north)), _herd("blue", *blue, (x + east, y + north))]
    return Scenario.from_dict({"field": {"size": [300, 300]}, "herds": herds})


def _passage(width: float, length: float, herds: list[dict[str, Any]]) -> Scenario:
    """The only way through a wall that runs north and south, centred on the origin."""
    rects = [-length / 2, -30, length / 2, -width / 2], [-length / 2, width / 2, length / 2, 30]
    field = {"size": [120, 60], "features": [{"type": "wall", "rect": rect} for rect in rects]}
    return Scenario.from_dict({"kinds": {"walker": _WALKER}, "field": field, "herds": herds})


def _crowd(count: int, x: float, to: float) -> dict[str, Any]:
    facing = 0 if to > x else 180
    return _herd("red", "walker", count, (x, 0), formation="square", facing=facing, order="move", to=(to, 0))


def bottleneck(width: int) -> Scenario:
    """A crowd walks east through a wall 1 m thick, and on until it is well out of the way."""
    return _passage(width, 1, [_crowd(_WALKERS_A_METRE * width, -10, 40)])


def counterflow(width: int) -> Scenario:
    """Two crowds meet in a passage 10 m long. The first walks east, and the second west."""
    return _passage(width, 10, [_crowd(100, -12, 30), _crowd(100, 12, -30)])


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
