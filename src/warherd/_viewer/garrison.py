"""Herds on ramparts in set-up: as the mouse puts them there, and as the works change under them."""

import functools
from dataclasses import replace

import numpy as np

from warherd._render import Ground, Works
from warherd._scenario.checking import folded
from warherd._scenario.decks import Ramparts
from warherd._scenario.manning import man_the_ramparts
from warherd._scenario.plan import HerdPlan, steps
from warherd._scenario.scenario import Scenario, compiled_of
from warherd._schema.enums import Formation
from warherd._schema.errors import InputError
from warherd._viewer.blocks import Block, block_of
from warherd._viewer.draft import Draft
from warherd._viewer.field.site import Site
from warherd._viewer.lens import Floats


def carried_to(site: Site, block: Block, place: Floats) -> Block:
    """It takes the shape of a rampart that it comes to, and loses that of one that it leaves."""
    is_up = site.is_rampart(place)
    if not (is_up or site.is_rampart(block.at)):
        return replace(block, at=place)
    formation = Formation.MOB if block.formation == Formation.MOB else Formation.LINE
    return replace(block, at=place, formation=formation, width=None, fits_itself=is_up)


def fitted(draft: Draft, block: Block, side: str) -> Block | None:
    """How it would stand if it had its rampart to itself. None if it is too big."""
    x, y = (steps(round(value, 1)) for value in block.at.tolist())
    half_spacing = steps(block.spacing / 2)
    herd = HerdPlan("", 0, 0, 0, block.count, (x, y), 0, block.formation, None, half_spacing, 2 * half_spacing // 3, 0)
    return _fitted(draft.field, herd, frozenset(draft.allies_of(side)))


@functools.lru_cache(maxsize=8)
def _fitted(scenario: Scenario, herd: HerdPlan, allies: frozenset[str]) -> Block | None:
    plan = compiled_of(scenario).plan
    ramparts = Ramparts(plan.ground.features, plan.ground.half_size)
    foes = [replace(each, team=1) for each in plan.listed_herds if folded(plan.sides[each.side]) not in allies]
    foes = [each for each in foes if ramparts.deck_at(each.at) is None]
    try:
        found = man_the_ramparts([herd, *foes], [True] + [False] * len(foes), ramparts).get(0)
    except InputError:
        return None
    return block_of(found) if found else None


def stand_alike(one: Scenario | None, other: Scenario | None, places: Floats, ground: Ground) -> bool:
    """Whether the first frame of either battle would do for both. Its men are at these `places`."""
    if not (one and other):
        return False
    ours, theirs = compiled_of(one), compiled_of(other)
    if ours.plan.herds != theirs.plan.herds or ours.sources.data | {"field": 0} != theirs.sources.data | {"field": 0}:
        return False
    return np.array_equal(Works(ours.scenery, ground).lift(*places.T), Works(theirs.scenery, ground).lift(*places.T))
