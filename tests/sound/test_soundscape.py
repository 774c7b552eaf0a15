"""The sound of frames, by measurement."""

import tracemalloc
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from archive.battles import herd
from sound.hearing import (
    TICK,
    decibels,
    first_wound,
    fought,
    from_south,
    gpu,
    heard,
    onset,
    share_between,
    standing_fight,
)

import warherd as wh
from warherd._api.recording import file_of
from warherd._render.gathering import Gatherer
from warherd._render.ground import Ground
from warherd._schema.enums import Presence
from warherd._schema.frame import FRAME_SOLDIER, LOOK, OnDevice
from warherd._schema.scenery import Scene
from warherd._schema.units import METRE
from warherd._sound.bank import loop_of
from warherd._sound.earshot import MOST_ROWS
from warherd._sound.events import Listener
from warherd._sound.grains import GRAINS
from warherd._sound.loops import LOOPS
from warherd._sound.mixer import CEILING, Mixer
from warherd._sound.signals import RATE

STORED = Path(__file__).parents[1] / "compat" / "stored"


@pytest.fixture(scope="module")
def duel():
    return fought(standing_fight(), 30)


@pytest.fixture(scope="module")
def lines():
    return fought(standing_fight(120), 40)


def counted(scenery, frames):
    listener, counts = Listener(scenery, Ground(scenery), gpu()), Counter()
    for frame in frames:
        counts.update({each.label: len(each.weights) for each in listener.events(frame, from_south(9), 1)})
    return counts


def test_it_is_silent_until_the_first_blow_and_starts_with_it(duel):
    sound, tick = heard(*duel, from_south(6)), first_wound(standing_fight())
    assert tick > 3 and not sound[: tick * TICK].any()
    assert onset(sound) - tick / 20 < 0.003


@pytest.mark.parametrize("fight", ["duel", "lines"])
def test_it_is_louder_and_brighter_near_than_far(request, fight):
    sounds = [heard(*request.getfixturevalue(fight), from_south(metres)) for metres in (5, 30, 200)]
    assert (np.diff(list(map(decibels, sounds))) < -3).all()
    assert share_between(sounds[0], 4000, RATE) > 3 * share_between(sounds[2], 4000, RATE)


@pytest.mark.parametrize("fight", ["duel", "lines"])
def test_it_is_on_the_side_where_it_is_seen(request, fight):
    fight = request.getfixturevalue(fight)
    for east in (-70, 70):
        camera = from_south(200, east)
        left, right = map(decibels, heard(*fight, camera).T)
        is_seen_right = camera.project((0, 0, 1), (100, 100))[0] > 50
        assert (right - left) * (1 if is_seen_right else -1) > 4


def test_the_same_frames_give_the_same_sound(lines):
    assert np.array_equal(heard(*lines, from_south(8)), heard(*lines, from_south(8)))


def test_nothing_clips():
    mixer, wave = Mixer(), np.random.default_rng(1).uniform(-1, 1, 9000).astype(np.float32)
    for delay, gain in ((0, 50), (0.1, 3), (0.11, 1000)):
        mixer.play(wave, delay, gain, gain / 2)
    sound = np.concatenate([mixer.take(samples) for samples in (1, 200, 1600, 20_000)])
    assert 0.5 < np.abs(sound).max() <= np.float32(CEILING) < 1
    # It is turned down, and not flattened.
    assert (np.abs(sound[:9000]) > 0.95 * CEILING).mean() < 0.02


@pytest.mark.parametrize("distances", [(4, 300), (300, 4)])
def test_a_cut_makes_no_click(lines, distances):
    """Against the same shot held, the sound parts from nothing: a click would be a step."""
    before, after = from_south(distances[0], 3), from_south(distances[1], -3)
    scenery, frames = lines
    twice = [*frames[:31], frames[30], frames[30]]  # no new blow comes to hide it
    cameras = iter([before] * 31 + [after] * 2)
    held, cut = heard(scenery, twice, before), heard(scenery, twice, lambda _: next(cameras))
    change = np.abs(cut - held)[31 * TICK :]
    assert change.max() > 0.03 and change[:24].max() < change.max() / 40


def test_a_loop_has_no_seam():
    for name in ("roar", "wind", "gallop", "step"):
        for wave in loop_of(name):
            assert abs(wave[0] - wave[-1]) < 5 * np.diff(wave).std()
    assert not LOOPS.keys() & GRAINS.keys()


def test_a_fight_or_a_cheer_is_heard_from_its_first_frame(lines):
    scenery, frames = lines
    assert "roar" in counted(scenery, [frames[-1]])
    soldiers, herds = frames[0].soldiers.copy(), frames[0].herds.copy()
    soldiers["look"][120:] = LOOK.pack(state=wh.State.DEATH, presence=Presence.ON_FIELD)
    herds["alive"][1] = 0
    assert "roar" in counted(scenery, [replace(frames[0], tick=9000, soldiers=soldiers, herds=herds)])
    soldiers["look"][120:] = LOOK.pack(presence=Presence.WAITING)
    assert "roar" not in counted(scenery, [replace(frames[0], tick=9000, soldiers=soldiers, herds=herds)])


def test_only_a_mass_roars(duel, lines):
    assert "roar" in counted(*lines) and "roar" not in counted(*duel)
    assert share_between(loop_of("roar")[0][:, None], 400, 3000) > 0.9


def test_rain_is_heard_and_is_quiet(duel):
    rain = heard(replace(duel[0], scene=Scene(weather="rain")), duel[1][:4], from_south(9))
    assert -46 < decibels(rain[2 * TICK :]) < -34


