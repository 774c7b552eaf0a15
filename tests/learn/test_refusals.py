import subprocess
import sys

import numpy as np
import pytest
from staging import herd, scenario

import warherd as wh
from warherd.env import parallel_env, single_env, vector_env


def duel(blue="blue"):
    herds = herd("red", "man", 1, (-5, 0), name="a"), herd(blue, "man", 1, (5, 0), name="b")
    return scenario(*herds, kinds={"man": {}}, time_limit=1)


KINDS = {
    "parallel": (lambda **keys: parallel_env(duel(), ["red"], **keys), lambda action: {"a": action}),
    "single": (lambda **keys: single_env(duel(), "red", **keys), lambda action: [action]),
    "vector": (
        lambda **keys: vector_env(duel(), 2, "red", autoreset_mode="Disabled", **keys),
        lambda action: [[action]] * 2,
    ),
}
each_kind = pytest.mark.parametrize(("make", "acting"), KINDS.values(), ids=KINDS)


@each_kind
def test_a_wrong_action_is_refused_and_changes_nothing(make, acting):
    env = make()
    env.reset(seed=1)
    for wrong in (-1, 18, 2**70, 1.0, True, None, "attack", [1, 2]):
        with pytest.raises(wh.InputError, match=r"action.* must be"):
            env.step(acting(wrong))
    assert env.herds().seconds[0] == 0
    env.step(acting(np.array(1, np.uint8)))
    assert env.herds().order[0] == "hold"


def test_actions_go_by_agent():
    env = parallel_env(duel())
    env.reset()
    for wrong, cause in (({"a": 0}, "no action for 'b'"), ({"a": 0, "b": 0, "c": 0}, "no agent 'c'"), ([0, 0], "dict")):
        with pytest.raises(wh.InputError, match=cause):
            env.step(wrong)


@each_kind
def test_a_step_needs_an_episode(make, acting):
    env = make()
    with pytest.raises(wh.Error, match=r"call reset\(\) first"):
        env.step(acting(0))
    env.reset()
    with pytest.raises(wh.Error, match="render_mode"):
        env.render()
    for _ in range(2):
        env.step(acting(0))
    with pytest.raises(wh.Error, match="is over; call reset"):
        env.step(acting(0))
    for _ in range(2):
        env.close()
    for call in (lambda: env.step(acting(0)), env.reset, env.state, env.herds):
        with pytest.raises(wh.Error, match="closed"):
            call()


@each_kind
def test_a_users_function_that_goes_wrong_is_named(make, acting):
    for keys, cause in (
        ({"reward": lambda step: 1.0}, "reward must return an array"),
        ({"reward": lambda step: step.default * np.nan}, "not finite"),
        ({"opponent": lambda observations, masks: 0}, "the opponent's actions must be"),
    ):
        env = make(**keys)
        env.reset()
        with pytest.raises(wh.InputError, match=cause):
            env.step(acting(0))
        env.reset()
    for vary, cause in (
        (lambda rng: None, "vary must return"),
        (lambda rng: {"herds.b.at": [-5, 0]}, r"vary drew .*overlaps"),
        (lambda rng: {"herds.b.name": "c"}, "'c' is not in the environment's scenario"),
        (lambda rng: duel("green"), "must keep its side"),
    ):
        with pytest.raises(wh.InputError, match=cause):
            make(vary=vary).reset()


@pytest.mark.parametrize(
    ("make", "keys", "cause"),
    [
        (parallel_env, {"sides": ["rde"]}, "no side 'rde'; did you mean 'red'"),
        (parallel_env, {"sides": []}, "at least one of the sides red, blue"),
        (parallel_env, {"opponent": "normal"}, "no enemy side is left"),
        (vector_env, {"side": "green"}, "no side 'green'"),
        (vector_env, {"side": ["red", "blue"]}, "for self-play"),
        (vector_env, {"num_envs": 0}, "num_envs"),
        (vector_env, {"autoreset_mode": "never"}, "autoreset_mode"),
        (single_env, {"opponent": "nromal"}, "did you mean 'normal'"),
        (single_env, {"step_seconds": 0.7}, "multiple of 0.5"),
        (single_env, {"step_seconds": float("nan")}, "multiple of 0.5"),
        (single_env, {"nearest": 17}, "nearest"),
        (single_env, {"render_mode": "human"}, "rgb_array"),
        (single_env, {"reward": 1}, "reward must be a function"),
        (single_env, {"device": "tpu"}, "tpu"),
    ],
)
def test_wrong_arguments_are_refused_at_once(make, keys, cause):
    with pytest.raises(wh.InputError, match=cause):
        make(duel(), **keys)


def test_only_the_environments_need_the_extra():
    program = (
        "import sys; sys.modules['gymnasium'] = None; import warherd; warherd.Battle; print(1); import warherd.env"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout == "1\n" and "pip install 'warherd[learn]'" in done.stderr
