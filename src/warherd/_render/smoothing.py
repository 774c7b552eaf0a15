"""Smooths the edges of meshes and land without multisampling, in those tiles of the picture that have any."""

from typing import Any

from warherd._render.program import Program, Step
from warherd._render.store import Store
from warherd._render.tile_list import TileList
from warherd._render.view import VIEWING
from warherd._schema.layout import wgsl_constants

_TILE = 32  # any smaller, and the emblem on a shield lies in a flat tile, and stays jagged
_ROW_STEP = 3  # between the rows in which edges are looked for


class Smoothing:
    def __init__(self, store: Store, view_buffer: Any) -> None:
        self._view = view_buffer
        self._tiles = TileList(store.gpu, _TILE, view_buffer)
        shared = (*VIEWING, *self._tiles.sources)
        self._finding = Program(store.gpu, *shared, wgsl_constants({"ROW_STEP": _ROW_STEP}), "find_edges.wgsl")
        self._blurring = Program(store.gpu, *shared, "smooth.wgsl")
        self._pipelines = self._finding.compute("find_edges"), self._blurring.render("smooth", depth="always")

    def aim_at(self, targets: Store, picture: Any, depths: Any) -> None:
        self._picture, self._rough = picture, targets.texture(picture.width, picture.height)
        self._tiles.resize(targets, (picture.width, picture.height))
        resources = {"view": self._view, "depths": depths, "rough": self._rough.create_view()}
        resources["tiles"] = self._tiles.buffer
        self._find = Step(self._pipelines[0], self._finding.bind(resources))
        self._blur = Step(self._pipelines[1], self._blurring.bind(resources))

    def prepare(self, encoder: Any) -> None:
        """Between render passes, once the solids are drawn."""
        encoder.copy_texture_to_texture({"texture": self._picture}, {"texture": self._rough}, self._picture.size)
        encoder.clear_buffer(self._tiles.buffer)
        commands = self._find.begin(encoder.begin_compute_pass())
        commands.dispatch_workgroups(*self._tiles.groups, (_TILE + 1) // _ROW_STEP + 1)
        self._tiles.gather(commands)
        commands.end()

    def draw(self, commands: Any) -> None:
        self._blur.begin(commands).draw_indirect(self._tiles.buffer, 0)
