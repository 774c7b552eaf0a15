"""Arrays of records whose fields are all 32-bit words."""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._rules import constants as c
from warherd._rules.layouts import LOOK
from warherd._schema.layout import Bits

Rows = NDArray[Any]


def words_of(rows: Rows) -> NDArray[np.int32]:
    """Records as a table of words, which NumPy copies far faster."""
    return rows.view(np.int32).reshape(len(rows), rows.dtype.itemsize // 4)


def copy_shared(target: Rows, source: Rows) -> None:
    """Copy the fields that both have."""
    into, out_of = _shared_words(target.dtype, source.dtype)
    if target.dtype == source.dtype and len(into):
        words_of(target)[:] = words_of(source)
    elif len(into):
        words_of(target)[:, into] = words_of(source)[:, out_of]


def converted(rows: Rows, dtype: np.dtype[Any]) -> Rows:
    """The same rows, with fields left out, or added as zero."""
    if rows.dtype == dtype:
        return rows
    result = np.zeros(len(rows), dtype)
    copy_shared(result, rows)
    return result


@functools.cache
def _shared_words(first: Any, second: Any) -> NDArray[np.intp]:
    pairs = [
        (first.fields[name][1] // 4 + word, second.fields[name][1] // 4 + word)
        for name in first.names
        if name in second.names
        for word in range(first[name].itemsize // 4)
    ]
    return np.array(pairs, np.intp).reshape(-1, 2).T


def is_standing(bodies: Rows) -> NDArray[np.bool_]:
    words = bodies["look"]
    return np.asarray((LOOK.read(words, "presence") == c.ON_FIELD) & (LOOK.read(words, "state") != c.DEATH))


def is_waiting(herds: Rows, tallies: Rows) -> NDArray[np.bool_]:
    """Whether each herd is yet to be brought on. One of the raised never is."""
    return np.asarray(tallies["alive"] + tallies["dead"] + tallies["fled"] + herds["risen"] == 0)


def put(words: NDArray[np.int32], bits: Bits, **values: Any) -> NDArray[np.int32]:
    """The words with some fields replaced."""
    kept = 0xFFFF_FFFF
    added: Any = 0
    for field, value in values.items():
        shift, mask = bits.spans[field]
        kept &= ~(mask << shift)
        added |= (np.asarray(value, np.int64) & mask) << shift if np.ndim(value) else (int(value) & mask) << shift
    return np.asarray((words.astype(np.uint32) & kept | added).astype(np.uint32, copy=False).view(np.int32))
