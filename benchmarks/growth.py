"""How cost grows with the job, as ratios of processor time within this run: python benchmarks/growth.py [NAME ...]"""

import argparse
import itertools
import math
import random
import statistics
import tempfile
import time
import warnings
from functools import partial

import warherd as wh

ROUNDS = 5
POST = {"health": 100_000, "damage": 0, "speed": 0}
_fields = itertools.count()


def herd(side, kind, count, at, **more):
    return {"side": side, "kind": kind, "count": count, "at": list(at), **more}


def battle_of(herds, size, features=(), **more):
    """Each field is a little wider than the last, so that no survey is found ready."""
    field = {"size": [size + next(_fields) / 100, size], "features": list(features)}
    kinds = {"post": POST, "slow": {"damage": 0.01}}
    return wh.Battle(wh.Scenario.from_dict({"herds": herds, "kinds": kinds, "field": field, **more}), device="cpu")


def compare(measure, most, first, second):
    """The two take turns, after a round that loads their code."""
    rounds = []
    for _ in range(ROUNDS + 1):
        clock = [time.process_time()]
        for work in (first, second):
            work()
            clock.append(time.process_time())
        rounds.append([end - start for start, end in itertools.pairwise(clock)])
    ratio = statistics.median(one / other for one, other in rounds[1:])
    working = " against ".join(f"{statistics.median(each) * 1e3:,.0f}" for each in zip(*rounds[1:], strict=True))
    print(
        f"{'met   ' if ratio <= most else 'MISSED'} {measure}: {ratio:.1f} (at most {most}). {working} ms", flush=True
    )


def arrivals():
    def fight(count, seconds, scatter):
        dice = random.Random(1)
        spots = [(dice.uniform(0, scatter), dice.uniform(0, scatter)) for _ in range(count)]
        late = [herd("red", "swordsman", 25, at, arrives=1 + seconds * n / count) for n, at in enumerate(spots)]
        with battle_of([herd("blue", "post", 1, (900, 0)), *late], 2000) as battle:
            battle.step(200)

    for how, *shape in (
        ("at one point over 8 s", 8, 0),
        ("at one point and tick", 0, 0),
        ("within 5 m at one tick", 0, 5),
    ):
        compare(f"400 herds against 40, {how}", 15, partial(fight, 400, *shape), partial(fight, 40, *shape))


def towns():
    def open_among(count, feature, layout):
        side, dice = math.isqrt(count) + 1, random.Random(1)
        spots = {
            "in rows": [(16 * (n % side - side / 2), 16 * (n // side - side / 2)) for n in range(count)],
            "scattered": [(dice.uniform(-240, 240), dice.uniform(-280, 280)) for _ in range(count)],
            "along a street": [(3.5 * (n // 2) - 220, 8 if n % 2 else -12) for n in range(count)],
        }[layout]
        herds = [herd("red", "swordsman", 50, (-270, 0)), herd("blue", "swordsman", 50, (270, 0))]
        with battle_of(herds, 600, itertools.starmap(feature, spots)) as battle:
            battle.step(1)

    shapes = {
        "houses": lambda x, y: {"type": "wall", "rect": [x, y, x + 9, y + 9]},
        "huts": lambda x, y: {"type": "wall", "rect": [x, y, x + 2, y + 4]},
        "round rocks": lambda x, y: {"type": "rock", "circle": [x, y, 2]},
        "copses": lambda x, y: {"type": "forest", "rect": [x, y, x + 9, y + 9]},
    }
    for name, few, layout in (
        ("houses", 50, "in rows"),
        ("houses", 20, "in rows"),
        ("houses", 25, "scattered"),
        ("huts", 25, "along a street"),
        ("round rocks", 25, "in rows"),
        ("round rocks", 12, "in rows"),
        ("copses", 50, "in rows"),
    ):
        large, small = (partial(open_among, count, shapes[name], layout) for count in (10 * few, few))
        compare(f"{10 * few} {name} against {few}, {layout}", 15, large, small)


def orders():
    rocks = [{"type": "rock", "rect": [x, x, x + 4, x + 4]} for x in (-490, 486)]
    herds = [herd("red", "swordsman", 200, (-40, 0)), herd("blue", "post", 1, (-40, 40))]
    with battle_of(herds, 1000, [{"type": "water", "rect": [-5, -500, 5, 500]}, *rocks]) as battle:

        def give(x):
            for y in range(100):
                battle.order("red-1", "move", to=(x, y))

        for x in (40, 490):
            compare(
                f"100 orders to {x} m over a river against 100 on this bank", 2, partial(give, x), partial(give, -90)
            )


def recordings():
    def fight(soldiers, seconds, path):
        herds = [herd("red", "post", soldiers // 2, (-9, 0)), herd("blue", "slow", soldiers // 2, (9, 0))]
        with battle_of(herds, 120, time_limit=seconds) as battle:
            battle.run(record=path)

    with tempfile.TemporaryDirectory() as folder:
        for size in ((40, 300), (40, 1800), (2, 300)):
            measure = "Recording {} soldiers for {} s against only fighting".format(*size)
            compare(measure, 10, partial(fight, *size, f"{folder}/a.recording"), partial(fight, *size, None))


MEASURES = {measure.__name__: measure for measure in (arrivals, towns, orders, recordings)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=", ".join(MEASURES))
    warnings.simplefilter("ignore", wh.BattleWarning)
    for name in parser.parse_args().names or MEASURES:
        MEASURES[name]()
