"""The CPU engine."""

import copy
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from warherd._engine.cpu_dispatch import MOST_STRETCHES, OVER, runner_for
from warherd._engine.cpu_stages import THREAD_WORDS
from warherd._engine.pace import Pace
from warherd._engine.threads import most_threads
from warherd._gpu.device import Gpu
from warherd._kernel.native import Bound
from warherd._rules import constants as c
from warherd._rules.schedule import EXPORT, PASSES, Pass
from warherd._schema.frame import Frame, FrameStrip
from warherd._state.packing import Packed

_BATCH_SECONDS = 0.2  # until Ctrl-C is heard
_FIRST_BATCH = 20_000  # soldier-ticks
_SOLDIERS_PER_THREAD = 2048  # fewer do not repay it
_PASSES_PER_WAKING = 15  # nor does less than so many passes over them
_SOLDIERS_PER_CLAIM = 512, 4096  # small claims end a pass evenly, and large ones stream through memory
_CLAIMS_PER_THREAD = 32
_BLOCK_BYTES = 1 << 18  # of soldiers and herds, which should stay in a core's own cache
_BLOCKS_PER_THREAD = 4  # so that all end together
_PATIENCE = 150_000  # spins at the end of a pass, which last about as long as a small claim
_RESTS = 50e-6, 2e-3  # seconds: the first, and the longest


def repays_vectors(soldiers: int, herds: int) -> bool:
    """A vector holds men of one herd, so tiny herds go faster man by man. A few do not repay compiling that too."""
    return soldiers >= 5 * herds or herds < 256


