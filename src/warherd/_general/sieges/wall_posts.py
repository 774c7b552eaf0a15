"""Where a herd stands on a wall, or in the yard behind it."""

from collections.abc import Iterable
from dataclasses import replace

from warherd._general.forces import Unit
from warherd._general.roles import Role
from warherd._general.sieges.siege import Siege
from warherd._general.sieges.yards import Stretch
from warherd._general.situation import Decision, Situation
from warherd._general.spots import M, Spot
from warherd._scenario.manning import Berth, heading_of
from warherd._scenario.outlines import Outline
from warherd._schema.enums import Formation, Order, Task

_HALF_SECTION = 5 * M
_TWO_RANKS = 3 * M // 2  # from their middle to the ground outside
_BREACH = 14 * M  # the front that stops one


def box(at: Spot, front: Spot, half_depth: int, half_width: int) -> Outline:
    corners = (at.step(front, a * half_depth, b * half_width) for a, b in ((-1, -1), (1, -1), (1, 1), (-1, 1)))
    return [(x << 8, y << 8) for x, y in corners]


def footprint(unit: Unit, post: Decision) -> Outline:
    files = min(post.width or unit.files, unit.alive)
    half_depth, half_width = (each * unit.spacing // 2 for each in (-(-unit.alive // files), files))
    return box(post.to or unit.at, post.facing or unit.goal_front, half_depth, half_width)


def as_before(unit: Unit, task: Task) -> Decision:
    """It goes on to its post or, if it has none, stays where it is."""
    return Decision(task, Order.MOVE, to=unit.goal) if unit.order == Order.MOVE else Decision(task, Order.HOLD)


def post_of(unit: Unit) -> Spot:
    return unit.goal if unit.order == Order.MOVE else unit.at


def can_mount(siege: Siege, unit: Unit) -> bool:
    has_way = siege.castle.stairs or siege.castle.is_on_top(unit.at)
    return bool(has_way and unit.arm.speed and unit.arm.mans_walls)


def on_wall(siege: Siege, unit: Unit, stretch: Stretch, task: Task, taken: Iterable[Outline]) -> Decision | None:
    """None if under half of it would fit there. It keeps off what is about to fall.

    Foot stands at the battlements, and shooters leave it room there.
    """
    ahead = min(stretch.at.distance(stretch.outer.at), 2 * _HALF_SECTION) - _TWO_RANKS
    spot = stretch.at.step(
        stretch.out, max(ahead - (2 * M if unit.role == Role.SHOOTERS else 0), -M * (ahead > M // 2))
    )
    if not (deck := siege.castle.ramparts.deck_at(at := (spot.x << 8, spot.y << 8))):
        return None
    gaps = [
        box(each.at, each.out, _HALF_SECTION, _HALF_SECTION)
        for each in siege.castle.stretches
        if siege.is_failing(each)
    ]
    facing = heading_of(stretch.out)
    herd = replace(unit.herd, at=at, count=unit.alive, facing=facing, formation=Formation.COLUMN, width=None)
    berth = Berth(deck, herd, None, [*gaps, *taken])
    found = next(berth.spread(facing), None) or berth.compact() or berth.largest()
    if not found or 2 * found.count < unit.alive:
        return None
    return Decision(
        task, Order.MOVE, to=Spot(found.at[0] >> 8, found.at[1] >> 8), facing=stretch.out, width=found.width
    )


def in_yard(now: Situation, siege: Siege, unit: Unit, stretch: Stretch, task: Task, back: int) -> Decision:
    """Facing out, with its front so far behind a wall, or as far as the yard allows."""
    files = min(max(_BREACH // unit.spacing, unit.alive // 10), unit.alive)
    wanted, spot = back + -(-unit.alive // files) * unit.spacing // 2, stretch.inner.at
    for gone in range(M, wanted + M, M):
        if siege.castle.yards.yard(further := stretch.inner.at.step(stretch.out, -gone)) != stretch.inner.yard:
            break
        spot = further
    return Decision(task, Order.MOVE, to=now.land.on_field(spot), facing=stretch.out, width=files)
