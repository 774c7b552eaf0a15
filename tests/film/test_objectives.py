"""Teams, objectives and the raised, as the scenery, the overlay and the cameras have them."""

from dataclasses import replace
from itertools import groupby

import numpy as np
import pytest
from archive.battles import herd

import warherd as wh
from warherd._api.battle import fight_of
from warherd._api.recording import file_of
from warherd._film import camera_path
from warherd._film.lookahead import lookahead_of
from warherd._film.overlay import Overlay
from warherd._film.shots import Shooting
from warherd._film.standings import Standings, claimants, team_color
from warherd._lab.points import Point
from warherd._render import Camera, Ground
from warherd._scenario.scenario import compiled_of
from warherd._schema.enums import Presence, State
from warherd._schema.frame import BADGE, FRAME_ARROW, FRAME_HERD, FRAME_SOLDIER, LOOK, Frame
from warherd._schema.units import METRE, WHOLE

CIRCLE, RECT = {"circle": [100, 0, 10]}, {"rect": [0, 0, 5, 5]}
ARMIES = {
    "format": 2,
    "sides": {"yellow": {"team": "red"}},
    "kinds": {"zombie": {"raises": {}}},
    "herds": [
        herd("guard", "red", "swordsman", 6, 100, 0, order="hold"),
        herd("king", "yellow", "swordsman", 2, 100, 8, order="hold"),
        herd("dead", "blue", "zombie", 1, 140, 0),
    ],
}
HILL = [{"side": side, "when": {"side": side, "inside": CIRCLE, "seconds": 10}} for side in ("red", "blue")]


def scenery_with(objectives):
    return compiled_of(wh.Scenario.from_dict(ARMIES | {"objectives": objectives})).scenery


@pytest.fixture(scope="module")
def hill():
    scenery = scenery_with(HILL)
    return scenery, Ground(scenery)


def opening_frame():
    """A man for each herd of the file, and the rows kept for the raised."""
    soldiers, herds = FRAME_SOLDIER.zeros(11), FRAME_HERD.zeros(4)
    soldiers["look"] = LOOK.pack(presence=np.repeat([Presence.ON_FIELD, Presence.UNRAISED], [3, 8]), state=State.IDLE)
    soldiers["badge"] = BADGE.pack(herd=np.minimum(np.arange(11), 3))
    for rows in (soldiers, herds):
        rows["x"][:3], rows["y"][:3] = np.array([[100, 100, 140], [0, 8, 0]]) * METRE
    herds["alive"] = 6, 2, 1, 0
    herds["health"] = herds["alive"] * WHOLE
    return Frame(300, soldiers, FRAME_ARROW.zeros(0), herds)


@pytest.mark.parametrize(
    ("side", "when", "text"),
    [
        ("red", HILL[0]["when"], "hold the circle for 10 s"),
        ("red", {"herd": "king", "inside": RECT}, "take the area with king"),
        (
            "red",
            {"any": [{"side": each, "inside": CIRCLE} for each in ("red", "yellow")], "seconds": 45},
            "hold the circle with red or yellow for 45 s",
        ),
        ("blue", {"side": "red", "inside": RECT}, "let red take the area"),
        ("blue", {"herd": "king", "dead": True}, "kill king"),
        ("red", {"herd": "king", "dead": False, "seconds": 1.5}, "keep king alive for 1.5 s"),
        ("red", {"side": "blue", "alive_below": 0.25, "seconds": 9}, "cut blue below 25%, then last 9 s"),
        ("blue", {"any": [{"side": "red", "routing": True}, {"after": 65}]}, "rout red or hold out until 1:05"),
        (
            "red",
            {
                "all": [{"any": [{"side": "red", "inside": each} for each in (CIRCLE, RECT)]}, {"after": 600}],
                "seconds": 5,
            },
            "(hold circle 1 or hold area 2) and hold out until 10:00, for 5 s",
        ),
    ],
)
def test_an_objective_is_a_sentence(side, when, text):
    assert scenery_with([{"side": side, "when": when}]).objectives[0].text == text


