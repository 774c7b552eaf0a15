"""Printed commands on Windows. The POSIX ones are run through a real shell in `test_sweep`."""

import os
import subprocess
import sys

import pytest
import shellingham

from warherd._cli.parsing import typed_arguments
from warherd._cli.terminal import plain
from warherd._lab.notation import command

SETTINGS = {"herds.1.at": [1, -2], "herds.1.name": "old guard", "seed": 3}


@pytest.mark.parametrize(
    ("shell", "expected"),
    [
        ("cmd", r""" "C:\Ann's 5"%"&.toml" --set "herds.1.at=[1,-2]" --set "herds.1.name=""old guard""" + '"' * 3),
        ("pwsh", r""" 'C:\Ann''s 5%&.toml' --set 'herds.1.at=[1,-2]' --set 'herds.1.name="old guard"' """),
        (
            "powershell",
            r""" 'C:\Ann''s 5%&.toml' --set 'herds.1.at=[1,-2]' --set 'herds.1.name=\"old\u0020guard\"' """,
        ),
        ("bash", r""" 'C:\Ann'"'"'s 5%&.toml' --set 'herds.1.at=[1,-2]' --set 'herds.1.name="old guard"' """),
    ],
)
def test_a_command_is_quoted_for_the_shell_that_started_the_program(monkeypatch, shell, expected):
    monkeypatch.setattr(shellingham, "detect_shell", lambda: (shell, f"{shell}.exe"))
    monkeypatch.setattr(sys, "platform", "win32")
    line = command("render", r"C:\Ann's 5%&.toml", SETTINGS)
    assert line == f"warherd render {expected.strip()} --set seed=3"


def test_with_no_shell_it_is_quoted_for_cmd(monkeypatch):
    def none():
        raise shellingham.ShellDetectionFailure

    monkeypatch.setattr(shellingham, "detect_shell", none)
    monkeypatch.setattr(sys, "platform", "win32")
    assert command("run", r"wars\a.toml", {}, "a b\\") == r'warherd run wars\a.toml "a b\\"'


@pytest.mark.skipif(sys.platform != "linux", reason="needs a shell, and names that are any bytes")
@pytest.mark.parametrize("name", [b"caf\xe9 100%.toml", b"it's\t$a\\1.toml", "\u202a\u9a0e.toml".encode()])
def test_a_name_that_cannot_be_shown_still_reaches_the_command(name):
    line = plain(command("render", os.fsdecode(name), {})).replace("warherd render", "printf %s").encode()
    assert subprocess.check_output(["sh", "-c", line]) == name


def test_on_windows_only_wildcards_and_the_home_folder_are_expanded(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("battle1.toml", "battle[1].toml", "ford.recording"):
        (tmp_path / name).touch()
    plain_words = ["battle[1].toml", "$HOME.toml", "%HOME%.toml", "hide=*_Offhand"]
    monkeypatch.setattr(sys, "argv", ["warherd", *plain_words, "*.recording", "~/a.toml"])
    monkeypatch.setattr(sys, "platform", "win32")
    assert typed_arguments() == [*plain_words, "ford.recording", f"{tmp_path}/a.toml"]
