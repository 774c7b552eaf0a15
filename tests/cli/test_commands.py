import csv
import json
import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

import warherd as wh
from warherd._scenario.catalogue import built_in_scenarios

HOSTILE = r"""
[[herds]]
name = "=1+1"
side = "[bold]$\\frac{\u001b[31m<b>"
kind = "swordsman"
count = 30
at = [-5, 0]

[[herds]]
side = "@blue"
kind = "zombie"
count = 10
at = [5, 0]
"""


def test_run_prints_one_json_object(cli):
    outcome = cli(
        "run", "clash", "--ticks", 7, "--seed", 5, "--set", "herds.red-1.count=9", "--device", "cpu", "--json"
    )
    result = json.loads(outcome.out)
    assert [result[key] for key in ("winner", "reason", "ticks", "seconds", "seed")] == [None, None, 7, 0.35, 5]
    assert result["device"] == {"engine": "cpu", "adapter": None}
    zeros = dict.fromkeys(("dead", "fled", "waiting", "raised", "friendly_fire", "healed"), 0)
    assert result["sides"]["red"] == {"start": 3593, "alive": 3593} | zeros


def test_users_text_stays_text(cli, tmp_path):
    (tmp_path / "a.toml").write_text(HOSTILE)
    outcome = cli("run", tmp_path / "a.toml", "--csv", tmp_path / "a.csv", "--plot", tmp_path / "a.png")
    assert outcome.status == 0
    assert "\x1b" not in outcome.out
    assert outcome.out.count(r"[bold]$\frac{\x1b[31m<b>") == 2
    with (tmp_path / "a.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert [(row["herd"], row["alive"]) for row in (rows[0], rows[1], rows[-1])] == [
        ("'=1+1", "30"),
        ("'@blue-1", "10"),
        ("'@blue-1", "0"),
    ]
    assert (np.asarray(Image.open(tmp_path / "a.png"))[..., :3] == (0xC0, 0x39, 0x2B)).all(axis=2).sum() > 1000
    with wh.Battle(tmp_path / "a.toml") as battle:
        assert "<b>" not in battle.run()._repr_html_()


def test_new_lists_the_built_ins(cli):
    listing = cli("new").out
    assert all(
        name in listing for name in ("clash", "pass", "longbows", "encirclement", "bridge", "three-armies", "horde")
    )
    assert all(name in listing for name in ("outbreak", "king-of-the-hill", "regicide", "hero", "million"))


@pytest.mark.parametrize("name", built_in_scenarios())
def test_new_writes_a_commented_copy_and_never_overwrites(name, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli("new", name).status == 0
    written = tmp_path / f"{name}.toml"
    assert written.read_text().startswith("# ")
    assert wh.Scenario.load(written).herds
    written.write_text("mine")
    assert cli("new", name).status == 2
    assert written.read_text() == "mine"


def test_info_names_the_adapters(cli):
    assert {"Vulkan", "OpenGL"} <= {adapter["backend"] for adapter in json.loads(cli("info", "--json").out)["adapters"]}
    assert "Cache: " in cli("info").out


def test_bench_times_every_pass_and_checks_its_work(cli):
    arguments = "--soldiers", 2048, "--rounds", 1, "--scene", "combined", "--scene", "mixed", "--frames", "--json"
    rows = json.loads(cli("bench", *arguments).out)["results"]
    assert [(row["scene"], row["device"]["engine"]) for row in rows] == [
        (s, e) for s in ("combined", "mixed") for e in ("cpu", "gpu")
    ]
    assert rows[0]["digest"] == rows[1]["digest"] != rows[2]["digest"]
    assert all({"act", "scout", "scan"} <= {each["name"] for each in row["passes"]} for row in rows)
    assert all(row["frame"]["seconds"] > 0 for row in rows)
    assert "ms/tick" in cli("bench", "--soldiers", 128, "--rounds", 1, "--device", "cpu").out


def command(*arguments, **environment):
    line = [sys.executable, "-m", "warherd", *arguments]
    return subprocess.run(line, capture_output=True, text=True, env=os.environ | environment, check=False)


def test_without_a_driver_run_works_and_pictures_say_what_to_install(tmp_path):
    nothing = str(tmp_path / "none.json")
    hidden = dict.fromkeys(("VK_ICD_FILENAMES", "VK_DRIVER_FILES", "__EGL_VENDOR_LIBRARY_FILENAMES"), nothing)
    assert json.loads(command("run", "clash", "--ticks", "2", "--json", **hidden).stdout)["device"]["engine"] == "cpu"
    for arguments in (["render", "clash", "-o", str(tmp_path / "a.png")], ["run", "clash", "--device", "gpu"]):
        refused = command(*arguments, **hidden)
        assert refused.returncode == 1
        assert "apt-get install mesa-vulkan-drivers" in refused.stderr
        assert "Traceback" not in refused.stderr


def test_help_loads_nothing_heavy():
    loaded = command("--help", PYTHONPROFILEIMPORTTIME="1").stderr
    assert "typer" in loaded
    assert not [name for name in ("numpy", "llvmlite", "wgpu", "pydantic", "matplotlib") if f" {name}\n" in loaded]
