"""MAgent2's battle_v4 through PettingZoo: 81 against 81, with observations and random actions.

It is a process of its own, since OMP_NUM_THREADS is read once. For each line on stdin it takes so many steps, and
prints the living agents' steps, the seconds and the CPU seconds.
"""

import sys
import time

import numpy as np
from magent2.environments import battle_v4

if __name__ == "__main__":
    env, rng = battle_v4.parallel_env(), np.random.default_rng(1)
    env.reset(seed=1)
    choices = env.action_space(env.agents[0]).n
    for line in sys.stdin:
        stepped, start, used = 0, time.perf_counter(), time.process_time()
        for _ in range(int(line)):
            if not env.agents:
                env.reset()
            stepped += len(env.agents)
            env.step(dict(zip(env.agents, rng.integers(choices, size=len(env.agents)).tolist(), strict=True)))
        print(stepped, time.perf_counter() - start, time.process_time() - used, flush=True)
