"""Entry points into compiled code: cached on disk, and still working when that cache is damaged or read-only."""

import hashlib
import logging
import os
import shutil
import sys
import tempfile
import threading
import uuid
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numba
from llvmlite import binding
from numba.core.sigutils import normalize_signature

from warherd._rules.jit import compile_twins, kernel_cache
from warherd._schema.errors import BattleWarning
from warherd._schema.layout import Layout

_log = logging.getLogger("warherd")
_compiling = threading.RLock()


class Compiled:
    """A function that is compiled, or loaded, when it is first called. It runs without the GIL."""

    def __init__(
        self,
        function: Callable[..., Any],
        parameters: Sequence[str | Layout],
        what: str | None = None,
        *,
        calls_twins: bool = False,
    ) -> None:
        """A parameter is a Numba type, or the layout of an array's rows. `what` is announced if it must be compiled."""
        self._function, self._parameters, self._what, self._calls_twins = function, parameters, what, calls_twins
        self._entry: Callable[..., Any] | None = None

    def __call__(self, *arguments: Any) -> Any:
        return (self._entry or self.load())(*arguments)

    def load(self) -> Callable[..., Any]:
        with _compiling:
            self._entry = self._entry or self._load_or_compile()
            return self._entry

    def _load_or_compile(self) -> Callable[..., Any]:
        folder = kernel_cache() / f"{self._function.__name__}-{_installation(self._function)}"
        if _is_whole(folder):
            return self._dispatcher(folder, read_only=not os.access(folder, os.W_OK))
        if self._what:
            _log.info("Compiling %s for this machine; it is done once.", self._what)
        if self._calls_twins:
            compile_twins()
        # Built aside and then renamed, so that another process never sees half of it.
        draft = folder.with_name(f"draft-{uuid.uuid4().hex}")
        try:
            draft.mkdir(parents=True)
            entry = self._dispatcher(draft)
            (draft / "checksum").write_text(_checksum(draft))
        except OSError as error:
            shutil.rmtree(draft, ignore_errors=True)
            warnings.warn(f"compiled code cannot be kept in {folder.parent}: {error.strerror}", BattleWarning, 2)
            return self._dispatcher(None)
        try:
            if not _is_whole(folder):
                shutil.rmtree(folder, ignore_errors=True)
                draft.rename(folder)
        except OSError:
            pass  # another process got there first
        shutil.rmtree(draft, ignore_errors=True)
        return entry

    def _dispatcher(self, folder: Path | None, *, read_only: bool = False) -> Callable[..., Any]:
        if folder and read_only:
            # Numba will not read from a folder that it cannot write to.
            with tempfile.TemporaryDirectory() as scratch:
                return self._dispatcher(Path(shutil.copytree(folder, Path(scratch, "copy"), copy_function=shutil.copy)))
        numba.config.reload_config()
        users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            dispatcher = numba.njit(self._function, nogil=True, cache=folder is not None, error_model="numpy")
        finally:
            numba.config.CACHE_DIR = users_folder
        dispatcher.compile(tuple(map(_numba_type, self._parameters)))
        dispatcher.disable_compile()
        entry: Callable[..., Any] = dispatcher
        return entry


def _numba_type(parameter: str | Layout) -> Any:
    if isinstance(parameter, Layout):
        return numba.from_dtype(parameter.dtype)[::1]
    return normalize_signature(f"({parameter},)")[0][0]


def _installation(function: Callable[..., Any]) -> str:
    """All else that Numba keys its cache on, so that a folder is written once and never again."""
    source = Path(function.__code__.co_filename)
    key = (str(source), source.stat().st_mtime, sys.version, binding.get_host_cpu_name(), numba.config.CPU_NAME)
    return hashlib.sha256(repr((key, binding.get_host_cpu_features().flatten())).encode()).hexdigest()[:12]


def _checksum(folder: Path) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(folder.rglob("*.nb?")))).hexdigest()


def _is_whole(folder: Path) -> bool:
    """Numba would crash on damaged machine code."""
    try:
        return (folder / "checksum").read_bytes() == _checksum(folder).encode()
    except OSError:
        return False
