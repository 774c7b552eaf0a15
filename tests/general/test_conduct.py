"""What a general does, in battles that are staged to ask for it."""

import numpy as np
import pytest
from PIL import Image
from staging import herd, results, scenario

import warherd as wh

BLUE = {"blue": {"general": "normal"}}


def councils(staged, seconds):
    """The herds by name, after each."""
    with wh.Battle(staged, device="cpu") as battle:
        battle.step(10)
        while battle.seconds < seconds and not battle.result:
            yield {row.name: row for row in battle.herds()}
            battle.step(40)


def reasons(seen, name):
    return [each[name].reason for each in seen]


def blue(kind, count, at, **more):
    return herd("blue", kind, count, at, **{"name": kind, "facing": 180} | more)


def test_roles_come_from_stats_and_not_from_names():
    kinds = {
        "cavalry": {"speed": 1},
        "wolf": {"speed": 6},
        "sling": {"ranged": {"range": 40}, "damage": 5},
        "legionary": {"ranged": {"range": 10, "ammo": 1}},
        "monk": {"damage": 0},
    }
    herds = [blue(kind, 2, (20, 6 * n)) for n, kind in enumerate(kinds)]
    with wh.Battle(scenario(*herds, kinds=kinds), device="cpu") as battle:
        assert battle.herds().role.tolist() == ["line", "flankers", "shooters", "line", "guarded"]


def test_he_puts_his_shooters_behind_the_line_and_waits_for_an_enemy_who_comes():
    army = blue("archer", 20, (90, 0)), blue("swordsman", 30, (100, 0))
    *_, last = councils(scenario(*army, herd("red", "swordsman", 55, (-100, 0)), sides=BLUE), 20)
    assert last["archer"].centre[0] > last["swordsman"].centre[0] + 3
    assert np.allclose(last["swordsman"].centre, (100, 0), atol=2)


@pytest.mark.parametrize("skill", ["easy", "normal", "hard"])
def test_he_comes_for_an_enemy_who_sits_still(skill):
    herds = blue("swordsman", 30, (40, 0)), herd("red", "swordsman", 24, (-40, 0), order="hold")
    (result,) = results(scenario(*herds, sides={"blue": {"general": skill}}), 1)
    assert result.reason in ("rout", "annihilation") and result.seconds < 90


def test_an_army_in_many_rows_gets_down_a_defile():
    walls = [{"type": "rock", "rect": [-60, side * 4, 120, side * 30]} for side in (1, -1)]
    column = [blue("swordsman", 20, (20 + 10 * n, 0), name=f"foot {n}", width=4) for n in range(10)]
    enemy = herd("red", "swordsman", 10, (-90, 0), order="hold")
    assert results(scenario(*column, enemy, size=[240, 60], features=walls, sides=BLUE), 1)[0].winner == "blue"


def test_he_takes_high_ground(tmp_path):
    greys = np.zeros((5, 9), np.uint8)
    greys[1, 6] = 255  # a summit at 60, 30
    Image.fromarray(greys).save(tmp_path / "hill.png")
    herds = blue("swordsman", 20, (40, 5)), herd("red", "swordsman", 20, (-110, 5))
    field = {"heightmap": "hill.png", "height": 12}
    seen = list(councils(scenario(*herds, size=[240, 120], sides=BLUE, field=field, folder=tmp_path), 30))
    assert set(reasons(seen, "swordsman")) == {"takes the high ground"}
    assert np.hypot(*(seen[-1]["swordsman"].centre - (60, 30))) < 12


RIVER = [{"type": "water", "rect": [-4, low, 4, high]} for low, high in ((-60, -2), (2, 60))]


def test_the_few_hold_a_ford_and_are_not_drawn_over_it():
    herds = blue("swordsman", 40, (26, 8)), herd("red", "zombie", 150, (-70, 0))
    seen = list(councils(scenario(*herds, size=[200, 120], features=RIVER, sides=BLUE), 110))
    assert reasons(seen, "swordsman")[0] == "holds the gap" and seen[-1]["red-1"].alive < 100
    assert all(4 < each["swordsman"].centre[0] < 20 for each in seen[8:] if not each["swordsman"].routing)


