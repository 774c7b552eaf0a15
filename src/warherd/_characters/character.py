"""A character as drawing needs it: a skinned figure, and sprites of that same figure.

Figure space is in metres, with x ahead of him, y to his left, z up, and the origin on the ground between his feet.
Colours are linear. Everywhere, the albedo to light is `color + side * the side's colour`.
"""

from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._schema.frame import ODOMETER_METRE
from warherd._schema.layout import Layout

# WGSL that poses and paints a figure, for the baker and for near soldiers alike. Its head lists what it needs.
FIGURE_SHADER = Path(__file__).with_name("figure.wgsl")

PAGE_WIDTH = 2048
PAGE_HEIGHT = 1024
# Each sprite has a cell to itself whose edges are multiples of this, so three halvings never mix two sprites.
CELL_ALIGNMENT = 8

# The slowest and the fastest that a run is played, against the pace that it was made for.
_TEMPOS = (0.55, 3.0)


class Action(IntEnum):
    """What a clip shows. The first five are the values of `State`."""

    IDLE = 0
    RUN = 1
    ATTACK = 2
    DEATH = 3
    PAIN = 4
    SHOOT = 5


@dataclass(frozen=True)
class Clip:
    """One variant of an action, addressed by a phase from 0 to 1."""

    action: Action
    name: str
    seconds: float
    strike: float  # ATTACK and SHOOT: the phase at which the blow lands or the arrow leaves
    stride: float  # RUN: the metres that one cycle covers
    first_pose: int
    poses: int  # pose i is at phase i / (poses - 1)

    @property
    def loops(self) -> bool:
        return self.action not in (Action.DEATH, Action.PAIN)

    def stride_at(self, speed: float) -> float:
        """The stride for a kind of this speed. Feet slide a little rather than a run play in slow motion, or blur."""
        per_cycle = speed * self.seconds or self.stride
        return whole_stride(min(max(self.stride, per_cycle / _TEMPOS[1]), per_cycle / _TEMPOS[0]))


def whole_stride(stride: float) -> float:
    """The nearest that fits a lap of the odometer exactly, so that the legs do not jump when it wraps."""
    lap = 65_536 / ODOMETER_METRE
    return lap / max(1, round(lap / max(stride, 0.01)))


# The formats of the vertex attributes, in the order of `FigureVertex` in FIGURE_SHADER.
_ATTRIBUTES = (
    ("position", "<f4", 3, "float32x3"),
    ("normal", "<f4", 3, "float32x3"),
    ("color", "<f4", 4, "float32x4"),
    ("uv", "<f4", 2, "float32x2"),
    ("marking", "<f4", 2, "float32x2"),  # how far from the middle of the side's band, in half widths; tint elsewhere
    ("joints", "<u2", 4, "uint16x4"),
    ("weights", "<f4", 4, "float32x4"),
    ("links", "<i4", 2, "sint32x2"),  # his texture tile and its wrapping; his column of `morphs`. -1: none
)
VERTEX = np.dtype([(name, scalar, (count,)) for name, scalar, count, _ in _ATTRIBUTES])


def vertex_buffer_layout() -> dict[str, Any]:
    """How a render pipeline reads `Figure.vertices`."""
    offsets = np.cumsum([0] + [VERTEX[name].itemsize for name, *_ in _ATTRIBUTES])
    attributes = [
        {"format": attribute[3], "offset": int(offsets[location]), "shader_location": location}
        for location, attribute in enumerate(_ATTRIBUTES)
    ]
    return {"array_stride": VERTEX.itemsize, "step_mode": "vertex", "attributes": attributes}


@dataclass(frozen=True)
class Figure:
    """A mesh with its poses. Draw both faces of each triangle unless it is `closed`."""

    vertices: NDArray[Any]  # VERTEX
    triangles: NDArray[np.uint32]  # (n, 3), counter-clockwise from outside
    closed: bool
    texture: NDArray[np.uint8]  # (tiles * size, size, 4) sRGB: square tiles, one under another
    joints: NDArray[np.float32]  # (poses, joints, 3, 4), from a vertex's position to figure space
    morphs: NDArray[np.float32]  # (poses, morphed vertices, 4), added to a position first; often there are none
    clips: tuple[Clip, ...]  # sorted by action; every action has at least one
    height: float  # standing, without what he holds above his head
    footprint: tuple[float, float]  # half his length and half his width, standing: for a shadow
    bound: float  # no vertex of any pose is further than this from the origin

    @property
    def plain(self) -> bool:
        """Whether he has no texture and nothing cut away."""
        return bool((self.vertices["links"][:, 0] < 0).all() and (self.vertices["color"][:, 3] >= 0.5).all())

    def posed(self, pose: int) -> NDArray[np.float32]:
        """Every vertex's position in figure space."""
        return skinned(self.vertices, self.joints[pose], self.morphs[pose])


def skinned(vertices: NDArray[Any], joints: NDArray[Any], morphs: NDArray[Any]) -> NDArray[np.float32]:
    """What FIGURE_SHADER does to positions, for one pose."""
    points = np.ones((len(vertices), 4), np.float32)
    points[:, :3] = vertices["position"]
    column = vertices["links"][:, 1]
    points[column >= 0, :3] += morphs[column[column >= 0], :3]
    blended = vertices["weights"][:, None, :] @ joints.reshape(-1, 12)[vertices["joints"]]
    return np.asarray(np.einsum("vij,vj->vi", blended.reshape(-1, 3, 4), points), np.float32)


SPRITE = Layout(
    "Sprite",
    page="u32",
    x="u32",  # its opaque box on the page, in pixels from the top left
    y="u32",
    width="u32",
    height="u32",
    left="f32",  # the same box in metres from the figure's origin, along the camera's right and up
    right="f32",
    bottom="f32",
    top="f32",
    red="f32",  # means over what it covers
    green="f32",
    blue="f32",
    side="f32",
    area="f32",  # square metres covered
)


@dataclass(frozen=True)
class Atlas:
    """Orthographic pictures of a figure. Every channel is multiplied by coverage, so any filter leaves no halo."""

    # (pages, PAGE_HEIGHT, PAGE_WIDTH, 4), as rgba8unorm-srgb: colour, coverage.
    color: NDArray[np.uint8]
    # The same, as rgba8unorm: the normal in figure space (128 + 127 n), and the weight of the side's colour.
    surface: NDArray[np.uint8]
    sprites: NDArray[Any]  # SPRITE, by [frame, elevation, direction]
    elevations: tuple[float, ...]  # of the camera, in degrees above the horizon, rising
    # The first frame and the count, for each clip of the figure.
    # Frame i is at phase i / count where the clip loops, and at i / (count - 1) where it plays once.
    frames: tuple[tuple[int, int], ...]
    pixels_per_metre: float

    @property
    def directions(self) -> int:
        """Direction d is seen from a bearing of d / directions of a turn, counter-clockwise from his heading."""
        return int(self.sprites.shape[2])


@dataclass(frozen=True)
class Character:
    figure: Figure
    atlas: Atlas
