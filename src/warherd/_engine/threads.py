"""How many threads the CPU engine may use."""

import os
import warnings

from warherd._engine.cores import usable_cores
from warherd._schema.errors import BattleWarning, InputError, shown


def most_threads() -> int:
    """WARHERD_THREADS, or else its earlier name, or else one for each core that this process may use."""
    if text := os.environ.get("WARHERD_THREADS", "").strip():
        if (count := _number(text)) is None or count < 1:
            raise InputError(f"WARHERD_THREADS must be a whole number from 1, not {shown(text)}")
        return count
    if text := os.environ.get("NUMBA_NUM_THREADS", "").strip():
        if (count := _number(text)) is not None:
            return max(count, 1)
        # It has only ever been a warning, and programs that run with it must go on running.
        warnings.warn(f"NUMBA_NUM_THREADS is ignored: {shown(text)} is not a whole number", BattleWarning, stacklevel=2)
    return usable_cores()


def _number(text: str) -> int | None:
    try:
        return int(text)
    except ValueError:
        return None
