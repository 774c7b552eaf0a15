"""The language's operations on a number for each lane, as LLVM's portable vectors.

An idle lane holds any number at all, so no operation may trap, or give LLVM's poison, whatever it is given.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import Enum
from typing import NamedTuple

from warherd._kernel import tree
from warherd._kernel.llvm.instructions import COMPARISONS, PLAIN, Instructions
from warherd._kernel.llvm.text import type_of
from warherd._kernel.tree import Type

LANES = 8
INTS, FLAGS, FLOATS, DOUBLES = (f"<{LANES} x {each}>" for each in ("i32", "i1", "float", "double"))
NOBODY, EVERYBODY = "zeroinitializer", "splat (i32 -1)"
PRIMITIVES = f"""
; A vector of bools is kept as ints of all ones or none. Without the fence LLVM would narrow it to bits, which AVX2 and
; NEON must pack and unpack at every branch. The fence itself becomes no instruction.
define private {INTS} @widened({FLAGS} %flags) alwaysinline {{
  %ints = sext {FLAGS} %flags to {INTS}
  %floats = bitcast {INTS} %ints to {FLOATS}
  %fenced = call {FLOATS} @llvm.arithmetic.fence.v{LANES}f32({FLOATS} %floats)
  %answer = bitcast {FLOATS} %fenced to {INTS}
  ret {INTS} %answer
}}

; No processor divides vectors of ints, but doubles hold a quotient closely enough.
define private {INTS} @quotients({INTS} %a, {INTS} %b) alwaysinline {{
  %next = add {INTS} %b, splat (i32 1)
  %awkward = icmp ult {INTS} %next, splat (i32 2)
  %safe = select {FLAGS} %awkward, {INTS} splat (i32 1), {INTS} %b
  %a.real = sitofp {INTS} %a to {DOUBLES}
  %b.real = sitofp {INTS} %safe to {DOUBLES}
  %exact = fdiv {DOUBLES} %a.real, %b.real
  %cut = fptosi {DOUBLES} %exact to {INTS}
  %product = mul {INTS} %cut, %b
  %inexact = icmp ne {INTS} %product, %a
  %signs = xor {INTS} %a, %b
  %negative = ashr {INTS} %signs, splat (i32 31)
  %down = select {FLAGS} %inexact, {INTS} %negative, {INTS} zeroinitializer
  %rounded = add {INTS} %cut, %down
  %answer = select {FLAGS} %awkward, {INTS} %product, {INTS} %rounded
  ret {INTS} %answer
}}

