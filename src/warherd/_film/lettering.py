"""Writing on a picture, with Pillow."""

import functools
import unicodedata
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFont

from warherd._support.fonts import dejavu


@functools.cache
def font_for(file: Path | None, pixels: int) -> ImageFont.FreeTypeFont:
    """None is the usual face."""
    return ImageFont.truetype(file or dejavu("Sans-Bold"), pixels)


def fitted(text: str, font: ImageFont.FreeTypeFont, room: float) -> str:
    text = "".join(" " if unicodedata.category(letter) in ("Cc", "Cs") else letter for letter in text)
    while len(text) > 1 and (length := font.getlength(text)) > room:
        text = text[: max(0, min(len(text) - 2, int(1.5 * len(text) * room / length)))] + "\u2026"
    return text


def lay_over(picture: NDArray[np.uint8], layer: Image.Image, left: int, top: int) -> None:
    under = picture[top : top + layer.height, left : left + layer.width]
    under[:] = np.asarray(Image.alpha_composite(Image.fromarray(under), layer))
