"""What a general does behind walls and before them. Blue holds a wall across the field, and red is west of it."""

from random import Random

import numpy as np
import pytest

import warherd as wh

WALLS = [[-2, 3, 2, 40], [-2, -40, 2, -3]]


def works(health=None, gate=None):
    return [
        {"type": "gate", "side": "blue", "rect": [-2, -3, 2, 3]} | ({"health": gate} if gate else {}),
        *({"type": "rampart", "rect": rect} | ({"health": health} if health else {}) for rect in WALLS),
        *({"type": "stairs", "rect": [2, y, 9, y + 3]} for y in (-20, 17)),
    ]


def herd(name, side, kind, count, at, **more):
    order = "hold" if side == "blue" else "attack"
    return {"name": name, "side": side, "kind": kind, "count": count, "at": list(at), "order": order} | more


BOWS, FOOT = herd("bows", "blue", "archer", 10, (15, 12)), herd("foot", "blue", "swordsman", 16, (15, -8))
ON_THE_WALL = BOWS | {"at": [0, 12]}
HOST = herd("host", "red", "swordsman", 40, (-60, 15))
RAM, ENGINES = herd("ram", "red", "ram", 1, (-30, 0)), herd("engines", "red", "catapult", 2, (-150, 0))


def staged(features, led, *herds):
    field, kinds = {"size": [340, 80], "features": features}, {"raider": {"base": "swordsman", "climbs": 0.5}}
    sides = {side: {"general": "normal"} for side in led.split()}
    return wh.Scenario.from_dict({"format": 2, "field": field, "kinds": kinds, "sides": sides, "herds": list(herds)})


class Story:
    """Each herd as it was after each council, for so many seconds."""

    def __init__(self, scenario, seconds):
        self.rows = {}
        with wh.Battle(scenario, device="cpu") as battle:
            battle.step(10)
            while battle.seconds < seconds and not battle.result:
                for row in battle.herds():
                    self.rows.setdefault(row.name, []).append(row)
                battle.step(40)
            self.result, self.soldiers = battle.result, battle.soldiers()

    def reasons(self, name):
        return list(dict.fromkeys(row.reason for row in self.rows[name]))

    def first(self, name, reason):
        return next(row for row in self.rows[name] if row.reason == reason)

    def last(self, name):
        return self.rows[name][-1]


def test_he_mans_the_wall_where_the_ladders_come_and_stays_behind_it():
    story = Story(staged(works(), "blue", BOWS, FOOT, herd("ladders", "red", "raider", 40, (-90, 25))), 50)
    assert story.reasons("bows")[:2] == ["mans the wall", "shoots from the wall"]
    assert story.reasons("foot")[:2] == ["mans the wall", "meets the ladders"]
    assert np.allclose(story.last("foot").centre, (0, story.last("ladders").centre[1]), atol=(2, 8))
    assert (story.soldiers.elevation[(story.soldiers.herd == 1) & (story.soldiers.health > 0)] > 5).all()


def test_he_comes_down_to_a_gate_that_is_about_to_fall():
    story = Story(staged(works(gate=1500), "blue", FOOT | {"at": [0, -25]}, HOST, RAM | {"at": [-40, 0]}), 70)
    assert story.reasons("foot")[:3] == ["mans the wall", "guards the weakest place", "holds the breach"]
    assert np.allclose(story.first("foot", "holds the breach").centre, (4, 0), atol=2.5)


def test_he_leaves_a_wall_before_it_falls():
    story = Story(staged(works(health=6000), "blue", FOOT | {"at": [0, -8]}, HOST | {"order": "hold"}, ENGINES), 60)
    assert story.last("foot").centre[0] > 2


def test_his_horse_rides_out_only_at_engines_that_are_left_alone():
    horse, far_off = herd("horse", "blue", "cavalry", 8, (15, 0)), HOST | {"count": 80, "order": "hold"}
    engines = ENGINES | {"at": [-50, 0]}
    alone, guarded = (
        Story(staged(works(), "blue", horse, engines, far_off | {"at": [x, 20]}), 16) for x in (-160, -60)
    )
    assert alone.reasons("horse")[0] == "raids the siege lines" and alone.last("horse").centre[0] < -20
    assert guarded.reasons("horse") == ["waits in reserve"]


def test_he_sallies_against_a_handful():
    story = Story(staged(works(), "blue", FOOT, HOST | {"count": 5, "at": [-20, 0], "order": "hold"}), 60)
    assert story.reasons("foot")[0] == "sallies out" and story.result.winner == "blue"


def test_a_relief_waits_for_the_storm():
    relief = herd("relief", "blue", "swordsman", 10, (-150, -20), arrives=1)
    story = Story(staged(works(gate=1500), "blue", FOOT, HOST, RAM, relief), 50)
    assert story.reasons("relief")[1:3] == ["waits until they storm", "relieves the castle"]
    assert story.first("relief", "relieves the castle").seconds > 20


def test_he_keeps_out_of_bowshot_while_his_engines_work_and_then_storms_with_ladders():
    ladders, host = herd("ladders", "red", "raider", 30, (-125, -20)), HOST | {"at": [-125, 15]}
    story = Story(staged(works(health=7000), "red", ON_THE_WALL, host, ladders, ENGINES), 150)
    assert story.reasons("engines")[0] == "bombards the walls"
    assert story.reasons("ladders") == ["waits for a breach", "storms by ladder"]
    assert story.reasons("host")[0] in ("waits for a breach", "guards the engines")
    storm = story.first("host", "storms the castle")
    assert storm.alive == 40 and storm.centre[0] < -100 and storm.seconds > 10


