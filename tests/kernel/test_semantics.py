"""Both back ends, and the CPU's in vectors, against `meaning.py`."""

import itertools
import random
import re

import numpy as np
import pytest
from kernel import meaning, running
from kernel.programs import EDGES, OPERATORS, WORDS, Writer
from staging import DEVICES

from warherd._kernel.checker import Checker
from warherd._kernel.native import KernelFaultError, Program

HEADER_LINES = running.HEADER.count("\n")
CALLS = 48
BACK_ENDS = (*DEVICES, "wide")


@pytest.fixture(autouse=True)
def cache_apart(tmp_path, monkeypatch):
    monkeypatch.setenv("WARHERD_CACHE", str(tmp_path))


def compare(source, arrays, count, folder, devices=BACK_ENDS):
    """Returns the lines of each call's faults, and the line on which the checked build trapped in it, if it did."""
    module = running.module_of(folder, source)
    target = running.target_of(module)
    expected, faulty_lines = meaning.run(source, "start", arrays, count)
    for device in devices:
        found = running.run(device, module.start, target, arrays, count)
        for name, words in expected.items():
            np.testing.assert_array_equal(found[name], words, f"{name} on {device}, from {module.__file__}")

    checked, trapped = Program([module.start], Checker(target), checked=True), []
    found = {name: np.array(words, np.int32) for name, words in arrays.items()}
    for number in range(count):
        try:
            checked.call(module.start, found, number)
            trapped.append(None)
        except KernelFaultError as error:
            trapped.append(int(re.match(r".*\.py:(\d+): ", str(error))[1]) - HEADER_LINES)
    finished = [line is None for line in trapped]
    for name, words in expected.items():
        np.testing.assert_array_equal(*(np.reshape(each, (count, -1))[finished] for each in (found[name], words)))
    return faulty_lines, trapped


def test_random_programs_mean_the_same_everywhere(tmp_path, sized):
    ends = set()
    for seed in range(sized(8, 400)):
        writer, dice = Writer(seed), random.Random(seed)
        sizes = {"given": 3, "results": 1, "memory": WORDS, "shared": WORDS, "rows": 5}
        arrays = {name: dice.choices([*writer.numbers, -1], k=size * CALLS) for name, size in sizes.items()}
        devices = sized(("cpu", "wide", DEVICES[1 + seed % 2]), BACK_ENDS)
        faulty_lines, trapped = compare(writer.program(), arrays, CALLS, tmp_path, devices)
        # It need not trap in a value that nothing uses.
        assert all(line is None or line in lines for line, lines in zip(trapped, faulty_lines, strict=True)), seed
        ends |= {line is None for line in trapped}
    assert ends == {True, False}, "the checked build should both finish and trap"


EXPRESSIONS = [f"a {operator} b" for operator in OPERATORS] + [
    "-a",
    "~a",
    "abs(a)",
    "root(a)",
    "min(a, b)",
    "max(a, b)",
]
EXPRESSIONS += [f"int(a {operator} b)" for operator in ("==", "!=", "<", "<=", ">", ">=")]
EXPRESSIONS += ["packed.with_middle(a, b)", "packed.with_high(a, b)", "packed.high(a)", "int(abs(a) < 0)"]
EXPRESSIONS += [
    f"a {operator} {number}" for operator in ("//", "%") for number in (1, 8, 100, -1, -8, 0, "MOST", "LEAST")
]


def test_each_operation_on_every_pair_of_edge_values(tmp_path):
    cases = list(itertools.product(range(len(EXPRESSIONS)), EDGES, EDGES))
    lines = ["@kernel", "def start(n: int) -> None:", "    a = given[3 * n + 1]", "    b = given[3 * n + 2]"]
    lines += [f"    if given[3 * n] == {number}: results[n] = {text}" for number, text in enumerate(EXPRESSIONS)]
    arrays = {"given": [word for case in cases for word in case], "results": [0] * len(cases), "rows": []}
    faulty_lines, trapped = compare("\n".join(lines) + "\n", arrays, len(cases), tmp_path)
    assert trapped == [min(lines, default=None) for lines in faulty_lines]


