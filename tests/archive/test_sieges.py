"""What frames and recordings hold of a siege."""

import dataclasses

import numpy as np
import pytest
from archive.battles import herd, manifest_of, members_of, repack
from PIL import Image

import warherd as wh
from warherd._api.battle import fight_of
from warherd._api.recording import file_of
from warherd._battle.fight import Fight
from warherd._scenario.scenario import compiled_of
from warherd._schema.frame import (
    COARSE_METRE,
    FLIGHT,
    FLOWN,
    FRAME_ARROW,
    FRAME_HERD,
    FRAME_LIFT,
    FRAME_SOLDIER,
    LADDER,
    LADDER_TICKS,
    LIFT,
    PROJECTILES,
    RAISING_TICKS,
    RUNG,
    SMOKE,
    SMOKE_TICKS,
    STREAK_TICKS,
    FrameStrip,
)
from warherd._schema.units import METRE, NEAR_METRE
from warherd._storage.frame_writer import ChunkWriter
from warherd._storage.frames import ChunkReader
from warherd._viewer.playback.timeline import Timeline

TICKS, WALL = 330, 4
GUNS, DOOMED, RAIDERS = slice(0, 2), slice(2, 4), slice(4, 6)


@pytest.fixture(scope="module")
def siege(tmp_path_factory):
    """The ground rises by 1 m in 20 to the east. Raiders climb one rampart, and a catapult breaks another."""
    folder = tmp_path_factory.mktemp("siege")
    Image.fromarray(np.tile(np.array([0, 85, 170, 255], np.uint8), (4, 1))).save(folder / "slope.png")
    features = [
        {"type": "rampart", "rect": [-2, -24, 2, -8], "height": WALL},
        {"type": "stairs", "rect": [2, -23, 8, -21]},
        {"type": "gate", "rect": [-2, -8, 2, -4], "side": "blue"},
        {"type": "rampart", "rect": [-2, 36, 2, 42], "height": WALL, "health": 50},
    ]
    gun = {"range": 25, "damage": 0.01, "interval": 4, "projectile": "bullet"}
    stone = {"range": 40, "damage": 40, "interval": 2, "hit_chance": 1, "speed": 25, "splash": {"radius": 2}}
    kinds = {
        "gunner": {"damage": 0, "ranged": gun},
        "dummy": {"damage": 0, "health": 5000},
        "raider": {"base": "swordsman", "climbs": 1, "damage": 0.01},
        "engine": {"speed": 0, "siege": 1, "ranged": stone | {"arc": True, "projectile": "stone"}},
    }
    herds = [
        herd("guns", "blue", "gunner", 2, 0, -18, order="hold"),
        herd("doomed", "blue", "dummy", 2, 0, 39, order="hold"),
        herd("raiders", "red", "raider", 2, -8, -12, target="guns", spacing=2),
        herd("engine", "red", "engine", 1, -30, 39, order="hold"),
    ]
    field = {"size": [80, 100], "heightmap": "slope.png", "height": 4, "features": features}
    return wh.Scenario.from_dict({"field": field, "kinds": kinds, "herds": herds}, folder=folder)


@pytest.fixture(scope="module")
def live(siege):
    frames = []
    with wh.Battle(siege, device="cpu") as battle:
        for _ in range(TICKS + 1):
            frames.append(fight_of(battle).frame())
            battle.step()
    return frames


@pytest.fixture(scope="module")
def recorded(siege, tmp_path_factory):
    path = tmp_path_factory.mktemp("stored") / "siege.recording"
    with wh.Battle(siege, device="cpu") as battle:
        battle.run(ticks=TICKS, record=path)
    return path


def rows_of(live, projectile="arrow", trace=0, *, blasts=False):
    """[tick, row] of the rows that ever show one."""
    rows = np.stack([frame.arrows for frame in live])
    flight = rows["flight"] * (-1 if blasts else 1)
    is_it = (FLIGHT.read(flight, "projectile") == PROJECTILES.index(projectile)) & (flight > 0)
    return rows[:, (is_it & (FLIGHT.read(flight, "trace") == trace)).any(axis=0)]


def lifts_of(rows):
    """Those that the two ends of the rows in use ever have."""
    flown = rows["flown"][rows["flight"] != 0]
    return [set((FLOWN.read(flown, end) / COARSE_METRE).tolist()) for end in ("from_lift", "to_lift")]


def test_a_rise_leads_from_each_lift_to_the_next_for_climbers_and_for_those_who_fall(live):
    words = np.stack([frame.lifts["lift"] for frame in live]).view(np.int32)
    lift, rise = LIFT.read(words, "height") / NEAR_METRE, (words >> 16) / NEAR_METRE
    assert np.array_equal(np.diff(lift, axis=0), rise[1:])
    assert (lift[:, GUNS] == WALL).all()
    assert lift[[0, -1], DOOMED].tolist() == [[WALL, WALL], [0, 0]]
    assert lift[[0, -1], RAIDERS].tolist() == [[0, 0], [WALL, WALL]]
    assert rise[:, RAIDERS].max() == pytest.approx(1 / 20, abs=0.005)
    fell_at = np.flatnonzero(rise[:, DOOMED.start] < 0)[0]
    assert fell_at == live[-1].sections["broken_at"].max()


