"""How the teams and their objectives stand in a frame, as the window and the overlay both show it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from warherd._schema.frame import FEW_MEN, UNKNOWN_HEALTH, Frame
from warherd._schema.scenery import Scenery, lead_side
from warherd._schema.units import TICKS_PER_SECOND, WHOLE

Rgb = tuple[int, int, int]


@dataclass(frozen=True)
class SideStanding:
    name: str
    color: Rgb
    alive: int
    left: float  # of its bar
    room: float  # the share of its team's bar that is its own
    men: int | None = None  # at the start, if they are so few that its bar shows their health

    @property
    def figure(self) -> str:
        return _percent(self.left) if self.men and self.alive else f"{self.alive:,}"


@dataclass(frozen=True)
class TeamStanding:
    name: str
    color: Rgb
    sides: tuple[SideStanding, ...]

    @property
    def alive(self) -> int:
        return sum(side.alive for side in self.sides)

    @property
    def figures(self) -> tuple[str, ...]:
        """Ways to state its strength, from the fullest to the shortest."""
        men = [side.men or 0 for side in self.sides]
        if not (all(men) and self.alive):  # those who have fled, or are yet to come, have not lost their health
            return (f"{self.alive:,}",)
        health = _percent(sum(side.left * count for side, count in zip(self.sides, men, strict=True)) / sum(men))
        plainly = f"{health} health", health
        return plainly if sum(men) == 1 else (f"{self.alive} \u00b7 {health} health", *plainly)

    def figure_within(self, room: float, width_of: Callable[[str], float]) -> str:
        *fuller, shortest = self.figures
        return next((each for each in fuller if width_of(each) <= room), shortest)

    @property
    def is_one_side(self) -> bool:
        """Whether its name says all."""
        return [side.name for side in self.sides] == [self.name]


@dataclass(frozen=True)
class ObjectiveStanding:
    side: int
    text: str
    places: tuple[int, ...]
    timers: tuple[tuple[int, int], ...]  # ticks held, and needed

    @property
    def progress(self) -> float:
        return max((held / needed for held, needed in self.timers), default=0)

    @property
    def figure(self) -> str:
        return f"{self.timers[0][0] // TICKS_PER_SECOND:,} s" if len(self.timers) == 1 else ""


class Standings:
    def __init__(self, scenery: Scenery) -> None:
        self._scenery = scenery
        self._colors = {team: team_color(scenery, team) for team in scenery.teams}
        self._side_of = np.array([herd.side for herd in scenery.herds])
        sides = len(scenery.sides)
        listed = np.bincount(self._side_of, [0 if herd.risen else herd.count for herd in scenery.herds], sides)
        raisable = np.zeros(sides)
        np.maximum.at(raisable, self._side_of, [herd.count * herd.risen for herd in scenery.herds])
        # The living at which each side's bar is full. A handful who can raise a town get room to grow.
        self.full = np.maximum(listed, raisable).clip(1)
        self._is_few = (listed <= FEW_MEN) & (raisable == 0)

    def teams(self, frame: Frame) -> list[TeamStanding]:
        scenery, teams = self._scenery, []
        alive = np.bincount(self._side_of, frame.herds["alive"], len(self.full)).astype(int).tolist()
        health = frame.herds["health"]
        by_health = self._is_few & (np.bincount(self._side_of, health == UNKNOWN_HEALTH, len(self.full)) == 0)
        strength = np.where(by_health, np.bincount(self._side_of, health, len(self.full)) / WHOLE, alive)
        left = np.minimum(strength / self.full, 1).tolist()
        men = [int(full) if shown else None for full, shown in zip(self.full, by_health, strict=True)]
        for name, numbers in scenery.teams.items():
            # No ally's stretch is too short to see.
            rooms = np.maximum(self.full[numbers], self.full[numbers].sum() / 16)
            sides = tuple(
                SideStanding(scenery.sides[n].name, scenery.sides[n].color, alive[n], left[n], room, men[n])
                for n, room in zip(numbers, (rooms / rooms.sum()).tolist(), strict=True)
            )
            teams.append(TeamStanding(name, self._colors[name], sides))
        return teams

    def objectives(self, frame: Frame) -> list[ObjectiveStanding]:
        scenery, starts, objectives = self._scenery, iter(frame.held_since), []
        for each in scenery.objectives:
            since = list(islice(starts, len(each.timers))) or [0] * len(each.timers)
            timers = tuple(
                (min(frame.tick - start, needed) if start else 0, needed)
                for start, needed in zip(since, each.timers, strict=True)
            )
            text = f"{scenery.sides[each.side].name}: {each.text}"
            objectives.append(ObjectiveStanding(each.side, text, each.places, timers))
        return objectives


def _percent(share: float) -> str:
    """The living never have 0%, nor the wounded 100%."""
    return f"{max(math.floor(round(100 * share, 6)), 1)}%"


def team_color(scenery: Scenery, team: str) -> Rgb:
    colors = {scenery.sides[side].name: scenery.sides[side].color for side in scenery.teams[team]}
    return colors[lead_side(team, list(colors))]


def foremost(objectives: Sequence[ObjectiveStanding], most: int) -> list[ObjectiveStanding]:
    """Those that are furthest on, in their own order."""
    chosen = sorted(range(len(objectives)), key=lambda number: -objectives[number].progress)[:most]
    return [objectives[number] for number in sorted(chosen)]


def claimants(objectives: Sequence[ObjectiveStanding], place: int) -> tuple[list[int], bool]:
    """The sides in whose colours a place is outlined, and whether that is because their time is running."""
    naming = [each for each in objectives if place in each.places]
    # With several places or timers, a running one says nothing of this place.
    holding = [each for each in naming if each.progress and len(each.places) == len(each.timers) == 1]
    return list(dict.fromkeys(each.side for each in holding or naming)), bool(holding)
