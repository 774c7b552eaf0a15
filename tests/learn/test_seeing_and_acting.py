"""Observations against `herds()`, and actions against `Battle.order`."""

import math

import numpy as np
import pytest
from PIL import Image
from staging import herd, scenario

import warherd as wh
from warherd.env import parallel_env, single_env

CLOSE = 3 / 1024


def named(env, observation):
    return dict(zip(env.feature_names, observation.tolist(), strict=True))


def open_actions(env, info):
    return {name for name, is_open in zip(env.action_names, info["action_mask"], strict=True) if is_open}


def pointer(me, spot):
    offset = complex(*(spot - me.centre)) * np.exp(-1j * np.radians(me.heading))
    return offset.real / abs(offset), offset.imag / abs(offset), abs(offset) / (abs(offset) + 30)


def pointed(seen, name):
    return [seen[f"{name}.{part}"] for part in ("ahead", "left", "distance")]


@pytest.mark.parametrize(("field", "apart"), [(100, 6), (15_000, 1500)])
def test_a_herd_sees_the_nearest_in_its_own_frame(field, apart, checked_build):
    rng = np.random.default_rng(3)
    spots = (
        rng.permutation([(x, y) for x in range(-3, 3) for y in range(-3, 3)])[:12] + rng.random((12, 2)) / 3
    ) * apart
    herds = [
        herd(["red", "blue"][n % 2], "man", 1 + n % 3, spot.tolist(), facing=float(rng.uniform(0, 360)))
        for n, spot in enumerate(spots)
    ]
    staged = scenario(*herds, kinds={"man": {"damage": 40, "speed": 3}}, field={"size": [field, field]}, time_limit=50)
    env = parallel_env(staged, nearest=4)
    observations, _ = env.reset(seed=1)
    for _ in range(16):
        now = env.herds()
        for me in now[now.alive > 0]:
            seen, others = named(env, observations[me["name"]]), now[(now.alive > 0) & (now["name"] != me["name"])]
            others = others[np.argsort(np.hypot(*(others.centre - me.centre).T))]
            assert seen["clock"] == pytest.approx(me.seconds / 50, abs=CLOSE)
            assert seen["health"] == pytest.approx(
                me.health / 100 / herds[staged.herds.index(me["name"])]["count"], abs=CLOSE
            )
            assert seen[f"order.{me.order}"] == 1
            assert pointed(seen, "field") == pytest.approx(pointer(me, np.zeros(2)), abs=0.02)
            enemies = others[others.side != me.side]
            assert pointed(seen, "enemies") == pytest.approx(pointer(me, enemies.centre.mean(axis=0)), abs=0.02)
            for whom, group in (("enemy", enemies), ("friend", others[others.side == me.side])):
                assert [seen[f"{whom}_{n + 1}.present"] for n in range(4)] == [n < len(group) for n in range(4)]
                for n, nth in enumerate(group[:4], 1):
                    # Of two who are as near as can be told, either may come first.
                    distances = np.hypot(*(group.centre - me.centre).T)
                    equals = group[abs(distances - np.hypot(*(nth.centre - me.centre))) < field / 10_000]
                    him = min(
                        equals, key=lambda each: math.dist(pointer(me, each.centre), pointed(seen, f"{whom}_{n}"))
                    )
                    turn = np.radians(him.heading - me.heading)
                    assert pointed(seen, f"{whom}_{n}") == pytest.approx(pointer(me, him.centre), abs=0.02)
                    facing = seen[f"{whom}_{n}.faces_ahead"], seen[f"{whom}_{n}.faces_left"]
                    assert facing == pytest.approx((np.cos(turn), np.sin(turn)), abs=CLOSE)
                    assert seen[f"{whom}_{n}.men"] == pytest.approx(him.alive / (him.alive + 50), abs=CLOSE)
                    assert seen[f"{whom}_{n}.target"] == (me.target == him["name"])
        observations, *_ = env.step({agent: rng.choice([0, 0, 0, 2, 9, 16]) for agent in env.agents})
    assert apart > 100 or len(env.agents) < 12, "some should have died"


def archers_at_bay():
    return scenario(
        herd("red", "archer", 1, (0, 0), facing=90, order="hold", name="me"),
        herd("blue", "swordsman", 4, (40, 0), name="near"),
        herd("blue", "swordsman", 4, (0, 60), name="far"),
        kinds={"archer": {"speed": 5}},
        field={"size": [200, 200]},
    )


