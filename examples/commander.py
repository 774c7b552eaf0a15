"""A scripted commander: the foot holds the enemy, while the horse rides round and charges his rear.

python examples/commander.py [film.mp4]
"""

import math
import sys

import warherd as wh

SCENARIO = wh.Scenario.from_dict(
    {
        "name": "Hammer and anvil",
        "herds": [
            {"name": "anvil", "side": "red", "kind": "swordsman", "count": 300, "at": [-30, 0], "order": "hold"},
            {"name": "hammer", "side": "red", "kind": "cavalry", "count": 40, "at": [-50, 0], "order": "hold"},
            {
                "name": "enemy",
                "side": "blue",
                "kind": "swordsman",
                "count": 430,
                "at": [45, 0],
                "width": 35,
                "target": "anvil",
            },
        ],
    }
)


def centre(battle, name):
    soldiers = battle.soldiers()
    return soldiers.position[(soldiers.herd == SCENARIO.herds.index(name)) & (soldiers.health > 0)].mean(axis=0)


def wait_until(battle, condition):
    while battle.result is None and not condition():
        battle.step(10)


def command(battle):
    for to, facing in (((-45, 55), 0), ((25, 55), 0), ((30, 0), 180)):
        battle.order("hammer", "move", to=to, facing=facing)
        wait_until(battle, lambda to=to: math.dist(centre(battle, "hammer"), to) < 5)
    battle.order("anvil", "attack")
    wait_until(battle, lambda: (battle.soldiers().state == wh.State.ATTACK).any())
    battle.order("hammer", "attack", target="enemy")
    return battle.run()


if __name__ == "__main__":
    with wh.Battle(SCENARIO.with_values({"herds.anvil.order": "attack", "herds.hammer.order": "attack"})) as plain:
        print("All forward at once:", plain.run().winner, "wins;", plain.result.sides["red"]["dead"], "red dead")
    with wh.Battle(SCENARIO) as commanded:
        result = command(commanded)
        print("Commanded:", result.winner, "wins;", result.sides["red"]["dead"], "red dead")
        if len(sys.argv) > 1:
            wh.render(commanded, sys.argv[1], at=0)
