"""How far a distant soldier's colours may lean toward his side's."""

import colorsys

import numpy as np
from numpy.typing import NDArray

from warherd._characters.colors import to_srgb

FULL_EMPHASIS = 0.6

_SHARES = np.linspace(-0.3, FULL_EMPHASIS, 37)
_FAR = _SHARES > 0.4 * FULL_EMPHASIS  # a dark figure is past any third colour before this
_SAME_HUE = 6 / 360
_NEAR_HUE = 25 / 360
_GREY = 0.16  # of saturation, under which no hue is seen


def most_emphasis(own: NDArray[np.float64], worn: NDArray[np.float64], side: NDArray[np.float64]) -> float:
    """Grey turns blue and orange turns red. But orange on its way to blue is purple, so there it stays orange.

    The share may be below 0, which takes back some of what he wears: far off, a sash is smeared over the whole body.
    Colours are linear: the mean of his own, the same with what he wears of his side's, and his side's.
    """
    colors = np.vstack([own, side, worn + np.outer(_SHARES, 0.8 * side - worn)])
    hues, saturations, _ = np.array([colorsys.rgb_to_hsv(*color) for color in to_srgb(colors) / 255]).T
    from_own, from_side = np.abs((hues[2:] - hues[:2, None] + 0.5) % 1 - 0.5)
    is_third_color = (saturations[2:] > _GREY) & (from_own > _NEAR_HUE) & (from_side > _NEAR_HUE)
    if saturations[0] < _GREY or not is_third_color[_FAR].any():
        return FULL_EMPHASIS
    is_himself = (from_own < _SAME_HUE) & (saturations[2:] > 0.8 * saturations[0])
    return float(_SHARES[is_himself].max() if is_himself.any() else _SHARES[from_own.argmin()])
