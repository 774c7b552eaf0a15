"""A killed process, a full disk and Ctrl-C."""

import signal
import subprocess
import sys

import pytest

import warherd as wh

EARLIER = b"an earlier file"
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL and a limit on the size of files")

KILLED = """
import os, signal, sys, warherd as wh
battle = wh.Battle.load(sys.argv[1], device="cpu")
battle.run(record=sys.argv[2], progress=lambda done, _: done == 250 and os.kill(os.getpid(), signal.SIGKILL))
"""
FULL = """
import resource, sys, warherd as wh
battle = wh.Battle.load(sys.argv[1], device="cpu")
sys.dont_write_bytecode = True  # it would be cut short too
resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))
for write in (battle.save, lambda path: battle.run(record=path)):
    try:
        write(sys.argv[2])
    except wh.Error as error:
        print(error)
"""


@pytest.fixture
def earlier(tmp_path):
    (tmp_path / "kept").write_bytes(EARLIER)
    return tmp_path / "kept"


@posix
def test_killed_in_mid_write(snapshot, earlier):
    assert subprocess.run([sys.executable, "-c", KILLED, snapshot, earlier]).returncode == -signal.SIGKILL
    assert earlier.read_bytes() == EARLIER
    assert next(earlier.parent.glob(".kept.*.part")).stat().st_size > 0


@posix
def test_a_full_disk(snapshot, earlier):
    finished = subprocess.run([sys.executable, "-c", FULL, snapshot, earlier], capture_output=True, text=True)
    assert (finished.stdout.count("kept: could not be written"), finished.stderr) == (2, "")
    assert earlier.read_bytes() == EARLIER and list(earlier.parent.iterdir()) == [earlier]


@pytest.mark.parametrize("tick", [0, 40, 95, 160])
def test_ctrl_c_leaves_a_valid_shorter_recording(snapshot, tmp_path, tick):
    with wh.Battle.load(snapshot, device="cpu") as battle:
        with pytest.raises(KeyboardInterrupt):
            battle.run(
                record=tmp_path / "a", progress=lambda done, _: done == tick and signal.raise_signal(signal.SIGINT)
            )
        assert battle.tick == max(tick, 95)
    with wh.Recording(tmp_path / "a") as recording:
        assert (recording.last_tick, recording.result.reason) == (tick, None)
        assert recording.verify(device="cpu").agrees
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_a_second_ctrl_c_gives_up_at_once(snapshot, earlier):
    with wh.Battle.load(snapshot, device="cpu") as battle, pytest.raises(KeyboardInterrupt):
        battle.run(record=earlier, progress=lambda *_: [signal.raise_signal(signal.SIGINT) for _ in range(2)])
    assert earlier.read_bytes() == EARLIER and list(earlier.parent.iterdir()) == [earlier]
