import dataclasses
import shutil

import numpy as np
import pytest
from archive.battles import command, manifest_of, members_of, repack, skirmish, with_column
from characters.modelling import dummy

import warherd as wh
from warherd._api.battle import fight_of
from warherd._api.recording import file_of
from warherd._battle.result import strength_table_of
from warherd._characters.loading import load_figure
from warherd._scenario.kinds import built_in_kinds
from warherd._scenario.scenario import compiled_of
from warherd._state.state import EVERY_COLUMN
from warherd._storage import container, migrations
from warherd._storage import snapshot as snapshots
from warherd._storage.plausibility import check_state


def story(result):
    return result.to_dict() | {"device": None, "strength": strength_table_of(result).tolist()}


@pytest.mark.parametrize(("first", "second"), [("cpu", "gpu"), ("gpu", "cpu")])
def test_resumed_on_the_other_engine_it_ends_as_the_unbroken_run(scenario, tmp_path, first, second):
    with wh.Battle(scenario, device="cpu") as unbroken:
        command(unbroken)
        expected = unbroken.run()
    with wh.Battle(scenario, device=first) as battle:
        command(battle)
        assert fight_of(battle).checkpoint().state.records["arrow"]["timing"].any()
        assert len(fight_of(battle).world.pending) == 4
        battle.save(tmp_path / "a")
    with wh.Battle.load(tmp_path / "a", device=second) as resumed:
        assert story(resumed.run()) == story(expected)
    assert expected.reason in ("annihilation", "rout")


def test_saving_and_loading_again_and_again_changes_nothing(scenario, tmp_path):
    with wh.Battle(scenario, device="cpu") as unbroken:
        end = unbroken.run().ticks
        unbroken.step(30)
        battle = wh.Battle(scenario, device="cpu")
        for tick in sorted({0, 159, 160, 179, 180, 181, *range(7, end, 97), end, end + 1, end + 30}):
            battle.step(tick - battle.tick)
            battle.save(tmp_path / "a")
            battle.close()
            battle = wh.Battle.load(tmp_path / "a", device="cpu")
        assert battle.digest() == unbroken.digest()
        assert story(battle.result) == story(unbroken.result)


def test_an_order_due_on_the_deciding_tick_survives(scenario, tmp_path):
    with wh.Battle(scenario.with_values({"time_limit": 8}), device="cpu") as battle:
        assert battle.run().ticks == fight_of(battle).world.pending[0].tick
        battle.save(tmp_path / "a")
        battle.step(20)
        with wh.Battle.load(tmp_path / "a", device="cpu") as resumed:
            resumed.step(20)
            assert resumed.digest() == battle.digest()


def test_no_state_that_the_rules_reach_is_refused(scenario, sized):
    for seed in range(sized(2, 40)):
        with wh.Battle(scenario, seed=seed, device="cpu") as battle:
            command(battle)
            for _ in range(150):
                battle.step(7)
                check_state(compiled_of(scenario).plan, fight_of(battle).checkpoint().state)


