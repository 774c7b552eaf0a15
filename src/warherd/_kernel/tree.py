"""A checked kernel, as both back ends get it.

An expression changes nothing, so a back end may evaluate it in any order. What does change something (`Atomic`, or a
`Call` of a function that writes) is only ever the whole value of a `Declare` or an `Evaluate`.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from warherd._kernel.target import Buffer, Field

Type = type  # int, bool, a NamedTuple of those, or NoneType for no value
NOTHING = type(None)


class Site(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class KernelError(Exception):
    """Source that is outside the language."""


def members(record: Type) -> dict[str, Type]:
    return dict(record.__annotations__)


@dataclass(eq=False)
class Expression:
    type: Type
    operands: "tuple[Expression, ...]"


@dataclass(eq=False)
class Constant(Expression):
    value: int
    name: str | None = None


@dataclass(eq=False)
class Local(Expression):
    name: str
    changes: bool = False


@dataclass(eq=False)
class Operation(Expression):
    """One of `semantics.OPERATIONS`."""

    operator: str
    site: Site
    wraps: bool = False


@dataclass(eq=False)
class Call(Expression):
    function: "Function"


@dataclass(eq=False)
class Record(Expression):
    pass


@dataclass(eq=False)
class Member(Expression):
    name: str


@dataclass(eq=False)
class Word(Expression):
    """A word of memory. Its operands are the row, and for an array the index within it."""

    field: Field
    site: Site


@dataclass(eq=False)
class Bits(Expression):
    """A bit field of the first operand or, given a second, the first with the field replaced by it."""

    field: Field
    site: Site


@dataclass(eq=False)
class Atomic(Expression):
    """Its operands are a `Word` and a value."""

    operator: str
    site: Site
    wraps: bool


@dataclass(eq=False)
class Statement:
    values: tuple[Expression, ...] = ()
    blocks: "tuple[Block, ...]" = ()


Block = list[Statement]


@dataclass(eq=False, kw_only=True)
class Declare(Statement):
    local: Local


@dataclass(eq=False, kw_only=True)
class Assign(Statement):
    local: Local


@dataclass(eq=False, kw_only=True)
class Store(Statement):
    """Its values are a `Word` and what to put there."""


@dataclass(eq=False, kw_only=True)
class Discard(Statement):
    """A write to an absent column. The checked build traps unless the value is zero."""

    site: Site


@dataclass(eq=False, kw_only=True)
class For(Statement):
    """From its first value up to its second, which the body cannot change."""

    local: Local


class Evaluate(Statement):
    pass


class If(Statement):
    pass


class While(Statement):
    pass


class Return(Statement):
    pass


class Break(Statement):
    pass


class Continue(Statement):
    pass


@dataclass(eq=False)
class Function:
    name: str
    doc: str
    parameters: list[Local]
    result: Type
    inline: bool
    body: Block = field(default_factory=list)
    owns: tuple[str, str] | None = None  # see `language.abreast`

    @cached_property
    def nodes(self) -> list[Statement | Expression]:
        return list(walk(self.body))

    @cached_property
    def callees(self) -> "list[Function]":
        return list(dict.fromkeys(node.function for node in self.nodes if isinstance(node, Call)))

    @cached_property
    def writes(self) -> bool:
        own = any(isinstance(node, Store | Atomic | Discard) for node in self.nodes)
        return own or any(callee.writes for callee in self.callees)

    @cached_property
    def loops(self) -> bool:
        return any(isinstance(node, For | While) for node in self.nodes) or any(each.loops for each in self.callees)

    @cached_property
    def buffers(self) -> frozenset[Buffer]:
        own = frozenset(node.field.buffer for node in self.nodes if isinstance(node, Word) and node.field.buffer)
        return own.union(*(callee.buffers for callee in self.callees))


def walk(nodes: Iterable[Statement | Expression]) -> Iterator[Statement | Expression]:
    stack = list(nodes)[::-1]
    while stack:
        yield (node := stack.pop())
        if isinstance(node, Expression):
            stack += node.operands[::-1]
        else:
            stack += [statement for block in node.blocks for statement in block][::-1]
            stack += node.values[::-1]


def reachable(entries: Iterable[Function]) -> list[Function]:
    """Callees first."""
    found: dict[Function, None] = {}

    def visit(function: Function) -> None:
        if function not in found:
            for callee in function.callees:
                visit(callee)
            found[function] = None

    for function in entries:
        visit(function)
    return list(found)


def falls_through(block: Block) -> bool:
    """Whether its end can be reached. The checker leaves nothing after a statement that cannot be passed."""
    match block[-1] if block else None:
        case Return() | Break() | Continue():
            return False
        case If(blocks=branches):
            return any(map(falls_through, branches))
        case While(values=[Constant()], blocks=[body]):
            return _breaks(body)
    return True


def _breaks(block: Block) -> bool:
    return any(isinstance(each, Break) or (isinstance(each, If) and any(map(_breaks, each.blocks))) for each in block)
