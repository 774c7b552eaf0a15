"""The WGSL back end. It keeps the source's names and docstrings, so that the shaders can be read."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from warherd._kernel import tree
from warherd._kernel.semantics import LEAST
from warherd._kernel.target import Buffer, Field, Target
from warherd._kernel.tree import NOTHING, Block, Constant, Expression, Function, Local, Statement, Type
from warherd._kernel.wgsl_names import free_name, member_names

_INFIX = {name: name for name in ("+", "-", "*", "&", "|", "^", "==", "!=", "<", "<=", ">", ">=")}
_INFIX |= {"and": "&&", "or": "||"}
_RUNS = ("+", "-", "*", "&", "|", "^", "and", "or")
_PREFIX = {"negate": "-", "~": "~", "not": "!"}
_CALLED = {"min": "min", "max": "max", "abs": "abs", "int": "i32", "root": "root", "//": "quotient", "%": "remainder"}
_PRIMITIVES = """\
// Rounded down, and 0 for a divisor of 0. It divides magnitudes, since adapters differ on signed division.
fn quotient(a: i32, b: i32) -> i32 {
    let divisor = bitcast<u32>(select(b, -b, b < 0));
    let negative = (a ^ b) < 0;
    let size = (bitcast<u32>(select(a, -a, a < 0)) + select(0u, divisor - 1u, negative)) / max(divisor, 1u);
    return select(select(bitcast<i32>(size), -bitcast<i32>(size), negative), 0, b == 0);
}

fn quotient_by_positive(a: i32, b: i32) -> i32 {
    return bitcast<i32>(bitcast<u32>(a ^ (a >> 31u)) / bitcast<u32>(b)) ^ (a >> 31u);
}

fn remainder(a: i32, b: i32) -> i32 {
    return a - quotient(a, b) * b;
}

