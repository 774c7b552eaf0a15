"""The herds as a general weighs them: what each is worth, and against whom."""

import math
import weakref
from dataclasses import dataclass, field

import numpy as np

from warherd._general.odds import blow_rate, shot_rate
from warherd._general.roles import Role, role_of
from warherd._general.spots import M, Spot, direction
from warherd._rules import constants as c
from warherd._rules.quantities import points
from warherd._scenario.kinds import Kind
from warherd._scenario.plan import Plan, steps
from warherd._state.records import Rows

EVEN = 100  # odds, and every other ratio, are in percent
_NEAREST = 8  # enemies whom a herd minds


class Arm:
    """A kind, in the numbers that he uses. Lengths are narrow, and times in seconds."""

    def __init__(self, kind: Kind) -> None:
        stats, bow = kind.stats, kind.stats.ranged
        self.kind, self.role = kind, role_of(kind)
        self.speed, self.health = steps(stats.speed) >> 8, points(stats.health)
        self.range, self.min_range = (steps(bow.range) >> 8, steps(bow.min_range) >> 8) if bow else (0, 0)
        self.strikes, self.braces, self.charges = blow_rate(kind) > 0, stats.brace > 0, stats.charge > 0
        self.hurts_friends = bool(bow and bow.splash and bow.splash.friendly_fire)
        self.shield = round(stats.shield)
        self._girth = steps(stats.radius) >> 8
        # A long weapon brings a second rank to bear.
        self._ranks = min(max(EVEN * (steps(stats.reach) >> 8) // (3 * self._girth), EVEN), 3 * EVEN // 2)
        toughness = self.health * EVEN // max(EVEN - round(stats.armor), 5)
        toughness = toughness * (EVEN + min(round(stats.morale or EVEN), EVEN)) // (2 * EVEN)
        self.melee_worth = math.isqrt(blow_rate(kind) * self._ranks // EVEN * toughness) + 1
        self.worth = max(self.melee_worth, math.isqrt(8 * shot_rate(kind) * toughness))
        self._odds: dict[Arm, int] = {}
        self._shots: dict[Arm, int] = {}

    def _cutting(self, other: "Arm") -> int:
        """The worth that a metre of his front destroys in a second."""
        return blow_rate(self.kind, other.kind) * self._ranks * other.worth * M // (other.health * self._girth) + 1

    def odds(self, other: "Arm") -> int:
        """How well he trades at blows, front to front."""
        if other not in self._odds:
            ours, theirs = self._cutting(other), Arm._cutting(other, self)
            self._odds[other] = min(max(math.isqrt(ours * EVEN**2 // theirs), EVEN // 5), 3 * EVEN)
        return self._odds[other]

    def shooting(self, other: "Arm") -> int:
        """The worth that he shoots down in a second, from the front."""
        if other not in self._shots:
            self._shots[other] = shot_rate(self.kind, other.kind) * other.worth // other.health
        return self._shots[other]


_arms: weakref.WeakKeyDictionary[Plan, list[Arm]] = weakref.WeakKeyDictionary()


@dataclass(eq=False, slots=True)
class Unit:
    """A herd with men on the field."""

    number: int
    side: int
    team: int
    arm: Arm
    role: Role
    alive: int
    spacing: int
    radius: int  # of its men, if they stood together
    worth: int
    at: Spot
    front: Spot
    spirit: int
    order: int
    target: int
    goal: Spot
    is_routing: bool
    is_engaged: bool
    is_shooting: bool
    has_shots: bool
    task: int
    near: list[tuple[int, "Unit"]] = field(default_factory=list)  # enemies who stand, nearest first, with their gaps

    @property
    def gap(self) -> int:
        return self.near[0][0] if self.near else c.FAR


def units_of(plan: Plan, view: Rows) -> list[Unit]:
    """With the enemies near each that a general leads."""
    if plan not in _arms:
        _arms[plan] = list(map(Arm, plan.kinds))
    arms, units, present = _arms[plan], [], np.flatnonzero(view["alive"])
    rows = view[present]
    columns = "alive", "health", "x", "y", "heading", "spirit", "order", "target", "goal_x", "goal_y", "routing"
    columns += "fighting", "shooting", "ammo", "task"
    for number, values in zip(present.tolist(), rows[list(columns)].tolist(), strict=True):
        alive, health, x, y, heading, spirit, order, target, to_x, to_y, routing, fighting, shooting, ammo, task = (
            values
        )
        herd = plan.herds[number]
        arm, spacing = arms[herd.kind], herd.half_spacing >> 7
        role = arm.role
        if role == Role.SHOOTERS and not ammo:
            role = Role.RESERVE if arm.strikes else Role.GUARDED
        worth = alive * (arm.worth if ammo else arm.melee_worth) * (arm.health + health) // (2 * arm.health)
        units.append(
            Unit(
                *(number, herd.side, herd.team, arm, role, alive, spacing, math.isqrt(alive * spacing**2) // 2, worth),
                *(Spot(x >> 8, y >> 8), direction(heading), spirit, order, target, Spot(to_x >> 8, to_y >> 8)),
                *(
                    routing != 0,
                    16 * fighting >= min(alive, 4 * math.isqrt(alive) + 12),
                    shooting != 0,
                    ammo != 0,
                    task,
                ),
            )
        )
    _find_neighbours(plan, units, rows)
    return units


def _find_neighbours(plan: Plan, units: list[Unit], rows: Rows) -> None:
    """Boxes overstate a slanting herd, and circles understate a long one, so a gap is the mean of both."""
    places = np.stack([rows[name] for name in ("x", "y", "west", "south", "east", "north")]).astype(np.int64) >> 8
    radii = np.array([unit.radius for unit in units])
    for team in sorted({plan.team_of[side] for side, skill in enumerate(plan.generals) if skill}):
        ours = [n for n, unit in enumerate(units) if unit.team == team and plan.generals[unit.side]]
        theirs = [n for n, unit in enumerate(units) if unit.team != team and not unit.is_routing]
        if not ours or not theirs:
            continue
        us, them = places[:, ours, None], places[:, None, theirs]
        apart = _lengths(np.maximum(np.maximum(us[2:4] - them[4:], them[2:4] - us[4:]), 0))
        gaps = (apart + np.maximum(_lengths(us[:2] - them[:2]) - radii[ours, None] - radii[theirs], 0)) // 2
        ranked = np.sort(gaps * len(units) + theirs, axis=1)[:, :_NEAREST]
        for n, keys in zip(ours, ranked.tolist(), strict=True):
            units[n].near = [(key // len(units), units[key % len(units)]) for key in keys]


def _lengths(offsets: Rows) -> Rows:
    """Exact: the squares fit a double, whose square root is rounded alike on every machine."""
    return np.sqrt(offsets[0] * offsets[0] + offsets[1] * offsets[1]).astype(np.int64)
