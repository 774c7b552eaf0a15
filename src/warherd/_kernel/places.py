"""Reading and writing columns: whole words, bit fields within them, and those that the target leaves out."""

from dataclasses import dataclass

from warherd._kernel import tree
from warherd._kernel.builder import Builder, Node, RowOf, constant, zero_of
from warherd._kernel.language import Table
from warherd._kernel.target import Field, Target
from warherd._kernel.tree import Constant, Expression, Type
from warherd._schema.errors import did_you_mean


@dataclass(frozen=True)
class Place:
    field: Field
    indices: tuple[Expression, ...]  # the row, and for an array the index within it


def type_of(field: Field) -> Type:
    return bool if field.bits == 1 else int


class Places:
    def __init__(self, builder: Builder, target: Target) -> None:
        self._builder, self._target = builder, target

    def columns(self, node: Node, table: str) -> dict[str, Field]:
        if table not in self._target.tables:
            raise self._builder.error(node, f"there is no table {table!r} here")
        return dict(self._target.tables[table])

    def column(self, node: Node, table: str, name: str) -> Field:
        if field := self._target.tables.get(table, {}).get(name):
            return field
        hint = did_you_mean(name, self.columns(node, table))
        raise self._builder.error(node, f"the table {table!r} has no column {name!r}; {hint}")

    def row(self, node: Node, table: Table, index: Expression) -> RowOf:
        if table.through:
            index = self.read(node, Place(self.column(node, table.through.name, table.name), (index,)))
        return RowOf(table.name, index)

    def whole_buffer(self, node: Node, name: str) -> Field:
        buffer = next((each for each in self._target.buffers if each.name == name and not each.record), None)
        if buffer is None:
            raise self._builder.error(node, f"there is no buffer of words {name!r} here")
        return Field(name, name, name, buffer)

    def read(self, node: Node, place: Place) -> Expression:
        if place.field.buffer is None:
            return zero_of(type_of(place.field))
        word = self._word(node, place)
        return word if place.field.bits == 32 else self.bits_of(node, place.field, word)

    def write(self, node: Node, place: Place, value: Expression) -> None:
        field, builder = place.field, self._builder
        builder.expect(node, value, type_of(field), repr(field.name))
        if field.buffer is None:
            self._discard(node, value)
            return
        if field.buffer.access == "read":
            raise builder.error(node, f"the buffer {field.buffer.name!r} is read-only")
        if field.bits < 32 and field.buffer.is_atomic:
            raise builder.error(node, f"{field.name!r} is part of an atomic word, and cannot be written alone")
        word = self._word(node, place)
        builder.emit(tree.Store((word, value if field.bits == 32 else self.with_bits(node, field, word, value))))

    def atomic(self, node: Node, operator: str, place: Place, value: Expression) -> Expression:
        field, builder = place.field, self._builder
        builder.expect(node, value, int, "an atomic's value")
        if field.buffer is None:
            self._discard(node, value)
            return constant(0)
        if field.bits < 32 or not field.buffer.is_atomic:
            raise builder.error(node, f"{field.name!r} of {field.table!r} is not a whole word of an atomic buffer")
        site = builder.frame.source.site(node)
        return builder.declare(
            "before", tree.Atomic(int, (self._word(node, place), value), operator, site, builder.wraps)
        )

    def clear(self, node: Node, row: RowOf) -> None:
        for field in self.columns(node, row.table).values():
            for index in range(field.length if field.bits == 32 else 0):
                self.write(node, Place(field, (row.index, constant(index))[: 1 + (field.length > 1)]), constant(0))

    def bits_of(self, node: Node, field: Field, word: Expression) -> Expression:
        if field.buffer is None:
            return zero_of(type_of(field))
        return tree.Bits(type_of(field), (word,), field, self._builder.frame.source.site(node))

    def with_bits(self, node: Node, field: Field, word: Expression, value: Expression) -> Expression:
        if field.buffer is None:
            self._discard(node, value)
            return word
        return tree.Bits(int, (word, value), field, self._builder.frame.source.site(node))

    def _word(self, node: Node, place: Place) -> tree.Word:
        row, *within = place.indices
        if any(isinstance(each, Constant) and not 0 <= each.value < place.field.length for each in within):
            raise self._builder.error(node, f"{place.field.name!r} has only {place.field.length} words")
        if isinstance(row, Constant) and row.value < 0:
            row = self._builder.declare("index", row)  # WGSL refuses the constant, even where it is never reached
        return tree.Word(int, (row, *within), place.field, self._builder.frame.source.site(node))

    def _discard(self, node: Node, value: Expression) -> None:
        if not (isinstance(value, Constant) and value.value == 0):
            self._builder.emit(tree.Discard((value,), site=self._builder.frame.source.site(node)))