// Rounded down, and 0 below 0. An adapter's square root is only a first guess.
fn root(value: i32) -> i32 {
    let square = max(value, 0);
    var guess = min(i32(sqrt(f32(square))) + 1, 46340);
    guess -= i32(guess * guess > square);
    guess -= i32(guess * guess > square);
    return guess;
}
"""


@dataclass(frozen=True)
class Variable(Buffer):
    """A buffer that is never bound: each invocation or workgroup has its own."""

    space: Literal["private", "workgroup"] = "private"
    length: int = 0  # its rows. With 0 it is a single one, which takes no index


@dataclass(frozen=True)
class Binding:
    number: int
    writes: bool
    uniform_rows: int = 0  # if any, it is a uniform of so many


class Shader:
    """The text of a module that holds some functions and all that they need."""

    def __init__(
        self,
        functions: Iterable[Function],
        target: Target,
        reserved: Iterable[str] = (),
        bindings: Mapping[Buffer, Binding] | None = None,
    ) -> None:
        """`reserved` are the names of whatever is to be added to it. By default, buffers are bound in their order."""
        self._target = target
        in_order = {each: Binding(number, each.access != "read") for number, each in enumerate(target.buffers)}
        self._bindings = bindings or in_order
        self._names: dict[Hashable, str] = {}  # of the module
        self._taken = set(reserved)
        self._constants: list[str] = []
        self._declarations: list[str] = []
        self._accessors: list[str] = []
        self._members: dict[Buffer, dict[str, str]] = {}
        self._loop_endings: list[list[str]] = []  # what ends a turn of each loop that is being written
        self._locals: dict[Local, str] = {}
        self._visible: set[str] = set()
        self._used: set[str] = set()  # names of the module, in the function being written
        bodies = [self._function(function) for function in tree.reachable(functions)]
        parts = ["".join(self._constants), *self._declarations, "".join(self._accessors), _PRIMITIVES, *bodies]
        self.text = "\n".join(filter(None, parts))

    def name_of(self, function: Function) -> str:
        return self._names[function]

    def _name(self, thing: Hashable, wanted: str, declare: Callable[[str], None] | None = None) -> str:
        if thing not in self._names:
            self._names[thing] = free_name(wanted, self._taken)
            self._taken.add(self._names[thing])
            if declare:
                declare(self._names[thing])
        self._used.add(self._names[thing])
        return self._names[thing]

    def _function(self, function: Function) -> str:
        # Written twice: the first time finds the names of the module that it uses, which no local may hide.
        self._used = set()
        for _ in range(2):
            self._visible = set(self._used)
            names = [
                self._local(each, f"{each.name}_given" if each.changes else each.name) for each in function.parameters
            ]
            typed = zip(names, function.parameters, strict=True)
            signature = ", ".join(f"{name}: {self._type(each.type)}" for name, each in typed)
            changed = [(name, each) for name, each in zip(names, function.parameters, strict=True) if each.changes]
            lines = [f"    var {self._local(each, each.name)} = {name};" for name, each in changed]
            lines += self._block(function.body)
            result = "" if function.result is NOTHING else f" -> {self._type(function.result)}"
            if result and not isinstance(function.body[-1], tree.Return):
                lines.append(f"    return {self._type(function.result)}();  // never reached")
        comment = ["// " + "".join(filter(str.isprintable, line)) for line in function.doc.splitlines()]
        header = f"fn {self._name(function, function.name)}({signature}){result} {{"
        return "\n".join([*map(str.rstrip, comment), header, *lines, "}\n"])

    def _local(self, local: Local, wanted: str) -> str:
        self._locals[local] = name = free_name(wanted, self._visible)
        self._visible.add(name)
        return name

    def _block(self, block: Block) -> list[str]:
        outside = set(self._visible)
        lines = [f"    {line}" for statement in block for line in self._statement(statement)]
        self._visible = outside
        return lines

    def _statement(self, statement: Statement) -> list[str]:
        match statement:
            case tree.Declare(local=local, values=[value]):
                # Naga sees through a `let`, and would judge a constant in it as it does one written out.
                text, keyword = self._value(value), "var" if local.changes or isinstance(value, Constant) else "let"
                return [f"{keyword} {self._local(local, local.name)} = {text};"]
            case tree.Assign(local=local, values=[tree.Operation(operator="+" | "-" | "|" | "^" as sign) as value]) if (
                value.operands[0] is local
            ):
                return [f"{self._locals[local]} {sign}= {self._value(value.operands[1])};"]
            case tree.Assign(local=local, values=[value]):
                return [f"{self._locals[local]} = {self._value(value)};"]
            case tree.Store(values=[tree.Word(field=Field(buffer=Buffer() as buffer)) as word, value]):
                place, text = self._place(word), self._value(value)
                return [f"atomicStore(&{place}, {text});" if buffer.is_atomic else f"{place} = {text};"]
            case tree.Evaluate(values=[value]):
                return [f"{self._value(value)};"]
            case tree.If(values=[condition], blocks=[then, otherwise]):
                lines = [f"if {self._value(condition)} {{", *self._block(then)]
                if len(otherwise) == 1 and isinstance(otherwise[0], tree.If):
                    first, *rest = self._statement(otherwise[0])
                    return [*lines, f"}} else {first}", *rest]
                return [*lines, *(["} else {", *self._block(otherwise)] if otherwise else []), "}"]
            case tree.While(values=[Constant()], blocks=[body]):
                return self._loop("loop", body, [])
            # A loop whose turns a driver may count keeps its test at the top: Mesa 22's OpenGL unrolls others wrongly.
            case tree.While(
                values=[tree.Operation(operator="<" | "<=" | ">" | ">=", operands=sides) as condition], blocks=[body]
            ) if any(isinstance(side, Constant) for side in sides):
                return self._loop(f"while {self._value(condition)}", body, [])
            case tree.While(values=[condition], blocks=[body]):
                return self._tested_loop(self._value(condition), body, [])
            case tree.For(local=local, values=[start, stop], blocks=[body]):
                first, end, name = self._value(start), self._operand(stop), self._local(local, local.name)
                if isinstance(start, Constant):
                    lines = self._loop(f"for (var {name} = {first}; {name} < {end}; {name}++)", body, [])
                    self._visible.remove(name)
                    return lines
                return [f"var {name} = {first};", *self._tested_loop(f"{name} < {end}", body, [f"{name}++;"])]
            case tree.Return(values=values):
                return [" ".join(["return", *map(self._value, values)]) + ";"]
            case tree.Break():
                return ["break;"]
            case tree.Continue():
                return [*self._loop_endings[-1], "continue;"]
            case tree.Discard():
                return []
        raise AssertionError(statement)

    def _tested_loop(self, condition: str, body: Block, step: list[str]) -> list[str]:
        """The test ends each turn. At the top, as in `for` and `while`, it costs llvmpipe a whole idle turn more."""
        lines = self._loop("loop", body, [*step, f"if !({condition}) {{ break; }}"])
        return [f"if {condition} {{", *(f"    {line}" for line in lines), "}"]

    def _loop(self, head: str, body: Block, ending: list[str]) -> list[str]:
        self._loop_endings.append(ending)
        lines = self._block(body)
        self._loop_endings.pop()
        return [f"{head} {{", *lines, *(f"    {line}" for line in ending), "}"]

    def _value(self, value: Expression) -> str:
        match value:
            case Constant(value=number, name=name):
                return self._constant(name, number) if name else _literal(number)
            case Local():
                return self._locals[value]
            case tree.Operation():
                return self._operation(value)
            case tree.Call(function=function):
                return self._applied(self._name(function, function.name), value.operands)
            case tree.Record():
                return self._applied(self._type(value.type), value.operands)
            case tree.Member(name=name, operands=[owner]):
                return f"{self._value(owner)}.{member_names(tree.members(owner.type))[name]}"
            case tree.Word(field=Field(buffer=Buffer() as buffer)):
                return f"atomicLoad(&{self._place(value)})" if buffer.is_atomic else self._place(value)
            case tree.Bits(field=field):
                return self._applied(self._accessor(field, writes=len(value.operands) == 2), value.operands)
            case tree.Atomic(operator=operator, operands=[tree.Word() as word, operand]):
                return f"atomic{operator.title()}(&{self._place(word)}, {self._value(operand)})"
        raise AssertionError(value)

    def _operation(self, operation: tree.Operation) -> str:
        operator, operands = operation.operator, operation.operands
        match operands:
            case [condition, chosen, other]:
                return self._applied("select", (other, chosen, condition))
            case [number, count] if operator in ("<<", ">>"):
                bits = f"u32({self._operand(count)} & 31)"
                bits = f"{count.value & 31}u" if isinstance(count, Constant) and not count.name else bits
                shifted = f"i32({self._value(number)})" if isinstance(number, Constant) else self._operand(number)
                return f"{shifted} {operator} {bits}"
            case [number, Constant(value=divisor)] if operator == "//" and divisor > 0:
                return self._applied("quotient_by_positive", operands)
            case [left, right] if operator in _INFIX:
                # WGSL wants brackets nearly everywhere. A run of one operator needs none.
                runs_on = isinstance(left, tree.Operation) and left.operator == operator and operator in _RUNS
                return (
                    f"{self._value(left) if runs_on else self._operand(left)} {_INFIX[operator]} {self._operand(right)}"
                )
            case [operand] if operator in _PREFIX:
                return _PREFIX[operator] + self._operand(operand)
        return self._applied(_CALLED[operator], operands)

    def _operand(self, value: Expression) -> str:
        text = self._value(value)
        is_compound = isinstance(value, tree.Operation) and value.operator not in (*_CALLED, "select", "not")
        return f"({text})" if is_compound or text[0] == "-" else text

    def _applied(self, name: str, operands: Iterable[Expression]) -> str:
        # Without brackets, `f(a < b, c > d)` reads as a template.
        texts = (
            self._operand(each) if getattr(each, "operator", "") == "<" else self._value(each) for each in operands
        )
        return f"{name}({', '.join(texts)})"

    def _constant(self, name: str, value: int) -> str:
        def declare(given: str) -> None:
            self._constants.append(f"const {given}: {self._type(type(value))} = {_literal(value)};\n")

        return self._name((name, repr(value)), name, declare)

    def _type(self, kind: Type) -> str:
        if kind in (int, bool):
            return "i32" if kind is int else "bool"
        return self._struct(kind, kind.__name__, {name: self._type(each) for name, each in tree.members(kind).items()})

    def _struct(self, thing: Hashable, wanted: str, types: dict[str, str]) -> str:
        def declare(name: str) -> None:
            members = "".join(f"    {given}: {types[member]},\n" for member, given in member_names(types).items())
            self._declarations.append(f"struct {name} {{\n{members}}}\n")

        return self._name(thing, wanted, declare)

    def _words_of(self, buffer: Buffer) -> dict[str, str]:
        """The members of its struct, with their types."""
        columns = (each for table in self._target.tables.values() for each in table.values())
        fields = [each for each in columns if each.buffer and each.buffer.record == buffer.record]
        word = "atomic<i32>" if buffer.is_atomic else "i32"
        in_order = sorted((each for each in fields if each.bits == 32), key=lambda each: each.offset)
        return {each.word: word if each.length == 1 else f"array<{word}, {each.length}>" for each in in_order}

    def _buffer(self, buffer: Buffer) -> str:
        def declare(name: str) -> None:
            row = "atomic<i32>" if buffer.is_atomic else "i32"
            if buffer.record:
                self._members[buffer] = member_names(words := self._words_of(buffer))
                row = self._struct((buffer.record, "row"), buffer.record, words)
            if isinstance(buffer, Variable):
                kind = f"array<{row}, {buffer.length}>" if buffer.length else row
                self._declarations.append(f"var<{buffer.space}> {name}: {kind};\n")
                return
            binding = self._bindings[buffer]
            space, kind = f"storage, {'read_write' if binding.writes else 'read'}", f"array<{row}>"
            if binding.uniform_rows:
                space, kind = "uniform", f"array<{row}, {binding.uniform_rows}>"
            self._declarations.append(f"@group(0) @binding({binding.number}) var<{space}> {name}: {kind};\n")

        return self._name(buffer, buffer.name, declare)

    def _place(self, word: tree.Word) -> str:
        field = word.field
        assert field.buffer
        name = self._buffer(field.buffer)
        if not word.operands:
            return f"{name}.{self._members[field.buffer][field.word]}" if field.buffer.record else name
        row, *within = word.operands
        if field.buffer.record:
            member = self._members[field.buffer][field.word]
            return f"{name}[{self._value(row)}].{member}" + "".join(f"[{self._value(each)}]" for each in within)
        if field.table == field.buffer.name:
            return f"{name}[{self._value(row)}]"
        is_first = isinstance(row, Constant) and row.value == 0
        start = [] if is_first else [self._operand(row) + (f" * {field.stride}" if field.stride > 1 else "")]
        offset = self._constant(f"{field.table}_{field.word}".upper(), field.offset)
        return f"{name}[{' + '.join([*start, offset, *map(self._operand, within)])}]"

    def _accessor(self, field: Field, *, writes: bool) -> str:
        def declare(name: str) -> None:
            is_flag, shift = field.bits == 1, f"{field.shift}u"
            kind, bits = ("bool", "i32(value)") if is_flag else ("i32", f"(value & {field.mask})")
            others = _literal((~(field.mask << field.shift) - LEAST) % 2**32 + LEAST)
            write = f"(word: i32, value: {kind}) -> i32 {{ return (word & {others}) | ({bits} << {shift}); }}"
            read = f"(word: i32) -> {kind} {{ return ((word >> {shift}) & {field.mask}){' != 0' * is_flag}; }}"
            self._accessors.append(f"fn {name}{write if writes else read}\n")

        return self._name((field, writes), f"{field.word}_{'with_' * writes}{field.name}", declare)


def _literal(value: int) -> str:
    return str(value).lower() if value != LEAST else f"i32({value})"
