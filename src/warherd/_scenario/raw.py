"""A raw heightmap, which has no header to say what its bytes are."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._schema.errors import InputError

SUFFIXES = (".r16", ".raw")
TYPED = {".r32": "<f4", ".hgt": ">i2"}  # terrain generators' floats, and SRTM's tiles
VOIDS = (32_767, 32_768, 65_535)  # in 16 bits of metres, since no land is so high
MISSHAPEN = (
    "is too rough or too broken to be land. A raw file must be a square of 16-bit whole numbers; "
    "export an oblong, floats, or ground that is really like this, as a PNG or a TIFF"
)
_LEAST_JUDGED = 32  # pixels a side: a smaller square may be all steps
_DITHER = 4


def side_of(content: bytes, itemsize: int) -> int:
    side = math.isqrt(len(content) // itemsize)
    if not side or itemsize * side * side != len(content):
        raise InputError(
            f"a raw heightmap is a square of {8 * itemsize}-bit values, and {len(content):,} bytes make none; "
            f"export it square at {8 * itemsize} bits, or as a PNG"
        )
    return side


def square_in(content: bytes, side: int) -> NDArray[np.uint16]:
    little, big = (np.frombuffer(content, order).reshape(side, side) for order in ("<u2", ">u2"))
    # Nothing says which byte comes first, but in the wrong order the ground is noise.
    is_big = np.ptp(big) > 255 and 8 * _roughness(big, np.uint16) < _roughness(little, np.uint16)
    return (big if is_big else little).astype(np.uint16)


def as_signed(values: NDArray[np.uint16]) -> NDArray[np.int16] | None:
    """None unless it seems to be. Leaps come in both byte orders, and so may have hidden the right one."""
    if not _leaps(values, np.uint16):
        return None
    swapped = values.byteswap()
    if 8 * _roughness(swapped, np.int16) < min(_roughness(values, np.int16), _roughness(values, np.uint16)):
        values = swapped
    return values.view(np.int16) if _looks_signed(values) else None


def _looks_signed(values: NDArray[np.uint16]) -> bool:
    """Read as unsigned, ground that passes below zero leaps from black to white."""
    unsigned, signed = _leaps(values, np.uint16), _leaps(values, np.int16)
    return bool(unsigned > 8 * signed and (values.view(np.int16) < -1).any(where=values != 32_768))


def is_misshapen(values: NDArray[Any]) -> bool:
    """Floats, or a wide map cut into a square, set unlike pixels side by side. A tall one repeats across a seam."""
    if (side := len(values)) < _LEAST_JUDGED:
        return False
    lines = _lines(values, values.dtype.type, VOIDS)
    across, down = (_mean_size(np.diff(each)) for each in lines)
    spread = _mean_size(lines - np.nansum(lines) / max(np.isfinite(lines).sum(), 1))
    rows = lines[0]
    return max(across, down) > max(spread / 2, _DITHER) or any(
        _mean_size(rows[:, width] - rows[:, width - 1])
        > 8 * max(across, _mean_size(rows[:, width:] - rows[:, :-width]))
        for width in (side // 2, side // 3, side // 4)
    )


def _sample(values: NDArray[Any]) -> NDArray[np.uint16]:
    """Some rows, and as many columns."""
    step = 1 + len(values) // 256
    return np.stack([values[::step], values[:, ::step].T]).astype(np.uint16)


def _roughness(values: NDArray[Any], kind: type[np.integer[Any]]) -> int:
    return int(np.abs(np.diff(_sample(values).view(kind).astype(np.int64))).sum())


def _leaps(values: NDArray[np.uint16], kind: type[np.integer[Any]]) -> int:
    # 65,535 is a void too, but it is also the -1 that signed ground passes through.
    return int(np.sum(np.abs(np.diff(_lines(values, kind, VOIDS[:2]))) > 32_768))


def _lines(values: NDArray[Any], kind: type[np.integer[Any]], voids: tuple[int, ...]) -> NDArray[np.float64]:
    lines = _sample(values)
    return np.where(np.isin(lines, voids), np.nan, lines.view(kind))


def _mean_size(steps: NDArray[np.float64]) -> float:
    return float(np.nansum(np.abs(steps)) / max(np.isfinite(steps).sum(), 1))
