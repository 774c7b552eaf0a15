"""Compares a picture with the one in `snapshots`, which WARHERD_UPDATE_SNAPSHOTS=1 replaces."""

import os
from pathlib import Path

import numpy as np
from PIL import Image

SNAPSHOTS = Path(__file__).with_name("snapshots")


def blocks(picture):
    """Means of 4 by 4 pixels, since drivers may differ on single pixels."""
    return picture.reshape(len(picture) // 4, 4, -1, 4, 3).mean(axis=(1, 3))


def assert_as_stored(drawn, name, folder, *, may_update=True):
    stored = SNAPSHOTS / f"{name}.png"
    if os.environ.get("WARHERD_UPDATE_SNAPSHOTS") == "1" and may_update:
        Image.fromarray(drawn).save(stored, optimize=True)
    Image.fromarray(drawn).save(folder / "drawn.png")
    difference = np.abs(blocks(drawn) - blocks(np.asarray(Image.open(stored))))
    assert difference.mean() < 1.5, f"see {folder / 'drawn.png'}"
    assert (difference.max(axis=2) > 16).mean() < 0.002, f"see {folder / 'drawn.png'}"
