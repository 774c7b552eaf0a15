"""Whatever a castle's shape, and from wherever they come, those who have the means get in."""

import math
from random import Random

import numpy as np
import pytest
from rules.watching import ENDLESS, Stage
from staging import herd

import warherd as wh

KINDS = {"post": {"health": ENDLESS, "damage": 0, "speed": 0}, "raider": {"climbs": 1}, "sapper": {"siege": 3}}
SHAPES = "tower", "keep", "ring", "ring with towers"


def point(radius, angle):
    return [radius * math.cos(angle), radius * math.sin(angle)]


def ramparts(dice, shape, keys):
    count, turn = dice.choice([3, 4, 5, 6, 8, 12]), dice.uniform(0, math.tau)
    angles = [turn + n * math.tau / count for n in range(count)]
    if shape == "tower":
        return [keys | {"circle": [0, 0, dice.uniform(2.5, 12)]}]
    radius, half = dice.uniform(14, 24), dice.uniform(1, 2.5)
    if shape == "keep":
        return [keys | {"polygon": [point(radius - 10, angle) for angle in angles]}]
    away, length = radius * math.cos(math.pi / count), radius * math.sin(math.pi / count) + half / 2
    stages = (Stage(math.degrees(angle + math.pi / count)) for angle in angles)
    walls = [stage.block("rampart", away - half, -length, away + half, length) | keys for stage in stages]
    towers = [
        keys | {"circle": [*point(radius, angle), half + dice.uniform(1, 3)], "height": dice.choice([6, 7, 9])}
        for angle in angles
    ]
    return walls + towers * (shape == "ring with towers")


def after_siege(dice, features, kind, count, start, seconds):
    """Of a man who stands at 0, 0. Some fields are so wide that their map is coarse."""
    half = dice.choice([60, 60, 300])
    features = features + [{"type": "rock", "circle": [corner, corner, 1]} for corner in (3 - half, half - 3)]
    herds = [herd("blue", "post", 1, (0, 0), order="hold"), herd("red", kind, count, start)]
    data = {"format": 2, "field": {"size": [2 * half] * 2, "features": features}, "kinds": KINDS, "herds": herds}
    with wh.Battle(wh.Scenario.from_dict(data), device="cpu") as battle:
        battle.step(20 * seconds)
        return battle.soldiers()


@pytest.mark.parametrize("shape", SHAPES)
def test_ladders_go_up_and_down_any_rampart(shape, sized):
    """A few may be left in a sliver where several ramparts cross."""
    arrived = []
    for seed in range(sized(3, 50)):
        dice = Random(f"{shape} {seed}")
        features = ramparts(dice, shape, {"type": "rampart"})
        soldiers = after_siege(dice, features, "raider", dice.choice([1, 6]), point(45, dice.uniform(0, 7)), 120)
        assert soldiers.health[0] < ENDLESS, seed
        arrived += (np.hypot(*soldiers.position[1:].T) < 6).tolist()
    assert np.mean(arrived) > 0.98


@pytest.mark.parametrize("kind", ["sapper", "ram", "catapult"])
def test_ramparts_of_all_shapes_are_broken_into(kind, sized):
    """A ram can wedge itself in a breach between two towers that is only just as wide as it is."""
    reached = []
    for seed in range(sized(4, 80)):
        dice = Random(f"{kind} {seed}")
        features = ramparts(dice, SHAPES[seed % 4], {"type": "rampart", "health": 600})
        soldiers = after_siege(dice, features, kind, dice.choice([1, 2]), point(45, dice.uniform(0, 7)), 240)
        reached.append(soldiers.health[0] < ENDLESS)
    assert np.mean(reached) > 0.98


@pytest.mark.parametrize("kind", ["sapper", "cavalry", "ram", "giant"])
def test_two_gates_in_a_row_are_broken_whatever_the_gap(kind, sized):
    for gap in sized((0, 0.6, 2.5), np.arange(0, 6, 0.2)):
        dice = Random(f"{kind} {gap}")
        stage, thick = Stage(dice.choice([0, dice.uniform(0, 360)])), dice.choice([0.5, 1, 3])
        inner = -16 + thick + gap
        features = [
            stage.block("rampart", -16, y0, inner + thick + 1, y1) | {"health": 1e5}
            for y0, y1 in ((3, 500), (-500, -3))
        ]
        features += [stage.block("gate", x, -3, x + thick, 3) | {"side": "blue", "health": 40} for x in (-16, inner)]
        soldiers = after_siege(dice, features, kind, 1, stage.point((-30, dice.uniform(-20, 20))), 150)
        assert soldiers.health[0] < ENDLESS, gap
