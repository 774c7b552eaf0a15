"""Soldiers, orders, battles and deaths out of stored files."""

from pathlib import Path

import numpy as np
import pytest
from archive.battles import command, members_of, repack, with_column
from staging import standing

import warherd as wh
from warherd._battle.fight import Fight
from warherd._lab.golden.own_rules import all_together
from warherd._rules.catalogue import REVISIONS

RELEASED = sorted((Path(__file__).parents[1] / "compat" / "stored").glob("*.recording"))


@pytest.fixture(scope="module")
def logged(tmp_path_factory):
    """A recording with blasts, effects and the raised, its result, and the true soldiers at every seventh tick."""
    path = tmp_path_factory.mktemp("logged") / "all.recording"
    with wh.Battle(all_together(), device="cpu", log_deaths=True) as battle:
        true = {}
        while battle.tick < 280:
            true[battle.seconds] = battle.soldiers()
            battle.step(7)
        return path, battle.run(ticks=20, record=path), true


def test_the_soldiers_are_the_battles_to_within_a_step_and_need_no_fight(logged, monkeypatch):
    path, _, moments = logged
    monkeypatch.setattr(Fight, "go_to", lambda *_: pytest.fail("watching must not simulate"))
    with wh.Recording.load(path) as recording:
        for seconds, true in reversed(moments.items()):
            shown = recording.soldiers(seconds)
            for name in ("state", "state_time", "herd", "side", "presence", "routing"):
                ours, theirs = getattr(shown, name), getattr(true, name)
                assert ours.dtype == theirs.dtype and (ours == theirs).all(), (name, seconds)
            assert np.abs(shown.position - true.position).max() < 0.008
            assert np.abs(shown.direction - true.direction).max() < 0.013
            for name in ("health", "ammo"):
                is_known = ~np.isnan(getattr(shown, name))
                assert is_known.any() and (getattr(shown, name) == getattr(true, name))[is_known].all()
            assert np.isnan(shown.health[standing(true)]).all()
            assert list(shown.effects) == ["rage"] and (shown.effects["rage"] == true.effects["rage"]).all()
    last = moments[max(moments)]
    assert last.effects["rage"].any() and standing(last)[last.herd == last.herd.max()].any()


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.stem)
def test_released_recordings_give_their_soldiers_orders_and_battle(path):
    with wh.Recording.load(path) as recording:
        shown, sides = recording.soldiers(recording.result.seconds), recording.result.sides.values()
        assert np.bincount(shown.side, standing(shown)).tolist() == [side["alive"] for side in sides]
        assert np.bincount(shown.side, shown.state == wh.State.DEATH).tolist() == [side["dead"] for side in sides]
        assert all(order["herd"] in recording.scenario.herds for order in recording.orders)
        if recording.verify(device="cpu"):
            with recording.battle(recording.result.seconds, device="cpu") as battle:
                assert battle.run(ticks=0).digest == recording.result.digest
        else:
            with pytest.raises(wh.InputError, match=r"can only be watched \(revised since: \w+"):
                recording.battle(recording.seconds, device="cpu")


def test_the_orders_can_be_given_again(recording, scenario):
    with wh.Recording.load(recording) as opened:
        assert opened.orders[2] == {"time": 1.65, "herd": "foot", "order": "attack", "target": "dead"}
        with wh.Battle(scenario, device="cpu") as battle:
            for table in opened.orders:
                battle.step(round(table.pop("time") * 20) - battle.tick)
                battle.order(**table)
            assert battle.run(ticks=120) == opened.result
        timed = scenario.with_values({"orders": scenario.to_dict()["orders"] + opened.orders})
        with wh.Battle(timed, device="cpu") as battle:
            assert battle.run(ticks=215).sides == opened.result.sides


def test_the_battle_is_exact_and_outlives_the_file(recording, scenario, tmp_path):
    with wh.Recording.load(recording) as opened:
        again = opened.battle(4.75, device="cpu")
    with again, wh.Battle(scenario, device="cpu") as battle:
        command(battle)
        assert (again.tick, again.digest()) == (95, battle.digest())
        assert again.run(ticks=120, record=tmp_path / "a") == battle.run(ticks=120)
    assert members_of(tmp_path / "a") == members_of(recording)


def test_a_battle_that_leads_elsewhere_is_refused(recording, tmp_path, monkeypatch):
    with wh.Recording.load(repack(recording, tmp_path / "a", lambda m: m.update(seed=4))) as other:
        with pytest.raises(wh.InputError, match=r"only be watched.*was the file altered"):
            other.battle(6, device="cpu")
        monkeypatch.setitem(REVISIONS, "ranged", 99)
        with pytest.raises(wh.InputError, match=r"only be watched.*revised since: ranged"):
            other.battle(6, device="cpu")


