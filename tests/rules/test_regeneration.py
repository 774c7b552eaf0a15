import numpy as np
import pytest
from archive.battles import manifest_of, with_column
from staging import ENGINES, herd, results, scenario

import warherd as wh
from warherd._schema import limits


def shot_once(damage, **troll):
    """A troll takes one bullet, in the sixth tick, and nothing else happens."""
    kinds = {"troll": {"damage": 0} | troll, "gun": {"ranged": {"damage": damage, "hit_chance": 1, "ammo": 1}}}
    herds = herd("red", "troll", 1, (0, 0), order="hold"), herd("blue", "gun", 1, (20, 0), order="hold")
    return scenario(*herds, kinds=kinds)


def health_after(staged, ticks, device="cpu"):
    with wh.Battle(staged, device=device) as battle:
        battle.step(ticks)
        return battle.soldiers().health[0]


@pytest.mark.parametrize("device", ENGINES)
@pytest.mark.parametrize("rate", [1 / 1024, 0.5, 3])
def test_he_regains_so_many_points_a_second_however_few(device, rate):
    assert health_after(shot_once(60, regeneration=rate), 5 + 200, device) == 40 + 10 * rate


@pytest.mark.parametrize("rate", [7, limits.MAX_HEALTH])
def test_he_stops_at_the_health_that_he_started_with(rate, checked_build):
    assert health_after(shot_once(60, regeneration=rate), 400) == 100
    assert health_after(shot_once(999_999, regeneration=limits.MAX_HEALTH, health=limits.MAX_HEALTH), 26) == 1e6


def test_it_neither_stops_a_killing_blow_nor_raises_the_dead():
    staged = shot_once(100, regeneration=limits.MAX_HEALTH)
    assert (results(staged, 1)[0].ticks, health_after(staged, 50)) == (6, 0)


def test_healing_does_not_hold_off_a_stalemate():
    plain, healing = (results(shot_once(90, regeneration=rate), 1)[0] for rate in (0, 0.1))
    assert (healing.reason, healing.ticks) == ("stalemate", plain.ticks)


def test_only_its_own_kind_heals_and_at_zero_the_battle_is_as_it_was():
    herds = herd("red", "troll", 20, (-6, 0)), herd("blue", "man", 20, (6, 0))
    even = scenario(*herds, kinds={"man": {"hit_chance": 0.5}, "troll": {"base": "man"}})
    assert results(even.with_values({"kinds.troll.regeneration": 0}), 1)[0].digest == results(even, 1)[0].digest
    with wh.Battle(even.with_values({"kinds.troll.regeneration": 5}), device="cpu") as battle:
        battle.step(140)
        health = battle.soldiers().health
    assert (health[:20] % 25).any() and (health[20:] < 100).any() and not (health[20:] % 25).any()


def test_a_sweep_varies_it_from_nothing_and_each_battle_is_as_alone():
    herds = herd("red", "troll", 12, (-6, 0)), herd("blue", "man", 14, (6, 0))
    staged = scenario(*herds, kinds={"man": {"hit_chance": 0.5}, "troll": {"base": "man"}})
    rows = wh.sweep(staged, vary={"kinds.troll.regeneration": [0, 12]}, seeds=20, device="cpu").rows
    wins = {
        rate: np.mean([r["winner"] == "red" for r in rows if r["kinds.troll.regeneration"] == rate]) for rate in (0, 12)
    }
    assert wins[0] < 0.3 and wins[12] > 0.7
    for row in rows[0], rows[-1]:
        alone = staged.with_values({"kinds.troll.regeneration": row["kinds.troll.regeneration"]})
        assert results(alone, [row["seed"]])[0].digest == row["digest"]


def test_it_is_stored_with_its_revision_and_checked_on_loading(tmp_path):
    with wh.Battle(shot_once(60, regeneration=0.5), device="cpu") as battle:
        battle.step(13)
        battle.save(tmp_path / "a")
        battle.run(ticks=50, record=tmp_path / "b")
        with wh.Battle.load(tmp_path / "a", device="gpu") as resumed:
            resumed.step(50)
            assert resumed.digest() == battle.digest()
    manifest = manifest_of(tmp_path / "a")
    assert manifest["rules"]["regeneration"] == 1 and "soldier.mending" in manifest["state"]["columns"]
    with wh.Recording.load(tmp_path / "b") as recording:
        assert recording.verify(device="cpu").agrees
    damaged = with_column(tmp_path / "a", tmp_path / "c", "soldier.mending", lambda words: words.put(0, 20))
    with pytest.raises(wh.InputError, match=r"soldier\.mending is out of range"):
        wh.Battle.load(damaged)


def test_a_stat_sheet_gives_it_with_its_unit(tmp_path):
    (tmp_path / "units.csv").write_text('Name;Regeneration (HP/s)\ntroll;"0,5"\nelf;2 hp/s\n')
    data = {"kinds_file": "units.csv", "herds": [herd("red", "troll", 1, (0, 0))]}
    kinds = wh.Scenario.from_dict(data, folder=tmp_path).to_dict()["kinds"]
    assert kinds == {"troll": {"regeneration": 0.5}, "elf": {"regeneration": 2}}


@pytest.mark.parametrize("rate", [-1, float("nan"), limits.MAX_HEALTH + 1, "fast"])
def test_a_rate_that_is_none_is_refused(rate):
    with pytest.raises(wh.InputError, match=r"kinds\.troll\.regeneration"):
        shot_once(1, regeneration=rate)
