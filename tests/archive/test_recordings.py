import json

import numpy as np
import pytest
from archive.battles import command, manifest_of, members_of, repack, with_column

import warherd as wh
from warherd._api.battle import fight_of
from warherd._api.recording import file_of
from warherd._battle.fight import Fight
from warherd._battle.result import strength_table_of
from warherd._rules.catalogue import REVISIONS
from warherd._schema.frame import BADGE, BEAT, LOOK, MOTION
from warherd._schema.units import METRE
from warherd._storage.frames import ChunkReader
from warherd._storage.recorder import write_recording


def wrapped(difference):
    return np.abs(difference.astype(np.int16).astype(int)).max()


def test_recording_changes_nothing(scenario, tmp_path):
    with wh.Battle(scenario, device="cpu") as plain, wh.Battle(scenario, device="cpu") as recorded:
        expected = plain.run()
        assert recorded.run(record=tmp_path / "a") == expected
    with wh.Recording.load(tmp_path / "a") as recording:
        assert recording.result == expected
        assert np.array_equal(strength_table_of(recording.result), strength_table_of(expected))
        assert (recording.name, recording.seed, recording.last_tick) == ("Skirmish", 3, expected.ticks)
        assert recording.verify(device="cpu").agrees


def test_frames_show_the_battle(scenario, tmp_path):
    with wh.Battle(scenario, device="cpu") as battle:
        battle.run(ticks=250, record=tmp_path / "a")
    arrows = 0
    with wh.Battle(scenario, device="cpu") as battle, wh.Recording(tmp_path / "a") as recording:
        for tick in range(251):
            true, stored = fight_of(battle).frame(), file_of(recording).frame(tick)
            battle.step()
            ours, theirs = stored.soldiers, true.soldiers
            assert stored.tick == tick
            assert np.array_equal(ours["look"] >> 16, theirs["look"] >> 16)
            assert np.array_equal(ours["badge"], theirs["badge"])
            assert wrapped(LOOK.read(ours["look"], "heading") - LOOK.read(theirs["look"], "heading")) <= 128
            assert wrapped(BEAT.read(ours["beat"], "swing") - BEAT.read(theirs["beat"], "swing")) <= 512
            assert wrapped(BEAT.read(ours["beat"], "odometer") - BEAT.read(theirs["beat"], "odometer")) <= 16
            for axis in "xy":
                assert np.abs(ours[axis] - theirs[axis]).max() <= 0.008 * METRE
                assert wrapped(MOTION.read(ours["motion"], axis) - MOTION.read(theirs["motion"], axis)) <= 130
                assert np.abs(stored.arrows[f"to_{axis}"] - true.arrows[f"to_{axis}"]).max() <= METRE / 8
            assert np.array_equal(stored.arrows[["flown", "flight"]], true.arrows[["flown", "flight"]])
            assert np.array_equal(stored.herds[["alive", "order", "morale"]], true.herds[["alive", "order", "morale"]])
            arrows += true.arrows["flight"].any()
    assert arrows and BADGE.read(ours["badge"], "herd").max() == 4
    assert (LOOK.read(ours["look"], "state") == wh.State.DEATH).any()


def test_seeking_gives_the_same_frames_and_costs_the_same_anywhere(recording, monkeypatch):
    with wh.Recording(recording) as opened:
        in_order = [file_of(opened).frame(tick).soldiers for tick in range(opened.last_tick + 1)]
        steps, advance = [], ChunkReader.advance
        monkeypatch.setattr(ChunkReader, "advance", lambda self: (steps.append(1), advance(self)))
        monkeypatch.setattr(Fight, "step", None)
        costs = []
        for tick in (200, 40, 120, 215, 0, 79, 160):
            steps.clear()
            assert np.array_equal(file_of(opened).frame(tick).soldiers, in_order[tick])
            costs.append(len(steps))
        assert costs[0] == costs[1] == costs[2] and max(costs) <= 80
        with pytest.raises(wh.InputError, match="ticks 0 to 215"):
            file_of(opened).frame(216)


def test_clash_takes_at_most_8_mb_a_minute(tmp_path, sized):
    with wh.Battle("clash", device="cpu") as battle:
        result = battle.run(ticks=sized(400, None), record=tmp_path / "a")
    assert sum(side["dead"] for side in result.sides.values())
    assert (tmp_path / "a").stat().st_size / (result.seconds / 60) <= 8e6


def test_one_commanded_by_hand_verifies_on_the_other_engine(recording, cli):
    assert len(manifest_of(recording)["orders"]) == 4
    outcome = cli("verify", recording, "--device", "gpu", "--json")
    verdict = json.loads(outcome.out)
    assert (outcome.status, verdict["status"], verdict["last_agreed_tick"]) == (0, "agrees", 215)
    assert verdict["device"]["engine"] == "gpu"