def test_what_wgsl_would_refuse_as_it_stands(tmp_path):
    source = """
@kernel
def start(n: int) -> None:
    "A docstring with \\0 in it."
    none = -1
    if n > 100:
        results[n] = memory[none]
    results[n] = int(Pair(n, n < 1).flag == Nest(n, Pair(2, 3 > n)).pair.flag) + Pair(MOST, True).x
"""
    compare(source, {"results": [0] * 4, "memory": [0] * 4, "rows": []}, 4, tmp_path)


def test_a_bit_field_that_only_some_lanes_fill_from_memory(tmp_path):
    """For AVX-512, LLVM 22 makes this a masked vpternlog with the wrong truth table."""
    source = """
@kernel
def start(n: int) -> None:
    word = given[n]
    for _ in range(n & 3):
        word = packed.with_low(word, atomic_add(shared[n], 2))
    results[n] = word
"""
    dice = random.Random(0)
    arrays = {name: dice.choices(range(-1000, 1000), k=CALLS) for name in ("given", "shared", "results")}
    compare(source, arrays | {"rows": []}, CALLS, tmp_path)


def test_constants_are_folded_to_what_variables_give(tmp_path):
    edges = [0, 1, -1, -7, 2, 33, 2**31 - 1, -(2**31)]
    texts = [f"({a}) {operator} ({b})" for operator in OPERATORS for a in edges for b in edges]
    texts += [f"{function}({a})" for function in ("-", "~", "abs", "root") for a in ("LEAST", "MOST", "-1")]
    lines = ["@kernel", "def start(n: int) -> None:"]
    lines += [f"    if n == {number}: results[n] = {text}" for number, text in enumerate(texts)]
    faulty_lines, trapped = compare(
        "\n".join(lines) + "\n", {"results": [0] * len(texts), "rows": []}, len(texts), tmp_path
    )
    assert trapped == [min(lines, default=None) for lines in faulty_lines]


@pytest.mark.parametrize("device", BACK_ENDS)
def test_roots_are_exact_beside_every_square(device, tmp_path):
    source = """
@kernel
def start(n: int) -> None:
    for k in range(40 * n, min(40 * n + 40, 46341)):
        results[2 * k] = root(k * k)
        results[2 * k + 1] = root(k * k - 1)
"""
    module = running.module_of(tmp_path, source)
    found = running.run(device, module.start, running.target_of(module), {"results": np.zeros((46_341, 2))}, 1159)
    roots = np.arange(46_341)
    np.testing.assert_array_equal(found["results"], np.stack([roots, np.maximum(roots - 1, 0)], axis=1))


@pytest.mark.parametrize("device", DEVICES)
def test_hooks_call_what_is_attached_in_order(device, tmp_path):
    source = """
@hook
def adjust(value: int, n: int) -> int: ...
@hook
def idle(value: int) -> int: ...
@hook
def notify(value: int) -> None: ...
@kernel
def double(value: int, n: int) -> int:
    return 2 * value
@kernel
def add_and_note(value: int, n: int) -> int:
    memory[0] += value
    return value + 1
@kernel
def note(value: int) -> None:
    memory[0] = 10 * memory[0] + value
@kernel
def start(n: int) -> None:
    results[0] = adjust(5, n) + idle(100)
    notify(memory[0])
    clear(rows[1])
"""
    module = running.module_of(tmp_path, source)
    hooks = {module.adjust: [module.double, module.add_and_note, module.double], module.notify: [module.note] * 2}
    arrays = {"results": [0], "memory": [0], "rows": [7] * 15}
    found = running.run(device, module.start, running.target_of(module, hooks), arrays, 1)
    assert (found["results"][0], found["memory"][0]) == (122, 1110)
    assert found["rows"].tolist() == [7] * 5 + [0] * 5 + [7] * 5
