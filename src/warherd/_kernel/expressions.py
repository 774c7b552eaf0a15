"""Checking expressions."""

import ast
import functools
from collections.abc import Callable, Mapping
from enum import EnumType
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

from warherd._kernel import language, tree
from warherd._kernel.builder import Builder, Node, RowOf, constant
from warherd._kernel.language import Hook, Kernel, Packed, Switch, Table, Words
from warherd._kernel.places import Place, Places, type_of
from warherd._kernel.semantics import LEAST, MOST
from warherd._kernel.source import UNKNOWN, is_record, is_type, source_of
from warherd._kernel.target import Target
from warherd._kernel.tree import NOTHING, Constant, Expression, Function, Type

ARITHMETIC: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.LShift: "<<",
    ast.RShift: ">>",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.BitXor: "^",
}
_COMPARISONS: dict[type, str] = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_ATOMICS: dict[object, str] = {language.atomic_add: "add", language.atomic_max: "max", language.atomic_or: "or"}
_OF_ONE: dict[object, tuple[str, Type]] = {abs: ("abs", int), language.root: ("root", int), int: ("int", bool)}
_NO_VALUE = Expression(NOTHING, ())


class Expressions:
    def __init__(self, builder: Builder, target: Target, function_of: Callable[[Kernel, Node], Function]) -> None:
        self._builder, self._target, self._function_of = builder, target, function_of
        self.places = Places(builder, target)

    def value(self, node: ast.expr) -> Expression:
        value = self.anything(node)
        if isinstance(value, RowOf):
            raise self._builder.error(node, "a row is not a value: name one of its columns, or pass its index")
        if value.type is NOTHING:
            raise self._builder.error(node, f"`{ast.unparse(node)}` has no value")
        return value

    def typed(self, node: ast.expr, kind: Type, what: str) -> Expression:
        return self._builder.expect(node, self.value(node), kind, what)

    def integers(self, *nodes: ast.expr) -> list[Expression]:
        return self._builder.in_order(functools.partial(self.typed, node, int, "an operand") for node in nodes)

    def anything(self, node: ast.expr) -> Expression | RowOf:
        builder = self._builder
        match node:
            case ast.Constant(value=int() as number):
                return self._constant(node, number)
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() as number)) if type(number) is int:
                return self._constant(node, -number)
            case ast.Name(id=name) if found := builder.frame.find(name):
                return found
            case ast.Name(id=name) | ast.Attribute(attr=name) if (outer := self.outer(node)) is not UNKNOWN:
                if isinstance(outer, Switch):
                    return constant(any(outer is each for each in self._target.switches))
                if isinstance(outer, int):
                    return self._constant(node, outer, name if name.isupper() else None)
                raise builder.error(node, f"{name!r} is a {type(outer).__name__}, and not an int or a bool")
            case ast.Name(id=name):
                is_local = name in builder.frame.source.assignments
                hint = "assign it first, outside any block that has ended" if is_local else "nothing has that name"
                raise builder.error(node, f"{name!r} has no value here: {hint}")
            case ast.Subscript(value=table, slice=index) if isinstance(named := self.outer(table), Table):
                return self.places.row(node, named, self.typed(index, int, "an index"))
            case ast.Attribute(value=owner, attr=name):
                return self._attribute(node, self.anything(owner), name)
            case ast.Subscript():
                return self.places.read(node, self.place(node))
            case ast.BinOp(left, operator, right) if type(operator) in ARITHMETIC:
                return builder.operate(node, ARITHMETIC[type(operator)], int, self.integers(left, right))
            case ast.UnaryOp(ast.USub() | ast.Invert() as operator, operand):
                name = "~" if isinstance(operator, ast.Invert) else "negate"
                return builder.operate(node, name, int, self.integers(operand))
            case ast.UnaryOp(ast.Not(), operand):
                return builder.operate(node, "not", bool, [self.typed(operand, bool, "what follows `not`")])
            case ast.BoolOp(operator, operands):
                name = "and" if isinstance(operator, ast.And) else "or"
                first, *rest = (
                    functools.partial(self.typed, each, bool, f"each side of `{name}`") for each in operands
                )
                return functools.reduce(functools.partial(builder.either, node, name), rest, first())
            case ast.Compare(left, [operator], [right]) if type(operator) in _COMPARISONS:
                return self._comparison(node, _COMPARISONS[type(operator)], left, right)
            case ast.Compare(ops=[_, _, *_]):
                raise builder.error(node, "comparisons cannot be chained; join them with `and`")
            case ast.IfExp(test, body, orelse):
                sides = [functools.partial(self.value, side) for side in (body, orelse)]
                return builder.choose(node, self.typed(test, bool, "a condition"), sides)
            case ast.Call():
                return self._call(node)
        raise builder.error(node, f"`{ast.unparse(node)}` is not in the kernel language")

    def outer(self, node: ast.expr) -> Any:
        """The Python object that a name, or a name in a module, stands for; or UNKNOWN."""
        source = self._builder.frame.source
        match node:
            case ast.Name(id=name) if name not in source.assignments:
                return source.outer(name)
            case ast.Attribute(value=owner, attr=name) if isinstance(
                module := self.outer(owner), ModuleType | EnumType
            ):
                if not hasattr(module, name):
                    raise self._builder.error(node, f"{module.__name__} has no {name!r}")
                return getattr(module, name)
        return UNKNOWN

    def place(self, node: ast.expr) -> Place:
        """`words[index]`, `row.column` or `row.array[index]`."""
        match node:
            case ast.Subscript(value=words, slice=index) if isinstance(named := self.outer(words), Words):
                return Place(self.places.whole_buffer(node, named.name), (self.typed(index, int, "an index"),))
            case ast.Attribute(value=owner, attr=name) if isinstance(row := self.anything(owner), RowOf):
                return self._column(node, row, name)
            case ast.Subscript(ast.Attribute(owner, name), index) if isinstance(row := self.anything(owner), RowOf):
                field = self.places.column(node, row.table, name)
                if field.length > 1:
                    indices = self._builder.in_order([lambda: self.typed(index, int, "an index")], after=[row.index])
                    return Place(field, tuple(indices))
        raise self._builder.error(node, f"`{ast.unparse(node)}` is not a column of a row, or a word of a buffer")

    def fixed_place(self, node: ast.expr) -> Place:
        """For a place that is both read and written, or that is named before something else runs."""
        place = self.place(node)
        if place.field.buffer is None:
            return place
        return Place(place.field, tuple(self._builder.fixed(index, "index") for index in place.indices))

    def arguments(self, node: ast.Call, parameters: Mapping[str, Type]) -> list[Expression]:
        names = [*list(parameters)[: len(node.args)], *(each.arg or "" for each in node.keywords)]
        nodes = [*node.args, *(each.value for each in node.keywords)]
        if len(nodes) != len(parameters) or set(names) != set(parameters):
            raise self._builder.error(node, f"{ast.unparse(node.func)} takes ({', '.join(parameters)})")
        given = zip(nodes, names, strict=True)
        values = self._builder.in_order(functools.partial(self.typed, n, parameters[k], repr(k)) for n, k in given)
        return [values[names.index(name)] for name in parameters]

    def _constant(self, node: ast.expr, value: int, name: str | None = None) -> Constant:
        if not LEAST <= value <= MOST:
            raise self._builder.error(node, f"{name or value} does not fit in 32 signed bits")
        return constant(value, name)

    def _column(self, node: ast.expr, row: RowOf, name: str) -> Place:
        field = self.places.column(node, row.table, name)
        if field.length > 1:
            raise self._builder.error(node, f"{name!r} is an array, and needs an index")
        return Place(field, (row.index,))

    def _attribute(self, node: ast.expr, owner: Expression | RowOf, name: str) -> Expression:
        if isinstance(owner, RowOf):
            return self.places.read(node, self._column(node, owner, name))
        if not is_record(owner.type) or name not in tree.members(owner.type):
            raise self._builder.error(node, f"{owner.type.__name__} has no member {name!r}")
        if isinstance(owner, tree.Record):
            return owner.operands[list(tree.members(owner.type)).index(name)]
        return tree.Member(tree.members(owner.type)[name], (owner,), name)

    def _comparison(self, node: ast.expr, operator: str, left: ast.expr, right: ast.expr) -> Expression:
        operands = self._builder.in_order(functools.partial(self.value, side) for side in (left, right))
        kind = bool if operator in ("==", "!=") and operands[0].type is bool else int
        checked = [self._builder.expect(node, operand, kind, "what is compared") for operand in operands]
        return self._builder.operate(node, operator, bool, checked)

    def _call(self, node: ast.Call) -> Expression:
        builder = self._builder
        if isinstance(node.func, ast.Attribute) and isinstance(packed := self.outer(node.func.value), Packed):
            return self._accessor(node, packed, node.func.attr)
        callee = self.outer(node.func)
        if isinstance(callee, Kernel):
            source = source_of(callee)
            if source.yields:
                raise builder.error(node, f"{callee.name} yields, so it can only follow `for ... in`")
            values = self.arguments(node, source.parameters)
            return self._hook(node, callee, values) if isinstance(callee, Hook) else self._invoke(node, callee, values)
        if is_record(callee):
            if not is_type(callee):
                raise builder.error(node, f"each member of {callee.__name__} needs a kernel's type, unquoted")
            return tree.Record(callee, tuple(self.arguments(node, tree.members(callee))))
        match [] if node.keywords or not isinstance(callee, FunctionType | BuiltinFunctionType | type) else node.args:
            case [operand] if callee in _OF_ONE:
                name, kind = _OF_ONE[callee]
                return builder.operate(node, name, int, [self.typed(operand, kind, f"the argument of {name}")])
            case [_, _, *_] if callee in (min, max):
                pair = functools.partial(builder.operate, node, callee.__name__, int)
                return functools.reduce(lambda a, b: pair((a, b)), self.integers(*node.args))
            case [operand] if callee is language.wrapping:
                outside, builder.wraps = builder.wraps, True
                value = self.typed(operand, int, "what wraps")
                builder.wraps = outside
                return value
            case [where, operand] if callee in _ATOMICS:
                place = self.place(where)
                *indices, value = builder.in_order([lambda: self.value(operand)], after=place.indices)
                return self.places.atomic(node, _ATOMICS[callee], Place(place.field, tuple(indices)), value)
            case [operand] if callee is language.clear and isinstance(row := self.anything(operand), RowOf):
                self.places.clear(node, RowOf(row.table, builder.fixed(row.index, "index")))
                return _NO_VALUE
        is_unmarked = isinstance(callee, FunctionType) and callee.__module__ != language.__name__
        hint = "mark the function with @kernel" if is_unmarked else "see the built-ins in docs/kernels.md"
        raise builder.error(node, f"`{ast.unparse(node)}` is not a call of a kernel or a built-in; {hint}")

    def _accessor(self, node: ast.Call, packed: Packed, name: str) -> Expression:
        field = self.places.column(node, packed.table, name.removeprefix("with_"))
        if field.word != packed.word or field.bits == 32:
            raise self._builder.error(node, f"{field.name!r} is not a bit field of {packed.word!r}")
        if name == field.name:
            return self.places.bits_of(node, field, *self.arguments(node, {"word": int}))
        return self.places.with_bits(node, field, *self.arguments(node, {"word": int, "value": type_of(field)}))

    def _invoke(self, node: ast.expr, callee: Kernel, values: list[Expression]) -> Expression:
        function = self._function_of(callee, node)
        match function.body:
            case [] | [tree.Return(values=[])]:
                return _NO_VALUE
            case [tree.Return(values=[Constant() as answer])]:
                return answer
        call = tree.Call(function.result, tuple(values), function)
        if function.result is NOTHING:
            self._builder.emit(tree.Evaluate((call,)))
            return _NO_VALUE
        return self._builder.declare("result", call) if function.writes else call

    def _hook(self, node: ast.expr, hook: Hook, values: list[Expression]) -> Expression:
        source = source_of(hook)
        if source.result not in (NOTHING, *list(source.parameters.values())[:1]):
            raise source.error(source.node, "a hook returns nothing, or the type of its first parameter")
        attached = self._target.hooks.get(hook, ())
        if len(attached) > 1:
            values = [self._builder.fixed(value, name) for name, value in zip(source.parameters, values, strict=True)]
        for each in attached:
            assert isinstance(each, Kernel)
            theirs = source_of(each)
            if (list(theirs.parameters.items()), theirs.result) != (list(source.parameters.items()), source.result):
                raise theirs.error(theirs.node, f"its signature must be that of the hook {hook.name}")
            result = self._invoke(node, each, values)
            values = values if source.result is NOTHING else [result, *values[1:]]
        return _NO_VALUE if source.result is NOTHING else values[0]
