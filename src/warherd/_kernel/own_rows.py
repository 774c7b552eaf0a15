"""Keeping an invocation's own row of a table in variables: each word is loaded once, and stored once if it changed.

A driver cannot do this itself, since it must assume that any store may change any word. The row is found from the
code: it is held throughout the outermost function whose every store to the table goes by one of its parameters.
"""

import functools
from collections import Counter
from dataclasses import replace

from warherd._kernel import tree
from warherd._kernel.rewriting import Rewriter, call, changed_words
from warherd._kernel.target import Field
from warherd._kernel.tree import NOTHING, Block, Expression, Function, Local
from warherd._kernel.wgsl import Variable

Rows = frozenset[Local]  # a function's parameters that name the row
_OWN_ROW = Variable("own_row")
_FEWEST = 3  # places that read a word, for it to be held


def _passed_on(rows: Rows, made: tree.Call) -> Rows:
    given = zip(made.function.parameters, made.operands, strict=True)
    return frozenset(parameter for parameter, argument in given if argument in rows and not parameter.changes)


def _held(word: tree.Word) -> tree.Word:
    assert word.field.buffer
    variable = Variable(f"own_{word.field.buffer.name}", record=word.field.buffer.record)
    return replace(word, operands=(), field=replace(word.field, buffer=variable))


def _own_row(site: tree.Site) -> tree.Word:
    return tree.Word(int, (), Field("own_row", "own_row", "own_row", _OWN_ROW), site)


class OwnRows(Rewriter):
    def __init__(self, table: str) -> None:
        super().__init__()
        self._table = table
        self._rows_written = functools.cache(self._find_rows_written)
        self._reads = functools.cache(self._count_reads)

    def rewritten(self, function: Function) -> Function:
        match list(self._rows_written(function)):
            case [Local() as row]:
                return self._holding(function, row)
        return super().rewritten(function)

    def _find_rows_written(self, function: Function) -> set[Local | None]:
        """None stands for any that is not a parameter."""
        rows: list[Expression | None] = [
            word.operands[0] for word in changed_words(function) if word.field.table == self._table
        ]
        for node in function.nodes:
            if isinstance(node, tree.Call):
                given: dict[Local | None, Expression] = dict(zip(node.function.parameters, node.operands, strict=True))
                rows += map(given.get, self._rows_written(node.function))
        return {
            row if isinstance(row, Local) and row in function.parameters and not row.changes else None for row in rows
        }

    def _count_reads(self, function: Function, rows: Rows) -> Counter[str]:
        """The places that read each word of the row, once all calls are written out."""
        reads, stored = Counter[str](), set(changed_words(function))
        for node in function.nodes:
            if isinstance(node, tree.Word) and node.field.table == self._table and node.operands[0] in rows:
                reads[node.field.word] += node not in stored
            elif isinstance(node, tree.Call) and (passed := _passed_on(rows, node)):
                reads += self._reads(node.function, passed)
        # A write to a bit field has one node for the word that it reads and the word that it stores.
        reads.update(word.field.word for word in stored if word.field.table == self._table and word.field.bits < 32)
        return reads

    def _holding(self, function: Function, row: Local) -> Function:
        functions, reads = tree.reachable([function]), self._reads(function, frozenset([row]))
        words = {
            node.field.word: replace(node, operands=(row,))
            for each in functions
            for node in each.nodes
            if isinstance(node, tree.Word) and node.field.table == self._table
            if node.field.length == 1 and reads[node.field.word] >= _FEWEST
        }
        if not words:
            return function
        changed = {
            word.field.word for each in functions for word in changed_words(each) if word.field.table == self._table
        }
        before: Block = [tree.Store((_own_row(next(iter(words.values())).site), row))]
        after: Block = []
        for name, word in sorted(words.items(), key=lambda item: (repr(item[1].field.buffer), item[1].field.offset)):
            loaded, held = Local(int, (), f"{name}_loaded"), _held(word)
            before += [tree.Declare((word,), local=loaded), tree.Store((held, loaded))]
            if name in changed:
                differs = tree.Operation(bool, (held, loaded), "!=", word.site)
                after.append(tree.If((differs,), ([tree.Store((word, held))], [])))
        inner = _Holder(self._table, set(words), changed).holding(function, frozenset([row]))
        result, made = Local(function.result, (), "result"), call(inner, *function.parameters)
        if function.result is NOTHING:
            body = [*before, tree.Evaluate((made,)), *after]
        else:
            body = [*before, tree.Declare((made,), local=result), *after, tree.Return((result,))]
        return replace(function, name=f"{function.name}_holding_row", doc="", body=body)


class _Holder(Rewriter):
    """A function is copied for each way in which it is given the row, since it may be given others' too."""

    def __init__(self, table: str, held: set[str], changed: set[str]) -> None:
        super().__init__()
        self._table, self._held, self._changed = table, held, changed
        self._copies: dict[tuple[Function, Rows], Function] = {}
        self._rows: Rows = frozenset()

    def holding(self, function: Function, rows: Rows) -> Function:
        if not function.buffers:
            return function
        if (function, rows) not in self._copies:
            outer, self._rows = self._rows, rows
            self._copies[function, rows] = self.rewritten(function)
            self._rows = outer
        return self._copies[function, rows]

    def callee(self, made: tree.Call) -> Function:
        return self.holding(made.function, _passed_on(self._rows, made))

    def value(self, value: Expression) -> Expression:
        value = super().value(value)
        if not (isinstance(value, tree.Word) and value.field.table == self._table and value.field.word in self._held):
            return value
        if value.operands[0] in self._rows:
            return _held(value)
        if value.field.word not in self._changed:
            return value
        # Another's row may turn out to be his own.
        is_own = tree.Operation(bool, (value.operands[0], _own_row(value.site)), "==", value.site)
        return tree.Operation(int, (is_own, _held(value), value), "select", value.site)
