import functools

import numpy as np
import pytest
from PIL import Image
from staging import ENGINES, herd, plain_counts, results, scenario, win_share

import warherd as wh
from warherd._api.battle import fight_of
from warherd._scenario.catalogue import built_in_scenarios
from warherd._scenario.kinds import built_in_kinds

TARGET = {"health": 1e6, "damage": 0, "speed": 1e-3}
# test_own_scenarios.py has those with objectives.
FOUGHT_HERE = built_in_scenarios().keys() - {"horde", "million", "hero", "outbreak", "king-of-the-hill", "regicide"}


def after(ticks, *herds, **kinds):
    with wh.Battle(scenario(*herds, kinds=kinds)) as battle:
        battle.step(ticks)
        return battle.soldiers()


@pytest.mark.parametrize(("facing", "damage"), [(180, 25), (230, 25), (90, 37.5), (20, 50)])
def test_blows_from_flank_and_rear_count_for_more(facing, damage):
    victim = herd("blue", "target", 1, (1.2, 0), order="hold", facing=facing)
    soldiers = after(10, herd("red", "man", 1, (0, 0)), victim, target=TARGET | {"flank": 1.5, "rear": 2})
    assert 1e6 - soldiers.health[1] == damage


def test_a_bonus_holds_against_a_kind_and_those_based_on_it():
    def lost(kind):
        kinds = {"hunter": {"bonus": {"Beast": 3}}, "beast": TARGET, "cub": {"base": "beast"}, "other": TARGET}
        return 1e6 - after(10, herd("a", "hunter", 1, (0, 0)), herd("b", kind, 1, (1.2, 0)), **kinds).health[1]

    assert [lost(kind) for kind in ("beast", "cub", "other")] == [75, 75, 25]


def test_one_blow_hits_several():
    victims = herd("blue", "target", 9, (2.5, 0), order="hold", formation="square")
    soldiers = after(10, herd("red", "ogre", 1, (0, 0)), victims, ogre={"cleave": 4, "reach": 4}, target=TARGET)
    assert sorted(1e6 - soldiers.health[1:]) == [0] * 5 + [25] * 4


@pytest.mark.parametrize(("facing", "brace", "struck"), [(180, 0, True), (180, 1.5, False), (0, 1.5, True)])
def test_a_charge_hurts_and_pushes_unless_it_meets_a_braced_front(facing, brace, struck):
    horse = {"speed": 8, "mass": 5, "charge": 2, "health": 1000, "hit_chance": 0}
    victim = herd("blue", "target", 1, (0, 0), order="hold", facing=facing)
    soldiers = after(70, herd("red", "horse", 1, (-20, 0)), victim, horse=horse, target=TARGET | {"brace": brace})
    if struck:
        assert 1e6 - soldiers.health[1] >= 80
        assert soldiers.position[1, 0] > 1.5
        assert soldiers.health[0] == 1000
    else:
        assert (soldiers.health[1], soldiers.position[1, 0], soldiers.health[0]) == (1e6, 0, 1000 - 120)


def test_a_charge_needs_a_run_up():
    horse = {"speed": 8, "mass": 5, "charge": 2, "hit_chance": 0}
    assert (
        after(40, herd("a", "horse", 1, (-3, 0)), herd("b", "target", 1, (0, 0)), horse=horse, target=TARGET).health[1]
        == 1e6
    )


def sniped(ammo, morale, *more, interval=0.05):
    kinds = {
        "timid": {"morale": morale, "speed": 3},
        "sniper": {"ranged": {"range": 80, "damage": 100, "hit_chance": 1, "ammo": ammo, "interval": interval}},
    }
    herds = (
        herd("red", "timid", 100, (0, 0), order="hold"),
        herd(
            "blue",
            "sniper",
            1,
            (50, 0),
            order="hold",
        ),
    )
    return scenario(*herds, *more, kinds=kinds, size=[400, 400])


RESERVE = herd("red", "man", 1, (0, 190), order="hold")


@pytest.mark.parametrize("device", ENGINES)
def test_a_side_whose_herds_all_run_is_routed(device):
    (result,) = results(sniped(100, 40, interval=0.5), 1, device)
    assert (result.winner, result.reason) == ("blue", "rout")
    assert 25 < result.sides["red"]["dead"] < 40


