"""How finely sprites are baked."""

from dataclasses import dataclass

from warherd._gpu.adapters import Adapter
from warherd._schema.errors import InputError, did_you_mean


@dataclass(frozen=True)
class Quality:
    pixels: int  # from a man's head to his feet
    directions: int
    elevations: tuple[float, ...]
    frames: tuple[int, ...]  # in each clip, by Action


# The poses of each clip, by Action. Every quality's frames fall exactly on poses.
POSES = (25, 49, 49, 49, 13, 49)

QUALITIES = {
    "low": Quality(52, 8, (10.0, 35.0, 65.0), (4, 8, 8, 7, 3, 12)),
    "medium": Quality(68, 12, (10.0, 35.0, 65.0), (6, 12, 12, 7, 4, 12)),
    "high": Quality(84, 16, (10.0, 35.0, 65.0), (6, 12, 12, 9, 4, 16)),
}


def quality_named(name: str) -> Quality:
    if not isinstance(name, str) or name not in QUALITIES:
        raise InputError(f"unknown quality {name!r}; {did_you_mean(str(name), QUALITIES)}")
    return QUALITIES[name]


def default_quality(adapter: Adapter) -> str:
    if adapter.software:
        return "low"
    return "high" if adapter.handle.info["adapter_type"] == "DiscreteGPU" else "medium"
