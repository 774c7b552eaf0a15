"""A texture's mips side by side in a texture that has none, for packed_mips.wgsl to choose among.

llvmpipe spends as long on finding each pixel's mip in memory as on filtering it, unless there is only one.
"""

from typing import Any

from warherd._render.store import Store

SPARE_COLUMNS = 32  # two for each mip


def packed_mips(store: Store, mips: Any, *, repeat: bool) -> Any:
    """A view of a square texture and its halvings, from left to right, each with a column to spare on either side.

    What lies beside and below a mip is what a sampler would find there.
    """
    side = mips.width
    packed = store.texture(2 * side + SPARE_COLUMNS, side)
    encoder = store.gpu.device.create_command_encoder()
    for mip in range(mips.mip_level_count):
        size = side >> mip
        left = 2 * (side - size + mip) + 1
        # Each is where it is read, where it is written, and its length.
        columns = [(0, left, size), ((size - 1) * repeat, left - 1, 1), ((size - 1) * (not repeat), left + size, 1)]
        rows = [(0, 0, size)]
        if mip:
            rows += [(0, size, 1), (size - 1, side - 1, 1)] if repeat else [(size - 1, size, 1)]
        for from_x, to_x, width in columns:
            for from_y, to_y, height in rows:
                encoder.copy_texture_to_texture(
                    {"texture": mips, "mip_level": mip, "origin": (from_x, from_y, 0)},
                    {"texture": packed, "origin": (to_x, to_y, 0)},
                    (width, height, 1),
                )
    store.gpu.queue.submit([encoder.finish()])
    return packed.create_view()
