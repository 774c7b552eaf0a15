"""One press of a mouse button on the field, until it is let go."""

import math
from dataclasses import dataclass, field

import numpy as np

from warherd._viewer.field.heights import Stroke
from warherd._viewer.lens import Floats, Spot
from warherd._viewer.session import Session
from warherd._viewer.widgets import Box

LEFT, RIGHT, MIDDLE = range(3)
_SLIP = 7  # points that a click may move


@dataclass
class Gesture:
    button: int
    start: Spot
    spot: Spot
    place: Floats | None  # on the ground, where it started
    herd: int | None  # under the pointer, where it started
    shift: bool
    ctrl: bool
    is_drag: bool = False
    trail: list[Floats] = field(default_factory=list)  # where it has been, while it draws on the field
    stroke: Stroke | None = None

    def move_to(self, spot: Spot) -> None:
        self.spot = spot
        self.is_drag |= math.dist(self.start, spot) > _SLIP

    @property
    def box(self) -> Box:
        (left, right), (top, bottom) = (sorted(pair) for pair in zip(self.start, self.spot, strict=True))
        return left, top, right - left, bottom - top

    def line(self, session: Session) -> tuple[Floats, Floats] | None:
        """The two ends of a drag on the ground, kept on the field."""
        end = session.lens.under(self.spot)
        if self.place is None or end is None:
            return None
        return on_field(session, self.place), on_field(session, end)


def on_field(session: Session, place: Floats) -> Floats:
    half = np.array(session.scenery.size) / 2 - 0.1
    return np.clip(place, -half, half)


def finish_selecting(session: Session, gesture: Gesture) -> None:
    """A click takes the herd under it. In battle, a box takes one side: the player's, or the one with most in it."""
    if gesture.is_drag:
        herds = session.lens.herds_in(gesture.start, gesture.spot, session.moment.crowd)
        if herds and not session.is_setting_up:
            voters = session.selected if gesture.shift and session.selected else herds
            voters = np.compress(session.is_own[voters], voters).tolist() or voters
            side = np.bincount(session.side_of[voters]).argmax()
            herds = [herd for herd in herds if session.side_of[herd] == side]
        session.select(herds, adding=gesture.shift)
    elif gesture.shift and gesture.herd in session.selected:
        session.select([herd for herd in session.selected if herd != gesture.herd])
    else:
        session.select([] if gesture.herd is None else [gesture.herd], adding=gesture.shift)
