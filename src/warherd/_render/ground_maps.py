"""The colour of the land, lit and baked once, since a software adapter cannot afford to work it out each frame."""

import itertools
import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter

from warherd._render.ground import LEVEL_RATIO, Ground, Level
from warherd._render.hill_shade import hill_shade
from warherd._render.light import light_of
from warherd._render.noise import Floats, ramp
from warherd._render.outlines import trapezoids
from warherd._render.program import Program, Step
from warherd._render.quality import Detail
from warherd._render.rivers import Crossing, waters
from warherd._render.scatter import Scatter, woodland
from warherd._render.store import Store, floats, paint, sampler
from warherd._render.structures import crag_height
from warherd._schema.scenery import Scenery

_ROAD_LENGTH = 110.0


@dataclass(frozen=True)
class BakedLevel:
    resources: dict[str, Any]  # level, heights, hill_shade and ground_map
    wet: NDArray[np.bool_]  # by texel: on or near water
    texel: float


class _Sheet:
    """Draws shapes, given in metres, as grey masks over one level."""

    def __init__(self, half: float, pixels: int) -> None:
        self.half, self.pixels = half, pixels
        self.texel = 2 * half / pixels

    def blank(self) -> Image.Image:
        return Image.new("L", (self.pixels, self.pixels))

    def filled(self, outlines: Iterable[Floats], greys: Iterable[float] | None = None) -> Image.Image:
        shapes = list(outlines)
        if not shapes:
            return self.blank()
        fineness = 4 if self.pixels <= 1024 else 2
        sheet = Image.new("L", (self.pixels * fineness,) * 2)
        pen = ImageDraw.Draw(sheet)
        for outline, grey in zip(shapes, greys or itertools.repeat(255), strict=False):
            corners = ((outline + self.half) / self.texel * fineness).clip(-1e6, 1e6)
            pen.polygon(corners.ravel().tolist(), fill=int(grey))
        return sheet.reduce(fineness)

    def blurred(self, mask: Image.Image, metres: float, least_texels: float = 0.0) -> NDArray[np.uint8]:
        radius = max(metres / self.texel, least_texels)
        return np.asarray(mask.filter(ImageFilter.GaussianBlur(radius)) if radius > 0.3 and mask.getbbox() else mask)


def bake_ground(
    store: Store, scenery: Scenery, ground: Ground, crossings: list[Crossing], scatter: Scatter, detail: Detail
) -> list[BakedLevel]:
    gpu = store.gpu
    light = light_of(scenery.scene)
    program = Program(gpu, *light.shaders, "screen.wgsl", "heights.wgsl", "noise.wgsl", "bake_ground.wgsl")
    pipeline = program.render("bake", depth=None)
    finest = min(max(2 ** round(math.log2(2 * ground.levels[0].half / detail.map_texel)), 256), detail.map_pixels)
    second = min(finest, detail.map_pixels // 2)
    sizes = [finest, second] + [max(second // 2, 256)] * len(ground.levels)
    baked = []
    for index, level in enumerate(ground.levels):
        sheet = _Sheet(level.half, sizes[index])
        outer_texel = 2 * level.half * LEVEL_RATIO / sizes[index + 1]
        scratch = Store(gpu)
        row = floats(level.half, level.cells, sheet.texel, outer_texel, ground.size)
        wetness = _wetness(sheet, scenery, ground, crossings)
        resources = {
            "level": store.buffer("a level of the land", row, "UNIFORM"),
            "heights": store.image(level.heights, "r32uint").create_view(),
            "hill_shade": store.image(hill_shade(level, light.sun), "r8unorm").create_view(),
        }
        masks = {
            "clamping": sampler(gpu),
            "view": resources["level"],  # declared by every shader, and unused here
            "wetness": scratch.image(wetness).create_view(),
            "cover": scratch.image(_cover(sheet, scenery, ground, level, scatter)).create_view(),
        }
        colors = scratch.texture(sheet.pixels, sheet.pixels)
        encoder = gpu.device.create_command_encoder()
        paint(encoder, Step(pipeline, program.bind(resources | masks)), colors)
        gpu.queue.submit([encoder.finish()])
        baked.append(BakedLevel(resources | {"ground_map": store.mipmapped(colors)}, wetness[..., 1] > 0, sheet.texel))
        scratch.close()
    return baked


def _wetness(sheet: _Sheet, scenery: Scenery, ground: Ground, crossings: list[Crossing]) -> NDArray[np.uint8]:
    """Water; water blurred, for its depth and its banks; more blurred still; and roads."""
    water = sheet.filled(waters(scenery) + [outflow.outline(1.5 * sheet.half) for outflow in ground.outflows])
    pieces = sorted((piece for crossing in crossings for piece in _road(crossing)), key=lambda piece: piece[1])
    roads = sheet.filled((outline for outline, _ in pieces), [grey for _, grey in pieces])
    channels = [sheet.blurred(water, 0.5, 0.6), sheet.blurred(water, 2.2, 1), sheet.blurred(water, 9, 1)]
    return np.stack([*channels, sheet.blurred(roads, 1.0)], axis=2)


def _road(crossing: Crossing) -> list[tuple[Floats, float]]:
    """A track that leads over a crossing and peters out, in pieces, each with its strength."""
    along = np.linspace(-1, 1, 61) * (_ROAD_LENGTH + crossing.length / 2)
    away = np.maximum(np.abs(along) - crossing.length / 2, 0)
    drift = 5 * np.sin(along / 23) * ramp(5, 60, away)
    middle = crossing.middle + along[:, None] * crossing.along + drift[:, None] * crossing.across
    wide = min(crossing.width, 20) / 2
    side = (wide + (min(wide, 2.2) - wide) * ramp(2, 25, away))[:, None] * crossing.across
    left, right = middle + side, middle - side
    strength = 255 * (1 - ramp(30, _ROAD_LENGTH, away))
    return [(np.array([left[i], left[i + 1], right[i + 1], right[i]]), strength[i]) for i in range(len(along) - 1)]


def _cover(sheet: _Sheet, scenery: Scenery, ground: Ground, level: Level, scatter: Scatter) -> NDArray[np.uint8]:
    """Forest floor, the trodden foot of walls and rocks, shadow, and distant woods."""
    forests = sheet.filled(feature.outline for feature in scenery.features if feature.type == "forest")
    solids = [feature for feature in scenery.features if feature.type in ("wall", "rock")]
    shadows, shadow = [], light_of(scenery.scene).shadow
    if sheet.texel < 12:
        shadows += list(scatter.shadows(shadow, sheet.half))
        for solid in solids:
            cast = shadow * (solid.height if solid.type == "wall" else 0.45 * crag_height(solid.outline))
            shadows += list(trapezoids(solid.outline))
            for one, other in zip(solid.outline, np.roll(solid.outline, -1, axis=0), strict=True):
                shadows.append(np.array([one, other, other + cast, one + cast]))
    steps = (np.arange(256) + 0.5) / 128 * level.half - level.half
    woods = Image.fromarray((255 * woodland(ground, *np.meshgrid(steps, steps))).astype(np.uint8))
    channels = [
        sheet.blurred(forests, 2.0),
        sheet.blurred(sheet.filled(solid.outline for solid in solids), 1.6),
        sheet.blurred(sheet.filled(shadows), 0.3),
        np.asarray(woods.resize((sheet.pixels, sheet.pixels), Image.Resampling.BICUBIC)),
    ]
    return np.stack(channels, axis=2)
