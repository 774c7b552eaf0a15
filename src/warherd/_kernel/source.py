"""A kernel's Python source: its syntax, its signature, and what the names in it stand for."""

import ast
import builtins
import functools
import typing
from collections import Counter
from collections.abc import Iterator
from types import CellType
from typing import Any

from warherd._kernel.language import Kernel
from warherd._kernel.tree import NOTHING, KernelError, Site, Type, members

UNKNOWN = object()


def statements_in(block: list[ast.stmt]) -> Iterator[ast.stmt]:
    """At any depth. `ast.walk` takes ten times as long, which every launch would pay."""
    for node in block:
        yield node
        if hasattr(node, "body"):
            yield from statements_in(node.body + getattr(node, "orelse", []))


@functools.cache
def _definitions(text: str) -> dict[int, ast.FunctionDef]:
    """By their first line, which is how a function's code knows its place."""
    functions = (node for node in statements_in(ast.parse(text).body) if isinstance(node, ast.FunctionDef))
    return {node.decorator_list[0].lineno if node.decorator_list else node.lineno: node for node in functions}


def is_record(thing: object) -> bool:
    return isinstance(thing, type) and issubclass(thing, tuple) and hasattr(thing, "_fields")


def is_type(thing: Any) -> bool:
    return thing in (int, bool) or (is_record(thing) and bool(thing._fields) and all(map(is_type, _types_in(thing))))


def _types_in(record: Any) -> list[object]:
    return [members(record).get(name) for name in record._fields]


class Source:
    def __init__(self, kernel: Kernel) -> None:
        function = kernel.function
        code = function.__code__
        self.name, self.file = kernel.name, code.co_filename
        definitions = _definitions("".join(kernel.lines))
        if code.co_firstlineno not in definitions:
            raise KernelError(f"{self.file}:{code.co_firstlineno}: a kernel must be a `def` whose source can be read")
        self.node = node = definitions[code.co_firstlineno]
        self.doc = ast.get_docstring(node) or ""
        self.body = node.body[1:] if self.doc else node.body
        cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
        self._namespaces = (
            {name: cell.cell_contents for name, cell in cells if cell != CellType()},
            function.__globals__,
            vars(builtins),
        )

        given = node.args
        if given.vararg or given.kwarg or given.kwonlyargs or given.posonlyargs or given.defaults:
            raise self.error(node, "a kernel's parameters are plain names, with no defaults")
        try:
            hints = typing.get_type_hints(function)
        except NameError as error:
            raise self.error(node, f"in its annotations, {error}") from None
        self.parameters = {each.arg: self._type(hints.get(each.arg), repr(each.arg)) for each in given.args}
        result = hints.get("return")
        self.yields = typing.get_origin(result) is Iterator
        result = next(iter(typing.get_args(result)), None) if self.yields else result
        self.result = NOTHING if result is NOTHING else self._type(result, "its result")
        targets = (
            target
            for each in statements_in(node.body)
            for target in getattr(each, "targets", None) or [getattr(each, "target", None)]
        )
        self.assignments = Counter([*self.parameters, *(each.id for each in targets if isinstance(each, ast.Name))])

    def outer(self, name: str) -> object:
        """What a name that is not a local stands for, or UNKNOWN."""
        return next((names[name] for names in self._namespaces if name in names), UNKNOWN)

    def site(self, node: ast.stmt | ast.expr) -> Site:
        return Site(self.file, node.lineno)

    def error(self, node: ast.stmt | ast.expr, message: str) -> KernelError:
        return KernelError(f"{self.site(node)}: in {self.name}: {message}")

    def _type(self, annotation: Any, of: str) -> Type:
        if not is_type(annotation):
            raise self.error(self.node, f"annotate {of} as int, bool or a NamedTuple of those")
        return typing.cast(Type, annotation)


source_of = functools.cache(Source)
