"""MAgent2's battle_v4 through its raw GridWorld, with no observations. Needs: pip install magent2==0.3.4

It is a process of its own, since OMP_NUM_THREADS is read once. For each line on stdin it prints agent-steps a second.
"""

import sys
import time

import magent2
import numpy as np
from magent2.environments.battle.battle import default_reward_args, get_config

DEPTH, STEPS = 32, 20


def agent_steps_a_second(agents):
    """Two blocks 32 deep, in contact, on as many fronts as make a square map. Actions are random, drawn beforehand."""
    side = int((agents * 1.2) ** 0.5) + 2 * DEPTH
    world = magent2.GridWorld(get_config(side, False, 1, **default_reward_args), map_size=side)
    world.reset()
    index = np.arange(agents // 2)
    front, within = np.divmod(index, DEPTH * (side - 4))
    for team, handle in enumerate(world.get_handles()):
        x = 2 + front * (2 * DEPTH + 4) + team * DEPTH + within % DEPTH
        world.add_agents(handle, method="custom", pos=np.column_stack([x, 2 + within // DEPTH, 0 * x]).tolist())
    choices = world.get_action_space(world.get_handles()[0])[0]
    actions = np.random.default_rng(1).integers(choices, size=(STEPS + 2, 2, agents // 2), dtype=np.int32)
    for step, by_team in enumerate(actions):
        if step == 2:
            start, stepped = time.perf_counter(), 0
        for handle, chosen in zip(world.get_handles(), by_team, strict=True):
            world.set_action(handle, chosen[: world.get_num(handle)])
        world.step()
        world.clear_dead()
        alive = sum(world.get_num(handle) for handle in world.get_handles())
        stepped = stepped + alive if step >= 2 else 0
    elapsed = time.perf_counter() - start
    if alive < 0.9 * agents:
        raise RuntimeError(f"only {alive} of {agents} agents live")
    return stepped / elapsed


if __name__ == "__main__":
    for line in sys.stdin:
        print(agent_steps_a_second(int(line)), flush=True)
