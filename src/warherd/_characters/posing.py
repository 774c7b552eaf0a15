"""Playing a model's animations: joint matrices, morph weights and vertices at given times."""

import numpy as np

from warherd._characters.model import Animation, Channel, Floats, Model, Part
from warherd._characters.transforms import affine, moved, rotation_from_quaternion, unit
from warherd._schema.errors import InputError

# Beyond this, squares of coordinates overflow the GPU's floats.
_LARGEST = 1e15


def sample(channel: Channel, times: Floats) -> Floats:
    """A channel's value at each time. The first key holds before it, and the last after."""
    keys = channel.times
    before = np.clip(np.searchsorted(keys, times, "right") - 1, 0, len(keys) - 1)
    after = np.minimum(before + 1, len(keys) - 1)
    span = (keys[after] - keys[before])[:, None]
    t = np.clip((times - keys[before])[:, None] / np.where(span > 0, span, np.inf), 0, 1)
    first, second = channel.values[before], channel.values[after]
    if channel.interpolation == "STEP":
        return first
    if channel.interpolation == "CUBICSPLINE":
        value = hermite(first[:, 1], first[:, 2] * span, second[:, 1], second[:, 0] * span, t)
        return unit(value) if channel.path == "rotation" else value
    if channel.path == "rotation":
        return _slerp(first, second, t)
    return np.asarray(first + (second - first) * t)


def hermite(start: Floats, start_slope: Floats, end: Floats, end_slope: Floats, t: Floats) -> Floats:
    ease = t * t * (3 - 2 * t)
    return start + (end - start) * ease + t * (1 - t) * ((1 - t) * start_slope - t * end_slope)


def _slerp(first: Floats, second: Floats, t: Floats) -> Floats:
    cosine = np.sum(first * second, -1, keepdims=True)
    angle = np.maximum(np.arccos(np.minimum(np.abs(cosine), 1)), 1e-6)
    shares = np.sin((1 - t) * angle) / np.sin(angle), np.sin(t * angle) / np.sin(angle)
    return np.asarray(first * shares[0] + np.where(cosine < 0, -second, second) * shares[1])


def node_matrices(model: Model, animation: Animation | None, times: Floats) -> Floats:
    """(times, nodes, 4, 4), from each node to the scene. No animation gives the rest pose."""
    tracks = {(channel.node, channel.path): channel for channel in animation.channels} if animation else {}
    world = np.empty((len(model.nodes), len(times), 4, 4))
    with np.errstate(all="ignore"):
        for index, node in enumerate(model.nodes):
            channels = tracks.get((index, "translation")), tracks.get((index, "rotation")), tracks.get((index, "scale"))
            if node.matrix is not None and not any(channels):
                local = node.matrix
            else:
                translation, rotation, scale = (
                    sample(channel, times) if channel else rest
                    for channel, rest in zip(channels, (node.translation, node.rotation, node.scale), strict=True)
                )
                local = affine(rotation_from_quaternion(rotation) * scale[..., None, :], translation)
            world[index] = local if node.parent < 0 else world[node.parent] @ local
    return _checked(model, world.swapaxes(0, 1))


def rest_matrices(model: Model) -> Floats:
    return np.asarray(node_matrices(model, None, np.zeros(1))[0])


def joint_matrices(model: Model, animation: Animation | None, times: Floats) -> Floats:
    """(times, joints, 4, 4), from a part's positions to the scene."""
    return _checked(model, node_matrices(model, animation, times)[:, model.joint_nodes] @ model.inverse_binds)


def _checked(model: Model, matrices: Floats) -> Floats:
    if not np.all(np.abs(matrices) < _LARGEST):
        raise InputError(f"{model.name}: the transforms of its nodes are too large to compute")
    return matrices


def morph_weights(part: Part, animation: Animation | None, times: Floats) -> Floats:
    """(times, morphs), for a part that has them."""
    assert part.target_weights is not None
    for channel in animation.channels if animation else ():
        if channel.node == part.node and channel.path == "weights":
            return sample(channel, times)
    return np.tile(part.target_weights, (len(times), 1))


def posed_parts(model: Model, animation: Animation | None, time: float) -> list[Floats]:
    """Where each part's vertices are in the scene."""
    return [track[0] for track in part_tracks(model, animation, np.array([time]))]


def part_tracks(model: Model, animation: Animation | None, times: Floats) -> list[Floats]:
    """For each part, (times, vertices, 3)."""
    matrices = joint_matrices(model, animation, times)
    posed = []
    for part in model.parts:
        points = part.positions
        if part.targets is not None:
            points = points + np.tensordot(morph_weights(part, animation, times), part.targets, 1)
        influences = zip(part.joints.T, part.weights.T, strict=True)
        posed.append(
            np.sum([moved(matrices[:, joints], points) * weights[:, None] for joints, weights in influences], 0)
        )
    return posed
