"""Two armies of equal worth, fought out on paper from their stats. It knows of no effects, auras or raising."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from warherd._general.odds import blow_rate, shot_rate
from warherd._general.roles import Role, role_of
from warherd._scenario.kinds import Kind
from warherd._schema.units import HEALTH_POINT

Floats = NDArray[np.float64]

_HERDS = 4  # in an army's front
_STEP, _LONGEST = 2, 400  # seconds
_CHARGE_EVERY = 2  # seconds: those who are thrown back are ridden at again
_SKIRMISH_PACE, _SKIRMISH_SECONDS = 0.75, 90
_EXPOSED = 0.03  # of shooters, while they have a line before them


def _blows(kind: Kind, foe: Kind) -> float:
    mine, his = kind.stats, foe.stats
    impact = mine.charge * mine.mass * mine.speed * (not his.brace) + mine.brace * his.charge * his.mass * his.speed
    # Among smaller men, a blow finds all that it can cleave.
    crowding = mine.cleave / ((mine.cleave + 1) // 2) if his.radius < mine.radius else 1
    blows = crowding * blow_rate(kind, foe) / HEALTH_POINT + min(impact, his.health) / _CHARGE_EVERY
    return blows * (his.flank if role_of(kind) == Role.FLANKERS and not his.brace else 1)


def _shares(weights: Floats) -> Floats:
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


class _Armies:
    """Several at once. Tables are [army, kind], and rates [kind, foe's kind]."""

    def __init__(self, kinds: Sequence[Kind], worths: Floats, foes: Sequence[Kind]) -> None:
        stats = [kind.stats for kind in kinds]
        self.cost, self.health, self.radius, self.speed = (
            np.array([getattr(each, name) for each in stats], float) for name in ("cost", "health", "radius", "speed")
        )
        self.ranks = np.array([min(max(each.reach / (2.3 * each.radius), 0.5), 1.5) for each in stats])  # in reach
        self.men = np.maximum(worths / self.cost, 1e-9)
        self.lost = np.zeros_like(self.men)  # as a share of its health
        self.endurance = np.array([min((each.morale or 100) / 100, 1) for each in stats])
        self.exposure = np.array([_EXPOSED if role_of(kind) == Role.SHOOTERS else 1 for kind in kinds])
        self.blows = np.array([[_blows(kind, foe) for foe in foes] for kind in kinds])
        self.shots = np.array([[shot_rate(kind, foe) / HEALTH_POINT for foe in foes] for kind in kinds])
        self.range = np.array([each.ranged.range if each.ranged else 0 for each in stats])
        seconds = [each.ranged.interval * (each.ranged.ammo or math.inf) if each.ranged else 0 for each in stats]
        self.ammo = np.tile(np.array(seconds, float), (len(worths), 1))  # in seconds of shooting
        self.take_stock()

    def take_stock(self) -> None:
        self.left = np.maximum(1 - self.lost / self.endurance, 0)
        # Wounds are spread over those who fight, and nobody is the weaker for them.
        slack = np.minimum(np.sqrt(_HERDS / self.men), 0.5)
        self.standing = self.men * np.minimum((1 - self.lost) / (1 - slack), 1) * (self.left > 0) + 1e-12
        ground = self.standing * self.radius**2
        # Each kind's share of the front, and of the shots that come.
        self.front = _shares(ground * self.exposure)
        self.marks = _shares(self.standing * self.radius)
        self.frontage = 6 * np.sqrt(_HERDS * ground.sum(axis=1, keepdims=True))
        self.strength = (self.left * self.men) @ self.cost

    def pace(self, gap: Floats, seconds: int) -> Floats:
        """Toward the foe. Shooters with no line before them give ground, for as long as a field lets them."""
        ways = np.where((gap > self.range) | (self.ammo <= 0), 1, -_SKIRMISH_PACE * (seconds < _SKIRMISH_SECONDS))
        return np.asarray((self.front * self.speed * np.where(gap > 0, ways, 0)).sum(axis=1, keepdims=True))

    def strike(self, foes: "_Armies", gap: Floats) -> None:
        contact = np.minimum(self.frontage, foes.frontage) * (gap <= 0)
        # Men to a metre: more round a larger foe, and more if they reach past each other.
        room = ((foes.front @ foes.radius)[:, None] / self.radius) ** 0.25 * np.sqrt(self.ranks) / (2 * self.radius)
        fighting = np.minimum(self.standing, contact * self.front * room)
        is_shooting = (gap <= self.range) & (self.ammo > 0)
        self.ammo -= _STEP * is_shooting
        harm = fighting @ self.blows * foes.front + (self.standing - fighting) * is_shooting @ self.shots * foes.marks
        foes.lost = np.minimum(foes.lost + _STEP * harm / (foes.men * foes.health), 1)


def forecast(kinds: Sequence[Kind], worths: Floats, foes: Sequence[Kind], their_worths: Floats) -> Floats:
    """For each row of `worths`, what is spent on each kind: from 1, if that army wins unhurt, to -1."""
    ours, theirs = _Armies(kinds, worths, foes), _Armies(foes, np.tile(their_worths, (len(worths), 1)), kinds)
    gap = np.full((len(worths), 1), max(ours.range.max(), theirs.range.max()), float)
    for seconds in range(0, _LONGEST, _STEP):
        gap -= _STEP * (ours.pace(gap, seconds) + theirs.pace(gap, seconds))
        ours.strike(theirs, gap)
        theirs.strike(ours, gap)
        ours.take_stock()
        theirs.take_stock()
    return np.asarray((ours.strength - theirs.strength) / their_worths.sum())
