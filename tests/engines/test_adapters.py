"""Machines that the tests do not run on: ones with real GPUs, broken drivers, or Direct3D alone."""

import functools
import json
import logging
import os
import subprocess
import sys
import threading
import warnings
from dataclasses import dataclass

import pytest
from engines import battles

import warherd as wh
from warherd._gpu import adapters, device
from warherd._gpu.adapters import adapter_for_drawing, adapter_for_simulation

DISCRETE, INTEGRATED = "DiscreteGPU", "IntegratedGPU"


@dataclass(eq=False)
class Card:
    """What wgpu calls an adapter."""

    name: str
    backend: str
    kind: str = DISCRETE
    opens: bool = True

    @property
    def info(self):
        return {"device": self.name, "vendor": "Acme", "backend_type": self.backend, "adapter_type": self.kind}

    def request_device_sync(self, **_):
        if not self.opens:
            raise RuntimeError("Request device failed:\n  Parent device is lost")
        return object()


@pytest.fixture
def machine(monkeypatch):
    """`machine(*cards)` makes them the only adapters."""

    def install(*cards):
        monkeypatch.setattr("wgpu.gpu.enumerate_adapters_sync", lambda: cards)
        monkeypatch.setattr(adapters, "list_adapters", functools.cache(adapters.list_adapters.__wrapped__))

    return install


def chosen(choose, device):
    """The adapter's label, and the warnings."""
    with warnings.catch_warnings(record=True) as heard:
        warnings.simplefilter("always")
        adapter = choose(device)
        assert choose(device) is adapter
    return adapter and adapter.label, [str(each.message) for each in heard]


def test_adapters_are_ranked_by_hardware_then_backend_then_kind(machine):
    ranked = [
        Card("Big", "Vulkan"),
        Card("Small", "Vulkan", INTEGRATED),
        Card("Big", "D3D12"),
        Card("Big", "OpenGL", "Unknown"),
        Card("llvmpipe", "Vulkan", "CPU"),
        Card("Microsoft Basic Render Driver", "D3D12", INTEGRATED),
    ]
    machine(*reversed(ranked))
    assert [adapter.handle for adapter in adapters.list_adapters()] == ranked
    assert chosen(adapter_for_simulation, "auto") == ("Big on Vulkan", [])


def test_auto_passes_over_an_adapter_that_will_not_open(machine):
    machine(Card("Big", "Vulkan", opens=False), Card("Small", "Vulkan", INTEGRATED))
    label, (warning,) = chosen(adapter_for_simulation, "auto")
    assert label == "Small on Vulkan"
    assert warning == "Big on Vulkan will not open: Request device failed: Parent device is lost; going on without it"
    assert chosen(adapter_for_drawing, "auto") == ("Small on Vulkan", [])


def test_auto_looks_for_no_adapter_for_a_small_job(machine, monkeypatch, cli):
    machine(Card("Big", "Vulkan"))
    assert adapter_for_simulation("auto", adapters.FEWEST_FOR_A_GPU).name == "Big"
    assert adapter_for_simulation("gpu", 2).name == "Big"
    monkeypatch.setattr(adapters, "list_adapters", None)
    assert adapter_for_simulation("auto", adapters.FEWEST_FOR_A_GPU - 1) is None
    assert json.loads(cli("run", "clash", "--ticks", 1, "--json").out)["device"] == {"engine": "cpu", "adapter": None}
    assert len(wh.sweep(battles.melee(9).with_values({"time_limit": 0.05}), seeds=2).rows) == 2


def test_auto_fights_on_the_cpu_engine_when_no_hardware_opens(machine, cli, monkeypatch):
    monkeypatch.setattr(adapters, "FEWEST_FOR_A_GPU", 0)
    machine(Card("Big", "Vulkan", opens=False), Card("Big", "OpenGL", opens=False), Card("llvmpipe", "Vulkan", "CPU"))
    outcome = cli("run", "clash", "--ticks", 1, "--json")
    assert json.loads(outcome.out)["device"] == {"engine": "cpu", "adapter": None}
    assert outcome.err.count("will not open") == 2


