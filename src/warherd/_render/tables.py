"""Tables that shaders only read, kept in textures: llvmpipe loads four words of one in the time of a buffer's one."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._render.store import Store
from warherd._schema.layout import Layout

_ACROSS = 256  # records in a row of the texture


def table_reader(layout: Layout, table: str) -> str:
    """WGSL for `NAME_at(index)`, which reads a record from a texture that the shader declares."""
    texels = _texels(layout.dtype)
    place = f"vec2u(index % {_ACROSS}u * {texels}u + {{}}u, index / {_ACROSS}u)"
    loads = "".join(f"    let t{at} = textureLoad({table}, {place.format(at)}, 0);\n" for at in range(texels))
    fields = ", ".join(f"bitcast<{scalar}>(t{at // 4}[{at % 4}])" for at, scalar in enumerate(layout.fields.values()))
    name = layout.name
    return f"fn {name.lower()}_at(index: u32) -> {name} {{\n{loads}    return {name}({fields});\n}}\n"


def table(store: Store, records: NDArray[Any]) -> Any:
    """A view of a new texture that holds them."""
    texture = store.texture(_ACROSS * _texels(records.dtype), records.size // _ACROSS + 1, "rgba32uint")
    view = texture.create_view()
    write_table(store, view, records)
    return view


def write_table(store: Store, view: Any, records: NDArray[Any]) -> None:
    width, height, _ = view.texture.size
    count = records.itemsize // 4
    words = np.zeros((height * _ACROSS, 4 * _texels(records.dtype)), np.uint32)
    words[: records.size, :count] = records.ravel().view(np.uint32).reshape(-1, count)
    store.gpu.queue.write_texture({"texture": view.texture}, words, {"bytes_per_row": 16 * width}, (width, height, 1))


def _texels(record: np.dtype[Any]) -> int:
    return -(-record.itemsize // 16)
