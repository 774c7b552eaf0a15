"""The libraries' own checks, and the vector environment against single ones."""

import pickle

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from pettingzoo.test import parallel_api_test, parallel_seed_test
from pettingzoo.test.state_test import test_parallel_env as check_parallel_state
from staging import herd, scenario

from warherd.env import parallel_env, single_env, vector_env

LATE = {"arrives": 2.25}
CALLED = {"when": {"herd": "blue-1", "engaged": True}}


def brawl(reserve=LATE, without=None, **keys):
    herds = [
        herd("red", "swordsman", 4, (-3, 0), name="red-1"),
        herd("red", "archer", 1, (-9, 3), name="red-2"),
        herd("red", "cavalry", 2, (-12, -6), name="red-3", **reserve),
        herd("blue", "zombie", 3, (3, 0), name="blue-1"),
        herd("blue", "zombie", 1, (4, 5), name="blue-2"),
    ]
    return scenario(*(each for each in herds if each["name"] != without), time_limit=9, **keys)


def many_armies():
    """Of other sizes, herds, rules and ground."""
    walled = {"size": [60, 40], "features": [{"type": "wall", "rect": [-1, 8, 1, 14]}]}
    pool = [brawl(), brawl(CALLED), brawl(without="red-2"), brawl(without="blue-2"), brawl(field=walled)]
    pool += [brawl().with_values({"herds.blue-1.count": count}) for count in (1, 9)]
    return lambda rng: pool[rng.integers(len(pool))]


def by_what_it_sees(observations, masks):
    return (observations * 1024).astype(int).sum(axis=-1) % masks.shape[-1]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("sides", [["red"], None])
def test_pettingzoo_accepts_it(sides):
    def make():
        return parallel_env(brawl(), sides, vary={"herds.red-1.count": [1, 4]})

    parallel_api_test(make())
    parallel_seed_test(make)
    check_parallel_state(make())


@pytest.mark.filterwarnings("error", "ignore:.*not having a spec")
def test_gymnasium_accepts_it():
    check_env(single_env(brawl(), "red", vary={"herds.red-1.count": "1:4"}, render_mode="rgb_array"))


def test_a_seed_decides_whole_episodes():
    """PettingZoo's own test stops at the first death."""

    def play(seed):
        env, rng = parallel_env(brawl(), vary={"herds.red-1.count": "1:4"}), np.random.default_rng(0)
        steps = [env.reset(seed=seed)]
        for _ in range(2):
            while env.agents:
                steps.append(env.step({agent: rng.choice([0, 2, 7]) for agent in env.agents}))
            steps.append(env.reset())
        return steps

    assert data_equivalence(play(5), play(5), exact=True)
    assert not data_equivalence(play(5), play(6))


@pytest.mark.parametrize(
    ("mode", "options"),
    [
        *((mode, {"opponent": by_what_it_sees, "varies": True}) for mode in AutoresetMode),
        (AutoresetMode.NEXT_STEP, {"opponent": "normal", "step_seconds": 1.5, "varies": True}),
        (AutoresetMode.SAME_STEP, {"reward": lambda step: step.after.health - step.before.health, "varies": False}),
    ],
)
def test_the_vector_environment_equals_single_ones(mode, options, sized):
    options, count = dict(options), sized(4, 16)
    options["vary"] = many_armies() if options.pop("varies") else None
    ours = vector_env(brawl(), count, "red", autoreset_mode=mode, **options)
    theirs = SyncVectorEnv([lambda: single_env(brawl(), "red", **options)] * count, autoreset_mode=mode)
    for space in ("observation_space", "action_space", "single_observation_space", "single_action_space"):
        assert getattr(ours, space) == getattr(theirs, space)
    assert ours.metadata == theirs.metadata
    assert data_equivalence(ours.reset(seed=7), theirs.reset(seed=7), exact=True)
    rng, ends = np.random.default_rng(1), np.zeros(2)
    for _ in range(sized(45, 500)):
        actions = rng.integers(len(ours.action_names), size=(count, 3)) * (rng.random((count, 3)) < 0.2)
        stepped = ours.step(actions)
        assert data_equivalence(stepped, theirs.step(actions), exact=True)
        assert stepped[0] in ours.observation_space and ours.state() in ours.state_space
        assert np.array_equal(ours.state(), theirs.call("state"))
        assert np.array_equal(ours.action_masks(), theirs.call("action_masks"))
        ends += stepped[2].sum(), stepped[3].sum()
        chosen = (stepped[2] | stepped[3]) & (mode == AutoresetMode.DISABLED) | (rng.random(count) < 0.02)
        if chosen.any():
            resets = [each.reset(options={"reset_mask": chosen}) for each in (ours, theirs)]
            assert data_equivalence(*resets, exact=True)
    assert ends.all(), "some episodes should terminate, and some be truncated"


def test_threads_change_nothing(monkeypatch):
    monkeypatch.setattr("warherd._learn.worlds._HERDS_PER_THREAD", 1)

    def play(threads):
        monkeypatch.setenv("WARHERD_THREADS", threads)
        envs = vector_env(brawl(), 7, opponent=by_what_it_sees)
        envs.reset(seed=1)
        return [envs.step(np.full((7, 3), action)) for action in (7, 2, 0, 15)]

    assert data_equivalence(play("1"), play("3"), exact=True)


def test_a_world_that_starts_as_the_last_one_ends_takes_whole_steps(monkeypatch):
    monkeypatch.setattr("warherd._battle.arena._LONGEST_BATCH", 4)  # as on a slow machine
    pool = iter([brawl().with_values({"time_limit": limit}) for limit in (0.5, 0.65, 9, 9)])
    envs = vector_env(brawl(), 2, vary=lambda rng: next(pool))
    envs.reset(seed=1)
    seconds = []
    for _ in range(4):
        envs.step(np.zeros((2, 3), int))
        seconds.append([envs.herds(w).seconds[0] for w in range(2)])
    assert seconds == [[0.5, 0.5], [0, 0.65], [0.5, 0], [1, 0.5]]


@pytest.mark.parametrize(
    "make", [parallel_env, single_env, lambda *given, **keys: vector_env(brawl(), 2, "blue", **keys)]
)
def test_a_pickled_environment_has_the_same_terms(make):
    env = make(brawl(), "blue", nearest=2, vary={"herds.red-1.count": "1:4"})
    first = env.reset(seed=3)
    assert data_equivalence(pickle.loads(pickle.dumps(env)).reset(seed=3), first, exact=True)


def test_the_shaders_play_the_same_episodes(sized):
    if sized(True, False):
        pytest.skip("it compiles the shaders of every rule")

    def play(device):
        envs = vector_env(brawl(), 3, opponent=by_what_it_sees, vary=many_armies(), device=device)
        envs.action_space.seed(1)
        return [envs.reset(seed=1), *(envs.step(envs.action_space.sample()) for _ in range(40))]

    assert data_equivalence(play("cpu"), play("gpu:vulkan"), exact=True)
