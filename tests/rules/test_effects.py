import numpy as np
import pytest
from rules.dummies import DUMMY, FIRST_HIT, club, duel, gun, holding, lost, soldiers_after
from staging import ENGINES, herd, results, scenario

import warherd as wh
from warherd._api.battle import fight_of
from warherd._schema import limits
from warherd._schema.frame import LOOK

POISON = {"duration": 6, "damage": 4}


def dosed(effect, victim=None, **dart):
    """By a dart that does no damage of its own."""
    return duel(gun(0, inflicts="dose", **dart), victim, apart=10, effects={"dose": effect})


def always(*effects):
    return {"traits": [{"effect": name} for name in effects]}


@pytest.mark.parametrize("device", ENGINES)
@pytest.mark.parametrize(
    ("effect", "victim", "expected"),
    [
        (POISON, {}, 24),
        (POISON, {"armor": 50, "block": {"dose": 9}}, 24),
        (POISON | {"damage_type": "poison"}, {"resist": {"poison": 25}}, 18),
        (POISON | {"multiply": {"damage_taken": 2}}, {}, 48),
        (POISON | {"affects": ["living"]}, {"tags": ["living"]}, 24),
        (POISON | {"affects": ["attacker"]}, {}, 0),
        ({"damage": 1 / 1024, "duration": 7}, {}, 7 / 1024),
        ({"damage": 4}, {}, 40),
    ],
)
@pytest.mark.filterwarnings("ignore:.*(is for hits|affects nobody)")
def test_poison_of_four_a_second_for_six_seconds_takes_twenty_four(effect, victim, expected, device):
    assert lost(dosed(effect, victim), FIRST_HIT + 200, device) == [expected]


def test_a_fresh_dose_starts_it_again_and_does_not_add_up():
    assert lost(dosed(POISON, ammo=3, interval=2), 400) == [4 * (2 + 2 + 6)]


def test_an_arrow_doses_as_it_lands_and_not_if_a_shield_stops_it():
    assert [lost(dosed(POISON, speed=10), FIRST_HIT + ticks) for ticks in (20, 40)] == [[0], [4]]
    assert lost(dosed(POISON, {"shield": 100}, speed=10), 100) == [0]


def test_poison_kills_for_whoever_gave_it_however_long_that_takes():
    (result,) = results(dosed({"damage": 10}), 1)
    assert (result.winner, result.ticks, result.kills[0]["kind"]) == ("red", FIRST_HIT + 2000, "attacker")


@pytest.mark.parametrize("device", ENGINES)
def test_soldiers_and_frames_tell_who_has_it(device):
    with wh.Battle(dosed(POISON | {"color": "green"}), device=device) as battle:
        seen = []
        for ticks in (FIRST_HIT - 1, 1, 119, 1):
            battle.step(ticks)
            tints = LOOK.read(fight_of(battle).frame().soldiers["look"], "tint")
            assert tints.tolist() == battle.soldiers().effects["dose"].tolist()
            seen.append(tints.tolist())
    assert seen == [[0, 0], [0, 1], [0, 1], [0, 0]]


@pytest.mark.parametrize("device", ENGINES)
def test_a_healer_gives_so_much_a_second_however_many_there_are(device):
    kinds = {"gun": gun(600, range=12), "dummy": DUMMY, "healer": DUMMY | {"aura": {"effect": "care", "radius": 9}}}
    herds = holding("red", "gun", (0, 0)), holding("blue", "dummy", (10, 0)), holding("blue", "healer", (16, 0), 4)
    with wh.Battle(scenario(*herds, kinds=kinds, effects={"care": {"damage": -5}}), device=device) as battle:
        result = battle.run(ticks=FIRST_HIT - 1 + 200)
        assert (battle.soldiers().health[1], result.sides["blue"]["healed"]) == (450, 50)


@pytest.mark.parametrize("device", ENGINES)
@pytest.mark.parametrize("on", ["allies", "enemies"])
@pytest.mark.parametrize(("bearers", "radius"), [(1, 7), (1, limits.MAX_AREA_RADIUS), (200, 7), (200, 30)])
def test_an_aura_reaches_just_those_within_its_radius(bearers, radius, on, device):
    """A lone bearer gives it, and where there are many, the rest look for them."""
    kinds = {"bearer": DUMMY | {"aura": {"effect": "glow", "radius": radius, "on": on}}, "dummy": DUMMY}
    herds = [holding("red", "bearer", (0, 0), bearers, facing=90, width=100)]
    herds += [
        holding(side, "dummy", (0, y), 400, spacing=3, width=20, facing=0) for side, y in (("green", 32), ("blue", -32))
    ]
    staged = scenario(*herds, kinds=kinds, effects={"glow": {}}, sides={"green": {"team": "red"}})
    soldiers = soldiers_after(staged, 1, device)
    spots = np.floor(soldiers.position * 256 + 0.5)
    is_near = (((spots[:, None] - spots[:bearers]) ** 2).sum(axis=2) <= (256 * radius) ** 2).any(axis=1)
    expected = is_near & ((soldiers.side == 2) == (on == "enemies"))
    assert expected.sum() > 3 and np.array_equal(soldiers.effects["glow"], expected)