def test_each_blow_and_shot_is_heard_once_live_and_recorded(tmp_path):
    ranged = {"ammo": 2, "interval": 3.3, "hit_chance": 1, "damage": 1, "speed": 40}
    kinds = {
        "swordsman": {"attack_interval": 0.7, "damage": 1, "armor": 0, "hit_chance": 1},
        "dummy": {"damage": 0, "speed": 0, "health": 1000},
        "bow": {"ranged": ranged},
        "gun": {"ranged": ranged | {"projectile": "bullet"}},
        "mortar": {"radius": 1, "ranged": ranged | {"projectile": "stone", "splash": {"radius": 0.5}}},
    }
    herds = [herd("a", "blue", "dummy", 1, 0, 0), herd("b", "blue", "dummy", 1, 0, 200)]
    herds += [herd("blade", "red", "swordsman", 1, 1.2, 200, order="hold"), herd("horse", "red", "cavalry", 1, 0, -300)]
    herds += [herd(kind, "red", kind, 1, 20, 4 * n, order="hold") for n, kind in enumerate(("bow", "gun", "mortar"))]
    scenario = wh.Scenario.from_dict({"kinds": kinds, "herds": herds, "time_limit": 8})
    with wh.Battle(scenario, device="cpu") as battle:
        battle.run(record=tmp_path / "a.recording")
        blows = 1000 - battle.soldiers().health[1]
    with wh.Recording(tmp_path / "a.recording") as recording:
        file = file_of(recording)
        stored = counted(file.scenery, map(file.frame, range(161)))
    scenery, frames = fought(scenario, 160)
    flying = frames[70:90]
    on_device = [replace(each, arrows=OnDevice(gpu().storage("", each.arrows), len(each.arrows))) for each in flying]
    assert counted(scenery, on_device) == counted(scenery, flying) >= Counter(["flight"])
    for counts in (counted(scenery, frames), stored):
        assert counts["clash"] == blows > 9 and counts["gallop"] > 9
        assert [counts[name] for name in ("bow", "gun", "engine", "blast")] == [2, 2, 2, 2]


def test_a_mighty_blow_is_no_explosion():
    for kinds, explodes in (({"splash": {"radius": 3}}, False), ({"health": 1, "on_death": {"damage": 9}}, True)):
        counts = counted(*fought(standing_fight(kinds=kinds), 14))
        assert ("blast" in counts) == explodes and (explodes or "slam" in counts)


@pytest.mark.parametrize(("name", "wanted"), [("skirmish-1", {"clash", "step", "fall"}), ("siege-2", {"collapse"})])
def test_older_recordings_are_heard(name, wanted):
    with wh.Recording(STORED / f"{name}.recording") as recording:
        file = file_of(recording)
        assert wanted <= set(counted(file.scenery, map(file.frame, range(file.first_tick, file.last_tick + 1))))


def test_a_time_lapse_is_no_louder_and_slow_motion_is_deeper(lines):
    scenery, frames = lines
    usual, slow = heard(*lines, from_south(8)), heard(scenery, frames[:14], from_south(8), 0.25)
    assert -8 < decibels(heard(scenery, frames * 2, from_south(8), 8)) - decibels(usual) < 3
    assert share_between(slow, 7500, RATE) < share_between(usual, 7500, RATE) / 2


def test_memory_does_not_grow_with_the_length():
    mixer, wave, peaks = Mixer(), np.ones(RATE // 2, np.float32), []
    for seconds in (5, 40):
        tracemalloc.start()
        for _ in range(2 * seconds):
            mixer.play(wave, 0.3, 0.1, 0.1)
            mixer.take(RATE // 2)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.2 * peaks[0]


@pytest.mark.parametrize(("on_device", "strays"), [(False, False), (True, False), (False, True)])
def test_one_duel_in_a_million_is_heard_at_its_first_blow(duel, monkeypatch, on_device, strays):
    """Two blocks of half a million touch at one spot, or else two men far from their ranks do."""
    scenery, frames = duel
    half, files = 500_000, 2000
    scenery = replace(scenery, herds=tuple(replace(each, count=half) for each in scenery.herds))
    army, ids = FRAME_SOLDIER.zeros(2 * half), np.arange(2 * half)
    army["x"] = (ids % half // files + (90 if strays else 3)) * np.where(ids < half, -METRE, METRE)
    army["y"] = (ids % files - 1234) * METRE
    army["look"], army["badge"] = LOOK.pack(presence=Presence.ON_FIELD), ids // half | 99 << 16
    pair = [321_234, half + 77_001] if strays else [1234, half + 1234]
    buffer = gpu().storage("the army", army) if on_device else None
    lead, read, take = 61 * strays, [], Gatherer.take
    monkeypatch.setattr(Gatherer, "take", lambda *given: read.append(len(given[3])) or take(*given))

    def huge():
        for tick, frame in enumerate([frames[0]] * lead + frames[:14]):
            army[pair] = frame.soldiers
            for man in pair if on_device else ():
                gpu().write(buffer, army[man : man + 1], man * army.itemsize)
            yield replace(frame, tick=tick, soldiers=OnDevice(buffer, len(army)) if on_device else army)

    sound = heard(scenery, huge(), from_south(6))[lead * TICK :]
    assert np.allclose(sound, heard(duel[0], frames[:14], from_south(6)), atol=1e-6) and sound.any()
    assert max(read) <= MOST_ROWS