@pytest.mark.parametrize("seconds", [-0.01, 10.8, np.nan, np.inf, 10**400, "5", None, True, [1]], ids=lambda _: "")
def test_a_time_that_it_does_not_hold_is_refused(recording, seconds):
    with wh.Recording.load(recording) as opened:
        for method in (opened.soldiers, opened.battle):
            with pytest.raises(wh.InputError, match=r"the time must be a number of seconds from 0 to 10\.75, not "):
                method(seconds)


def test_a_time_is_taken_to_the_nearest_tick(recording):
    with wh.Recording.load(recording) as opened:
        for seconds, tick in ((np.float32(0.35), 7), (np.int64(1), 20), (10.76, 215)):
            with opened.battle(seconds, device="cpu") as battle:
                assert battle.tick == tick


def test_a_closed_recording_says_so(recording):
    with wh.Recording.load(recording) as opened:
        opened.soldiers(1), opened.orders
    for use in (lambda: opened.soldiers(1), lambda: opened.battle(1), lambda: opened.orders):
        with pytest.raises(wh.Error, match="this recording is closed"):
            use()


def test_deaths_are_kept_in_recordings_and_can_be_learnt_from_any(logged, tmp_path):
    path, result, _ = logged
    with wh.Battle(all_together(), device="cpu") as battle:
        battle.run(ticks=300, record=tmp_path / "plain")
    with wh.Recording.load(path) as kept, wh.Recording.load(tmp_path / "plain") as plain:
        assert len(result.deaths) > 15 and np.array_equal(kept.result.deaths, result.deaths)
        assert kept.verify(device="cpu") and plain.result.deaths is None
        for battle in (kept.battle(8, device="cpu"), plain.battle(8, device="cpu", log_deaths=True)):
            with battle:
                assert np.array_equal(battle.run(ticks=140).deaths, result.deaths)


def test_deaths_are_kept_in_snapshots_before_and_after_the_end(tmp_path):
    with wh.Battle(all_together(), device="cpu", log_deaths=True) as battle:
        battle.step(160)
        battle.save(tmp_path / "during")
        deaths = battle.run().deaths
        battle.step(100)
        battle.save(tmp_path / "after")
    assert deaths["seconds"].min() < 8 < deaths["seconds"].max()
    for name in ("during", "after"):
        with wh.Battle.load(tmp_path / name, device="cpu") as again:
            assert np.array_equal(again.run().deaths, deaths)


def test_deaths_go_with_a_copy_even_under_other_dice(tmp_path):
    with wh.Battle(all_together(), device="cpu", log_deaths=True) as battle:
        battle.step(160)
        with battle.copy() as twin, battle.copy(seed=9) as other:
            same, reseeded = twin.run().deaths, other.run(record=tmp_path / "a").deaths
        deaths = battle.run().deaths
    so_far = (deaths["seconds"] <= 8).sum()
    assert np.array_equal(same, deaths) and not np.array_equal(reseeded, deaths)
    assert so_far > 5 and np.array_equal(reseeded[:so_far], deaths[:so_far])
    with wh.Recording.load(tmp_path / "a") as recording, recording.battle(recording.seconds, device="cpu") as again:
        assert np.array_equal(again.result.deaths, reseeded)


def test_a_log_that_names_nobody_is_refused(logged, tmp_path):
    words = np.frombuffer(members_of(logged[0])["deaths.i32"], "<i4").copy()
    words[2] = 10**6
    with pytest.raises(wh.InputError, match="is damaged: its log of deaths"):
        wh.Recording.load(repack(logged[0], tmp_path / "a", members={"deaths.i32": words.tobytes()}))


def test_a_recording_that_starts_late_knows_no_killer_from_before(tmp_path):
    with wh.Battle(all_together(), device="cpu") as battle:
        battle.step(160)
        battle.save(tmp_path / "a")
    altered = with_column(tmp_path / "a", tmp_path / "b", "soldier.odometer", lambda words: words.put(0, 1))
    with wh.Battle.load(altered, device="cpu") as battle, pytest.warns(wh.BattleWarning, match="from 8 s on"):
        battle.run(record=tmp_path / "late")
    with wh.Recording.load(tmp_path / "late") as recording:
        with pytest.raises(wh.InputError, match="seconds from 8 to"):
            recording.soldiers(7.9)
        with recording.battle(recording.seconds, device="cpu", log_deaths=True) as battle:
            deaths = battle.result.deaths
    before, after = (deaths["killer"][(deaths["seconds"] <= 8) == is_early] for is_early in (True, False))
    assert set(before) == {-1} and (after >= 0).sum() > 5