def _blocks_of(packed: Packed, threads: int) -> NDArray[np.int32] | None:
    """The buffer `blocks`, unless a world is too large a part of the whole for a thread to have it alone."""
    starts, buffers = packed.arrangement.starts, packed.buffers
    if len(starts["soldiers"]) <= 2:
        return None
    soldiers, cells, herds = (np.array(starts[name]) for name in ("soldiers", "counts", "herds"))
    sizes = soldiers * (buffers["bodies"].itemsize + buffers["minds"].itemsize) + herds * buffers["herds"].itemsize
    share = sizes[-1] // (_BLOCKS_PER_THREAD * threads)
    if threads > 1 and np.diff(sizes).max() > share:
        return None
    firsts = np.append(np.unique(sizes[:-1] // min(_BLOCK_BYTES, share), return_index=True)[1], len(sizes) - 1)
    bounds = np.stack([soldiers[firsts], (cells[firsts] - cells[0]) // c.CHUNK, herds[firsts], firsts], axis=1)
    return np.append(0, bounds).astype(np.int32)


def _join_in(run_jobs: Callable[[int, int, int], int], thread: int, rows: int) -> None:
    """The thread that all wait for may have lost its core. So one that waits long gives up its own, more and more."""
    stalled_at, patience, rest = None, _PATIENCE, _RESTS[0]
    while (done := run_jobs(thread, rows, patience)) < rows:
        if done == stalled_at:
            patience, rest = patience // 8, min(2 * rest, _RESTS[1])
        else:
            patience, rest = _PATIENCE // 8, _RESTS[0]
        stalled_at = done
        time.sleep(rest)


class CpuEngine:
    def __init__(self, packed: Packed) -> None:
        self._layouts, self._totals = packed.layouts, packed.arrangement.totals
        self._frame_rows, self._squares = packed.arrangement.frame_rows, packed.arrangement.span("squares")
        soldiers = self._totals["soldiers"]
        self.pace = Pace(_BATCH_SECONDS, max(1, _FIRST_BATCH // soldiers))
        self.threads = max(1, min(most_threads(), soldiers // _SOLDIERS_PER_THREAD))
        self.is_wide = repays_vectors(soldiers, self._totals["herds"])
        self._blocks = _blocks_of(packed, self.threads)
        self._use(packed.buffers)
        claimed = int(np.clip(soldiers // (self.threads * _CLAIMS_PER_THREAD), *_SOLDIERS_PER_CLAIM))
        self._jobs = {}
        for number, each in (*enumerate(PASSES), *enumerate(EXPORT)):
            items = claim = stretch = self._totals[each.over]
            if each.over in ("soldiers", "chunks"):
                claim = max(1, items * claimed // soldiers)
                stretch = -(-items // (claim * min(self.threads, MOST_STRETCHES))) * claim
            items *= each.needs is None or each.needs in self._layouts.uses
            job = [number, items, claim, stretch, 0, OVER.index(each.over), *[0] * MOST_STRETCHES]
            self._jobs[each] = np.array(job, np.int32).tobytes()

    def _use(self, buffers: dict[str, NDArray[Any]]) -> None:
        self._buffers = buffers
        self.on_host: Mapping[str, NDArray[Any]] | None = buffers
        lists = {"lists": np.zeros(self.threads * THREAD_WORDS, np.int32)}
        self._run_passes = runner_for(self._layouts, PASSES, wide=self.is_wide).use(buffers | lists)
        self._run_blocks: Bound | None = None
        if self._blocks is not None:
            self._run_blocks = runner_for(self._layouts, PASSES, wide=self.is_wide, by_blocks=True).use(buffers | lists)
        self._pool: ThreadPoolExecutor | None = None

    def copy(self) -> Self:
        buffers = {name: self.read(name, slice(None)) for name in self._buffers.keys() - {"tables", "counters"}}
        # The coarse map may be far the largest part, and it and what follows are marked afresh at each muster.
        counters, kept = np.zeros(len(self._buffers["counters"]), np.int32), slice(self._squares.start)
        counters[kept] = self._buffers["counters"][kept]
        twin = copy.copy(self)
        twin.pace = copy.copy(self.pace)
        twin._use(buffers | {"counters": counters, "tables": self._buffers["tables"]})  # noqa: SLF001
        return twin

    def run(self, passes: Sequence[Pass]) -> None:
        if self._run_blocks is None or self._blocks is None:
            self._run(self._run_passes, passes)
            return
        run = self._run_blocks.use({"jobs": self._jobs_for(passes), "blocks": self._blocks.copy()})
        count = len(self._blocks) // len(OVER) - 1
        self._share(lambda thread: run(thread, len(passes), count), len(passes))

    def run_filmed(self, ticks: Sequence[Sequence[Pass]]) -> FrameStrip:
        """A small battle's tick takes microseconds, so all that can be made ready is, before the first."""
        rows = {name: layout.zeros(count) for name, (layout, count) in self._frame_rows.items()}
        strip = FrameStrip(*(np.empty((len(ticks), len(table)), table.dtype) for table in rows.values()))
        copies = [(into.view(np.int32), table.view(np.int32)) for into, table in zip(strip, rows.values(), strict=True)]
        fresh, jobs, end = self._jobs_for(EXPORT), self._jobs_for(EXPORT), 0
        export = runner_for(self._layouts, EXPORT).use(self._buffers | rows | {"jobs": jobs})
        self._run_passes.use({"jobs": self._jobs_for([each for passes in ticks for each in passes])})
        for number, passes in enumerate(ticks):
            end += len(passes)
            self._work(self._run_passes, end, len(passes))
            jobs[:] = fresh
            self._work(export, len(EXPORT), len(EXPORT))
            for into, words in copies:
                into[number] = words
        return strip

    def _jobs_for(self, passes: Sequence[Pass]) -> NDArray[np.int32]:
        return np.frombuffer(bytearray().join([self._jobs[each] for each in passes]), np.int32)

    def _run(self, run_jobs: Bound, passes: Sequence[Pass]) -> None:
        self._work(run_jobs.use({"jobs": self._jobs_for(passes)}), len(passes), len(passes))

    def _work(self, run_jobs: Bound, end: int, passes: int) -> None:
        """Do the jobs up to row `end`, of which so many are left.

        Threads stay in compiled code from pass to pass, since waking one can take longer than a pass does.
        """
        self._share(lambda thread: _join_in(run_jobs, thread, end), passes)

    def _share(self, work: Callable[[int], object], passes: int) -> None:
        """Among as many threads as so many passes repay. Any one of them would do it all."""
        threads = min(self.threads, self._totals["soldiers"] * passes // (_SOLDIERS_PER_THREAD * _PASSES_PER_WAKING))
        if threads < 2:
            work(0)
            return
        self._pool = self._pool or ThreadPoolExecutor(self.threads - 1, "warherd")
        helpers = [self._pool.submit(work, thread) for thread in range(1, threads)]
        try:
            work(0)
        finally:
            # A helper that has not started by now has nothing left to do.
            wait([helper for helper in helpers if not helper.cancel()])

    def read(self, buffer: str, rows: slice) -> NDArray[Any]:
        part = self._buffers[buffer][rows]
        return part.view(np.int32).copy().view(part.dtype)

    def read_later(self, buffer: str, rows: slice) -> Callable[[], NDArray[Any]]:
        copy = self.read(buffer, rows)
        return lambda: copy

    def look_at(self, buffers: Sequence[str]) -> dict[str, NDArray[Any]]:
        return {name: self._buffers[name] for name in buffers}

    def write(self, buffer: str, first_row: int, rows: NDArray[Any]) -> None:
        self._buffers[buffer][first_row : first_row + len(rows)].view(np.int32)[:] = rows.view(np.int32)

    def frame(self, tick: int, gpu: Gpu | None) -> Frame:
        rows = {name: layout.zeros(count) for name, (layout, count) in self._frame_rows.items()}
        self._run(runner_for(self._layouts, EXPORT).use(self._buffers | rows), EXPORT)
        return Frame(tick, *rows.values())

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown()
        self._buffers = self.on_host = {}
        del self._run_passes, self._run_blocks  # they hold the buffers too
