"""The outlines of objectives' places, as dashes that lie on the ground."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from warherd._film.lettering import font_for, lay_over
from warherd._film.standings import ObjectiveStanding, Rgb, claimants
from warherd._render import Camera, Ground
from warherd._render.noise import Floats
from warherd._render.outlines import nearest_on
from warherd._schema.scenery import Scenery

_DASHES = 36
_STEPS = 6  # to a dash, of which the last two are the gap
_LIFT = 0.1  # metres
_NEAREST_DEPTH = 1.0
_OVERSAMPLING = 2
_DARK = (14, 17, 22)
_SIGHT = np.linspace(0.02, 0.95, 24)[:, None, None]


def _dashes_of(outline: Floats, *, solid: bool) -> list[Floats]:
    """Stretches of equal length round a closed polygon, each with the corners that fall in it."""
    ring = np.vstack([outline, outline[:1]])
    along = np.append(0, np.hypot(*np.diff(ring, axis=0).T).cumsum())
    marks = np.linspace(0, along[-1], _DASHES * _STEPS + 1)
    dashes = []
    for first in range(0, _DASHES * _STEPS, _STEPS):
        own = marks[first : first + _STEPS + (1 if solid else -1)]
        stations = np.union1d(own, along[(along > own[0]) & (along < own[-1])])
        # Points that nearly coincide would give the line spikes.
        stations = stations[np.append(np.diff(stations) > marks[1] / 20, True)]
        dashes.append(np.column_stack([np.interp(stations, along, axis) for axis in ring.T]))
    return dashes


def label_spot(outline: Floats) -> Floats:
    """On its southern edge, since the middle is where its holders' banner stands."""
    south = [(outline[:, 0].min() + outline[:, 0].max()) / 2, outline[:, 1].min()]
    return np.asarray(nearest_on(outline, np.array([south]))[0][0])


def bright(color: Rgb) -> Rgb:
    """A side's colour, lightened to show on grass."""
    red, green, blue = (round(value + (255 - value) * 0.2) for value in color)
    return red, green, blue


class Boundaries:
    """Drawn over a finished picture. Hills hide them; soldiers cannot, so they fade where soldiers are large."""

    def __init__(self, scenery: Scenery, ground: Ground) -> None:
        self._scenery, self._ground = scenery, ground
        self._lines = [[self._laid(place.outline, solid) for solid in (False, True)] for place in scenery.places]

    def line(self, place: int, *, solid: bool) -> tuple[Floats, NDArray[np.intp]]:
        """(n, 3) points on the ground, and the dash that each belongs to."""
        return self._lines[place][solid]

    def draw(self, picture: NDArray[np.uint8], camera: Camera, objectives: Sequence[ObjectiveStanding]) -> None:
        size = picture.shape[1], picture.shape[0]
        for number, place in enumerate(self._scenery.places):
            sides, is_held = claimants(objectives, number)
            points, dashes = self.line(number, solid=is_held)
            seen = self._seen(points, camera, size)
            if not sides or np.isnan(seen[:, 0]).all():
                continue
            colors = [bright(self._scenery.sides[side].color) for side in sides]
            self._paint(picture, seen, dashes, colors, camera.focal(size))
            if place.label:
                x, y = label_spot(place.outline)
                spot = self._seen(np.array([[x, y, float(self._ground.height(x, y)) + _LIFT]]), camera, size)[0]
                _pin(picture, spot, place.label, colors[0] if len(colors) == 1 else (255, 255, 255))

    def _laid(self, outline: Floats, solid: bool) -> tuple[Floats, NDArray[np.intp]]:
        dashes = _dashes_of(outline, solid=solid)
        points = np.concatenate(dashes)
        numbers = np.repeat(np.arange(len(dashes)), [len(dash) for dash in dashes])
        return np.column_stack([points, self._ground.height(*points.T) + _LIFT]), numbers

    def _seen(self, points: Floats, camera: Camera, size: tuple[int, int]) -> Floats:
        """Pixels and depths; NaN for what is behind the eye or a hill."""
        seen = camera.project(points, size)
        is_hidden = seen[:, 2] < _NEAREST_DEPTH
        if not self._ground.flat:
            x, y, z = np.moveaxis(points + _SIGHT * (camera.eye - points), 2, 0)
            is_hidden |= (self._ground.levels[0].height(x, y) > z + 0.2).any(axis=0)
        return np.where(is_hidden[:, None], np.nan, seen)

    def _paint(
        self, picture: NDArray[np.uint8], seen: Floats, dashes: NDArray[np.intp], colors: Sequence[Rgb], focal: float
    ) -> None:
        height, width = picture.shape[:2]
        unit = min(height, width) / 800
        corners = np.array([np.nanmin(seen[:, :2], axis=0) - 8 * unit, np.nanmax(seen[:, :2], axis=0) + 8 * unit + 1])
        (left, top), (right, bottom) = corners.clip(0, (width, height)).astype(int).tolist()
        if left == right or top == bottom:
            return
        layer = Image.new("RGBA", ((right - left) * _OVERSAMPLING, (bottom - top) * _OVERSAMPLING))
        pen, pixels = ImageDraw.Draw(layer), ((seen[:, :2] - (left, top)) * _OVERSAMPLING).clip(-1e5, 1e5)
        metre = focal / seen[:, 2] / unit  # in pixels of a picture 800 high
        alphas = np.interp(metre, (12, 60), (240, 105))
        starts = np.flatnonzero((np.diff(dashes) == 0) & ~np.isnan(metre[1:] + metre[:-1])).tolist()
        # A dark edge first, so that it shows on any ground.
        for inks, thickness, strength in (([_DARK], 6.5, 0.3), (colors, 3.6, 1)):
            for start in starts:
                ink = (*inks[dashes[start] % len(inks)], round(strength * alphas[start]))
                pen.line(pixels[start : start + 2].ravel().tolist(), ink, math.ceil(thickness * unit * _OVERSAMPLING))
        lay_over(picture, layer.reduce(_OVERSAMPLING), left, top)


def _pin(picture: NDArray[np.uint8], spot: Floats, label: str, color: Rgb) -> None:
    height, width = picture.shape[:2]
    radius = max(7, round(min(height, width) / 60))
    if not (radius <= spot[0] < width - radius - 1 and radius <= spot[1] < height - radius - 1):
        return
    large = radius * _OVERSAMPLING
    badge = Image.new("RGBA", (2 * large, 2 * large))
    pen = ImageDraw.Draw(badge)
    pen.ellipse((0, 0, 2 * large - 1, 2 * large - 1), (*_DARK, 190), color, max(1, large // 7))
    pen.text((large, large), label[:2], (255, 255, 255), font_for(None, large), "mm")
    lay_over(picture, badge.reduce(_OVERSAMPLING), round(spot[0]) - radius, round(spot[1]) - radius)
