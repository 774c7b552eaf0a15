"""An open device, shared by everything in the process that uses its adapter, so that frames never leave it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from warherd._gpu.adapters import Adapter
from warherd._schema.errors import DeviceError

WORKGROUP = 64
MAX_GROUPS_PER_DIMENSION = 65_535

_open_devices: dict[int, "Gpu"] = {}
_opening = threading.Lock()


def open_gpu(adapter: Adapter) -> "Gpu":
    with _opening:
        if id(adapter.handle) not in _open_devices:
            _open_devices[id(adapter.handle)] = Gpu(adapter)
        return _open_devices[id(adapter.handle)]


def workgroups(invocations: int) -> tuple[int, int]:
    """A dispatch of at least so many invocations. A shader's index is `id.x + id.y * groups.x * WORKGROUP`."""
    groups = max(1, -(-invocations // WORKGROUP))
    rows = -(-groups // MAX_GROUPS_PER_DIMENSION)
    return -(-groups // rows), rows


class Gpu:
    def __init__(self, adapter: Adapter) -> None:
        self.adapter = adapter
        self._lock = threading.RLock()
        self._modules: dict[str, Any] = {}
        # Sizes are the adapter's own. The count of bindings is WebGPU's default, so that what runs here runs anywhere.
        limits = {"max-storage-buffers-per-shader-stage": 8}
        with self.guarded():
            self.device = adapter.handle.request_device_sync(required_limits=limits)
        self.queue = self.device.queue
        self.max_binding: int = min(
            self.device.limits["max-storage-buffer-binding-size"], self.device.limits["max-buffer-size"]
        )

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Hold the device against other threads, and report its failures as `DeviceError`."""
        import wgpu

        with self._lock:
            try:
                yield
            except wgpu.GPUError as error:
                raise DeviceError(f"{self.adapter.label} failed: {error}") from error

    def shader(self, *parts: str | Path) -> Any:
        """A module from generated declarations (text) and WGSL files (paths), joined in order."""
        code = "\n".join(part.read_text(encoding="utf-8") if isinstance(part, Path) else part for part in parts)
        with self.guarded():
            if code not in self._modules:
                self._modules[code] = self.device.create_shader_module(code=code)
            return self._modules[code]

    def storage(self, what: str, content: NDArray[Any] | int, usage: str = "STORAGE") -> Any:
        """A buffer that holds an array, or so many zero bytes. `what` names it in errors."""
        size = content if isinstance(content, int) else content.nbytes
        if size > self.max_binding:
            raise DeviceError(
                f"{what} need {size / 2**20:,.0f} MiB in one buffer, and {self.adapter.label} allows "
                f"{self.max_binding / 2**20:,.0f} MiB; try --device cpu"
            )
        with self.guarded():
            # A binding must hold at least one row, even of an empty table.
            buffer = self.device.create_buffer(label=what, size=max(size, 1024), usage=f"{usage}|COPY_SRC|COPY_DST")
            if not isinstance(content, int):
                self.write(buffer, content)
            return buffer

    def write(self, buffer: Any, content: NDArray[Any], offset: int = 0) -> None:
        if content.size:
            with self.guarded():
                self.queue.write_buffer(buffer, offset, np.ascontiguousarray(content).reshape(-1).view(np.uint8))

    def read(self, buffer: Any, dtype: DTypeLike, count: int, offset: int = 0) -> NDArray[Any]:
        """Rows of a buffer, from a byte offset, once all submitted work is done."""
        if count == 0:
            return np.zeros(0, dtype)
        with self.guarded():
            return np.frombuffer(self.queue.read_buffer(buffer, offset, count * np.dtype(dtype).itemsize), dtype)
