"""A graphics driver's threads do not survive `fork`, so a child that used its parent's driver would wait for ever."""

import os

from warherd._schema.errors import DeviceError

_loaded_by: int | None = None  # a process


def note_driver_loaded() -> None:
    global _loaded_by
    _loaded_by = _loaded_by or os.getpid()


def driver_is_inherited() -> bool:
    return _loaded_by not in (None, os.getpid())


def check_not_forked() -> None:
    if driver_is_inherited():
        raise DeviceError(
            "this process was forked from one that had loaded a graphics driver, which cannot be used after a fork; "
            'start processes with multiprocessing.get_context("spawn"), or use device="cpu"'
        )
