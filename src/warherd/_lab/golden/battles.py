"""Battles that the engines must agree on. Their kinds are spelt out, so tuning a built-in one changes no digest."""

from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from warherd._lab.golden import own_rules, sieges
from warherd._lab.golden.staging import Table, herd, scenario
from warherd._scenario.scenario import Scenario

BRAWLER = {"health": 400, "hit_chance": 0.6, "attack_interval": 0.73, "armor": 15, "speed": 2.1}
KINDS = {
    "brawler": BRAWLER,
    "pike": BRAWLER | {"health": 90, "reach": 1.6, "brace": 1, "bonus": {"horse": 2}, "rear": 2, "shield": 50},
    "horse": {"health": 200, "speed": 8, "radius": 0.7, "mass": 6, "charge": 2, "hit_chance": 0.5, "flank": 1.5},
    "ogre": {"health": 900, "radius": 1.2, "reach": 2, "damage": 90, "cleave": 4, "attack_interval": 2, "speed": 2},
    "bow": {"ranged": {"range": 45, "interval": 0.9, "ammo": 12, "speed": 25, "hit_chance": 0.5}, "hit_chance": 0.4},
    "gun": {"ranged": {"range": 30, "interval": 2.2, "hit_chance": 0.3}, "hit_chance": 0.4},
    "troll": BRAWLER | {"health": 150, "regeneration": 3.3},
    "coward": {"health": 40, "morale": 25, "hit_chance": 0.5, "speed": 3},
}
FEATURES: list[Table] = [
    {"type": "wall", "rect": [-0.5, 4, 0.5, 14]},
    {"type": "rock", "circle": [1, -6, 2]},
    {"type": "water", "polygon": [[-2, -30], [3, -30], [2, -12], [-1, -11]]},
    {"type": "forest", "rect": [-12, -4, -3, 9]},
]


def melee(soldiers: int) -> Scenario:
    red = soldiers // 2
    depth = np.sqrt(soldiers / 8) * 0.55 + 2
    herds = herd("red", "brawler", red, (-depth, 0.3)), herd("blue", "brawler", soldiers - red, (depth, 0))
    return scenario(*herds, kinds=KINDS)


def hills(folder: Path) -> Table:
    greys = (np.add.outer(np.arange(9) ** 2, 7 * np.arange(12)) * 400).astype(np.uint16)
    Image.fromarray(greys).save(folder / "hills.png")
    return {"field": {"heightmap": "hills.png", "height": 15}, "folder": folder}


def mirrored_with_every_rule(folder: Path, swapped: bool = False, turned: bool = False) -> Scenario:
    """Each side has the same troops, orders and ground."""

    def spot(x: int, y: int) -> list[int]:
        return [y, x] if turned else [x, y]

    herds, orders, features = [], [], []
    for side, way in (("blue", 1), ("red", -1)) if swapped else (("red", -1), ("blue", 1)):
        herds += [
            herd(side, "pike", 12, spot(9 * way, 4)),
            herd(side, "coward", 12, spot(9 * way, -6)),
            herd(side, "bow", 8, spot(16 * way, 0), order="hold", name=f"{side} bows"),
            herd(side, "horse", 4, spot(26 * way, 3)),
            herd(side, "ogre", 1, spot(20 * way, -9), arrives=3),
        ]
        orders += [{"time": 8, "herd": f"{side} bows", "order": "attack"}]
        features += [
            {"type": "rock", "circle": [*spot(4 * way, 12), 2]},
            {"type": "forest", "rect": [*spot(3 * way, -14), *spot(12 * way, -4)]},
        ]
    greys = np.array([[0, 90, 200, 90, 0]] * 2, np.uint8)
    Image.fromarray(greys.T.copy() if turned else greys).save(folder / f"ridge{turned}.png")
    field = {"heightmap": f"ridge{turned}.png", "height": 4}
    return scenario(*herds, kinds=KINDS, size=[90, 90], features=features, orders=orders, field=field, folder=folder)


def by_rule(folder: Path) -> dict[str, Scenario]:
    """For each rule, a battle that uses it."""

    def pair(red: str, blue: str, count: int = 40, **more: Any) -> Scenario:
        return scenario(herd("red", red, count, (-14, 1)), herd("blue", blue, 50, (9, 0)), kinds=KINDS, **more)

    def advancing(side: str, x: int, facing: int, **more: Any) -> Table:
        return herd(side, "brawler", 30, (x, 0.2 * x), facing=facing, **{"order": "advance"} | more)

    orders = [
        {"time": 2, "herd": "red-1", "order": "move", "to": [-6, 18], "formation": "wedge"},
        {"time": 9, "herd": "blue-1", "order": "withdraw", "to": [20, -10], "facing": 90},
        {"time": 14, "herd": "red-1", "order": "attack", "target": "blue-1", "formation": "circle"},
    ]
    return (
        {
            "base": scenario(advancing("red", -5, 0), advancing("blue", 5, 180, order="hold"), kinds=KINDS),
            "formations": pair("brawler", "brawler", orders=orders),
            "terrain": pair("brawler", "brawler", features=FEATURES, size=[80, 60], **hills(folder)),
            "ranged": pair("bow", "gun"),
            "shock": scenario(
                herd("red", "horse", 14, (-24, 0)),
                herd("red", "ogre", 2, (0, 18)),
                herd("blue", "pike", 60, (4, 0), order="hold", facing=140),
                kinds=KINDS,
            ),
            "morale": pair("coward", "coward", size=[60, 40]),
            "reinforcements": scenario(
                advancing("red", -5, 0), advancing("blue", 5, 180), advancing("red", 0, 0, arrives=4.35), kinds=KINDS
            ),
            "regeneration": pair("troll", "brawler"),
            "generals": scenario(
                *(
                    herd(side, kind, count, (way * x, y))
                    for side, way in (("red", -1), ("blue", 1))
                    for kind, count, x, y in (
                        ("pike", 20, 26, -6),
                        ("coward", 20, 26, 8),
                        ("bow", 10, 34, 0),
                        ("horse", 5, 30, 24),
                    )
                ),
                kinds=KINDS,
                sides={"red": {"general": "hard"}, "blue": {"general": "normal"}},
                features=FEATURES,
                size=[120, 90],
                **hills(folder),
            ),
            "manoeuvres": scenario(
                herd("red", "brawler", 24, (0, -18), order="hold", facing=0),
                herd("red", "outrider", 16, (-12, 14), order="skirmish"),
                herd("red", "outrider", 6, (-8, -30), order="retire", to=[-30, -24]),
                herd("blue", "brawler", 24, (9, -18)),
                herd("blue", "brawler", 12, (8, 16)),
                kinds=KINDS | {"outrider": {"speed": 5, "ranged": {"range": 30, "interval": 1.7, "hit_chance": 0.5}}},
                orders=[{"time": 5, "herd": "red-1", "order": "retire", "to": [-14, -16]}],
                size=[90, 80],
            ),
        }
        | own_rules.by_rule()
        | sieges.by_rule()
    )
