"""The herds as a general weighs them: what each is worth, and against whom."""

import math
import weakref
from collections import namedtuple
from typing import Any

import numpy as np

from warherd._general.odds import blow_rate, breaking_rates, shot_rate
from warherd._general.roles import Role, breaks_walls, is_engine, role_of
from warherd._general.spots import M, Spot, direction
from warherd._rules import constants as c
from warherd._rules.charts import AT_A_SECTION
from warherd._rules.quantities import points
from warherd._scenario.kinds import Kind
from warherd._scenario.plan import HerdPlan, Plan, steps
from warherd._schema.enums import Task
from warherd._state.herd_view import VIEW
from warherd._state.records import Rows

EVEN = 100  # odds, and every other ratio, are in percent
_AT_BLOWS = Task.FIGHT, Task.GIVE_GROUND
_NEAREST = 8  # enemies, and as many friends, whom a herd minds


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
        self.climbs, self.arcs = stats.climbs > 0, bool(bow and bow.arc)
        self.breaks, self.is_engine, self.breaking = breaks_walls(kind), is_engine(kind), breaking_rates(kind)
        self.mans_walls = self._girth <= M // 2 and self.role != Role.FLANKERS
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


_Seen = namedtuple("_Seen", VIEW.names or ())  # type: ignore[misc]


class Unit:
    """A herd with men on the field."""

    def __init__(self, number: int, herd: HerdPlan, arm: Arm, seen: Any) -> None:
        self.number, self.side, self.team, self.arm = number, herd.side, herd.team, arm
        self.herd = herd
        self.alive: int = seen.alive
        self.spacing = herd.half_spacing >> 7
        self.files = min(herd.width or math.isqrt(4 * self.alive - 1) + 1, self.alive)
        self.radius = math.isqrt(self.alive * self.spacing**2) // 2  # of its men, if they stood together
        self.at, self.goal = Spot(seen.x >> 8, seen.y >> 8), Spot(seen.goal_x >> 8, seen.goal_y >> 8)
        self.breadth: int = max(seen.east - seen.west, seen.north - seen.south) >> 8
        self.front = self.goal_front = direction(seen.heading)
        self.spirit: int = seen.spirit
        self.order: int = seen.order
        self.target: int = seen.target
        self.task: int = seen.task
        self.is_routing, self.is_shooting, self.has_shots = bool(seen.routing), bool(seen.shooting), bool(seen.ammo)
        # A few men at blows do not tie down a herd, though they keep it in a fight that it has begun.
        enough = 1 if self.task in _AT_BLOWS else min(self.alive, 4 * math.isqrt(self.alive) + 12)
        self.is_engaged = bool(16 * seen.fighting >= enough)
        self.role = arm.role
        if arm.role == Role.SHOOTERS and not self.has_shots:
            self.role = Role.RESERVE if arm.strikes else Role.GUARDED
        elif arm.is_engine and arm.role == Role.LINE:
            self.role = Role.RESERVE
        each = arm.worth if self.has_shots else arm.melee_worth
        self.worth: int = self.alive * each * (arm.health + seen.health) // (2 * arm.health)
        # For those that a general leads: who stands near, the nearest first, with the gap to each.
        self.near: list[tuple[int, Unit]] = []
        self.near_friends: list[tuple[int, Unit]] = []

    def breaking(self) -> int:
        """What it does in a second to one section of a wall."""
        blows, shots = self.arm.breaking
        return max(min(self.alive, AT_A_SECTION) * blows, self.alive * shots * self.has_shots)

    @property
    def gap(self) -> int:
        return self.near[0][0]

    @property
    def nearest(self) -> "Unit":
        return self.near[0][1]


def units_of(plan: Plan, view: Rows) -> list[Unit]:
    if plan not in _arms:
        _arms[plan] = list(map(Arm, plan.kinds))
    arms, herds, present = _arms[plan], plan.herds, np.flatnonzero(view["alive"])
    rows = view[present]
    seen = zip(present.tolist(), map(_Seen._make, rows.tolist()), strict=True)
    units = [Unit(number, herds[number], arms[herds[number].kind], row) for number, row in seen]
    if led := [n for n, unit in enumerate(units) if plan.generals[unit.side] and not unit.is_routing]:
        _find_neighbours(units, led, rows)
    return units


def _find_neighbours(units: list[Unit], led: list[int], rows: Rows) -> None:
    """Boxes overstate a slanting herd, and circles understate a long one, so a gap is the mean of both."""
    them = np.array([rows[name] for name in ("x", "y", "west", "south", "east", "north")], np.int64)[:, None] >> 8
    us = them[:, 0, led, None]
    radii, teams, standing = np.array([(unit.radius, unit.team, not unit.is_routing) for unit in units]).T
    apart = _lengths(np.maximum(np.maximum(us[2:4] - them[4:], them[2:4] - us[4:]), 0))
    gaps = (apart + np.maximum(_lengths(us[:2] - them[:2]) - radii[led, None] - radii, 0)) // 2
    count = len(units)
    keys, is_friend, nobody = gaps * count + np.arange(count), teams[led, None] == teams, c.FAR * count
    keys[:, standing == 0] = keys[range(len(led)), led] = nobody
    ranked = np.sort([np.where(is_friend, nobody, keys), np.where(is_friend, keys, nobody)])[..., :_NEAREST].tolist()
    for n, enemies, friends in zip(led, *ranked, strict=True):
        units[n].near = [(key // count, units[key % count]) for key in enemies if key != nobody]
        units[n].near_friends = [(key // count, units[key % count]) for key in friends if key != nobody]


def _lengths(offsets: Rows) -> Rows:
    """The squares fit a double exactly, and its square root is rounded alike on every machine."""
    return np.asarray(np.sqrt(offsets[0] * offsets[0] + offsets[1] * offsets[1]).astype(np.int64))
