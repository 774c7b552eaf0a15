"""How far each section is damaged, open or fallen at one moment: a function of a frame's rows and the time alone."""

import numpy as np

from warherd._render.castle.works import Sections
from warherd._render.noise import Floats, ramp
from warherd._schema.units import TICKS_PER_SECOND

# Seconds.
FALL = 1.3  # until the wall is down
DUST = 6.0  # until the air is clear, and the last block lies still
WHOLE = -1.0
_OPENING, _SHUTTING = 0.5, 1.0


def states_of(sections: Sections, count: int, seconds: float) -> Floats:
    """For each: its damage and how far it is open, from 0 to 1; and the seconds since it broke, or WHOLE."""
    states = np.tile([0, 0, WHOLE], (count, 1))
    if sections is None or not len(sections):
        return states
    if len(sections) != count:
        raise ValueError(f"the frame has {len(sections)} sections, and the scenery {count}")
    # A frame shows the time from the tick before its own.
    broken, opened, shuts = ((sections[at] - 1) / TICKS_PER_SECOND for at in ("broken_at", "opened_at", "shuts_at"))
    is_broken = sections["broken_at"] != 0
    until = np.where(is_broken, broken, seconds)
    opening = ramp(0, _OPENING, np.minimum(until, shuts) - opened) * (1 - ramp(0, _SHUTTING, until - shuts))
    states[:, 0] = (sections["damage"] / 100).clip(0, 1)
    states[:, 1] = opening * (sections["opened_at"] != 0)
    states[is_broken, 2] = (seconds - broken[is_broken]).clip(0, DUST)
    return states
