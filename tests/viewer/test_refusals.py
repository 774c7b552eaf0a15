import os
import subprocess
import sys

import pytest
from viewer.desktop import virtual_display

import warherd as wh


@pytest.fixture(autouse=True)
def no_display(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)


def test_with_no_display_it_points_to_render(cli):
    outcome = cli("view", "clash")
    assert outcome.status == 1
    assert "no display" in outcome.err
    assert "warherd render" in outcome.err


def test_a_display_that_refuses_points_to_render():
    with virtual_display() as display:
        command = [sys.executable, "-m", "warherd", "view", "clash"]
        outcome = subprocess.run(command, env=os.environ | {"DISPLAY": f"{display}.9"}, capture_output=True, text=True)
    assert outcome.returncode == 1
    assert "warherd render" in outcome.stderr
    assert "Traceback" not in outcome.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["clsh"], "did you mean 'clash'"),
        (["clash", "--size", "10x10"], "160x90"),
        (["clash", "--size", "big"], "1920x1080"),
        (["clash", "--seed", "-1"], "seed"),
        (["clash", "--quality", "hihg"], "did you mean 'high'"),
        (["clash", "--device", "cpuu"], "did you mean 'cpu'"),
        (["clash", "--play", "undaed"], "did you mean 'undead'"),
        (["clash", "--play", "red", "--general", "hadr"], "did you mean 'hard'"),
        (["clash", "--general", "hard"], "which side you `play`"),
        (["--play", "bleu"], "did you mean 'blue'"),
    ],
)
def test_bad_input_is_refused_before_a_window_opens(cli, arguments, cause):
    outcome = cli("view", *arguments)
    assert outcome.status == 2
    assert cause in outcome.err


def test_a_battle_that_has_begun_keeps_its_seed():
    with wh.Battle("clash", device="cpu") as battle, pytest.raises(wh.InputError, match="keeps its own"):
        wh.view(battle, seed=3)


def test_a_battle_that_has_begun_gains_no_general():
    with wh.Battle("clash", device="cpu") as battle, pytest.raises(wh.InputError, match="here they lead no side"):
        wh.view(battle, play="red")
