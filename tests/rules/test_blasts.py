import numpy as np
import pytest
from rules.dummies import DUMMY, FIRST_HIT, club, duel, gun, holding, is_accounted_for, lost, soldiers_after
from staging import ENGINES, results, scenario

import warherd as wh
from warherd._api.battle import fight_of
from warherd._schema import limits
from warherd._schema.frame import BLAST_TICKS


def in_a_row(attacker, *xs, friend_at=None, **more):
    herds = [holding("red", "attacker", (0, 0)), *(holding("blue", "dummy", (x, 0)) for x in xs)]
    herds += [holding("red", "dummy", friend_at)] if friend_at else []
    return scenario(*herds, kinds={"attacker": attacker, "dummy": DUMMY | more.pop("dummy", {})}, **more)


@pytest.mark.parametrize("device", ENGINES)
@pytest.mark.parametrize(("friendly_fire", "friend"), [(False, 0), (True, 20)])
def test_a_blow_falls_off_to_nothing_at_the_edge_and_spares_the_striker(friendly_fire, friend, device):
    attacker = club(40, splash={"radius": 4, "friendly_fire": friendly_fire})
    staged = in_a_row(attacker, 1.5, 2.5, 4.5, 5.5, friend_at=(1.5, 2))
    assert (100 - soldiers_after(staged, 20, device).health[0], lost(staged, 20, device)) == (
        0,
        [40, 30, 10, 0, friend],
    )


def test_a_blow_that_misses_has_no_splash_and_a_wall_gives_shelter():
    assert lost(in_a_row(club(40, hit_chance=0, splash={"radius": 4}), 1.5, 2.5)) == [0, 0]
    wall = {"type": "wall", "rect": [3, -3, 3.5, 3]}
    assert lost(in_a_row(club(40, splash={"radius": 8}), 1.5, 5.5, features=[wall])) == [40, 0]


@pytest.mark.parametrize("device", ENGINES)
@pytest.mark.parametrize("count", [100, 1000])
@pytest.mark.parametrize("radius", [2, 4, 16, limits.MAX_AREA_RADIUS])
def test_a_blast_hits_each_man_in_its_radius_exactly_once(radius, count, device):
    """The bomb has a fuse, and stands in the midst of a block."""
    bomb = DUMMY | {"health": 1, "radius": 0.1, "traits": [{"effect": "fuse"}]}
    bomb["on_death"] = {"damage": 500, "splash": {"radius": radius}}
    herds = holding("red", "bomb", (0, 0)), holding("blue", "dummy", (0, 0), count, spacing=2, width=count // 10)
    staged = scenario(*herds, kinds={"bomb": bomb, "dummy": DUMMY}, effects={"fuse": {"damage": 100}})
    soldiers = soldiers_after(staged, 5, device)
    expected = 500 * np.maximum(1 - np.hypot(*soldiers.position[1:].T) / radius, 0)
    assert expected.any()
    # A length is rounded down to 1/256 m, and a share to 1/10,000.
    assert np.abs(1000 - soldiers.health[1:] - expected).max() <= 500 / 256 / radius + 0.06


@pytest.mark.parametrize("device", ENGINES)
def test_a_stone_hurts_whoever_is_there_when_it_lands(device):
    """It flies for 8 s. Its man walks off, and a friend of the thrower takes his place."""
    kinds = {"engine": gun(80, speed=5, splash={"radius": 2, "friendly_fire": True}), "dummy": DUMMY | {"speed": 3}}
    goes = {"order": "withdraw", "time": 1}
    orders = [goes | {"herd": "blue-1", "to": [40, 20]}, goes | {"herd": "red-2", "to": [40, 0]}]
    herds = holding("red", "engine", (0, 0)), holding("blue", "dummy", (40, 0)), holding("red", "dummy", (40, -10))
    staged = scenario(*herds, kinds=kinds, orders=orders)
    assert lost(staged, FIRST_HIT + 159, device) == [0, 0]
    assert lost(staged, FIRST_HIT + 160, device) == [0, pytest.approx(80, abs=1.5)]


def test_a_stone_that_lands_as_the_next_is_thrown_is_not_lost():
    engine = gun(1, range=10, interval=0.25, ammo=4, speed=40, splash={"radius": 2})
    assert lost(duel(engine, apart=10), 40) == [4]


@pytest.mark.parametrize("speed", [None, 40])
def test_a_shot_that_misses_still_bursts_a_little_way_off(speed):
    staged = duel(gun(100, hit_chance=0, speed=speed, splash={"radius": 10}), {"shield": 100}, apart=40)
    damage = [lost(staged.with_values({"seed": seed}), 40)[0] for seed in range(8)]
    assert min(damage) >= 50 and max(damage) <= 90.1 and len(set(damage)) > 4  # from 1 m to 1 + 4 m off


@pytest.mark.parametrize("device", ENGINES)
@pytest.mark.parametrize(("mass", "metres"), [(1, 3), (2, 1.5), (0.5, 3)])
def test_knock_back_is_in_metres_and_falls_off_too(mass, metres, device):
    staged = in_a_row(club(1, splash={"radius": 8, "knockback": 6}), 1.5, 5.5, dummy={"mass": mass, "speed": 0.001})
    staged = staged.with_values({"herds.blue-2.at": [1.5, 4]})
    moved = soldiers_after(staged, 70, device).position[1:] - [[1.5, 0], [1.5, 4]]
    assert moved == pytest.approx(np.array([[2 * metres, 0], [0, metres]]), abs=0.08)


def test_the_last_mans_blast_goes_off_before_the_battle_is_judged():
    bomb = {"health": 1, "on_death": {"damage": 400, "splash": {"radius": 3}}}
    (result,) = results(duel(club(10), bomb), 1)
    assert (result.winner, result.reason, result.sides["red"]["dead"]) == (None, "annihilation", 1)


@pytest.mark.parametrize("radius", [2, limits.MAX_AREA_RADIUS])
def test_a_chain_of_bombs_ends_with_everybody_counted(radius, sized, checked_build):
    splash = {"radius": radius, "friendly_fire": True, "knockback": limits.MAX_KNOCKBACK}
    bomb = DUMMY | {"on_death": {"damage": limits.MAX_HEALTH, "splash": splash}, "resist": {"melee": -1000}}
    count, kinds = (
        sized(400, 4000),
        {"gun": gun(1000, range=2000), "bomb": bomb | {"lifesteal": 20, "bonus": {"bomb": 20}}},
    )
    staged = scenario(holding("red", "gun", (-150, 0)), holding("blue", "bomb", (0, 0), count), kinds=kinds)
    on_cpu, on_gpu = (results(staged, 1, device)[0] for device in ENGINES)
    assert on_cpu == on_gpu and is_accounted_for(on_cpu)
    assert (on_cpu.winner, on_cpu.sides["blue"]["friendly_fire"]) == ("red", count - 1)


@pytest.mark.parametrize("device", ENGINES)
def test_a_frame_shows_a_blast_for_a_while(device):
    with wh.Battle(duel(gun(10, splash={"radius": 2.5}), apart=9), device=device) as battle:
        shown = []
        for _ in range(FIRST_HIT + BLAST_TICKS + 1):
            battle.step()
            shown += [row for row in fight_of(battle).frame().arrows[["from_x", "flown", "flight"]].tolist() if row[2]]
    assert shown == [(9 << 16, age, -640) for age in range(BLAST_TICKS)]
