"""Placing sprites' cells on pages, a band at a time."""

import numpy as np

from warherd._characters.character import PAGE_WIDTH
from warherd._characters.model import Indices

# The baker draws one band of a page at once, which keeps its oversized targets small and each submission short.
BAND_HEIGHT = 256


def pack(sizes: Indices) -> Indices:
    """For each (width, height), its (band, x, y): shelves of like heights, each in the first band with room."""
    places = np.zeros((len(sizes), 3), np.int64)
    filled: list[int] = []
    band, x, y = 0, PAGE_WIDTH, 0
    for index in np.argsort(-sizes[:, 1], kind="stable").tolist():
        width, height = sizes[index].tolist()
        if x + width > PAGE_WIDTH:
            band = next((i for i, used in enumerate(filled) if used + height <= BAND_HEIGHT), len(filled))
            if band == len(filled):
                filled.append(0)
            x, y = 0, filled[band]
            filled[band] += height
        places[index] = band, x, y
        x += width
    return places
