"""What is outside the language is refused, and what the checked build traps is named: each with its file and line."""

import linecache
import re
import textwrap
from pathlib import Path

import numpy as np
import pytest
from kernel import running

from warherd._kernel.checker import Checker
from warherd._kernel.native import KernelFaultError, Program
from warherd._kernel.tree import KernelError

OTHERS = """
HALF, LARGE = 0.5, 1 << 31
class Calling(list):
    def __call__(self): pass
UNHASHABLE = Calling()
def plain(n): return n
@kernel
def nothing(n: int) -> None: memory[0] = n
@kernel
def each(n: int) -> Iterator[int]:
    for k in range(n): yield k
"""


def staged(folder, body, signature="(n: int) -> int:"):
    """The module, and how an error begins that names the line marked `# here`."""
    source = f"{OTHERS}@kernel\ndef start{signature}\n{textwrap.indent(body, '    ')}\n"
    module = running.module_of(folder, source)
    (line,) = (number for number, text in enumerate((running.HEADER + source).split("\n"), 1) if "# here" in text)
    return module, f"^{re.escape(module.__file__)}:{line}: .*"


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return n / 2  # here", "`n / 2` is not in the kernel language"),
        ("return n ** 2  # here", "not in the kernel language"),
        ("return 1.5  # here", "not in the kernel language"),
        ("return [n][0]  # here", "not a column"),
        ("return HALF  # here", "'HALF' is a float"),
        ("return LARGE  # here", "LARGE does not fit in 32 signed bits"),
        ("return n & 0xFFFFFFFF  # here", "4294967295 does not fit"),
        ("return plain(n)  # here", "mark the function with @kernel"),
        ("return min(n)  # here", "not a call of a kernel or a built-in"),
        ("return UNHASHABLE(n)  # here", "not a call of a kernel"),
        ("return rows[n].several[3]  # here", "has only 3 words"),
        ("return missing  # here", "'missing' has no value here: nothing has that name"),
        ("if n > 0:\n    k = 1\nreturn k  # here", "'k' has no value here: assign it first"),
        ("if n:  # here\n    return 1\nreturn 0", "a condition must be bool, not int; compare it with 0"),
        ("return n + (n > 0)  # here", r"convert it with int\(\)"),
        ("return n > 0  # here", "its result must be int, not bool"),
        ("return int(0 < n < 2)  # here", "cannot be chained"),
        ("return int(n is n)  # here", "not in the kernel language"),
        ("return 1 if n > 0 else True  # here", "one type"),
        ("k = 1\nk = True  # here\nreturn k", "'k' keeps its type"),
        ("a, b = 1, 2  # here\nreturn a", "not in the kernel language"),
        ("if n > 0:  # here\n    return 1", "can end without returning"),
        ("if OFF:\n    return 1.5  # here\nreturn 0", "not in the kernel language"),
        ("return 0\nassert n  # here", "not in the kernel language"),
        ("return  # here", "must return int"),
        ("return start(n)  # here", "would call itself"),
        ("return nothing(n)  # here", "has no value"),
        ("k = nothing(n)  # here\nreturn 0", "no value to give 'k'"),
        ("nothing(n, n)  # here\nreturn 0", r"nothing takes \(n\)"),
        ("nothing(True)  # here\nreturn 0", "'n' must be int"),
        ("return Pair(n, True).y  # here", "Pair has no member 'y'"),
        ("pair = Pair(n, True)\npair.x = 1  # here\nreturn 0", "not a column"),
        ("return rows[n].hole  # here", "no column 'hole'; did you mean 'whole'"),
        ("return rows[n]  # here", "a row is not a value"),
        ("row = rows[0]\nrow = rows[1]  # here\nreturn 0", "cannot be assigned again"),
        ("return rows[n].several  # here", "needs an index"),
        ("return packed.whole(n)  # here", "not a bit field"),
        ("rows[n].flag = 1  # here\nreturn 0", "'flag' must be bool"),
        ("given[n] = 1  # here\nreturn 0", "read-only"),
        ("return atomic_add(memory[n], 1)  # here", "not a whole word of an atomic buffer"),
        ("return atomic_add(n, 1)  # here", "not a column"),
        ("for k in range(0, n, 2):  # here\n    pass\nreturn 0", "a loop is over range"),
        ("for n in range(2):  # here\n    pass\nreturn 0", "a name of its own"),
        ("for k in range(2):\n    k += 1  # here\nreturn 0", "belongs to a loop"),
        ("while n > 0:  # here\n    pass\nelse:\n    pass\nreturn 0", "not in the kernel language"),
        ("for k in each(n):\n    break  # here\nreturn 0", "cannot leave an iterator"),
        ("return each(n)  # here", "can only follow `for"),
    ],
)
def test_what_is_outside_the_language_is_refused(tmp_path, body, message):
    module, place = staged(tmp_path, body)
    with pytest.raises(KernelError, match=place + message):
        Checker(running.target_of(module)).check(module.start)


