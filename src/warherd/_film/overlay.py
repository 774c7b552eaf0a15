"""The teams' strength, their objectives, the clock and the result, drawn over a picture."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from warherd._film.boundaries import Boundaries
from warherd._film.lettering import fitted, font_for, lay_over
from warherd._film.standings import ObjectiveStanding, Rgb, Standings, TeamStanding, foremost
from warherd._render import Camera, Ground
from warherd._render.camera import Size
from warherd._schema.frame import Frame
from warherd._schema.scenery import Scenery
from warherd._support.fonts import further_fonts

# In pixels of a picture 800 high.
_CELL_WIDTH, _CELL_HEIGHT, _PADDING, _MARGIN, _CLOCK_WIDTH, _CAPTION_HEIGHT = 210, 34, 16, 14, 52, 30
_ALLIES_HEIGHT, _OBJECTIVE_HEIGHT, _TIMER_WIDTH = 18, 21, 100
_COLUMNS = 4
_MOST_OBJECTIVES = _MOST_NAMED_ALLIES = 4
_OVERSAMPLING = 2
_INK, _FAINT_INK, _PANEL, _TROUGH = (255, 255, 255), (205, 210, 216), (14, 17, 22, 170), (90, 95, 104, 200)


@dataclass(frozen=True)
class _Pen:
    """It measures in pixels of a picture 800 high."""

    draw: ImageDraw.ImageDraw
    scale: float
    faces: Sequence[tuple[str, Path]]

    def write(self, x: float, y: float, text: str, anchor: str, room: float, ink: Rgb = _INK, size: int = 15) -> float:
        """Returns its width."""
        font = self._font(text, size)
        text = fitted(text, font, room * self.scale)
        self.draw.text((x * self.scale, y * self.scale), text, ink, font, anchor)
        return font.getlength(text) / self.scale

    def measure(self, text: str, size: int = 15) -> float:
        font = self._font(text, size)
        return font.getlength(fitted(text, font, math.inf)) / self.scale

    def _font(self, text: str, size: int) -> ImageFont.FreeTypeFont:
        file = next((file for name, file in self.faces if name in text), None)
        return font_for(file, max(2, round(size * self.scale)))

    def bar(self, x: float, y: float, width: float, color: tuple[int, ...]) -> None:
        box = [value * self.scale for value in (x, y, x + width, y + 7)]
        self.draw.rounded_rectangle(box, min(3, width) * self.scale, color)

    def meter(self, x: float, y: float, width: float, share: float, color: Rgb) -> None:
        self.bar(x, y, width, _TROUGH)
        if share > 0:
            self.bar(x, y, width * share, color)

    def dot(self, x: float, y: float, color: Rgb) -> None:
        self.draw.ellipse([value * self.scale for value in (x, y - 4, x + 8, y + 4)], color)


class Overlay:
    def __init__(self, scenery: Scenery, size: Size, ground: Ground) -> None:
        self._scenery, self._standings, self._boundaries = scenery, Standings(scenery), Boundaries(scenery, ground)
        # Pillow draws a text in one font.
        texts = (*(side.name for side in scenery.sides), *scenery.teams, *(each.text for each in scenery.objectives))
        self._faces = [(text, file) for text in dict.fromkeys(texts) for file in further_fonts(text)[:1]]
        teams, objectives = len(scenery.teams), min(len(scenery.objectives), _MOST_OBJECTIVES + 1)
        self._columns = min(max(teams, 2 * bool(objectives)), _COLUMNS if size[0] > size[1] else _COLUMNS // 2)
        self._width = _PADDING + _CLOCK_WIDTH + self._columns * (_CELL_WIDTH + _PADDING)
        self._row_height = _CELL_HEIGHT + _ALLIES_HEIGHT * any(side.team for side in scenery.sides)
        self._teams_height = _PADDING + -(-teams // self._columns) * self._row_height
        self._height = self._teams_height + (objectives and objectives * _OBJECTIVE_HEIGHT + 12)
        tallest = self._height + _CAPTION_HEIGHT + 2 * _MARGIN
        self._scale = min(max(min(size) / 800, 0.65), size[0] / (self._width + 2 * _MARGIN), size[1] / 2 / tallest)
        self._shown: object = None
        self._panel = Image.new("RGBA", (1, 1))

    def draw(
        self, picture: NDArray[np.uint8], frame: Frame, camera: Camera, seconds: float, caption: str
    ) -> NDArray[np.uint8]:
        if self._scale < 0.1:  # nothing could be read
            return picture
        objectives = self._standings.objectives(frame)
        if self._shown != (shown := (self._standings.teams(frame), objectives, int(seconds + 1e-6), caption)):
            self._shown, self._panel = shown, self._painted(*shown)
        picture = picture if picture.flags.writeable else picture.copy()
        self._boundaries.draw(picture, camera, objectives)
        lay_over(picture, self._panel, (picture.shape[1] - self._panel.width) // 2, round(_MARGIN * self._scale))
        return picture

    def _painted(
        self, teams: Sequence[TeamStanding], objectives: Sequence[ObjectiveStanding], seconds: int, caption: str
    ) -> Image.Image:
        scale, top = self._scale * _OVERSAMPLING, _CAPTION_HEIGHT if caption else 0
        panel = Image.new("RGBA", (round(self._width * scale), round((top + self._height) * scale)))
        pen = _Pen(ImageDraw.Draw(panel), scale, self._faces)
        pen.draw.rounded_rectangle((0, 0, panel.width - 1, panel.height - 1), 10 * scale, _PANEL)
        pen.write(self._width / 2, 20, caption, "mm", self._width - 2 * _PADDING)
        clock = f"{seconds // 60}:{seconds % 60:02}"
        pen.write(
            (_PADDING + _CLOCK_WIDTH) / 2, top + self._teams_height / 2, clock, "mm", _CLOCK_WIDTH + 8, _FAINT_INK
        )
        for number, team in enumerate(teams):
            row, column = divmod(number, self._columns)
            x = _PADDING + _CLOCK_WIDTH + column * (_CELL_WIDTH + _PADDING)
            _paint_team(pen, x, top + row * self._row_height + 25, team)
        if objectives:
            self._paint_objectives(pen, top + self._teams_height, objectives)
        return panel.reduce(_OVERSAMPLING)

    def _paint_objectives(self, pen: _Pen, y: float, objectives: Sequence[ObjectiveStanding]) -> None:
        right = self._width - _PADDING
        pen.draw.line([value * pen.scale for value in (_PADDING, y, right, y)], _TROUGH, max(1, round(pen.scale)))
        shown = foremost(objectives, _MOST_OBJECTIVES + (len(objectives) == _MOST_OBJECTIVES + 1))
        y += 5 + _OBJECTIVE_HEIGHT / 2
        for each in shown:
            color = self._scenery.sides[each.side].color
            end = right - (_TIMER_WIDTH + 8.0) * bool(each.timers)
            if each.figure:
                end -= 8 + pen.write(end, y, each.figure, "rm", 80, _FAINT_INK, 13)
            pen.dot(_PADDING, y, color)
            pen.write(_PADDING + 15, y, each.text, "lm", end - _PADDING - 15, size=13)
            for number, (held, needed) in enumerate(each.timers):
                pitch = (_TIMER_WIDTH + 3) / len(each.timers)
                pen.meter(right - _TIMER_WIDTH + number * pitch, y - 3.5, pitch - 3, held / needed, color)
            y += _OBJECTIVE_HEIGHT
        if more := len(objectives) - len(shown):
            pen.write(_PADDING + 15, y, f"and {more} more", "lm", _CELL_WIDTH, _FAINT_INK, 13)


def _paint_team(pen: _Pen, x: float, y: float, team: TeamStanding) -> None:
    room = _CELL_WIDTH - 8 - min(pen.measure(team.name), 0.45 * _CELL_WIDTH)
    used = pen.write(x + _CELL_WIDTH, y, team.figure_within(room, pen.measure), "rs", room)
    pen.write(x, y, team.name, "ls", _CELL_WIDTH - max(90, used + 8))
    start = x
    for side in team.sides:
        pitch = (_CELL_WIDTH + 3) * side.room
        pen.meter(start, y + 7, pitch - 3, side.left, side.color)
        start += pitch
    if team.is_one_side or len(team.sides) > _MOST_NAMED_ALLIES:
        return
    start = x
    for number, side in enumerate(team.sides):
        room = (x + _CELL_WIDTH - start) / (len(team.sides) - number)
        pen.dot(start, y + 26, side.color)
        label = f"{side.name} {side.figure}" if side.men else side.name
        start += 21 + pen.write(start + 12, y + 26, label, "lm", room - 21, _FAINT_INK, 12)
