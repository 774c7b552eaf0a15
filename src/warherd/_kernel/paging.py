"""Reaching a buffer that is too large for one binding, and so is cut into pages."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from warherd._kernel import tree
from warherd._kernel.builder import constant
from warherd._kernel.rewriting import Rewriter, address_of, call, word_at
from warherd._kernel.target import Buffer
from warherd._kernel.tree import NOTHING, Block, Expression, Function, Local, Statement


@dataclass(frozen=True)
class Pages:
    buffer: str
    count: int
    rows: int  # in each; words, if the buffer has no record


def page_name(buffer: str, number: int) -> str:
    return f"{buffer}_{number}" if number else buffer


class Pager(Rewriter):
    """Each load, store and atomic of a paged buffer becomes a call of a function that chooses the page."""

    def __init__(self, paged: Iterable[Pages]) -> None:
        super().__init__()
        self._paged = {each.buffer: each for each in paged}
        self._choosers: dict[str, Function] = {}

    def statement(self, statement: Statement) -> Statement:
        match statement:
            case tree.Store(values=[tree.Word() as word, value]) if self._is_paged(word):
                return tree.Evaluate((self._through_pages("store", word, value),))
        return super().statement(statement)

    def value(self, value: Expression) -> Expression:
        match value:
            case tree.Atomic(operands=[tree.Word() as word, operand]) if self._is_paged(word):
                return self._through_pages(value.operator, word, operand)
            case tree.Word() if self._is_paged(value):
                return self._through_pages("load", value)
        return super().value(value)

    def _is_paged(self, word: tree.Word) -> bool:
        return word.field.buffer is not None and word.field.buffer.name in self._paged

    def _through_pages(self, action: str, word: tree.Word, *values: Expression) -> Expression:
        buffer = word.field.buffer
        assert buffer
        if not buffer.record:
            word = word_at(buffer, address_of(word), word.site)
        name = f"{action}_{buffer.name}" + (f"_{word.field.word}" if buffer.record else "")
        if name not in self._choosers:
            self._choosers[name] = self._chooser(name, action, word, buffer)
        return call(self._choosers[name], *map(self.value, (*word.operands, *values)))

    def _chooser(self, name: str, action: str, word: tree.Word, buffer: Buffer) -> Function:
        row, *within = (Local(int, (), each) for each in ("row", "within")[: len(word.operands)])
        value, pages = Local(int, (), "value"), self._paged[buffer.name]
        actions: dict[str, Callable[[tree.Word], Statement]] = {
            "load": lambda place: tree.Return((place,)),
            "store": lambda place: tree.Store((place, value)),
        }
        act = actions.get(
            action, lambda place: tree.Return((tree.Atomic(int, (place, value), action, word.site, True),))
        )
        body: Block = []
        for number in reversed(range(pages.count)):
            page = replace(buffer, name=page_name(buffer.name, number))
            index = tree.Operation(int, (row, constant(number * pages.rows)), "-", word.site) if number else row
            place = replace(word, operands=(index, *within), field=replace(word.field, buffer=page))
            here = [act(place if buffer.record else word_at(page, index, word.site))]
            is_here = tree.Operation(bool, (row, constant((number + 1) * pages.rows)), "<", word.site)
            body = [tree.If((is_here,), (here, body))] if body else here
        parameters = [row, *within, *[value] * (action != "load")]
        return Function(name, "", parameters, NOTHING if action == "store" else int, True, body)
