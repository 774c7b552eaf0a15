"""Code in which LLVM may have gone wrong is never used. Nothing here is run, so any processor can check it."""

import re

import pytest
from llvmlite import binding

from warherd._kernel import machine_code

MERGE = """
define <8 x i32> @merge(<8 x i32> %old, <8 x i32> %running, <8 x i32> %given, ptr %slot) {{
  %loaded = load <8 x i32>, ptr %slot
  %field = and <8 x i32> %{new}, splat (i32 31)
  %rest = and <8 x i32> %old, splat (i32 -32)
  %merged = or <8 x i32> %field, %rest
  %mask = icmp slt <8 x i32> %running, zeroinitializer
  %masked = select <8 x i1> %mask, <8 x i32> %merged, <8 x i32> %old
  ret <8 x i32> %{result}
}}
"""


@pytest.mark.parametrize(
    ("new", "result", "is_doubtful"),
    # With nothing loaded, it is the constant that is in memory.
    [("loaded", "masked", True), ("given", "masked", True), ("loaded", "merged", False)],
)
def test_only_masked_ternary_logic_on_memory_gives_up_avx_512(monkeypatch, new, result, is_doubtful):
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    monkeypatch.setattr(machine_code, "_processor", lambda: ("x86_64-unknown-linux-gnu", "x86-64-v4", "+avx512f"))
    text = MERGE.format(new=new, result=result)
    wide, narrow = machine_code._machine(2), machine_code._machine(2, without="avx512f")
    with_it, without = (each.emit_assembly(machine_code.optimised(text, each, 2)) for each in (wide, narrow))
    assert "vpternlog" in with_it and "vpternlog" not in without
    assert bool(re.search(r"vpternlog.*\(.*\{%k", with_it)) == is_doubtful
    assert machine_code._compile(text, 2) == machine_code._emit(text, narrow if is_doubtful else wide, 2)
