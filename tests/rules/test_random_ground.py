"""On any ground, those who have a way find it. `random_ground.py` makes each map from its seed."""

import numpy as np
import pytest
from rules.random_ground import hunt, march

import warherd as wh


@pytest.fixture
def faults_on_maps(sized):
    def faults(fault_on):
        return [f"map {seed}: {fault}" for seed in range(sized(16, 300)) if (fault := fault_on(seed))]

    return faults


def fault_in_march(seed):
    staged = march(seed)
    herds = staged.to_dict()["herds"]
    with wh.Battle(staged, device="cpu") as battle:
        start, result, end = battle.soldiers(), battle.run(), battle.soldiers()
    for number, herd in enumerate(herds):
        men = start.herd == number
        radius = np.linalg.norm(start.position[men] - herd["at"], axis=1).max()
        if short := (np.linalg.norm(end.position[men] - herd["to"], axis=1) > radius + 1.5).sum():
            return f"{short} of {men.sum()} in {staged.herds[number]} ({herd['kind']}) do not arrive"
    return None if result.reason == "stalemate" else "they never come to rest"


def fault_in_hunt(seed):
    with wh.Battle(hunt(seed), device="cpu") as battle:
        result = battle.run()
    islanders = int("islander" in result.herds)
    if left := result.sides["blue"]["alive"] - islanders:
        return f"{left} who can be reached are left at the {result.reason}"
    return None if result.reason == ("stalemate" if islanders else "annihilation") else f"it ends by {result.reason}"


def test_friends_sent_to_goals_that_they_can_reach_all_arrive(faults_on_maps):
    faults = faults_on_maps(fault_in_march)
    assert not faults, "\n".join(faults)


def test_attackers_finish_every_enemy_whom_they_can_reach(faults_on_maps):
    faults = faults_on_maps(fault_in_hunt)
    assert not faults, "\n".join(faults)
