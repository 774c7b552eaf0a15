"""Disks that fill, and folders that only seem to be writable."""

import errno
import json
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import pytest
from lab.skirmish import SKIRMISH

import warherd as wh
from warherd._gpu import adapters
from warherd._storage import stored_scenario
from warherd._viewer.scenario_file import write_scenario

resource = pytest.importorskip("resource")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and /proc")
RUN, SWEEP = ("run", "a.toml", "--device", "cpu"), ("sweep", "a.toml", "--seeds", 2, "--device", "cpu")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    Path("a.toml").write_text(SKIRMISH)
    assert cli(*RUN).status == 0  # so that the cache has nothing to keep


@contextmanager
def little_room(size=40):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        # A module that is first imported now would leave its bytecode cut short, for every later test.
        with mock.patch("sys.dont_write_bytecode", True):
            yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize(
    "arguments",
    [
        (*RUN, "--csv", "out.csv"),
        (*RUN, "--plot", "out.svg"),
        (*RUN, "--plot", "out.pdf"),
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


def test_a_log_on_a_full_disk_does_not_cost_the_work():
    with Path("/dev/full").open("w") as full:
        assert subprocess.run([sys.executable, "-m", "warherd", "new", "pass"], stderr=full).returncode == 0


@pytest.mark.parametrize("word", ["new", "--help"])
def test_output_sent_to_a_full_disk_is_one_error(word):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([sys.executable, "-m", "warherd", word], stdout=full, stderr=subprocess.PIPE, text=True)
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


def test_a_scenario_is_not_left_without_its_heightmap(cli):
    with little_room(4096):
        outcome = cli("new", "pass")
    assert outcome.err == f"error: pass.png: could not be written: {os.strerror(errno.EFBIG)}\n"
    assert list(Path().iterdir()) == [Path("a.toml")]
    assert cli("new", "pass").status == 0


@pytest.fixture
def with_a_model():
    Path("a.gltf").write_text(json.dumps({"asset": {"version": "2.0"}, "extras": str(Path.cwd())}))
    herds = [{"side": "red", "kind": "man", "count": 1, "at": [0, 0]}]
    with wh.Battle(
        wh.Scenario.from_dict({"kinds": {"man": {"model": "a.gltf"}}, "herds": herds}), device="cpu"
    ) as battle:
        battle.save("a.snapshot")
    return "a.snapshot"


def test_a_full_disk_names_the_model_that_was_being_unpacked_or_copied(with_a_model):
    full = rf"models/0/a\.gltf: could not be written: {os.strerror(errno.EFBIG)}$"
    with pytest.raises(OSError, match=full), little_room():
        wh.Battle.load(with_a_model, device="cpu")
    with wh.Battle.load(with_a_model, device="cpu") as battle:
        scenario = battle.scenario
    with pytest.raises(wh.Error, match=f"^b-.*{full}"), little_room():
        write_scenario(Path("b.toml"), scenario, 1)


def test_with_no_temporary_folder_only_what_needs_one_fails(with_a_model, monkeypatch):
    def none():
        raise FileNotFoundError(errno.ENOENT, "No usable temporary directory found")

    monkeypatch.setattr(tempfile, "gettempdir", none)
    monkeypatch.setattr(stored_scenario, "_shelf", stored_scenario._shelf.__wrapped__)
    handles = [adapter.handle for adapter in adapters.list_adapters()]
    monkeypatch.setattr("wgpu.gpu.enumerate_adapters_sync", lambda: handles)
    assert len(adapters.list_adapters.__wrapped__()) == len(handles)
    with pytest.raises(
        wh.Error, match=r"models in a recording or a snapshot need a temporary folder: No usable.*TMPDIR"
    ):
        wh.Battle.load(with_a_model, device="cpu")


def test_info_counts_what_it_can_see_of_the_cache(cli, monkeypatch):
    def stat(path, stat=Path.stat, **options):
        if path.name == "private":
            raise PermissionError(errno.EACCES, "Permission denied")
        return stat(path, **options)

    Path("private").write_text("12345")
    monkeypatch.setenv("WARHERD_CACHE", ".")
    monkeypatch.setattr(Path, "stat", stat)
    assert json.loads(cli("info", "--json").out)["cache"]["bytes"] == len(SKIRMISH)
