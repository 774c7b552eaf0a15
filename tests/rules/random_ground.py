"""Random ground on which every camp can be reached from every other. `march(seed)` and `hunt(seed)` give scenarios.

Barriers cross the whole field, each with a gap that fits the widest body. Every other obstacle is convex, and lies in
a disc that is a clear way from the barriers, the camps and the other discs, so none can close a way.
"""

import math
import random

from rules.watching import KINDS, Stage, scenario

MOST = {"man": 40, "runner": 30, "horse": 12, "ogre": 4}  # who fit a camp
CAMPS = [(x, y) for x in (-44, 44) for y in (-22, 0, 22)]
CAMP_RADIUS, CLEAR_WAY = 9, 4


def _ground(dice, stage, kinds):
    widest = 2 * max(KINDS.get(kind, {}).get("radius", 0.35) for kind in kinds)
    features, barriers = [], []
    for x in dice.choice([(0,), (-14, 14), (-15, 15)]):
        barrier, half = Stage(stage.degrees + dice.uniform(-14, 14), stage.point((x, 0))), dice.uniform(0.15, 3)
        gaps = [(dice.uniform(-24, 24), widest + dice.choice([0.5, 1, 2, 4]))]
        if dice.random() < 0.5:
            # This one need not fit anybody.
            gaps.append((gaps[0][0] - math.copysign(dice.uniform(10, 25), gaps[0][0]), dice.uniform(0.5, 5)))
        features += barrier.barrier(dice.choice(["wall", "water", "rock"]), -half, half, *gaps)
        barriers.append((barrier, half))
    discs = [(stage.point(camp), CAMP_RADIUS) for camp in CAMPS]
    for _ in range(dice.randint(5, 30)):
        (x, y), radius = stage.point((dice.uniform(-38, 38), dice.uniform(-35, 35))), dice.uniform(1, 6)
        rooms = [math.dist((x, y), centre) - size for centre, size in discs]
        rooms += [abs(each.axes[0] @ (x - each.origin[0], y - each.origin[1])) - half for each, half in barriers]
        if min(rooms) >= radius + CLEAR_WAY:
            discs.append(((x, y), radius))
            features.append(_obstacle(dice, x, y, radius))
    for _ in range(dice.randint(0, 3)):
        forest = [dice.uniform(-40, 40), dice.uniform(-40, 40), dice.uniform(4, 16)]
        features.append({"type": "forest", "circle": forest})
    return features


def _obstacle(dice, x, y, radius):
    ground = dice.choice(["wall", "water", "rock"])
    if dice.random() < 0.4:
        return {"type": ground, "circle": [x, y, radius]}
    corner = dice.uniform(0.05, 0.8)
    along, across = radius * math.cos(corner), radius * math.sin(corner)
    return Stage(dice.uniform(0, 180), (x, y)).block(ground, -along, -across, along, across)


def _begin(seed):
    dice = random.Random(seed)
    stage = Stage(dice.uniform(0, 360), (dice.uniform(-3, 3), dice.uniform(-3, 3)))
    kinds = dice.choices(list(MOST), weights=(3, 3, 2, 1), k=dice.randint(1, 3))
    return dice, stage, kinds, _ground(dice, stage, kinds)


def _herd(dice, stage, kind, camp, **more):
    return stage.herd("red", kind, dice.randint(1, MOST[kind]), camp, formation="square", **more)


def march(seed):
    """Friends cross the barriers, often both ways, each herd to a camp of its own."""
    dice, stage, kinds, features = _begin(seed)
    herds, free = [], list(CAMPS)
    for kind, camp in zip(kinds, dice.sample(CAMPS, len(kinds)), strict=True):
        goal = dice.choice([other for other in free if other[0] != camp[0]])
        free.remove(goal)
        herds.append(_herd(dice, stage, kind, camp, order="move", to=goal, facing=dice.uniform(0, 360)))
    return scenario(*herds, size=(140, 140), features=features, seed=seed)


def hunt(seed):
    """Red attacks harmless herds in other camps. On some maps one more, `islander`, is out of everyone's reach."""
    dice, stage, kinds, features = _begin(seed)
    camps = dice.sample(CAMPS, len(CAMPS))
    herds = [_herd(dice, stage, kind, camps.pop()) for kind in kinds]
    for _ in range(2):
        herds.append(stage.herd("blue", "sheep", dice.randint(1, 12), camps.pop(), order="hold", formation="square"))
    if dice.random() < 0.4:
        island = Stage(stage.degrees, stage.point(camps.pop()))
        moat = (-6, -6, -1.5, 6), (1.5, -6, 6, 6), (-6, -6, 6, -1.5), (-6, 1.5, 6, 6)
        features += [island.block("water", *rect) for rect in moat]
        herds.append(island.herd("blue", "sheep", 1, (0, 0), order="hold", name="islander"))
    return scenario(*herds, size=(140, 140), features=features, seed=seed)
