"""The list of rules."""

from collections.abc import Iterable
from importlib import import_module

from warherd._rules.declaring import Rule
from warherd._scenario.plan import Plan

# Modules of this package. Where several rules attach to one hook, they run in this order.
_MODULES = (
    "base",
    "formations",
    "morale",
    "charges",
    "terrain",
    "ranged",
    "reinforcements",
    "regeneration",
)

RULES: tuple[Rule, ...] = tuple(import_module(f"{__package__}.{name}").rule for name in _MODULES)
REVISIONS = {rule.name: rule.revision for rule in RULES}


def revisions_in_use(plan: Plan, *, commanded: bool) -> dict[str, int]:
    """The rules that can bear on a battle. One `commanded` live may have been given any order."""
    used = (rule for rule in RULES if rule.in_use(plan) or (commanded and rule.by_order))
    return {rule.name: REVISIONS[rule.name] for rule in used}


def check_apart(rules: Iterable[Rule]) -> None:
    """Two rules that shared a stream would throw the same dice, and two that shared a name would share a column."""
    owners: dict[str, Rule] = {}
    for rule in rules:
        streams = (f"the random stream {number}" for number in rule.streams)
        columns = (f"the column {each.table.name}.{each.name}" for each in rule.declared)
        for claim in (f"the name {rule.name}", *streams, *columns):
            if claim in owners:
                raise ValueError(f"{claim} belongs to the rule {owners[claim].name}, so {rule.name} cannot have it")
            owners[claim] = rule


check_apart(RULES)
