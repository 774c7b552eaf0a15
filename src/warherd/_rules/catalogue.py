"""The list of rules."""

from collections import Counter
from collections.abc import Iterable
from importlib import import_module

from warherd._rules.declaring import STORED_AS, Rule
from warherd._scenario.plan import Plan

# Modules of this package. Where several rules attach to one hook, they run in this order.
_MODULES = (
    "base",
    "formations",
    "morale",
    "charges",
    "terrain",
    "ranged",
    "aiming",
    "reinforcements",
    "protection",
    "blasts",
    "effects",
    "auras",
    "lifesteal",
    "regeneration",
    "raising",
    "conditions",
    "manoeuvres",
    "generals",
    "sieges",
)

RULES: tuple[Rule, ...] = tuple(import_module(f"{__package__}.{name}").rule for name in _MODULES)
# These are no rules, but add parts to some.
import_module(f"{__package__}.traces")
import_module(f"{__package__}.impacts")
REVISIONS = {rule.name: rule.revision for rule in RULES}


def revisions_in_use(plan: Plan, *, commanded: bool) -> dict[str, int]:
    """The rules that can bear on a battle. One `commanded` live may have been given any order."""
    used = (rule for rule in RULES if rule.in_use(plan) or (commanded and rule.by_order))
    return {rule.name: REVISIONS[rule.name] for rule in used}


def check_apart(rules: Iterable[Rule]) -> None:
    """Two rules that shared a stream would throw the same dice, and two that shared a name would share a column."""
    owners: dict[str, str] = {}
    bits_used = Counter[str]()
    for rule in rules:
        claims = [f"the name {rule.name}", *(f"the random stream {number}" for number in rule.streams)]
        for each in rule.declared:
            word = f"{each.table.name}.{each.word}"
            claims.append(f"the column {each.table.name}.{each.name}")
            claims += [f"the column {word}"] if each.column.word and word not in bits_used else []
            claims += [f"the stored name {STORED_AS[each.table.name]}.{each.name}"] if each.column.bounds else []
            bits_used.update({word: each.column.bits} if each.column.word else {})
            if bits_used[word] > 32:
                raise ValueError(f"{rule.name}: {each.name} does not fit in what is left of the word {word}")
        for claim in claims:
            if claim in owners:
                raise ValueError(f"{claim} belongs to the rule {owners[claim]}, so {rule.name} cannot have it")
            owners[claim] = rule.name


check_apart(RULES)
