"""What a kind is good for, judged by its stats alone, so that a general can lead any."""

from collections.abc import Sequence
from enum import StrEnum

from warherd._general.odds import blow_rate, shot_rate
from warherd._scenario.kinds import Kind
from warherd._scenario.plan import steps

_SLOW, _FAST = steps(1.5), steps(4)  # a second
_SHORTEST_RANGE = steps(15)


class Role(StrEnum):
    LINE = "line"
    SHOOTERS = "shooters"
    FLANKERS = "flankers"
    RESERVE = "reserve"  # a herd of the line that is kept back: never a kind's role
    GUARDED = "guarded"  # it cannot fight, or must not fall


def role_of(kind: Kind) -> Role:
    stats, blows, shots = kind.stats, blow_rate(kind), shot_rate(kind)
    if not blows and not shots:
        return Role.GUARDED
    if stats.ranged and shots and (not blows or (steps(stats.ranged.range) >= _SHORTEST_RANGE and 3 * shots >= blows)):
        return Role.SHOOTERS
    return Role.FLANKERS if steps(stats.speed) >= _FAST else Role.LINE


def breaks_walls(kind: Kind) -> bool:
    return (kind.stats.siege or 0) >= 1


def is_engine(kind: Kind) -> bool:
    """Made for walls, and too slow to keep up with a line."""
    return breaks_walls(kind) and steps(kind.stats.speed) < _SLOW


def roles_of(kinds: Sequence[Kind]) -> list[Role]:
    return [role_of(kind) for kind in kinds]
