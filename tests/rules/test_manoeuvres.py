"""Skirmishers shoot and keep out of reach, and a herd that retires gives ground with its face to the enemy."""

import numpy as np
import pytest
from staging import herd, results, scenario, standing

import warherd as wh
from warherd._api.battle import fight_of
from warherd._schema.enums import Order
from warherd._schema.frame import BEAT

ENDLESS = {"ammo": 60_000}
STURDY = {"base": "swordsman", "health": 2000, "morale": 1000}


def hunt(*enemies, speed=4, at=(-40, 0), count=20, order="skirmish", bow=ENDLESS, size=(600, 600), **more):
    kinds = {"runner": {"base": "archer", "speed": speed, "ranged": bow}, "sturdy": STURDY} | more.pop("kinds", {})
    runners = herd("red", "runner", count, at, order=order, **more.pop("runners", {}))
    return scenario(runners, *enemies, kinds=kinds, size=size, **more)


def watch(staged, seconds):
    """The soldiers at each second."""
    with wh.Battle(staged, device="cpu") as battle:
        frames = [battle.soldiers()]
        for _ in range(seconds):
            battle.step(20)
            frames.append(battle.soldiers())
    return frames


def walked(frames):
    """By each of the first herd."""
    tracks = np.array([frame.position[frame.herd == 0] for frame in frames])
    return np.linalg.norm(np.diff(tracks, axis=0), axis=2).sum(axis=0)


def wounds(frames, number):
    return (frames[0].health - frames[-1].health.clip(0))[frames[0].herd == number].sum()


def test_fast_archers_beat_swordsmen_of_equal_cost_but_only_by_skirmishing(sized):
    def fought(enemy="swordsman", share=1, **more):
        count = sized(40, 400)
        staged = hunt(herd("blue", enemy, round(share * count), (70, 0)), at=(-70, 0), count=count, bow={}, **more)
        return results(staged, sized(2, 20))

    assert all(each.winner == "red" and each.sides["red"]["dead"] == 0 for each in fought(speed=4))
    assert all(each.winner == "blue" for each in fought(speed=7, order="attack"))
    assert all(each.winner == "blue" for each in fought(speed=1))
    assert all(each.winner == "blue" for each in fought("cavalry", 10 / 26))


PEN = [{"type": "wall", "rect": rect} for rect in ([-90, -30, -88, 30], [-88, 28, -50, 30], [-88, -30, -50, -28])]
CHASES = {
    "round the field": hunt(herd("blue", "sturdy", 20, (40, 0)), size=(240, 240)),
    "out of a corner": hunt(herd("blue", "sturdy", 20, (-70, -70)), at=(-130, -130), size=(300, 300)),
    "out of a pincer": hunt(herd("blue", "sturdy", 10, (40, 0)), herd("blue", "sturdy", 10, (-120, 10))),
    "past a dead end": hunt(herd("blue", "sturdy", 20, (50, 0)), at=(-20, 0), features=PEN, size=(400, 400)),
}


@pytest.mark.parametrize("chase", CHASES)
def test_they_are_never_caught_and_go_on_shooting(chase):
    frames = watch(CHASES[chase], 200)
    shots = (frames[0].ammo - frames[-1].ammo)[:20]
    assert wounds(frames, 0) == 0
    assert shots.min() >= 0.75 * 200 / 4


@pytest.mark.parametrize("harmless", [{"damage": 0}, {"speed": 0}], ids=str)
def test_they_do_not_run_from_what_cannot_come_and_strike(harmless):
    frames = watch(hunt(herd("blue", "other", 10, (-25, 0)), kinds={"other": STURDY | harmless}), 5)
    assert walked(frames).max() < 0.5 and wounds(frames, 1) > 0


def test_they_do_not_run_from_those_beyond_a_river():
    river = [{"type": "water", "rect": [-33, -100, -29, 100]}]
    frames = watch(hunt(herd("blue", "sturdy", 10, (-22, 0), order="hold"), features=river, size=(200, 200)), 10)
    assert walked(frames).max() < 0.5 and wounds(frames, 1) > 0


