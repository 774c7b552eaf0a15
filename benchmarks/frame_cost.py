"""What dust, mud, light and weather add to a frame at `low`: python benchmarks/frame_cost.py [SHOT ...]

It is against the last commit that had none of them, which runs in a process of its own. Times are the processor's.
"""

import io
import os
import statistics
import subprocess
import sys
import tarfile
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from targets import ms, verdict

PLAIN_COMMIT = "e373384"
ROOT = Path(__file__).parents[1]
ROUNDS = 21
STORM = {"scene.time_of_day": 23, "scene.weather": "rain", "scene.ground": "sand"}  # sand raises the most dust
# A scenario, a tick, an eye and a target.
SHOTS = {
    "close": ("clash", 300, (-7, -150, 3), (0, -135, 1)),
    "medium": ("clash", 300, (-35, -190, 18), (0, -120, 0)),
    "overview": ("clash", 300, (-300, -110, 280), (0, 0, 0)),
    "charge": ("longbows", 480, (-10, -120, 6), (10, -60, 2)),
    "castle": ("siege", 1240, (-60, -70, 20), (-5, -20, 3)),
    "million": ("horde", 60, (-500, -900, 300), (0, 0, 0)),
}

# Each line that the process reads asks for one round.
_FRAMES = """
import ast, sys, time
import warherd as wh
from warherd._api.battle import fight_of
from warherd._gpu.adapters import adapter_for_drawing
from warherd._gpu.device import open_gpu
from warherd._render import Camera, Renderer
from warherd._scenario.scenario import compiled_of

(name, tick, eye, target), values = ast.literal_eval(sys.argv[1])
scenario = wh.Scenario.load(name).with_values(values)
with wh.Battle(scenario, device="cpu") as battle:
    battle.step(tick)
    frame = fight_of(battle).frame()
with Renderer(open_gpu(adapter_for_drawing("gpu")), compiled_of(scenario).scenery, (1280, 720), "low") as renderer:
    eye, target = ((x, y, z + float(renderer.ground.height(x, y))) for x, y, z in (eye, target))
    assert renderer.picture(frame, Camera(eye, target))[..., :3].std() > 4, "the picture is blank"
    for _ in sys.stdin:
        start = time.process_time()
        for _ in range(3):
            renderer.picture(frame, Camera(eye, target))
        print((time.process_time() - start) / 3, flush=True)
"""


@contextmanager
def drawing(tree, shot, values):
    """Yields a function that times a frame."""
    command = [sys.executable, "-c", _FRAMES, repr((shot, values))]
    environment = os.environ | {"PYTHONPATH": str(Path(tree, "src"))}
    with subprocess.Popen(
        command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:

        def seconds_a_frame():
            print(file=process.stdin, flush=True)
            return float(process.stdout.readline())

        seconds_a_frame()
        yield seconds_a_frame


def compare(name, plain):
    with ExitStack() as stack:
        cases = (plain, {}), (ROOT, {}), (ROOT, STORM)
        timers = [stack.enter_context(drawing(tree, SHOTS[name], values)) for tree, values in cases]
        rounds = [[timer() for timer in timers] for _ in range(ROUNDS)]
    for case, label, most in ((1, "the default scene", 1.15), (2, "night, rain and dust", 1.6)):
        working = ms({n: statistics.median(each[n] for each in rounds) for n in (case, 0)})
        verdict(
            f"{label} / plain, {name}", statistics.median(each[case] / each[0] for each in rounds), working, most=most
        )


if __name__ == "__main__":
    archive = subprocess.run(["git", "archive", PLAIN_COMMIT, "src"], cwd=ROOT, check=True, stdout=subprocess.PIPE)
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive.stdout)) as tree:
        tree.extractall(folder, filter="data")
        for shot in sys.argv[1:] or SHOTS:
            compare(shot, folder)
