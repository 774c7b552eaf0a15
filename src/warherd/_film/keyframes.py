"""A camera path, by hand or from the window: its file, and the curve through it."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import numpy as np
import tomli_w
from pydantic import Field

from warherd._film.clock import FASTEST, SLOWEST
from warherd._render import Camera
from warherd._render.noise import Floats
from warherd._scenario.checking import blaming, checked
from warherd._scenario.spec import Table
from warherd._scenario.text import decode_text, parse_toml
from warherd._scenario.values import Seconds
from warherd._schema.errors import InputError
from warherd._storage.migrations import KEYFRAMES
from warherd._support.files import read_input, replacing

_MOST_BYTES = 4 << 20
_Point = Annotated[list[Annotated[float, Field(ge=-100_000, le=100_000)]], Field(min_length=3, max_length=3)]


@dataclass(frozen=True)
class Keyframe:
    time: float  # of the battle
    camera: Camera
    cut: bool = False  # jump here, rather than glide
    speed: float = 1.0


class _KeyframeSpec(Table):
    time: Seconds
    eye: _Point
    target: _Point
    fov: float = Field(40, ge=1, le=150)
    cut: bool = False
    speed: float = Field(1, ge=SLOWEST, le=FASTEST)


class _FileSpec(Table):
    keyframes: list[_KeyframeSpec] = Field(min_length=1)


def read_keyframes(path: str | os.PathLike[str]) -> list[Keyframe]:
    content = read_input(Path(path), "keyframe file", _MOST_BYTES)
    with blaming(str(path)):
        data = parse_toml(decode_text(content))
        specs = checked(_FileSpec, KEYFRAMES.brought_up_to_date(data, data.pop("format", 1))).keyframes
        keyframes: dict[float, Keyframe] = {}
        for number, spec in enumerate(specs, 1):
            if round(spec.time, 6) in keyframes:
                raise InputError(f"keyframes.{number}.time: another keyframe is at {spec.time:g} s too")
            if np.allclose(spec.eye, spec.target, rtol=0, atol=1e-3):
                raise InputError(f"keyframes.{number}: its eye and its target must differ")
            (x, y, z), (east, north, up) = spec.eye, spec.target
            time = round(spec.time, 6)
            keyframes[time] = Keyframe(time, Camera((x, y, z), (east, north, up), spec.fov), spec.cut, spec.speed)
    return [keyframes[time] for time in sorted(keyframes)]


def write_keyframes(path: str | os.PathLike[str], keyframes: Iterable[Keyframe]) -> None:
    """Of two at one time, the later is kept."""
    by_time = {round(float(key.time), 6): key for key in keyframes}
    if not by_time:
        raise InputError(f"{path}: there are no keyframes to write")
    text = f"# A camera path, for: warherd render BATTLE --camera THIS_FILE\nformat = {KEYFRAMES.version}\n"
    for time, key in sorted(by_time.items()):
        text += f"\n[[keyframes]]\ntime = {time}\n"
        for name, point in (("eye", key.camera.eye), ("target", key.camera.target)):
            text += f"{name} = {[round(value, 4) for value in point]}\n"
        text += tomli_w.dumps({"fov": float(key.camera.fov), "cut": bool(key.cut), "speed": float(key.speed)})
    with replacing(path) as temporary:
        temporary.write_text(text, encoding="utf-8")


class Curve:
    """Passes through every keyframe, starts and stops gently, and never swings beyond two neighbours."""

    def __init__(self, keyframes: Sequence[Keyframe]) -> None:
        self._times = np.array([key.time for key in keyframes])
        self._rows = np.array([(*key.camera.eye, *key.camera.target, key.camera.fov) for key in keyframes])
        self._glides = np.array([not key.cut for key in keyframes[1:]], bool)
        slopes = np.diff(self._rows, axis=0) / np.diff(self._times)[:, None] * self._glides[:, None]
        before, after = slopes[:-1], slopes[1:]
        self._tangents = np.zeros_like(self._rows)
        # The harmonic mean of two slopes is at most twice the lesser, which is too little to overshoot.
        np.divide(2 * before * after, before + after, out=self._tangents[1:-1], where=before * after > 0)

    def at(self, time: float) -> tuple[Floats, Floats, float]:
        """Eye, target and field of view."""
        index = max(int(np.searchsorted(self._times, time + 1e-9, "right")) - 1, 0)
        row = self._rows[index]
        if index < len(self._glides) and self._glides[index] and time > self._times[index]:
            span = self._times[index + 1] - self._times[index]
            t = (time - self._times[index]) / span
            row = row + (self._rows[index + 1] - row) * t * t * (3 - 2 * t)
            row = row + span * t * (1 - t) * ((1 - t) * self._tangents[index] - t * self._tangents[index + 1])
        return row[:3], row[3:6], float(np.clip(row[6], 1, 150))
