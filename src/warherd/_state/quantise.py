"""A scenario's herds as rows of integers. Only + - * / and rounding touch the decimals, so every machine agrees."""

import weakref
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._rules import constants as c
from warherd._rules.layouts import HERD
from warherd._scenario.checking import dotted, folded
from warherd._scenario.kinds import Kind
from warherd._scenario.plan import Plan, steps
from warherd._schema import limits
from warherd._schema.errors import InputError
from warherd._schema.units import HEALTH_POINT


@dataclass(frozen=True)
class Constants:
    """What does not depend on the seed or on a world's slot. Offsets are from the world's own start."""

    herds: NDArray[Any]  # HERD
    bonuses: NDArray[np.int32]
    arrows: int
    cells: int
    levels: tuple[tuple[int, int], ...]  # columns and rows of each level of squares


_known: weakref.WeakKeyDictionary[Plan, Constants] = weakref.WeakKeyDictionary()


def constants_of(plan: Plan) -> Constants:
    if plan not in _known:
        _known[plan] = _quantise(plan)
    return _known[plan]


def _points(value: float) -> int:
    return min(max(round(value * HEALTH_POINT), int(value > 0)), c.MAX_DAMAGE)


def _timer(seconds: float) -> int:
    return max(round(seconds * c.SECOND * c.TIMER_TICK), c.TIMER_TICK)


def _kind_fields(kind: Kind) -> dict[str, int]:
    stats = kind.stats
    fields = {
        "health": _points(stats.health),
        "step": steps(stats.speed / c.SECOND),
        "radius": min(round(stats.radius * c.NEAR_METRE), 1023),
        "damage": _points(stats.damage),
        "reach": max(round(stats.reach * c.NEAR_METRE), c.SHORTEST_REACH),
        "interval": _timer(stats.attack_interval),
        "windup": _timer(min(0.3, stats.attack_interval, stats.ranged.interval if stats.ranged else 1)),
        "hit_chance": round(stats.hit_chance * c.CERTAIN),
        "unarmored": c.WHOLE - round(stats.armor * 100),
        "morale": max(round(stats.morale * 100), 1) if stats.morale else 0,
        "mass": round(stats.mass * 10),
        "impact": _points(stats.charge * stats.mass * stats.speed),
        "brace": round(stats.brace * c.WHOLE),
        "flank": round(stats.flank * c.WHOLE),
        "rear": round(stats.rear * c.WHOLE),
        "shield": round(stats.shield / 100 * c.CERTAIN),
        "cleave": stats.cleave,
    }
    if ranged := stats.ranged:
        fields |= {
            "shot_range": max(int(ranged.range * c.NEAR_METRE), 1),
            "shot_damage": _points(ranged.damage),
            "shot_interval": _timer(ranged.interval),
            "shot_chance": round(ranged.hit_chance * c.CERTAIN),
            "ammo": c.NONE if ranged.ammo is None else ranged.ammo,
        }
        if ranged.speed:
            fields["arrow_step"] = steps(ranged.speed / c.SECOND)
            flight = max(1, (fields["shot_range"] << 8) // fields["arrow_step"])
            # A blow between two shots can bring the second forward.
            soonest = min(fields["shot_interval"], fields["interval"] if stats.damage else c.FAR) // c.TIMER_TICK
            aloft = min(-(-flight // soonest), ranged.ammo or c.FAR)
            if aloft > limits.MAX_ARROWS_EACH:
                raise InputError(
                    f"{dotted(['kinds', kind.name, 'ranged', 'speed'])}: one soldier would have {aloft:,} shots in the "
                    f"air, and the limit is {limits.MAX_ARROWS_EACH}; raise the speed or the interval"
                )
            fields["arrow_slots"] = 1 << (aloft - 1).bit_length()
    return fields


def _bonus_row(kind: Kind, victims: tuple[Kind, ...]) -> list[int]:
    factors = {folded(name): factor for name, factor in kind.stats.bonus.items()}
    return [round(c.WHOLE * next((factors[n] for n in victim.lineage if n in factors), 1)) for victim in victims]


def _quantise(plan: Plan) -> Constants:
    kinds = HERD.zeros(len(plan.kinds))
    bonuses: list[int] = []
    for number, kind in enumerate(plan.kinds):
        for field, value in _kind_fields(kind).items():
            kinds[field][number] = value
        if kind.stats.bonus:
            kinds["bonus"][number] = len(bonuses) + 1
            bonuses += _bonus_row(kind, plan.kinds)
    herds = kinds[[herd.kind for herd in plan.herds]]
    for field in ("side", "kind", "count", "half_spacing"):
        herds[field] = [getattr(herd, field) for herd in plan.herds]
    troop_numbers = {troop: number for number, troop in enumerate(plan.troops)}
    herds["troop"] = [troop_numbers[herd.side, herd.kind] for herd in plan.herds]
    herds["first"] = plan.offsets[:-1]
    arrows = herds["arrow_slots"].astype(np.int64) * herds["count"]
    if arrows.sum() > limits.MAX_ARROWS:
        raise InputError(f"herds: {arrows.sum():,} arrows could be in the air; the limit is {limits.MAX_ARROWS:,}")
    herds["arrow_first"] = np.cumsum(arrows) - arrows
    herds["world_herds"], herds["sides"], herds["troops"] = len(herds), len(plan.sides), len(plan.troops)
    herds["time_limit"] = plan.time_limit
    herds["half_x"], herds["half_y"] = plan.ground.half_size
    herds["pushable"] = kinds["impact"].any()
    herds["longest_range"] = kinds["shot_range"].max()
    _size_searches(herds)

    cells = max(2 * c.CHUNK, 1 << (plan.soldiers * 5 // 4).bit_length())
    herds["cell_mask"], herds["cell_spread"] = cells - 1, 33 - (cells // c.CHUNK).bit_length()
    levels = [tuple(2 * ((half >> 8 >> c.SQUARE_SHIFT) + 2) for half in plan.ground.half_size)]
    while levels[-1] != (1, 1):
        levels.append(tuple((side + 1) // 2 for side in levels[-1]))
    herds["top_level"] = len(levels) - 1
    shapes = tuple((level[0], level[1]) for level in levels)
    return Constants(herds, np.array(bonuses, np.int32), int(arrows.sum()), cells, shapes)


def _size_searches(herds: NDArray[Any]) -> None:
    """Fit cells and searches to the common soldier. Much larger or faster ones are bulky, and are watched for."""
    paces = np.maximum(herds["step"], herds["pushable"] * c.PUSH_STEP)

    def median(values: NDArray[Any]) -> int:
        order = np.argsort(values, kind="stable")
        return int(values[order[np.searchsorted(np.cumsum(herds["count"][order]), herds["count"].sum() / 2)]])

    bulky = (4 * herds["radius"] > 5 * median(herds["radius"])) | (paces > 2 * max(median(paces), c.METRE // 10))
    bulky &= not bulky.all()
    herds["bulky"] = bulky
    herds["plain_radius"], herds["bulky_radius"] = herds["radius"][~bulky].max(), herds["radius"].max()
    herds["plain_step"], herds["bulky_step"] = paces[~bulky].max(), paces.max()
    herds["cell_shift"] = max(2 * int(herds["plain_radius"][0]) - 1, median(herds["reach"]) // 8).bit_length()
