"""Mesh, skeleton and animations: what a glTF file and a built-in figure both load into.

Coordinates are glTF's: y is up, and the units are the author's.
"""

from collections.abc import Mapping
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
    two_sided: bool = False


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
    alias: str = ""  # its file's name, where that may say more than its own
    attached: bool = False  # it came from another file
    foreign: bool = False  # it was made for a humanoid of another build

    @property
    def moves(self) -> bool:
        """A character is often exported with a clip that only holds its T-pose, often for a frame or two."""
        return self.end - self.start > 0.05 and any(
            np.ptp(channel.values, axis=0).max() > 1e-4 for channel in self.channels
        )

    @property
    def start(self) -> float:
        return min((float(channel.times[0]) for channel in self.channels), default=0.0)

    @property
    def end(self) -> float:
        return max((float(channel.times[-1]) for channel in self.channels), default=0.0)


@dataclass(frozen=True)
class Vrm:
    """What an avatar's file declares."""

    version: int
    bones: Mapping[str, int]  # nodes, by names such as leftUpperArm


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
    vrm: Vrm | None = None
    warnings: tuple[str, ...] = ()  # of what was mended as it was read

    def lineage(self, part: Part) -> list[str]:
        """The names by which a part can be hidden: its own, and those of the nodes that it hangs from."""
        names = [part.name, *(self.nodes[node].name for node in self.ancestry(part.node))]
        return [name for name in names if name]

    def ancestry(self, node: int) -> list[int]:
        """A node, its parent, and so on up."""
        line = []
        while node >= 0:
            line.append(node)
            node = self.nodes[node].parent
        return line

    def movers(self) -> list[int]:
        """The nodes that can move the mesh. In a file of clips alone, any might."""
        if not self.parts:
            return list(range(len(self.nodes)))
        return sorted({node for joint in set(self.joint_nodes.tolist()) for node in self.ancestry(joint)})

    def below(self, node: int) -> NDArray[np.bool_]:
        """For each node, whether it is this one or hangs from it."""
        found = [index == node for index in range(len(self.nodes))]
        for index in range(node + 1, len(found)):
            found[index] = self.nodes[index].parent >= 0 and found[self.nodes[index].parent]
        return np.array(found)

    def owners(self) -> Indices:
        """For each vertex, in the order of the parts, the node that moves it most."""
        joints = [np.take_along_axis(part.joints, part.weights.argmax(1)[:, None], 1)[:, 0] for part in self.parts]
        return self.joint_nodes.take(np.concatenate([np.zeros(0, np.int64), *joints]))
