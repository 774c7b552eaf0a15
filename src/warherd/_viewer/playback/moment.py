"""All that the window knows of one tick."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._battle.result import Result
from warherd._scenario.plan import OrderPlan
from warherd._schema.frame import FRAME_ARROW, FRAME_SOLDIER, Frame
from warherd._schema.units import METRE
from warherd._viewer.playback.crowd import Crowd

Reasons = Sequence[tuple[str, str]]  # each herd's role, and why its general gave it its order


@dataclass(frozen=True, eq=False)
class Moment:
    frame: Frame
    crowd: Crowd
    herd_rows: NDArray[Any] | None  # the rules' own; None in a recording
    reasons: Reasons  # empty in a recording, and where no side has a general
    result: Result | None
    is_end: bool  # nothing more can be played
    last: int  # the timeline's last tick
    orders: Sequence[OrderPlan]  # given by hand, anywhere on the timeline
    strength: Sequence[NDArray[np.int32]]  # each herd's living, at each second of the timeline
    shown_at: float  # by `time.perf_counter`
    glide: float  # the seconds over which soldiers move from the tick before to this one

    @property
    def tick(self) -> int:
        return self.frame.tick

    @property
    def alive(self) -> NDArray[np.int32]:
        return self.frame.herds["alive"]

    @cached_property
    def centres(self) -> NDArray[np.float64]:
        return np.stack([self.frame.herds["x"] / METRE, self.frame.herds["y"] / METRE], axis=1)

    def fraction(self, now: float) -> float:
        return min(1.0, max(0.0, now - self.shown_at) / self.glide) if self.glide else 1.0

    def emptied(self) -> "Moment":
        """The field with nobody on it."""
        frame = Frame(0, FRAME_SOLDIER.zeros(0), FRAME_ARROW.zeros(0), np.zeros_like(self.frame.herds))
        return replace(self, frame=frame, crowd=self.crowd.emptied())