@pytest.mark.parametrize(
    ("signature", "message"),
    [
        ("(n) -> int", "annotate 'n'"),
        ("(n: float) -> int", "annotate 'n'"),
        ("(n: int)", "its result"),
        ("(n: int) -> Iterator", "its result"),
        ("(n: 'itn') -> int", "name 'itn' is not defined"),
        ("(n: int = 1) -> int", "defaults"),
    ],
)
def test_a_signature_must_be_plain_and_typed(tmp_path, signature, message):
    module, place = staged(tmp_path, "return 0", f"{signature}:  # here")
    with pytest.raises(KernelError, match=message) as refusal:
        Checker(running.target_of(module)).check(module.start)
    assert re.match(place, str(refusal.value))


def test_an_iterator_must_end_its_loop_with_its_yield(tmp_path):
    body = "for k in range(n):\n    yield k  # here\n    nothing(k)"
    module, place = staged(tmp_path, body, "(n: int) -> Iterator[int]:")
    user = running.module_of(tmp_path, "@kernel\ndef use(n: int) -> None:\n    for k in other(n): pass\n")
    user.other = module.start
    with pytest.raises(KernelError, match=place + "one `yield`, as the last statement"):
        Checker(running.target_of(module)).check(user.use)


def test_a_kernel_must_fit_its_hook(tmp_path):
    module = running.module_of(
        tmp_path, OTHERS + "@hook\ndef when(k: bool) -> None: ...\n@kernel\ndef start() -> None: when(True)\n"
    )
    with pytest.raises(KernelError, match="in nothing: its signature must be that of the hook when"):
        Checker(running.target_of(module, {module.when: [module.nothing]})).check(module.start)


def test_source_that_changes_after_it_was_imported_is_not_read(tmp_path):
    module = running.module_of(tmp_path, OTHERS)
    Path(module.__file__).write_text("upgraded = True")
    linecache.checkcache()
    assert Checker(running.target_of(module)).check(module.nothing).writes


def test_python_will_not_run_a_kernel(tmp_path):
    with pytest.raises(TypeError, match="must be compiled"):
        running.module_of(tmp_path, OTHERS).nothing(1)


@pytest.mark.parametrize(
    ("body", "good", "bad", "message"),
    [
        ("return n + 1  # here", 5, 2**31 - 1, r"overflow in 2147483647 \+ 1\n +return n \+ 1"),
        ("return 7 // n  # here", 1, 0, "division by zero in 7 // 0"),
        ("return memory[n]  # here", 3, 4, "index 4 is out of bounds of memory"),
        ("memory[n] = 1  # here\nreturn 0", 0, -1, "index -1 is out of bounds of memory"),
        ("return rows[n].low  # here", 1, 2, "index 2 is out of bounds of row"),
        ("return rows[0].several[n]  # here", 2, 3, "index 3 is out of bounds: several has 3 words"),
        ("rows[0].low = n  # here\nreturn 0", 31, 32, "overflow: 32 does not fit the 5 bits of low"),
        ("rows[0].absent = n  # here\nreturn 0", 0, 1, "a write to a column that is not in use"),
        ("shared[0] = 1\nreturn atomic_add(shared[0], n)  # here", 5, 2**31 - 1, "overflow"),
        ("k = wrapping(n * n)\nreturn k + wrapping(9 // n)  # here", 2**30, 0, "division by zero"),
        ("while True:\n    for k in each(2):\n        if 4 // n != 0: return k  # here", 1, 0, "division by zero"),
    ],
)
def test_the_checked_build_names_the_line(tmp_path, monkeypatch, body, good, bad, message):
    monkeypatch.setenv("WARHERD_CACHE", str(tmp_path))
    module, place = staged(tmp_path, body)
    program = Program([module.start], Checker(running.target_of(module)), checked=True)
    arrays = {"memory": np.zeros(4, "i4"), "shared": np.zeros(1, "i4"), "rows": np.zeros(10, "i4")}
    program.call(module.start, arrays, good)
    with pytest.raises(KernelFaultError, match=place + message):
        program.call(module.start, arrays, bad)
