"""Between sRGB bytes and linear light."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from warherd._schema.errors import InputError

_LEVELS = np.arange(256) / 255
_LINEAR = np.where(_LEVELS <= 0.04045, _LEVELS / 12.92, ((_LEVELS + 0.055) / 1.055) ** 2.4).astype(np.float32)
_BETWEEN_LEVELS = (_LINEAR[1:] + _LINEAR[:-1]) / 2


def to_linear(encoded: ArrayLike) -> NDArray[np.float32]:
    return np.asarray(_LINEAR[np.asarray(encoded)])


def to_srgb(linear: ArrayLike) -> NDArray[np.uint8]:
    return np.searchsorted(_BETWEEN_LEVELS, np.asarray(linear, np.float32)).astype(np.uint8)


def parse_color(text: str) -> tuple[int, int, int]:
    from PIL import ImageColor

    try:
        red, green, blue = (min(level, 255) for level in ImageColor.getrgb(text)[:3])
    except ValueError:
        raise InputError(f"{text!r} is not a colour; write it as in '#c0392b'") from None
    return red, green, blue
