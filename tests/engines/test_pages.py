"""Battles whose buffers are too large for one binding, here because the binding is made tiny."""

import json

import numpy as np
import pytest
from engines import battles, golden

import warherd as wh
from warherd._api.battle import fight_of
from warherd._api.recording import file_of
from warherd._gpu.adapters import adapter_for_simulation
from warherd._gpu.device import open_gpu

GOLDEN = json.loads(golden.FILE.read_text())
ARCHERS = "gpu:vulkan", "ranged", 1500


@pytest.fixture
def bind_at_most(monkeypatch, own_mix, hasty_build):
    return lambda device, size: monkeypatch.setattr(open_gpu(adapter_for_simulation(device)), "max_binding", size)


def paged(battle):
    return {each.buffer for each in fight_of(battle).arena.engine._shape.paged}


def test_battles_in_pages_give_the_golden_digests(bind_at_most, tmp_path, sized):
    # These also page the herds and the ground's maps, and take both back ends.
    more = [("gpu:opengl", "ranged", 1500), ("gpu:vulkan", "reinforcements", 800), ("gpu:opengl", "terrain", 100_000)]
    for device, name, size in sized([ARCHERS], [ARCHERS, *more]):
        bind_at_most(device, size)
        with wh.Battle(battles.by_rule(tmp_path)[name], device=device) as battle:
            battle.step(golden.TICKS)
            assert paged(battle) and battle.digest() == GOLDEN[name]["digest"]


def test_orders_frames_and_recordings_cross_pages(bind_at_most, tmp_path):
    def seen(device):
        with wh.Battle(battles.by_rule(tmp_path)[name], device=device) as battle:
            battle.step(15)
            battle.order("blue-1", "move", to=(20, 9))
            battle.run(ticks=20, record=tmp_path / device[:3])
            frame = fight_of(battle).frame(gpu)
            assert frame.arrows["flight"].any()
            if device != "cpu":
                assert paged(battle) >= {"bodies", "minds", "arrows", "grid_words", "counters", "frame_soldiers"}
            with wh.Recording(tmp_path / device[:3]) as recording:
                recorded = file_of(recording).frame(25).soldiers
            return battle.digest(), [frame.soldiers, frame.arrows, frame.herds, recorded]

    device, name, size = ARCHERS
    gpu = open_gpu(adapter_for_simulation(device))
    bind_at_most(device, size)
    (digest, arrays), (cpu_digest, cpu_arrays) = seen(device), seen("cpu")
    assert digest == cpu_digest and all(map(np.array_equal, arrays, cpu_arrays))


def test_only_a_battle_that_needs_more_bindings_asks_for_them(bind_at_most):
    def bindings(soldiers):
        with wh.Battle(battles.melee(soldiers), device="gpu:vulkan") as battle:
            engine = fight_of(battle).arena.engine
            return bool(paged(battle)), engine._gpu.device.limits["max-storage-buffers-per-shader-stage"]

    bind_at_most("gpu:vulkan", 1 << 17)
    assert bindings(4096) == (False, 8)
    is_paged, most = bindings(10_000)
    assert is_paged and most > 8
