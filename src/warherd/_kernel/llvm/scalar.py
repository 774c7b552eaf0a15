"""Kernels as ordinary functions, for one soldier at a time."""

from collections.abc import Sequence

from warherd._kernel import tree
from warherd._kernel.llvm.instructions import Instructions
from warherd._kernel.llvm.text import Unit, type_of
from warherd._kernel.tree import NOTHING, Block, Constant, Expression, Function, Local, Statement


class ScalarUnit(Unit):
    def symbol(self, function: Function) -> str:
        return self.once(function, lambda: self.write(function))

    def write(self, function: Function) -> str:
        return _Writer(self, function).symbol()


class _Writer:
    def __init__(self, unit: ScalarUnit, function: Function) -> None:
        self._unit, self._function, self._code = unit, function, Instructions(unit)
        self._slots: dict[Local, str] = {}
        self._loops: list[tuple[str, str]] = []  # where `continue` and `break` lead

    def symbol(self) -> str:
        function, result = self._function, type_of(self._function.result)
        for number, parameter in enumerate(function.parameters):
            self._set(parameter, f"%p{number}")
        self._block(function.body)
        self._code.end("br label %leave", "leave")
        self._code.lines.append("ret void" if function.result is NOTHING else f"ret {result} zeroinitializer")
        parameters = [f"{type_of(each.type)} %p{n}" for n, each in enumerate(function.parameters)]
        inlining = "alwaysinline" if function.inline and not self._unit.checked else "noinline"
        return self._code.define(function.name, result, parameters, inlining)

    def _slot(self, local: Local) -> str:
        if local not in self._slots:
            self._slots[local] = self._code.slot(type_of(local.type))
        return self._slots[local]

    def _set(self, local: Local, value: str) -> None:
        self._code.lines.append(f"store {type_of(local.type)} {value}, ptr {self._slot(local)}")

    def _block(self, block: Block) -> None:
        for statement in block:
            self._statement(statement)

    def _statement(self, statement: Statement) -> None:
        match statement:
            case tree.Declare(local=local, values=[value]) | tree.Assign(local=local, values=[value]):
                self._set(local, self._value(value))
            case tree.Store(values=[tree.Word() as word, value]):
                number = self._value(value)
                self._code.store(word, self._address(word), number)
            case tree.Evaluate(values=[value]):
                self._value(value)
            case tree.Discard(values=[value], site=site) if self._unit.checked:
                number = self._value(value)
                wrong = self._code.new(f"icmp ne {type_of(value.type)} {number}, 0")
                self._code.trap(wrong, site, "a write to a column that is not in use")
            case tree.If(values=[condition], blocks=[then, otherwise]):
                yes, no, after = self._code.labels(3)
                self._code.end(f"br i1 {self._value(condition)}, label %{yes}, label %{no}", yes)
                self._block(then)
                self._code.end(f"br label %{after}", no)
                self._block(otherwise)
                self._code.end(f"br label %{after}", after)
            case tree.While() | tree.For():
                self._loop(statement)
            case tree.Return(values=values):
                self._code.end(f"ret {type_of(values[0].type)} {self._value(values[0])}" if values else "ret void")
            case tree.Continue() | tree.Break():
                self._code.end(f"br label %{self._loops[-1][isinstance(statement, tree.Break)]}")

    def _loop(self, loop: Statement) -> None:
        test, body, step, after = self._code.labels(4)
        counter = loop.local if isinstance(loop, tree.For) else None
        if counter:
            self._set(counter, self._value(loop.values[0]))
        self._code.end(f"br label %{test}", test)
        condition = self._value(loop.values[-1])
        if counter:
            condition = self._code.new(f"icmp slt i32 {self._value(counter)}, {condition}")
        self._code.end(f"br i1 {condition}, label %{body}, label %{after}", body)
        self._loops.append((step, after))
        self._block(loop.blocks[0])
        self._loops.pop()
        self._code.end(f"br label %{step}", step)
        if counter:
            self._set(counter, self._code.new(f"add nsw i32 {self._value(counter)}, 1"))
        self._code.end(f"br label %{test}", after)

    def _value(self, value: Expression) -> str:
        kind = type_of(value.type)
        match value:
            case Constant(value=number):
                return str(number).lower()
            case Local():
                return self._code.new(f"load {kind}, ptr {self._slot(value)}")
            case tree.Operation(operator="and" | "or" | "select"):
                return self._lazily(value)
            case tree.Operation():
                return self._code.operation(value, *map(self._value, value.operands))
            case tree.Call(function=function):
                return self._call(function, value.operands)
            case tree.Record():
                record = "undef"
                for number, member in enumerate(value.operands):
                    record = self._code.new(
                        f"insertvalue {kind} {record}, {type_of(member.type)} {self._value(member)}, {number}"
                    )
                return record
            case tree.Member(name=name, operands=[owner]):
                number = list(tree.members(owner.type)).index(name)
                return self._code.new(f"extractvalue {type_of(owner.type)} {self._value(owner)}, {number}")
            case tree.Word():
                return self._code.load(value, self._address(value))
            case tree.Bits():
                return self._code.bits(value, *map(self._value, value.operands))
            case tree.Atomic(operands=[tree.Word() as word, operand]):
                return self._code.atomic(value, word, self._address(word), self._value(operand))
        raise AssertionError(value)

    def _address(self, word: tree.Word) -> str:
        return self._code.address(word, *map(self._value, word.operands))

    def _call(self, function: Function, operands: Sequence[Expression]) -> str:
        arguments = "".join(f", {type_of(each.type)} {self._value(each)}" for each in operands)
        call = f"call {type_of(function.result)} {self._unit.symbol(function)}(ptr %memory{arguments})"
        result = ""
        if function.result is NOTHING:
            self._code.lines.append(call)
        else:
            result = self._code.new(call)
        if self._unit.checked:
            (onward,) = self._code.labels(1)
            fault = self._code.new(f"load atomic i32, ptr {self._code.fault()} monotonic, align 4")
            self._code.end(f"br i1 {self._code.new(f'icmp ne i32 {fault}, 0')}, label %leave, label %{onward}", onward)
        return result

    def _lazily(self, operation: tree.Operation) -> str:
        condition, *sides = operation.operands
        if operation.operator != "select":
            sides.insert(operation.operator == "and", Constant(bool, (), operation.operator == "or"))
        result = Local(operation.type, (), "result")
        self._statement(tree.If((condition,), tuple([tree.Assign((side,), local=result)] for side in sides)))
        return self._value(result)
