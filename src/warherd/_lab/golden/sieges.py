"""Golden battles for the rule `sieges`. All is small and quick, so that much happens in a few hundred ticks."""

from warherd._lab.golden.staging import Table, herd, scenario
from warherd._scenario.scenario import Scenario

MAN = {"speed": 3, "hit_chance": 0.6, "attack_interval": 0.8}
STONE = {"range": 60, "min_range": 8, "damage": 90, "interval": 3, "hit_chance": 0.6, "speed": 30, "arc": True}
BALL = {"range": 40, "damage": 60, "interval": 1.5, "speed": 60, "projectile": "bullet"}
KINDS = {
    "guard": MAN | {"health": 160, "shield": 40},
    "raider": MAN | {"climbs": 1.5, "shield": 40, "morale": 40},
    "sapper": MAN | {"siege": 0.8},
    "bow": MAN | {"ranged": {"range": 22, "interval": 1.1, "speed": 30, "hit_chance": 0.6}},
    "batterer": {"health": 900, "radius": 1.1, "mass": 20, "speed": 2.5, "damage": 40, "siege": 4},
    "engine": {"radius": 1.3, "damage": 0, "siege": 3, "ranged": STONE | {"splash": {"radius": 3, "knockback": 2}}},
    "cannon": {"damage": 0, "siege": 2, "ranged": BALL},
}


def _castle(health: Table) -> list[Table]:
    return [
        {"type": "rampart", "polygon": [[-2, -16], [1, -16], [2, 16], [-1, 16]], "height": 4, "name": "wall", **health},
        {"type": "gate", "side": "blue", "rect": [-1.75, -2, 1.75, 2], **health},
        {"type": "rampart", "circle": [0.5, 16, 3], "height": 5},
        {"type": "stairs", "rect": [1, 7, 7, 9.5]},
        {"type": "stairs", "rect": [1, -10, 6, -7.5]},
        {"type": "wall", "rect": [0, -20, 0.5, -15.5], **health},
        {"type": "water", "rect": [-1, 18, 2, 20]},
    ]


def by_rule() -> dict[str, Scenario]:
    return {
        "sieges": scenario(
            herd("blue", "guard", 12, (-0.3, -9), facing=180, width=12, spacing=0.9, order="hold"),
            herd("blue", "bow", 6, (0.3, 9), facing=180, width=6, order="hold"),
            herd("blue", "guard", 10, (10, 0), order="hold", facing=180),
            herd("red", "sapper", 24, (-12, 0)),
            herd("red", "batterer", 1, (-18, 1)),
            herd("red", "engine", 2, (-26, -9)),
            herd("red", "cannon", 2, (-22, 10)),
            herd("blue", "guard", 6, (20, 8), when={"broken": "wall"}),
            kinds=KINDS,
            size=[70, 40],
            features=_castle({"health": 700}),
        ),
        "ladders": scenario(
            herd("blue", "guard", 6, (-0.6, -9), facing=180, width=6, order="hold"),
            herd("blue", "bow", 8, (12, 9), order="move", to=[0.3, 7]),
            herd("blue", "guard", 8, (7, 0)),
            herd("red", "raider", 30, (-9, -9)),
            herd("red", "raider", 8, (-7, 12), order="move", to=[14, 14]),
            herd("red", "bow", 8, (-20, 0)),
            kinds=KINDS,
            size=[70, 40],
            features=_castle({}),
        ),
    }
