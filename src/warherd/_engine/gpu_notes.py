"""Shared words that every soldier reads, copied to his herd's row. Otherwise all would load one atomic word."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from warherd._kernel import tree
from warherd._kernel.language import atomic_max, kernel
from warherd._kernel.rewriting import Rewriter, changed_words
from warherd._kernel.target import Target
from warherd._kernel.tree import Expression, Function
from warherd._rules.tables import herds, tallies, worlds

# The column of a herd's row on the device that holds each.
NOTES = {("world", "now"): "noted_now", ("tally", "alive"): "noted_alive", ("world", "standing"): "noted_standing"}


@kernel
def take_notes(h: int) -> None:
    herd = herds[h]
    herd.noted_now = worlds[h].now
    herd.noted_alive = tallies[h].alive
    herd.noted_standing = worlds[h].standing[herd.team]


def after_noting_tick(run: Callable[[int], None]) -> Callable[[int], None]:
    """The tick stays as it is until `judge`, so its note needs no dispatch of its own."""

    @kernel
    def note_tick_first(h: int) -> None:
        herds[h].noted_now = worlds[h].now
        run(h)

    return note_tick_first


@kernel
def note_action_unseen(h: int, tick: int) -> None:
    """Where atomics are combined, `note_action` saves nothing by loading the word first."""
    atomic_max(worlds[h].busy, tick + 1)


class NoteReader(Rewriter):
    """For one pass over soldiers: it reads the notes of what that pass does not change."""

    def __init__(self, target: Target, phases: Sequence[Function]) -> None:
        super().__init__()
        changed = {
            (word.field.table, word.field.word) for each in tree.reachable(phases) for word in changed_words(each)
        }
        self._notes = {column: target.tables["herd"][name] for column, name in NOTES.items() if column not in changed}
        self.read: set[str] = set()  # the columns whose notes it has come to read

    def value(self, value: Expression) -> Expression:
        value = super().value(value)
        if not isinstance(value, tree.Word) or not (note := self._notes.get((value.field.table, value.field.word))):
            return value
        # A herd's row leads to the word: by its `world` or its `tally` or, in an array, by its `team`.
        lead, column = value.operands[-1], "team" if value.field.length > 1 else value.field.table
        if not (isinstance(lead, tree.Word) and (lead.field.table, lead.field.word) == ("herd", column)):
            return value
        self.read.add(value.field.word)
        return replace(lead, field=note)
