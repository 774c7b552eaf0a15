"""The language's operations on single numbers, with the checked build's traps."""

from warherd._kernel import tree
from warherd._kernel.llvm.text import Code, type_of
from warherd._kernel.semantics import LEAST
from warherd._kernel.target import Field
from warherd._kernel.tree import Site

PLAIN = {"+": "add", "-": "sub", "*": "mul", "&": "and", "|": "or", "^": "xor"}
COMPARISONS = {"==": "eq", "!=": "ne", "<": "slt", "<=": "sle", ">": "sgt", ">=": "sge"}
PRIMITIVES = """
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


class Instructions(Code):
    def operation(self, operation: tree.Operation, a: str, b: str = "0") -> str:
        operator = operation.operator
        if self.unit.checked:
            self._check(operation, a, b)
        if operator in PLAIN:
            return self.new(f"{PLAIN[operator]} i32 {a}, {b}")
        if operator in COMPARISONS:
            return self.new(f"icmp {COMPARISONS[operator]} {type_of(operation.operands[0].type)} {a}, {b}")
        if operator in ("<<", ">>"):
            return self.new(f"{'shl' if operator == '<<' else 'ashr'} i32 {a}, {self.new(f'and i32 {b}, 31')}")
        if operator == "%":
            whole = self.new(f"call i32 @quotient(i32 {a}, i32 {b})")
            return self.new(f"sub i32 {a}, {self.new(f'mul i32 {whole}, {b}')}")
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
        return self.new(instructions[operator])

    def bits(self, bits: tree.Bits, word: str, value: str | None = None) -> str:
        field = bits.field
        if value is None:
            number = self.new(f"and i32 {self.new(f'lshr i32 {word}, {field.shift}')}, {field.mask}")
            return self.new(f"icmp ne i32 {number}, 0") if field.bits == 1 else number
        value = self.new(f"zext i1 {value} to i32") if field.bits == 1 else value
        if self.unit.checked:
            wrong = self.new(f"icmp ugt i32 {value}, {field.mask}")
            self.trap(wrong, bits.site, f"overflow: {{}} does not fit the {field.bits} bits of {field.name}", value)
        placed = self.new(f"shl i32 {self.new(f'and i32 {value}, {field.mask}')}, {field.shift}")
        return self.new(f"or i32 {self.new(f'and i32 {word}, {~(field.mask << field.shift) % 2**32}')}, {placed}")

    def load(self, word: tree.Word, address: str) -> str:
        atomic, order = _ordering(word.field, "acquire")
        return self.new(f"load {atomic}i32, ptr {address}{order}, {self.unit.alias_tag(word.field)}")

    def store(self, word: tree.Word, address: str, value: str) -> None:
        atomic, order = _ordering(word.field, "release")
        self.lines.append(f"store {atomic}i32 {value}, ptr {address}{order}, {self.unit.alias_tag(word.field)}")

    def atomic(self, atomic: tree.Atomic, word: tree.Word, address: str, amount: str) -> str:
        assert word.field.buffer
        order, tag = (
            "acq_rel" if word.field.buffer.access == "ordered" else "monotonic",
            self.unit.alias_tag(word.field),
        )
        before = self.new(f"atomicrmw {atomic.operator} ptr {address}, i32 {amount} {order}, {tag}")
        if atomic.operator == "add" and not atomic.wraps:
            self._check_range(atomic.site, "add", before, amount, "overflow in {} + {}")
        return before

    def address(self, word: tree.Word, row: str, *within: str) -> str:
        field = word.field
        assert field.buffer
        index = self.new(f"mul nsw i64 {self.new(f'sext i32 {row} to i64')}, {field.stride}")
        index = self.new(f"add nsw i64 {index}, {field.offset}")
        for each in within:
            if self.unit.checked:
                message = f"index {{}} is out of bounds: {field.name} has {field.length} words"
                self.trap(self.new(f"icmp uge i32 {each}, {field.length}"), word.site, message, each)
            index = self.new(f"add nsw i64 {index}, {self.new(f'sext i32 {each} to i64')}")
        if self.unit.checked:
            beyond = self.new(f"icmp uge i64 {index}, {self.words_in(field.buffer)}")
            wrong = self.new(f"or i1 {beyond}, {self.new(f'icmp slt i32 {row}, 0')}")
            self.trap(wrong, word.site, f"index {{}} is out of bounds of {field.table}", row)
        return self.new(f"getelementptr inbounds i32, ptr {self.start_of(field.buffer)}, i64 {index}")

    def _check(self, operation: tree.Operation, a: str, b: str) -> None:
        operator, site = operation.operator, operation.site
        shown = f"{{}} {operator} {{}}" if len(operation.operands) == 2 else f"{operator}({{}})"
        if operator in ("//", "%"):
            self.trap(self.new(f"icmp eq i32 {b}, 0"), site, f"division by zero in {shown}", a, b)
        if operator in ("<<", ">>"):
            self.trap(self.new(f"icmp ugt i32 {b}, 31"), site, f"a shift out of range in {shown}", a, b)
        if operator == "root":
            self.trap(self.new(f"icmp slt i32 {a}, 0"), site, f"a negative square in {shown}", a)
        if operation.wraps:
            return
        if instruction := {"+": "add", "-": "sub", "*": "mul", "<<": "shl", "//": "sdiv"}.get(operator):
            self._check_range(site, instruction, a, b, f"overflow in {shown}")
        if operator in ("negate", "abs"):
            self.trap(self.new(f"icmp eq i32 {a}, {LEAST}"), site, f"overflow in {shown}", a)

    def _check_range(self, site: Site, instruction: str, a: str, b: str, message: str) -> None:
        if self.unit.checked:
            wide = self.new(f"{instruction} i64 {self.new(f'sext i32 {a} to i64')}, {self.new(f'sext i32 {b} to i64')}")
            kept = self.new(f"sext i32 {self.new(f'trunc i64 {wide} to i32')} to i64")
            self.trap(self.new(f"icmp ne i64 {wide}, {kept}"), site, message, a, b)

    def trap(self, wrong: str, site: Site, message: str, a: str = "0", b: str = "0") -> None:
        """Note the fault and return. Every caller then sees it, and returns too."""
        self.unit.faults.append((site, message))
        faulty, onward = self.labels(2)
        self.end(f"br i1 {wrong}, label %{faulty}, label %{onward}", faulty)
        self.lines.append(f"call void @fault(ptr {self.fault()}, i32 {len(self.unit.faults)}, i32 {a}, i32 {b})")
        self.end("br label %leave", onward)


def _ordering(field: Field, ordered: str) -> tuple[str, str]:
    assert field.buffer
    return ("atomic ", f" {ordered}, align 4") if field.buffer.access == "ordered" else ("", ", align 4")
