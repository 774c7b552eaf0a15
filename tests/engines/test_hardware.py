"""The branches that only a real GPU takes, run on Mesa under a false name."""

import json
import runpy
from pathlib import Path

import imageio_ffmpeg
import numpy as np
import pytest
from engines import battles, golden
from render.signpost import signpost
from staging import herd, results, scenario, standing

import warherd as wh
from warherd._api.battle import fight_of
from warherd._battle import many
from warherd._characters.quality import default_quality
from warherd._film import encoder
from warherd._gpu.adapters import adapter_for_drawing
from warherd._rules.catalogue import REVISIONS
from warherd._scenario.scenario import compiled_of
from warherd._state import quantise

ATOMICS = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "atomics.py"))


@pytest.fixture
def pose_as(monkeypatch):
    """`pose_as(kind)` makes the Vulkan adapter claim to be hardware of that kind, worth using for 50 soldiers."""

    def pose(kind, device="gpu:vulkan"):
        adapter = adapter_for_drawing(device)
        monkeypatch.setattr("warherd._gpu.adapters.FEWEST_FOR_A_GPU", 50)
        monkeypatch.setitem(vars(adapter), "software", False)
        monkeypatch.setitem(adapter.handle.info, "adapter_type", kind)
        return adapter

    return pose


def uses_of(staged):
    return quantise.constants_of(compiled_of(staged).plan).layouts.uses


def test_auto_fights_on_hardware_and_gives_the_same_battles(pose_as, cli):
    adapter = pose_as("DiscreteGPU")
    assert json.loads(cli("info", "--json").out)["auto"] == {"engine": "gpu", "adapter": adapter.label}
    assert golden.entry(battles.melee(1001), "auto") == golden.entry(battles.melee(1001), "cpu")


def test_the_shaders_for_hardware_fight_each_rules_battle_as_the_cpu_does(long_check, pose_as, tmp_path, monkeypatch):
    """In one arena, since most of a small battle's time goes on starting each pass."""
    pose_as("DiscreteGPU")
    staged = [each for name, each in golden.staged(tmp_path).items() if name != "melee 8191"]
    mix = frozenset().union(*map(uses_of, staged))
    monkeypatch.setattr(quantise, "uses_of", lambda *_: mix)  # or it would shrink as battles end
    assert set(REVISIONS) <= {part.name for part in mix}
    jobs = [(each.with_values({"time_limit": golden.TICKS / 20}), each.seed) for each in staged]
    on_hardware, on_cpu = (dict(many.fight_many(jobs, device=device)) for device in ("gpu:vulkan", "cpu"))
    assert {n: each.digest for n, each in on_hardware.items()} == {n: each.digest for n, each in on_cpu.items()}


@pytest.mark.parametrize("device", ["gpu:vulkan", "gpu:opengl"])
def test_the_shaders_for_hardware_give_the_golden_digests(pose_as, tmp_path, sized, device):
    if sized(True, False):
        pytest.skip("one by one these battles are slow, so they wait for `make acceptance`")
    digests = json.loads(golden.FILE.read_text())
    pose_as("DiscreteGPU", device)
    for name, staged in golden.staged(tmp_path).items():
        assert golden.entry(staged, device) == digests[name], name


def test_the_shaders_for_hardware_give_the_cpus_frames(pose_as):
    def frame(device):
        with wh.Battle(battles.melee(1001), device=device) as battle:
            battle.step(30)
            return fight_of(battle).frame()

    pose_as("DiscreteGPU")
    on_hardware, on_cpu = frame("auto"), frame("cpu")
    assert np.array_equal(on_hardware.soldiers, on_cpu.soldiers) and np.array_equal(on_hardware.herds, on_cpu.herds)


def test_a_workgroup_with_more_totals_than_slots_loses_none(pose_as):
    pose_as("DiscreteGPU")
    staged = battles.melee(9).with_values({"time_limit": 4})
    assert [each.digest for each in results(staged, 70, "auto")] == [each.digest for each in results(staged, 70)]


