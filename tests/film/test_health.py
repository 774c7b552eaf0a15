"""The bar of a side of a few men shows their health: live, from a recording, and in the picture."""

import numpy as np
import pytest
from staging import ENGINES, herd, scenario, standing

import warherd as wh
from warherd._api.battle import fight_of
from warherd._api.recording import file_of
from warherd._film.overlay import Overlay
from warherd._film.standings import Standings
from warherd._render import Camera, Ground
from warherd._scenario.scenario import compiled_of
from warherd._schema.frame import FEW_MEN, FRAME_ARROW, FRAME_HERD, FRAME_SOLDIER, UNKNOWN_HEALTH, Frame
from warherd._schema.units import WHOLE

FULL = {"titan": 1_000_000, "champion": 20_000, "man": 100, "gnat": 1 / 512, "brute": 100}


def brawl():
    """Health from a crumb to the most that a kind may have, and herds on both sides of the limit."""
    kinds = {name: {"health": health, "damage": 0} for name, health in FULL.items()}
    kinds["brute"]["damage"] = 2000
    herds = [
        herd("red", "titan", FEW_MEN, (-1, 0), facing=0, width=FEW_MEN),
        herd("red", "champion", 1, (-1, 8)),
        herd("red", "man", 3, (-1, -8), facing=0, width=3),
        herd("red", "gnat", 2, (-12, 0), order="hold"),
        herd("blue", "brute", FEW_MEN + 1, (1, 0), facing=180, width=FEW_MEN + 1, spacing=1.7),
    ]
    return scenario(*herds, kinds=kinds)


@pytest.mark.parametrize("device", ENGINES)
def test_a_frame_has_the_health_of_small_herds_and_a_recording_keeps_it(device, tmp_path):
    staged, live = brawl(), {}
    full = np.array([FULL[each["kind"]] for each in staged.to_dict()["herds"]])
    with wh.Battle(staged, device=device) as battle:
        for _ in range(5):
            soldiers, live[battle.tick] = battle.soldiers(), fight_of(battle).frame().herds["health"].copy()
            shares = np.bincount(soldiers.herd, soldiers.health * standing(soldiers)) / full
            assert live[battle.tick][:-1] / WHOLE == pytest.approx(shares[:-1], abs=0.002)
            battle.step(25)
        battle.run(ticks=1, record=tmp_path / "a")
    assert live[0].tolist() == [FEW_MEN * WHOLE, WHOLE, 3 * WHOLE, 2 * WHOLE, UNKNOWN_HEALTH]
    assert (live[100][:3] < live[0][:3]).all()
    with wh.Recording.load(tmp_path / "a") as recording:
        for tick, health in live.items():
            assert np.array_equal(file_of(recording).frame(tick).herds["health"], health)


def test_one_who_is_yet_to_come_has_no_health_on_the_field():
    staged = scenario(herd("red", "man", 1, (-20, 0), arrives=1), herd("blue", "man", 1, (20, 0)))
    standings, figures = Standings(compiled_of(staged).scenery), []
    with wh.Battle(staged, device="cpu") as battle:
        for _ in range(2):
            red, _ = standings.teams(fight_of(battle).frame())
            figures.append((red.figures[0], red.sides[0].left))
            battle.step(30)
    assert figures == [("0", 0), ("100% health", 1)]


def staged_frame(*rows, **more):
    """Each row is a herd's side, its count, its living and their health."""
    herds = [herd(side, "man", count, (30 * number, 0)) for number, (side, count, *_) in enumerate(rows)]
    scenery = compiled_of(scenario(*herds, **more)).scenery
    summaries = FRAME_HERD.zeros(len(scenery.herds))
    summaries["alive"][: len(rows)], summaries["health"][: len(rows)] = np.array([row[2:] for row in rows]).T
    return scenery, Frame(0, FRAME_SOLDIER.zeros(0), FRAME_ARROW.zeros(0), summaries)


HOST = "blue", 2000, 1500, UNKNOWN_HEALTH


@pytest.mark.parametrize(
    ("reds", "figure", "left"),
    [
        ([(1, 1, WHOLE)], "100% health", 1),
        ([(1, 1, WHOLE - 1)], "99% health", 0.9999),
        ([(1, 1, 2900)], "29% health", 0.29),
        ([(1, 1, 1)], "1% health", 0.0001),
        ([(1, 0, 0)], "0", 0),
        ([(1, 1, 5000), (3, 1, WHOLE)], "2 \u00b7 37% health", 0.375),
        ([(FEW_MEN, FEW_MEN, FEW_MEN * 5000)], f"{FEW_MEN} \u00b7 50% health", 0.5),
        ([(FEW_MEN, FEW_MEN, FEW_MEN * 5000), (1, 1, 5000)], f"{FEW_MEN + 1}", 1),
        ([(4, 3, UNKNOWN_HEALTH)], "3", 0.75),
    ],
)
def test_only_a_side_of_a_few_is_shown_by_its_health(reds, figure, left):
    scenery, frame = staged_frame(*(("red", *row) for row in reds), HOST)
    red, blue = Standings(scenery).teams(frame)
    assert (red.figures[0], red.sides[0].left) == (figure, pytest.approx(left))
    assert (blue.figures, blue.sides[0].left) == (("1,500",), 0.75)


def test_a_narrow_bar_drops_the_count_first_and_then_the_word():
    scenery, frame = staged_frame(("red", 2, 2, WHOLE), HOST)
    red, _ = Standings(scenery).teams(frame)
    assert [red.figure_within(room, len) for room in (14, 13, 9, 0)] == [
        "2 \u00b7 50% health",
        "50% health",
        "50%",
        "50%",
    ]


def test_a_hero_in_a_host_has_his_health_in_his_own_stretch():
    rows = ("red", 1, 1, 4000), HOST, ("green", 1, 1, WHOLE)
    scenery, frame = staged_frame(*rows, sides={"red": {"team": "blue"}})
    allies, _ = Standings(scenery).teams(frame)
    assert allies.figures == ("1,501",)
    assert [(side.figure, side.left) for side in allies.sides] == [("40%", 0.4), ("1,500", 0.75)]


def test_one_who_raises_the_dead_is_shown_by_their_number():
    scenery, frame = staged_frame(("red", 1, 1, 4000), HOST, kinds={"man": {"raises": {}}})
    assert Standings(scenery).teams(frame)[0].figures == ("1",)


def test_the_overlay_s_bar_runs_down_while_he_lives():
    scenery, frame = staged_frame(("red", 1, 1, WHOLE), HOST)
    overlay, camera, reds = Overlay(scenery, (1280, 720), Ground(scenery)), Camera((0, -9, 9), (0, 0, 0)), []
    for frame.herds["health"][0] in (WHOLE, WHOLE // 4):
        picture = overlay.draw(np.full((720, 1280, 4), 255, np.uint8), frame, camera, 0, "").astype(int)
        reds.append((picture[..., 0] > 2 * picture[..., 2]).sum())
    assert reds[1] / reds[0] == pytest.approx(0.25, abs=0.03)
