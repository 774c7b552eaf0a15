"""Every speed target, each as a ratio within this run: python benchmarks/targets.py [--device gpu] [NAME ...]"""

import argparse
import functools
import importlib.util
import itertools
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from unittest import mock

import atomics
import first_release
import read_backs
from fallen import Fallen
from textbook_frame import compare_frames
from textbook_tick import TextbookBattle

import warherd as wh
from warherd._battle.many import fight_many
from warherd._engine import cpu
from warherd._engine.cores import usable_cores
from warherd._gpu.adapters import adapter_for_drawing
from warherd._gpu.device import open_gpu
from warherd._lab.bench.scenes import stage
from warherd._lab.bench.timing import TimedBattle, take_turns
from warherd._scenario.scenario import compiled_of
from warherd._state.arrangement import world_bytes

ROUNDS = 11


def verdict(measure, value, working, *, least=None, most=None):
    met = value >= least if least else value <= most
    target = f"at least {least}" if least else f"at most {most}"
    print(f"{'met   ' if met else 'MISSED'} {measure}: {value:.2f} ({target}). {working}", flush=True)


def ms(seconds):
    return " against ".join(f"{each * 1e3:,.2f} ms" for each in seconds.values())


def compare(first, second, rounds=ROUNDS):
    with first.battle, second.battle:
        return take_turns({0: first.seconds_a_tick, 1: second.seconds_a_tick}, rounds)


def all_pairs(gpu):
    for soldiers, least, rounds in ((8192, 100, ROUNDS), (32_768, 400, 5)):
        ours = TimedBattle("engaged", soldiers, gpu)
        with ours.battle:
            seconds = take_turns({0: TextbookBattle(ours.battle).seconds_a_tick, 1: ours.seconds_a_tick}, rounds)
        verdict(f"all-pairs tick / ours at {soldiers:,}", seconds[0] / seconds[1], ms(seconds), least=least)