MOAT = [{"type": "water", "rect": [-4, -60, 4, 60]}]


def test_with_no_way_over_foot_keeps_out_of_range_and_shooters_go_up():
    army = blue("swordsman", 20, (30, 0), order="hold"), blue("archer", 30, (120, 20), order="hold")
    staged = scenario(
        *army, herd("red", "archer", 6, (-40, 0), order="hold"), size=[300, 100], features=MOAT, sides=BLUE
    )
    *_, last = councils(staged, 26)
    assert last["swordsman"].centre[0] > 55 and last["swordsman"].reason == "has no way to the enemy"
    assert results(staged, 1)[0].winner == "blue"


@pytest.mark.parametrize("skill", ["easy", "hard"])
def test_an_army_that_a_river_parts_fights_with_those_who_can(skill):
    army = blue("swordsman", 30, (-20, 0), order="hold"), blue("spearman", 90, (60, 0), order="hold")
    enemy = herd("red", "swordsman", 10, (-70, 0), order="hold")
    staged = scenario(*army, enemy, size=[200, 100], features=MOAT, sides={"blue": {"general": skill}})
    assert results(staged, 1)[0].winner == "blue"


def test_against_an_enemy_who_holds_no_horse_rides_alone_into_the_arrows_and_no_foot_gives_ground():
    army = [blue("swordsman", 30, (50, 18 * n - 18), name=f"foot {n}") for n in range(3)]
    enemy = herd("red", "swordsman", 70, (-50, 0), order="hold"), herd("red", "archer", 70, (-70, 0), order="hold")
    staged = scenario(*army, blue("cavalry", 8, (55, 60)), *enemy, sides={"blue": {"general": "hard"}})
    seen = list(councils(staged, 70))
    assert set(reasons(seen[:15], "cavalry")) == {"guards the wing"} and any(each["red-1"].engaged for each in seen)
    assert not any("gives ground" in reasons(seen, f"foot {n}") for n in range(3))


def test_horse_keeps_off_spears_and_rides_round_to_the_shooters():
    army = blue("swordsman", 40, (40, 0)), blue("cavalry", 10, (40, 22))
    enemy = herd("red", "spearman", 50, (-30, 0), order="hold"), herd("red", "archer", 10, (-60, 0), order="hold")
    seen = list(councils(scenario(*army, *enemy, size=[240, 200], sides=BLUE), 80))
    first_blow = next(n for n, each in enumerate(seen) if each["cavalry"].engaged)
    assert any(each["swordsman"].engaged for each in seen[:first_blow])
    assert {"goes round the flank", "runs down the shooters", "charges their flank"} & {*reasons(seen, "cavalry")}


def test_the_reserve_waits_until_the_lines_have_met():
    line = [blue("swordsman", 12, (30, 10 * n - 15), name=f"foot {n}") for n in range(4)]
    seen = list(councils(scenario(*line, herd("red", "swordsman", 48, (-30, 0)), sides=BLUE), 40))
    (reserve,) = (name for name, row in seen[0].items() if row.reason == "waits in reserve")
    assert reasons(seen, reserve)[:8] == ["waits in reserve"] * 8 and "reserve goes in" in reasons(seen, reserve)


def test_he_wins_by_taking_the_objective():
    herds = blue("swordsman", 10, (40, 0)), herd("red", "swordsman", 60, (-90, 0), order="hold")
    aim = {"side": "blue", "when": {"side": "blue", "inside": {"circle": [20, 40, 2]}, "seconds": 5}}
    (result,) = results(scenario(*herds, size=[220, 120], sides=BLUE, objectives=[aim]), 1)
    assert (result.winner, result.reason) == ("blue", "objective") and result.seconds < 40


