"""The frozen program still runs. As a script, this file runs it: a window needs a process of its own."""

import itertools
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import distributed
import miniaudio
from characters.modelling import dummy
from compat import program_1, program_2, surface
from lab.test_cluster import loopback_cluster
from viewer.desktop import virtual_display
from viewer.stand_in_device import StandInDevice


def test_the_first_releases_program_runs(tmp_path):
    with virtual_display() as display:
        environment = os.environ | {"DISPLAY": display, "PYTHONPATH": os.pathsep.join(sys.path)}
        done = subprocess.run([sys.executable, __file__], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_second_releases_program_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    program_2.main()


@contextmanager
def closing_soon():
    polls = itertools.count()
    with mock.patch("glfw.window_should_close", lambda _: next(polls) > 3):
        yield
    assert next(polls) > 3


def noting_flags(run, used):
    def warherd(line, *arguments, **options):
        command, *words = line.split()
        used.update([command, *(f"{command} {word}" for word in words)])
        return run(line, *arguments, **options)

    return warherd


if __name__ == "__main__":
    used, run = set(), program_1.warherd
    program_1.warherd = noting_flags(run, used)
    miniaudio.PlaybackDevice = StandInDevice
    program_1.write_files()
    dummy().save(Path("dummy.glb"))
    with loopback_cluster(1) as cluster, distributed.Client(cluster, set_as_default=False) as client:
        program_1.python_api(closing_soon, cluster.scheduler_address, client)
        program_1.commands(closing_soon, cluster.scheduler_address, "dummy.glb")
    program_2.commands("dummy.glb")
    program_2.films()
    program_2.playing(closing_soon)
    # These take minutes, so but for acceptance only their flags are noted.
    program_1.warherd = noting_flags(run if os.environ.get("WARHERD_ACCEPTANCE") == "1" else mock.MagicMock(), used)
    program_1.long_commands()
    program_2.long_commands()
    unused = [flag for flag, _ in surface.flags() if flag not in used]
    assert not unused, f"no frozen program uses {unused}"
