"""Slips that people make, at the prompt and in Python."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from staging import herd, scenario

import warherd as wh
from warherd._scenario.scenario import compiled_of

DUEL = """
[[herds]]
name = "a"
side = "red"
kind = "swordsman"
count = 2
at = [-3, 0]

[[herds]]
side = "blue"
kind = "zombie"
count = 2
at = [3, 0]
"""
WARHERD = [sys.executable, "-m", "warherd"]
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell and signals")


@pytest.fixture(autouse=True)
def duel(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("duel.toml").write_text(DUEL)
    Path("a.recording").write_bytes(b"PK\x03\x04" + bytes(40))
    with wh.Battle("duel.toml", device="cpu") as battle:
        yield battle


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("run a.recording", "is a recording"),
        ("run duel.toml --set herds.a.count=0x" + "f" * 5000, "a number that large"),
        ("run duel.toml --set herds.a.side=\udce7", "valid Unicode"),
        ("run duel.toml --record b --set kinds.zombie.model.clips.run=Wlak", "kinds.zombie.model: "),
        ("sweep duel.toml -o a.xlsx", "is a .csv file"),
        ("demo -o a.png", "an .mp4 or a .gif"),
        ("new -o a.toml", "name the scenario"),
        ("bench --soldiers 99999999999", "must be at most 10,000,000"),
        ("bake zombie -o a.png --height 60", "0.1 to 50"),
    ],
    ids=lambda text: text[:40].encode(errors="replace").decode(),
)
def test_a_command_names_the_cause(cli, line, cause):
    outcome = cli(*line.split())
    assert outcome.status == 2 and cause in outcome.err


@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        (lambda _: wh.Scenario("duel.toml"), "Scenario.load"),
        (lambda _: wh.Scenario.load({}), "not dict"),
        (lambda _: wh.Scenario.load("duel.toml", values=["seed=2"]), "not list"),
        (lambda _: wh.Scenario.from_dict({}, folder=None), "not NoneType"),
        (lambda _: wh.Battle("duel.toml", seed=10**5000), "a number that large"),
        (lambda _: wh.Battle.load(None), "not NoneType"),
        (lambda _: wh.render("duel.toml", None), "not NoneType"),
        (lambda _: wh.render("duel.toml", "a.png", progress=1), "progress must be a function"),
        (lambda _: wh.render("duel.toml", "a.png", quality=[1]), "unknown quality"),
        (lambda _: wh.sweep("duel.toml", report=True), "not bool"),
        (lambda _: wh.sweep("duel.toml", progress=True), "progress must be a function"),
        (lambda battle: battle.run(progress=True), "progress must be a function"),
        (lambda battle: battle.save("a\0b"), "NUL"),
        (lambda battle: battle.soldiers().angle_index((0, 0, 1), directions=10**30), "directions"),
    ],
)
def test_python_raises_an_input_error(duel, slip, cause):
    with pytest.raises(wh.InputError, match=cause):
        slip(duel)


def test_a_closed_battle_still_knows_its_tick(duel):
    duel.step(3)
    duel.close()
    assert (duel.tick, duel.seconds) == (3, 0.15)
    with pytest.raises(wh.Error, match="closed"):
        duel.step(0)


def test_a_loaded_stat_sheet_is_not_silently_kept():
    Path("a.csv").write_text("name,health\nzombie,10\n")
    with pytest.raises(wh.InputError, match="already merged"):
        wh.Scenario.load("duel.toml", values={"kinds_file": "a.csv"}).with_values({"kinds_file": "b.csv"})


def test_false_takes_away_what_a_base_gives():
    kinds = {"steady": {"base": "archer", "morale": False, "ranged": False}}
    (kind,) = compiled_of(scenario(herd("red", "steady", 1, (0, 0)), kinds=kinds)).plan.kinds
    assert (kind.stats.morale, kind.stats.ranged, kind.stats.health) == (None, None, 80)


@pytest.mark.parametrize("idle", ["kinds.giant.health", "herds.a.count"])
def test_varying_what_changes_nothing_is_warned_of(idle):
    with pytest.warns(wh.BattleWarning, match="all give the same battles") as heard:
        wh.sweep("duel.toml", seeds=1, vary={idle: [1, 2], "herds.1.count": [3, 4]}, device="cpu")
    assert [idle in str(each.message) for each in heard] == [True]


def test_a_file_that_was_begun_and_never_unwound_is_removed_at_exit():
    program = "from warherd._support.files import replacing; import gc; gc.held = block = replacing('b.txt'); "
    program += "block.__enter__().write_text('half'); block.cycle = block; gc.freeze()"
    subprocess.run([sys.executable, "-c", program], check=True)
    assert not any(Path().glob(".b.*"))


@posix
def test_an_odd_shell_is_no_matter():
    name = os.fsdecode(b"caf\xe9.toml")
    Path(name).write_text(DUEL)
    command = ["sh", "-c", '"$@" >&-', "sh", *WARHERD, "run", name, "--plot", "a.png", "--device", "cpu"]
    done = subprocess.run(command, env=os.environ | {"MPLBACKEND": "nowhere"}, capture_output=True, text=True)
    assert done.returncode == 0 and Path("a.png").exists(), done.stderr


@posix
@pytest.mark.parametrize(("start", "ends_by"), [("--default-signal=HUP", "SIGHUP"), ("--ignore-signal=HUP", "SIGTERM")])
def test_a_terminated_command_leaves_no_half_written_file(start, ends_by):
    """A hang-up ends it too, unless it was started as by `nohup`."""
    before, arguments = set(Path().iterdir()), ["run", "pass", "--record", "b.recording", "--device", "cpu"]
    with subprocess.Popen(["env", start, *WARHERD, *arguments]) as process:
        while not any(Path().glob(".b.*")) and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(signal.SIGHUP)
        if ends_by == "SIGTERM":
            process.terminate()
    assert (process.returncode, set(Path().iterdir())) == (128 + signal.Signals[ends_by], before)
