"""The host's side of tiles.wgsl."""

from typing import Any

from warherd._gpu.device import Gpu
from warherd._render.camera import Size
from warherd._render.program import Program, Step
from warherd._render.store import Store
from warherd._render.view import VIEWING
from warherd._schema.layout import wgsl_constants

_GROUP = 8  # tiles each way in a workgroup


class TileList:
    """Clear the buffer, flag tiles in a shader, `gather` them, and draw from the buffer."""

    def __init__(self, gpu: Gpu, tile: int, view_buffer: Any) -> None:
        self._tile, self._view = tile, view_buffer
        # The parts of a shader that works in these tiles.
        self.sources = wgsl_constants({"TILE": tile, "TILE_GROUP": _GROUP}), "tiles.wgsl"
        self._program = Program(gpu, *VIEWING, *self.sources, "append.wgsl", "list_tiles.wgsl")
        self._pipeline = self._program.compute("list_tiles")

    def resize(self, targets: Store, size: Size) -> None:
        across, down = (-(-pixels // self._tile) for pixels in size)
        self.buffer = targets.buffer("tiles", 16 + 8 * across * down, "STORAGE|INDIRECT")
        self.groups = -(-across // _GROUP), -(-down // _GROUP)
        self._list = Step(self._pipeline, self._program.bind({"view": self._view, "tiles": self.buffer}))

    def gather(self, commands: Any) -> None:
        self._list.begin(commands).dispatch_workgroups(*self.groups)