def test_it_is_the_same_file_however_it_came_to_be_recorded(recording, snapshot, scenario, tmp_path):
    with wh.Battle.load(snapshot, device="cpu") as battle:
        battle.run(ticks=120, record=tmp_path / "resumed")
    with wh.Battle(scenario, device="cpu") as battle:
        command(battle)
        battle.step(120)
        write_recording(tmp_path / "afterwards", fight_of(battle).checkpoint(), "cpu")
    assert (tmp_path / "resumed").read_bytes() == (tmp_path / "afterwards").read_bytes() == recording.read_bytes()


def test_a_snapshot_of_other_rules_is_recorded_from_where_it_stands(snapshot, tmp_path):
    altered = with_column(snapshot, tmp_path / "altered", "soldier.health", lambda words: words.put(30, 1))
    with wh.Battle.load(altered, device="cpu") as battle, pytest.warns(wh.BattleWarning, match="from 4.75 s on"):
        result = battle.run(ticks=30, record=tmp_path / "a")
    with wh.Recording(tmp_path / "a") as recording:
        assert (recording.first_tick, recording.last_tick, recording.result) == (95, 125, result)
        assert recording.verify(device="cpu").agrees


def test_it_records_what_is_stepped_past_the_result(scenario, tmp_path):
    with wh.Battle(scenario.with_values({"time_limit": 1}), device="cpu") as battle:
        battle.step(30)
        battle.order("foot", "hold")
        assert battle.run(record=tmp_path / "a").ticks == 20
    with wh.Recording(tmp_path / "a") as recording:
        assert recording.last_tick == 30 and recording.verify(device="cpu")


def test_a_battle_cannot_be_driven_from_its_own_progress(scenario, tmp_path):
    with wh.Battle(scenario, device="cpu") as battle:
        for meddle in (lambda *_: battle.order("foot", "hold"), lambda *_: battle.step(), lambda *_: battle.run()):
            with pytest.raises(wh.Error, match="inside run"):
                battle.run(ticks=5, record=tmp_path / "a", progress=meddle)
        battle.order("foot", "hold")
        assert battle.run(ticks=5).ticks == 5


def test_the_longest_side_name_still_gives_a_recording_that_opens(tmp_path):
    herds = [{"side": letter * 200, "kind": "zombie", "count": 1, "at": [x, 0]} for letter, x in (("a", 0), ("b", 9))]
    with wh.Battle(wh.Scenario.from_dict({"herds": herds}), device="cpu") as battle:
        battle.order(battle.scenario.herds[0], "hold")
        battle.run(ticks=1, record=tmp_path / "a")
    with wh.Recording.load(tmp_path / "a") as recording:
        assert recording.verify(device="cpu")


def test_command_can_be_taken_from_any_tick(recording, scenario, tmp_path):
    with wh.Recording(recording) as opened, wh.Battle(scenario, device="cpu") as battle:
        command(battle)
        battle.step(12)
        assert file_of(opened).checkpoint_at(107, "cpu").state.digest() == battle.digest()
    reseeded = repack(recording, tmp_path / "a", lambda m: m.update(seed=4))
    with wh.Recording(reseeded) as other, pytest.raises(wh.InputError, match="only be watched"):
        file_of(other).checkpoint_at(107, "cpu")


def test_verify_tells_diverged_from_different_rules(recording, tmp_path, cli, monkeypatch):
    path = repack(
        recording, tmp_path / "a", lambda m: m["orders"][2].update(order="withdraw", to=[-30, -30], target=None)
    )
    outcome = cli("verify", path, "--device", "cpu", "--json")
    verdict = json.loads(outcome.out)
    assert (outcome.status, verdict["status"], verdict["last_agreed_tick"], verdict["first_differing_tick"]) == (
        1,
        "diverged",
        0,
        100,
    )
    assert "diverged" in cli("verify", path, "--device", "cpu").out

    monkeypatch.setitem(REVISIONS, "ranged", REVISIONS["ranged"] + 1)
    outcome = cli("verify", path, "--device", "cpu")
    assert outcome.status == 1 and "different rules" in outcome.out and "ranged" in outcome.out
    assert "diverged" not in outcome.out
    assert cli("verify", recording, "--device", "cpu").status == 0


def test_verify_notices_a_false_result_and_false_frames(recording, tmp_path):
    chunks = members_of(recording)
    for path in (
        repack(recording, tmp_path / "a", lambda m: m["result"].update(winner="red")),
        repack(recording, tmp_path / "b", members={"frames/000001": chunks["frames/000000"]}),
    ):
        with wh.Recording(path) as opened:
            assert opened.verify(device="cpu").status == "diverged"