def test_allies_share_a_bar_and_rows_for_the_raised_are_nobody(hill):
    red, blue = Standings(hill[0]).teams(opening_frame())
    assert (red.name, red.alive, [(side.left, side.room) for side in red.sides]) == ("red", 8, [(1, 0.75), (1, 0.25)])
    assert (blue.alive, blue.sides[0].left) == (1, 1 / 8)


@pytest.mark.parametrize(
    ("sides", "team", "color"),
    [
        ({"red": {"team": "yellow"}}, "yellow", "#e6b822"),
        ({"red": {"team": "north"}, "yellow": {"team": "north"}}, "north", "#c0392b"),
    ],
)
def test_a_team_has_one_colour_in_the_film_and_the_report(sides, team, color):
    scenario = wh.Scenario.from_dict(ARMIES | {"sides": sides}).with_values({"herds.king.count": 9})
    assert Point.of(scenario, {}).team_colors[team] == color
    assert "#" + bytes(team_color(compiled_of(scenario).scenery, team)).hex() == color


def test_a_place_takes_the_colour_of_him_whose_time_runs(hill):
    scenery, ground = hill
    camera, frame = Camera((100, -1, 80), (100, 0, 0)), opening_frame()
    held = replace(frame, held_since=(0, 250))
    assert [each.timers for each in Standings(scenery).objectives(held)] == [((0, 200),), ((50, 200),)]
    assert claimants(Standings(scenery).objectives(held), 0) == ([2], True)
    for each, has_red in ((frame, True), (held, False)):
        picture = Overlay(scenery, (640, 360), ground).draw(np.full((360, 640, 4), 255, np.uint8), each, camera, 0, "")
        red, _, blue, _ = np.moveaxis(picture[110:].astype(int), 2, 0)
        down, across = np.nonzero(blue > red + 60)
        assert np.hypot(across - 320, down - 70) == pytest.approx(10 / 80 * camera.focal((640, 360)), abs=3)
        assert len(down) > 100 and (red > blue + 60).any() == has_red


def test_the_cameras_see_no_front_between_allies_and_nobody_at_the_origin(hill):
    seen = lookahead_of(opening_frame())
    shooting = Shooting(camera_path.Site(*hill, (640, 360)), seen, np.zeros(1), np.full(1, 15.0))
    assert shooting.gaps(0)[:3] == pytest.approx([40, np.hypot(40, 8), 40])
    emptied = opening_frame()
    emptied.soldiers["look"][:3], emptied.herds["alive"] = LOOK.pack(presence=Presence.ON_FIELD, state=State.DEATH), 0
    assert min(each.everyone[..., 0].min() for each in (seen, lookahead_of(emptied))) == 100


def test_a_recording_keeps_teams_objectives_and_their_timers(tmp_path):
    armies = [
        herd("guard", "red", "swordsman", 2, 100, 0, order="hold"),
        herd("king", "yellow", "swordsman", 2, 100, 40, order="hold"),
        herd("scout", "blue", "swordsman", 1, 90, 9, order="move", to=[110, 9]),
    ]
    sides = {"red": {"team": "north"}, "yellow": {"team": "north"}}
    scenario = wh.Scenario.from_dict({"sides": sides, "herds": armies, "objectives": HILL})
    with wh.Battle(scenario, device="cpu") as battle:
        live = [fight_of(battle).frame().held_since]
        while not battle.result:
            battle.step(1)
            live.append(fight_of(battle).frame().held_since)
    with wh.Battle(scenario, device="cpu") as battle:
        battle.run(record=tmp_path / "a.recording")
    # The scout passes through, so red's time starts twice.
    assert [bool(since[0]) for since, _ in groupby(live)] == [False, True, False, True]
    with wh.Recording.load(tmp_path / "a.recording") as recording:
        stored, true = file_of(recording).scenery, compiled_of(scenario).scenery
        assert (recording.result.winner, recording.result.reason) == ("north", "objective")
        assert [file_of(recording).frame(tick).held_since for tick in range(recording.last_tick + 1)] == live
        assert (stored.sides, stored.herds, stored.objectives) == (true.sides, true.herds, true.objectives)
        assert (stored.places[0].outline == true.places[0].outline).all()
        assert recording.verify(device="cpu").agrees