@pytest.mark.parametrize("device", ENGINES)
@pytest.mark.parametrize("weapon", [{"damage": 10}, gun(10, ammo=1000, interval=1)])
@pytest.mark.parametrize(
    ("multiply", "expected"),
    [({}, 100), ({"damage": 1.5}, 225), ({"attack_interval": 0.5}, 400), ({"hit_chance": 0}, 0)],
)
def test_two_effects_multiply_what_he_does_in_ten_seconds(weapon, multiply, expected, device):
    staged = duel(weapon | {"speed": 0} | always("a", "b"), effects={name: {"multiply": multiply} for name in "ab"})
    assert lost(staged, 200, device) == [expected]


@pytest.mark.parametrize("device", ENGINES)
@pytest.mark.parametrize("order", ["advance", "move"])
@pytest.mark.parametrize(("speed", "metres"), [(0, 0), (0.5, 5), (3, 30), (20, 200)])
def test_speed_is_multiplied_for_a_man_and_for_his_ranks(order, speed, metres, device):
    runners = herd("red", "runner", 4, (-400, 0), facing=0, order=order, to=[400, 0] if order == "move" else None)
    kinds, effects = {"runner": {"speed": 2} | always("pace")}, {"pace": {"multiply": {"speed": speed}}}
    staged = scenario(runners, kinds=kinds, effects=effects, size=[1000, 50])
    start, end = (soldiers_after(staged, ticks, device).position[:, 0].mean() for ticks in (40, 140))
    assert end - start == pytest.approx(metres, rel=0.01, abs=0.01)


@pytest.mark.parametrize(("damage", "rages"), [(700, False), (701, True)])
def test_a_trait_holds_below_a_share_of_his_health(damage, rages):
    staged = duel(gun(damage), {"traits": [{"effect": "rage", "health_below": 0.3}]}, effects={"rage": {}})
    assert soldiers_after(staged, 20).effects["rage"].tolist() == [False, rages]


def test_he_tires_after_fighting_for_so_long_and_not_by_standing_about():
    traits = {"traits": [{"effect": "tired", "after_fighting": 4}]}
    staged = duel(club(1) | traits, traits, effects={"tired": {}})
    assert [soldiers_after(staged, ticks).effects["tired"].tolist() for ticks in (79, 80)] == [[0, 0], [1, 0]]


@pytest.mark.parametrize("device", ENGINES)
@pytest.mark.parametrize(("points", "routs"), [(-79, False), (-80, True)])
def test_fear_counts_by_the_share_of_the_herd_that_has_it(points, routs, device):
    """It reaches the front rank of two, and their morale is 40."""
    kinds = {"wraith": DUMMY | {"aura": {"effect": "fear", "radius": 11, "on": "enemies"}}, "man": {"morale": 40}}
    herds = holding("red", "wraith", (0, 0)), holding("blue", "man", (11, 0), 4, width=2, spacing=3)
    staged = scenario(*herds, kinds=kinds, effects={"fear": {"morale": points}})
    assert soldiers_after(staged, 22, device).routing[1:].tolist() == [routs] * 4


def test_sixteen_effects_each_keep_their_own_time(checked_build):
    names = [f"e{number}" for number in range(limits.MAX_EFFECTS)]
    effects = {name: {"duration": number + 1, "damage": 1} for number, name in enumerate(names)}
    herds = [holding("blue", "dummy", (0, 0)), *(holding("red", name, (10, 2 * n)) for n, name in enumerate(names))]
    staged = scenario(*herds, kinds={name: gun(0, inflicts=name) for name in names} | {"dummy": DUMMY}, effects=effects)
    for device in ENGINES:
        soldiers = soldiers_after(staged, FIRST_HIT + 200, device)
        assert [name for name in names if soldiers.effects[name][0]] == names[10:]
        assert soldiers.health[0] == 1000 - sum(range(1, 11)) - 6 * 10


@pytest.mark.parametrize("sign", [1, -1])
def test_the_greatest_numbers_do_not_overflow(sign, checked_build):
    multiply = dict.fromkeys(("speed", "damage", "hit_chance", "damage_taken"), 20) | {"attack_interval": 0.05}
    effect = {"damage": sign * limits.MAX_HEALTH, "morale": sign * 1000, "multiply": multiply}
    names = [f"e{number}" for number in range(limits.MAX_TRAITS)]
    kind = {"health": 1e6, "damage": 1e6, "speed": 40, "morale": 1000, "charge": 20, "lifesteal": 20, "mass": 1000}
    kinds = {"titan": kind | always(*names) | {"resist": {"e0": -1000}, "ranged": {"speed": 100, "interval": 0.05}}}
    herds = herd("red", "titan", 9, (-20, 0)), herd("blue", "titan", 9, (20, 0))
    staged = scenario(*herds, kinds=kinds, effects=dict.fromkeys(names, effect), time_limit=5)
    assert len({results(staged, 1, device)[0].digest for device in ENGINES}) == 1
