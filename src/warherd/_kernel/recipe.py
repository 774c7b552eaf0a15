"""A hash of all that the checker could read of some kernels, which takes a small part of the time that it does.

It errs toward too much: any name in a kernel is looked up everywhere that it could be meant.
"""

import functools
import hashlib
import re
import sys
import typing
from collections.abc import Iterator, Sequence
from enum import EnumType
from pathlib import Path
from types import CellType, ModuleType

from warherd._kernel.language import Kernel, Packed, Switch, Table, Words
from warherd._kernel.source import UNKNOWN, is_record
from warherd._kernel.target import Target

# Read now, so that an upgrade of the package cannot pair new source with this process's compiler.
_COMPILER = [hashlib.sha256(file.read_bytes()).digest() for file in sorted(Path(__file__).parent.rglob("*.py"))]


@functools.cache
def _digest(lines: tuple[str, ...]) -> bytes:
    return hashlib.sha256("".join(lines).encode()).digest()


class _Recipe:
    def __init__(self, target: Target) -> None:
        self._target = target
        self._numbers: dict[Kernel, int] = {}
        self._found: list[Kernel] = []

    def parts(self, entries: Sequence[object]) -> Iterator[object]:
        target = self._target
        yield sys.version, _COMPILER, target.buffers, target.tables
        yield [self._meaning(each, ()) for each in entries]
        yield [[self._meaning(each, ()) for each in (hook, *attached)] for hook, attached in target.hooks.items()]
        for kernel in self._found:  # which grows meanwhile
            function, code = kernel.function, kernel.function.__code__
            yield type(kernel).__name__, kernel.name, kernel.inline, kernel.owns
            yield _digest(tuple(kernel.lines)), code.co_firstlineno
            cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
            enclosed = {name: cell.cell_contents for name, cell in cells if cell != CellType()}
            hints = list(function.__annotations__.values())
            quoted = re.findall(r"\w+", " ".join(hint for hint in hints if isinstance(hint, str)))
            names = (*code.co_names, *code.co_freevars, *quoted)
            values = (enclosed.get(name, function.__globals__.get(name, UNKNOWN)) for name in names)
            yield [self._meaning(value, names) for value in (*values, *hints)]

    def _meaning(self, thing: object, names: Sequence[str], within: tuple[object, ...] = ()) -> object:
        """`names` are those that may follow it after a dot."""
        if thing is UNKNOWN or any(thing is outer for outer in within):
            return None
        if isinstance(thing, Kernel):
            if thing not in self._numbers:
                self._numbers[thing] = len(self._found)
                self._found.append(thing)
            return "kernel", self._numbers[thing]
        if isinstance(thing, Switch):
            return "switch", any(thing is each for each in self._target.switches)
        if isinstance(thing, int):
            return type(thing).__name__, int(thing)
        if isinstance(thing, Table | Words | Packed):
            return thing
        if isinstance(thing, ModuleType | EnumType):
            members = {name: getattr(thing, name) for name in names if hasattr(thing, name)}
        elif is_record(thing):
            members = thing.__annotations__
        else:
            members = {str(number): each for number, each in enumerate(typing.get_args(thing))}
        inner = {name: self._meaning(member, names, (*within, thing)) for name, member in members.items()}
        return type(thing).__name__, getattr(thing, "__module__", None), getattr(thing, "__name__", None), inner


def recipe_of(entries: Sequence[object], target: Target) -> bytes:
    return hashlib.sha256(repr(list(_Recipe(target).parts(entries))).encode()).digest()
