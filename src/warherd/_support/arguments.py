"""Checks of what Python callers pass."""

import os
from collections.abc import Callable
from numbers import Integral
from pathlib import Path

from warherd._schema.errors import InputError, shown

Progress = Callable[[float, float], None]


def whole_number(name: str, value: object, most: int, *, least: int = 0) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most:
        raise InputError(f"{name} must be a whole number from {least} to {most:,}, not {shown(value)}")
    return int(value)


def flag(name: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise InputError(f"{name} must be True or False, not {shown(value)}")
    return value


def as_path(path: object, what: str) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"expected the path of {what}, not {type(path).__name__}")
    if "\0" in str(path):
        raise InputError(f"{shown(str(path))}: the path of {what} cannot hold a NUL")
    return Path(path)


def check_progress(progress: object) -> None:
    if progress is not None and not callable(progress):
        raise InputError(f"progress must be a function of done and total, not {shown(progress)}")
