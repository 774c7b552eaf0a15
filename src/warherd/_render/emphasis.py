"""How far a distant soldier's colours may lean toward his side's."""

import colorsys

import numpy as np
from numpy.typing import NDArray

from warherd._characters.colors import to_srgb

FULL_EMPHASIS = 0.6
KEPT_APART = -1.0  # in place of a share: each pixel has his own colour or his side's, and never a blend

_SHARES = np.linspace(0.4, 1, 15) * FULL_EMPHASIS  # a dark figure is past any third colour before these
_NEAR_HUE = 25 / 360
_GREY = 0.16  # of saturation, under which no hue is seen
_TINTED, _DYED = 0.13, 0.85  # the weight of the side's colour on a bright model, outside its sash and within it


def sash_share(side: float) -> float:
    """How much of a figure is sash, from the mean weight of his side's colour; or enough to tell the sides apart."""
    return max(float(np.interp(side, (_TINTED, _DYED), (0, 1))), 0.15)


def most_emphasis(own: NDArray[np.float64], worn: NDArray[np.float64], side: NDArray[np.float64]) -> float:
    """Grey turns blue and orange turns red. But orange on its way to blue is purple, so those two are KEPT_APART.

    Colours are linear: the mean of his own, the same with what he wears of his side's, and his side's.
    """
    colors = np.vstack([own, side, worn + np.outer(_SHARES, 0.8 * side - worn)])
    hues, saturations, _ = np.array([colorsys.rgb_to_hsv(*color) for color in to_srgb(colors) / 255]).T
    from_own, from_side = np.abs((hues[2:] - hues[:2, None] + 0.5) % 1 - 0.5)
    is_third_color = (saturations[2:] > _GREY) & (from_own > _NEAR_HUE) & (from_side > _NEAR_HUE)
    return KEPT_APART if saturations[0] >= _GREY and is_third_color.any() else FULL_EMPHASIS