def test_a_herd_that_stops_just_short_of_a_small_objective_goes_on():
    herds = blue("man", 1, (30, 0), order="move", to=[22, 0]), herd("red", "man", 9, (-30, 0), order="hold")
    aim = {"side": "blue", "when": {"side": "blue", "inside": {"circle": [20, 0, 1]}}}
    assert results(scenario(*herds, sides=BLUE, objectives=[aim]), 1)[0].winner == "blue"


def test_he_holds_every_place_that_an_objective_needs():
    herds = blue("swordsman", 5, (40, 5)), blue("spearman", 5, (40, -5)), herd("red", "man", 60, (-90, 0), order="hold")
    aim = {"side": "blue", "when": {"all": [{"side": "blue", "inside": {"circle": [30, y, 3]}} for y in (40, -40)]}}
    (result,) = results(scenario(*herds, size=[220, 120], sides=BLUE, objectives=[aim]), 1)
    assert (result.winner, result.reason) == ("blue", "objective") and result.seconds < 40


def test_he_does_not_wait_for_an_objective_that_would_come_too_late():
    herds = blue("swordsman", 30, (30, 0)), herd("red", "swordsman", 10, (-30, 0), order="hold")
    with pytest.warns(wh.BattleWarning, match="never"):
        staged = scenario(*herds, sides=BLUE, time_limit=300, objectives=[{"side": "blue", "when": {"after": 500}}])
    assert results(staged, 1)[0].winner == "blue"


def test_once_beaten_he_leaves_the_field():
    herds = blue("swordsman", 30, (20, 0)), herd("red", "swordsman", 10, (-20, 0), order="hold")
    staged = scenario(*herds, sides=BLUE, objectives=[{"side": "red", "when": {"after": 3}}])
    with wh.Battle(staged, device="cpu") as battle:
        battle.step(400)
        assert battle.herds().reason[0] == "leaves the field" and battle.herds().centre[0, 0] > 35


def test_a_king_stays_behind_the_line_with_his_escort():
    army = blue("man", 1, (30, 0)), blue("spearman", 4, (30, 4)), blue("swordsman", 40, (40, 0))
    aim = {"side": "red", "when": {"herd": "man", "dead": True}}
    *_, last = councils(scenario(*army, herd("red", "swordsman", 45, (-90, 0)), sides=BLUE, objectives=[aim]), 30)
    assert last["man"].centre[0] > last["swordsman"].centre[0] + 12
    assert np.hypot(*(last["man"].centre - last["spearman"].centre)) < 4


def test_engines_do_not_shoot_into_their_own_men():
    kinds = {"engine": {"speed": 0, "ranged": {"range": 80, "interval": 1, "splash": {"friendly_fire": True}}}}
    kinds["ox"] = {"health": 5000, "damage": 1}
    herds = blue("engine", 1, (50, 0)), blue("ox", 9, (2, 0)), herd("red", "ox", 9, (-2, 0))
    seen = list(councils(scenario(*herds, kinds=kinds, sides=BLUE), 20))
    assert set(reasons(seen[1:], "engine")) == {"would hit friends"}


def test_a_herd_obeys_anothers_order_for_twenty_seconds():
    herds = blue("swordsman", 10, (90, 0)), herd("red", "swordsman", 10, (-90, 0))
    orders = [{"time": 3, "herd": "swordsman", "order": "withdraw", "to": [90, 45]}]
    seen = councils(scenario(*herds, orders=orders, sides=BLUE), 28)
    obeying = [each["swordsman"].seconds for each in seen if each["swordsman"].order == "withdraw"]
    assert (obeying[0], obeying[-1]) == (4.5, 22.5)


@pytest.mark.parametrize(
    ("sides", "herds", "message"),
    [
        ({"blue": {"general": "brilliant"}}, 1, "sides.blue.general.*easy, normal, hard"),
        ({"bleu": {"general": "hard"}}, 1, "no side 'bleu'.*blue"),
        (BLUE, 513, "at most 512 herds, and this side has 513"),
    ],
)
def test_a_general_who_cannot_be_is_refused(sides, herds, message):
    with pytest.raises(wh.InputError, match=message):
        scenario(*(herd("blue", "man", 1, (n, 0)) for n in range(herds)), sides=sides)
