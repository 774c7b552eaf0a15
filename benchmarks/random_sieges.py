"""Small sieges, each made from its number. Blue holds the walls."""

import math
import random

import warherd as wh

MEANS = "ladders", "ram", "catapults", "all"


def _works(is_castle, health):
    """A castle with two towers, or a wall across the field. Its gate is at 0, 0, and looks west."""
    half = 36 if is_castle else 70
    walls = [[-2, 3, 2, half], [-2, -half, 2, -3]]
    stairs = [[2, y, 10, y + 3] for y in ((-16, 13) if is_castle else (-50, -16, 13, 47))]
    if is_castle:
        walls += [[2, 32, 60, 36], [2, -36, 60, -32], [60, -36, 64, 36]]
        stairs += [[30, 24, 33, 32], [30, -32, 33, -24]]
    return [
        {"type": "gate", "side": "blue", "rect": [-2, -3, 2, 3]} | ({"health": 3000} if health else {}),
        *({"type": "rampart", "rect": rect} | ({"health": health} if health else {}) for rect in walls),
        *({"type": "rampart", "circle": [0, y, 5], "height": 7} for y in (-34, 34) if is_castle),
        *({"type": "stairs", "rect": rect} for rect in stairs),
    ]


def random_siege(number, means):
    """The garrison stands as a user would put it, and holds. The besiegers are up to three times as many."""
    dice, is_castle = random.Random(number), number % 2 == 0
    garrison = [
        ("archer", 30, (0, 11)),
        ("archer", 30, (0, -11)),
        ("swordsman", 30, (0, 25)),
        ("swordsman", 30, (0, -25)),
        ("spearman", 40, (18, 0)),
        ("swordsman", 30, (30, 0)),
        ("cavalry", 10, (45, 0)),
    ]
    herds = [
        {"side": "blue", "kind": kind, "count": count, "at": list(at), "order": "hold"} for kind, count, at in garrison
    ]
    foot = round(dice.uniform(*((60, 130) if means == "ladders" else (35, 85))))
    kinds = {"ladders": ["raider"] * 4, "all": ["raider", "swordsman", "swordsman", "raider"]}
    army = [(kind, foot, 0, 32 * n - 48) for n, kind in enumerate(kinds.get(means, ["swordsman", "spearman"] * 2))]
    army += [("archer", 60, 20, 0)] + [("ram", 1, -12, 0)] * (means in ("ram", "all"))
    army += [("catapult", 3, 40, 0)] * (means in ("catapults", "all"))
    turn = math.radians(dice.uniform(-60, 60) * is_castle)
    for kind, count, back, aside in army:
        x, y = -150 - back, aside
        at = [x * math.cos(turn) - y * math.sin(turn), x * math.sin(turn) + y * math.cos(turn)]
        herds.append({"side": "red", "kind": kind, "count": count, "at": at})
    field = {"size": [460, 440 if is_castle else 140], "features": _works(is_castle, means != "ladders" and 5000)}
    kinds = {"raider": {"base": "swordsman", "climbs": 0.5}}
    return wh.Scenario.from_dict({"format": 2, "time_limit": 900, "field": field, "kinds": kinds, "herds": herds})
