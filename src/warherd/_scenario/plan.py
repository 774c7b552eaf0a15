"""A checked scenario with names resolved and decimals quantised. Positions are in 1/METRE m."""

from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from warherd._scenario.effects import Effect
from warherd._scenario.formations import Places, lay_out, scramble
from warherd._scenario.kinds import Kind
from warherd._schema.angles import Integers, rotate
from warherd._schema.enums import Formation, Order, Skill
from warherd._schema.scenery import FeatureType
from warherd._schema.units import METRE, TICKS_PER_SECOND

NEVER = 1 << 30  # a tick


def steps(metres: float) -> int:
    return round(metres * METRE)


def ticks(seconds: float) -> int:
    return round(seconds * TICKS_PER_SECOND)


class Test(IntEnum):
    """What a clause asks."""

    ALIVE_BELOW = 0
    DEAD = 1
    ROUTING = 2
    ENGAGED = 3
    INSIDE = 4
    AFTER = 5
    BROKEN = 6
    ALL = 7
    ANY = 8


@dataclass(frozen=True)
class Place:
    outline: tuple[tuple[int, int], ...]
    circle: tuple[int, int, int] | None  # x, y and radius
    is_rect: bool


@dataclass(frozen=True)
class Clause:
    """A condition, or a part of one."""

    test: Test
    ticks: int  # for which it must hold
    value: int = 0  # a share in 1/WHOLE, a tick, or whether it asks for true
    herd: int | None = None
    side: int | None = None
    place: Place | None = None
    parts: tuple[int, ...] = ()  # earlier clauses
    feature: str | None = None


@dataclass(frozen=True)
class Objective:
    side: int
    clause: int


@dataclass(frozen=True)
class OrderPlan:
    tick: int
    herd: int
    order: Order
    to: tuple[int, int] | None = None
    facing: int | None = None
    target: int | None = None
    formation: Formation | None = None
    width: int | None = None
    when: int | None = None  # a clause, from whose meeting `tick` counts


@dataclass(frozen=True)
class HerdPlan:
    name: str
    side: int
    team: int
    kind: int
    count: int
    at: tuple[int, int]
    facing: int
    formation: Formation
    width: int | None
    half_spacing: int
    radius: int
    arrives: int
    when: int | None = None  # a clause, from whose meeting `arrives` counts
    risen: bool = False  # it is not in the file: its rows are kept for enemies who are raised

    @property
    def known_arrival(self) -> int:
        return NEVER if self.risen or self.when is not None else self.arrives

    def places(self) -> Places:
        return lay_out(self.formation, self.count, self.width)

    def edges(self) -> Places:
        """Places whose positions bound those of all. A mob's men stand off theirs, so any may be outermost."""
        return lay_out(self.formation, self.count, self.width, edges_only=self.formation != Formation.MOB)

    def positions(self, places: Places) -> tuple[Integers, Integers]:
        forward, left = places.forward * self.half_spacing, places.left * self.half_spacing
        if self.formation == Formation.MOB:
            slack = max(0, self.half_spacing - self.radius)
            noise = scramble(np.arange(self.count) + (1 << 24))
            forward = forward + ((noise & 255) - 128) * slack // 129
            left = left + ((noise >> 8) - 128) * slack // 129
        x, y = rotate(forward, left, self.facing)
        return x + self.at[0], y + self.at[1]


@dataclass(frozen=True)
class Ramp:
    """Stairs rise evenly from `low` at the foot to `high` at the head, and are level beyond both."""

    foot: tuple[int, int]
    head: tuple[int, int]
    low: int
    high: int


@dataclass(frozen=True)
class FeaturePlan:
    type: FeatureType
    outline: tuple[tuple[int, int], ...]
    round: bool
    height: int = 0  # of a wall, rampart, gate or stairs
    is_work: bool = False  # a rampart, stairs, a gate, or a wall with health
    ramp: Ramp | None = None
    # The rest do not change the survey, so a sweep of them needs only one.
    name: str | None = field(default=None, compare=False)
    health: float | None = field(default=None, compare=False)  # of each section
    side: int | None = field(default=None, compare=False)
    owners: frozenset[int] = field(default=frozenset(), compare=False)  # the sides whose castle it is part of


@dataclass(frozen=True)
class Section:
    """The part of one of the works that is nearer to this heart than to its others."""

    feature: int
    heart: tuple[int, int]


@dataclass(frozen=True, eq=False)
class Relief:
    """A heightmap as it was read."""

    greys: NDArray[np.uint16]  # [row, column], south first
    unit: str  # as written, or as the file implies
    metres: float | None = None  # from black to white, where the file says
    holes: int = 0  # pixels that had no data
    doubt: str | None = None  # why the implied unit may be the wrong one


@dataclass(frozen=True, eq=False)
class GroundPlan:
    half_size: tuple[int, int]
    features: tuple[FeaturePlan, ...]
    greys: NDArray[np.uint16] | None  # [row, column], south to north
    height: int  # of white
    sections: tuple[Section, ...] = ()

    @cached_property
    def key(self) -> object:
        """Equal for equal ground, so that many battles share one survey of it."""
        image = None if self.greys is None else (self.greys.shape, self.greys.tobytes(), self.height)
        return (self.half_size, self.features, image) if self.features or image else None


@dataclass(frozen=True, eq=False)
class Plan:
    name: str
    seed: int
    time_limit: int
    ground: GroundPlan
    sides: tuple[str, ...]
    colors: tuple[str, ...]
    kinds: tuple[Kind, ...]  # those in use
    herds: tuple[HerdPlan, ...]  # the file's, and then the risen
    first_orders: tuple[OrderPlan, ...]  # one for each of the file's herds
    orders: tuple[OrderPlan, ...]  # by tick
    teams: tuple[str, ...]
    team_of: tuple[int, ...]  # for each side
    generals: tuple[Skill, ...]  # for each side
    effects: tuple[Effect, ...]  # those in use
    clauses: tuple[Clause, ...]
    objectives: tuple[Objective, ...]
    logs_deaths: bool = False  # it is the caller's choice, not the scenario's, and changes no battle

    @cached_property
    def with_death_log(self) -> "Plan":
        """One twin, since whatever is worked out from a plan is kept by its identity."""
        return replace(self, logs_deaths=True)

    @property
    def listed_herds(self) -> tuple[HerdPlan, ...]:
        """Those of the file."""
        return self.herds[: len(self.first_orders)]

    @cached_property
    def offsets(self) -> Integers:
        """Accumulated herd sizes: herd h holds the ids from offsets[h] up to offsets[h + 1]."""
        return np.cumsum([0, *(herd.count for herd in self.herds)])

    @cached_property
    def arrivals(self) -> Integers:
        """The tick of each herd's arrival, or NEVER if only the battle can tell."""
        return np.array([herd.known_arrival for herd in self.herds])

    @property
    def soldiers(self) -> int:
        """Rows, with those that are kept for the raised."""
        return int(self.offsets[-1])

    @property
    def listed_soldiers(self) -> int:
        return int(self.offsets[len(self.first_orders)])

    @cached_property
    def troops(self) -> tuple[tuple[int, int], ...]:
        """The pairs of side and kind in use, by which kills are counted."""
        return tuple(dict.fromkeys((herd.side, herd.kind) for herd in self.herds))
