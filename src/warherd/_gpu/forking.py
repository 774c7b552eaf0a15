"""A graphics driver's threads do not survive `fork`, so a child that used its parent's driver would wait for ever."""

import ctypes
import os

from warherd._schema.errors import DeviceError

_loaded_by: int | None = None  # a process


def note_driver_loaded() -> None:
    global _loaded_by
    if _loaded_by is None and hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=_leave_the_driver_alone)
    _loaded_by = _loaded_by or os.getpid()


def _leave_the_driver_alone() -> None:
    """Even releasing what was inherited, as Python does when the child ends, would hang or crash."""
    import wgpu

    wgpu.GPUObjectBase.__del__ = wgpu.GPUAdapter.__del__ = lambda _: None
    # Once Python has finished, Mesa's own exit handler would wait for its threads. glibc can end the process first.
    libc = ctypes.CDLL(None)
    if hasattr(libc, "on_exit"):
        libc.on_exit(libc["_exit"], None)


def driver_is_inherited() -> bool:
    return _loaded_by not in (None, os.getpid())


def check_not_forked() -> None:
    if driver_is_inherited():
        raise DeviceError(
            "this process was forked from one that had loaded a graphics driver, which cannot be used after a fork; "
            'start processes with multiprocessing.get_context("spawn"), or fight with device="cpu" and draw nothing'
        )
