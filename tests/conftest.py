import gc
import os
import signal
from dataclasses import dataclass
from unittest import mock

import pytest
from hypothesis.internal.conjecture import providers

from warherd._cli import main
from warherd._kernel.native import Program
from warherd._rules import layouts
from warherd._state import quantise

ACCEPTANCE = os.environ.get("WARHERD_ACCEPTANCE") == "1"
PLAIN = {"base", "formations", "manoeuvres"}  # what every battle is compiled with


def pytest_addoption(parser):
    parser.addoption("--checked", action="store_true", help="run every test on the checked build of the kernels")


def pytest_configure(config):
    Program.checked = config.getoption("--checked")


def pytest_collection_finish():
    """Modules and tests last for the whole run, so the collector need not search them again and again."""
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session")
def sized():
    """`sized(reduced, full)` picks the full size under `make acceptance`."""
    return lambda reduced, full: full if ACCEPTANCE else reduced


@pytest.fixture
def checked_build(monkeypatch):
    """The CPU engine and the survey trap overflow, an index out of bounds and division by zero."""
    monkeypatch.setattr(Program, "checked", True)


@pytest.fixture(scope="session", autouse=True)
def few_mixes_of_rules():
    """Compiling each mix would be half of a cold run, and a rule that a battle does not use cannot change it."""

    def plain_or_every(plan, herds):
        uses = layouts.uses_of(plan, herds)
        return uses if ACCEPTANCE or {part.name for part in uses} <= PLAIN else layouts.EVERY_RULE.uses

    with mock.patch.object(quantise, "uses_of", plain_or_every):
        yield


@pytest.fixture
def own_mix(monkeypatch):
    """Each battle is compiled with only the rules that it uses, as it is outside the tests."""
    monkeypatch.setattr(quantise, "uses_of", layouts.uses_of)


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
