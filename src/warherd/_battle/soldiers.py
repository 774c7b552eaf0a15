"""The read-back of every soldier."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._rules import constants as c
from warherd._rules.layouts import LOOK, WEAR
from warherd._scenario.plan import Plan
from warherd._schema.errors import InputError
from warherd._schema.frame import LIFT, Frame
from warherd._schema.units import HEALTH_POINT
from warherd._state.records import is_standing
from warherd._state.state import WorldState
from warherd._support.arguments import whole_number


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Soldiers:
    """NumPy copies, with a row for each soldier. Herds are contiguous: the file's, and then those of the raised."""

    position: NDArray[np.float64]  # (n, 2) metres
    direction: NDArray[np.float64]  # (n, 2) unit vectors
    state: NDArray[np.int32]  # a State
    state_time: NDArray[np.float64]  # seconds in it
    health: NDArray[np.float64]
    herd: NDArray[np.int32]
    side: NDArray[np.int32]
    presence: NDArray[np.int32]  # a Presence
    routing: NDArray[np.bool_]
    ammo: NDArray[np.float64]  # shots left: 0 without a missile weapon, inf if endless
    effects: dict[str, NDArray[np.bool_]] = field(default_factory=dict)  # for each that is in use, who has it
    elevation: NDArray[np.float64] = field(default_factory=lambda: np.zeros(0))  # metres, of his feet

    def __post_init__(self) -> None:
        if not len(self.elevation):
            object.__setattr__(self, "elevation", np.zeros(len(self)))

    def __len__(self) -> int:
        return len(self.herd)

    def __repr__(self) -> str:
        return f"<Soldiers: {len(self):,}>"

    def angle_index(self, camera: Sequence[float] | NDArray[Any], *, directions: int = 8) -> NDArray[np.int32]:
        """The baked view of each soldier that a camera at x, y, z sees: 0 is his face, counting round to his left."""
        try:
            eye = np.asarray(camera, np.float64)
        except (TypeError, ValueError):
            eye = np.zeros(0)
        if eye.shape not in ((2,), (3,)) or not np.isfinite(eye).all():
            raise InputError(f"the camera must be x, y, z in metres, not {camera!r}")
        directions = whole_number("directions", directions, c.TURN, least=1)
        to_eye = eye[:2] - self.position
        angle = np.arctan2(to_eye[:, 1], to_eye[:, 0]) - np.arctan2(self.direction[:, 1], self.direction[:, 0])
        return np.asarray(np.floor(angle * (directions / (2 * np.pi)) + 0.5) % directions, np.int32)


def ground_under(
    position: NDArray[np.float64], size: Sequence[float], heights: NDArray[Any] | None
) -> NDArray[np.float64]:
    """In the unit of `heights`, which lie as a scenery's do."""
    if heights is None:
        return np.zeros(len(position))
    last = np.array(heights.shape[::-1]) - 1
    place = (position / size + 0.5).clip(0, 1) * last
    low = place.astype(np.intp)
    (west, south), (east, north), (across, up) = low.T, np.minimum(low + 1, last).T, (place - low).T
    lower, upper = (heights[row, west] * (1 - across) + heights[row, east] * across for row in (south, north))
    return np.asarray(lower * (1 - up) + upper * up)


def lifts_in(frame: Frame) -> NDArray[np.float64] | float:
    """In metres. The frame is on the host."""
    words = np.asarray(frame.lifts)["lift"]
    return LIFT.read(words, "height") / c.NEAR_METRE if len(words) else 0.0


def soldiers_of(state: WorldState, plan: Plan, lifts: NDArray[np.float64] | float) -> Soldiers:
    bodies, herd = state.bodies, state.bodies["herd"].copy()
    angle = LOOK.read(bodies["look"], "heading") * (2 * np.pi / c.TURN)
    ammo = np.where(state.herds["ammo"] == c.NONE, np.inf, state.herds["ammo"])
    effects = state.column("soldier.effects") * is_standing(bodies) if plan.effects else 0
    position, presence = np.stack([bodies["x"], bodies["y"]], axis=1) / c.METRE, LOOK.read(bodies["look"], "presence")
    ground = plan.ground
    greys = ground_under(position, [2 * half / c.METRE for half in ground.half_size], ground.greys)
    return Soldiers(
        position=position,
        elevation=greys * (ground.height / c.METRE / 65_535) + lifts * (presence != c.UNRAISED),
        direction=np.stack([np.cos(angle), np.sin(angle)], axis=1),
        state=LOOK.read(bodies["look"], "state"),
        state_time=(state.tick - bodies["since"]) / c.SECOND,
        health=bodies["health"] / HEALTH_POINT,
        herd=herd,
        side=state.herds["side"][herd],
        presence=presence,
        routing=LOOK.read(bodies["look"], "routing") != 0,
        ammo=ammo[herd] - WEAR.read(state.minds["wear"], "shots"),
        effects={each.name: np.asarray(effects >> number & 1 != 0) for number, each in enumerate(plan.effects)},
    )
