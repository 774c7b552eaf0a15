"""How each herd carries itself while it waits: restless behind a fight, or cheering a victory."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._render.cast import TEMPER
from warherd._schema.scenery import Scenery


def moods_of(scenery: Scenery, herds: NDArray[Any]) -> tuple[NDArray[np.uint32], int]:
    """The changing bits of each herd's `temper`, from a frame's herds; and a herd that has lost.

    An enemy who has yet to arrive looks beaten here. The shaders tell by that herd's first soldier.
    """
    teams = scenery.herd_teams
    if len(herds) != len(teams) or not len(teams):
        return np.zeros(len(teams), np.uint32), 0
    fights = herds["fighting"] > 0
    unrest = np.where(fights, 255, 150 * (np.bincount(teams, fights)[teams] > 0))
    winner = scenery.last_team_standing(herds)
    if winner is None or (teams == winner).all():
        return TEMPER.pack(unrest=unrest), 0
    return TEMPER.pack(unrest=unrest, cheering=teams == winner), int((teams != winner).argmax())