def test_they_shoot_at_those_who_bar_the_way_to_their_target_and_do_not_pace():
    enemies = herd("blue", "sturdy", 20, (30, 0), order="hold"), herd("blue", "sturdy", 5, (200, 0), order="hold")
    frames = watch(hunt(*enemies, runners={"target": "blue-2"}), 40)[20:]
    assert walked(frames).max() < 0.5 and wounds(frames, 1) > 0


def test_those_whom_a_faster_enemy_catches_hit_back():
    runner = {"base": "archer", "speed": 3, "morale": 1000, "ranged": ENDLESS | {"damage": 0}}
    kinds = {"runner": runner, "fast": STURDY | {"speed": 6, "damage": 1}}
    frames = watch(hunt(herd("blue", "fast", 20, (-10, 0)), kinds=kinds), 30)[20:]
    assert np.median(walked(frames)) < 5 and wounds(frames, 1) > 400


@pytest.mark.parametrize("kind", [{"base": "archer", "ranged": {"ammo": 0}}, {"base": "swordsman"}], ids=str)
def test_with_nothing_to_shoot_it_is_an_attack(kind):
    def fought(order):
        return watch(hunt(herd("blue", "archer", 10, (-20, 0)), order=order, kinds={"runner": kind}), 20)

    skirmish, attack = fought("skirmish"), fought("attack")
    assert (skirmish[-1].position == attack[-1].position).all() and wounds(skirmish, 1) == wounds(attack, 1) > 0


def pressed(order, kind="swordsman"):
    """A line that is at blows when it gets the order."""
    orders = [{"time": 8, "herd": "red-1", "order": order} | ({} if order == "hold" else {"to": [-30, 0]})]
    herds = herd("red", "own", 60, (0, 0), order="hold", facing=0), herd("blue", "sturdy", 60, (12, 0))
    kinds = {"own": STURDY | {"base": kind, "flank": 1, "rear": 10}, "sturdy": STURDY}
    return scenario(*herds, kinds=kinds, orders=orders, size=(300, 300))


def test_a_line_retires_in_melee_with_its_face_to_the_enemy_and_then_stands():
    frames = watch(pressed("retire"), 60)
    x = np.array([frame.position[:60, 0].mean() for frame in frames])
    assert 0.35 * 2.2 < (x[10] - x[30]) / 20 <= 0.52 * 2.2
    assert np.abs(x[45:] + 30).max() < 2
    assert min((frame.direction[:60, 0] > 0).mean() for frame in frames[9:35]) >= 0.9
    assert wounds(frames[45:], 1) > 0


def test_retiring_is_an_even_fight_and_turning_away_is_not():
    def exchange(order):
        frames = watch(pressed(order), 30)[8:]
        assert standing(frames[-1]).mean() > 0.5
        return wounds(frames, 0), wounds(frames, 1)

    (held, struck_holding), (taken, dealt) = exchange("hold"), exchange("retire")
    assert taken < held and dealt > 0.9 * taken and dealt > 0.4 * struck_holding
    assert all(lost > 2 * struck and lost > taken for lost, struck in map(exchange, ("move", "withdraw")))


def test_archers_shoot_as_they_retire():
    staged = hunt(herd("blue", "sturdy", 10, (0, 0), order="hold"), speed=2, order="retire", runners={"to": [-80, 0]})
    frames = watch(staged, 30)
    assert (frames[0].ammo - frames[-1].ammo)[:20].min() >= 7
    assert frames[-1].position[:20, 0].mean() < -60


def test_a_frame_names_the_order_and_runs_the_legs_backward():
    herds = (
        herd("red", "man", 1, (0, 0), order="retire", to=[-20, 0]),
        herd("blue", "man", 1, (90, 0), order="skirmish"),
    )
    with wh.Battle(scenario(*herds, size=(200, 200)), device="cpu") as battle:
        battle.step(100)
        frame, x = fight_of(battle).frame(), battle.soldiers().position[:, 0]
    assert frame.herds["order"].tolist() == [Order.RETIRE, Order.SKIRMISH]
    metres = BEAT.read(frame.soldiers["beat"], "odometer").astype(np.int16) / 256
    assert metres == pytest.approx([x[0], 90 - x[1]], rel=0.1) and x[0] < -1
