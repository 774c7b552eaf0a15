"""A battle's buffers on a device. One that is too large for a binding is held in pages."""

from collections.abc import Container, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._gpu.device import Gpu, Part
from warherd._kernel.paging import Pages, page_name

Extent = tuple[np.dtype[Any], int]  # of a buffer: the type of a row, and how many there are


def pages_for(extents: Mapping[str, Extent], binding_bytes: int) -> tuple[Pages, ...]:
    rows = {name: binding_bytes // dtype.itemsize for name, (dtype, _) in extents.items()}
    return tuple(
        Pages(name, -(-count // rows[name]), rows[name]) for name, (_, count) in extents.items() if count > rows[name]
    )


class Buffers:
    def __init__(self, gpu: Gpu, extents: Mapping[str, Extent], paged: tuple[Pages, ...]) -> None:
        self._gpu, self._extents = gpu, extents
        self._paged = {each.buffer: each for each in paged}
        self.pages: dict[str, Any] = {}  # by the names that shaders know
        self._made: dict[str, tuple[int, str]] = {}

    def make(self, name: str, least_bytes: int = 0, usage: str = "STORAGE") -> None:
        """Of zeros, unless it is made already."""
        self._made.setdefault(name, (least_bytes, usage))
        for page, _, size in self._spans(name, slice(0, self._extents[name][1])):
            if page not in self.pages:
                self.pages[page] = self._gpu.storage(f"the battle's {name}", max(size, least_bytes), usage)

    def copy(self, but: Container[str]) -> "Buffers":
        twin = Buffers(self._gpu, self._extents, tuple(self._paged.values()))
        try:
            for name, manner in self._made.items():
                if name not in but:
                    twin.make(name, *manner)
            with self._gpu.guarded():
                encoder = self._gpu.device.create_command_encoder()
                for name, page in twin.pages.items():
                    encoder.copy_buffer_to_buffer(self.pages[name], 0, page, 0, page.size)
                self._gpu.queue.submit([encoder.finish()])
        except BaseException:
            twin.close()
            raise
        return twin

    def is_paged(self, name: str) -> bool:
        return name in self._paged

    def parts(self, name: str, rows: slice) -> list[Part]:
        return [(self.pages[page], offset, size) for page, offset, size in self._spans(name, rows)]

    def write(self, name: str, first_row: int, rows: NDArray[Any]) -> None:
        done = 0
        for page, offset, size in self.parts(name, slice(first_row, first_row + len(rows))):
            self._gpu.write(page, rows[done : done + size // rows.itemsize], offset)
            done += size // rows.itemsize

    def _spans(self, name: str, rows: slice) -> Iterator[tuple[str, int, int]]:
        size = self._extents[name][0].itemsize
        if name not in self._paged:
            yield name, rows.start * size, (rows.stop - rows.start) * size
            return
        if rows.start == rows.stop:
            yield name, 0, 0
            return
        each = self._paged[name].rows
        for number in range(rows.start // each, -(-rows.stop // each)):
            first, end = max(rows.start - number * each, 0), min(rows.stop - number * each, each)
            yield page_name(name, number), first * size, (end - first) * size

    def close(self) -> None:
        while self.pages:
            self.pages.popitem()[1].destroy()
