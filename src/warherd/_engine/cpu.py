"""The Numba engine. It has its own threads: Numba's default pool aborts when two battles use it at once."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import groupby
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from warherd._gpu.device import Gpu
from warherd._rules import constants as c
from warherd._rules.dispatch import export_frame, run_passes
from warherd._rules.layouts import BUFFERS
from warherd._rules.schedule import PASSES, Pass
from warherd._schema.frame import FRAME_ARROW, FRAME_HERD, FRAME_SOLDIER, Frame

_SOLDIERS_PER_THREAD = 6000  # fewer do not repay waking it
_SOLDIERS_PER_CLAIM = 1024


class CpuEngine:
    batch_soldier_ticks = 4_000_000

    def __init__(self, buffers: dict[str, NDArray[Any]]) -> None:
        self._buffers = buffers
        self._addresses = np.array([buffers[name].ctypes.data for name in BUFFERS], np.int64)
        sizes = buffers["tables"]
        soldiers = int(sizes[c.SOLDIER_COUNT])
        self.threads = max(1, min(numba.config.NUMBA_NUM_THREADS, soldiers // _SOLDIERS_PER_THREAD))
        self._pool = ThreadPoolExecutor(max(1, self.threads - 1), "warherd")
        self._rows = {}
        for number, each in enumerate(PASSES):
            invocations = -(-int(sizes[each.count]) // each.group)
            is_heavy = each.count in (c.SOLDIER_COUNT, c.CHUNK_COUNT)
            claim = max(1, invocations * _SOLDIERS_PER_CLAIM // soldiers) if is_heavy else invocations
            self._rows[each.name] = (number, invocations, claim)
        run_passes.load()

    def _is_shared(self, row: tuple[int, int, int]) -> bool:
        return self.threads > 1 and row[2] < row[1]

    def run(self, passes: Sequence[Pass]) -> None:
        for is_shared, group in groupby((self._rows[each.name] for each in passes), self._is_shared):
            rows = np.array(list(group), np.int64)
            if not is_shared:
                run_passes(self._addresses, rows, np.zeros(len(rows), np.int32))
                continue
            for index in range(len(rows)):
                arguments = self._addresses, rows[index : index + 1], np.zeros(1, np.int32)
                helpers = [self._pool.submit(run_passes, *arguments) for _ in range(self.threads - 1)]
                try:
                    run_passes(*arguments)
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
