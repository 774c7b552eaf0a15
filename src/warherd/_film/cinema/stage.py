"""What the next shot must fit: the ground, its moment, the shots before it, and the side of the line."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._film.camera_path import Site
from warherd._film.cinema.shot import Shot, Slot
from warherd._film.lookahead import Lookahead
from warherd._render.castle.states import FALL
from warherd._render.noise import Floats


@dataclass(frozen=True)
class Stage:
    site: Site
    lookahead: Lookahead
    slot: Slot
    earlier: list[Shot]  # the last few
    hand: int  # 1 if of any two teams the earlier is on the left of the picture all through the film, or else -1

    @property
    def herds(self) -> NDArray[Any]:
        """Half way through."""
        return self.herds_at(self.slot.middle)

    @property
    def previews(self) -> slice:
        first, last = map(self.lookahead.nearest, self.slot.span)
        return slice(first, last + 1)

    @property
    def fallen(self) -> NDArray[np.bool_]:
        return np.asarray(self.lookahead.falls + FALL <= self.slot.span[0])

    def herds_at(self, second: float) -> NDArray[Any]:
        return np.asarray(self.lookahead.herds[self.lookahead.nearest(second)])

    def foe_of(self, herd: int, place: Floats) -> int:
        """The enemy herd nearest to a place, among the living if there are any."""
        herds, teams = self.herds, self.site.scenery.herd_teams
        apart = np.hypot(herds["x"] - place[0], herds["y"] - place[1]) - herds["spread"]
        return int((apart + 1e5 * (herds["alive"] == 0) + 1e6 * (teams == teams[herd])).argmin())

    def way_of(self, herd: int, place: Floats) -> int:
        """1 if its men are to face right in the picture, and -1 if left."""
        teams = self.site.scenery.herd_teams
        return self.hand if teams[herd] <= teams[self.foe_of(herd, place)] else -self.hand

    def jumps_to(self, eyes: Floats, targets: Floats, fov: float) -> Floats:
        return self.earlier[-1].jumps_to(eyes, targets, fov) if self.earlier else np.zeros(len(eyes))

    def trees_near(self, places: Floats, reach: float) -> Floats:
        trees = self.site.trees
        low, high = places[:, :2].min(axis=0) - reach, places[:, :2].max(axis=0) + reach
        return np.asarray(trees[((trees[:, :2] > low) & (trees[:, :2] < high)).all(axis=1)])