def test_equal_battles_make_equal_files(snapshot, tmp_path):
    with wh.Battle.load(snapshot, device="cpu") as battle:
        battle.save(tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == snapshot.read_bytes()


def test_later_stats_of_built_in_kinds_do_not_change_it(snapshot, monkeypatch):
    with wh.Battle.load(snapshot, device="cpu") as battle:
        expected = battle.run(ticks=100).digest
    monkeypatch.setitem(built_in_kinds(), "zombie", {"speed": 5, "damage": 900})
    with wh.Battle.load(snapshot, device="cpu") as battle:
        assert battle.run(ticks=100).digest == expected


def test_it_holds_its_models_and_heightmap_and_no_path(tmp_path):
    home = tmp_path / "private-home"
    (home / "art").mkdir(parents=True)
    model = dummy().save(home / "art" / "knight.gltf", "knight.bin")
    model.with_suffix(".bin").write_bytes(dummy().binary)
    original = skirmish(home, {"file": str(model), "height": 2})
    with wh.Battle(original, device="cpu") as battle:
        battle.save(tmp_path / "a")
        battle.run(ticks=1, record=tmp_path / "b")
    figure = load_figure(compiled_of(original).scenery.kinds[0].model)
    shutil.rmtree(home)
    with wh.Battle.load(tmp_path / "a", device="cpu") as battle, wh.Recording.load(tmp_path / "b") as recording:
        battle.save(tmp_path / "c")
        for scenery in (
            compiled_of(battle.scenario).scenery,
            file_of(recording).scenery,
            compiled_of(recording.scenario).scenery,
        ):
            assert np.array_equal(load_figure(scenery.kinds[0].model).vertices, figure.vertices)
            assert np.allclose(scenery.heights, compiled_of(original).scenery.heights)
            assert (scenery.herds, scenery.sides) == (
                compiled_of(original).scenery.herds,
                compiled_of(original).scenery.sides,
            )
    for name in "abc":
        assert not any(b"private-home" in content for content in members_of(tmp_path / name).values())


def test_one_saved_under_other_rules_says_so(snapshot, tmp_path):
    older = repack(snapshot, tmp_path / "a", lambda m: m["rules"].update(ranged=0))
    with pytest.warns(wh.BattleWarning, match="other rules for ranged"), wh.Battle.load(older, device="cpu") as battle:
        assert battle.run(ticks=5).ticks == 100


def test_a_giant_whom_other_rules_left_against_a_wall_walks_to_where_he_is_sent(tmp_path):
    wall = {"type": "wall", "rect": [0, -10, 1, 10]}
    giant = {"name": "giant", "side": "red", "kind": "giant", "count": 1, "at": [-5, 0], "order": "hold"}
    staged = wh.Scenario.from_dict({"herds": [giant], "field": {"size": [60, 60], "features": [wall]}})
    with wh.Battle(staged, device="cpu") as battle:
        battle.save(tmp_path / "a")
    against = with_column(tmp_path / "a", tmp_path / "b", "soldier.x", lambda x: x.fill(-65536 // 2))
    with wh.Battle.load(against, device="cpu") as battle:
        battle.order("giant", "move", to=(-15, 5))
        battle.step(300)
        assert battle.soldiers().position[0] == pytest.approx([-15, 5], abs=0.3)


def test_a_missing_column_takes_its_default(snapshot, tmp_path):
    path = repack(snapshot, tmp_path / "a", lambda m: m["state"]["columns"].pop("soldier.odometer"))
    with wh.Battle.load(path, device="cpu") as battle:
        assert "soldier.odometer" not in dict(fight_of(battle).checkpoint().state.columns())
        assert battle.run().reason


def test_migrations_run_in_order_from_the_version_of_the_file(snapshot, tmp_path, monkeypatch):
    def renaming(old, new):
        def migration(manifest):
            manifest["state"]["columns"][new] = manifest["state"]["columns"].pop(old)
            return manifest

        return migration

    with wh.Battle.load(snapshot, device="cpu") as battle:
        expected = battle.digest()
    steps = (*migrations.SNAPSHOT.migrations, renaming("life", "vigour"), renaming("vigour", "soldier.health"))
    later = dataclasses.replace(migrations.SNAPSHOT, migrations=steps)
    for module in (container, snapshots):
        monkeypatch.setattr(module, "SNAPSHOT", later)
    for age, name in ((2, "life"), (1, "vigour"), (0, "soldier.health")):
        manifest = renaming("soldier.health", name)(manifest_of(snapshot)) | {"format": later.version - age}
        with wh.Battle.load(repack(snapshot, tmp_path / "a", lambda m, new=manifest: m.update(new))) as battle:
            assert battle.digest() == expected


@pytest.mark.parametrize(
    ("column", "value"),
    [
        ("soldier.x", 51 * 65_536),
        ("soldier.y", -(2**31)),
        ("soldier.state", 7),
        ("soldier.state", 64),
        ("soldier.presence", 3),
        ("soldier.ahead", 5000),
        ("soldier.via", 4000),
        ("soldier.drag", 127),
        ("soldier.health", -1),
        ("arrow.victim", 83),
        ("arrow.victim", -1),
        ("arrow.damage", -1),
        ("herd.quarry", 6),
        ("herd.order", 5),
        ("herd.alive", 0),
        ("herd.dead", 3),
        ("troop.kills", 9),
        *((name, -(2**31)) for name in EVERY_COLUMN if name.startswith("herd.")),
    ],
)
def test_an_impossible_value_is_refused_by_name(snapshot, tmp_path, column, value):
    path = with_column(snapshot, tmp_path / "bad.snapshot", column, lambda words: words.put(0, value))
    with pytest.raises(wh.InputError, match=f"bad.snapshot: is damaged.*{column}"):
        wh.Battle.load(path, device="cpu")
