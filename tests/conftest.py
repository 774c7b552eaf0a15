import functools
import gc
import os
import signal
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import few_mixes
import pytest
from hypothesis.internal.conjecture import providers

from warherd._cli import main
from warherd._engine import cpu_dispatch
from warherd._kernel.native import Program
from warherd._rules import layouts
from warherd._state import quantise

ACCEPTANCE = os.environ.get("WARHERD_ACCEPTANCE") == "1"
# The workers take files in this order, then the rest. While one compiles the kernels of every rule for each engine,
# the other has work that needs none; and no long file is left for the end, when the other worker would stand idle.
FIRST = (
    "engines/test_golden.py",
    "kernel/",
    "characters/",
    "render/",
    "engines/",
    "compat/",
    "viewer/",
    "docs/",
    "lab/",
    "oracle/",
    "rules/",
    "general/",
)


def pytest_addoption(parser):
    parser.addoption("--checked", action="store_true", help="run every test on the checked build of the kernels")


def pytest_configure(config):
    Program.checked = config.getoption("--checked")
    config.option.loadscopereorder = False


def pytest_collection_modifyitems(items):
    def turn(item):
        return next((n for n, start in enumerate(FIRST) if item.nodeid.startswith(f"tests/{start}")), len(FIRST))

    items.sort(key=turn)


def pytest_collection_finish():
    """Modules and tests last for the whole run, so the collector need not search them again and again."""
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session")
def sized():
    """`sized(reduced, full)` picks the full size under `make acceptance`."""
    return lambda reduced, full: full if ACCEPTANCE else reduced


@pytest.fixture
def long_check():
    if not ACCEPTANCE:
        pytest.skip("it is slow, so it waits for `make acceptance`")


@pytest.fixture
def checked_build(monkeypatch):
    """The CPU engine and the survey trap overflow, an index out of bounds and division by zero."""
    monkeypatch.setattr(Program, "checked", True)


@pytest.fixture(scope="session", autouse=True)
def few_mixes_of_rules():
    with pytest.MonkeyPatch.context() as patch:
        if not ACCEPTANCE or os.environ.get("MIXES") == "few":
            patch.setattr(quantise, "uses_of", few_mixes.plain_or_every)
            patch.setenv(few_mixes.SWITCH, "1")
            patch.setenv("PYTHONPATH", str(Path(few_mixes.__file__).parent), prepend=os.pathsep)
        yield


@pytest.fixture
def own_mix(monkeypatch):
    """Each battle is compiled with only the rules that it uses, as it is outside the tests."""
    monkeypatch.setattr(quantise, "uses_of", layouts.uses_of)
    monkeypatch.delenv(few_mixes.SWITCH, raising=False)


@pytest.fixture
def hasty_build(monkeypatch):
    """For a short battle on a mix of its own. The CPU's code is not optimised, which takes a fifth of the time."""
    if not ACCEPTANCE:
        monkeypatch.setattr(cpu_dispatch, "Program", type("HastyProgram", (Program,), {"speed": 0}))
        monkeypatch.setattr(cpu_dispatch, "_program", functools.cache(cpu_dispatch._program.__wrapped__))


@dataclass
class Outcome:
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Run the command in this process."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        return Outcome(stopped.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(scope="session", autouse=True)
def ctrl_c_is_heard():
    """A shell starts a background job with Ctrl-C ignored."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def examples_depend_on_no_other_test():
    """Hypothesis also draws on the constants of whichever modules happen to be loaded, even when derandomized."""
    with mock.patch.object(providers, "_get_local_constants", providers.Constants):
        yield
