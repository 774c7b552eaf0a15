"""What stays the same through a battle, as drawing needs it. Metres, seconds and degrees."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from warherd._schema.limits import WALL_HEIGHT

FeatureType = Literal["wall", "rock", "water", "forest", "rampart", "stairs", "gate"]
Weather = Literal["clear", "overcast", "fog", "rain", "snow"]
Soil = Literal["grass", "sand", "snow", "mud"]
SoundEvent = Literal["blow", "shot", "step", "death"]
BUILT_IN_FIGURES = ("swordsman", "spearman", "archer", "cavalry", "zombie", "giant", "catapult", "ram", "musketeer")
ENGINE_FIGURES = ("catapult", "ram")
CLIP_STATES = ("idle", "run", "attack", "death", "pain", "shoot")
FORWARD_AXES = ("+z", "-z", "+x", "-x")
MARKINGS = ("sash", "tint", "none")
LONGEST_AIM = 600  # letters in an objective's sentence
MOST_TIMERS = 4  # shown for one objective


def lead_side(team: str, sides: Sequence[str]) -> str:
    """The one whose colour a team wears. It does not go by numbers, which a sweep may vary."""
    return team if team in sides else sides[0]


@dataclass(frozen=True)
class ModelSpec:
    """Which figure a kind wears."""

    source: str | Path  # one of BUILT_IN_FIGURES, or a glTF file
    height: float | None = None  # None: the built-in figure's own, or 1.8 for a file
    forward: str | None = None  # one of FORWARD_AXES, in the file's coordinates. None: guessed from the file
    hide: tuple[str, ...] = ()
    clips: Mapping[str, tuple[str | int, ...]] = field(default_factory=dict)  # by CLIP_STATES; the rest are guessed
    animations: tuple[Path, ...] = ()  # further glTF files, whose clips it gains
    marking: str = "sash"  # one of MARKINGS


@dataclass(frozen=True)
class SceneryKind:
    name: str
    model: ModelSpec
    radius: float
    speed: float
    attack_interval: float
    shot_interval: float | None
    projectile: str = "arrow"
    arc: bool = False
    sounds: Mapping[str, tuple[Path, ...]] = field(default_factory=dict)  # WAV files, by SoundEvent


@dataclass(frozen=True)
class ScenerySide:
    name: str
    color: tuple[int, int, int]  # sRGB
    team: str | None = None  # None: its own name


@dataclass(frozen=True)
class SceneryHerd:
    name: str
    side: int
    kind: int
    count: int
    risen: bool = False  # it is of the raised: it starts with nobody, and `count` is only the rows kept for them


@dataclass(frozen=True)
class SceneryPlace:
    label: str  # empty if it is the only one
    outline: NDArray[np.float64]  # (n, 2), a closed polygon


@dataclass(frozen=True)
class SceneryObjective:
    side: int
    text: str  # as in "hold the circle for 60 s"
    places: tuple[int, ...] = ()
    timers: tuple[int, ...] = ()  # the ticks for which it, or a part of it, must hold


@dataclass(frozen=True)
class SceneryRamp:
    """Stairs rise evenly from `low` at the foot to their height at the head, and are level beyond both."""

    foot: tuple[float, float]
    head: tuple[float, float]
    low: float


@dataclass(frozen=True)
class Feature:
    """Where they overlap, a gate cuts through all else, and otherwise the higher rampart or stairs is on top."""

    type: FeatureType
    outline: NDArray[np.float64]  # (n, 2), a closed polygon; rectangles and circles come as polygons too
    height: float = WALL_HEIGHT  # of a wall, rampart, gate or stairs, above the ground at each spot
    side: int | None = None
    ramp: SceneryRamp | None = None


@dataclass(frozen=True)
class ScenerySection:
    """The part of a rampart, stairs, a gate or a wall with health that is nearer to this heart than to its others."""

    feature: int
    heart: tuple[float, float]
    breaks: bool


@dataclass(frozen=True)
class Scene:
    """The hour, the weather and the ground. They bear on no battle."""

    time_of_day: float | None = None  # hours. None: the afternoon sun
    weather: Weather = "clear"
    ground: Soil = "grass"
    blood: bool = False


@dataclass(frozen=True)
class Scenery:
    name: str
    size: tuple[float, float]
    # [row, column], south to north and west to east, with the outer samples on the field's edges. None: flat at 0.
    heights: NDArray[np.float32] | None
    features: tuple[Feature, ...]
    sides: tuple[ScenerySide, ...]
    kinds: tuple[SceneryKind, ...]  # only those in use
    herds: tuple[SceneryHerd, ...]
    tints: tuple[tuple[int, int, int], ...] = ()  # sRGB, of the effects that have a colour
    tint_names: tuple[str, ...] = ()  # of the same effects
    places: tuple[SceneryPlace, ...] = ()  # those that objectives name
    objectives: tuple[SceneryObjective, ...] = ()
    blasts: bool = False  # whether any kind can cause one
    sections: tuple[ScenerySection, ...] = ()
    scene: Scene = Scene()

    @cached_property
    def teams(self) -> dict[str, list[int]]:
        """The sides of each, by its name."""
        teams: dict[str, list[int]] = {}
        for number, side in enumerate(self.sides):
            teams.setdefault(side.team or side.name, []).append(number)
        return teams

    @cached_property
    def herd_teams(self) -> NDArray[np.intp]:
        """A number for each herd, which is equal for allies."""
        team_of = {side: team for team, sides in enumerate(self.teams.values()) for side in sides}
        return np.array([team_of[herd.side] for herd in self.herds], np.intp)

    def last_team_standing(self, herds: NDArray[Any]) -> int | None:
        """Of a frame's herds: the number of the only team with men who have not routed, if there is just one."""
        standing = np.unique(self.herd_teams[(herds["alive"] > 0) & (herds["routing"] == 0)])
        return int(standing[0]) if len(standing) == 1 else None
