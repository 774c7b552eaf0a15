"""A whole module, with the entries that Python calls."""

from collections.abc import Sequence

from warherd._kernel.llvm import instructions, vectors
from warherd._kernel.llvm.abreast import write_abreast
from warherd._kernel.llvm.scalar import ScalarUnit
from warherd._kernel.llvm.text import type_of
from warherd._kernel.target import Target
from warherd._kernel.tree import NOTHING, Function


class Module(ScalarUnit):
    """Entry n is the symbol `entry_n`."""

    def __init__(self, entries: Sequence[Function], target: Target, *, checked: bool, wide: bool = False) -> None:
        super().__init__(target, checked=checked)
        self._wide = wide
        self.parts += [instructions.PRIMITIVES, *[vectors.PRIMITIVES] * wide]
        for number, function in enumerate(entries):
            self.parts.append(self._entry(number, function))

    def write(self, function: Function) -> str:
        return write_abreast(self, function) if self._wide and function.owns else super().write(function)

    def _entry(self, number: int, function: Function) -> str:
        if function.result not in (int, NOTHING) or any(each.type is not int for each in function.parameters):
            raise TypeError(f"{function.name} is called from Python, so it takes ints, and returns an int or nothing")
        arguments = ", ".join(["ptr %memory", *(f"i32 %p{n}" for n in range(len(function.parameters)))])
        call = f"call {type_of(function.result)} {self.symbol(function)}({arguments})"
        body = f"{call}\n  ret i32 0" if function.result is NOTHING else f"%result = {call}\n  ret i32 %result"
        return f"define i32 @entry_{number}({arguments}) #0 {{\n  {body}\n}}\n"
