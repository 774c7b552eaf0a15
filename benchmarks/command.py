"""What it costs to give an order and to copy a battle: python benchmarks/command.py [--device gpu] [NAME ...]"""

import argparse
import statistics
import subprocess
import sys
import time
from contextlib import ExitStack

import first_release
import numpy as np
from targets import verdict

import warherd as wh
from warherd._battle.arena import Arena
from warherd._battle.world import World
from warherd._lab.bench.scenes import stage
from warherd._scenario.scenario import compiled_of
from warherd._schema.enums import Order
from warherd._schema.units import METRE
from warherd._state.orders import ORDER

ROUNDS = 15

# It uses only what the first release had. Each line that the process reads asks for one round: a step with an order
# before it is set against a step without, so whatever the order leaves for the next tick to do is counted.
_ORDERS = """
import sys, time, warherd as wh
count, orders, has_terrain = map(int, sys.argv[1:])
side = 400 + 4 * count**0.5
features = [{"type": "wall", "rect": [-2, -30, 2, 30]}, {"type": "forest", "circle": [0, 60, 20]}] * has_terrain
herds = [
    {"name": name, "side": name, "kind": "man", "count": men, "at": [x, 0], "order": "hold", "formation": "square"}
    for name, men, x in (("red", count, -side / 4), ("blue", 100, side / 4))
]
field = {"size": [side, side], "features": features}
scenario = wh.Scenario.from_dict({"field": field, "kinds": {"man": {}}, "herds": herds})
def seconds_an_order():
    with wh.Battle(scenario, device="cpu") as battle:
        battle.step(1)
        extra = 0
        for n in range(orders):
            start = time.process_time()
            battle.order("red", "move", to=(-side / 4 + n % 7, 100 - 200 * (n % 2)))
            battle.step(1)
            middle = time.process_time()
            battle.step(1)
            extra += 2 * middle - start - time.process_time()
            battle.step(1)  # so that each tick between musters has its turn
        return extra / orders
seconds_an_order()
for _ in sys.stdin:
    print(seconds_an_order(), flush=True)
"""


def us(*seconds):
    return " against ".join(f"{each * 1e6:,.0f} us" for each in seconds)


def against_first_release(measure, arguments, rounds, least):
    pythons = [first_release.python(), "-E"], [sys.executable]  # PYTHONPATH must not lead it to this checkout
    with ExitStack() as stack:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        commands = ([*python, "-c", _ORDERS, *map(str, arguments)] for python in pythons)
        both = [stack.enter_context(subprocess.Popen(command, **pipes)) for command in commands]
        pairs = [
            [print(file=each.stdin, flush=True) or float(each.stdout.readline()) for each in both]
            for _ in range(rounds)
        ]
    then, now = map(statistics.median, zip(*pairs, strict=True))
    verdict(f"first release's order / ours, {measure}", then / now, us(then, now), least=least)


def order(_):
    for has_terrain, ground in enumerate(("bare ground", "terrain")):
        against_first_release(f"a herd of 100 on {ground}", (100, 100, has_terrain), ROUNDS, 10)


def large_order(_):
    against_first_release("a herd of 1,000,000", (1_000_000, 2, 0), 3, 1)


def many_orders(_):
    """As a learning environment gives them: one for each man of 256 battles."""
    herds = [
        {"side": side, "kind": "man", "count": 1, "at": [way * (6 + 4 * (n // 9)), 4 * (n % 9 - 4)], "order": "hold"}
        for side, way in (("red", -1), ("blue", 1))
        for n in range(81)
    ]
    dice = np.random.default_rng(1)
    for ground, features in (("bare ground", []), ("terrain", [{"type": "rock", "circle": [0, 0, 3]}])):
        data = {"field": {"size": [90, 90], "features": features}, "kinds": {"man": {}}, "herds": herds}
        plan = compiled_of(wh.Scenario.from_dict(data)).plan
        arena, seconds = Arena(None, [World.opening(plan, seed) for seed in range(256)]), []
        orders = np.zeros(256 * len(herds), ORDER)
        orders["herd"], orders["facing"], orders["formation"] = np.arange(len(orders)), -1, -1
        for _ in range(ROUNDS):
            orders["order"] = dice.choice([Order.HOLD, Order.MOVE, Order.ATTACK], len(orders))
            orders["x"], orders["y"] = dice.integers(-40 * METRE, 40 * METRE, (2, len(orders)))
            enemies = dice.integers(81, size=len(orders)) + 81 * (orders["herd"] % 162 < 81)
            orders["target"] = np.where(orders["order"] == Order.ATTACK, enemies, -1)
            start = time.thread_time()
            arena.give(orders)
            seconds.append(time.thread_time() - start)
            arena.advance(10)
            while arena.tick % 10:
                arena.advance(10 - arena.tick % 10)
        arena.engine.close()
        each = statistics.median(seconds) / len(orders)
        print(f"       {len(orders):,} orders at once, on {ground}: {each * 1e9:.0f} ns each", flush=True)


def copy(gpu):
    """Against one call of `step(10)`, which is the cheapest way to ten ticks. It counts the processor's time."""
    for device in ("cpu", gpu):
        for soldiers in (200, 1000, 10_000, 100_000):
            with wh.Battle(stage("engaged", soldiers), device=device) as battle:
                battle.step(20)
                pairs = []
                for _ in range(ROUNDS):
                    start = time.process_time()
                    with battle.copy() as twin:
                        copied = time.process_time()
                        twin.step(10)  # a device may put the copying off until now
                        stepped = time.process_time()
                        twin.step(10)
                        again = time.process_time()
                    ticks, closing = again - stepped, time.process_time() - again
                    pairs.append((copied - start + max(stepped - copied - ticks, 0) + closing, ticks))
            copying, ticks = map(statistics.median, zip(*pairs, strict=True))
            verdict(
                f"copy / one tick at {soldiers:,}, {device}", 10 * copying / ticks, us(copying, ticks / 10), most=10
            )


MEASURES = {each.__name__: each for each in (order, large_order, many_orders, copy)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=", ".join(MEASURES))
    parser.add_argument("--device", default="gpu")
    options = parser.parse_args()
    for name in options.names or MEASURES:
        MEASURES[name](options.device)
