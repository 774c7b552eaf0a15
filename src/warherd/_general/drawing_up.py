"""Standing a new army on the field: a line, shooters behind it, horse on the wings and a reserve."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from warherd._general.roles import Role, is_engine, role_of
from warherd._ground.survey import girth_of, survey_of
from warherd._scenario.formations import lay_out
from warherd._scenario.kinds import Kind
from warherd._scenario.plan import FeaturePlan, HerdPlan, Plan, steps
from warherd._schema.angles import Integers
from warherd._schema.enums import Formation
from warherd._schema.errors import InputError
from warherd._schema.limits import MAX_RANKS
from warherd._schema.units import METRE, TURN

Floats = NDArray[np.float64]

# In metres.
_GAP, _ROW_GAP, _WING_GAP = 3, 8, 12
_DISTANCES = 110, 250  # between the fronts: at least, and at most
_NEAREST_FOE = 25
_SHIFTS = np.array(sorted(np.ndindex(17, 17), key=lambda at: math.hypot(at[0] - 8, at[1] - 8))) - 8


@dataclass(frozen=True)
class Recruit:
    kind: Kind
    count: int
    width: int
    at: tuple[float, float] = (0, 0)
    facing: float = 0
    ladders: bool = False  # it needs them, and its kind has none

    @property
    def size(self) -> Floats:
        """Its depth and its frontage."""
        return np.asarray(3 * self.kind.stats.radius * np.array([-(-self.count // self.width), self.width]))


def draw_up(
    plan: Plan,
    herds: Sequence[tuple[Kind, int]],
    foes: Sequence[HerdPlan],
    staying: Sequence[HerdPlan],
    dice: random.Random,
    walls: Sequence[FeaturePlan] = (),
) -> list[Recruit]:
    """Out of bowshot in front of the foes or, where the ground does not allow that, nearer or on another side.

    `walls` are those that shelter the foes. It stands outside them.
    """
    present = [herd for herd in foes if herd.known_arrival == 0] or foes
    ahead = sum(herd.count * np.exp(2j * np.pi * herd.facing / TURN) for herd in present)
    kinds = (*(kind for kind, _ in herds), *(plan.kinds[herd.kind] for herd in foes))
    bowshot = max((kind.stats.ranged.range for kind in kinds if kind.stats.ranged and not is_engine(kind)), default=0)
    distance = min(max(bowshot + 20, _DISTANCES[0]), _DISTANCES[1])
    for turn in (0, 90, -90, 180):
        site = _Site(plan, present, staying, walls, round(math.degrees(np.angle(ahead))) + turn)
        frontage = float(site.foes[:, 3].max() - site.foes[:, 1].min())
        for squeeze in (1, 0.5):
            army = _order_of_battle(herds, min(frontage, site.room) * dice.uniform(0.9, 1.2), squeeze, dice)
            for share in (1, 0.7, 0.45):
                if placed := site.stand(army, share * distance):
                    return placed
    raise InputError("there is no room on this field for an army of that worth; leave more open ground before yours")


def _order_of_battle(
    herds: Sequence[tuple[Kind, int]], frontage: float, squeeze: float, dice: random.Random
) -> list[Recruit]:
    """Each `at` is behind the middle of the front, and to one side of it."""
    line, shooters, horse = (
        [herd for herd in herds if role_of(herd[0]) == role] for role in (Role.LINE, Role.SHOOTERS, Role.FLANKERS)
    )
    rams, line = ([herd for herd in line if is_engine(herd[0]) == each] for each in (True, False))
    dice.shuffle(line)
    reserve = [line.pop() for _ in range((len(line) + 2) // 5)]
    line[len(line) // 2 : len(line) // 2] = rams
    if not line:
        line, horse, shooters = (horse, [], shooters) if horse else (shooters, [], [])

    def formed(group: Sequence[tuple[Kind, int]], breadth: float) -> list[Recruit]:
        """`breadth` is 1 for a herd four times as wide as it is deep."""
        files = (min(max(round(2 * math.sqrt(count) * breadth * squeeze), 1), count, MAX_RANKS) for _, count in group)
        return [Recruit(kind, count, width) for (kind, count), width in zip(group, files, strict=True)]

    natural = sum(3 * kind.stats.radius * min(2 * math.sqrt(count), count) for kind, count in line)
    front = _row(formed(line, min(max(frontage / natural, 0.9), 1.6)), 0)
    army = list(front)
    for group, breadth in ((shooters, 1.3), (reserve, 1)):
        army += _row(formed(group, breadth), max(herd.at[0] + herd.size[0] / 2 for herd in army) + _ROW_GAP)
    reach = [max(abs(herd.at[1]) + herd.size[1] / 2 for herd in army) + _WING_GAP] * 2
    for number, herd in enumerate(formed(horse, 0.8), dice.randrange(2)):
        (depth, breadth), wing = herd.size, number % 2
        army.append(replace(herd, at=(_GAP + depth / 2, (reach[wing] + breadth / 2) * (2 * wing - 1))))
        reach[wing] += breadth + _GAP
    return army


def _row(herds: Sequence[Recruit], front: float) -> list[Recruit]:
    edges = np.cumsum([0, *(herd.size[1] + _GAP for herd in herds)])
    middles = (edges[:-1] + edges[1:] - edges[-1]) / 2
    return [replace(herd, at=(front + herd.size[0] / 2, at)) for herd, at in zip(herds, middles, strict=True)]


class _Site:
    """The ground in one direction from the foes. Its places are in metres that way, and to the left of it."""

    def __init__(
        self,
        plan: Plan,
        foes: Sequence[HerdPlan],
        staying: Sequence[HerdPlan],
        walls: Sequence[FeaturePlan],
        degrees: int,
    ) -> None:
        self._plan, self._degrees, self._is_siege = plan, degrees, bool(walls)
        east, north = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        self._axes = np.array([[east, north], [-north, east]])
        self._half = np.array(plan.ground.half_size) / METRE
        self.room = float(np.abs(self._axes[1]) @ self._half)  # half the field's breadth
        self.foes = np.array([*map(self._box_of, foes), *(self._box_round(np.array(each.outline)) for each in walls)])
        others = np.array([self._box_of(herd) for herd in staying]).reshape(-1, 4)
        works = [self._box_round(np.array(each.outline)) for each in plan.ground.features if each.is_work]
        others = np.concatenate([others, np.reshape(works, (-1, 4))])
        self._taken = np.concatenate([_grown(self.foes, _NEAREST_FOE), _grown(others, _GAP / 2)])
        self._foe = max(foes, key=lambda herd: herd.count)

    def stand(self, army: Sequence[Recruit], distance: float) -> list[Recruit] | None:
        """Each herd at its place, or as near as it fits."""
        middle = np.array([self.foes[:, 2].max() + distance, (self.foes[:, 1].min() + self.foes[:, 3].max()) / 2])
        wanted = middle + [herd.at for herd in army]
        corners = np.concatenate([self._corners(herd, at) for herd, at in zip(army, wanted, strict=True)])
        # Slide the whole army on to the field, if that does not bring it much nearer.
        beyond = np.maximum(corners.max(axis=0) + 1 - self._half, 0) - np.maximum(
            1 - self._half - corners.min(axis=0), 0
        )
        if (slide := self._axes @ -beyond)[0] < -0.3 * distance:
            return None
        taken, placed = self._taken, []
        for herd, at in zip(army, wanted + slide, strict=True):
            places = at + _SHIFTS * max(4, herd.size.max() / 5)
            boxes = np.concatenate([places - herd.size / 2, places + herd.size / 2], axis=1)
            overlaps = np.all((boxes[:, None, :2] < taken[:, 2:]) & (boxes[:, None, 2:] > taken[:, :2]), axis=2)
            place = next((place for place in places[~np.any(overlaps, axis=1)] if self._fits(herd, place)), None)
            if place is None:
                return None
            taken = np.vstack([taken, _grown(np.concatenate([place - herd.size / 2, place + herd.size / 2]), 1)])
            x, y = (place @ self._axes).tolist()
            placed.append(replace(herd, at=(x, y), facing=(self._degrees + 180) % 360))
        return placed

    def _box_of(self, herd: HerdPlan) -> Floats:
        return _grown(self._box_round(np.stack(herd.positions(herd.edges()), axis=1)), herd.radius / METRE)

    def _box_round(self, points: Integers) -> Floats:
        places = points / METRE @ self._axes.T
        return np.concatenate([places.min(axis=0), places.max(axis=0)])

    def _corners(self, herd: Recruit, at: Floats) -> Floats:
        return np.asarray((at + herd.size / 2 * [[-1, -1], [-1, 1], [1, 1], [1, -1]]) @ self._axes)

    def _fits(self, herd: Recruit, at: Floats) -> bool:
        """On the field, with every man on ground from which he can walk to the foes, unless they have walls."""
        if (np.abs(self._corners(herd, at)) > self._half).any():
            return False
        if self._plan.ground.key is None:
            return True
        ground = survey_of(self._plan.ground).map(girth_of(steps(herd.kind.stats.radius)))
        theirs = ground.region_at(*self._foe.positions(self._foe.edges()))
        places = lay_out(Formation.LINE, herd.count, herd.width)
        men = (at - np.stack([places.forward, places.left], axis=1) * 1.5 * herd.kind.stats.radius) @ self._axes
        regions = ground.region_at(*(men * METRE).astype(np.int64).T)
        return bool(regions.all() and (self._is_siege or not theirs.any() or np.isin(regions, theirs).all()))


def _grown(boxes: Floats, margin: float) -> Floats:
    return np.asarray(boxes + margin * np.array([-1, -1, 1, 1]))
