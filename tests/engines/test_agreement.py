import math
import os
import subprocess
import sys

import numpy as np
import pytest
from engines import battles, golden
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st
from kernel import running
from staging import DEVICES, ENGINES, herd, least_separation, results, scenario

import warherd as wh
from warherd._api.battle import fight_of
from warherd._battle.fight import Fight
from warherd._battle.many import fight_many
from warherd._battle.result import strength_table_of
from warherd._gpu.device import workgroups
from warherd._schema import angles, limits
from warherd._schema.frame import LOOK

EDGES = [
    0,
    1,
    2,
    3,
    7,
    255,
    256,
    16_383,
    16_384,
    32_767,
    32_768,
    2**17,
    2**20 - 1,
    2**23,
    2**25,
    4097**2 - 1,
    2**30 - 1,
]


@pytest.mark.parametrize("device", ["checked", *DEVICES])
def test_arithmetic_is_exact_on_edge_values(device, tmp_path):
    values = np.array(sorted({*EDGES, *(-edge for edge in EDGES)}))
    a, b = (axis.ravel() for axis in np.meshgrid(values, values))
    expected = {
        "root(abs(a))": [math.isqrt(abs(n)) for n in a.tolist()],
        "sine(a)": angles.sine(a),
        "bearing(a, b)": angles.bearing(a, b),
        "times_unit(a, sine(b))": angles.times_unit(a, angles.sine(b)),
        "scaled(abs(a), min(abs(b), 200000))": np.minimum(abs(a) * np.minimum(abs(b), 200_000) // 10_000, 2**30 - 1),
        "divided(a, abs(b) + 1)": np.sign(a) * ((2 * abs(a) + abs(b) + 1) // (2 * (abs(b) + 1))),
        "narrowed(a)": (a + 128) // 256,
    }
    lines = ["from warherd._kernel.arithmetic import *", "@kernel\ndef start(n: int) -> None:"]
    lines += ["    a = given[2 * n]\n    b = given[2 * n + 1]"]
    lines += [f"    results[{row * len(a)} + n] = {call}" for row, call in enumerate(expected)]
    module = running.module_of(tmp_path, "\n".join(lines))
    arrays = {"given": np.stack([a, b], 1), "results": np.zeros((len(expected), len(a)))}
    found = running.run(device, module.start, running.target_of(module), arrays, len(a))["results"]
    for row, (call, wanted) in zip(found, expected.items(), strict=True):
        np.testing.assert_array_equal(row, wanted, err_msg=call)


def test_integer_trigonometry_is_close_to_the_real_thing():
    headings = np.arange(65_536)
    radians = headings * (2 * np.pi / 65_536)
    assert np.abs(angles.sine(headings) / 16_384 - np.sin(radians)).max() < 2e-4
    found = angles.bearing(np.round(np.cos(radians) * 1e6), np.round(np.sin(radians) * 1e6))
    assert np.abs((found - headings + 32_768) % 65_536 - 32_768).max() * 360 / 65_536 < 0.08


def test_large_dispatches_have_two_dimensions():
    columns, rows = workgroups(limits.MAX_SOLDIERS)
    assert columns <= 65_535
    assert 0 <= columns * rows * 64 - limits.MAX_SOLDIERS < rows * 64


def test_a_dispatch_in_two_dimensions_gives_the_same_battle(monkeypatch):
    monkeypatch.setattr("warherd._gpu.device.MAX_GROUPS_PER_DIMENSION", 3)
    staged = battles.melee(3101)  # for `act`, four workgroups
    assert golden.entry(staged, "gpu") == golden.entry(staged, "cpu")


def test_more_herds_than_a_uniform_holds_give_the_same_battles():
    staged = battles.melee(9).with_values({"time_limit": 4})
    assert [each.digest for each in results(staged, 120, "gpu")] == [each.digest for each in results(staged, 120)]


@pytest.mark.parametrize("backend", ["vulkan", "opengl"])
@pytest.mark.parametrize(("threads", "size"), [("1", 1001), ("2", 8191)])
def test_the_adapters_threads_give_the_same_battle(backend, threads, size):
    """`make test` gives llvmpipe one thread, so here is where its workgroups race."""
    program = f"from engines import battles, golden; print(golden.entry(battles.melee({size}), 'gpu:{backend}'))"
    environment = os.environ | {"LP_NUM_THREADS": threads, "PYTHONPATH": os.pathsep.join(sys.path)}
    done = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True, check=True)
    assert done.stdout.strip() == str(golden.entry(battles.melee(size), "cpu"))


@pytest.mark.parametrize("device", DEVICES[:2])
def test_a_worlds_slot_does_not_change_it(device, tmp_path, checked_build):
    staged = [*battles.by_rule(tmp_path).values(), battles.mirrored_with_every_rule(tmp_path)]
    jobs = [(each.with_values({"time_limit": 12 + 2 * n}), 7 + n) for n, each in enumerate(staged)]
    together = dict(fight_many(jobs, device=device))
    for index, (each, seed) in enumerate(jobs):
        with wh.Battle(each, seed=seed, device="cpu") as battle:
            alone = battle.run()
        assert together[index].to_dict() | {"device": None} == alone.to_dict() | {"device": None}
        np.testing.assert_array_equal(strength_table_of(together[index]), strength_table_of(alone))


def test_frames_are_the_same_on_every_device(tmp_path, sized):
    frames = []
    for device in sized(ENGINES, DEVICES):
        with wh.Battle(battles.mirrored_with_every_rule(tmp_path), device=device) as battle:
            battle.step(70)
            frames.append(fight_of(battle).frame())
            position = battle.soldiers().position
    assert frames[0].arrows["flight"].any()
    np.testing.assert_array_equal(frames[0].soldiers["x"], position[:, 0] * 65_536)
    for frame in frames[1:]:
        for table in ("soldiers", "arrows", "herds"):
            np.testing.assert_array_equal(getattr(frame, table), getattr(frames[0], table))


def test_tints_blasts_and_the_rising_are_the_same_on_every_device(sized):
    frames = []
    for device in sized(ENGINES, DEVICES):
        with wh.Battle(battles.all_together(), device=device) as battle:
            battle.step(200)
            frames.append(fight_of(battle).frame())
    looks = frames[0].soldiers["look"]
    assert (
        (frames[0].arrows["flight"] < 0).any() and LOOK.read(looks, "tint").any() and LOOK.read(looks, "rising").any()
    )
    for frame in frames[1:]:
        for table in ("soldiers", "arrows", "herds"):
            np.testing.assert_array_equal(getattr(frame, table), getattr(frames[0], table))


def test_rules_that_are_not_used_change_nothing():
    plain = battles.melee(65)
    idle = {"kinds.bow.speed": 9, "kinds.brawler.shield": 80, "kinds.brawler.brace": 2, "kinds.horse.mass": 9}
    assert results(plain, 1)[0].digest == results(plain.with_values(idle), 1)[0].digest


def test_plain_stepping_reads_no_soldier_back_and_allocates_nothing(monkeypatch):
    with wh.Battle(battles.melee(1001), device="gpu") as battle:
        battle.step(1)
        engine, read, runs = fight_of(battle).arena.engine, [], []
        original_read, original_run = engine.read, engine.run
        monkeypatch.setattr(engine, "read", lambda name, rows: read.append(name) or original_read(name, rows))
        monkeypatch.setattr(engine, "run", lambda passes: runs.append(passes) or original_run(passes))
        monkeypatch.setattr(engine._gpu, "storage", None)
        monkeypatch.setattr("warherd._engine.pace.perf_counter", lambda: 0)
        battle.step(100)
    assert read == ["counters"] * len(runs)
    assert len(runs) <= 7  # of 1, 2, 4 and so on ticks, since they seem to take no time


def test_loops_cut_short_by_the_adapter_are_an_error_not_a_wrong_battle():
    kinds = {"ant": {"radius": 0.1, "reach": 20, "speed": 0, "health": 1e6, "attack_interval": 0.05}}
    ranks = {"spacing": 0.2, "formation": "square"}
    herds = herd("red", "ant", 2000, (-5, 0), **ranks), herd("blue", "ant", 20_000, (15, 0), **ranks)
    staged = scenario(*herds, kinds=kinds)
    with wh.Battle(staged, device="gpu:llvmpipe") as battle, pytest.raises(wh.DeviceError, match="--device cpu"):
        battle.step(3)


@pytest.mark.parametrize("order", ["hold", "attack"])
@pytest.mark.parametrize(("reach", "whips"), [(limits.MAX_REACH, 8), (limits.MAX_REACH, 300), (5.9, 300)])
def test_a_long_reach_among_tiny_bodies_stays_within_the_adapters_loops(reach, whips, order):
    ant = {"radius": limits.MIN_RADIUS, "reach": 0.1, "morale": False}
    kinds = {"ant": ant, "whip": ant | {"reach": reach, "damage": 1, "attack_interval": 0.05}}
    ranks = {"spacing": 0.3, "formation": "square", "order": order}
    herds = herd("red", "whip", whips, (-9, 0), **ranks), herd("blue", "ant", 304, (9, 0), **ranks)
    staged = scenario(*herds, kinds=kinds).with_values({"time_limit": 1.05})
    assert results(staged, 1, "gpu:llvmpipe")[0].digest == results(staged, 1)[0].digest


def test_men_who_hunt_one_herd_among_thousands_stay_within_the_adapters_loops():
    """In `encirclement`, the legion is ordered to attack the centre, and other enemies close round it."""
    staged = wh.Scenario.load("encirclement")
    with Fight.begin(staged, device="cpu") as on_cpu, Fight.begin(staged, device="gpu:llvmpipe") as on_gpu:
        on_cpu.step(1259)
        on_gpu.go_to(on_cpu.checkpoint())
        for fight in on_cpu, on_gpu:
            fight.step(12)
        assert on_gpu.digest() == on_cpu.digest()


@pytest.mark.filterwarnings("ignore:.*has no way to the enemy")
def test_men_who_search_a_whole_town_for_a_way_stay_within_the_adapters_loops():
    houses = [[x, y, x + 4, y + 4] for x in range(-40, 40, 10) for y in range(10, 90, 10)]
    pen = [[-10, -30, 10, -29], [-10, -11, 10, -10], [-10, -30, -9, -10], [9, -30, 10, -10]]
    outside = (herd(f"side {n}", "swordsman", 16, (-112 + 16 * n, -70)) for n in range(15))
    walls = [{"type": "wall", "rect": each} for each in houses + pen]
    staged = scenario(herd("penned", "swordsman", 16, (0, -20)), *outside, features=walls, size=[260, 200])
    staged = staged.with_values({"time_limit": 1.05})
    assert results(staged, 1, "gpu:llvmpipe")[0].digest == results(staged, 1)[0].digest


def ends(low, high):
    return st.sampled_from([low, high])


EXTREME_KINDS = st.fixed_dictionaries(
    {
        "health": ends(0.001, limits.MAX_HEALTH),
        "damage": ends(0.001, limits.MAX_HEALTH),
        "speed": st.sampled_from([0, 0.001, limits.MAX_SPEED, limits.MAX_SPEED]),
        "radius": ends(limits.MIN_RADIUS, limits.MAX_RADIUS),
        "reach": ends(0, limits.MAX_REACH),
        "attack_interval": ends(0.05, limits.MAX_INTERVAL),
        "armor": st.sampled_from([0, 0, 99.99, 100]),
        "regeneration": st.sampled_from([0, 0.0001, limits.MAX_HEALTH]),
        "mass": ends(0.1, 1000),
        "charge": ends(0.001, 20),
        "morale": ends(0.001, 1000),
        "cleave": ends(1, 2),
        "bonus": st.fixed_dictionaries({"a": ends(0, 20), "b": ends(0.0001, 20)}),
        **{key: ends(0, 20) for key in ("brace", "flank", "rear")},
        "ranged": st.fixed_dictionaries(
            {
                "range": ends(0.001, limits.MAX_RANGE),
                "damage": ends(0, limits.MAX_HEALTH),
                "interval": ends(0.05, limits.MAX_INTERVAL),
                "hit_chance": st.just(1),
            },
            optional={"speed": st.just(5000), "ammo": ends(1, limits.MAX_AMMO)},
        ),
    }
)


def test_extreme_values_overflow_nothing(sized, tmp_path, checked_build):
    ground = battles.hills(tmp_path)
    corner = limits.MAX_FIELD / 2 - 40

    @settings(max_examples=sized(12, 300), derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
    @given(
        EXTREME_KINDS,
        EXTREME_KINDS,
        ends(-corner, corner),
        st.sampled_from([60, 60, 1990, 2 * corner]),
        st.sampled_from(["attack", "advance", "move"]),
        ends(0, limits.MAX_HEIGHT),
        ends(0, limits.MAX_SEED),
    )
    def check(a, b, start, apart, order, height, seed):
        other = start - math.copysign(apart, start)
        far = {"to": [-start, -start]} if order == "move" else {}
        herds = herd("red", "a", 6, (start, start), order=order, **far), herd("blue", "b", 7, (other, start))
        forest = {"type": "forest", "circle": [start, start, 9]}
        field = ground["field"] | {"height": height}
        more = {"size": [limits.MAX_FIELD] * 2, "features": [forest], "field": field, "folder": tmp_path}
        staged = scenario(*herds, kinds={"a": a, "b": b}, **more)
        digests = set()
        for device in DEVICES[:2]:
            with wh.Battle(staged, seed=seed, device=device) as battle:
                try:
                    battle.step(45)
                except wh.DeviceError as error:
                    assume("cut a shader's loops short" not in str(error))
                    raise
                digests.add(battle.digest())
                fight_of(battle).frame()
                soldiers = battle.soldiers()
            assert np.abs(soldiers.position).max() <= limits.MAX_FIELD / 2
            assert ((soldiers.health >= 0) & (soldiers.health <= limits.MAX_HEALTH)).all()
            assert least_separation(soldiers, [a["radius"], b["radius"]]) >= 0.5
        assert len(digests) == 1

    check()


@pytest.mark.parametrize("device", DEVICES[:2])
def test_many_huge_hits_at_once_still_kill(device, checked_build):
    kinds = {
        "cannon": {"ranged": {"damage": limits.MAX_HEALTH, "hit_chance": 1}},
        "titan": {"health": limits.MAX_HEALTH, "damage": 0},
    }
    for count in (4, 5, 21):
        staged = scenario(
            herd("red", "cannon", count, (0, 0), order="hold"), herd("blue", "titan", 1, (20, 0)), kinds=kinds
        )
        assert results(staged, 1, device)[0].ticks == 6
