"""Who is an agent and until when, what it earns, and what is kept."""

import numpy as np
import pytest
from staging import herd, scenario

import warherd as wh
from warherd.env import parallel_env, single_env, vector_env

KINDS = {
    "hero": {"damage": 100, "health": 1000, "speed": 4},
    "dummy": {"damage": 0, "speed": 0},
    "ghoul": {"base": "hero", "raises": {"kind": "zombie", "delay": 0.5}},
    "coward": {"damage": 0, "speed": 8, "morale": 10},
}


def staged(*herds, **keys):
    return scenario(*herds, **{"kinds": KINDS, "field": {"size": [40, 40]}, "time_limit": 30} | keys)


def duel(**keys):
    return staged(herd("red", "swordsman", 6, (-5, 0)), herd("blue", "zombie", 5, (5, 0)), **keys)


def play(env, action="carry_on", seed=1):
    """For each agent: its last second, its summed reward, and how its last step ended."""
    env.reset(seed=seed)
    earned, last = dict.fromkeys(env.agents, 0.0), {}
    while env.agents:
        _, rewards, terminated, truncated, infos = env.step(dict.fromkeys(env.agents, env.action_names.index(action)))
        for agent, reward in rewards.items():
            earned[agent] += reward
            ending = "terminated" if terminated[agent] else "truncated" if truncated[agent] else None
            last[agent] = {"seconds": env.herds().seconds[0], "earned": earned[agent], "ending": ending} | infos[agent]
    return last


@pytest.mark.parametrize("opponent", [None, "easy"])
def test_with_no_orders_it_is_the_battle_of_that_seed(opponent):
    env = parallel_env(duel(sides={"red": {"general": "hard"}}), ["RED"], opponent=opponent)
    with wh.Battle(duel(sides={"blue": {"general": opponent or False}}), seed=9) as battle:
        assert play(env, seed=9)["red-1"]["result"] == battle.run()


def test_the_reward_is_the_shares_lost_and_the_outcome():
    env = parallel_env(duel())
    last, left = play(env), env.herds()
    assert last["red-1"]["won"] and not last["blue-1"]["won"] and 0 < left.health[0] < 600
    assert last["red-1"]["earned"] == pytest.approx(1 - (1 - left.health[0] / 600) + 1)
    assert last["blue-1"]["earned"] == pytest.approx(-last["red-1"]["earned"])


def test_the_reward_can_be_replaced():
    def kills(step):
        return (step.before.alive - step.after.alive)[:, ~step.ours].sum(axis=1) + 10 * step.outcome

    assert play(parallel_env(duel(), ["red"], reward=kills))["red-1"]["earned"] == 15
    each = play(parallel_env(duel(), reward=lambda step: step.after.alive - step.before.alive))
    assert each["blue-1"]["earned"] == -5


def test_the_time_limit_truncates_and_a_stalemate_terminates():
    for limit, ending in ((3.2, "truncated"), (100, "terminated")):
        last = play(parallel_env(duel(time_limit=limit), step_seconds=2), "hold")["red-1"]
        assert (last["ending"], last["earned"], last["won"]) == (ending, 0, False)
        assert last["seconds"] == min(limit, 60)


def test_a_reinforcement_is_an_agent_that_waits():
    herds = herd("red", "dummy", 1, (0, 0)), herd("red", "hero", 2, (-9, 0), arrives=6), herd("blue", "hero", 1, (3, 0))
    last = play(parallel_env(staged(*herds), ["red"]))
    assert last["red-1"]["ending"] == "terminated" and last["red-1"]["seconds"] < 6
    assert last["red-1"]["earned"] == pytest.approx(-1 / 3)
    assert last["red-2"]["won"]


def test_one_who_comes_and_falls_within_a_step_is_gone():
    herds = herd("red", "dummy", 1, (-18, 18)), herd("red", "dummy", 1, (1, 0), arrives=1)
    last = play(parallel_env(staged(*herds, herd("blue", "hero", 1, (2, 0), order="hold")), ["red"], step_seconds=5))
    assert (last["red-2"]["seconds"], last["red-2"]["earned"]) == (5, -0.5)


def test_the_raised_are_an_agent_that_takes_orders():
    env = parallel_env(staged(herd("red", "ghoul", 1, (0, 0)), herd("blue", "dummy", 9, (4, 0))), ["red"])
    _, risen = env.possible_agents
    assert play(env, "attack")[risen]["won"]
    env.reset(seed=1)
    for _ in range(8):
        env.step({"red-1": 0, risen: env.action_names.index("hold")})
    assert env.herds()[-1].alive > 0 and env.herds()[-1].order == "hold"


