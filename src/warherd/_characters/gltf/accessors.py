"""Arrays out of buffers: strided, sparse, normalised or quantised, and within a budget."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._characters import limits
from warherd._characters.gltf.container import Container
from warherd._characters.gltf.document import MalformedError, item
from warherd._characters.model import Floats

_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


class Accessors:
    def __init__(self, container: Container) -> None:
        self._container = container
        self._numbers_left = limits.NUMBERS

    def spend(self, numbers: int) -> None:
        self._numbers_left -= numbers
        if self._numbers_left < 0:
            raise MalformedError(f"declares more than {limits.NUMBERS:,} numbers, which is the limit")

    def read(self, index: int, what: str, widths: tuple[int, ...], decoded: NDArray[Any] | None = None) -> Floats:
        """(count, width). `decoded` stands in for the buffer where the data were compressed."""
        accessor = item(self._container.document.accessors, index, "accessor")
        width = _WIDTHS.get(accessor.type, 0) if decoded is None else decoded.shape[1]
        if width not in widths:
            raise MalformedError(f"accessor {index} is a {accessor.type[:20]}, which {what} cannot be")
        self.spend(accessor.count * width if decoded is None else decoded.size)
        component = np.dtype(_COMPONENTS[accessor.component_type])
        if decoded is not None:
            raw = decoded
        elif accessor.buffer_view is None:
            raw = np.zeros((accessor.count, width), component)
        else:
            raw = self._rows(index, accessor.buffer_view, accessor.byte_offset, accessor.count, width, component)
        if sparse := accessor.sparse:
            self.spend(sparse.count * width)
            where, values = sparse.indices, sparse.values
            index_type = np.dtype(_COMPONENTS[where.component_type])
            rows = self._rows(index, where.buffer_view, where.byte_offset, sparse.count, 1, index_type)[:, 0]
            if rows.max(initial=0) >= len(raw):
                raise MalformedError(f"accessor {index} has a sparse index out of range")
            raw = raw.copy()
            raw[rows] = self._rows(index, values.buffer_view, values.byte_offset, sparse.count, width, component)
        with np.errstate(invalid="ignore"):
            array = raw.astype(np.float64)
        if raw.dtype.kind != "f":
            return np.maximum(array / np.iinfo(raw.dtype).max, -1) if accessor.normalized else array
        if what == "NORMAL":
            # Exporters write NaN for the normals of triangles with no area.
            return np.clip(np.nan_to_num(array), -limits.MAGNITUDE, limits.MAGNITUDE)
        if what.startswith("WEIGHTS_"):
            # They write it too for a vertex that was left out of every group. It is mended from its neighbours.
            return np.where(np.abs(array) <= limits.MAGNITUDE, array, np.nan)
        if not np.abs(array).max(initial=0) <= limits.MAGNITUDE:
            raise MalformedError(f"accessor {index} ({what}) holds NaN, or numbers beyond {limits.MAGNITUDE:g}")
        return array

    def _rows(self, index: int, view: int, offset: int, count: int, width: int, dtype: np.dtype[Any]) -> NDArray[Any]:
        content = self._container.view(view)
        size = width * dtype.itemsize
        stride = self._container.document.buffer_views[view].byte_stride or size
        if count == 0:
            return np.zeros((0, width), dtype)
        if stride < size:
            raise MalformedError(f"accessor {index} has elements wider than the stride of buffer view {view}")
        if offset + (count - 1) * stride + size > len(content):
            raise MalformedError(f"accessor {index} runs past the end of buffer view {view}")
        return np.ndarray((count, width), dtype, content, offset, (stride, dtype.itemsize))
