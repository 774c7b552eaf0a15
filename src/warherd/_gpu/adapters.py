"""Finding graphics adapters, and choosing one from what the user typed."""

import functools
import logging
import os
import sys
import tempfile
from dataclasses import dataclass
from typing import Any

from warherd._schema.errors import DeviceError, InputError, did_you_mean

INSTALL_HINT = (
    "install your GPU's driver or, for software rendering on Debian and Ubuntu, "
    "run: sudo apt-get install mesa-vulkan-drivers libvulkan1 libegl1 libgl1-mesa-dri"
)
_TYPE_RANK = {"DiscreteGPU": 0, "IntegratedGPU": 1, "VirtualGPU": 2}
_SOFTWARE_NAMES = ("llvmpipe", "softpipe", "swiftshader", "basic render")


@dataclass(frozen=True)
class Adapter:
    name: str
    backend: str
    software: bool
    handle: Any

    @property
    def label(self) -> str:
        return f"{self.name} on {self.backend}"


@functools.cache
def list_adapters() -> tuple[Adapter, ...]:
    """Every adapter, best first. Empty where there is no driver."""
    if sys.platform == "linux":
        # Mesa's Vulkan driver complains on stderr without it.
        os.environ.setdefault("XDG_RUNTIME_DIR", tempfile.gettempdir())
    import wgpu

    # Probing logs a warning for each backend that the machine lacks.
    logger = logging.getLogger("wgpu")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        handles = wgpu.gpu.enumerate_adapters_sync()
    finally:
        logger.setLevel(level)
    found = [_describe(handle) for handle in handles]
    found.sort(key=lambda a: (a.software, a.backend == "OpenGL", _TYPE_RANK.get(a.handle.info["adapter_type"], 3)))
    return tuple(found)


def _describe(handle: Any) -> Adapter:
    name = handle.info["device"]
    software = handle.info["adapter_type"] == "CPU" or any(word in name.lower() for word in _SOFTWARE_NAMES)
    return Adapter(name, handle.info["backend_type"], software, handle)


def adapter_for_simulation(device: str) -> Adapter | None:
    """The adapter that `--device` asks to simulate on, or None for the CPU engine."""
    choice = _checked(device)
    if choice == "cpu":
        return None
    if choice == "auto":
        return next((adapter for adapter in list_adapters() if not adapter.software), None)
    return adapter_for_drawing(choice)


def adapter_for_drawing(device: str) -> Adapter:
    """The adapter that `--device` names, or the best there is: drawing needs one whichever engine simulates."""
    text = _checked(device).partition(":")[2]
    adapters = list_adapters()
    if not adapters:
        raise DeviceError(f"no graphics adapter was found: {INSTALL_HINT}")
    for adapter in adapters:
        if text in f"{adapter.label} {adapter.handle.info['vendor']}".lower():
            return adapter
    raise InputError(f"no adapter matches {text!r}; this machine has: " + "; ".join(a.label for a in adapters))


def _checked(device: str) -> str:
    choice = str(device).strip().lower()
    if choice not in ("auto", "cpu", "gpu") and not choice.startswith("gpu:"):
        raise InputError(f"unknown device {device!r}; {did_you_mean(choice, ['auto', 'cpu', 'gpu', 'gpu:TEXT'])}")
    return choice
