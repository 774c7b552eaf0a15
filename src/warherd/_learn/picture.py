"""A world seen from above. It needs no graphics adapter, which a machine for training may lack."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from warherd._battle.result import Result, headline_of
from warherd._rules import constants as c
from warherd._rules.layouts import LOOK
from warherd._scenario.scenario import Scenario, compiled_of
from warherd._schema.scenery import Scenery
from warherd._state.records import is_standing
from warherd._state.state import WorldState
from warherd._support.fonts import dejavu

WIDTH, HEIGHT = 640, 480
_BAR = 24  # pixels, for the caption
_FINER = 2  # it is drawn so many times larger, for smooth edges
_DARK, _GRASS, _CHALK = (28, 30, 34), (164, 186, 128), (245, 242, 230)
_RUBBLE = (190, 184, 140)
# Each is drawn over those before it.
_FEATURES = {
    "forest": (92, 132, 84),
    "water": (128, 176, 208),
    "rock": (122, 118, 112),
    "wall": (78, 74, 70),
    "stairs": (206, 202, 194),
    "rampart": (146, 140, 130),
    "gate": (124, 82, 44),
}


class Painter:
    def __init__(self) -> None:
        self._ground: tuple[Scenery, list[int], Image.Image] | None = None  # the last that was drawn

    def paint(self, scenario: Scenario, state: WorldState, result: Result | None) -> NDArray[np.uint8]:
        compiled = compiled_of(scenario)
        scenery, bodies = compiled.scenery, state.bodies
        broken = np.flatnonzero(state.sections["broken_at"]).tolist() if scenery.sections else []
        if not self._ground or self._ground[0] is not scenery or self._ground[1] != broken:
            self._ground = scenery, broken, _ground_of(scenery, broken)
        pixels, is_alive = np.array(self._ground[2]), is_standing(bodies)
        is_dead = LOOK.read(bodies["look"], "state") == c.DEATH
        spots = _pixels_of(scenery, np.stack([bodies["x"], bodies["y"]], axis=1) / c.METRE)
        sides = np.array([herd.side for herd in scenery.herds])[bodies["herd"]]
        metres = np.array([scenery.kinds[herd.kind].radius for herd in scenery.herds])
        radii = np.maximum(np.rint(metres * _scale_of(scenery)), _FINER).astype(int)[bodies["herd"]]
        colors = np.array([side.color for side in scenery.sides])[sides]
        colors = np.where(LOOK.read(bodies["look"], "routing")[:, None], (colors + _CHALK) // 2, colors)
        for men, shades in ((is_dead, (colors + np.multiply(_GRASS, 2)) // 4), (is_alive, colors)):
            for radius in np.unique(radii[men]).tolist():
                some = men & (radii == radius)
                _stamp(pixels, spots[some], radius, shades[some])

        image = Image.fromarray(pixels).reduce(_FINER)
        counts = np.bincount(sides[is_alive], minlength=len(scenery.sides))
        words = [f"{side.name} {count:,}" for side, count in zip(scenery.sides, counts, strict=True)]
        caption = "    ".join([headline_of(result) if result else f"{state.tick / c.SECOND:.1f} s", *words])
        ImageDraw.Draw(image).text((8, _BAR // 2), caption, _CHALK, ImageFont.truetype(dejavu(), 14), "lm")
        return np.array(image)


def _scale_of(scenery: Scenery) -> float:
    return _FINER * min(WIDTH / scenery.size[0], (HEIGHT - _BAR) / scenery.size[1])


def _pixels_of(scenery: Scenery, metres: NDArray[np.floating]) -> NDArray[np.int64]:
    centre = _FINER * WIDTH / 2, _FINER * (HEIGHT + _BAR) / 2
    return np.asarray(np.rint(metres * _scale_of(scenery) * [1, -1] + centre), np.int64)


def _ground_of(scenery: Scenery, broken: list[int]) -> Image.Image:
    image = Image.new("RGB", (_FINER * WIDTH, _FINER * HEIGHT), _DARK)
    (left, top), (right, bottom) = _pixels_of(scenery, np.array([[-0.5, 0.5], [0.5, -0.5]]) * scenery.size).tolist()
    size = max(right - left, 1), max(bottom - top, 1)
    field = Image.new("RGB", size, _GRASS)
    if scenery.heights is not None:
        heights = np.array(Image.fromarray(scenery.heights[::-1].astype(np.float32)).resize(size))
        light = 0.8 + 0.4 * (heights - heights.min()) / max(np.ptp(heights), 1)
        field = Image.fromarray((light[..., None] * _GRASS).astype(np.uint8))
    draw = ImageDraw.Draw(field)
    for number, feature in sorted(enumerate(scenery.features), key=lambda each: list(_FEATURES).index(each[1].type)):
        corners = (_pixels_of(scenery, feature.outline) - [left, top]).ravel().tolist()
        draw.polygon(corners, _FEATURES[feature.type])
        own = [index for index, section in enumerate(scenery.sections) if section.feature == number]
        if (is_broken := np.isin(own, broken)).any():
            mask = Image.new("1", size)
            ImageDraw.Draw(mask).polygon(corners, 1)
            covered = np.argwhere(np.asarray(mask))[:, ::-1]
            hearts = _pixels_of(scenery, np.array([scenery.sections[index].heart for index in own])) - [left, top]
            nearest = np.argmin([((covered - heart) ** 2).sum(axis=1) for heart in hearts], axis=0)
            draw.point(covered[is_broken[nearest]].ravel().tolist(), _RUBBLE)
    for place in scenery.places:
        draw.polygon((_pixels_of(scenery, place.outline) - [left, top]).ravel().tolist(), None, _CHALK, _FINER)
    image.paste(field, (left, top))
    return image


def _stamp(pixels: NDArray[np.uint8], spots: NDArray[np.int64], radius: int, colors: NDArray[np.int64]) -> None:
    across = np.arange(-radius, radius + 1)
    disc = np.argwhere(across[:, None] ** 2 + across**2 <= radius * (radius + 1)) - radius
    for first in range(0, len(spots), step := max(1, (1 << 20) // len(disc))):
        x, y = (spots[first : first + step, axis, None] + disc[:, axis] for axis in (0, 1))
        pixels[y.clip(0, pixels.shape[0] - 1), x.clip(0, pixels.shape[1] - 1)] = colors[first : first + step, None]
