"""The sides' strength, the clock and the result, drawn over a picture."""

import functools
import unicodedata
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from warherd._render.camera import Size
from warherd._schema.scenery import Scenery
from warherd._support.fonts import dejavu, further_fonts

# In pixels of a picture 800 high.
_CELL_WIDTH, _CELL_HEIGHT, _PADDING, _MARGIN, _CLOCK_WIDTH, _CAPTION_HEIGHT = 210, 34, 16, 14, 52, 30
_COLUMNS = 4
_OVERSAMPLING = 2
_INK, _FAINT_INK, _PANEL, _TROUGH = (255, 255, 255), (205, 210, 216), (14, 17, 22, 170), (90, 95, 104, 200)


class Overlay:
    def __init__(self, scenery: Scenery, size: Size) -> None:
        self._sides = scenery.sides
        # Pillow draws a text in one font.
        self._faces = [(side.name, file) for side in self._sides for file in further_fonts(side.name)[:1]]
        self._side_of = np.array([herd.side for herd in scenery.herds])
        self._starts = np.bincount(self._side_of, [herd.count for herd in scenery.herds], len(scenery.sides))
        self._columns = min(len(self._sides), _COLUMNS if size[0] > size[1] else _COLUMNS // 2)
        self._width = _PADDING + _CLOCK_WIDTH + self._columns * (_CELL_WIDTH + _PADDING)
        self._height = _PADDING + -(-len(self._sides) // self._columns) * _CELL_HEIGHT
        tallest = self._height + _CAPTION_HEIGHT + 2 * _MARGIN
        self._scale = min(max(min(size) / 800, 0.65), size[0] / (self._width + 2 * _MARGIN), size[1] / 2 / tallest)
        self._shown: object = None
        self._panel = Image.new("RGBA", (1, 1))

    def draw(self, picture: NDArray[np.uint8], herds: NDArray[Any], seconds: float, caption: str) -> NDArray[np.uint8]:
        if self._scale < 0.1:  # nothing could be read
            return picture
        alive = np.bincount(self._side_of, herds["alive"], len(self._sides)).astype(int).tolist()
        if self._shown != (shown := (alive, int(seconds + 1e-6), caption)):
            self._shown, self._panel = shown, self._painted(*shown)
        picture = picture if picture.flags.writeable else picture.copy()
        left, top = (picture.shape[1] - self._panel.width) // 2, round(_MARGIN * self._scale)
        under = picture[top : top + self._panel.height, left : left + self._panel.width]
        under[:] = np.asarray(Image.alpha_composite(Image.fromarray(under), self._panel))
        return picture

    def _painted(self, alive: list[int], seconds: int, caption: str) -> Image.Image:
        scale, top = self._scale * _OVERSAMPLING, _CAPTION_HEIGHT if caption else 0
        panel = Image.new("RGBA", (round(self._width * scale), round((top + self._height) * scale)))
        pen, pixels = ImageDraw.Draw(panel), max(2, round(15 * scale))

        def write(x: float, y: float, text: str, anchor: str, room: float, ink: tuple[int, int, int] = _INK) -> None:
            font = _font(next((file for name, file in self._faces if name in text), dejavu("Sans-Bold")), pixels)
            pen.text((x * scale, y * scale), _fitted(text, font, room * scale), ink, font, anchor)

        def bar(x: float, y: float, width: float, color: tuple[int, ...]) -> None:
            pen.rounded_rectangle([value * scale for value in (x, y, x + width, y + 7)], min(3, width) * scale, color)

        pen.rounded_rectangle((0, 0, panel.width - 1, panel.height - 1), 10 * scale, _PANEL)
        write(self._width / 2, 20, caption, "mm", self._width - 2 * _PADDING)
        clock = f"{seconds // 60}:{seconds % 60:02}"
        write((_PADDING + _CLOCK_WIDTH) / 2, top + self._height / 2, clock, "mm", _CLOCK_WIDTH + 8, _FAINT_INK)
        for number, (side, living) in enumerate(zip(self._sides, alive, strict=True)):
            row, column = divmod(number, self._columns)
            x, y = _PADDING + _CLOCK_WIDTH + column * (_CELL_WIDTH + _PADDING), top + row * _CELL_HEIGHT + 25
            write(x, y, side.name, "ls", _CELL_WIDTH - 90)
            write(x + _CELL_WIDTH, y, f"{living:,}", "rs", 100)
            bar(x, y + 7, _CELL_WIDTH, _TROUGH)
            if living > 0:
                bar(x, y + 7, _CELL_WIDTH * min(living / self._starts[number], 1), side.color)
        return panel.reduce(_OVERSAMPLING)


@functools.cache
def _font(file: Path, pixels: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(file, pixels)


def _fitted(text: str, font: ImageFont.FreeTypeFont, room: float) -> str:
    text = "".join(" " if unicodedata.category(letter) in ("Cc", "Cs") else letter for letter in text)
    while len(text) > 1 and font.getlength(text) > room:
        text = text[:-2] + "\u2026"
    return text
