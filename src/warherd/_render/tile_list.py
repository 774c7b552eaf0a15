"""The host's side of tiles.wgsl."""

from warherd._render.camera import Size
from warherd._render.store import Store
from warherd._schema.layout import wgsl_constants

_GROUP = 8  # tiles each way in a workgroup


def tile_sources(tile: int) -> tuple[str, str]:
    """The parts of a shader that works in tiles of so many pixels a side."""
    return wgsl_constants({"TILE": tile, "TILE_GROUP": _GROUP}), "tiles.wgsl"


class TileList:
    """Clearing the buffer empties the list."""

    def __init__(self, store: Store, size: Size, tile: int) -> None:
        across, down = (-(-pixels // tile) for pixels in size)
        self.buffer = store.buffer("tiles", 16 + 8 * across * down, "STORAGE|INDIRECT")
        self.groups = -(-across // _GROUP), -(-down // _GROUP)
