"""Kernels for several soldiers at once, each in a lane of a vector.

A kernel is written anew for each way in which its arguments vary. What is the same in every lane, such as a herd's
constants, stays an ordinary number and takes ordinary branches.
"""

import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from warherd._kernel import tree
from warherd._kernel.llvm.masks import NEVER_IDLY, Masked
from warherd._kernel.llvm.reach import Reach, call_result, kinds_in
from warherd._kernel.llvm.rows import OwnRows
from warherd._kernel.llvm.scalar import ScalarUnit
from warherd._kernel.llvm.vectors import INTS, NOBODY, Shape, Value
from warherd._kernel.tree import Block, Constant, Expression, Function, Local, Statement

_SHORT = 600  # lines: a longer function is inlined only if LLVM thinks that it pays


class _Written(NamedTuple):
    symbol: str
    results: list[Value]
    cost: int


@dataclass
class _Variable:
    slots: list[Value]
    depth: int  # how many branches and loops that may part the lanes were open at its declaration


def call_wide(unit: ScalarUnit, own: OwnRows, code: Masked, function: Function, values: Sequence[Value]) -> list[Value]:
    shapes = tuple(each.shape for each in values)

    def write() -> _Written:
        # Variables are taken to be the same in every lane, until that proves untrue of one more.
        varied: set[tuple[Local | None, int]] = set()
        while not (written := _Writer(unit, own, function, varied).write(shapes)):
            pass
        return written

    written = unit.once((function, shapes), write)
    code.cost += written.cost
    arguments = "".join(f", {each.typed}" for each in values)
    result = _struct(written.results)
    whole = code.new(f"call {result} {written.symbol}(ptr %memory, ptr %own, {INTS} {code.running()}{arguments})")
    return [
        each._replace(text=code.new(f"extractvalue {result} {whole}, {n}")) for n, each in enumerate(written.results)
    ]


def _struct(values: Sequence[Value]) -> str:
    return f"{{{', '.join(each.type for each in values)}}}"


