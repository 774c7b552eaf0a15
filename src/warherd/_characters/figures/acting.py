"""Animating by controls: keyed curves, limbs that reach for targets, planted feet, and the model that results.

A control is three numbers: a place in metres, or angles as `rotation_from_angles` takes them.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from warherd._characters.character import Action
from warherd._characters.figures.sculpting import Sculpture, Vector
from warherd._characters.model import Animation, Channel, Floats, Model, Node
from warherd._characters.posing import hermite
from warherd._characters.transforms import affine, quaternion_from_rotation, unit

Pose = Mapping[str, Vector]
Key = tuple[float, Pose]
Curves = dict[str, Floats]  # each control at each of PHASES
Frames = dict[str, Floats]  # each bone's matrix at each of PHASES

PHASES = np.linspace(0, 1, 49)
GONE = 1e-3  # the scale of what is not to be seen

_TO_GLTF = np.array([(0.0, 1, 0), (0, 0, 1), (1, 0, 0)])


@dataclass(frozen=True)
class Act:
    action: Action
    name: str
    seconds: float
    curves: Curves
    strike: float = 0.5
    stride: float | None = None


def key(phase: float, **controls: Vector) -> Key:
    return phase, controls


def keyed(start: Pose, *keys: Key, returns: bool = True) -> Curves:
    """Each control passes smoothly through the keys that name it, and ends where it began if the clip `returns`."""
    if unknown := {name for _, controls in keys for name in controls} - start.keys():
        raise ValueError(f"unknown controls: {unknown}")
    curves = {}
    for name, value in start.items():
        stops = {0.0: value} | {phase: controls[name] for phase, controls in keys if name in controls}
        stops.setdefault(1.0, stops[0.0] if returns else stops[max(stops)])
        curves[name] = _monotone(np.array(sorted(stops)), np.array([stops[phase] for phase in sorted(stops)], float))
    return curves


def _monotone(phases: Floats, values: Floats) -> Floats:
    """A cubic that never overshoots, so a foot keyed twice in one spot stays there."""
    spans = np.diff(phases)[:, None]
    secants = np.diff(values, axis=0) / spans
    product, total = secants[1:] * secants[:-1], secants[1:] + secants[:-1]
    slopes = np.zeros_like(values)
    np.divide(2 * product, total, out=slopes[1:-1], where=product > 0)
    i = np.minimum(np.searchsorted(phases, PHASES, "right") - 1, len(spans) - 1)
    t = (PHASES - phases[i])[:, None] / spans[i]
    return hermite(values[i], slopes[i] * spans[i], values[i + 1], slopes[i + 1] * spans[i], t)


def wave(amplitude: Vector, peak: float = 0, cycles: int = 1) -> Floats:
    return np.outer(np.cos(2 * np.pi * cycles * (PHASES - peak)), amplitude)


def scaled(frame: Floats, scale: Floats) -> Floats:
    return affine(frame[:, :3, :3] * scale[:, None, :], frame[:, :3, 3])


def footfall(home: Vector, lands: float, duty: float, stride: float, lift: float, curl: float) -> tuple[Floats, Floats]:
    """A toe's places and the foot's angles. For `duty` of the cycle it moves back exactly as fast as the ground."""
    phase = (PHASES - lands) % 1
    swing = np.clip((phase - duty) / (1 - duty), 0, 1)
    reach = np.full_like(phase, stride * duty / 2)
    # It leaves and meets the ground still moving back, but slower than the ground, or it would overshoot its leg.
    drag = np.full_like(phase, -0.45 * stride * (1 - duty))
    x = np.where(phase < duty, reach - stride * phase, hermite(-reach, drag, reach, drag, swing))
    z = lift * np.sin(np.pi * swing**0.85) ** 0.9
    stages = np.array([0, 0.45 * duty, duty, duty + 0.25 * (1 - duty), duty + 0.8 * (1 - duty), 1])
    dip = np.interp(phase, stages, np.array([0, 0, 0.55, 1, -0.1, 0]) * curl)
    return home + np.column_stack([x, 0 * x, z]), np.outer(dip, (0, 1, 0))


def limb(root: Floats, target: Floats, bend: Floats, lengths: tuple[float, float], front: int) -> list[Floats]:
    """The frames of two bones that reach for a target, and of their end. A bone runs down its own z axis.

    The joint moves toward `bend`, which is the limb's front for a knee (`front` 1) and its back for an elbow (-1).
    """
    upper, lower = lengths
    along = unit(target - root)
    span = np.clip(np.linalg.norm(target - root, axis=-1, keepdims=True), 0.2 * upper, 0.9995 * (upper + lower))
    hinge = unit(np.cross(bend, along))
    foot = (span**2 + upper**2 - lower**2) / (2 * span)
    joint = root + along * foot + np.cross(along, hinge) * np.sqrt(np.maximum(upper**2 - foot**2, 0))
    end = root + along * span
    frames = []
    for start, stop in ((root, joint), (joint, end)):
        up = unit(start - stop)
        frames.append(affine(np.stack([np.cross(front * hinge, up), front * hinge, up], -1), start))
    return [*frames, affine(frames[1][..., :3, :3], end)]


def assemble(
    name: str,
    sculpture: Sculpture,
    bones: Mapping[str, Vector],
    solve: Callable[[Sculpture, Curves], Frames],
    acts: Sequence[Act],
    *,
    height: float,
    scale: float = 1,
) -> Model:
    """`bones` says where each stands as sculpted. They all hang from one root, as a baked control rig does."""
    level, whole = np.array([0.0, 0, 0, 1]), np.ones(3)
    nodes = [Node(name, -1, np.zeros(3), quaternion_from_rotation(_TO_GLTF), whole * scale)]
    nodes += [Node(bone, 0, np.array(at, float), level, whole) for bone, at in bones.items()]
    animations = []
    for act in acts:
        frames = solve(sculpture, act.curves)
        times = PHASES * act.seconds
        channels = []
        for node, bone in enumerate(bones, 1):
            linear = frames[bone][:, :3, :3]
            sizes = np.linalg.norm(linear, axis=1)
            channels += [
                Channel(node, "translation", times, frames[bone][:, :3, 3]),
                Channel(node, "rotation", times, quaternion_from_rotation(linear / sizes[:, None])),
                Channel(node, "scale", times, sizes),
            ]
        animations.append(
            Animation(act.name, tuple(channels), act.action, act.strike, act.stride and act.stride * scale)
        )
    inverse_binds = affine(np.eye(3), -np.array(list(bones.values()), float))
    parts = sculpture.parts({bone: index for index, bone in enumerate(bones)})
    return Model(name, tuple(nodes), np.arange(1, len(nodes)), inverse_binds, parts, tuple(animations), height * scale)
