"""Castles for the tests of drawing, compiled as a user's would be."""

import dataclasses

import numpy as np
from render.staging import frame

import warherd as wh
from warherd._scenario.scenario import compiled_of
from warherd._schema.frame import FRAME_SECTION

WALL, GATE, TOWER, STAIRS, BEND, PLAIN = range(6)
FEATURES = [
    {"type": "rampart", "rect": [-2, -24, 2, 24], "health": 100},
    {"type": "gate", "side": "blue", "rect": [-3, -2.5, 3, 2.5], "health": 100},
    {"type": "rampart", "circle": [0, 24, 5], "height": 10, "health": 100},
    {"type": "stairs", "rect": [2, 7, 11, 10]},
    {"type": "rampart", "polygon": [[-2, -24], [-2, -28], [14, -34], [30, -20], [27, -18], [13, -29.5], [2, -24]]},
    {"type": "wall", "rect": [3, 23, 30, 25], "height": 4},
]


def castle(features=FEATURES, *, hilly=False):
    herds = [{"side": side, "kind": "swordsman", "count": 1, "at": [-50, y]} for side, y in (("red", 9), ("blue", -9))]
    scenario = wh.Scenario.from_dict({"format": 2, "field": {"size": [120, 120], "features": features}, "herds": herds})
    x, y = np.meshgrid(*[np.linspace(-60, 60, 49)] * 2)
    heights = (9 * np.exp(-((x - 15) ** 2 + y**2) / 900)).astype(np.float32) if hilly else None
    return dataclasses.replace(compiled_of(scenario).scenery, heights=heights)


def sections(works, *changes):
    """Each change is a spot, and the columns of the section that is there."""
    rows = FRAME_SECTION.zeros(len(works.scenery.sections))
    for spot, columns in changes:
        for name, value in columns.items():
            rows[name][works.at(np.array([spot], float))[1][0]] = value
    return rows


def moment(works, *changes, tick=1000):
    return dataclasses.replace(frame(tick=tick), sections=sections(works, *changes))
