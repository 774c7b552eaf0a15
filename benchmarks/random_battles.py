"""Battles of two equal, mixed armies, drawn at random with their ground."""

import math
import random

import numpy as np
from PIL import Image

import warherd as wh
from warherd._scenario.kinds import built_in_kinds

ODDS = {"swordsman": 4, "spearman": 4, "archer": 4, "cavalry": 4, "zombie": 1, "giant": 1}
GROUNDS = "open", "hills", "woods and rocks", "river"


def _army(dice, budget):
    kinds = []
    while len(set(kinds)) < 3:
        kinds = dice.choices(list(ODDS), list(ODDS.values()), k=dice.randint(3, 7))
    shares = [dice.uniform(1, 2) for _ in kinds]
    costs = [built_in_kinds()[kind]["cost"] for kind in kinds]
    return [
        (kind, max(1, round(budget * share / sum(shares) / cost)))
        for kind, share, cost in zip(kinds, shares, costs, strict=True)
    ]


def _drawn_up(dice, army):
    """Each herd's kind, count, and place behind the front and to its left. Half of all armies keep archers back."""
    is_sensible, rows = dice.random() < 0.5, {0: [], 18: []}
    for kind, count in army:
        rows[18 if is_sensible and kind == "archer" else 0].append((kind, count))
    for back, row in rows.items():
        widths = [3 * built_in_kinds()[kind].get("radius", 0.35) * math.ceil(2 * count**0.5) + 5 for kind, count in row]
        for number, (kind, count) in enumerate(row):
            yield kind, count, back, sum(widths[:number]) + widths[number] / 2 - sum(widths) / 2


def _field(dice, ground, apart, folder):
    field = {"size": [480, 400], "features": []}
    if ground == "hills":
        y, x = np.mgrid[-200:200:64j, -240:240:64j]
        hills = [(dice.uniform(-150, 150), dice.uniform(-100, 100), dice.uniform(25, 60)) for _ in range(4)]
        heights = sum(np.exp(-((x - east) ** 2 + (y - north) ** 2) / (2 * size**2)) for east, north, size in hills)
        path = folder / f"hills-{dice.getrandbits(64):x}.png"
        Image.fromarray((heights / heights.max() * 65535).astype(np.uint16)).save(path)
        field |= {"heightmap": str(path), "height": dice.uniform(8, 25)}
    elif ground == "woods and rocks":
        for kind, least, most in ("forest", 12, 30), ("forest", 12, 30), ("rock", 3, 10), ("water", 5, 14):
            spot = [dice.uniform(-1, 1) * (apart / 2 - 28), dice.uniform(-70, 70), dice.uniform(least, most)]
            field["features"].append({"type": kind, "circle": spot})
    elif ground == "river":
        east, ford, half = dice.uniform(-1, 1) * (apart / 2 - 30), dice.uniform(-50, 50), dice.uniform(5, 20)
        for south, north in (-200, ford - half), (ford + half, 200):
            field["features"].append({"type": "water", "rect": [east - 4, south, east + 4, north]})
    return field


def random_battle(number, folder, *, budget=3000, mirrored=True):
    """Red and blue have the same army or, if not `mirrored`, armies of the same cost. Hills are saved in `folder`."""
    dice = random.Random(number)
    apart, herds, army = dice.uniform(100, 220), [], None
    for side, sign in ("red", -1), ("blue", 1):
        if not (army and mirrored):
            army = list(_drawn_up(dice, _army(dice, budget)))
        turn = sign if number // len(GROUNDS) % 2 else 1
        for kind, count, back, left in army:
            at = [sign * (apart / 2 + back), turn * left]
            herds.append({"side": side, "kind": kind, "count": count, "at": at, "facing": 90 + 90 * sign})
    field = _field(dice, GROUNDS[number % len(GROUNDS)], apart, folder)
    return wh.Scenario.from_dict({"seed": number, "field": field, "herds": herds})
