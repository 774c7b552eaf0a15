"""The LLVM back end. It writes IR as text, which is far quicker than building it with llvmlite's classes.

Every function takes `%memory`: the address of each buffer, then the words in each, then the checked build's fault.
"""

import itertools
from collections.abc import Sequence

from warherd._kernel import tree
from warherd._kernel.semantics import LEAST
from warherd._kernel.target import Buffer, Field, Target
from warherd._kernel.tree import NOTHING, Block, Constant, Expression, Function, Local, Site, Statement, Type

_PLAIN = {"+": "add", "-": "sub", "*": "mul", "&": "and", "|": "or", "^": "xor"}
_COMPARISONS = {"==": "eq", "!=": "ne", "<": "slt", "<=": "sle", ">": "sgt", ">=": "sge"}
_PRIMITIVES = """
declare i32 @llvm.smin.i32(i32, i32)
declare i32 @llvm.smax.i32(i32, i32)
declare i32 @llvm.abs.i32(i32, i1)
declare double @llvm.sqrt.f64(double)

; Rounded down, and 0 for a divisor of 0.
define private i32 @quotient(i32 %a, i32 %b) alwaysinline {
  %usual = icmp sgt i32 %b, 0
  br i1 %usual, label %positive, label %other, !prof !{!"branch_weights", i32 1000, i32 1}
positive:
  %sign = ashr i32 %a, 31
  %flipped = xor i32 %a, %sign
  %size = udiv i32 %flipped, %b
  %answer = xor i32 %size, %sign
  ret i32 %answer
other:
  %zero = icmp eq i32 %b, 0
  br i1 %zero, label %nothing, label %negative
nothing:
  ret i32 0
negative:
  %divisor = sub i32 0, %b
  %above = icmp sgt i32 %a, 0
  %less = sub i32 %a, 1
  %opposite = sub i32 0, %a
  %dividend = select i1 %above, i32 %less, i32 %opposite
  %whole = udiv i32 %dividend, %divisor
  %mask = sext i1 %above to i32
  %result = xor i32 %whole, %mask
  ret i32 %result
}

; A double holds the square root of any int closely enough to round it down.
define private i32 @root(i32 %value) alwaysinline {
  %square = call i32 @llvm.smax.i32(i32 %value, i32 0)
  %real = sitofp i32 %square to double
  %exact = call double @llvm.sqrt.f64(double %real)
  %answer = fptosi double %exact to i32
  ret i32 %answer
}

; Keeps the first fault, with the two numbers that tell of it.
define private void @fault(ptr %fault, i32 %number, i32 %a, i32 %b) noinline cold {
  %swap = cmpxchg ptr %fault, i32 0, i32 %number monotonic monotonic
  %first = extractvalue {i32, i1} %swap, 1
  br i1 %first, label %keep, label %done
keep:
  %a.at = getelementptr i32, ptr %fault, i64 1
  store i32 %a, ptr %a.at
  %b.at = getelementptr i32, ptr %fault, i64 2
  store i32 %b, ptr %b.at
  br label %done
done:
  ret void
}
"""


def _type(kind: Type) -> str:
    scalars = {int: "i32", bool: "i1", NOTHING: "void"}
    return scalars.get(kind) or f"{{{', '.join(map(_type, tree.members(kind).values()))}}}"


class Module:
    """Entry n is the symbol `entry_n`. In a checked one, `faults[n - 1]` tells what fault n is, given two numbers."""

    def __init__(self, entries: Sequence[Function], target: Target, *, checked: bool) -> None:
        self.target, self.checked = target, checked
        self.faults: list[tuple[Site, str]] = []
        self._aliases: dict[tuple[str, str], int] = {}
        functions = tree.reachable(entries)
        self.symbols = {each: f'@"{ascii(each.name)[1:-1]}.{number}"' for number, each in enumerate(functions)}
        parts = [_PRIMITIVES, *(_Writer(self, function).text() for function in functions)]
        parts += [self._entry(number, function) for number, function in enumerate(entries)]
        # Without "no-builtins", a loop could become a call of memset, which nothing here links.
        parts += ['attributes #0 = { nounwind "no-builtins" }', "!0 = !{}", '!1 = !{!"memory"}']
        for (buffer, word), tag in self._aliases.items():
            parts.append(f'!{tag + 1} = !{{!"{buffer} {word}", !1}}\n!{tag} = !{{!{tag + 1}, !{tag + 1}, i64 0}}')
        self.text = "\n".join(parts) + "\n"

    def alias_tag(self, field: Field) -> str:
        """Two words of different buffers, or different members of a record, are never the same word."""
        assert field.buffer
        key = field.buffer.name, field.word if field.buffer.record else ""
        return f"!tbaa !{self._aliases.setdefault(key, 2 + 2 * len(self._aliases))}"

    def _entry(self, number: int, function: Function) -> str:
        if function.result not in (int, NOTHING) or any(each.type is not int for each in function.parameters):
            raise TypeError(f"{function.name} is called from Python, so it takes ints, and returns an int or nothing")
        arguments = ", ".join(["ptr %memory", *(f"i32 %p{n}" for n in range(len(function.parameters)))])
        call = f"call {_type(function.result)} {self.symbols[function]}({arguments})"
        body = f"{call}\n  ret i32 0" if function.result is NOTHING else f"%result = {call}\n  ret i32 %result"
        return f"define i32 @entry_{number}({arguments}) #0 {{\n  {body}\n}}\n"


