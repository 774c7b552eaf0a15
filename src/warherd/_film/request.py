"""What a film is asked to be, checked: its file, and its span of the battle."""

import os
import re
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path

import numpy as np

from warherd._film.clock import FASTEST, SLOWEST
from warherd._film.encoder import SUFFIXES
from warherd._render.camera import Size
from warherd._schema import limits
from warherd._schema.errors import InputError
from warherd._support.arguments import as_path

LONGEST_FILM = 4 * 3600


@dataclass(frozen=True)
class Output:
    path: Path
    size: Size
    fps: float
    overlay: bool
    sound: bool = False

    @classmethod
    def checked(
        cls, file: str | os.PathLike[str], size: object, fps: object, overlay: bool | None, sound: bool | None = None
    ) -> "Output":
        path = as_path(file, "a file to write")
        suffix = path.suffix.lower()
        if suffix not in SUFFIXES:
            raise InputError(f"{path}: name an .mp4, a .gif or a .png to write")
        if sound is not None and not isinstance(sound, bool | np.bool_):
            raise InputError(f"sound must be True or False, not {sound!r}; a kind's own files go in its `sounds`")
        if sound and suffix != ".mp4":
            raise InputError(f"{path}: a {suffix} cannot have sound; write an .mp4")
        usual_size, usual_fps, most_fps = ((640, 360), 20, 50) if suffix == ".gif" else ((1280, 720), 30, 240)
        return cls(
            path,
            usual_size if size is None else parse_size(size),
            usual_fps if fps is None else _number("fps", fps, 1, most_fps),
            suffix != ".png" if overlay is None else bool(overlay),
            suffix == ".mp4" if sound is None else bool(sound),
        )

    @property
    def is_still(self) -> bool:
        return self.path.suffix.lower() == ".png"


@dataclass(frozen=True)
class Span:
    at: float | None  # the battle's second
    duration: float | None  # of the film
    speed: float

    @classmethod
    def checked(cls, output: Output, at: object, duration: object, speed: object) -> "Span":
        span = cls(
            None if at is None else _number("at", at, 0, limits.MAX_SECONDS),
            None if duration is None else _number("duration", duration, 0.001, LONGEST_FILM),
            _number("speed", speed, SLOWEST, FASTEST),
        )
        if output.is_still and duration is not None:
            raise InputError(f"{output.path}: a .png is one moment and has no duration; write an .mp4 or a .gif")
        return span


def _number(name: str, value: object, least: float, most: float) -> float:
    if (
        isinstance(value, bool)
        or not isinstance(value, int | float | np.integer | np.floating)
        or not least <= value <= most
    ):
        raise InputError(f"{name} must be a number from {least:,.10g} to {most:,.10g}, not {value!r}")
    return float(value)


def parse_size(size: object) -> Size:
    if isinstance(size, str) and (match := re.fullmatch(r"\s*(\d{1,9})\s*[xX*\u00d7]\s*(\d{1,9})\s*", size)):
        return int(match[1]), int(match[2])
    if isinstance(size, tuple | list) and len(size) == 2 and all(isinstance(side, Integral) for side in size):
        return int(size[0]), int(size[1])
    raise InputError(f"size must be a width and a height in pixels, such as 1920x1080, not {size!r}")
