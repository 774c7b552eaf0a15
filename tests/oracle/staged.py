"""Short ways to stage a battle and fight it in lockstep."""

from oracle.lockstep import fight_in_lockstep
from staging import ENGINES

MAN = {
    "health": 60,
    "speed": 3,
    "radius": 0.35,
    "damage": 25,
    "reach": 0.6,
    "attack_interval": 0.37,
    "hit_chance": 0.8,
    "armor": 10,
}


def herd(side, count, at, facing, order="attack", *, kind="man", **more):
    usual = {"formation": "line", "spacing": 1, "arrives": 0}
    return usual | {"side": side, "kind": kind, "count": count, "at": at, "facing": facing, "order": order} | more


def fight(*herds, ticks, size=(400, 400), ground=None, orders=(), devices=ENGINES, misplaced=None, more=None, **kinds):
    """`more` holds further keys of the scenario."""
    data = {
        "seed": 7,
        "field": {"size": list(size)} | (ground or {}),
        "kinds": {"man": MAN} | {name: MAN | changes for name, changes in kinds.items()},
        "herds": [each | {"name": f"herd {number}"} for number, each in enumerate(herds)],
        "orders": list(orders),
    }
    return fight_in_lockstep(data | (more or {}), ticks, devices, misplaced)
