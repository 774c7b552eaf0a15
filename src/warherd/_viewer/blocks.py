"""Herds as shapes on the ground: where one would stand, and how several share a front."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from warherd._scenario.formations import lay_out
from warherd._scenario.plan import HerdPlan
from warherd._schema.enums import Formation
from warherd._schema.limits import MAX_RANKS
from warherd._schema.units import METRE, TURN
from warherd._viewer.lens import Floats

_ROUND = np.linspace(0, 2 * np.pi, 48, endpoint=False)
_DIRECTIONS = np.stack([np.cos(_ROUND), np.sin(_ROUND)], axis=1)
_MOST_DOTS = 700
_GAP = 2.0  # metres between neighbours on one front


def direction(degrees: float) -> Floats:
    return np.array([math.cos(math.radians(degrees)), math.sin(math.radians(degrees))])


def bearing(vector: Floats) -> float:
    return math.degrees(math.atan2(vector[1], vector[0])) % 360


def outline(points: Floats, margin: float) -> Floats:
    """A convex ring with rounded corners, so far outside the points."""
    return np.asarray(points[(points @ _DIRECTIONS.T).argmax(axis=0)] + margin * _DIRECTIONS)


@dataclass(frozen=True)
class Block:
    at: Floats
    facing: float
    count: int
    spacing: float
    formation: Formation
    width: int | None
    fits_itself: bool = False  # to a rampart, which settles its width and its facing

    def ring(self) -> Floats:
        return self._placed(_shape(self.formation, self.count, self.width)[0])

    def dots(self) -> Floats:
        """Each soldier's place, or none if they are too many to tell apart."""
        return self._placed(_shape(self.formation, self.count, self.width)[1])

    @property
    def half_depth(self) -> float:
        return float(_shape(self.formation, self.count, self.width)[0][:, 0].max()) * self.spacing

    def _placed(self, offsets: Floats) -> Floats:
        return np.asarray(self.at + offsets * self.spacing @ [direction(self.facing), direction(self.facing + 90)])


def block_of(herd: HerdPlan) -> Block:
    spacing = 2 * herd.half_spacing / METRE
    return Block(np.array(herd.at) / METRE, herd.facing * 360 / TURN, herd.count, spacing, herd.formation, herd.width)


def along_front(blocks: Sequence[Block], start: Floats, end: Floats) -> list[Block]:
    """Stand side by side with the front rank from `start`, on their left, to `end`. Nobody crosses another's path."""
    length, across = float(np.linalg.norm(end - start)), bearing(end - start)
    way, facing = direction(across), (across + 90) % 360
    areas = np.array([block.count * block.spacing**2 for block in blocks])
    shares = max(length - _GAP * (len(blocks) - 1), 0) * areas / areas.sum()
    placed, reached = list(blocks), 0.0
    for index in sorted(range(len(blocks)), key=lambda each: float(blocks[each].at @ way)):
        block = blocks[index]
        narrowest = math.ceil(math.sqrt(block.count) / 4)
        width = min(max(round(shares[index] / block.spacing), narrowest), block.count, MAX_RANKS)
        formation = Formation.MOB if block.formation == Formation.MOB else Formation.LINE
        block = replace(block, facing=facing, formation=formation, width=width)
        middle = start + way * (reached + width * block.spacing / 2)
        placed[index] = replace(block, at=middle - direction(facing) * block.half_depth)
        reached += width * block.spacing + _GAP
    return placed


def moved_together(blocks: Sequence[Block], goal: Floats) -> list[Block]:
    """Keep their places among each other, with their middle on the goal."""
    shift = goal - np.mean([block.at for block in blocks], axis=0)
    return [replace(block, at=block.at + shift) for block in blocks]


@functools.lru_cache(maxsize=256)
def _shape(formation: Formation, count: int, width: int | None, margin: float = 0.6) -> tuple[Floats, Floats]:
    """Its outline and its places, in spacings ahead and to the left."""
    if count > 16 * _MOST_DOTS and (width or count) > 16:
        # A quarter of the men at twice the spacing stand on the same ground.
        ring, dots = _shape(formation, count // 4, width and width // 2, margin / 2)
        return 2 * ring, dots[:0]
    places = lay_out(formation, count, width)
    offsets = np.stack([places.forward, places.left], axis=1) / 2
    return outline(offsets, margin), offsets if count <= _MOST_DOTS else offsets[:0]
