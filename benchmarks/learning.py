"""The vector environment against MAgent2's battle_v4 through PettingZoo: python benchmarks/learning.py

Both have 81 against 81, observe for every agent on both sides, and take random actions. Only the living count.
It needs the extra `peers`.
"""

import argparse
import importlib.util
import os
import statistics
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path
from unittest import mock

import numpy as np
from targets import verdict

import warherd as wh
import warherd.env
from warherd._engine.cores import usable_cores

ROUNDS, OUR_STEPS, PEER_STEPS = 11, 4, 500
APART = 4  # metres, on a field of 90: as in battle_v4, if one of its squares is 2 m


def duels():
    herds = [
        {"side": side, "kind": "swordsman", "count": 1, "at": [east * (6 + APART * rank), APART * (file - 4)]}
        for side, east in (("red", -1), ("blue", 1))
        for rank in range(9)
        for file in range(9)
    ]
    return wh.Scenario.from_dict({"field": {"size": [90, 90]}, "time_limit": 500, "herds": herds})


def ours(stack, threads, worlds):
    """Returns what takes a round, and gives its living agents' steps, its seconds and its CPU seconds."""
    rng, living = np.random.default_rng(1), []

    def at_random(observations, masks):
        living.append(np.count_nonzero(observations[..., envs.feature_names.index("present")]))
        return rng.integers(masks.shape[-1], size=masks.shape[:-1])

    envs = stack.enter_context(closing(warherd.env.vector_env(duels(), worlds, "red", opponent=at_random)))
    with mock.patch.dict(os.environ, WARHERD_THREADS=str(threads)):
        observations, info = envs.reset(seed=1)

    def take_round():
        nonlocal observations, info
        living.clear()
        start, used = time.perf_counter(), time.process_time()
        for _ in range(OUR_STEPS):
            observations, *_, info = envs.step(at_random(observations, info["action_mask"]))
        return sum(living), time.perf_counter() - start, time.process_time() - used

    return take_round


def peer(stack, threads):
    command = [sys.executable, Path(__file__).with_name("magent2_parallel.py")]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    process = stack.enter_context(
        subprocess.Popen(command, env=os.environ | {"OMP_NUM_THREADS": str(threads)}, **pipes)
    )

    def take_round():
        print(PEER_STEPS, file=process.stdin, flush=True)
        return tuple(map(float, process.stdout.readline().split()))

    return take_round


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--worlds", type=int, default=256)
    worlds = parser.parse_args().worlds
    if not importlib.util.find_spec("magent2"):
        sys.exit('MAgent2 needs `pip install ".[peers]"`')
    counts = sorted({1, usable_cores()})
    with ExitStack() as stack:
        cases = {("warherd", n): ours(stack, n, worlds) for n in counts} | {
            ("MAgent2", n): peer(stack, n) for n in counts
        }
        _, *rounds = ({case: take_round() for case, take_round in cases.items()} for _ in range(1 + ROUNDS))
    rates = {}
    for name, threads in cases:
        taken = [each[name, threads] for each in rounds]
        rates[name, threads] = statistics.median(steps / seconds for steps, seconds, _ in taken)
        by_cpu = statistics.median(steps / used for steps, _, used in taken)
        print(
            f"{name}, {threads} thread(s): {rates[name, threads]:,.0f} agent-steps a second, {by_cpu:,.0f} a CPU second"
        )
    mine, theirs = (max(rates[name, n] for n in counts) for name in ("warherd", "MAgent2"))
    verdict("vector environment / MAgent2's battle_v4", mine / theirs, f"{mine:,.0f} against {theirs:,.0f}", least=3)


if __name__ == "__main__":
    main()
