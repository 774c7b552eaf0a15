"""The frozen program still runs. As a script, this file runs it: a window needs a process of its own."""

import itertools
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import distributed
import typer
from characters.modelling import dummy
from compat import program_1
from lab.test_cluster import loopback_cluster
from viewer.desktop import virtual_display

import warherd as wh
from warherd._cli import build_app


def test_the_first_releases_program_runs(tmp_path):
    with virtual_display() as display:
        environment = os.environ | {"DISPLAY": display, "PYTHONPATH": os.pathsep.join(sys.path)}
        done = subprocess.run([sys.executable, __file__], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_every_public_name_and_flag_is_frozen_in_a_program():
    frozen = "".join(path.read_text() for path in Path(__file__).parent.glob("program_*.py"))
    assert [name for name in wh.__all__ if f"wh.{name}" not in frozen] == []
    for name, command in typer.main.get_command(build_app()).commands.items():
        assert f'"{name}' in frozen
        flags = [flag for parameter in command.params for flag in (*parameter.opts, *parameter.secondary_opts)]
        assert [flag for flag in flags if flag.startswith("-") and flag not in frozen] == []


@contextmanager
def closing_soon():
    polls = itertools.count()
    with mock.patch("glfw.window_should_close", lambda _: next(polls) > 3):
        yield
    assert next(polls) > 3


if __name__ == "__main__":
    program_1.write_files()
    dummy().save(Path("dummy.glb"))
    with loopback_cluster(1) as cluster, distributed.Client(cluster, set_as_default=False) as client:
        program_1.python_api(closing_soon, cluster.scheduler_address, client)
        program_1.commands(closing_soon, cluster.scheduler_address, "dummy.glb")
    if os.environ.get("WARHERD_ACCEPTANCE") == "1":
        program_1.long_commands()
