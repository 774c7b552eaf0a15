"""The shader engine's reads. Any number are set aside on the device, and come back for one wait."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._gpu.device import Gpu, Part
from warherd._schema.errors import DeviceError


@dataclass
class _Read:
    copy: Any
    size: int  # of its rows, which the words that count workgroups follow
    workgroups_given: int
    content: memoryview | None = None


class Reads:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._waiting: list[_Read] = []

    def ask(self, part: Part, dtype: np.dtype[Any], done: Part, given: int) -> Callable[[], NDArray[Any]]:
        """The count of workgroups `done` comes along, so that nothing is believed of work that was left undone."""
        read = _Read(self._gpu.set_aside(part, done), part[2], given)
        self._waiting.append(read)

        def rows() -> NDArray[Any]:
            if read.content is None:
                self._collect()
            assert read.content is not None
            return np.frombuffer(read.content[: read.size], dtype)

        return rows

    def _collect(self) -> None:
        reads, self._waiting = self._waiting, []
        for read, content in zip(reads, self._gpu.collect([read.copy for read in reads]), strict=True):
            if (sum(content[read.size :].cast("I")) - read.workgroups_given) % 2**32:
                raise DeviceError(
                    f"{self._gpu.adapter.label} left a tick half done, as a driver does when it is reset or thinks "
                    "that a shader has hung; try again, or use --device cpu"
                )
            read.content = content

    def close(self) -> None:
        while self._waiting:
            self._waiting.pop().copy.destroy()
