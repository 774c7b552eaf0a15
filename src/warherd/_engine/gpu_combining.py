"""Atomics on shared totals, combined within a workgroup so that each total gets one from all its soldiers.

It takes any atomic whose result is unused, so a new rule's need nothing of their own.
"""

from collections.abc import Callable, Sequence

from warherd._kernel import tree
from warherd._kernel.builder import constant
from warherd._kernel.checker import Checker
from warherd._kernel.language import Words, atomic_add, atomic_max, atomic_or, kernel
from warherd._kernel.rewriting import Rewriter, address_of, call, changed_words
from warherd._kernel.tree import Expression, Function, Statement
from warherd._kernel.wgsl import Variable

SLOTS, PROBES, PROBE_STRIDE = 64, 4, 21
ADD, MAX, OR = 1, 2, 3
_OPERATORS = {"add": constant(ADD, "ADD"), "max": constant(MAX, "MAX"), "or": constant(OR, "OR")}
_SPREAD = ("inbox",)  # a row for each soldier, which few others reach

_NAMES = "slot_tickets", "slot_keys", "slot_values"
VARIABLES = tuple(Variable(name, "atomic", space="workgroup", length=SLOTS) for name in _NAMES)
slot_tickets, slot_keys, slot_values = map(Words, _NAMES)


@kernel
def slot_for(address: int, operator: int) -> int:
    """The first to come to a free slot takes it. One who comes before its key is there goes on, which loses nothing."""
    key = (address << 2) | operator
    for probe in range(PROBES):
        slot = (address + probe * PROBE_STRIDE) & (SLOTS - 1)
        if slot_keys[slot] == 0 and atomic_add(slot_tickets[slot], 1) == 0:
            slot_keys[slot] = key
        if slot_keys[slot] == key:
            return slot
    return -1


def _changing(words: Words) -> Callable[[int, int, int], None]:
    @kernel
    def change(address: int, operator: int, value: int) -> None:
        if operator == ADD:
            atomic_add(words[address], value)
        elif operator == MAX:
            atomic_max(words[address], value)
        else:
            atomic_or(words[address], value)

    return change


def _kernels(buffer: str) -> tuple[object, object]:
    change_slot, change_total = _changing(slot_values), _changing(Words(buffer))

    @kernel
    def combine(address: int, operator: int, value: int) -> None:
        if value == 0 and operator != MAX:
            return
        # A slot starts at 0, which would hide a maximum that is no greater.
        slot = -1
        if value > 0 or operator != MAX:
            slot = slot_for(address, operator)
        if slot >= 0:
            change_slot(slot, operator, value)
        else:
            change_total(address, operator, value)

    @kernel
    def hand_in_totals(group: int, lane: int, groups: int) -> None:
        if lane < SLOTS and slot_values[lane] != 0:
            change_total(slot_keys[lane] >> 2, slot_keys[lane] & 3, slot_values[lane])

    return combine, hand_in_totals


def with_atomics_combined(checker: Checker, phases: Sequence[Function], buffer: str) -> list[Function]:
    """A dispatch's phases, and one more that changes the totals in a buffer, if there are any to combine."""
    combine, hand_in_totals = map(checker.check, _kernels(buffer))
    combiner = _Combiner(combine, _can_wait(tree.reachable(phases), buffer))
    combined = list(map(combiner.function, phases))
    return combined if combined == list(phases) else [*combined, hand_in_totals]


def _can_wait(functions: Sequence[Function], buffer: str) -> set[Expression]:
    """The atomics that may be put off. Their order matters where a word is also changed in another way."""
    ways: dict[object, set[str | None]] = {}
    atomics: dict[object, list[Expression]] = {}
    for function in functions:
        unused = {
            atomic.operands[0]: atomic
            for node in function.nodes
            if isinstance(node, tree.Evaluate) and isinstance(atomic := node.values[0], tree.Atomic)
        }
        for word in changed_words(function):
            field = word.field
            if field.buffer and field.buffer.name == buffer and field.table not in _SPREAD:
                # Bare words have no column to go by, so those of one kernel count as one.
                column = function if field.table == buffer else (field.table, field.word)
                ways.setdefault(column, set()).add(unused[word].operator if word in unused else None)
                atomics.setdefault(column, []).extend([unused[word]] if word in unused else [])
    return {atomic for column, found in atomics.items() if len(ways[column]) == 1 for atomic in found}


class _Combiner(Rewriter):
    def __init__(self, combine: Function, atomics: set[Expression]) -> None:
        super().__init__()
        self._combine, self._atomics = combine, atomics

    def statement(self, statement: Statement) -> Statement:
        match statement.values:
            case [tree.Atomic(operands=[tree.Word() as word, value]) as atomic] if atomic in self._atomics:
                return tree.Evaluate((call(self._combine, address_of(word), _OPERATORS[atomic.operator], value),))
        return super().statement(statement)
