"""Stage a battle at any angle, and watch it. Each mix of rules is compiled apart, so the kinds here are plain."""

import math
from dataclasses import dataclass

import numpy as np
import staging

import warherd as wh

ENDLESS = 1e5  # health that outlasts any test
KINDS = {
    "tough": {"health": ENDLESS},
    "post": {"health": ENDLESS, "damage": 0, "speed": 0},
    "sheep": {"health": 50, "damage": 0},
    "runner": {"speed": 3},
    "horse": {"radius": 0.7, "speed": 7, "mass": 6},
    "ogre": {"radius": 1.2, "speed": 2.4, "mass": 30, "reach": 2},
}


@dataclass(frozen=True)
class Stage:
    """Axes turned by `degrees` and moved to `origin`. A test gives and reads all positions in these."""

    degrees: float = 0
    origin: tuple[float, float] = (0, 0)

    @property
    def axes(self):
        cos, sin = math.cos(math.radians(self.degrees)), math.sin(math.radians(self.degrees))
        return np.array([[cos, sin], [-sin, cos]])

    def point(self, at):
        return (np.asarray(at) @ self.axes + self.origin).tolist()

    def herd(self, side, kind, count, at, **more):
        if "to" in more:
            more["to"] = self.point(more["to"])
        if "facing" in more:
            more["facing"] += self.degrees
        return staging.herd(side, kind, count, self.point(at), **more)

    def going(self, kind, count, start, goal, **more):
        way = math.degrees(math.atan2(goal[1] - start[1], goal[0] - start[0]))
        return self.herd("red", kind, count, start, order="move", to=goal, facing=way, **more)

    def block(self, ground, x0, y0, x1, y1):
        return {"type": ground, "polygon": self.point([(x0, y0), (x1, y0), (x1, y1), (x0, y1)])}

    def barrier(self, ground, x0, x1, *gaps):
        """Right across any field of these tests, but for gaps that are each a middle and a width."""
        ends = [-300, *(middle + way * width / 2 for middle, width in sorted(gaps) for way in (-1, 1)), 300]
        return [self.block(ground, x0, y0, x1, y1) for y0, y1 in zip(ends[::2], ends[1::2], strict=True)]

    def lane(self, width, length, ground="wall"):
        return [self.block(ground, -length / 2, y, length / 2, y + 2) for y in (width / 2, -width / 2 - 2)]

    def watch(self, staged, seconds, every=1, seed=1):
        """The battle at its start and then every so many seconds."""
        with wh.Battle(staged, seed=seed, device="cpu") as battle:
            return self.follow(battle, seconds, every)

    def follow(self, battle, seconds, every=1):
        frames = [battle.soldiers()]
        for _ in range(round(seconds / every)):
            battle.step(round(every * 20))
            frames.append(battle.soldiers())
        return Frames(frames, self)


class Frames:
    """Each member of `Soldiers` by frame and then by soldier, in a stage's axes."""

    def __init__(self, frames, stage):
        def stacked(name):
            return np.array([getattr(frame, name) for frame in frames])

        self.position = (stacked("position") - stage.origin) @ stage.axes.T
        self.direction = stacked("direction") @ stage.axes.T
        self.x, self.y = self.position[..., 0], self.position[..., 1]
        self.state, self.health, self.routing, self.ammo = map(stacked, ("state", "health", "routing", "ammo"))
        self.moved = np.linalg.norm(self.position - self.position[0], axis=2)


def scenario(*herds, kinds=None, size=(160, 160), **more):
    return staging.scenario(*herds, kinds=KINDS | (kinds or {}), size=list(size), **more)


def distances(some, others):
    return np.linalg.norm(some[:, None] - others[None], axis=2)


def to_nearest_comrade(position):
    return np.sort(distances(position, position), axis=1)[:, 1]


def flickers(frames):
    """For each man, his spells of Run or Idle that last under 0.2 s between two of the other. Frames are ticks."""
    counts = []
    for states in frames.state.T:
        starts = np.flatnonzero(np.diff(states, prepend=-1))
        walks = np.isin(states[starts], (wh.State.RUN, wh.State.IDLE))
        counts.append((walks[:-2] & walks[1:-1] & walks[2:] & (np.diff(starts)[1:] < 4)).sum())
    return np.array(counts)


def jitters(frames):
    """For each man, his steps of over 1 cm that go back on one as long in the tick before. Frames are ticks."""
    steps = np.diff(frames.position, axis=0)
    lengths = np.linalg.norm(steps, axis=2)
    back = (steps[1:] * steps[:-1]).sum(axis=2) < -0.5 * lengths[1:] * lengths[:-1]
    return (back & (np.minimum(lengths[1:], lengths[:-1]) > 0.01)).sum(axis=0)
