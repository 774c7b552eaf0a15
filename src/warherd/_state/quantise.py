"""A plan's herds as rows of integers, worked out from the constants that the rules declare."""

import weakref
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from warherd._rules import sizes
from warherd._rules.blasts import blast_rows
from warherd._rules.declaring import Herds
from warherd._rules.layouts import COLUMNS, EVERY_RULE, Layouts, layouts_for, uses_of
from warherd._rules.quantities import arrow_rows
from warherd._rules.traces import trace_rows
from warherd._scenario.plan import Plan


@dataclass(frozen=True)
class Constants:
    """What does not depend on the seed or on a world's slot. Offsets are from the world's own start."""

    herds: Herds
    layouts: Layouts  # for the rules that it uses
    arrows: int
    frame_arrows: int  # with the rows that show blasts and traces
    frame_lifts: int
    cells: int
    squares: int


_known: weakref.WeakKeyDictionary[Plan, Constants] = weakref.WeakKeyDictionary()


def constants_of(plan: Plan) -> Constants:
    if plan not in _known:
        _known[plan] = _quantise(plan)
    return _known[plan]


def lookups_of(plan: Plan) -> dict[str, NDArray[np.int32]]:
    """By the column that is to point at each. They are not kept with the plan: a sweep has many, and maps are large."""
    found = {each.name: each.column.lookup(plan) for each in constants_of(plan).layouts.columns if each.column.lookup}
    return {name: words for name, words in found.items() if words is not None}


def _as_words(name: str, values: ArrayLike) -> NDArray[np.int32]:
    """NumPy would round a fraction down, or wrap a large number, without a word."""
    given = np.asarray(values)
    if given.dtype.kind not in "bi" or ((words := given.astype(np.int32)) != given).any():
        raise ValueError(f"the constant {name} must be a whole number of 32 bits, not {given}")
    return words


def _quantise(plan: Plan) -> Constants:
    kinds = np.zeros(len(plan.kinds), EVERY_RULE.dtypes["herd"])
    for each in COLUMNS:
        if each.column.of_kind:
            kinds[each.name] = _as_words(each.name, [each.column.of_kind(kind.stats) for kind in plan.kinds])
    herds = kinds[[herd.kind for herd in plan.herds]]
    for each in COLUMNS:
        if each.column.of_herds:
            herds[each.name] = _as_words(each.name, each.column.of_herds(plan, herds))
    arrows = int(arrow_rows(herds).sum())
    return Constants(
        herds=herds,
        layouts=layouts_for(uses_of(plan, herds)),
        arrows=arrows,
        frame_arrows=arrows + int(blast_rows(herds).sum()) + trace_rows(plan, herds),
        frame_lifts=plan.soldiers if plan.ground.sections else 0,
        cells=sizes.cells(plan),
        squares=sizes.squares(plan),
    )