class _Writer:
    def __init__(
        self, unit: ScalarUnit, own: OwnRows, function: Function, varied: set[tuple[Local | None, int]]
    ) -> None:
        self._unit, self._own, self._function, self._varied = unit, own, function, varied
        self._code = Masked(unit, "%mask")
        self._reach = Reach(unit, own, self._code)
        self._fixed: dict[Local, list[Value]] = {}
        self._variables: dict[Local | None, _Variable] = {}  # None is the result
        self._depth = 0
        self._exits: list[type] = []  # the kinds of statement by which only some lanes may have left
        self._returned = self._code.mask_slot()
        self._continued: list[str] = []  # for each open loop

    def write(self, shapes: Sequence[Shape]) -> _Written | None:
        code, function, known = self._code, self._function, len(self._varied)
        names, given, parameters = (f"%p{n}" for n in itertools.count()), iter(shapes), []
        for parameter in function.parameters:
            values = [Value(next(names), kind, next(given)) for kind in kinds_in(parameter.type)]
            parameters += [each.typed for each in values]
            self._declare(parameter, values)
        self._declare(
            None, [Value("0" if kind is int else "false", kind, Shape.SAME) for kind in kinds_in(function.result)]
        )
        self._block(function.body)
        if len(self._varied) != known:
            return None
        code.end("br label %leave", "leave")
        results, whole = self._read(None), "zeroinitializer"
        for number, each in enumerate(results):
            whole = code.new(f"insertvalue {_struct(results)} {whole}, {each.typed}, {number}")
        code.lines.append(f"ret {_struct(results)} {whole}")
        parameters = ["ptr noalias %own", f"{INTS} %mask", *parameters]
        inlining = "alwaysinline" if len(code.lines) < _SHORT else ""
        return _Written(
            code.define(f"wide_{function.name}", _struct(results), parameters, inlining), results, code.cost
        )

    def _declare(self, local: Local | None, values: list[Value]) -> None:
        if local and not local.changes:
            self._fixed[local] = values
            return
        slots = []
        for number, value in enumerate(values):
            slot = value._replace(shape=Shape.VARIED if value.varies or (local, number) in self._varied else Shape.SAME)
            slots.append(slot._replace(text=self._code.slot(slot.type)))
        self._variables[local] = _Variable(slots, self._depth)
        self._assign(local, values, in_some=False)

    def _assign(self, local: Local | None, values: list[Value], *, in_some: bool) -> None:
        code = self._code
        for number, (slot, value) in enumerate(zip(self._variables[local].slots, values, strict=True)):
            if not slot.varies and (in_some or value.varies):
                self._varied.add((local, number))
            elif in_some:
                code.cost += 1
                code.put(slot.text, code.spread(value))
            else:
                text = code.spread(value) if slot.varies else value.text
                code.lines.append(f"store {slot.type} {text}, ptr {slot.text}")

    def _read(self, local: Local | None) -> list[Value]:
        slots = self._variables[local].slots
        return [each._replace(text=self._code.new(f"load {each.type}, ptr {each.text}")) for each in slots]

    def _block(self, block: Block) -> None:
        place = 0
        while place < len(block):
            exits, statement = len(self._exits), block[place]
            stores = list(itertools.takewhile(self._reach.can_join, block[place:]))
            if stores:
                self._reach.store_each([(each, self._parts(each)) for each in stores])
            else:
                self._statement(statement)
            place += max(len(stores), 1)
            if len(self._exits) != exits and place < len(block):
                self._code.under(self._code.running(), functools.partial(self._block, block[place:]))
                return

    def _parts(self, store: Statement) -> list[Value]:
        """What it stores, and then where."""
        word, value = store.values
        return self._values((value, *word.operands))

    def _statement(self, statement: Statement) -> None:
        code = self._code
        match statement:
            case tree.Declare(local=local, values=values):
                self._declare(local, self._values(values))
            case tree.Assign(local=local, values=values):
                self._assign(local, self._values(values), in_some=self._depth > self._variables[local].depth)
            case tree.Store():
                self._reach.store(statement, self._parts(statement))
            case tree.Evaluate(values=[tree.Atomic(operands=[word, amount]) as atomic]):
                self._reach.atomic_unread(atomic, self._values((amount, *word.operands)))
            case tree.Evaluate(values=values):
                self._values(values)
            case tree.If(values=[condition], blocks=blocks):
                self._branch(self._single(condition), blocks)
            case tree.While() | tree.For():
                self._loop(statement)
            case tree.Return(values=values):
                self._assign(None, self._values(values), in_some=self._depth > 0 or tree.Return in self._exits)
                if self._depth == 0:
                    code.end("br label %leave")
                else:
                    self._leave(statement, self._returned)
            case tree.Continue():
                self._leave(statement, self._continued[-1])
            case tree.Break():
                self._leave(statement, None)

    def _leave(self, statement: Statement, to: str | None) -> None:
        code = self._code
        if to:
            code.lines.append(f"store {INTS} {self._running_or(to)}, ptr {to}")
        code.run_only(NOBODY)
        self._exits.append(type(statement))

    def _running_or(self, slot: str) -> str:
        return self._code.apply("or", self._code.running(), self._code.new(f"load {INTS}, ptr {slot}"))

    def _branch(self, condition: Value, blocks: Sequence[Block]) -> None:
        code = self._code
        if not condition.varies:
            yes, no, after = code.labels(3)
            code.end(f"br i1 {condition.text}, label %{yes}, label %{no}", yes)
            for block, then in zip(blocks, (no, after), strict=True):
                self._block(block)
                code.end(f"br label %{after}", then)
            return
        before, exits, left = code.running(), len(self._exits), []
        self._depth += 1
        masks = code.apply("and", before, condition.text), code.without(before, condition.text)
        for mask, block in zip(masks, blocks, strict=True):
            code.under(mask, functools.partial(self._block, block))
            left.append(code.running())
        self._depth -= 1
        code.run_only(before if len(self._exits) == exits else code.apply("or", *left))

    def _loop(self, loop: Statement) -> None:
        """It goes on while any lane does."""
        code, exits = self._code, len(self._exits)
        before, counter = code.running(), loop.local if isinstance(loop, tree.For) else None
        if counter:
            (start,) = self._values(loop.values[:1])
            count = code.slot(start.type)
            code.lines.append(f"store {start.typed}, ptr {count}")
        test, body, after = code.labels(3)
        code.end(f"br label %{test}", test)
        asking = code.running()
        (condition,) = code.under(asking, lambda: self._values(loop.values[-1:]))
        if counter:
            turn = Value(code.new(f"load {start.type}, ptr {count}"), int, Shape.VARIED if start.varies else Shape.SAME)
            self._fixed[counter] = [turn]
            condition = Value(code.wide_operation("<", turn, condition), bool, Shape.VARIED)
        turning = code.apply("and", asking, code.spread(condition))
        code.end(f"br i1 {code.anybody(turning)}, label %{body}, label %{after}", body)
        code.run_only(turning)
        self._continued.append(code.mask_slot())
        self._depth += 1
        self._block(loop.blocks[0])
        self._depth -= 1
        kinds = set(self._exits[exits:])
        # Where none can have left, the next turn need not wait for this one's answers.
        code.run_only(self._running_or(self._continued[-1]) if kinds - {tree.Continue} else turning)
        self._continued.pop()
        if counter:
            following = code.new(f"add {turn.typed}, {'splat (i32 1)' if turn.varies else 1}")
            code.lines.append(f"store {turn.type} {following}, ptr {count}")
        code.end(f"br label %{test}", after)
        self._exits[exits:] = kinds & {tree.Return}
        returned = code.new(f"load {INTS}, ptr {self._returned}") if tree.Return in kinds else NOBODY
        code.run_only(code.without(before, returned))
        code.cost += NEVER_IDLY

    def _values(self, expressions: Sequence[Expression]) -> list[Value]:
        return [value for each in expressions for value in self._value(each)]

    def _value(self, value: Expression) -> list[Value]:
        code, kind = self._code, value.type
        match value:
            case Constant(value=number):
                return [Value(str(number).lower(), kind, Shape.SAME)]
            case Local():
                return self._fixed[value] if value in self._fixed else self._read(value)
            case tree.Operation(operator="and" | "or" | "select"):
                return [self._lazily(value)]
            case tree.Member(name=name, operands=[owner]):
                members = tree.members(owner.type)
                first = sum(len(kinds_in(each)) for each in list(members.values())[: list(members).index(name)])
                return self._value(owner)[first : first + len(kinds_in(kind))]
            case tree.Atomic(operands=[word, amount]):
                return [self._reach.atomic(value, self._values((amount, *word.operands)))]
        operands = self._values(value.operands)
        varies, texts = any(each.varies for each in operands), [each.text for each in operands]
        match value:
            case tree.Record():
                return operands
            case tree.Word():
                return [self._reach.load(value, operands)]
            case tree.Call(function=function) if not varies and not function.writes:
                code.cost += NEVER_IDLY if function.buffers or function.loops else 2
                return call_result(self._unit, code, function, texts)
            case tree.Call(function=function) if not function.inline:
                return self._reach.call_each(function, operands)
            case tree.Call(function=function):
                return call_wide(self._unit, self._own, code, function, operands)
            case tree.Operation(operator=operator):
                code.cost += 8 if operator in ("//", "%", "root") else 1
                text = code.wide_operation(operator, *operands) if varies else code.operation(value, *texts)
            case tree.Bits():
                code.cost += 1
                text = code.wide_bits(value, *operands) if varies else code.bits(value, *texts)
            case _:
                raise AssertionError(value)
        return [Value(text, kind, Shape.VARIED if varies else Shape.SAME)]

    def _lazily(self, operation: tree.Operation) -> Value:
        code, operator, (first, *sides) = self._code, operation.operator, operation.operands
        (condition,) = self._value(first)
        if operator != "select":
            sides.insert(operator == "and", Constant(bool, (), operator == "or"))
        if not condition.varies:
            return code.one_of(condition.text, [functools.partial(self._single, side) for side in sides])
        before, chosen = code.running(), []
        masks = code.apply("and", before, condition.text), code.without(before, condition.text)
        for mask, side in zip(masks, sides, strict=True):
            chosen.append(code.spread(*code.under(mask, functools.partial(self._value, side))))
        code.run_only(before)
        code.cost += 1
        if operator == "select":
            return Value(code.choose(condition.text, *chosen), operation.type, Shape.VARIED)
        return Value(code.apply(operator, condition.text, chosen[operator == "or"]), bool, Shape.VARIED)

    def _single(self, value: Expression) -> Value:
        return self._value(value)[0]
