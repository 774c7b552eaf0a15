"""An open device, shared by everything in the process that uses its adapter, so that frames never leave it."""

import functools
import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from warherd._gpu.adapters import Adapter
from warherd._gpu.forking import check_not_forked
from warherd._schema.errors import DeviceError

WORKGROUP = 64
MAX_GROUPS_PER_DIMENSION = 65_535
_LONG_COMPILE = 1.5  # seconds
_BETWEEN_ERRANDS = 0.1  # seconds

Part = tuple[Any, int, int]  # of a buffer: it, an offset and a size, in bytes

_open_devices: dict[int, "Gpu"] = {}
_opening = threading.Lock()


class NoRoomError(DeviceError):
    """The adapter is sound, but cannot hold so much."""


def open_gpu(adapter: Adapter) -> "Gpu":
    check_not_forked()
    with _opening:
        if id(adapter.handle) not in _open_devices:
            _open_devices[id(adapter.handle)] = Gpu(adapter)
        return _open_devices[id(adapter.handle)]


def workgroups(invocations: int, each: int = WORKGROUP) -> tuple[int, int]:
    """A dispatch of at least so many invocations. A shader's index is `id.x + id.y * groups.x * WORKGROUP`."""
    groups = max(1, -(-invocations // each))
    rows = -(-groups // MAX_GROUPS_PER_DIMENSION)
    return -(-groups // rows), rows


class Gpu:
    def __init__(self, adapter: Adapter, lock: "threading.RLock | None" = None) -> None:
        self.adapter = adapter
        self._lock, self._waiting = lock or threading.RLock(), threading.local()
        self._modules: dict[str, Any] = {}
        self._compiled, self._compile_seconds, self._compiled_until = "", 0.0, 0.0
        self.device = adapter.open()
        self.queue = self.device.queue
        self.max_binding: int = min(
            self.device.limits["max-storage-buffer-binding-size"], self.device.limits["max-buffer-size"]
        )

    @functools.cached_property
    def with_most_bindings(self) -> "Gpu":
        """A second device, for the few shaders that need it. On OpenGL the two have one context, and so one lock."""
        with self.guarded():
            return Gpu(replace(self.adapter, bindings=self.adapter.most_bindings), self._lock)

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Hold the device against other threads, and report its failures as `DeviceError`."""
        check_not_forked()
        while not self._lock.acquire(timeout=_BETWEEN_ERRANDS):
            if errand := getattr(self._waiting, "errand", None):
                errand()
        try:
            with self._reporting():
                yield
        finally:
            self._lock.release()

    @contextmanager
    def while_kept_waiting(self, errand: Callable[[], None]) -> Iterator[None]:
        """In this block, this thread runs the errand every so often while another holds the device."""
        self._waiting.errand = errand
        try:
            yield
        finally:
            del self._waiting.errand

    @contextmanager
    def compiling(self, what: str = "the picture") -> Iterator[None]:
        """Around making a pipeline. A long run of them is announced, and other threads may draw meanwhile."""
        check_not_forked()
        start = time.perf_counter()
        if what != self._compiled or start - self._compiled_until > _LONG_COMPILE:
            self._compiled, self._compile_seconds = what, 0
        text = f"Compiling {what}'s shaders for {self.adapter.label}."
        timer = threading.Timer(_LONG_COMPILE - self._compile_seconds, logging.getLogger("warherd").info, ["%s", text])
        if self._compile_seconds < _LONG_COMPILE:
            timer.start()
        try:
            with self._shared():
                yield
        finally:
            timer.cancel()
            self._compiled_until = time.perf_counter()
            self._compile_seconds += self._compiled_until - start

    def _shared(self) -> AbstractContextManager[None]:
        """For slow work that need not hold the device. But OpenGL has one context, and wgpu aborts if kept from it."""
        check_not_forked()
        return self.guarded() if self.adapter.backend == "OpenGL" else self._reporting()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        import wgpu

        try:
            yield
        except wgpu.GPUError as error:
            is_full = isinstance(error, wgpu.GPUOutOfMemoryError) or "not enough memory" in str(error).lower()
            raise (NoRoomError if is_full else DeviceError)(f"{self.adapter.label} failed: {error}") from error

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
            raise NoRoomError(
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
        return np.frombuffer(self.read_together((buffer, offset, count * np.dtype(dtype).itemsize)), dtype)

    def read_together(self, *parts: Part) -> memoryview:
        """Parts of buffers end to end, for one wait."""
        return self.collect([self.set_aside(*parts)])[0]

    def set_aside(self, *parts: Part) -> Any:
        """Copy parts of buffers end to end, as the work submitted so far leaves them, without waiting for it."""
        with self.guarded():
            copy = self.device.create_buffer(size=sum(size for _, _, size in parts), usage="COPY_DST|MAP_READ")
            encoder, end = self.device.create_command_encoder(), 0
            for buffer, offset, size in parts:
                encoder.copy_buffer_to_buffer(buffer, offset, copy, end, size)
                end += size
            self.queue.submit([encoder.finish()])
            return copy

    def collect(self, copies: Sequence[Any]) -> list[memoryview]:
        """The bytes of what was set aside, which is then freed. It waits once, and other threads may draw meanwhile."""
        with self._shared():
            try:
                with self.guarded():
                    mappings = [copy.map_async("READ") for copy in copies]
                for mapping in reversed(mappings):
                    mapping.sync_wait()
                contents = []
                for copy in copies:
                    contents.append(copy.read_mapped())
                    copy.destroy()  # at once, so that a large state is never here three times
                return contents
            except BaseException as error:
                for copy in copies:
                    copy.destroy()
                if isinstance(error, RuntimeError):
                    raise DeviceError(f"{self.adapter.label} failed: {error}") from error
                raise