@pytest.mark.parametrize(
    ("action", "order", "keys"),
    [
        ("hold", "hold", {}),
        ("attack", "attack", {}),
        ("skirmish", "skirmish", {}),
        ("retire", "retire", {"to": (-25, 0)}),
        ("withdraw", "withdraw", {"to": (-25, 0)}),
        ("move_ahead", "move", {"to": (0, 25)}),
        ("move_left", "move", {"to": (-25, 0)}),
        ("move_back", "move", {"to": (0, -25)}),
        ("move_back_right", "move", {"to": (4525 / 256, -4525 / 256)}),
        ("attack_enemy_1", "attack", {"target": "near"}),
        ("attack_enemy_2", "attack", {"target": "far"}),
        ("attack_enemy_3", None, {}),  # masked, as is the next
        ("objective", None, {}),
    ],
)
def test_an_action_is_the_order_that_a_user_would_give(action, order, keys):
    staged = archers_at_bay().with_values({"time_limit": 1})
    env = parallel_env(staged, ["red"], step_seconds=1)
    _, infos = env.reset(seed=4)
    assert (action in open_actions(env, infos["me"])) == bool(order)
    *_, infos = env.step({"me": env.action_names.index(action)})
    with wh.Battle(staged, seed=4, device="cpu") as battle:
        if order:
            battle.order("me", order, **keys)
        assert infos["me"]["result"] == battle.run()
        assert np.array_equal(env.herds(), battle.herds())


def test_masks_close_what_a_herd_cannot_do():
    env = parallel_env(
        scenario(
            herd("red", "swordsman", 1, (-50, 0), facing=0, name="at the edge"),
            herd("red", "tower", 1, (0, 30), name="tower"),
            herd("red", "swordsman", 1, (0, -30), arrives=5, name="late"),
            herd("blue", "swordsman", 1, (30, 0)),
            kinds={"tower": {"base": "archer", "speed": 0}},
            field={"size": [100, 100]},
        ),
        ["red"],
    )
    observations, infos = env.reset(seed=1)
    closed = {"skirmish", "objective", "move_back", "retire", "withdraw", "attack_enemy_2", "attack_enemy_3"}
    assert open_actions(env, infos["at the edge"]) == set(env.action_names) - closed
    assert open_actions(env, infos["tower"]) == {"carry_on", "hold", "attack", "skirmish", "attack_enemy_1"}
    assert open_actions(env, infos["late"]) == {"carry_on"}
    assert not observations["late"].any()
    seen = named(env, observations["at the edge"])
    assert (seen["obstacle.back"], seen["obstacle.ahead"]) == (1, 0)


def test_a_herd_feels_the_ground_a_stride_away(tmp_path):
    Image.fromarray(np.tile(np.arange(256, dtype=np.uint8), (4, 1))).save(tmp_path / "slope.png")
    features = [
        {"type": "rock", "rect": [8, -2, 14, 2]},
        {"type": "wall", "rect": [-2, 4, 2, 5]},
        {"type": "forest", "rect": [-14, -3, -8, 3]},
        {"type": "water", "rect": [-50, -7, 50, -5]},
    ]
    field = {"size": [100, 100], "heightmap": str(tmp_path / "slope.png"), "height": 20, "features": features}
    herds = herd("red", "swordsman", 1, (0, 0), facing=0), herd("blue", "swordsman", 1, (30, 30))
    env = single_env(scenario(*herds, field=field))
    (observation,), info = env.reset(seed=1)
    seen = named(env, observation)
    ways = ("ahead", "left", "back", "right")
    assert [seen[f"obstacle.{way}"] for way in ways] == pytest.approx([1, 1, 0.4, 1], abs=CLOSE)
    assert [seen[f"rise.{way}"] for way in ways] == pytest.approx([0.2, 0, -0.2, 0], abs=0.01)
    moves = open_actions(env, {"action_mask": info["action_mask"][0]})
    assert {f"move_{way}" for way in ways} & moves == {"move_left", "move_back"}  # he can go round the wall
    assert np.array_equal(env.action_masks(), info["action_mask"].ravel())


def test_the_state_shows_every_herd_on_the_field():
    env = parallel_env(archers_at_bay(), ["red"])
    env.reset(seed=1)
    state = dict(zip(env.state_names, env.state().T, strict=True))
    assert [*state["x"], *state["y"]] == pytest.approx([0, 0.4, 0, 0, 0, 0.6], abs=CLOSE)
    assert (state["faces_east"][0], state["faces_north"][0]) == (0, 1)
    assert state["range"] == pytest.approx([90 / 140, 0, 0], abs=CLOSE)
