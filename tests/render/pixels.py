"""Reading pictures."""

import numpy as np


def hue_mask(picture, color):
    """Pixels whose strong and weak channels are those of a saturated colour, however they are lit."""
    strong = np.array(color) > 0.1
    channels = picture[..., :3].astype(int)
    return channels[..., strong].min(axis=-1) > 2.2 * channels[..., ~strong].max(axis=-1) + 25


def silhouette(picture):
    return picture[..., :3].max(axis=-1) > 24


def overlap(one, other):
    return (one & other).sum() / (one | other).sum()


def centroid(mask):
    assert mask.any()
    return np.argwhere(mask).mean(axis=0)[::-1] + 0.5


def changed(one, other, by=12):
    return np.abs(one.astype(int) - other).max(axis=-1) > by
