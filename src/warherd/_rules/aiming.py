"""Whom a shooter will not choose, and whom he would rather: a minimum range, focused fire, and arcs."""

from collections.abc import Callable

import numpy as np

from warherd._kernel.arithmetic import hash_of, is_within, scramble
from warherd._kernel.language import kernel
from warherd._kernel.semantics import MOST
from warherd._rules import constants as c
from warherd._rules.declaring import Column, Herds, Rule, of_herds, of_kind
from warherd._rules.tables import herds, soldiers
from warherd._scenario.plan import Plan
from warherd._scenario.spec import RangedSpec
from warherd._schema import limits
from warherd._schema.angles import Integers


def of_weapon(unit: str, meaning: str, value: Callable[[RangedSpec], int]) -> Column:
    return of_kind(unit, meaning, lambda stats: value(stats.ranged) if stats.ranged else 0)


def _volleys(_: Plan, rows: Herds) -> Integers:
    each = (rows["shot_damage"].astype(np.int64) * rows["shot_chance"] // c.CERTAIN) * rows["count"] * rows["focus"]
    teams = np.zeros(limits.MAX_SIDES, np.int64)
    np.add.at(teams, rows["team"], each)
    return np.minimum(teams[rows["team"]], c.MAX_DAMAGE)


def _is_used(plan: Plan) -> bool:
    return any((bow := kind.stats.ranged) and (bow.min_range or bow.focus or bow.arc) for kind in plan.kinds)


rule = Rule("aiming", revision=1, in_use=_is_used, allows_rest=True)
STREAM_FOCUS = rule.stream(12)
rule.columns(
    herds,
    min_range=of_weapon("narrow", "He shoots at nobody nearer.", lambda bow: int(bow.min_range * c.NEAR_METRE)),
    focus=of_weapon("flag", "He picks out the weakest.", lambda bow: int(bow.focus)),
    arc=of_weapon("flag", "His shots go over walls and hills.", lambda bow: int(bow.arc)),
    volley=of_herds("health", "What all of his team who have focus would do with a shot each.", _volleys),
)


@kernel
def is_too_near(h: int, dx: int, dy: int) -> bool:
    return herds[h].min_range != 0 and is_within(dx, dy, herds[h].min_range - 1)


@kernel
def vigour_of(i: int, h: int, other: int) -> int:
    """Least for the enemy whom a shooter with focus wants most.

    Only about as many take on a wounded man as will finish him. If all did, most of a volley would fall on the dead.
    """
    herd = herds[h]
    health = soldiers[other].health
    own_lot = hash_of(herd.seed, soldiers[i].shots, i - herd.world_first, STREAM_FOCUS)
    is_taken_on = (scramble(own_lot ^ (other - herd.world_first)) & MOST) % max(herd.volley, 1) < health
    return health if is_taken_on and health < herds[soldiers[other].herd].health else c.FAR