def test_no_word_gets_more_than_one_atomic_for_32_soldiers():
    """They are mixed man by man, and nearly all die in the same few ticks."""
    soldiers, frail = 4096, {"man": {"health": 1, "hit_chance": 1}}
    grid = {"width": 32, "facing": 0, "spacing": 1.5}
    herds = (herd(side, "man", soldiers // 2, (at, at), **grid) for side, at in (("red", 0), ("blue", 0.75)))
    staged = scenario(*herds, kinds=frail)
    with wh.Battle(staged, device="cpu") as battle:
        battle.step(11)
        assert standing(battle.soldiers()).sum() < soldiers // 2
    most = ATOMICS["most_on_one_word"](staged, soldiers, ticks=11, device="gpu:vulkan")
    (changes, _), (loads, _) = most["changes"], most["loads"]
    assert soldiers // 256 <= changes <= soldiers // ATOMICS["SOLDIERS_TO_AN_ATOMIC"]
    assert 0 < loads <= soldiers // 8, "a square of the coarse map is read by those about it, however many there are"


def test_auto_counts_a_sweeps_soldiers_together(pose_as):
    pose_as("DiscreteGPU")
    staged = battles.melee(9).with_values({"time_limit": 0.05})
    assert [results(staged, seeds, "auto")[0].device["engine"] for seeds in (5, 6)] == ["cpu", "gpu"]


def test_hardware_takes_a_sweep_in_larger_batches_with_the_same_results(pose_as, monkeypatch):
    pose_as("DiscreteGPU")
    staged, sizes, arena = battles.melee(40_000).with_values({"time_limit": 0.05}), [], many.Arena
    monkeypatch.setattr(many, "Arena", lambda adapter, worlds: sizes.append(len(worlds)) or arena(adapter, worlds))
    on_hardware, on_cpu = results(staged, 3, "auto"), results(staged, 3, "cpu")
    assert sizes == [3, 2, 1]
    assert [each.device["engine"] for each in on_hardware] == ["gpu"] * 3
    assert [each.digest for each in on_hardware] == [each.digest for each in on_cpu]


def test_the_default_quality_goes_by_the_kind_of_hardware(pose_as):
    assert default_quality(adapter_for_drawing("gpu:vulkan")) == "low"
    assert [default_quality(pose_as(kind)) for kind in ("IntegratedGPU", "DiscreteGPU")] == ["medium", "high"]


def test_hardware_films_at_its_own_quality_from_frames_that_stay_on_it(pose_as, monkeypatch, tmp_path):
    gpu_device = pose_as("DiscreteGPU").open()
    qualities, anisotropies, hurried = set(), set(), []
    create_sampler, h264 = gpu_device.create_sampler, encoder._h264

    def note_sampler(**options):
        anisotropies.add(options.get("max_anisotropy", 1))
        return create_sampler(**options)

    def figure(_, gpu, quality, **__):
        qualities.add(quality)
        return signpost(gpu, "low")

    monkeypatch.setattr(gpu_device, "create_sampler", note_sampler)
    monkeypatch.setattr(encoder, "_h264", lambda size, hurry: hurried.append(hurry) or h264(size, hurry))
    monkeypatch.setattr("warherd._render.character_cache.load_character", figure)
    options = {"size": (96, 64), "camera": "overview", "overlay": False, "duration": 0.1, "fps": 20}
    result = wh.render(battles.melee(65), tmp_path / "a.mp4", **options)
    assert result.device["engine"] == "gpu"
    assert (qualities, hurried) == ({"high"}, [False]) and max(anisotropies) > 1
    frames = imageio_ffmpeg.read_frames(str(tmp_path / "a.mp4"))
    _, *pictures = frames
    red, green, blue = np.frombuffer(pictures[-1], np.uint8).reshape(-1, 3).astype(int).T
    assert len(pictures) == 2 and ((green > red) & (green > blue + 20)).mean() > 0.5 and red.std() > 5
