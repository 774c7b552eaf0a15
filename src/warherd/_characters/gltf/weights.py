"""Skin weights as exporters leave them, made fit to use."""

import numpy as np

from warherd._characters.model import Floats

_MOST_COMPARISONS = 20_000_000
_ROWS_AT_ONCE = 256


def mended(positions: Floats, joints: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Joints, and weights that sum to one. A vertex with nothing but NaN moves as the nearest sound one does."""
    finite = np.isfinite(weights)
    joints, weights = joints.copy(), np.where(finite, np.maximum(weights, 0), 0)
    is_sound = weights.sum(1) > 0
    sound, lost = np.flatnonzero(is_sound), np.flatnonzero(~is_sound & ~finite.all(1))
    if len(sound) and len(lost):
        sound = sound[:: len(sound) * len(lost) // _MOST_COMPARISONS + 1]
        for rows in np.array_split(lost, len(lost) // _ROWS_AT_ONCE + 1):
            squares = sum(np.subtract.outer(axis[rows], axis[sound]) ** 2 for axis in positions.T)
            nearest = sound[np.argmin(squares, 1)]
            joints[rows], weights[rows] = joints[nearest], weights[nearest]
    weights[weights.sum(1) == 0, 0] = 1
    # Unused slots often hold junk.
    return np.where(weights > 0, joints, 0), weights / weights.sum(1, keepdims=True)
