"""The soldiers of a stored frame, in the rows and terms of `Battle.soldiers()`."""

import numpy as np
from numpy.typing import NDArray

from warherd._battle.soldiers import Soldiers, ground_under, lifts_in
from warherd._schema.enums import Presence, State
from warherd._schema.frame import BADGE, LOOK, Frame
from warherd._schema.units import METRE, TICKS_PER_SECOND, TURN
from warherd._storage.manifest import StoredScenery


def shown_soldiers(frame: Frame, scenery: StoredScenery, heights: NDArray[np.float32] | None) -> Soldiers:
    rows = np.asarray(frame.soldiers)
    look = {name: LOOK.read(rows["look"], name).astype(np.int32) for name in LOOK.spans}
    facts = [(each.side, each.risen, scenery.kinds[each.kind].shot_interval is not None) for each in scenery.herds]
    herd = BADGE.read(rows["badge"], "herd").astype(np.int32)
    side, is_risen, shoots = np.array(facts, np.int32)[herd].T
    # A picture shows a body that gets up as the row that it will be. A battle has him dead until that row stands.
    is_rising = look["rising"] != 0
    state, presence = look["state"], look["presence"]
    presence[(presence == Presence.UNRAISED) & (is_risen == 0)] = Presence.ON_FIELD
    state[is_rising], presence[is_rising] = State.IDLE, Presence.UNRAISED
    is_unraised = presence == Presence.UNRAISED
    angle = np.where(is_unraised, 0, look["heading"]) * (2 * np.pi / TURN)
    position = np.where(is_unraised[:, None], 0, np.stack([rows["x"], rows["y"]], axis=1)) / METRE
    return Soldiers(
        position=position,
        elevation=ground_under(position, scenery.size, heights) + lifts_in(frame) * ~is_unraised,
        direction=np.stack([np.cos(angle), np.sin(angle)], axis=1),
        state=state,
        state_time=np.where(is_unraised, frame.tick, BADGE.read(rows["badge"], "age")) / TICKS_PER_SECOND,
        health=np.where((state == State.DEATH) | is_unraised, 0.0, np.nan),
        herd=herd,
        side=side,
        presence=presence,
        routing=look["routing"] != 0,
        ammo=np.where(shoots, np.nan, 0.0),
        effects={name: look["tint"] == number for number, name in enumerate(scenery.tint_names, 1)},
    )
