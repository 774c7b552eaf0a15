"""Making one checked tree from another. What is left alone is shared between the two."""

from collections.abc import Mapping
from dataclasses import replace

from warherd._kernel import tree
from warherd._kernel.builder import constant
from warherd._kernel.target import Buffer, Field
from warherd._kernel.tree import Block, Expression, Function, Statement


class Rewriter:
    """It changes nothing until a subclass does."""

    def __init__(self) -> None:
        self._functions: dict[Function, Function] = {}

    def function(self, function: Function) -> Function:
        if function not in self._functions:
            self._functions[function] = self.rewritten(function)
        return self._functions[function]

    def rewritten(self, function: Function) -> Function:
        body = self.block(function.body)
        return function if body == function.body else replace(function, body=body)

    def block(self, block: Block) -> Block:
        return [self.statement(each) for each in block]

    def statement(self, statement: Statement) -> Statement:
        values, blocks = tuple(map(self.value, statement.values)), tuple(map(self.block, statement.blocks))
        is_same = values == statement.values and blocks == statement.blocks
        return statement if is_same else replace(statement, values=values, blocks=blocks)

    def value(self, value: Expression) -> Expression:
        if isinstance(value, tree.Call) and (callee := self.callee(value)) is not value.function:
            value = replace(value, function=callee)
        if not value.operands:
            return value
        operands = tuple(map(self.value, value.operands))
        return value if operands == value.operands else replace(value, operands=operands)

    def callee(self, call: tree.Call) -> Function:
        return self.function(call.function)


class Substituter(Rewriter):
    """Calls of some functions go to others."""

    def __init__(self, substitutes: Mapping[Function, Function]) -> None:
        super().__init__()
        self._functions.update(substitutes)


def call(function: Function, *arguments: Expression) -> tree.Call:
    return tree.Call(function.result, arguments, function)


def word_at(buffer: Buffer, address: Expression, site: tree.Site) -> tree.Word:
    """Of a buffer that has no record."""
    return tree.Word(int, (address,), Field(buffer.name, buffer.name, buffer.name, buffer), site)


def address_of(word: tree.Word) -> Expression:
    """Its number among the words of its buffer."""
    field, (row, *within) = word.field, word.operands
    if isinstance(row, tree.Constant):
        address: Expression = constant(row.value * field.stride + field.offset)
    else:
        address = tree.Operation(int, (row, constant(field.stride)), "*", word.site) if field.stride > 1 else row
        within += [constant(field.offset)] * (field.offset != 0)
    for each in within:
        address = tree.Operation(int, (address, each), "+", word.site)
    return address


def changed_words(function: Function) -> list[tree.Word]:
    """Those that it stores to or changes atomically, apart from its callees."""
    stores = [node.values[0] for node in function.nodes if isinstance(node, tree.Store)]
    atomics = [node.operands[0] for node in function.nodes if isinstance(node, tree.Atomic)]
    return [each for each in (*stores, *atomics) if isinstance(each, tree.Word)]
