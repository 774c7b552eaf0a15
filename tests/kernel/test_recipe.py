"""A recipe stands for a program in the cache, so whatever could change the program must change it."""

import dataclasses
import enum
import types
from typing import NamedTuple

import numpy as np
import pytest
from kernel import running

from warherd._kernel.checker import Checker
from warherd._kernel.language import Words
from warherd._kernel.native import Program
from warherd._kernel.recipe import recipe_of

SOURCE = """
@hook
def extend(n: int) -> int: ...
@kernel
def doubled(n: int) -> int:
    return 2 * n
@kernel
def first(pair: "Pair") -> int:
    return pair.x
@kernel
def each(n: int) -> Iterator[Nest]:
    for m in range(n):
        yield made(m)
@kernel
def made(n: int) -> int:
    return n
def adding(amount):
    @kernel
    def add(n: int) -> int:
        return n + amount + DEPTH + outer.inner.SIZE + Colour.RED + (rows[0].low if ON else 0)
    return add
add, DEPTH = adding(1), 1
@kernel
def start(n: int) -> None:
    results[n] = extend(add(n))
"""


class Other(NamedTuple):
    flag: bool
    x: int


def module_in(folder, source=SOURCE):
    module = running.module_of(folder, source)
    module.outer, module.Colour = types.ModuleType("outer"), enum.IntEnum("Colour", {"RED": 1})
    module.outer.inner = types.ModuleType("inner")
    module.outer.inner.SIZE = 1
    return module


CHANGES = {
    "a constant": lambda module, _: setattr(module, "DEPTH", 2),
    "a constant's type": lambda module, _: setattr(module, "DEPTH", True),
    "a module's constant": lambda module, _: setattr(module.outer.inner, "SIZE", 2),
    "an enum": lambda module, _: setattr(module, "Colour", enum.IntEnum("Colour", {"RED": 2})),
    "an enclosed constant": lambda module, _: setattr(module, "add", module.adding(2)),
    "a callee": lambda module, _: setattr(module, "add", module.doubled),
    "a buffer's name": lambda module, _: setattr(module, "results", Words("memory")),
    "a quoted type": lambda module, _: setattr(module, "Pair", Other),
    "a yielded type": lambda module, _: module.Nest.__annotations__.update(target=bool),
    "a switch": lambda _, target: target.switches.clear(),
    "a hook's kernels": lambda module, target: target.hooks[module.extend].append(module.doubled),
    "a column's place": lambda _, target: target.tables.update(row=running.ROW | {"low": running.ROW["middle"]}),
    "the buffers' order": lambda _, target: target.buffers.reverse(),
    "the source": lambda module, _: setattr(module.doubled, "lines", [*module.doubled.lines, "\n"]),
}


@pytest.mark.parametrize("change", CHANGES)
def test_it_changes_with(change, tmp_path):
    module = module_in(tmp_path)
    target = running.target_of(module, {module.extend: [module.doubled]})
    target, entries = (
        dataclasses.replace(target, buffers=list(target.buffers)),
        [module.start, module.first, module.each],
    )
    before = recipe_of(entries, target)
    assert recipe_of(entries, target) == before
    CHANGES[change](module, target)
    assert recipe_of(entries, target) != before


def test_a_program_that_is_kept_by_its_recipe_is_not_checked_again(tmp_path, monkeypatch):
    monkeypatch.setenv("WARHERD_CACHE", str(tmp_path / "cache"))
    module, vetted = module_in(tmp_path), []

    def run():
        arrays = {"results": np.zeros(1, np.int32), "rows": np.zeros(5, np.int32)}
        checker = Checker(running.target_of(module))
        program = Program([module.start], checker, checked=False, vet=lambda: vetted.append(1), by_recipe=True)
        program.call(module.start, arrays, 0)
        return arrays["results"][0], len(vetted)

    assert [run(), run()] == [(4, 1), (4, 1)]
    module.DEPTH = 5
    assert run() == (8, 2)