def test_a_named_adapter_that_will_not_open_is_an_error(machine, cli):
    machine(Card("Big", "Vulkan", opens=False), Card("Small", "Vulkan", INTEGRATED))
    outcome = cli("run", "clash", "--device", "gpu:big")
    assert outcome.status == 1 and outcome.err.startswith("error: Big on Vulkan will not open: ")
    machine(Card("Big", "Vulkan", opens=False))
    with pytest.warns(wh.BattleWarning, match="device is lost"), pytest.raises(wh.DeviceError, match="will open"):
        wh.Battle("clash", device="gpu")


@pytest.mark.skipif(sys.platform != "linux", reason="needs Mesa")
def test_an_adapter_with_no_compute_shaders_will_not_open():
    old = {"MESA_EXTENSION_OVERRIDE": "-GL_ARB_compute_shader", "MESA_GL_VERSION_OVERRIDE": "4.2"}
    command = [sys.executable, "-m", "warherd", "run", "clash", "--device", "gpu:opengl"]
    done = subprocess.run(command, env=os.environ | old, capture_output=True, text=True)
    assert done.returncode == 1 and "on OpenGL will not open: it is too old for our compute shaders" in done.stderr


def test_with_direct3d_alone_auto_draws_on_it_and_simulates_on_the_cpu(machine):
    machine(Card("Big", "D3D12"), Card("Microsoft Basic Render Driver", "D3D12", "CPU"))
    label, (warning,) = chosen(adapter_for_simulation, "auto")
    assert label is None and "CPU engine: Big can be used only through Direct3D 12" in warning
    assert chosen(adapter_for_drawing, "auto") == chosen(adapter_for_simulation, "gpu") == ("Big on D3D12", [])


def test_the_demo_waits_for_direct3d_only_if_asked(machine, cli, monkeypatch):
    machine(Card("Big", "D3D12"))
    monkeypatch.setattr("warherd._api.render.render", lambda *_, **__: None)
    assert "on the CPU engine, drawn by Big" in cli("demo", "-o", "a.mp4").out
    assert "in compute shaders on Big" in cli("demo", "-o", "a.mp4", "--device", "gpu").out


def test_a_long_compile_is_announced_once_and_while_it_lasts(monkeypatch):
    gpu, heard, said = device.open_gpu(adapter_for_drawing("gpu")), [], threading.Event()
    monkeypatch.setattr(logging.getLogger("warherd"), "info", lambda _, text: (heard.append(text), said.set()))
    monkeypatch.setattr(device, "_LONG_COMPILE", 0.2)
    for what in ("a test", "another"):
        with gpu.compiling(what):
            assert said.wait(60)
        said.clear()
        with gpu.compiling(what):
            assert not said.wait(0.25)
    assert heard == [f"Compiling {what}'s shaders for {gpu.adapter.label}." for what in ("a test", "another")]


FORKING = """
import multiprocessing, os, signal, sys
import warherd as wh
from engines import battles

def fight(device):
    try:
        with wh.Battle(battles.melee(65), device=device) as own:
            own.step()
            return own.digest()
    except wh.DeviceError as error:
        return error

def go_on(_):
    try:
        battle.step()
    except wh.DeviceError as error:
        return error

with wh.Battle(battles.melee(65), device="gpu") as battle:
    with multiprocessing.get_context("fork").Pool(1) as pool:
        print(*pool.map(fight, ["gpu", "cpu"]), *pool.map(go_on, [0]), sep="\\n")
    sys.stdout.flush()
    if os.fork() == 0:
        signal.alarm(60)
        sys.exit(7)  # unlike a pool's worker, it tidies up
    print(os.waitstatus_to_exitcode(os.wait()[1]))
    battle.step()
    print(battle.digest())
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
def test_a_forked_child_is_told_to_use_spawn_and_the_parent_goes_on():
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    done = subprocess.run([sys.executable, "-c", FORKING], env=environment, capture_output=True, text=True, timeout=400)
    new, on_cpu, inherited, status, parents = done.stdout.splitlines()
    assert '"spawn"' in new and '"spawn"' in inherited
    assert status == "7"
    with wh.Battle(battles.melee(65), device="cpu") as battle:
        battle.step()
        assert on_cpu == parents == battle.digest()
