"""Finding graphics adapters, and choosing one from what the user typed."""

import functools
import logging
import os
import sys
import threading
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from warherd._gpu.forking import check_not_forked, note_driver_loaded
from warherd._schema.errors import BattleWarning, DeviceError, InputError, did_you_mean

INSTALL_HINT = (
    "install your GPU's driver or, for software rendering on Debian and Ubuntu, "
    "run: sudo apt-get install mesa-vulkan-drivers libvulkan1 libegl1 libgl1-mesa-dri"
)
_BACKEND_RANK = {"D3D12": 1, "OpenGL": 2}  # after Vulkan and Metal
_TYPE_RANK = {"DiscreteGPU": 0, "IntegratedGPU": 1, "VirtualGPU": 2}
_SOFTWARE_NAMES = ("llvmpipe", "softpipe", "swiftshader", "basic render")
# Sizes are the adapter's own. These counts are WebGPU's defaults, so that what runs here runs anywhere, and so that an
# adapter with no compute shaders is found out before it is chosen.
_BINDINGS = "max-storage-buffers-per-shader-stage"
_LIMITS = {_BINDINGS: 8, "max-compute-workgroups-per-dimension": 65_535}
# An estimate of where a GPU repays its start and its cost for each tick. docs/python.md has the reasoning.
FEWEST_FOR_A_GPU = 50_000  # soldiers
_opening = threading.Lock()


@dataclass(frozen=True)
class Adapter:
    name: str
    backend: str
    software: bool
    handle: Any
    bindings: int = _LIMITS[_BINDINGS]  # the storage buffers that its device lets a shader bind

    @property
    def most_bindings(self) -> int:
        return int(self.handle.limits[_BINDINGS])

    @property
    def label(self) -> str:
        return f"{self.name} on {self.backend}"

    def open(self) -> Any:
        """Its one wgpu device."""
        check_not_forked()
        with _opening:
            return self._device

    @functools.cached_property
    def _device(self) -> Any:
        import wgpu

        try:
            return self.handle.request_device_sync(required_limits=_LIMITS | {_BINDINGS: self.bindings})
        except (RuntimeError, wgpu.GPUError) as error:
            reason = " ".join(str(error).split())
            if "Limit '" in reason:
                reason = f"it is too old for our compute shaders, or its driver is ({reason})"
            raise DeviceError(f"{self.label} will not open: {reason}") from error


@functools.cache
def list_adapters() -> tuple[Adapter, ...]:
    """Every adapter, best first. Empty where there is no driver."""
    if sys.platform == "linux":
        # Mesa's Vulkan driver complains on stderr without it. It need not be writable, and `gettempdir` would insist.
        os.environ.setdefault("XDG_RUNTIME_DIR", os.environ.get("TMPDIR") or "/tmp")
    note_driver_loaded()
    import wgpu

    # Probing logs a warning for each backend that the machine lacks.
    logger = logging.getLogger("wgpu")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        handles = wgpu.gpu.enumerate_adapters_sync()
    except (RuntimeError, OSError) as error:
        warnings.warn(f"graphics adapters cannot be listed: {error}", BattleWarning, stacklevel=2)
        return ()
    finally:
        logger.setLevel(level)
    return tuple(sorted(map(_describe, handles), key=_rank))


def _rank(adapter: Adapter) -> tuple[int, ...]:
    kind = adapter.handle.info["adapter_type"]
    return adapter.software, _BACKEND_RANK.get(adapter.backend, 0), _TYPE_RANK.get(kind, 3)


def _describe(handle: Any) -> Adapter:
    name = handle.info["device"]
    software = handle.info["adapter_type"] == "CPU" or any(word in name.lower() for word in _SOFTWARE_NAMES)
    return Adapter(name, handle.info["backend_type"], software, handle)


def adapter_for_simulation(device: str, soldiers: int | None = None) -> Adapter | None:
    """The adapter that `--device` asks to simulate on, or None for the CPU engine.

    `soldiers` are all that will be fought at once. Without them, it is the choice for a large battle.
    """
    choice = _checked(device)
    if choice == "cpu" or (choice == "auto" and soldiers is not None and soldiers < FEWEST_FOR_A_GPU):
        return None
    if choice != "auto":
        return adapter_for_drawing(choice)
    hardware = [adapter for adapter in list_adapters() if not adapter.software]
    chosen = next(those_that_open(adapter for adapter in hardware if adapter.backend != "D3D12"), None)
    if not chosen and (slow := next((adapter for adapter in hardware if adapter.backend == "D3D12"), None)):
        _warn_once(
            slow,
            f"simulating on the CPU engine: {slow.name} can be used only through Direct3D 12, whose compiler takes "
            "minutes at every start; install its maker's driver, which has Vulkan, or pass --device gpu to wait",
        )
    return chosen


def check_device(device: str) -> None:
    """Refuse a bad `--device` early. An adapter is opened only if one is asked for."""
    adapter_for_simulation(device, 0)


def adapter_for_drawing(device: str) -> Adapter:
    """The adapter that `--device` names, or the best there is: drawing needs one whichever engine simulates."""
    text = _checked(device).partition(":")[2]
    adapters = list_adapters()
    if not adapters:
        raise DeviceError(f"no graphics adapter was found: {INSTALL_HINT}")
    if not text:
        if chosen := next(those_that_open(adapters), None):
            return chosen
        raise DeviceError(f"no graphics adapter will open: {INSTALL_HINT}")
    for adapter in adapters:
        if text in f"{adapter.label} {adapter.handle.info['vendor']}".lower():
            adapter.open()
            return adapter
    raise InputError(f"no adapter matches {text!r}; this machine has: " + "; ".join(a.label for a in adapters))


def those_that_open(adapters: Iterable[Adapter]) -> Iterator[Adapter]:
    """With a warning for each that does not."""
    for adapter in adapters:
        check_not_forked()
        try:
            adapter.open()
        except DeviceError as error:
            _warn_once(adapter, f"{error}; going on without it")
        else:
            yield adapter


@functools.cache
def _warn_once(about: Adapter, text: str) -> None:
    """One command chooses many times."""
    warnings.warn(text, BattleWarning, stacklevel=2)


def _checked(device: str) -> str:
    choice = str(device).strip().lower()
    if choice not in ("auto", "cpu", "gpu") and not choice.startswith("gpu:"):
        raise InputError(f"unknown device {device!r}; {did_you_mean(choice, ['auto', 'cpu', 'gpu', 'gpu:TEXT'])}")
    return choice