def test_a_ladder_is_raised_once_stands_still_and_outlasts_its_climb(live):
    ladder = rows_of(live, trace=LADDER)[:, -1]
    seen = np.flatnonzero(ladder["flight"])
    climbing = np.flatnonzero([RUNG.read(frame.lifts["rung"], "climbing")[RAIDERS][-1] for frame in live])
    assert seen.tolist() == list(range(climbing[0], climbing[-1] + 1 + LADDER_TICKS - RAISING_TICKS))
    assert FLOWN.read(ladder["flown"][climbing], "ticks").tolist() == [
        min(n, RAISING_TICKS) for n in range(len(climbing))
    ]
    assert lifts_of(ladder) == [{0}, {WALL}]
    ((x, _, ahead),) = set(ladder[seen][["from_x", "from_y", "to_x"]].tolist())
    assert -2.7 < x / METRE < -2 < ahead / METRE


@pytest.mark.parametrize("half", [40, 300, 700])
def test_every_ladder_reaches_the_top_however_coarse_the_map(half):
    features = [{"type": "rampart", "circle": [0, 0, 6], "height": WALL}]
    features += [{"type": "rock", "circle": [corner, corner, 1]} for corner in (5 - half, half - 5)]
    herds = [herd("keep", "blue", "dummy", 1, 0, 0), herd("raiders", "red", "raider", 30, -14, 3)]
    kinds = {"dummy": {"damage": 0, "speed": 0, "health": 1e5}, "raider": {"climbs": 1}}
    field, tops = {"size": [2 * half] * 2, "features": features}, []
    with wh.Battle(wh.Scenario.from_dict({"field": field, "kinds": kinds, "herds": herds}), device="cpu") as battle:
        for _ in range(40):
            battle.step(10)
            rungs = fight_of(battle).frame().lifts["rung"]
            tops += RUNG.read(rungs, "top")[RUNG.read(rungs, "climbing") != 0].tolist()
    assert len(tops) > 40 and set(tops) == {WALL * COARSE_METRE}


def test_a_gun_with_no_speed_has_a_streak_and_smoke_for_each_shot(live):
    streak, smoke = (rows_of(live, "bullet", trace)[:, 0] for trace in (0, SMOKE))
    first = np.flatnonzero(smoke["flight"])[0]
    for rows, ticks in ((streak, STREAK_TICKS), (smoke, SMOKE_TICKS)):
        assert np.flatnonzero(rows["flight"][: first + 70]).tolist() == list(range(first, first + ticks))
    assert lifts_of(smoke[first : first + 1]) == [{WALL}, {0}]
    assert smoke["to_x"][first] < -2 * METRE < smoke["from_x"][first]


def test_a_stone_and_its_blast_land_on_the_rampart_until_that_has_fallen(live):
    broken_at = live[-1].sections["broken_at"].max()
    stones, blasts = rows_of(live, "stone"), rows_of(live, "stone", blasts=True)
    assert FLIGHT.read(stones["flight"].max(), "arc") == FLIGHT.read(stones["flight"].max(), "heavy") == 1
    assert lifts_of(stones[:broken_at]) == [{0}, {WALL}]
    assert lifts_of(blasts[:broken_at]) == [{WALL}, {WALL}]
    assert lifts_of(blasts[broken_at:]) == [{0}, {0}]


def test_a_recording_gives_back_its_scenery_and_any_tick(siege, live, recorded):
    with wh.Recording.load(recorded) as recording:
        stored, true = file_of(recording).scenery, compiled_of(siege).scenery
        assert (stored.sections, stored.kinds) == (true.sections, true.kinds)
        for one, other in zip(stored.features, true.features, strict=True):
            assert dataclasses.replace(one, outline=None) == dataclasses.replace(other, outline=None)
        for tick in np.random.default_rng(0).permutation(TICKS + 1).tolist()[:40] + list(range(TICKS + 1)):
            frame = file_of(recording).frame(tick)
            assert np.array_equal(frame.lifts, live[tick].lifts)
            assert np.array_equal(frame.sections, live[tick].sections)
            assert np.array_equal(frame.arrows[["flown", "flight"]], live[tick].arrows[["flown", "flight"]])
        assert recording.verify(device="cpu").agrees


def test_elevation_is_the_ground_plus_the_lift_live_and_recorded(siege, recorded):
    with wh.Recording.load(recorded) as recording, recording.battle(5, device="cpu") as battle:
        for soldiers in (battle.soldiers(), recording.soldiers(5)):
            lift = soldiers.elevation - (soldiers.position[:, 0] + 40) / 20
            assert lift[[0, 1, -1]] == pytest.approx([WALL, WALL, 0], abs=1e-4)
            assert 0.1 < lift[RAIDERS].max() < 3


