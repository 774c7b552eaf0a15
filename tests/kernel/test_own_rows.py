"""Holding an invocation's own row in variables changes nothing but the number of loads."""

import numpy as np
import pytest
from kernel import running

from warherd._kernel import tree
from warherd._kernel.checker import Checker
from warherd._kernel.own_rows import OwnRows

SOURCE = """
@kernel
def whole_of(n: int) -> int:
    return rows[n].whole

@kernel
def grow(n: int, by: int) -> bool:
    rows[n].whole += by + whole_of(n)
    if rows[n].flag:
        return True
    rows[n].low = whole_of(n)
    rows[n].several[1] = rows[n].low
    return False

@kernel
def by_another_name(n: int) -> None:
    stopped = grow(n, 3)
    rows[n].middle = whole_of(given[n]) + int(stopped) + whole_of(n)

@kernel
def in_turn(n: int) -> None:
    for each in range(2 * n, 2 * n + 2):
        results[each] = int(grow(each, rows[each].whole)) + rows[each].whole

@kernel
def moving_on(n: int) -> None:
    n *= 2
    rows[n].whole = rows[n].whole * rows[n].whole
    n += 1
    rows[n].whole = rows[n].whole + rows[n - 1].whole
"""


@pytest.mark.parametrize(("name", "loads"), [("by_another_name", 2), ("in_turn", 2), ("moving_on", 0)])
def test_a_held_row_gives_what_memory_would(name, loads, tmp_path, monkeypatch):
    module = running.module_of(tmp_path, SOURCE)
    kernel, target = getattr(module, name), running.target_of(module)
    rows = np.random.default_rng(1).integers(0, 200, (16, 5))
    arrays = {"given": range(16), "results": [0] * 16, "rows": rows}
    expected = running.run("cpu", kernel, target, arrays, 8)

    holding = OwnRows("row").function(Checker(target).check(kernel))
    declared = [node for each in tree.reachable([holding]) for node in each.nodes if isinstance(node, tree.Declare)]
    assert sum(node.local.name.endswith("_loaded") for node in declared) == loads
    monkeypatch.setattr(Checker, "check", lambda *_: holding)
    found = running.run("gpu:vulkan", kernel, target, arrays, 8)
    assert all(np.array_equal(found[each], expected[each]) for each in arrays)
