"""Damaged, foreign and hostile files."""

import contextlib
import random
import warnings
import zlib

import numpy as np
import pytest
from archive.battles import manifest_of, members_of, repack

import warherd as wh
from warherd._api.battle import fight_of
from warherd._api.recording import file_of
from warherd._scenario.scenario import compiled_of
from warherd._state.state import WorldState
from warherd._storage.verdict import explanation_of

ODD_VALUES = (None, True, -1, 0, 1, 7, 2**31, 10**30, 0.5, -1e308, "", "x", "../x", "\ud800", [], [[]], {}, {"a": 1})
ODD_WORDS = (0, 1, -1, 2, 3, 5, 50, 83, 84, 100, 255, 4095, 65_535, 2**20, 2**24 - 1, -(2**27), 2**30 - 1, -(2**31))


def use_snapshot(path):
    quietly = warnings.catch_warnings(action="ignore", category=wh.BattleWarning)
    with quietly, wh.Battle.load(path, device="cpu") as battle:
        battle.step(12)
        for herd in battle.scenario.herds:
            battle.order(herd, "move", to=(0, 0))
        battle.run(ticks=100)
        battle.soldiers()
        fight_of(battle).frame()


def use_recording(path):
    with wh.Recording(path) as recording, warnings.catch_warnings():
        warnings.simplefilter("ignore", wh.BattleWarning)
        assert file_of(recording).scenery.herds
        file_of(recording).frame(min(recording.first_tick + 10, recording.last_tick))
        recording.result._repr_html_()
        if recording.last_tick < 1000:
            explanation_of(recording.verify(device="cpu"))


@pytest.fixture(params=["snapshot", "recording"])
def stored(request):
    return request.getfixturevalue(request.param), use_snapshot if request.param == "snapshot" else use_recording


def share_refused(use, paths):
    """Each must work or be refused by name: any other exception fails the test."""
    refused = []
    for path in paths:
        try:
            use(path)
            refused.append(False)
        except wh.InputError as error:
            assert path.name in str(error) or "no herd" in str(error) or "off the field" in str(error)
            refused.append(True)
    return np.mean(refused)


@pytest.mark.parametrize(
    ("edit", "members", "message"),
    [
        (lambda m: m.update(format=99), {}, "newer format 99.*upgrade warherd"),
        (lambda m: m.update(format="1"), {}, "whole number"),
        (lambda m: m.update(type="something else"), {}, "is not a"),
        (lambda m: m.pop("seed"), {}, "seed: is required"),
        (None, {"manifest.json": None}, "lacks manifest.json"),
        (None, {"manifest.json": "[" * 100_000}, "not valid JSON"),
        (None, {"manifest.json": '{"seed": NaN}'}, "not valid JSON"),
        (None, {"heightmap": b"junk"}, "heightmap"),
        (lambda m: m["orders"][0].update(herd="nobody"), {}, "order 1.*no herd 'nobody'"),
        (lambda m: m["scenario"]["data"].update(kinds_file="units.csv"), {}, "no other file"),
        (lambda m: m["scenario"]["data"]["kinds"]["guard"].update(model="../a.glb"), {}, "not one of the files"),
        (lambda m: m["scenario"].update(files=["models/../../a"]), {"models/../../a": b""}, "not a plain relative"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(stored, tmp_path, edit, members, message):
    source, use = stored
    with pytest.raises(wh.InputError, match=f"bad: .*{message}"):
        use(repack(source, tmp_path / "bad", edit, members))


def test_a_zip_that_expands_absurdly_is_refused(recording, snapshot, tmp_path, cli):
    outcome = cli("verify", repack(recording, tmp_path / "a", members={"frames/000000": bytes(100 << 20)}))
    assert outcome.status == 2 and "would expand to" in outcome.err
    with pytest.raises(wh.InputError, match=r"soldier.x.i32 expands to 1,048,576 bytes"):
        wh.Battle.load(repack(snapshot, tmp_path / "b", members={"state/soldier.x.i32": bytes(1 << 20)}))


def test_what_is_no_recording_is_refused(snapshot, recording, tmp_path, cli):
    (tmp_path / "empty").touch()
    (tmp_path / "text").write_text("seed = 1")
    (tmp_path / "cut").write_bytes(recording.read_bytes()[:-100])
    causes = {"empty": "not a recording", "text": "not a recording", "cut": "incomplete", "absent": "no such recording"}
    for name, cause in (causes | {"": "is a folder", snapshot: "is a snapshot, not a recording"}).items():
        outcome = cli("verify", tmp_path / name)
        assert outcome.status == 2 and cause in outcome.err


def test_fuzzed_bytes(stored, tmp_path, sized):
    (source, use), chance = stored, random.Random(1)

    def damaged():
        content = bytearray(source.read_bytes())
        for _ in range(chance.randint(1, 3)):
            # Half of it in the table of contents, which no checksum covers.
            content[chance.randrange(chance.choice((0, content.index(b"PK\1\2"))), len(content))] = chance.randrange(
                256
            )
        (tmp_path / "fuzzed").write_bytes(content[: chance.choice((None, None, None, chance.randrange(len(content))))])
        return tmp_path / "fuzzed"

    assert share_refused(use, (damaged() for _ in range(sized(30, 500)))) > 0.5


def test_fuzzed_manifests(stored, tmp_path, sized):
    (source, use), chance = stored, random.Random(2)

    def edit(table):
        key = chance.choice(list(table) if isinstance(table, dict) else range(len(table)))
        if isinstance(table[key], dict | list) and table[key] and chance.random() < 0.9:
            edit(table[key])
        elif chance.random() < 0.15:
            del table[key]
        else:
            table[key] = chance.choice(ODD_VALUES)

    assert share_refused(use, (repack(source, tmp_path / "fuzzed", edit) for _ in range(sized(50, 1000)))) > 0.4


def test_fuzzed_columns(snapshot, scenario, tmp_path, sized):
    chance, stored = random.Random(3), members_of(snapshot)
    blank = WorldState.blank(compiled_of(scenario).plan)
    lengths = {name: len(blank.column(name)) for name in blank.names() if len(blank.column(name))}

    def damaged():
        members, columns = {}, manifest_of(snapshot)["state"]["columns"]
        for name in chance.sample(sorted(lengths), chance.randint(1, 2)):
            words = np.frombuffer(stored.get(columns.get(name), bytes(4 * lengths[name])), "<i4").copy()
            words[chance.choice((slice(None), chance.randrange(len(words))))] = chance.choice(ODD_WORDS)
            columns[name] = f"state/{name}.i32"
            members[columns[name]] = words.tobytes()
        return repack(snapshot, tmp_path / "fuzzed", lambda m: m["state"].update(columns=columns), members)

    assert 0.2 < share_refused(use_snapshot, (damaged() for _ in range(sized(80, 1500)))) < 0.9


def test_fuzzed_frames(recording, tmp_path, sized):
    chance, shown = random.Random(4), 0
    chunk = zlib.decompress(members_of(recording)["frames/000000"])
    for _ in range(trials := sized(40, 500)):
        content = bytearray(chunk[: chance.choice((None, None, chance.randrange(1, 3000)))])
        content[chance.randrange(min(len(content), 3000))] = chance.randrange(256)
        path = repack(recording, tmp_path / "a", members={"frames/000000": zlib.compress(content)})
        with wh.Recording(path) as opened:
            with contextlib.suppress(wh.InputError):
                assert (file_of(opened).frame(20).herds["alive"] <= [24, 16, 30, 5, 8]).all()
                shown += 1
            assert file_of(opened).frame(80).tick == 80
    assert 0 < shown < trials
