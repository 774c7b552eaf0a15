"""Draws blasts. `find_arrows` lists their rows as it meets them, so a frame with none pays for no search.

choose_blasts  thins out those of any size that has too many
sort_blasts    puts the rest in order from far to near
wave           the flash, the ring and the scorch on the ground
puff           fire, smoke, dust and clods
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from warherd._gpu.device import WORKGROUP
from warherd._render.billow import TEXELS, Billow
from warherd._render.program import Program, Resources, Step, grid_triangles
from warherd._render.quality import Detail
from warherd._render.store import Store
from warherd._schema.frame import BLAST_TICKS
from warherd._schema.layout import wgsl_constants
from warherd._schema.limits import MAX_AREA_RADIUS

_SIZES = 12  # doublings of a blast's size in the picture
_COUNTS_BYTES = 4 * (2 + _SIZES)  # the start of Blasting, in blast_sizes.wgsl
_BLAST_BYTES = 48
_CHOOSERS = 2048  # threads
_PUFFS = {"SKIRT_PUFFS": 14, "CLOD_PUFFS": 12, "CLOUD_PUFFS": 11}

# For a program that looks for blasts.
FINDING = (
    wgsl_constants(
        {
            "BLAST_SIZES": _SIZES,
            "BLAST_TICKS": BLAST_TICKS,
            "WIDEST_BLAST": float(MAX_AREA_RADIUS),
        }
    ),
    "arrow_flight.wgsl",
    "blast_sizes.wgsl",
)


class Blasts:
    def __init__(
        self, store: Store, program: Callable[..., Program], detail: Detail, billow: Billow, *, flat: bool, needed: bool
    ) -> None:
        """Unless it is `needed`, it compiles no shaders. `find_arrows` binds a buffer of it all the same."""
        self._billow = billow
        # Only the smaller sizes can be full, since the larger are held by the area that they cover.
        self._most = 10 * detail.blasts
        cells = 1 if flat else 8
        quads = np.arange(sum(_PUFFS.values()) + 1, dtype=np.uint32)  # and the flash
        indices = {
            "wave": grid_triangles(cells + 1, cells + 1),
            "puff": grid_triangles(2, 2).ravel() + 4 * quads[:, None],
        }
        self.index_counts = {name: each.size for name, each in indices.items()}
        self._indices = {name: store.buffer("blasts", each, "INDEX") for name, each in indices.items()}
        self.resources = {
            "blasting": store.buffer("blasts", _COUNTS_BYTES + 8 * self._most),
            "blasts": store.buffer("blasts", _BLAST_BYTES * self._most),
        }
        self._steps: dict[str, Step] = {}
        if not needed:
            return
        constants = {
            "BLASTS_OF_A_SIZE": float(detail.blasts),
            "BLAST_LAYERS": detail.blast_layers,
            "MOST_BLASTS": self._most,
            "CHOOSERS": _CHOOSERS,
            "WAVE_CELLS": cells,
            "BILLOW_TEXELS": float(TEXELS),
        }
        shared = wgsl_constants(constants | _PUFFS), "blast.wgsl"
        self._choosing = program(*FINDING, *shared, "choose_blasts.wgsl")
        self._drawing = program(FINDING[0], *shared, "blasts.wgsl")
        self._computed = {name: self._choosing.compute(name) for name in ("choose_blasts", "sort_blasts")}
        self._drawn = {name: self._drawing.render(name, detail.samples, blend=True) for name in indices}

    def unbind(self) -> None:
        self._steps = {}

    def prepare(self, encoder: Any, resources: Resources) -> None:
        """Before `find_arrows`, in a frame that may have blasts. What they need is made for the first such."""
        if not self._steps:
            for program, pipelines in ((self._choosing, self._computed), (self._drawing, self._drawn)):
                group = program.bind({**resources, **self.resources, **self._billow.resources})
                self._steps |= {name: Step(pipeline, group) for name, pipeline in pipelines.items()}
        encoder.clear_buffer(self.resources["blasting"], 0, _COUNTS_BYTES)

    def sort(self, commands: Any) -> None:
        self._steps["choose_blasts"].begin(commands).dispatch_workgroups(_CHOOSERS // WORKGROUP)
        self._steps["sort_blasts"].begin(commands).dispatch_workgroups(-(-self._most // WORKGROUP))

    def draw(self, commands: Any, name: str, command: tuple[Any, int]) -> None:
        commands.set_index_buffer(self._indices[name], "uint32")
        self._steps[name].begin(commands).draw_indexed_indirect(*command)
