"""A scripted commander: the foot holds the enemy, while the horse rides round and charges his rear.

python examples/commander.py [film.mp4]
"""

import math
import sys

import warherd as wh

HERDS = [
    {"name": "anvil", "side": "red", "kind": "swordsman", "count": 300, "at": [-30, 0]},
    {"name": "hammer", "side": "red", "kind": "cavalry", "count": 40, "at": [-50, 0]},
    {"name": "enemy", "side": "blue", "kind": "swordsman", "count": 430, "at": [45, 0], "width": 35, "target": "anvil"},
]
SCENARIO = wh.Scenario.from_dict({"name": "Hammer and anvil", "herds": HERDS})


def hammer_and_anvil(view):
    anvil, hammer, enemy = view
    x, y = hammer.centre
    if hammer.seconds == 0:
        return [{"herd": "anvil", "order": "hold"}, {"herd": "hammer", "order": "move", "to": (-45, 55)}]
    if hammer.order == "move" and y > 50:  # past the enemy's flank, and then in behind him
        return [{"herd": "hammer", "order": "move", "to": (25, 55) if x < 20 else (30, 0)}]
    if anvil.engaged and math.dist((x, y), (30, 0)) < 5:
        return [{"herd": "anvil", "order": "attack"}, {"herd": "hammer", "order": "attack", "target": enemy.name}]
    return []


if __name__ == "__main__":
    with wh.Battle(SCENARIO) as plain:
        print("All forward at once:", plain.run().winner, "wins;", plain.result.sides["red"]["dead"], "red dead")
    # For its odds over many seeds: wh.sweep(SCENARIO, commander={"red": hammer_and_anvil})
    with wh.Battle(SCENARIO) as battle:
        while battle.result is None:
            battle.orders(hammer_and_anvil(battle.herds()))
            battle.step(10)
        print("Commanded:", battle.result.winner, "wins;", battle.result.sides["red"]["dead"], "red dead")
        if len(sys.argv) > 1:
            wh.render(battle, sys.argv[1], at=0)