def test_elevation_needs_no_works_and_soldiers_can_be_made_without_it(scenario):
    with wh.Battle(scenario, device="cpu") as battle:
        soldiers = battle.soldiers()
    share = (soldiers.position / [100, 80] + 0.5) * [1, -1] + [0, 1]  # an image's first row is the north
    assert soldiers.elevation == pytest.approx(share.sum(axis=1) * 7 * 16 / 255 * 4, abs=1e-4)
    released = {name: value for name, value in vars(soldiers).items() if name != "elevation"}
    assert wh.Soldiers(**released).elevation.tolist() == [0] * len(soldiers)


def test_a_battle_without_works_stores_nothing_of_them(recording):
    manifest = manifest_of(recording)
    assert "sections" not in {*manifest, *manifest["scenery"]}
    assert {key for each in manifest["scenery"]["features"] for key in each} == {"type", "outline"}
    with wh.Recording.load(recording) as opened:
        frame = file_of(opened).frame(100)
    assert (len(frame.lifts), frame.sections) == (0, None)
    assert 0 < frame.arrows["flight"].max() < 100


def test_a_rewind_and_the_other_engine_show_the_same_frame(siege, live):
    with Fight.begin(siege, device="cpu") as battle:
        timeline = Timeline(battle)
        timeline.advance(TICKS)
        timeline.jump_toward(95)
        timeline.advance(95 - timeline.tick)
        with Fight.resume(battle.checkpoint(), "gpu") as other:
            for frame in (timeline.frame(None), other.frame()):
                assert all(map(np.array_equal, frame.tables, live[95].tables))
                assert np.array_equal(frame.sections, live[95].sections)


def test_one_who_is_loaded_on_his_ladder_has_it_standing(siege, tmp_path):
    with wh.Battle(siege, device="cpu") as battle:
        battle.step(100)
        battle.save(tmp_path / "a")
        before = fight_of(battle).frame()
    with wh.Battle.load(tmp_path / "a", device="cpu") as battle:
        loaded = fight_of(battle).frame()
        battle.step(2)
        first, *later = rows_of([before, loaded, fight_of(battle).frame()], trace=LADDER).tolist()
    assert first
    assert later == [first, first]


def scenery(part, number, **changes):
    return lambda manifest: manifest["scenery"][part][number].update(changes)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (scenery("features", 0, height=31), "features.1.height"),
        (scenery("features", 1, ramp=None), "feature 2, of type stairs, has no ramp"),
        (scenery("features", 1, ramp={"foot": [1, 1], "head": [1, 1], "low": 0}), "no length"),
        (scenery("features", 2, side=2), "side that is not listed"),
        (scenery("features", 0, type="water"), "cannot have sections"),
        (scenery("sections", 0, feature=4), "feature is not listed"),
        (scenery("kinds", 0, projectile="cow"), "projectile"),
        (lambda manifest: manifest["scenery"].pop("sections"), "has no sections"),
        (lambda manifest: manifest["sections"].update(rows=10**9), "more often than it has ticks"),
        (lambda manifest: manifest["sections"].update(member="none"), "lacks none"),
    ],
)
def test_damaged_works_are_refused(recorded, tmp_path, edit, message):
    with pytest.raises(wh.InputError, match=f"bad: is damaged.*{message}"):
        wh.Recording.load(repack(recorded, tmp_path / "bad", edit))


@pytest.mark.parametrize(("column", "value"), [(0, TICKS + 1), (0, -5), (1, 99), (2, 101), (3, 10**6), (4, 10**6)])
def test_impossible_sections_are_refused(recorded, tmp_path, column, value):
    rows = np.frombuffer(members_of(recorded)["sections.i32"], "<i4").reshape(-1, 6).copy()
    rows[-1, column] = value
    with pytest.raises(wh.InputError, match="its sections are impossible"):
        wh.Recording.load(repack(recorded, tmp_path / "bad", members={"sections.i32": rows.tobytes()}))


@pytest.mark.parametrize(
    ("table", "column", "value"), [(3, "lift", 65_000), (1, "flight", 7 << 16), (1, "flight", 3 << 21)]
)
def test_impossible_lifts_and_shots_are_refused(table, column, value):
    strip = FrameStrip(*(each.zeros(1)[None] for each in (FRAME_SOLDIER, FRAME_ARROW, FRAME_HERD, FRAME_LIFT)))
    strip[table][column] = value
    writer = ChunkWriter((1, 1, 1, 1))
    writer.add(strip)
    reader = ChunkReader(writer.finish_chunk(), 0, [1], 1, 1)
    reader.advance()
    with pytest.raises(wh.InputError, match="frame at tick 0 is impossible"):
        reader.frame()
