"""The Numba engine. It has its own threads: Numba's default pool aborts when two battles use it at once."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from warherd._engine.dispatch import export_frame, run_passes
from warherd._gpu.device import Gpu
from warherd._rules import constants as c
from warherd._rules.layouts import BUFFERS
from warherd._rules.schedule import PASSES, Pass
from warherd._schema.frame import FRAME_ARROW, FRAME_HERD, FRAME_SOLDIER, Frame

_SOLDIERS_PER_THREAD = 2048  # fewer do not repay it
_PASSES_PER_WAKING = 15  # nor does less than so many passes over them
_SOLDIERS_PER_CLAIM = 512, 4096  # small claims end a pass evenly, and large ones stream through memory
_CLAIMS_PER_THREAD = 32
_REST = 50e-6  # seconds; it gives the core to a thread that has lost its own


class CpuEngine:
    batch_soldier_ticks = 4_000_000

    def __init__(self, buffers: dict[str, NDArray[Any]]) -> None:
        self._buffers = buffers
        self._addresses = np.array([buffers[name].ctypes.data for name in BUFFERS], np.int64)
        sizes = buffers["tables"]
        soldiers = self._soldiers = int(sizes[c.SOLDIER_COUNT])
        self.threads = max(1, min(numba.config.NUMBA_NUM_THREADS, soldiers // _SOLDIERS_PER_THREAD))
        self._pool = ThreadPoolExecutor(max(1, self.threads - 1), "warherd")
        claimed = int(np.clip(soldiers // (self.threads * _CLAIMS_PER_THREAD), *_SOLDIERS_PER_CLAIM))
        self._rows = {}
        for number, each in enumerate(PASSES):
            invocations = -(-int(sizes[each.count]) // each.group)
            is_heavy = each.count in (c.SOLDIER_COUNT, c.CHUNK_COUNT)
            claim = max(1, invocations * claimed // soldiers) if is_heavy else invocations
            self._rows[each.name] = (number, invocations, claim)
        run_passes.load()

    def run(self, passes: Sequence[Pass]) -> None:
        """Threads stay in compiled code from pass to pass, since waking one can take longer than a pass does."""
        rows = np.array([self._rows[each.name] for each in passes], np.int64)
        tickets, done = np.zeros((2, len(rows)), np.int32)

        def join_in() -> None:
            while not run_passes(self._addresses, rows, tickets, done):
                time.sleep(_REST)

        repaid = self._soldiers * len(passes) // (_SOLDIERS_PER_THREAD * _PASSES_PER_WAKING)
        helpers = [self._pool.submit(join_in) for _ in range(min(self.threads, repaid) - 1)]
        try:
            join_in()
        finally:
            # A helper that has not started by now has nothing left to do.
            wait([helper for helper in helpers if not helper.cancel()])

    def read(self, buffer: str, rows: slice) -> NDArray[Any]:
        part = self._buffers[buffer][rows]
        return part.view(np.int32).copy().view(part.dtype)

    def write(self, buffer: str, first_row: int, rows: NDArray[Any]) -> None:
        self._buffers[buffer][first_row : first_row + len(rows)].view(np.int32)[:] = rows.view(np.int32)

    def frame(self, tick: int, gpu: Gpu | None) -> Frame:
        soldiers = FRAME_SOLDIER.zeros(len(self._buffers["bodies"]))
        arrows = FRAME_ARROW.zeros(len(self._buffers["arrows"]))
        herds = FRAME_HERD.zeros(len(self._buffers["herds"]))
        export_frame(self._addresses, soldiers, arrows, herds.view(np.int32))
        return Frame(tick, soldiers, arrows, herds)

    def close(self) -> None:
        self._pool.shutdown()
        self._buffers = {}
