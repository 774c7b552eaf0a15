"""Refusing a rule's kernel whose result could depend on the order in which a pass takes its soldiers or herds."""

from collections.abc import Iterable, Iterator
from typing import Literal

from warherd._kernel import tree
from warherd._kernel.checker import Checker
from warherd._rules.schedule import Pass

Use = Literal["read", "write", "atomic"]

# The tables of which each invocation has rows to itself.
_OWN = {"soldiers": ("soldier", "inbox", "arrow"), "herds": ("herd", "tally", "muster")}
_MONOTONIC = ("world", "busy")  # it is read only to save an atomic that would change nothing


def check_races(checker: Checker, passes: Iterable[Pass]) -> None:
    """It goes by columns, and cannot see a kernel that writes another soldier's row as if it were his own."""
    attached = [checker.check(kernel) for kernels in checker.target.hooks.values() for kernel in kernels]
    for each in passes:
        functions = tree.reachable([checker.check(each.kernel)])
        others = {(use, word.field.table, word.field.word) for use, word in _uses(functions)}
        for rules_own in (function for function in attached if function in functions):
            for use, word in _uses(tree.reachable([rules_own])):
                if reason := _fault(use, word.field.table, word.field.word, each, others):
                    column = f"{word.field.table}.{word.field.name}"
                    raise tree.KernelError(
                        f"{word.site}: {rules_own.name} runs in {each.name}, where {column} {reason}"
                    )


def _fault(use: Use, table: str, word: str, within: Pass, others: set[tuple[Use, str, str]]) -> str | None:
    if use == "write" and table not in _OWN[within.over]:
        return "is shared; use an atomic on a column of tallies, musters or inboxes, or another hook"
    if use != "atomic" and ("atomic", table, word) in others and (table, word) != _MONOTONIC:
        return "is being added up; use a later hook"
    if (use == "atomic" or table == "neighbour") and ("write", table, word) in others:
        return "is being written; use an earlier hook"
    return None


def _uses(functions: Iterable[tree.Function]) -> Iterator[tuple[Use, tree.Word]]:
    for function in functions:
        changes: dict[tree.Expression, Use] = {}
        # A node comes before its operands.
        for node in function.nodes:
            if isinstance(node, tree.Store):
                changes[node.values[0]] = "write"
            elif isinstance(node, tree.Atomic):
                changes[node.operands[0]] = "atomic"
            elif isinstance(node, tree.Word):
                yield changes.get(node, "read"), node
