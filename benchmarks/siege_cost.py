"""What the built-in siege costs, and a breach in it: python benchmarks/siege_cost.py [cpu] [gpu]"""

import copy
import statistics
import sys
import time
from contextlib import ExitStack

from targets import ms, verdict

import warherd as wh
from warherd._battle.fight import Fight
from warherd._lab.bench.timing import TICKS, TimedBattle, take_turns

EVERY = 400  # ticks, between the moments that are timed
SIEGE = wh.Scenario.load("siege")


def moments():
    """Checkpoints from all through the battle, and one from half a second before its first breach."""
    found = []
    with Fight.begin(SIEGE, device="cpu") as battle:
        battle.step(EVERY // 2 - 1)
        while not battle.result:
            found.append(battle.checkpoint())
            battle.step(EVERY)
        broken_at = battle.arena.sections(0)["broken_at"]
    with Fight.begin(SIEGE, device="cpu") as battle:
        battle.step(int(broken_at[broken_at > 0].min()) - TICKS // 2)
        return found, battle.checkpoint()


def seconds_from(battle, checkpoint):
    pace = battle.arena.engine.pace
    battle.go_to(checkpoint)
    battle.arena.engine.pace = pace
    battle.step()
    start = time.perf_counter()
    battle.step(TICKS)
    return time.perf_counter() - start


def whole_battle(battle, checkpoints, device, rounds):
    with ExitStack() as stack:
        timers = {"siege": lambda: statistics.mean(seconds_from(battle, each) for each in checkpoints) / TICKS}
        for scene in ("melee", "marching", "mixed"):
            timed = TimedBattle(scene, len(battle.soldiers()), device)
            stack.enter_context(timed.battle)
            timers[scene] = timed.seconds_a_tick
        seconds = take_turns(timers, rounds)
    siege = seconds.pop("siege")
    others = ", ".join(f"{siege / each:.2f} times {scene}" for scene, each in seconds.items())
    verdict(f"siege / melee, {device}", siege / seconds["melee"], f"{ms({0: siege})}: {others}", most=2)


def breach(battle, falling, device, rounds):
    """Against the same second, in which the wall is whole again and so stands."""
    standing = copy.deepcopy(falling)
    standing.state.column("section.damage")[:] = 0

    def second(checkpoint, breaks):
        seconds = seconds_from(battle, checkpoint)
        if battle.arena.sections(0)["broken_at"].any() != breaks:
            raise RuntimeError("the wall did not do as it should")
        return seconds

    seconds = take_turns({0: lambda: second(falling, True), 1: lambda: second(standing, False)}, rounds)
    verdict(f"a breach, in ticks, {device}", TICKS * (seconds[0] / seconds[1] - 1), ms(seconds), most=5)


if __name__ == "__main__":
    checkpoints, falling = moments()
    for device in sys.argv[1:] or ("cpu", "gpu"):
        with Fight.begin(SIEGE, device=device) as battle:
            whole_battle(battle, checkpoints, device, 7 if device == "cpu" else 3)
            breach(battle, falling, device, 31 if device == "cpu" else 7)
