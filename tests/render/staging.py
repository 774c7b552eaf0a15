"""Sceneries and frames made by hand, so that drawing is tested without the simulation."""

import numpy as np

from warherd._schema.enums import Presence, State
from warherd._schema.frame import (
    BADGE,
    BEAT,
    COARSE_METRE,
    FLIGHT,
    FLOWN,
    FRAME_ARROW,
    FRAME_HERD,
    FRAME_LIFT,
    FRAME_SOLDIER,
    LIFT,
    LOOK,
    MOTION,
    MOTION_METRE,
    ODOMETER_METRE,
    PROJECTILES,
    RUNG,
    Frame,
)
from warherd._schema.scenery import Feature, ModelSpec, Scenery, SceneryHerd, SceneryKind, ScenerySide
from warherd._schema.units import METRE, NEAR_METRE, TURN

SIDES = (ScenerySide("red", (192, 57, 43)), ScenerySide("blue", (41, 98, 200)))


def rect(type, x0, y0, x1, y1):
    return Feature(type, np.array([[x0, y0], [x1, y0], [x1, y1], [x0, y1]], float))


def circle(type, x, y, radius):
    turn = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    return Feature(type, np.column_stack([x + radius * np.cos(turn), y + radius * np.sin(turn)]))


def scenery(
    counts, *, models=("swordsman",), size=(120, 120), heights=None, features=(), sides=SIDES, tints=(), blasts=False
):
    """A herd for each count. Sides and models take turns."""
    specs = [model if isinstance(model, ModelSpec) else ModelSpec(model) for model in models]
    kinds = tuple(SceneryKind(f"kind-{index}", spec, 0.35, 2.2, 1.0, 4.0) for index, spec in enumerate(specs))
    herds = tuple(SceneryHerd(f"herd-{i}", i % len(sides), i % len(kinds), count) for i, count in enumerate(counts))
    return Scenery("staged", size, heights, tuple(features), tuple(sides), kinds, herds, tuple(tints), blasts=blasts)


def soldiers(
    places, *, herd=0, facing=0, state=State.IDLE, age=1, presence=Presence.ON_FIELD, step=(0, 0), walked=0, swing=0,
    shooting=0, tint=0, rising=0, impact=0, routing=0,
):  # fmt: skip
    places = np.asarray(places, float).reshape(-1, 2)
    rows = FRAME_SOLDIER.zeros(len(places))
    rows["x"], rows["y"] = (places * METRE).round().T
    heading = (np.asarray(facing) * TURN / 360).round().astype(int)
    rows["look"] = LOOK.pack(heading=heading, state=state, presence=presence, shooting=shooting, routing=routing)
    rows["look"] |= LOOK.pack(tint=tint, rising=rising, impact=impact)
    rows["badge"] = BADGE.pack(herd=herd, age=age)
    rows["motion"] = MOTION.pack(x=round(step[0] * MOTION_METRE), y=round(step[1] * MOTION_METRE))
    odometer = (np.asarray(walked) * ODOMETER_METRE).astype(int)
    rows["beat"] = BEAT.pack(odometer=odometer, swing=(np.asarray(swing) * 65535).astype(int))
    return rows


def block(middle, columns, rows, spacing=1.05):
    steps = np.indices((columns, rows)).reshape(2, -1).T - (np.array([columns, rows]) - 1) / 2
    return np.asarray(middle) + spacing * steps


def arrows(starts, ends, flown, flight, *, projectile="arrow", ends_at=(0, 0), **style):
    rows = FRAME_ARROW.zeros(len(starts))
    rows["from_x"], rows["from_y"] = (np.asarray(starts) * METRE).T
    rows["to_x"], rows["to_y"] = (np.asarray(ends) * METRE).T
    first, last = (round(lift * COARSE_METRE) for lift in ends_at)
    rows["flown"] = FLOWN.pack(ticks=flown, from_lift=first, to_lift=last).view(np.int32)
    rows["flight"] = FLIGHT.pack(ticks=flight, projectile=PROJECTILES.index(projectile), **style)
    return rows


def blasts(centres, radius, flown, *, lift=0, **style):
    centres = np.asarray(centres, float).reshape(-1, 2)
    rows = arrows(centres, centres, flown, np.round(np.multiply(radius, NEAR_METRE)), ends_at=(lift, lift), **style)
    rows["flight"] *= -1
    return rows


def lifts(heights, *, rise=0, ladder=0):
    """With a `ladder` so high, they climb eastward."""
    rows = FRAME_LIFT.zeros(len(heights))
    height, rise = (np.round(np.multiply(each, NEAR_METRE)).astype(int) for each in (heights, rise))
    rows["lift"] = LIFT.pack(height=height, rise=rise)
    rows["rung"] = RUNG.pack(top=ladder * COARSE_METRE, climbing=ladder != 0)
    return rows


def frame(*groups, flying=None, tick=100, **more):
    rows = np.concatenate([FRAME_SOLDIER.zeros(0), *groups])
    return Frame(tick, rows, FRAME_ARROW.zeros(0) if flying is None else flying, FRAME_HERD.zeros(0), **more)
