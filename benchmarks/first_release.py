"""The first release, installed beside this checkout, so that the two can take turns in one run."""

import io
import subprocess
import sys
import tarfile
import venv
from contextlib import contextmanager
from pathlib import Path

COMMIT = "7ef46db"
ROOT = Path(__file__).parents[1]

# Both trees have this class. Each line that the process reads asks for one round.
_TICKS = """
import sys
from warherd._lab.bench.timing import TimedBattle
timed = TimedBattle(sys.argv[1], int(sys.argv[2]), sys.argv[3])
timed.seconds_a_tick()
print(timed.ending.digest, flush=True)
for _ in sys.stdin:
    print(timed.seconds_a_tick(), flush=True)
"""


def python():
    """Its interpreter. The first call builds it from git history, with the versions that it was released with."""
    home = ROOT / ".first-release"
    interpreter = home / "venv" / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    if not (home / "installed").exists():
        print(f"installing {COMMIT} in {home.name}", flush=True)
        archive = subprocess.run(["git", "archive", COMMIT], cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout
        with tarfile.open(fileobj=io.BytesIO(archive)) as tree:
            tree.extractall(home, filter="data")
        venv.create(home / "venv", with_pip=True)
        subprocess.run(
            [interpreter, "-m", "pip", "install", "-q", "-c", "constraints.txt", "-e", "."], cwd=home, check=True
        )
        (home / "installed").touch()
    return interpreter


@contextmanager
def ticking(interpreter, scene, soldiers, device):
    """Yields the digest on which a round ends, and a function that times one."""
    command = [interpreter, "-c", _TICKS, scene, str(soldiers), device]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def seconds_a_tick():
            print(file=process.stdin, flush=True)
            return float(process.stdout.readline())

        yield process.stdout.readline().strip(), seconds_a_tick
