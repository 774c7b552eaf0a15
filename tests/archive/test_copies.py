"""A battle's copies, with its own dice or others."""

import numpy as np
import pytest
from archive.battles import command, manifest_of, repack
from staging import ENGINES

import warherd as wh
from warherd._api.battle import fight_of
from warherd._film.footage import LiveFootage
from warherd._storage.frames import shows_the_same


def digest_after(battle, ticks):
    battle.step(ticks)
    return battle.digest()


@pytest.fixture
def battle(scenario):
    with wh.Battle(scenario, device="cpu") as battle:
        command(battle)
        yield battle


@pytest.mark.parametrize("device", ENGINES)
def test_a_copy_goes_on_as_the_battle_does_and_neither_touches_the_other(scenario, battle, device):
    with wh.Battle(scenario, device=device) as original:
        command(original)
        twin = original.copy()
        with original.copy() as other:
            other.order("foot", "withdraw", to=(-40, 0))
            strayed = digest_after(other, 100)
        assert (original.tick, len(fight_of(original).world.live_orders)) == (95, 4)
        expected = digest_after(battle, 100)  # past the reinforcement and a timed order
        assert digest_after(original, 100) == expected != strayed
    with twin:
        assert digest_after(twin, 100) == expected
        found, result = twin.run(ticks=0), battle.run(ticks=0)
    assert found.to_dict() == result.to_dict() | {"device": found.device}
    np.testing.assert_array_equal(found.strength["foot"], result.strength["foot"])


@pytest.mark.parametrize("device", ENGINES)
def test_a_seed_gives_a_copy_other_dice_and_the_same_on_every_device(scenario, battle, device):
    with wh.Battle(scenario, device=device) as original:
        command(original)
        with original.copy(seed=8) as twin, battle.copy(seed=8) as same, battle.copy(seed=9) as other:
            assert (twin.seed, original.seed, twin.digest()) == (8, 3, original.digest())
            digests = [digest_after(each, 60) for each in (twin, same, other, battle)]
    assert digests[0] == digests[1] and len(set(digests)) == 3


def test_a_copy_with_a_seed_before_the_first_tick_is_that_seeds_battle(scenario, tmp_path):
    with wh.Battle(scenario, device="cpu") as first, wh.Battle(scenario, seed=8, device="cpu") as expected:
        twin = first.copy(seed=8)
        assert digest_after(twin, 100) == digest_after(expected, 100)
    with twin:
        twin.save(tmp_path / "twin")
    assert "seeds" not in manifest_of(tmp_path / "twin")


@pytest.fixture
def grandchild(battle):
    """At tick 145, with seed 3 up to tick 95, 8 up to 128, and then 10."""
    with battle.copy(seed=8) as child:
        child.step(33)
        child.order("horse", "attack", target="foot")
        with child.copy(seed=9) as passing, passing.copy(seed=10) as grandchild:
            grandchild.step(17)
            yield grandchild


def test_a_copy_with_other_dice_is_saved_recorded_from_the_start_and_verified(grandchild, tmp_path, recwarn):
    grandchild.save(tmp_path / "snapshot")
    with wh.Battle.load(tmp_path / "snapshot", device="cpu") as loaded:
        result = loaded.run(ticks=60, record=tmp_path / "recording")
    assert result.digest == digest_after(grandchild, 60)
    assert [tuple(each.values()) for each in manifest_of(tmp_path / "recording")["seeds"]] == [
        (0, 3),
        (95, 8),
        (128, 10),
    ]
    with wh.Recording(tmp_path / "recording") as recording:
        assert (recording.first_tick, recording.seed, recording.result.seed) == (0, 10, 10)
        assert recording.verify(device="cpu").status == "agrees"
        with recording.battle(5, device="cpu") as between:
            assert between.seed == 8
    assert not [each for each in recwarn if each.category is wh.BattleWarning]


def test_its_film_shows_the_past_that_it_had(grandchild, battle):
    footage = LiveFootage(fight_of(grandchild).checkpoint(), "cpu")
    footage.cue(90, lambda _: None)
    assert shows_the_same(footage.frame(95), fight_of(battle).frame())
    assert shows_the_same(footage.frame(145), fight_of(grandchild).frame())
    footage.close()


@pytest.mark.parametrize(
    ("number", "key", "value"), [(0, "tick", 1), (1, "tick", 128), (2, "tick", 146), (2, "seed", 1)]
)
def test_seeds_that_cannot_be_are_refused(grandchild, tmp_path, number, key, value):
    grandchild.save(tmp_path / "snapshot")
    altered = repack(tmp_path / "snapshot", tmp_path / "altered", lambda m: m["seeds"][number].update({key: value}))
    with pytest.raises(wh.InputError, match="is damaged: its seeds"):
        wh.Battle.load(altered, device="cpu")


def test_a_decided_battles_copy_keeps_its_result(scenario):
    with wh.Battle(scenario.with_values({"time_limit": 0.35}), device="cpu") as battle:
        result = battle.run()
        with battle.copy() as twin:
            assert twin.result == result
            assert digest_after(twin, 20) == digest_after(battle, 20)


def test_a_wrong_seed_and_a_closed_battle_are_refused(battle):
    with pytest.raises(wh.InputError, match="the seed"):
        battle.copy(seed=-1)
    battle.close()
    with pytest.raises(wh.Error, match="closed"):
        battle.copy()
