import gc
import signal
import subprocess
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import wgpu
from engines import battles
from staging import DEVICES, ENGINES

import warherd as wh
from warherd._api.battle import fight_of
from warherd._gpu.adapters import adapter_for_simulation
from warherd._gpu.device import open_gpu


def digest(device, seed=1, soldiers=13_000, ticks=30):
    with wh.Battle(battles.melee(soldiers), seed=seed, device=device) as battle:
        for _ in range(ticks // 3):
            battle.step(3)
        return battle.digest()


@pytest.mark.parametrize("device", DEVICES)
def test_two_battles_in_two_threads(device):
    with ThreadPoolExecutor(2) as pool:
        together = list(pool.map(lambda seed: digest(device, seed), (1, 2)))
    assert together == [digest("cpu", seed) for seed in (1, 2)]


@pytest.mark.parametrize("device", ENGINES)
def test_five_hundred_battles_leak_nothing(device):
    staged = battles.melee(2000)

    def usage(rounds):
        for _ in range(rounds):
            with wh.Battle(staged, device=device) as battle:
                battle.step()
        last = weakref.ref(battle)
        del battle
        gc.collect()
        assert last() is None
        process, objects = psutil.Process(), wgpu.diagnostics.object_counts.get_dict()
        return process.memory_info().rss, (process.num_fds(), threading.active_count(), objects["total"]["count"])

    (memory, handles), (later_memory, later_handles) = usage(30), usage(500)
    assert later_handles == handles
    assert later_memory - memory < 15e6, "one battle's buffers are 0.25 MB"


def test_an_adapters_limit_is_named(monkeypatch):
    monkeypatch.setattr(open_gpu(adapter_for_simulation("gpu")), "max_binding", 1 << 20)
    with pytest.raises(wh.DeviceError, match=r"allows 1 MiB; try --device cpu"):
        wh.Battle(battles.melee(500_000), device="gpu")


def test_a_lost_device_is_an_error_not_a_result():
    program = """
import warherd as wh
from warherd._api.battle import fight_of
with wh.Battle("clash", device="gpu") as battle:
    battle.step()
    fight_of(battle).arena.engine._gpu.device.destroy()
    try:
        battle.step(5)
    except wh.DeviceError:
        print("refused")
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout) == (0, "refused\n"), done.stderr


def test_an_interrupted_battle_goes_on_unharmed(monkeypatch):
    with wh.Battle(battles.melee(65), device="cpu") as battle:
        engine = fight_of(battle).arena.engine
        run = engine.run

        def interrupted(passes):
            run(passes[: len(passes) // 2])
            signal.raise_signal(signal.SIGINT)
            run(passes[len(passes) // 2 :])

        monkeypatch.setattr(engine, "run", interrupted)
        with pytest.raises(KeyboardInterrupt):
            battle.step(500)
        monkeypatch.undo()
        assert 0 < battle.tick < 500
        battle.step(500 - battle.tick)
        with wh.Battle(battles.melee(65), device="cpu") as unbroken:
            unbroken.step(500)
            assert battle.digest() == unbroken.digest()
