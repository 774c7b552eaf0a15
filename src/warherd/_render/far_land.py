"""Maps with the grain baked in, for land whose pixels are wider than their texels. A software adapter draws it with
one look-up where it would make two or three. They are baked when they first show, and serve any camera.
"""

import math
from collections.abc import Sequence
from typing import Any

from warherd._render.camera import Size
from warherd._render.packed_mips import packed_mips
from warherd._render.program import Program, Resources, Step, vec4_rows
from warherd._render.store import Store, paint

_LEVELS = 2  # those beyond cover few pixels
_LONGEST_SIDE = 2048


class FarLand:
    def __init__(self, program: Program, levels: Sequence[Resources]) -> None:
        self._program, self._levels = program, levels[:_LEVELS]
        self._graining = program.render("graining", depth=None)
        self._drawing = program.render("far", buffers=[vec4_rows("instance", 0, 1)], cull="back")
        self._store = Store(program.gpu)
        self._steps: dict[int, Step] = {}
        self._side = 0

    def destroy(self) -> None:
        self._store.close()
        self._steps.clear()

    def fit(self, size: Size) -> list[int]:
        """Size the maps for an overview in such a picture, and return each level's side in texels."""
        side = min(1 << math.ceil(math.log2(1.5 * max(size))), _LONGEST_SIDE)
        if side != self._side:
            self.destroy()
            self._side = side
        return [side] * len(self._levels)

    def step(self, level: int) -> Step:
        if level not in self._steps:
            resources = {**self._levels[level], "packed_map": self._bake(self._levels[level])}
            self._steps[level] = Step(self._drawing, self._program.bind(resources))
        return self._steps[level]

    def _bake(self, resources: Resources) -> Any:
        gpu = self._program.gpu
        scratch = Store(gpu)
        colors = scratch.texture(self._side, self._side)
        encoder = gpu.device.create_command_encoder()
        paint(encoder, Step(self._graining, self._program.bind(resources)), colors)
        gpu.queue.submit([encoder.finish()])
        packed = packed_mips(self._store, scratch.mipmapped(colors).texture, repeat=False)
        scratch.close()
        return packed
