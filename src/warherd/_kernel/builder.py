"""Building one function's tree: its scopes, the order of evaluation, and folding what is constant."""

import ast
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from warherd._kernel import tree
from warherd._kernel.semantics import folded
from warherd._kernel.source import Source
from warherd._kernel.tree import NOTHING, Block, Constant, Expression, KernelError, Local, Statement, Type

Node = ast.stmt | ast.expr


@dataclass(frozen=True)
class RowOf:
    """What `table[index]` stands for. It exists only while checking."""

    table: str
    index: Expression


@dataclass
class Frame:
    """A kernel being checked: the function itself, or an iterator that is being written out inside it."""

    source: Source
    on_yield: Callable[[Expression], None] | None = None
    scopes: list[dict[str, Expression | RowOf]] = field(default_factory=lambda: [{}])
    loops: list[bool] = field(default_factory=list)  # for each that is open, whether `break` can leave it
    counters: list[str] = field(default_factory=list)  # the names that those loops set

    def find(self, name: str) -> Expression | RowOf | None:
        return next((scope[name] for scope in reversed(self.scopes) if name in scope), None)


def constant(value: int, name: str | None = None) -> Constant:
    return Constant(
        bool if isinstance(value, bool) else int, (), value if isinstance(value, bool) else int(value), name
    )


def zero_of(kind: Type) -> Expression:
    if kind in (int, bool):
        return constant(kind())
    return tree.Record(kind, tuple(map(zero_of, tree.members(kind).values())))


def describe(kind: Type) -> str:
    return "no value" if kind is NOTHING else kind.__name__


class Builder:
    def __init__(self, source: Source) -> None:
        self.frame = Frame(source)
        self.block: Block = []
        self.wraps = False
        self._varying: set[Expression] = set()  # locals that may yet be assigned again

    def error(self, node: Node, message: str) -> KernelError:
        return self.frame.source.error(node, message)

    def expect(self, node: Node, value: Expression, kind: Type, what: str) -> Expression:
        if value.type is not kind:
            hints = {(bool, int): "; compare it with 0", (int, bool): "; convert it with int()"}
            hint = hints.get((kind, value.type), "")
            raise self.error(node, f"{what} must be {describe(kind)}, not {describe(value.type)}{hint}")
        return value

    def emit(self, *statements: Statement) -> None:
        """What can never be reached is checked, and left out."""
        for statement in statements:
            if tree.falls_through(self.block):
                self.block.append(statement)

    @contextmanager
    def apart(self) -> Iterator[Block]:
        """Statements go to a block of their own meanwhile."""
        outer, self.block = self.block, []
        try:
            yield self.block
        finally:
            self.block = outer

    def declare(self, name: str, value: Expression) -> Local:
        local = Local(value.type, (), name)
        self.emit(tree.Declare((value,), local=local))
        return local

    def assign(self, local: Local, value: Expression) -> None:
        local.changes = True
        self.emit(tree.Assign((value,), local=local))

    def fixed(self, value: Expression, name: str = "value") -> Expression:
        """The value as it is now, whatever is written later."""
        is_fixed = isinstance(value, Constant | Local) and value not in self._varying
        return value if is_fixed else self.declare(name, value)

    def bind(self, name: str, value: Expression) -> None:
        """A new variable of the innermost scope. One that is never assigned again may simply stand for its value."""
        if self.frame.source.assignments[name] == 1:
            self.frame.scopes[-1][name] = self.fixed(value, name)
        else:
            self.introduce(self.declare(name, value))

    def introduce(self, local: Local) -> None:
        self.frame.scopes[-1][local.name] = local
        if self.frame.source.assignments[local.name] > 1:
            self._varying.add(local)

    def in_order(self, parts: Iterable[Callable[[], Expression]], after: Iterable[Expression] = ()) -> list[Expression]:
        """From left to right: where one writes to memory, those before it are evaluated first."""
        values = list(after)
        for part in parts:
            with self.apart() as effects:
                value = part()
            if effects:
                values = [self.fixed(earlier) for earlier in values]
                self.emit(*effects)
            values.append(value)
        return values

    def operate(self, node: Node, operator: str, kind: Type, operands: Sequence[Expression]) -> Expression:
        if (value := folded(operator, tuple(operands))) is not None:
            return constant(kind(value))
        if all(isinstance(operand, Constant) for operand in operands):
            # WGSL refuses a constant that overflows, so this one is worked out as the program runs.
            operands = [self.declare("value", operands[0]), *operands[1:]]
        return tree.Operation(kind, tuple(operands), operator, self.frame.source.site(node), self.wraps)

    def branch(self, condition: Expression, then: Block, otherwise: Block) -> None:
        if isinstance(condition, Constant):
            self.emit(*(then if condition.value else otherwise))
        elif then or otherwise:
            self.emit(tree.If((condition,), (then, otherwise)))

    def either(self, node: Node, operator: str, first: Expression, part: Callable[[], Expression]) -> Expression:
        """`and` or `or`. The second part runs only if the first leaves the answer open."""
        with self.apart() as effects:
            second = part()
        decisive = operator == "or"
        if isinstance(first, Constant):
            self.emit(*(() if first.value == decisive else effects))
            return first if first.value == decisive else second
        if not effects and isinstance(second, Constant):
            return second if second.value == decisive else first
        if not effects:
            return self.operate(node, operator, bool, (first, second))
        answer = self.declare("answer", first)
        with self.apart() as rest:
            self.emit(*effects)
            self.assign(answer, second)
        self.branch(self.operate(node, "not", bool, (answer,)) if decisive else answer, rest, [])
        return answer

    def choose(self, node: Node, condition: Expression, parts: Sequence[Callable[[], Expression]]) -> Expression:
        """`a if condition else b`. Only the side that is chosen runs."""
        sides = []
        for part in parts:
            with self.apart() as effects:
                sides.append((effects, part()))
        (_, first), (_, second) = sides
        self.expect(node, second, first.type, "both sides of a conditional have one type, so the second")
        if isinstance(condition, Constant):
            effects, value = sides[not condition.value]
            self.emit(*effects)
            return value
        # WGSL's `select` evaluates both sides, so it must be left only those that cost little and cannot show it.
        loops = any(isinstance(each, tree.Call) and each.function.loops for each in tree.walk([first, second]))
        if first.type in (int, bool) and not loops and not any(effects for effects, _ in sides):
            return self.operate(node, "select", first.type, (condition, first, second))
        chosen = self.declare("chosen", zero_of(first.type))
        chosen.changes = True
        self.branch(condition, *([*effects, tree.Assign((value,), local=chosen)] for effects, value in sides))
        return chosen
