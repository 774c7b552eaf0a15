"""IR as it is being written: a module's parts, and one function's lines.

Every function takes `%memory`: the address of each buffer, then the words in each, then the checked build's fault.
"""

import itertools
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from warherd._kernel import tree
from warherd._kernel.target import Buffer, Field, Target
from warherd._kernel.tree import NOTHING, Site, Type

Made = TypeVar("Made")


def type_of(kind: Type) -> str:
    scalars = {int: "i32", bool: "i1", NOTHING: "void"}
    return scalars.get(kind) or f"{{{', '.join(map(type_of, tree.members(kind).values()))}}}"


class Unit:
    """What the functions of a module share. If it is checked, `faults[n - 1]` tells of fault n, given two numbers."""

    def __init__(self, target: Target, *, checked: bool) -> None:
        self.target, self.checked = target, checked
        self.faults: list[tuple[Site, str]] = []
        self.parts: list[str] = []
        self._aliases: dict[tuple[str, str], int] = {}
        self._made: dict[Hashable, Any] = {}

    def once(self, key: Hashable, make: Callable[[], Made]) -> Made:
        """Functions are written when they are first called for."""
        if key not in self._made:
            self._made[key] = make()
        made: Made = self._made[key]
        return made

    def define(self, name: str, result: str, rest: str) -> str:
        """Adds a function, given all that follows its name, and returns its symbol."""
        symbol = f'@"{ascii(name)[1:-1]}.{len(self.parts)}"'
        self.parts.append(f"define private {result} {symbol}{rest}")
        return symbol

    def alias_tag(self, field: Field, *, with_others: bool = False) -> str:
        """Two words of different buffers, or different members of a record, are never the same word.

        `with_others` is for an access that may take in other members too.
        """
        assert field.buffer
        whole = self._aliases.setdefault((field.buffer.name, ""), 2 + 2 * len(self._aliases))
        if with_others or not field.buffer.record:
            return f"!tbaa !{whole}"
        return f"!tbaa !{self._aliases.setdefault((field.buffer.name, field.word), 2 + 2 * len(self._aliases))}"

    def text(self) -> str:
        # Without "no-builtins", a loop could become a call of memset, which nothing here links.
        parts = [*self.parts, 'attributes #0 = { nounwind "no-builtins" }', "!0 = !{}", '!1 = !{!"memory"}']
        for (buffer, word), tag in self._aliases.items():
            parent = self._aliases[buffer, ""] + 1 if word else 1
            parts.append(f'!{tag + 1} = !{{!"{buffer} {word}", !{parent}}}')
            parts.append(f"!{tag} = !{{!{tag + 1}, !{tag + 1}, i64 0}}")
        return "\n".join(parts) + "\n"


class Code:
    """One function's body. Its variables live on the stack, and LLVM moves them to registers."""

    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self.lines: list[str] = []
        self._head: list[str] = []
        self._numbers = itertools.count()
        self._held: dict[int, str] = {}

    def new(self, instruction: str) -> str:
        name = f"%v{next(self._numbers)}"
        self.lines.append(f"{name} = {instruction}")
        return name

    def labels(self, count: int) -> list[str]:
        return [f"b{next(self._numbers)}" for _ in range(count)]

    def end(self, terminator: str, then: str | None = None) -> None:
        self.lines += [terminator, f"{then or self.labels(1)[0]}:"]

    def slot(self, kind: str) -> str:
        name = f"%s{next(self._numbers)}"
        self._head.append(f"{name} = alloca {kind}")
        return name

    def start_of(self, buffer: Buffer) -> str:
        return self._from_memory(self.unit.target.buffers.index(buffer), "ptr")

    def words_in(self, buffer: Buffer) -> str:
        buffers = self.unit.target.buffers
        return self._from_memory(len(buffers) + buffers.index(buffer), "i64")

    def fault(self) -> str:
        return self._from_memory(2 * len(self.unit.target.buffers), "ptr")

    def define(self, name: str, result: str, parameters: list[str], inlining: str) -> str:
        body = "\n  ".join([f"({', '.join(['ptr %memory', *parameters])}) {inlining} #0 {{", *self._head, *self.lines])
        return self.unit.define(name, result, body + "\n}\n")

    def _from_memory(self, index: int, kind: str) -> str:
        if index not in self._held:
            self._held[index] = name = f"%m{index}"
            self._head.append(f"{name}.at = getelementptr inbounds i64, ptr %memory, i64 {index}")
            self._head.append(f"{name} = load {kind}, ptr {name}.at, !invariant.load !0")
        return self._held[index]
