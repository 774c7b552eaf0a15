"""Draws everything that is not an army: land, water, sky, grass, trees, walls and rocks."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._gpu.device import Gpu
from warherd._render.castle.works import box_of, castle_features, overlapping
from warherd._render.far_land import FarLand
from warherd._render.ground import Ground
from warherd._render.ground_maps import bake_ground
from warherd._render.light import light_of
from warherd._render.noise import Floats
from warherd._render.packed_mips import SPARE_COLUMNS, packed_mips
from warherd._render.patches import PATCH_CELLS, Patches, Surface
from warherd._render.program import Program, Resources, Step, grid_triangles, vec4_rows
from warherd._render.quality import Detail
from warherd._render.rivers import find_crossings, waters
from warherd._render.scatter import CLEARING, Scatter
from warherd._render.shapes import Material, scattered_meshes
from warherd._render.soils import SOILS
from warherd._render.store import Readback, Store, floats, paint, sampler
from warherd._render.structures import build_structures
from warherd._render.tiles import cloud_tile, grain_tile
from warherd._render.view import View
from warherd._schema.layout import wgsl_constants
from warherd._schema.scenery import Scenery

_TUFT_SPACING = 0.2
_BLADES = 3
_UNMOVED = floats(0, 0, 0, 1, 1, 0, 0, 1)[None]


def packs_mips(gpu: Gpu, detail: Detail) -> bool:
    """Whether the land's shaders choose their own mips, which is quicker on a software adapter and looks the same."""
    return gpu.adapter.software and detail.frugal


def land_of(scenery: Scenery) -> Scenery:
    """Without the castle, which is drawn apart since it changes. So the land need not be baked again when it does."""
    apart = set(castle_features(scenery))
    return replace(
        scenery, features=tuple(each for n, each in enumerate(scenery.features) if n not in apart), sections=()
    )


def same_shape(one: Scenery, other: Scenery) -> bool:
    """Whether they have the same `Ground`."""
    ours, theirs = (np.zeros(0) if each.heights is None else each.heights for each in (one, other))
    return (
        one.size == other.size and np.array_equal(ours, theirs) and _outlines(waters(one)) == _outlines(waters(other))
    )


def same_land(one: Scenery, other: Scenery) -> bool:
    """Whether they have the same `Landscape`."""
    return one.scene == other.scene and same_shape(one, other) and _baked(one) == _baked(other)


def _outlines(outlines: Iterable[Floats]) -> list[bytes]:
    return [outline.tobytes() for outline in outlines]


def _baked(scenery: Scenery) -> list[object]:
    """Of a castle, that is only where it clears trees."""
    forests = np.array([box_of(each.outline) for each in scenery.features if each.type == "forest"]).reshape(-1, 2, 2)
    castle = (scenery.features[number].outline for number in castle_features(scenery))
    clearings = _outlines(outline for outline in castle if overlapping(forests, box_of(outline, CLEARING)).any())
    return [*clearings, *((each.type, each.outline.tobytes(), each.height) for each in land_of(scenery).features)]


def _grain(store: Store, packing: bool) -> Any:
    scratch = Store(store.gpu)
    mips = (scratch if packing else store).mipmapped(scratch.image(grain_tile()))
    view = packed_mips(store, mips.texture, repeat=True) if packing else mips
    scratch.close()
    return view


