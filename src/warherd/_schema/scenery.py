"""What stays the same through a battle, as drawing needs it. Metres, seconds and degrees."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

BUILT_IN_FIGURES = ("swordsman", "spearman", "archer", "cavalry", "zombie", "giant")
CLIP_STATES = ("idle", "run", "attack", "death", "pain", "shoot")
FORWARD_AXES = ("+z", "-z", "+x", "-x")
MARKINGS = ("sash", "tint", "none")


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


@dataclass(frozen=True)
class ScenerySide:
    name: str
    color: tuple[int, int, int]  # sRGB


@dataclass(frozen=True)
class SceneryHerd:
    name: str
    side: int
    kind: int
    count: int


@dataclass(frozen=True)
class Feature:
    type: Literal["wall", "rock", "water", "forest"]
    outline: NDArray[np.float64]  # (n, 2), a closed polygon; rectangles and circles come as polygons too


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