; A float's square root is right, or one too many.
define private {INTS} @roots({INTS} %value) alwaysinline {{
  %square = call {INTS} @llvm.smax.v{LANES}i32({INTS} %value, {INTS} zeroinitializer)
  %real = sitofp {INTS} %square to {FLOATS}
  %near = call {FLOATS} @llvm.sqrt.v{LANES}f32({FLOATS} %real)
  %guess = fptosi {FLOATS} %near to {INTS}
  %product = mul {INTS} %guess, %guess
  %over = icmp sgt {INTS} %product, %square
  %down = sext {FLAGS} %over to {INTS}
  %answer = add {INTS} %guess, %down
  ret {INTS} %answer
}}
"""


class Shape(Enum):
    SAME = 0  # one value for all the lanes
    ALIKE = 1  # the same too, since it is the column in which their rows are alike
    VARIED = 2
    OWN = 3  # each lane's own row


class Value(NamedTuple):
    """An int or a bool. A record is a list of these."""

    text: str
    kind: Type
    shape: Shape

    @property
    def varies(self) -> bool:
        return self.shape in (Shape.VARIED, Shape.OWN)

    @property
    def type(self) -> str:
        return INTS if self.varies else type_of(self.kind)

    @property
    def typed(self) -> str:
        return f"{self.type} {self.text}"


def splat(number: int) -> str:
    return f"splat (i32 {number})"


class Vectors(Instructions):
    def spread(self, value: Value) -> str:
        """As a vector, whether or not it varies."""
        if value.varies:
            return value.text
        if not value.text.startswith("%"):
            return {"true": EVERYBODY, "false": NOBODY}.get(value.text) or splat(int(value.text))
        number = self.new(f"sext i1 {value.text} to i32") if value.kind is bool else value.text
        first = self.new(f"insertelement {INTS} poison, i32 {number}, i32 0")
        return self.new(f"shufflevector {INTS} {first}, {INTS} poison, {INTS} zeroinitializer")

    def apply(self, instruction: str, a: str, b: str) -> str:
        return self.new(f"{instruction} {INTS} {a}, {b}")

    def intrinsic(self, name: str, a: str, b: str) -> str:
        return self.new(f"call {INTS} @llvm.{name}.v{LANES}i32({INTS} {a}, {INTS} {b})")

    def compare(self, condition: str, a: str, b: str) -> str:
        return self.new(f"call {INTS} @widened({FLAGS} {self.apply(f'icmp {condition}', a, b)})")

    def without(self, mask: str, others: str) -> str:
        return self.apply("and", mask, self.apply("xor", others, EVERYBODY))

    def choose(self, mask: str, a: str, b: str) -> str:
        return self.new(f"select {FLAGS} {self.apply('icmp slt', mask, NOBODY)}, {INTS} {a}, {INTS} {b}")

    def lane_bits(self, mask: str) -> str:
        bits = self.new(f"bitcast {FLAGS} {self.apply('icmp slt', mask, NOBODY)} to i{LANES}")
        return self.new(f"zext i{LANES} {bits} to i32")

    def anybody(self, mask: str) -> str:
        return self.new(f"icmp ne i32 {self.lane_bits(mask)}, 0")

    def shuffle(self, a: str, b: str, width: int, picks: Sequence[int]) -> str:
        order = ", ".join(f"i32 {pick}" for pick in picks)
        return self.new(f"shufflevector <{width} x i32> {a}, <{width} x i32> {b}, <{len(picks)} x i32> <{order}>")

    def wide_operation(self, operator: str, first: Value, second: Value | None = None) -> str:
        a, b = self.spread(first), self.spread(second) if second else NOBODY
        if operator in PLAIN:
            return self.apply(PLAIN[operator], a, b)
        if operator in COMPARISONS:
            return self.compare(COMPARISONS[operator], a, b)
        match operator:
            case "<<" | ">>":
                return self.apply("shl" if operator == "<<" else "ashr", a, self.apply("and", b, splat(31)))
            case "//" | "%":
                if second and second.text.isdigit() and int(second.text) > 0:
                    sign = self.apply("ashr", a, splat(31))
                    whole = self.apply("xor", self.apply("udiv", self.apply("xor", a, sign), b), sign)
                else:
                    whole = self.new(f"call {INTS} @quotients({INTS} {a}, {INTS} {b})")
                return whole if operator == "//" else self.apply("sub", a, self.apply("mul", whole, b))
            case "min" | "max":
                return self.intrinsic(f"s{operator}", a, b)
            case "abs":
                return self.new(f"call {INTS} @llvm.abs.v{LANES}i32({INTS} {a}, i1 false)")
            case "root":
                return self.new(f"call {INTS} @roots({INTS} {a})")
            case "negate" | "int":
                return self.apply("sub", NOBODY, a)
            case "~" | "not":
                return self.apply("xor", a, EVERYBODY)
        raise AssertionError(operator)

    def wide_bits(self, bits: tree.Bits, word: Value, value: Value | None = None) -> str:
        field, whole = bits.field, self.spread(word)
        if value is None and field.bits == 1:
            return self.compare("slt", self.apply("shl", whole, splat(31 - field.shift)), NOBODY)
        if value is None:
            return self.apply("and", self.apply("lshr", whole, splat(field.shift)), splat(field.mask))
        placed = self.apply("shl", self.apply("and", self.spread(value), splat(field.mask)), splat(field.shift))
        return self.apply("or", self.apply("and", whole, splat(~(field.mask << field.shift) % 2**32)), placed)

    @contextmanager
    def each_lane(self, mask: str, values: Sequence[Value]) -> Iterator[tuple[str, list[str]]]:
        """What is written meanwhile runs for each lane of the mask. It is given the lane, and its values."""
        slots = {value: self.slot(INTS) for value in values if value.varies}
        self.lines += [f"store {value.typed}, ptr {slot}" for value, slot in slots.items()]
        left, (test, body, after) = self.slot("i32"), self.labels(3)
        self.lines.append(f"store i32 {self.lane_bits(mask)}, ptr {left}")
        self.end(f"br label %{test}", test)
        bits = self.new(f"load i32, ptr {left}")
        self.end(f"br i1 {self.new(f'icmp ne i32 {bits}, 0')}, label %{body}, label %{after}", body)
        lane = self.new(f"call i32 @llvm.cttz.i32(i32 {bits}, i1 true)")
        others = self.new(f"and i32 {bits}, {self.new(f'sub i32 {bits}, 1')}")
        self.lines.append(f"store i32 {others}, ptr {left}")
        shares = {}
        for value, slot in slots.items():
            word = self.new(f"load i32, ptr {self.word_at(slot, lane)}")
            shares[value] = self.new(f"icmp slt i32 {word}, 0") if value.kind is bool else word
        yield lane, [shares.get(value, value.text) for value in values]
        self.end(f"br label %{test}", after)

    def word_at(self, start: str, number: str | int) -> str:
        """The address of a word, whose number is not negative."""
        return self.new(f"getelementptr inbounds i32, ptr {start}, i64 {self.new(f'zext i32 {number} to i64')}")
