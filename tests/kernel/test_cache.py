"""The cache of machine code, as other processes, other users and failing disks leave it."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from kernel import running
from llvmlite import binding

import warherd as wh
from warherd._kernel import machine_code


@pytest.fixture
def add(tmp_path, monkeypatch):
    """`add(n)` gives 1 + n from compiled code, and whether that had to be compiled."""
    monkeypatch.setenv("WARHERD_CACHE", str(tmp_path / "cache"))
    compiled, original = [], machine_code._compile
    monkeypatch.setattr(machine_code, "_compile", lambda *given: compiled.append(1) or original(*given))

    def run(number):
        compiled.clear()
        module = running.module_of(tmp_path, f"@kernel\ndef start(n: int) -> None:\n    results[n] += {number}\n")
        found = running.run("cpu", module.start, running.target_of(module), {"results": [1]}, 1)
        return found["results"][0], bool(compiled)

    return run


def files(tmp_path):
    return sorted(path for path in (tmp_path / "cache").rglob("*") if path.is_file())


def test_it_goes_by_content_and_by_processor(add, monkeypatch):
    assert [add(2), add(2), add(3), add(2)] == [(3, True), (3, False), (4, True), (3, False)]
    monkeypatch.setattr(binding, "get_host_cpu_name", lambda: "")
    assert add(2) == (3, True)


@pytest.mark.parametrize(
    "damage", [lambda old: b"", lambda old: old[:-9], lambda old: old[:-40] + bytes(np.arange(40, dtype="u1"))]
)
def test_damaged_code_is_made_again(add, tmp_path, damage):
    add(2)
    (file,) = files(tmp_path)
    file.write_bytes(damage(file.read_bytes()))
    assert [add(2), add(2)] == [(3, True), (3, False)]


def test_whole_code_under_another_name_is_not_run(add, tmp_path):
    add(2), add(3)
    first, second = files(tmp_path)
    contents = first.read_bytes(), second.read_bytes()
    first.write_bytes(contents[1]), second.write_bytes(contents[0])
    assert [add(2), add(3)] == [(3, True), (4, True)]


def test_a_read_only_cache_is_read_and_what_it_lacks_costs_a_warning(add, tmp_path, monkeypatch):
    add(2)

    def refuse(*_, **__):  # modes do not stop root
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(Path, "write_bytes", refuse)
    assert add(2) == (3, False)
    with pytest.warns(wh.BattleWarning, match="compiled code cannot be kept in .*: Permission denied"):
        assert add(3) == (4, True)
    assert len(files(tmp_path)) == 1


def test_a_file_or_a_folder_in_its_way_costs_only_a_warning(add, tmp_path, monkeypatch):
    add(2)
    (file,) = files(tmp_path)
    file.unlink(), file.mkdir()
    with pytest.warns(wh.BattleWarning, match="cannot be kept"):
        assert add(2) == (3, True)
    assert files(tmp_path) == []
    monkeypatch.setenv("WARHERD_CACHE", __file__)
    with pytest.warns(wh.BattleWarning, match="cannot be kept"):
        assert add(2) == (3, True)


def test_processes_that_share_an_empty_cache_agree(long_check, tmp_path, own_mix):
    command = [sys.executable, "-m", "warherd", "run", "bridge", "--ticks", "3", "--device", "cpu", "--json"]
    environment = os.environ | {"WARHERD_CACHE": str(tmp_path / "cache")}
    racers = [subprocess.Popen(command, env=environment, text=True, stdout=-1, stderr=-1) for _ in range(2)]
    outputs = [racer.communicate() for racer in racers]
    later = subprocess.run(command, env=environment, text=True, capture_output=True, check=True)
    assert [out for out, _ in outputs] == [later.stdout] * 2
    assert "Compiling" in outputs[0][1] + outputs[1][1] and later.stderr == ""
    assert {file.suffix for file in files(tmp_path)} == {".code"}