def test_a_broken_herd_flees_the_field():
    with wh.Battle(sniped(45, 40, RESERVE)) as battle:
        battle.step(90 * 20)
        soldiers = battle.soldiers()
        assert battle.run().sides["red"] == plain_counts(start=101, alive=1, dead=45, fled=55, waiting=0)
    assert (soldiers.position[soldiers.presence == wh.Presence.FLED, 0] < -198).all()


def test_a_shaken_herd_rallies():
    with wh.Battle(sniped(28, 40, RESERVE)) as battle:
        battle.step(5 * 20)
        assert battle.soldiers().routing.sum() == 72
        battle.step(50 * 20)
        soldiers = battle.soldiers()
    living = soldiers.health[:100] > 0
    assert not soldiers.routing[:100][living].any()
    assert (soldiers.presence == wh.Presence.ON_FIELD).all()
    assert soldiers.position[:100][living, 0].max() < -20


def test_friends_running_break_a_wavering_herd():
    """A gnat scratches one of them first, since the unhurt never rout."""
    frail = {"kinds.frail.morale": 5, "kinds.gnat.ranged": {"range": 5, "damage": 1, "hit_chance": 1, "ammo": 1}}
    frail |= {"herds.blue-2.kind": "gnat"}

    def runs(y):
        gnat = herd("blue", "man", 1, (-42, y), order="hold")
        staged = sniped(45, 40, RESERVE, gnat, herd("red", "man", 10, (-36, y), order="hold"))
        with wh.Battle(staged.with_values(frail | {"herds.red-3.kind": "frail"})) as battle:
            battle.step(15 * 20)
            return battle.soldiers().routing[-10:].all()

    assert runs(20)
    assert not runs(120)


def test_a_cornered_herd_turns_at_bay():
    pen = [
        {"type": "water", "rect": rect}
        for rect in ([-5, -14, -4, 14], [-5, 13, 5, 14], [-5, -14, 5, -13], [4, -14, 5, 14])
    ]
    with wh.Battle(sniped(45, 40, RESERVE).with_values({"field.features": pen})) as battle:
        battle.step(4 * 20)
        assert fight_of(battle).frame().herds["routing"][0]
        battle.step(20 * 20)
        assert not fight_of(battle).frame().herds["routing"][0]