def test_a_herd_that_routs_takes_no_orders_and_is_gone_once_it_has_fled():
    herds = herd("red", "coward", 4, (-10, 0), order="hold"), herd("red", "dummy", 1, (18, 18))
    env = parallel_env(staged(*herds, herd("blue", "hero", 1, (-7, 0))), ["red"])
    env.reset(seed=1)
    routed = False
    while "red-1" in env.agents:
        observations, *_, infos = env.step(dict.fromkeys(env.agents, 0))
        if observations["red-1"][env.feature_names.index("routing")]:
            routed = True
            assert infos["red-1"]["action_mask"].sum() == 1
    assert routed and env.agents == ["red-2"] and play(env)["red-2"]["result"].herds["red-1"]["fled"] > 0


def test_the_last_agent_learns_how_its_allies_fared():
    herds = herd("red", "dummy", 1, (0, 0)), herd("blue", "hero", 1, (2, 0)), herd("green", "hero", 3, (-18, 0))
    env = parallel_env(staged(*herds, sides={"green": {"team": "red"}}), ["red"])
    observations, _ = env.reset(seed=1)
    assert observations["red-1"][
        [env.feature_names.index(f"{n}.present") for n in ("friend_1", "enemy_2")]
    ].tolist() == [1, 0]
    last = play(env)["red-1"]
    assert last["won"] and last["earned"] > 1


@pytest.mark.parametrize("when", [{"side": "red", "inside": {"circle": [-10, 10, 2]}}, {"herd": "king", "dead": True}])
def test_the_action_objective_goes_for_it(when):
    herds = (
        herd("red", "hero", 1, (0, 0)),
        herd("blue", "dummy", 20, (9, 0)),
        herd("blue", "dummy", 1, (0, -15), name="king"),
    )
    env = parallel_env(staged(*herds, objectives=[{"side": "red", "when": when}]), ["red"])
    last = play(env, "objective")["red-1"]
    assert (last["result"].reason, last["won"], last["ending"]) == ("objective", True, "terminated")
    assert last["seconds"] < 7


def test_armies_vary_at_each_reset():
    envs = vector_env(duel(), 12, vary={"herds.red-1.count": "1:3", "herds.blue-1.kind": ["zombie", "hero"]})
    drawn = []
    for seed in (1, None, 1):
        envs.reset(seed=seed)
        drawn.append([(envs.herds(w).alive[0], envs.herds(w).kind[1]) for w in range(12)])
    assert drawn[0] == drawn[2] != drawn[1]
    assert [set(each) for each in zip(*drawn[0], *drawn[1], strict=True)] == [{1, 2, 3}, {"zombie", "hero"}]


@pytest.mark.parametrize("opponent", ["normal", lambda observations, masks: masks.sum(axis=-1) % 3 + 7])
def test_an_episode_is_saved_as_a_recording(opponent, tmp_path):
    walled = {"size": [40, 40], "features": [{"type": "water", "rect": [-20, 4, 20, 7]}]}
    options = {"autoreset_mode": "SameStep", "opponent": opponent, "vary": {"herds.red-1.count": "2:6"}}
    envs = vector_env(duel(time_limit=4, field=walled), 3, **options)
    envs.action_space.seed(2)
    envs.reset(seed=1)
    for _ in range(16):
        *_, info = envs.step(envs.action_space.sample())
    envs.save_recording(tmp_path / "whole.recording", 2)
    envs.step(envs.action_space.sample())
    envs.save_recording(tmp_path / "begun.recording", 2)
    with wh.Recording.load(tmp_path / "whole.recording") as whole:
        assert whole.result == info["final_info"]["result"][2] and len(whole.orders) > 3
        assert whole.verify(device="cpu").status == "agrees"
    with wh.Recording.load(tmp_path / "begun.recording") as begun:
        assert begun.seconds == 0.5


def test_a_picture_shows_where_the_sides_stand():
    env = single_env(duel(), render_mode="rgb_array")
    env.reset(seed=1)
    picture = env.render()
    assert (picture.shape, picture.dtype) == ((480, 640, 3), np.uint8)
    for color, metres in (((0xC0, 0x39, 0x2B), -5), ((0x2A, 0x62, 0xC9), 5)):
        spots = np.argwhere((picture == color).all(axis=-1))
        assert spots.mean(axis=0) == pytest.approx((252, 320 + metres * 456 / 40), abs=5)
