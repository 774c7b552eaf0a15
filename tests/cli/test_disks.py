"""Disks that fill, and folders that only seem to be writable."""

import errno
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from lab.skirmish import SKIRMISH

import warherd as wh

resource = pytest.importorskip("resource")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and /proc")
RUN, SWEEP = ("run", "a.toml", "--device", "cpu"), ("sweep", "a.toml", "--seeds", 2, "--device", "cpu")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    Path("a.toml").write_text(SKIRMISH)
    assert cli(*RUN).status == 0  # so that the cache has nothing to keep


@contextmanager
def little_room():
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (40, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize(
    "arguments",
    [
        (*RUN, "--csv", "out.csv"),
        (*RUN, "--plot", "out.svg"),
        (*RUN, "--record", "out.recording"),
        (*SWEEP, "--report", "out.html"),
        (*SWEEP, "-o", "out.csv"),
        ("new", "clash", "-o", "out.toml"),
    ],
    ids=lambda arguments: f"{arguments[0]} {arguments[-2]}",
)
def test_a_full_disk_names_the_file(cli, arguments):
    import matplotlib.font_manager  # noqa: F401 - it writes a cache of its own

    with little_room():
        outcome = cli(*arguments)
    assert outcome.status == 1
    assert outcome.err.endswith(f"error: {arguments[-1]}: could not be written: {os.strerror(errno.EFBIG)}\n")
    assert not list(Path().glob(".*"))


def test_a_program_may_catch_a_full_disk_as_ours_or_as_the_systems():
    Path("out.snapshot").write_text("earlier")
    with wh.Battle("a.toml", device="cpu") as battle:
        with pytest.raises(wh.Error) as failure, little_room():
            battle.save("out.snapshot")
        assert isinstance(failure.value, OSError)
        assert (failure.value.errno, failure.value.filename) == (errno.EFBIG, "out.snapshot")
    assert Path("out.snapshot").read_text() == "earlier"


def test_a_callers_own_trouble_is_not_blamed_on_the_disk():
    with wh.Battle("a.toml", device="cpu") as battle, pytest.raises(FileNotFoundError, match="mine"):
        battle.run(record="out.recording", progress=lambda *_: Path("mine").read_bytes())


def test_output_sent_to_a_full_disk_is_one_error():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([sys.executable, "-m", "warherd", "new"], stdout=full, stderr=subprocess.PIPE, text=True)
    expected = f"error: standard output: could not be written: {os.strerror(errno.ENOSPC)}\n"
    assert (done.returncode, done.stderr) == (1, expected)


def test_a_name_that_the_disk_forbids_is_refused_before_the_battle(cli, monkeypatch):
    def as_on_windows(path, touch=Path.touch, **options):
        if "?" in path.name:
            raise OSError(errno.EINVAL, "Invalid argument")
        touch(path, **options)

    monkeypatch.setattr(Path, "touch", as_on_windows)
    outcome = cli(*RUN, "--csv", "who won?.csv")
    assert outcome.status == 2 and outcome.err.startswith("error: who won?.csv: this disk does not allow the name")


def test_a_folder_is_tested_by_writing_to_it_before_the_battle(cli, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: True)
    monkeypatch.setattr("warherd._battle.arena.Arena.advance", None)
    outcome = cli(*RUN, "--csv", "/proc/out.csv")
    assert outcome.status == 2 and "the folder /proc cannot be written to" in outcome.err
