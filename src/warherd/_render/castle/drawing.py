"""Draws a castle. Its meshes never change: a small table tells the shaders the state of each section."""

from typing import Any

import numpy as np

from warherd._gpu.device import Gpu
from warherd._render import billow
from warherd._render.castle.debris import BLOCK
from warherd._render.castle.faces import VERTEX, Stuff
from warherd._render.castle.model import model_of
from warherd._render.castle.states import DUST, FALL, WHOLE, states_of
from warherd._render.castle.works import Sections, Works
from warherd._render.light import Light, light_of
from warherd._render.program import DEPTH_FORMAT, Program, Resources, Step, vec4_rows
from warherd._render.quality import Detail
from warherd._render.store import Store, floats, sampler
from warherd._schema.layout import wgsl_constants
from warherd._schema.limits import MAX_SECTIONS

_ROWS = MAX_SECTIONS + 1  # what has no section reads one past those in use
_PUFFS = 22
_MOST_DUSTY = 12  # sections, before each has fewer puffs
_BLOCK_QUADS = 6
_SHADOW_FINER = 5  # than the ground's map
_QUAD = np.array([0, 1, 2, 0, 2, 3], np.uint32)


def _pipelines(gpu: Gpu, detail: Detail, light: Light) -> tuple[Program, Program, dict[str, Any]]:
    constants = {stuff.name: float(stuff) for stuff in Stuff} | {"FALL": FALL, "DUST_SECONDS": DUST}
    counts = wgsl_constants({"ROWS": _ROWS, "PUFFS": _PUFFS, "FRUGAL": detail.frugal})
    shared = *light.shaders, wgsl_constants(constants), counts, "noise.wgsl", "castle.wgsl"
    casting, drawing = Program(gpu, *shared), Program(gpu, *shared, "marks.wgsl", "stonework.wgsl", "debris.wgsl")
    corners, blocks = [vec4_rows("vertex", 0, VERTEX.itemsize // 16)], [vec4_rows("instance", 0, BLOCK.itemsize // 16)]
    pipelines = {
        "caster": casting.render("caster", buffers=corners, color_format=None),
        "wall": drawing.render("wall", detail.samples, buffers=corners, cull="back"),
        "block": drawing.render("block", detail.samples, buffers=blocks, cull="back"),
        "apron": drawing.render("apron", detail.samples, buffers=[vec4_rows("vertex", 0, 1)], blend=True),
        "dust": drawing.render("dust", detail.samples, blend=True),
    }
    return casting, drawing, pipelines


class Castle:
    def __init__(self, store: Store, works: Works, detail: Detail, given: Resources) -> None:
        """It is `given` the view and the marks."""
        light = light_of(works.scenery.scene)
        self._gpu = gpu = store.gpu
        model, scenery = model_of(works), works.scenery
        self._count = len(scenery.sections)
        self._quads, self._apron_size = len(model.quads), model.apron[1].size
        for column in ("section", "beside"):
            model.quads[column][model.quads[column] < 0] = self._count
        indices = _QUAD + 4 * np.arange(max(self._quads, _PUFFS), dtype=np.uint32)[:, None]
        self._indices = store.buffer("a castle", indices, "INDEX")
        self._corners = store.buffer("a castle", model.quads, "VERTEX")
        self._blocks = store.buffer("a castle's debris", model.blocks, "VERTEX")
        self._apron = store.buffer("a castle's ground", model.apron[0], "VERTEX")
        self._apron_indices = store.buffer("a castle's ground", model.apron[1], "INDEX")
        self._firsts = np.searchsorted(model.blocks["section"], np.arange(self._count + 1)).tolist()

        # As `Section` in castle.wgsl.
        self._table = np.zeros((_ROWS, 8), np.float32)
        self._table[:, 2] = WHOLE
        self._table[: self._count, 3] = [scenery.features[section.feature].height for section in scenery.sections]
        self._table[: self._count, 4:7] = np.column_stack([works.hearts, works.ground.height(*works.hearts.T)])
        apart = np.linalg.norm(model.blocks["home"][:, :2] - works.hearts[model.blocks["section"].astype(int)], axis=1)
        np.maximum.at(self._table[:, 7], model.blocks["section"].astype(int), apart)
        self._cast: bytes | None = None

        sunward, self._shadows = _shadow_map(store, model.quads["point"].reshape(-1, 3), detail, light)
        self._sections = store.buffer("a castle's sections", self._table, "UNIFORM")
        resources = {
            **given,
            "sections": self._sections,
            "site": store.buffer("a castle's site", floats(sunward, not works.ground.flat), "UNIFORM"),
            "shadows": self._shadows,
            "comparing": gpu.device.create_sampler(min_filter="linear", mag_filter="linear", compare="greater-equal"),
            "billow": store.mipmapped(store.image(billow.billow())),
            "billow_sampler": sampler(gpu, between_mips=not detail.frugal),
        }
        casting, drawing, pipelines = _pipelines(gpu, detail, light)
        cast, drawn = casting.bind(resources), drawing.bind(resources)
        self._steps = {name: Step(each, cast if name == "caster" else drawn) for name, each in pipelines.items()}

    def prepare(self, encoder: Any, sections: Sections, seconds: float) -> None:
        states = self._table[: self._count, :3] = states_of(sections, self._count, seconds)
        self._gpu.write(self._sections, self._table)
        since = states[:, 2]
        self._broken, self._dusty = np.flatnonzero(since >= 0), np.flatnonzero((since >= 0) & (since < DUST))
        # Shadows are cast again only when a shape has changed.
        if (shape := np.minimum(states, FALL).tobytes()) != self._cast:
            self._cast = shape
            depth = {"view": self._shadows, "depth_load_op": "clear", "depth_store_op": "store", "depth_clear_value": 0}
            commands = encoder.begin_render_pass(color_attachments=[], depth_stencil_attachment=depth)
            self._draw_walls(commands, "caster")
            commands.end()

    def draw_apron(self, commands: Any) -> None:
        commands.set_vertex_buffer(0, self._apron)
        commands.set_index_buffer(self._apron_indices, "uint32")
        self._steps["apron"].begin(commands).draw_indexed(self._apron_size)

    def draw_solids(self, commands: Any) -> None:
        self._draw_walls(commands, "wall")
        for section in self._broken.tolist():
            first, end = self._firsts[section : section + 2]
            if end > first:
                commands.set_vertex_buffer(0, self._blocks, BLOCK.itemsize * first)
                self._steps["block"].begin(commands).draw_indexed(6 * _BLOCK_QUADS, end - first)

    def draw_dust(self, commands: Any) -> None:
        commands.set_index_buffer(self._indices, "uint32")
        puffs = max(_PUFFS * _MOST_DUSTY // max(len(self._dusty), _MOST_DUSTY), 3)
        for section in self._dusty.tolist():
            self._steps["dust"].begin(commands).draw_indexed(6 * puffs, base_vertex=4 * _PUFFS * section)

    def _draw_walls(self, commands: Any, step: str) -> None:
        commands.set_vertex_buffer(0, self._corners)
        commands.set_index_buffer(self._indices, "uint32")
        self._steps[step].begin(commands).draw_indexed(6 * self._quads)


def _shadow_map(store: Store, points: Any, detail: Detail, light: Light) -> tuple[list[float], Any]:
    """The first members of `Site` in castle.wgsl, and a texture for the height of what shades each spot."""
    points = points if len(points) else np.zeros((1, 3))
    floor, ceiling = points[:, 2].min() - 1, points[:, 2].max() + 1
    spots = points[:, :2] + light.shadow * (points[:, 2:] - floor)
    span = np.ptp(spots, axis=0) + 8  # leaves swing out
    texel = max(detail.map_texel / _SHADOW_FINER, span.max() / (detail.map_pixels - 5))
    width, height = (np.ceil(span / texel).astype(int) + 4).tolist()
    middle = (spots.min(axis=0) + spots.max(axis=0)) / 2
    site = [*middle, 2 / (width * texel), 2 / (height * texel), floor, 1 / (ceiling - floor), texel]
    return site, store.texture(width, height, DEPTH_FORMAT).create_view()