def magent2(_):
    if not importlib.util.find_spec("magent2"):
        print('not run: MAgent2 needs `pip install ".[peers]"`')
        return
    ours = TimedBattle("engaged", 100_000, "cpu")
    with ours.battle, ExitStack() as stack:

        def peer(threads):
            command = [sys.executable, Path(__file__).with_name("magent2_peer.py")]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            process = stack.enter_context(
                subprocess.Popen(command, env=os.environ | {"OMP_NUM_THREADS": str(threads)}, **pipes)
            )
            return lambda: print(100_000, file=process.stdin, flush=True) or float(process.stdout.readline())

        counts = sorted({1, 2, os.cpu_count() // 2 or 1, os.cpu_count()})
        rates = take_turns({0: lambda: 100_000 / ours.seconds_a_tick()} | {n: peer(n) for n in counts}, 9)
    best = max(counts, key=rates.get)
    working = f"{rates[0] / 1e6:.1f} against {rates[best] / 1e6:.1f} million steps a second, on its {best} thread(s)"
    verdict("CPU engine / MAgent2 at 100,000", rates[0] / rates[best], working, least=4)


def million(gpu):
    for device in ("cpu", gpu):
        seconds = compare(TimedBattle("engaged", 1_000_000, device), TimedBattle("engaged", 100_000, device), 5)
        verdict(
            f"cost per soldier, 1,000,000 / 100,000, {device}", seconds[0] / seconds[1] / 10, ms(seconds), most=1.25
        )


def wide_field(gpu):
    for device in ("cpu", gpu):
        seconds = compare(*(TimedBattle("engaged", 22_000, device, field=side) for side in (8000, 400)))
        verdict(f"8 km field / 400 m, {device}", seconds[0] / seconds[1], ms(seconds), most=1.5)


def every_rule(gpu):
    for device in ("cpu", gpu):
        seconds = compare(*(TimedBattle(scene, 100_000, device) for scene in ("combined", "melee")), 3)
        verdict(f"archers, terrain and morale / melee, {device}", seconds[0] / seconds[1], ms(seconds), most=2)


def own_rules(gpu):
    for device in ("cpu", gpu):
        rounds = ROUNDS if device == "cpu" else 3
        seconds = compare(*(TimedBattle(scene, 100_000, device) for scene in ("magic", "melee")), rounds)
        verdict(f"splash, auras and effects / melee, {device}", seconds[0] / seconds[1], ms(seconds), most=2)
        seconds = compare(*(TimedBattle("magic", soldiers, device) for soldiers in (1_000_000, 100_000)), rounds)
        verdict(f"the same, 1,000,000 / 100,000, {device}", seconds[0] / seconds[1], ms(seconds), most=12)


def idle(gpu):
    for device in ("cpu", gpu):
        cases = {
            "90% dead": Fallen(100_000, device),
            "90% holding far off": TimedBattle("reserves", 100_000, device),
            "all fighting": TimedBattle("mixed", 100_000, device),
        }
        with ExitStack() as stack:
            timers = {name: each.seconds_a_tick for name, each in cases.items()}
            for each in cases.values():
                stack.enter_context(each.battle)
            seconds = take_turns(timers, ROUNDS if device == "cpu" else 5)
        fighting = seconds.pop("all fighting")
        for name, time_taken in seconds.items():
            working = ms({0: time_taken, 1: fighting})
            verdict(f"{name} / all fighting, {device}", time_taken / fighting, working, most=0.25)


def vectors(_):
    """What the stages of vectors gain over the same kernels run man by man."""
    for scene in ("marching", "engaged", "mixed", "combined"):
        timed = TimedBattle(scene, 100_000, "cpu")

        def man_by_man(timed=timed):
            with mock.patch.object(cpu, "repays_vectors", return_value=False):
                return timed.seconds_a_tick()

        with timed.battle:
            seconds = take_turns({0: man_by_man, 1: timed.seconds_a_tick}, ROUNDS)
        verdict(f"man by man / in vectors, {scene} at 100,000", seconds[0] / seconds[1], ms(seconds), least=1)


def waits(gpu):
    for name, battles in read_backs.sweeps().items():
        verdict(f"read-backs, {name}", read_backs.read_backs(battles, gpu)[0], "", most=read_backs.MOST)


def contention(gpu):
    """In the shape for hardware, whatever the adapter."""
    for scene in ("marching", "engaged", "mixed", "combined"):
        most, _ = atomics.in_scene(scene, 1_000_000, gpu)["changes"]
        measure = f"soldiers to an atomic on the busiest word, {scene} at 1,000,000"
        verdict(measure, 1_000_000 / most, f"{most:,} in one tick", least=atomics.SOLDIERS_TO_AN_ATOMIC)


def crowded_cores(_):
    for scene, soldiers in (("engaged", 100_000), ("mixed", 300_000)):
        timed = TimedBattle(scene, soldiers, "cpu")

        def tick_on(threads, timed=timed):
            with mock.patch.dict(os.environ, WARHERD_THREADS=str(threads)):
                return timed.seconds_a_tick()

        counts = 16 * usable_cores(), usable_cores()
        with timed.battle:
            seconds = take_turns({count: functools.partial(tick_on, count) for count in counts}, ROUNDS)
        measure = f"{counts[0]} threads / {counts[1]}, {scene} at {soldiers:,}"
        verdict(measure, seconds[counts[0]] / seconds[counts[1]], ms(seconds), most=1.5)


def worlds(gpu):
    """Whole sweeps, set-up and results included, against the opening of one large battle of the same men."""
    herds = [{"side": side, "kind": "swordsman", "count": 50, "at": [x, 0]} for side, x in (("red", -8), ("blue", 8))]
    small = wh.Scenario.from_dict({"herds": herds})
    for device in ("cpu", gpu):

        def swept(device=device):
            start = time.perf_counter()
            ticks = sum(
                result.ticks for _, result in fight_many([(small, seed) for seed in range(1000)], device=device)
            )
            return (time.perf_counter() - start) / (100 * ticks)

        large = TimedBattle("engaged", 100_000, device)
        with large.battle:
            cost = take_turns(
                {0: swept, 1: lambda large=large: large.seconds_a_tick() / 100_000}, 3 if device == "cpu" else 1
            )
        working = f"{cost[0] * 1e9:.0f} against {cost[1] * 1e9:.0f} ns a soldier and tick"
        verdict(f"1,000 battles of 100 / one of 100,000, {device}", cost[0] / cost[1], working, most=2)


def frames(gpu):
    seconds = compare_frames(open_gpu(adapter_for_drawing(gpu)))
    for measure, cases, target in (
        ("textbook frame / ours at 8,192", [("textbook", 8192), ("ours", 8192)], {"least": 6}),
        ("frame of 1,000,000 / 100,000", [("ours", 1_000_000), ("ours", 100_000)], {"most": 3}),
        ("frame of 1,000,000 / textbook 8,192", [("ours", 1_000_000), ("textbook", 8192)], {"most": 1}),
    ):
        verdict(measure, seconds[cases[0]] / seconds[cases[1]], ms({case: seconds[case] for case in cases}), **target)


def bytes_a_soldier(scenario):
    plan = compiled_of(scenario).plan
    return sum(world_bytes(plan).values()) / plan.soldiers


def memory(gpu):
    herds = [
        {"side": side, "kind": "archer", "count": 50_000, "at": [x, 0]} for side, x in (("red", -200), ("blue", 200))
    ]
    largest = stage("combined", 10_000_000)
    for name, scenario in (
        ("melee at 100,000", stage("engaged", 100_000)),
        ("a quarter archers at 10,000,000", largest),
        ("all archers at 100,000", wh.Scenario.from_dict({"herds": herds})),
    ):
        verdict(f"bytes a soldier, {name}", bytes_a_soldier(scenario), "", most=128)
    digests = set()
    for device in ("cpu", gpu):
        with wh.Battle(largest, device=device) as battle:
            battle.step(2)  # each takes a minute on llvmpipe
            digests.add(battle.digest())
            print(f"met    10,000,000 stepped to tick {battle.tick}, {device}", flush=True)
    if len(digests) != 1:
        raise RuntimeError("the engines disagree at 10,000,000")


def command_seconds(python, *arguments, **environment):
    start = time.perf_counter()
    subprocess.run([python, "-m", "warherd", *arguments], check=True, capture_output=True, env=os.environ | environment)
    return time.perf_counter() - start


def start_up(gpu):
    seconds = functools.partial(command_seconds, sys.executable)
    verdict("--help, seconds", take_turns({0: lambda: seconds("--help")}, ROUNDS)[0], "", most=0.3)
    for device in ("cpu", gpu):
        with tempfile.TemporaryDirectory() as cache:

            def first_tick(device=device, cache=cache):
                arguments = "run", "clash", "--ticks", "1", "--device", device
                return seconds(*arguments, WARHERD_CACHE=cache, MESA_SHADER_CACHE_DIR=cache)

            verdict(f"first tick, cold, {device}, seconds", first_tick(), "", most=45)
            verdict(f"first tick, warm, {device}, seconds", take_turns({0: first_tick}, ROUNDS)[0], "", most=2)


def release_start(_):
    pythons = {0: first_release.python(), 1: sys.executable}
    with tempfile.TemporaryDirectory() as caches:

        def first_tick(which, *, cold):
            cache = Path(caches, str(which))
            if cold:
                shutil.rmtree(cache, ignore_errors=True)
            arguments = "run", "bridge", "--ticks", "1", "--device", "cpu"
            return command_seconds(pythons[which], *arguments, WARHERD_CACHE=str(cache))

        for cold, least, rounds in ((True, 4, 3), (False, 1, ROUNDS)):
            seconds = take_turns({which: functools.partial(first_tick, which, cold=cold) for which in pythons}, rounds)
            measure = f"first tick of bridge, {'cold' if cold else 'warm'}, first release / now"
            verdict(measure, seconds[0] / seconds[1], ms(seconds), least=least)


def release_ticks(gpu):
    for device, scene in itertools.product(("cpu", gpu), ("marching", "engaged", "mixed", "combined")):
        with ExitStack() as stack:
            pythons = sys.executable, first_release.python()
            (_, now), (_, then) = both = [
                stack.enter_context(first_release.ticking(python, scene, 100_000, device)) for python in pythons
            ]
            # Each round is set against its neighbour, since the machine's load drifts by more than the margin.
            rounds = [(then(), now()) for _ in range(3 * ROUNDS if device == "cpu" else ROUNDS)]
        ratio = statistics.median(theirs / ours for theirs, ours in rounds)
        working = ms(dict(enumerate(map(statistics.median, zip(*rounds, strict=True)))))
        working += ", the same battle" if both[0][0] == both[1][0] else ", under other rules"
        least = 0.8 if scene == "combined" else (2 if device == "cpu" else 1.25)
        verdict(f"first release's tick / ours, {scene} at 100,000, {device}", ratio, working, least=least)


MEASURES = {
    each.__name__: each
    for each in (
        all_pairs,
        magent2,
        million,
        wide_field,
        every_rule,
        own_rules,
        idle,
        vectors,
        waits,
        contention,
        crowded_cores,
        worlds,
        frames,
        memory,
        start_up,
        release_start,
        release_ticks,
    )
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=", ".join(MEASURES))
    parser.add_argument("--device", default="gpu")
    options = parser.parse_args()
    print(f"{os.cpu_count()} cores; gpu is {adapter_for_drawing(options.device).label}", flush=True)
    for name in options.names or MEASURES:
        MEASURES[name](options.device)
