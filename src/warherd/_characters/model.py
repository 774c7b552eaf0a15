"""Mesh, skeleton and animations: what a glTF file and a built-in figure both load into.

Coordinates are glTF's: y is up, and the units are the author's.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from warherd._characters.character import Action

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]

REPEAT, CLAMP, MIRROR = range(3)


@dataclass(frozen=True)
class Node:
    name: str
    parent: int  # always an earlier node, or -1
    translation: Floats
    rotation: Floats  # x, y, z, w
    scale: Floats
    matrix: Floats | None = None  # stands in for the three above, unless they are animated


@dataclass(frozen=True)
class Texture:
    """An encoded image, left so until it is needed."""

    name: str
    content: bytes
    wrap: tuple[int, int] = (REPEAT, REPEAT)
    opaque: bool = True  # its alpha is to be ignored


@dataclass(frozen=True)
class Part:
    """Triangles of one material. A rigid part has one joint, which is its node."""

    name: str
    node: int
    positions: Floats  # (n, 3)
    normals: Floats | None
    colors: Floats  # (n, 4), linear; solid where alpha, times the texture's, is at least a half
    triangles: Indices  # (m, 3)
    joints: Indices  # (n, k), into the model's joints
    weights: Floats  # (n, k); each row sums to 1
    uv: Floats | None = None
    texture: Texture | None = None
    targets: Floats | None = None  # (morphs, n, 3)
    target_weights: Floats | None = None
    dyed: NDArray[np.bool_] | None = None  # the vertices that wear the side's colour, where the author says


@dataclass(frozen=True)
class Channel:
    node: int
    path: Literal["translation", "rotation", "scale", "weights"]
    times: Floats
    values: Floats  # (keys, width); for CUBICSPLINE (keys, 3, width): tangent in, value, tangent out
    interpolation: Literal["STEP", "LINEAR", "CUBICSPLINE"] = "LINEAR"


@dataclass(frozen=True)
class Animation:
    name: str
    channels: tuple[Channel, ...]
    # A built-in figure states these. For a file they are guessed and measured.
    action: Action | None = None
    strike: float | None = None
    stride: float | None = None

    @property
    def start(self) -> float:
        return min((float(channel.times[0]) for channel in self.channels), default=0.0)

    @property
    def end(self) -> float:
        return max((float(channel.times[-1]) for channel in self.channels), default=0.0)


@dataclass(frozen=True)
class Model:
    name: str  # for messages
    nodes: tuple[Node, ...]
    joint_nodes: Indices
    inverse_binds: Floats  # (joints, 4, 4)
    parts: tuple[Part, ...]
    animations: tuple[Animation, ...]
    # Set where the model is known to stand at its origin, in metres, with no root motion: it needs no fitting.
    height: float | None = None

    def lineage(self, part: Part) -> list[str]:
        """The names by which a part can be hidden: its own, and those of the nodes that it hangs from."""
        names, node = [part.name], part.node
        while node >= 0:
            names.append(self.nodes[node].name)
            node = self.nodes[node].parent
        return [name for name in names if name]
