"""The loop of an `abreast` kernel: it takes as many rows at a time as there are lanes."""

from warherd._kernel import tree
from warherd._kernel.llvm.masks import Masked
from warherd._kernel.llvm.rows import OwnRows
from warherd._kernel.llvm.scalar import ScalarUnit
from warherd._kernel.llvm.vectors import INTS, LANES, NOBODY, Shape, Value
from warherd._kernel.llvm.wide import call_wide
from warherd._kernel.tree import Function


def _work_of(function: Function) -> tuple[Function, tree.Word, bool]:
    """What it calls, the word that it passes, and whether it puts the result in that word's place."""
    match function.body:
        case [tree.For(values=limits, blocks=[body], local=turn)] if list(limits) == function.parameters:
            words = [node for node in tree.walk(body) if isinstance(node, tree.Word)]
            calls = [node for node in tree.walk(body) if isinstance(node, tree.Call)]
            is_plain = not any(isinstance(node, tree.Operation | tree.If) for node in tree.walk(body))
            is_one_word = len({each.field for each in words}) == 1 and all(each.operands == (turn,) for each in words)
            if is_plain and is_one_word and len(calls) == 1:
                return calls[0].function, words[0], isinstance(body[-1], tree.Store)
    raise tree.KernelError(f"{function.name} is `abreast`, so it must be one loop of one call")


def write_abreast(unit: ScalarUnit, function: Function) -> str:
    """It reads and writes whole vectors of the words, so up to LANES - 1 that follow them are lost."""
    assert function.owns
    (work, word, has_result), own, code = _work_of(function), OwnRows(unit, *function.owns), Masked(unit, NOBODY)
    code.lines.insert(0, f"%own = alloca {own.type}")
    place, (test, body, after) = code.slot("i32"), code.labels(3)
    code.lines.append(f"store i32 %first, ptr {place}")
    code.end(f"br label %{test}", test)
    first = code.new(f"load i32, ptr {place}")
    left = code.new(f"sub i32 %end, {first}")
    code.end(f"br i1 {code.new(f'icmp sgt i32 {left}, 0')}, label %{body}, label %{after}", body)
    numbers = f"<{', '.join(f'i32 {lane}' for lane in range(LANES))}>"
    code.run_only(code.compare("slt", numbers, code.spread(Value(left, int, Shape.SAME))))
    address, tag = code.address(word, first), unit.alias_tag(word.field)
    listed = code.new(f"load {INTS}, ptr {address}, align 4, {tag}")
    rows = code.choose(code.running(), listed, code.shuffle(listed, "poison", LANES, [0] * LANES))
    code.lines.append(f"store {INTS} {rows}, ptr %own")
    own.fetch(code, work.buffers)
    results = call_wide(unit, own, code, work, [Value(rows, int, Shape.OWN)])
    own.write_back(code, work.buffers)
    if has_result:
        code.lines.append(f"store {INTS} {code.spread(*results)}, ptr {address}, align 4, {tag}")
    code.lines.append(f"store i32 {code.new(f'add i32 {first}, {LANES}')}, ptr {place}")
    code.end(f"br label %{test}", after)
    code.lines.append("ret void")
    return code.define(function.name, "void", ["i32 %first", "i32 %end"], "noinline")