class Landscape:
    def __init__(self, store: Store, scenery: Scenery, ground: Ground, detail: Detail, given: Resources) -> None:
        """It is `given` the view and the marks."""
        lighting = light_of(scenery.scene).shaders
        self._gpu, self._ground, self._detail = store.gpu, ground, detail
        self._lowest = min(float(level.heights.min()) for level in ground.levels)
        self._is_grassy = bool(SOILS[scenery.scene.ground].grassy)
        crossings = find_crossings(scenery)
        self._scatter = Scatter(scenery, ground)
        scenery = land_of(scenery)
        levels = bake_ground(store, scenery, ground, crossings, self._scatter, detail)
        self._patches = Patches(ground, [level.wet for level in levels])
        # llvmpipe's anisotropic filter takes minutes over ground seen at a glancing angle.
        anisotropy = 1 if self._gpu.adapter.software else detail.anisotropy
        filtering: dict[str, Any] = {"anisotropy": anisotropy, "between_mips": not detail.frugal}
        packing = packs_mips(self._gpu, detail)
        shared = {
            **given,
            "grain": _grain(store, packing),
            "clouds": store.mipmapped(store.image(cloud_tile())),
            "repeating": sampler(self._gpu, repeat="uv", **filtering),
            "repeating_down": sampler(self._gpu, repeat="v", **filtering),
            "clamping": sampler(self._gpu, **filtering),
        }
        # What the armies need to stand on the field.
        self.field: Resources = shared | levels[0].resources

        self._tufts = 2 * round(detail.grass_reach * 0.6 / _TUFT_SPACING)
        constants = {
            "PATCH_CELLS": PATCH_CELLS,
            "TUFTS": self._tufts,
            "TUFT_SPACING": _TUFT_SPACING,
            "BLADES": _BLADES,
            "SHARPENING": -0.9 if anisotropy == 1 else -0.2,
            "GRAIN_SIDE": float(len(grain_tile())),
            "SPARE_COLUMNS": float(SPARE_COLUMNS),
            "BROAD_GRAIN": not detail.frugal or levels[0].texel > 1.5,
        }
        self._land = Program(
            self._gpu,
            *lighting,
            "marks.wgsl",
            wgsl_constants(constants),
            "screen.wgsl",
            "heights.wgsl",
            "noise.wgsl",
            "sky.wgsl",
            "terrain.wgsl",
            *(("packed_mips.wgsl", "far_land.wgsl") if packing else ("sampled_mips.wgsl",)),
            "grass.wgsl",
        )
        patch_rows = [vec4_rows("instance", 0, 1)]
        surfaces = [self._land.render(name, detail.samples, buffers=patch_rows, cull="back") for name in ("dry", "wet")]
        resources = [shared | level.resources for level in levels]
        if packing:
            for each in resources:
                each["packed_map"] = packed_mips(store, each["ground_map"].texture, repeat=False)
        self._levels = [self._land.bind(each) for each in resources]
        self._near = [[Step(surface, group) for surface in surfaces] for group in self._levels]
        self._far: FarLand | None = store.hold(FarLand(self._land, resources)) if packing else None
        self._sky = Step(self._land.render("sky", detail.samples), self._levels[0])
        self._grass = Step(self._land.render("grass", detail.samples, blend=True), self._levels[0])
        self._patch_triangles = grid_triangles(PATCH_CELLS + 3, PATCH_CELLS + 3)
        self._patch_indices = store.buffer("a patch of land", self._patch_triangles, "INDEX")
        self._patch_rows = store.buffer("patches of land", 16 * len(self._patches), "VERTEX")

        materials = wgsl_constants({material.name: float(material) for material in Material})
        props = Program(self._gpu, *lighting, "marks.wgsl", materials, "noise.wgsl", "props.wgsl")
        buffers = [vec4_rows("vertex", 0, 2), vec4_rows("instance", 2, 2)]
        group = props.bind(shared)
        self._built = Step(props.render("built", detail.samples, buffers=buffers), group)
        self._grown = Step(props.render("grown", detail.samples, buffers=buffers, cull="back"), group)
        self._meshes = [
            (
                store.buffer("scenery", mesh.vertices, "VERTEX"),
                store.buffer("scenery", mesh.triangles, "INDEX"),
                mesh.triangles.size,
            )
            for mesh in (build_structures(scenery, ground, crossings), *scattered_meshes())
        ]
        self._placings = store.buffer("trees", 32 * (len(self._scatter.rows) + 1), "VERTEX")

    def prepare(self, view: View) -> None:
        far_sides = self._far.fit(view.size) if self._far else []
        patches, counts = self._patches.choose(view, self._detail.terrain_error, far_sides)
        self._batches = [
            (self._far.step(level) if self._far and surface == Surface.FAR else self._near[level][surface], count)
            for level, row in enumerate(counts.tolist())
            for surface, count in enumerate(row)
            if count
        ]
        placings, self._placing_counts = self._scatter.choose(view, self._detail.trees)
        self._gpu.write(self._patch_rows, patches)
        self._gpu.write(self._placings, np.concatenate([_UNMOVED, placings]))
        self._sky_shows = view.sees_beyond(self._ground.horizon, self._lowest)
        self._grass_shows = self._is_grassy and view.altitude < 0.7 * self._detail.grass_reach

    def draw_ground(self, commands: Any) -> None:
        """What shadows fall on."""
        commands.set_index_buffer(self._patch_indices, "uint32")
        first = 0
        for batch, count in self._batches:
            commands.set_vertex_buffer(0, self._patch_rows, 16 * first)
            batch.begin(commands).draw_indexed(self._patch_triangles.size, count)
            first += count
        if self._sky_shows:
            self._sky.begin(commands).draw(3)
        if self._grass_shows:
            self._grass.begin(commands).draw(self._tufts**2 * _BLADES * 3)
        self._draw_mesh(commands, self._built, 0, 0, 1)

    def draw_trees(self, commands: Any) -> None:
        first = 1
        for index, count in enumerate(self._placing_counts.tolist(), 1):
            self._draw_mesh(commands, self._grown, index, first, count)
            first += count

    def _draw_mesh(self, commands: Any, step: Step, index: int, first: int, count: int) -> None:
        vertices, indices, size = self._meshes[index]
        if size and count:
            commands.set_vertex_buffer(0, vertices)
            commands.set_vertex_buffer(1, self._placings, 32 * first)
            commands.set_index_buffer(indices, "uint32")
            step.begin(commands).draw_indexed(size, count)

    def map_picture(self, width: int) -> NDArray[np.uint8]:
        scratch = Store(self._gpu)
        texture = scratch.texture(
            width, int(np.clip(round(width * self._ground.size[1] / self._ground.size[0]), 1, 8192))
        )
        encoder = self._gpu.device.create_command_encoder()
        paint(encoder, Step(self._land.render("map", depth=None), self._levels[0]), texture)
        self._gpu.queue.submit([encoder.finish()])
        pixels = Readback(scratch, texture).pixels()[..., :3].copy()
        scratch.close()
        return pixels
