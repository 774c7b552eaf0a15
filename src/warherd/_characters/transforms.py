"""Rotations and affine matrices, over any leading axes. Quaternions are x, y, z, w."""

import numpy as np
from numpy.typing import ArrayLike

from warherd._characters.model import Floats


def unit(vectors: ArrayLike) -> Floats:
    """Vectors of length one; a zero vector stays zero."""
    array = np.asarray(vectors, np.float64)
    return np.asarray(array / np.maximum(np.linalg.norm(array, axis=-1, keepdims=True), 1e-30))


def rotation_from_quaternion(quaternion: Floats) -> Floats:
    x, y, z, w = np.moveaxis(quaternion, -1, 0)
    entries = [
        *(1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)),
        *(2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)),
        *(2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)),
    ]
    return np.stack(entries, -1).reshape(*quaternion.shape[:-1], 3, 3)


def quaternion_from_rotation(rotation: Floats) -> Floats:
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = np.moveaxis(rotation, (-2, -1), (0, 1))
    # Each row is a multiple of the quaternion. The longest is the best conditioned.
    rows = [
        [1 + xx - yy - zz, xy + yx, xz + zx, zy - yz],
        [xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx],
        [xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy],
        [zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz],
    ]
    candidates = np.moveaxis(np.array(rows), (0, 1), (-2, -1))
    best = np.argmax(np.linalg.norm(candidates, axis=-1), -1)
    return unit(np.take_along_axis(candidates, best[..., None, None], -2)[..., 0, :])


def rotation_from_angles(angles: ArrayLike) -> Floats:
    """From degrees in figure space: a turn to the left, a dip of the nose, and a roll to the right."""
    radians = np.moveaxis(np.radians(np.asarray(angles, np.float64)), -1, 0)
    (cy, cp, cr), (sy, sp, sr) = np.cos(radians), np.sin(radians)
    entries = [
        *(cy * cp, cy * sp * sr - sy * cr, cy * sp * cr + sy * sr),
        *(sy * cp, sy * sp * sr + cy * cr, sy * sp * cr - cy * sr),
        *(-sp, cp * sr, cp * cr),
    ]
    return np.stack(entries, -1).reshape(*radians.shape[1:], 3, 3)


def rotation_between(start: Floats, end: Floats) -> Floats:
    """The least that turns one direction to another."""
    start, end = unit(start), unit(end)
    quaternion = np.append(np.cross(start, end), 1 + start @ end)
    if quaternion[3] < 1e-9:
        quaternion[:3] = np.cross(start, np.eye(3)[np.abs(start).argmin()])
    return rotation_from_quaternion(unit(quaternion))


def affine(linear: ArrayLike, translation: ArrayLike = (0, 0, 0)) -> Floats:
    block, offset = np.asarray(linear), np.asarray(translation)
    matrix = np.zeros((*np.broadcast_shapes(block.shape[:-2], offset.shape[:-1]), 4, 4))
    matrix[..., :3, :3], matrix[..., :3, 3], matrix[..., 3, 3] = block, offset, 1
    return matrix


def inverse(matrix: Floats) -> Floats:
    return np.asarray(np.linalg.inv(matrix), np.float64)


def moved(matrix: Floats, points: ArrayLike) -> Floats:
    """Points under affine matrices."""
    return np.asarray(rotated(matrix, points) + matrix[..., :3, 3])


def rotated(matrix: Floats, vectors: ArrayLike) -> Floats:
    return np.asarray((matrix[..., :3, :3] @ np.asarray(vectors, np.float64)[..., None])[..., 0])
