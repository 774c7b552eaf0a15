"""Adds up what is sounding, and keeps it from clipping. One thread may feed it while another plays it."""

import math
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from warherd._render.noise import Floats
from warherd._sound.signals import RATE, Wave

CEILING = 0.8  # AAC overshoots what it is given
_KNEE = 0.6
_BLOCK = 800  # samples, over which every gain moves in a straight line
_SWELL, _EBB, _RECOVERY = 0.07, 0.3, 0.4  # seconds
_INAUDIBLE = 1e-5


@dataclass
class _Bed:
    """A loop from near and from far, in each ear. All four are read at different places, so that it sounds wide."""

    waves: tuple[Wave, Wave]
    gains: Floats = field(default_factory=lambda: np.zeros((2, 2)))
    wanted: Floats = field(default_factory=lambda: np.zeros((2, 2)))


class Mixer:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._ahead = np.zeros((2, 0), np.float32)  # single sounds, from now on
        self._beds: dict[str, _Bed] = {}
        self._played = 0
        self._gain = 1.0
        self._is_hushed = False

    def play(self, wave: Wave, delay: float, left: float, right: float) -> None:
        start = round(delay * RATE)
        with self._lock:
            ahead = self._up_to(start + len(wave))
            ahead[0, start:] += np.float32(left) * wave
            ahead[1, start:] += np.float32(right) * wave

    def sustain(self, loops: Mapping[str, tuple[tuple[Wave, Wave], Floats]]) -> None:
        """Each with its gains, as [near or far, ear]. Those that are not named die away."""
        with self._lock:
            for bed in self._beds.values():
                bed.wanted = np.zeros((2, 2))
            for name, (waves, gains) in loops.items():
                self._beds.setdefault(name, _Bed(waves)).wanted = gains

    def hush(self) -> None:
        """Fade out within the next block, and drop all that was to come."""
        self._is_hushed = True

    def take(self, samples: int) -> Wave:
        """The next (samples, 2)."""
        with self._lock:
            blocks = max(1, round(samples / _BLOCK))
            sizes = (samples * (n + 1) // blocks - samples * n // blocks for n in range(blocks))
            return np.ascontiguousarray(np.concatenate([self._block(size) for size in sizes], axis=1).T)

    def _up_to(self, end: int) -> Wave:
        if end > self._ahead.shape[1]:
            self._ahead = np.pad(self._ahead, ((0, 0), (0, end + RATE - self._ahead.shape[1])))
        return self._ahead[:, :end]

    def _block(self, size: int) -> Wave:
        coming = self._up_to(size + _BLOCK)
        block, self._ahead = coming[:, :size], self._ahead[:, size:]
        ramp, seconds = np.arange(1, size + 1, dtype=np.float32) / np.float32(size), size / RATE
        for name, bed in list(self._beds.items()):
            self._add_bed(block, bed, ramp, seconds)
            if max(bed.gains.max(), bed.wanted.max()) < _INAUDIBLE:
                del self._beds[name]
        self._played += size
        # The limiter looks a block ahead, and so has mostly given way before a peak comes.
        recovered = 1 - (1 - self._gain) * math.exp(-seconds / _RECOVERY)
        old, self._gain = self._gain, min(recovered, _KNEE / max(float(np.abs(coming).max()), _KNEE))
        block *= old + (self._gain - old) * ramp
        if self._is_hushed:
            block *= 1 - ramp
            self._ahead, self._beds, self._is_hushed = np.zeros((2, 0), np.float32), {}, False
        within = block.clip(-_KNEE, _KNEE)
        return np.asarray(within + (CEILING - _KNEE) * np.tanh((block - within) / (CEILING - _KNEE)), np.float32)

    def _add_bed(self, block: Wave, bed: _Bed, ramp: Wave, seconds: float) -> None:
        change = (bed.wanted - bed.gains) * -np.expm1(-seconds / np.where(bed.wanted > bed.gains, _SWELL, _EBB))
        for far, wave in enumerate(bed.waves):
            for ear in range(2):
                gain, rise = float(bed.gains[far, ear]), float(change[far, ear])
                if gain + rise > _INAUDIBLE:
                    # Sixths of a loop are whole beats of the march.
                    start = (self._played + len(wave) * (far + 3 * ear) // 6) % len(wave)
                    piece = wave[start : start + len(ramp)]
                    if len(piece) < len(ramp):
                        piece = np.concatenate([piece, wave[: len(ramp) - len(piece)]])
                    block[ear] += piece * (gain + rise * ramp)
        bed.gains = bed.gains + change