def test_he_bombards_a_strong_garrison_before_he_goes_in():
    story = Story(staged(works(health=1000), "red", FOOT, HOST, ENGINES), 40)
    assert story.reasons("engines") == ["bombards the walls", "bombards the garrison"]
    assert story.last("host").reason == "lets the engines work"


def test_with_only_ladders_he_storms_at_once_and_spreads_out():
    herds = [herd(name, "red", "raider", 30, (x, 0)) for name, x in (("van", -50), ("rear", -60))]
    story = Story(staged(works(), "red", ON_THE_WALL, *herds), 24)
    assert story.reasons("van") == story.reasons("rear") == ["storms by ladder"]
    assert abs(story.last("van").centre[1] - story.last("rear").centre[1]) > 8


def test_with_no_way_in_he_gets_out_of_bowshot_and_it_is_a_stalemate():
    story = Story(staged(works(), "blue red", ON_THE_WALL, HOST), 200)
    assert story.reasons("host") == ["has no way in"] and story.last("host").centre[0] < -105
    assert story.result.reason == "stalemate"


def test_those_in_a_palisade_are_its_garrison():
    sides = [[0, -15, 1, 15], [30, -15, 31, 15], [0, -16, 31, -15], [0, 15, 31, 16]]
    story = Story(staged([{"type": "wall", "rect": rect, "health": 500} for rect in sides], "blue red", FOOT, HOST), 2)
    assert (story.reasons("foot"), story.reasons("host")) == (["guards the weakest place"], ["batters a way in"])


def test_in_the_open_a_ram_does_not_hold_up_the_line_and_engines_do_not_run():
    story = Story(staged([], "red", FOOT | {"count": 20}, HOST, RAM | {"at": [-60, -10]}, ENGINES), 20)
    assert story.reasons("ram")[0] == "waits in reserve" and story.last("host").centre[0] > -30
    assert "skirmish" not in {row.order for row in story.rows["engines"]}


@pytest.mark.parametrize("seconds", [9, 31])
def test_a_snapshot_of_a_led_siege_goes_on_the_same(seconds, tmp_path):
    ladders = herd("ladders", "red", "raider", 30, (-50, -20))
    with wh.Battle(staged(works(gate=800), "blue red", BOWS, FOOT, HOST, RAM, ladders), device="cpu") as battle:
        battle.step(20 * seconds)
        battle.save(tmp_path / "siege.snapshot")
        with wh.Battle.load(tmp_path / "siege.snapshot", device="cpu") as resumed:
            for each in battle, resumed:
                each.step(400)
            assert resumed.digest() == battle.digest()


def odd_siege(dice):
    """Any kinds, on either side of the wall, with allies whom he does not lead and orders that he did not give."""
    kinds = {
        "raider": {"base": "swordsman", "climbs": 1},
        "statue": {"speed": 0},
        "turret": {"base": "catapult", "speed": 0},
        "priest": {"damage": 0},
        "sapper": {"siege": 5, "climbs": 1},
    }
    names = [*kinds, "swordsman", "swordsman", "archer", "cavalry", "ram", "ram", "catapult", "musketeer"]
    herds = []
    for n in range(dice.randint(3, 9)):
        side = ("red", "blue")[n] if n < 2 else dice.choice(["red", "red", "ally", "blue", "guest", "third"])
        is_within = (side in ("blue", "guest")) != (dice.random() < 0.15)
        at = dice.uniform(18, 45) * (1 if is_within else -1), 8 * n - 32
        herds.append(
            herd(f"h{n}", side, dice.choice(names), dice.choice([1, 2, 3]), at, arrives=dice.choice([0, 0, 3]))
        )
    teams = {"ally": {"team": "red"}, "guest": {"team": "blue"}}
    sides = {each["side"]: teams.get(each["side"], {}) for each in herds}
    sides = {name: keys | {"general": dice.choice(["easy", "normal", "hard"])} for name, keys in sides.items()}
    features = works(dice.choice([None, 300]), dice.choice([None, 300, 3000]))[: dice.choice([3, 5])]
    orders = [{"time": 4, "herd": dice.choice(herds)["name"], "order": "hold"}]
    field = {"size": [120, 80], "features": features}
    return {"format": 2, "field": field, "kinds": kinds, "sides": sides, "herds": herds, "orders": orders}


@pytest.mark.filterwarnings("ignore::warherd.BattleWarning")
def test_he_has_a_task_for_every_herd_in_any_siege(sized):
    for seed in range(sized(12, 400)):
        with wh.Battle(wh.Scenario.from_dict(odd_siege(Random(seed))), device="cpu") as battle:
            battle.step(10)
            herds = battle.herds()
            assert all(herds.reason[herds.alive > 0]) or battle.result, seed
            battle.step(sized(200, 600))


def test_he_escorts_the_ram_of_an_ally():
    data = staged(works(gate=5000), "red", FOOT | {"count": 30}, HOST | {"at": [-60, 15]}, RAM).to_dict()
    data["herds"][2]["side"], data["sides"]["ally"] = "ally", {"team": "red"}
    assert "covers the ram" in Story(wh.Scenario.from_dict(data), 20).reasons("host")