class _Writer:
    """Locals live on the stack, and LLVM moves them to registers."""

    def __init__(self, module: Module, function: Function) -> None:
        self._module, self._function = module, function
        self._numbers = itertools.count()
        self._head: list[str] = []
        self._lines: list[str] = []
        self._slots: dict[Local, str] = {}
        self._held: dict[int, str] = {}
        self._loops: list[tuple[str, str]] = []  # where `continue` and `break` lead

    def text(self) -> str:
        function, result = self._function, _type(self._function.result)
        for number, parameter in enumerate(function.parameters):
            self._set(parameter, f"%p{number}")
        self._block(function.body)
        leave = "ret void" if function.result is NOTHING else f"ret {result} zeroinitializer"
        self._lines += ["br label %leave", "leave:", leave]
        parameters = "".join(f", {_type(each.type)} %p{n}" for n, each in enumerate(function.parameters))
        inlining = "alwaysinline" if function.inline and not self._module.checked else "noinline"
        head = f"define private {result} {self._module.symbols[function]}(ptr %memory{parameters}) {inlining} #0 {{"
        return "\n  ".join([head, *self._head, *self._lines]) + "\n}\n"

    def _new(self, instruction: str) -> str:
        name = f"%v{next(self._numbers)}"
        self._lines.append(f"{name} = {instruction}")
        return name

    def _labels(self, count: int) -> list[str]:
        return [f"b{next(self._numbers)}" for _ in range(count)]

    def _end(self, terminator: str, then: str | None = None) -> None:
        self._lines += [terminator, f"{then or self._labels(1)[0]}:"]

    def _from_memory(self, index: int, kind: str) -> str:
        if index not in self._held:
            self._held[index] = name = f"%m{index}"
            self._head.append(f"{name}.at = getelementptr inbounds i64, ptr %memory, i64 {index}")
            self._head.append(f"{name} = load {kind}, ptr {name}.at, !invariant.load !0")
        return self._held[index]

    def _slot(self, local: Local) -> str:
        if local not in self._slots:
            self._slots[local] = f"%s{next(self._numbers)}"
            self._head.append(f"{self._slots[local]} = alloca {_type(local.type)}")
        return self._slots[local]

    def _set(self, local: Local, value: str) -> None:
        self._lines.append(f"store {_type(local.type)} {value}, ptr {self._slot(local)}")

    def _block(self, block: Block) -> None:
        for statement in block:
            self._statement(statement)

    def _statement(self, statement: Statement) -> None:
        match statement:
            case tree.Declare(local=local, values=[value]) | tree.Assign(local=local, values=[value]):
                self._set(local, self._value(value))
            case tree.Store(values=[tree.Word(field=field) as word, value]):
                number, (atomic, order) = self._value(value), _ordering(field, "release")
                address = self._address(word)
                self._lines.append(f"store {atomic}i32 {number}, ptr {address}{order}, {self._module.alias_tag(field)}")
            case tree.Evaluate(values=[value]):
                self._value(value)
            case tree.Discard(values=[value], site=site) if self._module.checked:
                number = self._value(value)
                wrong = self._new(f"icmp ne {_type(value.type)} {number}, 0")
                self._trap(wrong, site, "a write to a column that is not in use")
            case tree.If(values=[condition], blocks=[then, otherwise]):
                yes, no, after = self._labels(3)
                self._end(f"br i1 {self._value(condition)}, label %{yes}, label %{no}", yes)
                self._block(then)
                self._end(f"br label %{after}", no)
                self._block(otherwise)
                self._end(f"br label %{after}", after)
            case tree.While() | tree.For():
                self._loop(statement)
            case tree.Return(values=values):
                self._end(f"ret {_type(values[0].type)} {self._value(values[0])}" if values else "ret void")
            case tree.Continue() | tree.Break():
                self._end(f"br label %{self._loops[-1][isinstance(statement, tree.Break)]}")

    def _loop(self, loop: Statement) -> None:
        test, body, step, after = self._labels(4)
        counter = loop.local if isinstance(loop, tree.For) else None
        if counter:
            self._set(counter, self._value(loop.values[0]))
        self._end(f"br label %{test}", test)
        condition = self._value(loop.values[-1])
        if counter:
            condition = self._new(f"icmp slt i32 {self._value(counter)}, {condition}")
        self._end(f"br i1 {condition}, label %{body}, label %{after}", body)
        self._loops.append((step, after))
        self._block(loop.blocks[0])
        self._loops.pop()
        self._end(f"br label %{step}", step)
        if counter:
            self._set(counter, self._new(f"add nsw i32 {self._value(counter)}, 1"))
        self._end(f"br label %{test}", after)

    def _value(self, value: Expression) -> str:
        kind = _type(value.type)
        match value:
            case Constant(value=number):
                return str(number).lower()
            case Local():
                return self._new(f"load {kind}, ptr {self._slot(value)}")
            case tree.Operation(operator="and" | "or" | "select"):
                return self._lazily(value)
            case tree.Operation():
                return self._operation(value, *map(self._value, value.operands))
            case tree.Call(function=function):
                return self._call(function, value.operands)
            case tree.Record():
                record = "undef"
                for number, member in enumerate(value.operands):
                    record = self._new(
                        f"insertvalue {kind} {record}, {_type(member.type)} {self._value(member)}, {number}"
                    )
                return record
            case tree.Member(name=name, operands=[owner]):
                number = list(tree.members(owner.type)).index(name)
                return self._new(f"extractvalue {_type(owner.type)} {self._value(owner)}, {number}")
            case tree.Word(field=field):
                atomic, order = _ordering(field, "acquire")
                return self._new(
                    f"load {atomic}i32, ptr {self._address(value)}{order}, {self._module.alias_tag(field)}"
                )
            case tree.Bits():
                return self._bits(value, *map(self._value, value.operands))
            case tree.Atomic(
                operator=operator, operands=[tree.Word(field=Field(buffer=Buffer() as buffer)) as word, operand]
            ):
                address, amount = self._address(word), self._value(operand)
                order, tag = (
                    "acq_rel" if buffer.access == "ordered" else "monotonic",
                    self._module.alias_tag(word.field),
                )
                before = self._new(f"atomicrmw {operator} ptr {address}, i32 {amount} {order}, {tag}")
                if operator == "add" and not value.wraps:
                    self._check_range(value.site, "add", before, amount, "overflow in {} + {}")
                return before
        raise AssertionError(value)

    def _call(self, function: Function, operands: Sequence[Expression]) -> str:
        arguments = "".join(f", {_type(each.type)} {self._value(each)}" for each in operands)
        call = f"call {_type(function.result)} {self._module.symbols[function]}(ptr %memory{arguments})"
        result = ""
        if function.result is NOTHING:
            self._lines.append(call)
        else:
            result = self._new(call)
        if self._module.checked:
            (onward,) = self._labels(1)
            fault = self._new(f"load atomic i32, ptr {self._fault()} monotonic, align 4")
            self._end(f"br i1 {self._new(f'icmp ne i32 {fault}, 0')}, label %leave, label %{onward}", onward)
        return result

    def _lazily(self, operation: tree.Operation) -> str:
        condition, *sides = operation.operands
        if operation.operator != "select":
            sides.insert(operation.operator == "and", Constant(bool, (), operation.operator == "or"))
        result = Local(operation.type, (), "result")
        self._statement(tree.If((condition,), tuple([tree.Assign((side,), local=result)] for side in sides)))
        return self._value(result)

    def _operation(self, operation: tree.Operation, a: str, b: str = "0") -> str:
        operator = operation.operator
        if self._module.checked:
            self._check(operation, a, b)
        if operator in _PLAIN:
            return self._new(f"{_PLAIN[operator]} i32 {a}, {b}")
        if operator in _COMPARISONS:
            return self._new(f"icmp {_COMPARISONS[operator]} {_type(operation.operands[0].type)} {a}, {b}")
        if operator in ("<<", ">>"):
            return self._new(f"{'shl' if operator == '<<' else 'ashr'} i32 {a}, {self._new(f'and i32 {b}, 31')}")
        if operator == "%":
            whole = self._new(f"call i32 @quotient(i32 {a}, i32 {b})")
            return self._new(f"sub i32 {a}, {self._new(f'mul i32 {whole}, {b}')}")
        instructions = {
            "//": f"call i32 @quotient(i32 {a}, i32 {b})",
            "min": f"call i32 @llvm.smin.i32(i32 {a}, i32 {b})",
            "max": f"call i32 @llvm.smax.i32(i32 {a}, i32 {b})",
            "abs": f"call i32 @llvm.abs.i32(i32 {a}, i1 false)",
            "root": f"call i32 @root(i32 {a})",
            "negate": f"sub i32 0, {a}",
            "~": f"xor i32 {a}, -1",
            "not": f"xor i1 {a}, true",
            "int": f"zext i1 {a} to i32",
        }
        return self._new(instructions[operator])

    def _bits(self, bits: tree.Bits, word: str, value: str | None = None) -> str:
        field = bits.field
        if value is None:
            number = self._new(f"and i32 {self._new(f'lshr i32 {word}, {field.shift}')}, {field.mask}")
            return self._new(f"icmp ne i32 {number}, 0") if field.bits == 1 else number
        value = self._new(f"zext i1 {value} to i32") if field.bits == 1 else value
        if self._module.checked:
            wrong = self._new(f"icmp ugt i32 {value}, {field.mask}")
            self._trap(wrong, bits.site, f"overflow: {{}} does not fit the {field.bits} bits of {field.name}", value)
        placed = self._new(f"shl i32 {self._new(f'and i32 {value}, {field.mask}')}, {field.shift}")
        return self._new(f"or i32 {self._new(f'and i32 {word}, {~(field.mask << field.shift) % 2**32}')}, {placed}")

    def _address(self, word: tree.Word) -> str:
        field, buffers = word.field, self._module.target.buffers
        assert field.buffer
        row, *within = map(self._value, word.operands)
        index = self._new(f"mul nsw i64 {self._new(f'sext i32 {row} to i64')}, {field.stride}")
        index = self._new(f"add nsw i64 {index}, {field.offset}")
        for each in within:
            if self._module.checked:
                message = f"index {{}} is out of bounds: {field.name} has {field.length} words"
                self._trap(self._new(f"icmp uge i32 {each}, {field.length}"), word.site, message, each)
            index = self._new(f"add nsw i64 {index}, {self._new(f'sext i32 {each} to i64')}")
        number = buffers.index(field.buffer)
        if self._module.checked:
            beyond = self._new(f"icmp uge i64 {index}, {self._from_memory(len(buffers) + number, 'i64')}")
            wrong = self._new(f"or i1 {beyond}, {self._new(f'icmp slt i32 {row}, 0')}")
            self._trap(wrong, word.site, f"index {{}} is out of bounds of {field.table}", row)
        return self._new(f"getelementptr inbounds i32, ptr {self._from_memory(number, 'ptr')}, i64 {index}")

    def _check(self, operation: tree.Operation, a: str, b: str) -> None:
        operator, site = operation.operator, operation.site
        shown = f"{{}} {operator} {{}}" if len(operation.operands) == 2 else f"{operator}({{}})"
        if operator in ("//", "%"):
            self._trap(self._new(f"icmp eq i32 {b}, 0"), site, f"division by zero in {shown}", a, b)
        if operator in ("<<", ">>"):
            self._trap(self._new(f"icmp ugt i32 {b}, 31"), site, f"a shift out of range in {shown}", a, b)
        if operator == "root":
            self._trap(self._new(f"icmp slt i32 {a}, 0"), site, f"a negative square in {shown}", a)
        if operation.wraps:
            return
        if instruction := {"+": "add", "-": "sub", "*": "mul", "<<": "shl", "//": "sdiv"}.get(operator):
            self._check_range(site, instruction, a, b, f"overflow in {shown}")
        if operator in ("negate", "abs"):
            self._trap(self._new(f"icmp eq i32 {a}, {LEAST}"), site, f"overflow in {shown}", a)

    def _check_range(self, site: Site, instruction: str, a: str, b: str, message: str) -> None:
        if self._module.checked:
            wide = self._new(
                f"{instruction} i64 {self._new(f'sext i32 {a} to i64')}, {self._new(f'sext i32 {b} to i64')}"
            )
            kept = self._new(f"sext i32 {self._new(f'trunc i64 {wide} to i32')} to i64")
            self._trap(self._new(f"icmp ne i64 {wide}, {kept}"), site, message, a, b)

    def _fault(self) -> str:
        return self._from_memory(2 * len(self._module.target.buffers), "ptr")

    def _trap(self, wrong: str, site: Site, message: str, a: str = "0", b: str = "0") -> None:
        """Note the fault and return. Every caller then sees it, and returns too."""
        self._module.faults.append((site, message))
        faulty, onward = self._labels(2)
        self._end(f"br i1 {wrong}, label %{faulty}, label %{onward}", faulty)
        self._lines.append(f"call void @fault(ptr {self._fault()}, i32 {len(self._module.faults)}, i32 {a}, i32 {b})")
        self._end("br label %leave", onward)


def _ordering(field: Field, ordered: str) -> tuple[str, str]:
    assert field.buffer
    if not field.buffer.is_atomic:
        return "", ", align 4"
    return "atomic ", f" {ordered if field.buffer.access == 'ordered' else 'unordered'}, align 4"
