"""A kind's WAV files."""

import shutil
import struct

import numpy as np
import pytest
from sound.hearing import SURE, fought, from_south, heard, share_between, standing_fight

import warherd as wh
from warherd._api.recording import file_of
from warherd._scenario.scenario import compiled_of
from warherd._sound.signals import RATE
from warherd._sound.wav import read_wav
from warherd._viewer.scenario_file import write_scenario

PITCH = 2500


def wav(bits=16, *, floats=False, channels=1, rate=44_100, extensible=False, seconds=0.2, size=None, level=0.5):
    tone = np.repeat(level * np.sin(2 * np.pi * PITCH * np.arange(round(seconds * rate)) / rate), channels)
    if floats:
        data = tone.astype(f"<f{bits // 8}").tobytes()
    else:
        whole = (tone * 2**31).astype("<i4").view(np.uint8).reshape(-1, 4)[:, 4 - bits // 8 :]
        data = (whole ^ np.uint8(128 * (bits == 8))).tobytes()
    tag, block = 3 if floats else 1, channels * bits // 8
    form = struct.pack("<HHIIHH", 0xFFFE if extensible else tag, channels, rate, rate * block, block, bits)
    if extensible:
        form += struct.pack("<HHIH", 22, bits, 0, tag) + bytes.fromhex("000000001000800000aa00389b71")
    chunks = b"fmt " + struct.pack("<I", len(form)) + form + b"LIST\x05\0\0\0INFOx\0"
    chunks += b"data" + struct.pack("<I", size or len(data)) + data
    return b"RIFF" + struct.pack("<I", size or len(chunks) + 4) + b"WAVE" + chunks


def is_the_tone(sound):
    return share_between(sound, PITCH - 60, PITCH + 60) > 0.8


def record(scenario, path):
    with wh.Battle(scenario, device="cpu") as battle:
        battle.run(record=path)


def files_of(scenario):
    return compiled_of(scenario).scenery.kinds[0].sounds


@pytest.mark.parametrize(
    "content",
    [
        wav(8, rate=8000),
        wav(16, channels=2),
        wav(24, rate=96_000),
        wav(24, channels=6, extensible=True),
        wav(32, rate=22_050),
        wav(32, floats=True, rate=48_000),
        wav(32, floats=True, channels=2, extensible=True),
        wav(64, floats=True),
        wav(size=0xFFFFFFFF),  # as a program writes to a pipe
    ],
    ids=range(9),
)
def test_wavs_are_read_as_people_save_them(tmp_path, content):
    (tmp_path / "a.wav").write_bytes(content)
    wave = read_wav(tmp_path / "a.wav")
    assert len(wave) == RATE // 5 and is_the_tone(wave[:, None]) and wave[0] == wave[-1] == 0
    assert wave.std() == pytest.approx(0.5 / np.sqrt(2), rel=0.03)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is not a WAV"),
        (b"ID3" + bytes(900), "is not a WAV"),
        (wav()[:30], "is not a WAV"),
        (wav()[:70], "cut short"),
        (wav(seconds=0), "is not a WAV|cut short"),
        (wav(8, rate=8000, seconds=11), "lasts 11 s.*at most 10"),
        (wav(32, floats=True, level=np.nan), "not numbers"),
    ],
    ids=range(7),
)
def test_a_bad_file_is_refused_before_a_recording_is_made(tmp_path, content, cause):
    (tmp_path / "a.wav").write_bytes(content)
    scenario = standing_fight(kinds={"sounds": {"death": "a.wav"}}, folder=tmp_path)
    with pytest.raises(wh.InputError, match=rf"'swordsman', sounds.death: .*a\.wav: .*({cause})"):
        record(scenario, tmp_path / "a.recording")


def test_slips_in_the_keys_are_named(tmp_path):
    for sounds, cause in (
        ({"blow": "no.wav"}, r"swordsman\.sounds\.blow: there is no file"),
        ({"blows": "a"}, "'blow'"),
    ):
        with pytest.raises(wh.InputError, match=cause):
            standing_fight(kinds={"sounds": sounds}, folder=tmp_path)


def test_they_come_from_settings_sheets_and_bases_and_are_not_overwritten(tmp_path):
    first, second = tmp_path / "a, b.wav", tmp_path / "c.wav"
    first.write_bytes(wav()), second.write_bytes(wav())
    (tmp_path / "units.csv").write_text('name,base,Sounds blow\nking,swordsman,"a, b.wav; c.wav"\nheir,king,\n')
    herds = [{"side": "red", "kind": "heir", "count": 1, "at": [0, 0]}]
    scenario = wh.Scenario.from_dict({"kinds_file": "units.csv", "herds": herds}, folder=tmp_path)
    assert files_of(scenario) == {"blow": (first, second)}
    changed = scenario.with_values({"kinds.heir.sounds.step": "c.wav", "kinds.heir.sounds.blow": []})
    assert files_of(changed) == {"step": (second,)}
    with pytest.raises(wh.InputError, match="already an input"):
        record(changed, second)


def test_they_are_heard_and_travel_in_every_file(tmp_path):
    (home := tmp_path / "home").mkdir()
    (home / "blow.wav").write_bytes(wav())
    scenario = standing_fight(kinds=SURE | {"sounds": {"blow": "blow.wav"}}, folder=home, time_limit=1)
    assert is_the_tone(heard(*fought(scenario, 20), from_south(5)))
    write_scenario(tmp_path / "moved.toml", scenario, 1)
    assert files_of(wh.Scenario.load(tmp_path / "moved.toml")) == files_of(scenario)
    with (
        wh.Battle(scenario, device="cpu") as battle,
        wh.Battle(standing_fight(time_limit=1), device="cpu") as plain,
    ):
        battle.save(tmp_path / "a.snapshot")
        assert battle.run(record=tmp_path / "a.recording").digest == plain.run().digest
    shutil.rmtree(home)
    with wh.Recording(tmp_path / "a.recording") as recording:
        file = file_of(recording)
        assert is_the_tone(heard(file.scenery, map(file.frame, range(21)), from_south(5)))
    with wh.Battle.load(tmp_path / "a.snapshot", device="cpu") as battle:
        write_scenario(tmp_path / "again.toml", battle.scenario, 1)
    (copy,) = files_of(wh.Scenario.load(tmp_path / "again.toml"))["blow"]
    assert copy.is_relative_to(tmp_path) and copy.read_bytes() == wav()