@pytest.mark.parametrize(("winner", "loser"), [("spearman", "cavalry"), ("cavalry", "archer")])
@pytest.mark.parametrize("purse", [600, 3000])
def test_counters_win_at_equal_cost(winner, loser, purse, sized):
    counts = [purse // built_in_kinds()[kind]["cost"] for kind in (winner, loser)]
    staged = scenario(herd("red", winner, counts[0], (-60, 0)), herd("blue", loser, counts[1], (60, 0)))
    assert win_share(staged, "red", sized(10, 40)) >= 0.8


def test_the_army_that_also_strikes_the_rear_wins(sized):
    red = herd("red", "swordsman", 200, (-15, 0), width=30), herd("red", "swordsman", 100, (32, 0), width=30)
    blue = herd("blue", "swordsman", 300, (0, 0), width=30, facing=180)
    assert win_share(scenario(*red, blue), "red", sized(10, 40)) >= 0.8


def test_equal_archers_win_from_the_hill(tmp_path, sized):
    Image.fromarray(np.array([[255, 255, 0, 0]], np.uint8)).save(tmp_path / "hill.png")
    herds = herd("low", "archer", 150, (30, 0), order="hold"), herd("high", "archer", 150, (-30, 0), order="hold")
    staged = scenario(*herds, size=[160, 160], field={"heightmap": "hill.png", "height": 10}, folder=tmp_path)
    assert win_share(staged, "high", sized(10, 40)) >= 0.8


@functools.cache
def fought_out(staged, seed):
    with wh.Battle(staged, seed=seed, device="cpu") as battle:
        return battle.run(), battle.soldiers()


@pytest.fixture(scope="module")
def built_in(sized):
    """Of the host in `pass`, only the first 6,000 come to the quick tests."""
    found = {name: wh.Scenario.load(name) for name in FOUGHT_HERE}
    fewer = found["pass"].with_values({"herds": found["pass"].to_dict()["herds"][:4]})
    return found | sized({"pass": fewer}, {})


def test_the_300_kill_far_more_in_the_defile(built_in, sized):
    in_the_open = built_in["pass"].with_values({"field.features": [], "field.heightmap": None})
    for overrun in results(in_the_open, sized(1, 20)):
        held, _ = fought_out(built_in["pass"], overrun.seed)
        assert held.sides["host"]["dead"] >= 3 * overrun.sides["host"]["dead"] > 0


@pytest.mark.parametrize("name", sorted(FOUGHT_HERE))
def test_a_built_in_scenario_ends_with_everyone_accounted_for(built_in, name, sized):
    if name in sized(("siege", "encirclement"), ()):
        pytest.skip("it is slow, so it waits for `make acceptance`")
    result, soldiers = fought_out(built_in[name], 1)
    assert result.winner
    assert result.reason in ("annihilation", "rout")
    by_friends = [row for row in result.kills if row["side"] == row["victim_side"]]
    assert all(row["kind"] == "catapult" for row in by_friends), "only a wall that they bring down kills friends"
    for side, (side_name, counts) in enumerate(result.sides.items()):
        own = soldiers.side == side
        friendly_fire = sum(row["count"] for row in by_friends if row["side"] == side_name)
        assert counts == plain_counts() | {
            "friendly_fire": friendly_fire,
            "start": own.sum(),
            "alive": (own & (soldiers.presence == wh.Presence.ON_FIELD) & (soldiers.health > 0)).sum(),
            "dead": (own & (soldiers.state == wh.State.DEATH)).sum(),
            "fled": (own & (soldiers.presence == wh.Presence.FLED)).sum(),
            "waiting": (own & (soldiers.presence == wh.Presence.WAITING)).sum(),
        }
        assert counts["start"] == sum(counts.values()) - counts["start"] - friendly_fire
    assert sum(row["count"] for row in result.kills) == (soldiers.state == wh.State.DEATH).sum()
    with wh.Battle(name, device="cpu") as on_cpu, wh.Battle(name, device="gpu") as on_gpu:
        assert on_gpu.run(ticks=sized(120, 10**6)).digest == on_cpu.run(ticks=sized(120, 10**6)).digest


def test_a_million_step_alike_on_both_engines(long_check, own_mix):
    horde = wh.Scenario.load("horde")
    digests = set()
    for device in ENGINES:
        with wh.Battle(horde, device=device) as battle:
            result = battle.run(ticks=20)
        assert sum(side["start"] for side in result.sides.values()) == 1_000_000
        digests.add(result.digest)
    assert len(digests) == 1


def test_the_million_meet_within_ten_seconds(sized):
    """The quick tests have only the knights and those whom they charge."""
    million = wh.Scenario.load("million")
    herds = million.to_dict()["herds"]
    assert sum(each["count"] for each in herds) == 1_000_000
    middle = [each for each in herds if abs(each["at"][0]) < 80 and abs(each["at"][1]) < 20]
    with wh.Battle(million.with_values(sized({"herds": middle, "sides": {}}, {})), device="cpu") as battle:
        battle.step(100)
        assert not battle.herds().engaged.any()
        battle.step(100)
        view = battle.herds()
    assert view.engaged[view.name == "knights"].item()


@pytest.mark.parametrize("device", ENGINES)
def test_strength_is_sampled_each_second(device):
    staged = scenario(herd("red", "man", 30, (-5, 0)), herd("blue", "man", 20, (5, 0)))
    with wh.Battle(staged, device=device) as battle:
        result = battle.run()
    with wh.Battle(staged, device="cpu") as battle:
        for time, alive in zip(result.times, result.strength["blue-1"], strict=True):
            battle.step(round(time * 20) - battle.tick)
            assert (battle.soldiers().health[30:] > 0).sum() == alive
    assert (result.strength["blue-1"][0], result.strength["blue-1"][-1], result.times[-1]) == (20, 0, result.seconds)
