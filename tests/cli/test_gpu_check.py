"""`warherd bench --gpu-check`, on an adapter that is sound and on ones that are not."""

import json

import pytest

from warherd._engine.gpu import GpuEngine
from warherd._gpu.adapters import adapter_for_drawing
from warherd._gpu.device import open_gpu
from warherd._lab.bench import gpu_check
from warherd._lab.golden import battles, digests
from warherd._schema.errors import DeviceError

CHECK = "bench", "--gpu-check", "--rounds", 1
FRAME = {"adapter": "any", "quality": "low", "seconds": 0.01}


@pytest.fixture
def briefly(monkeypatch):
    """One golden battle, and no drawing."""
    monkeypatch.setattr(digests, "staged", lambda _: {"melee 2": battles.melee(2)})
    monkeypatch.setattr(gpu_check, "seconds_a_frame", lambda *_: FRAME)
    monkeypatch.setattr(gpu_check, "SIZES", (128,))


def test_a_sound_adapter_passes(cli, request, sized):
    if sized(True, False):
        request.getfixturevalue("briefly")
    outcome = cli(*CHECK, "--soldiers", sized(200, 10_000), "--device", "gpu:vulkan", "--json")
    found = json.loads(outcome.out)
    assert (outcome.status, found["verdict"], found["adapter"]["backend"]) == (0, "passed", "Vulkan")
    assert len(found["golden"]) == sized(1, len(digests.expected()))
    assert [size["soldiers"] for size in found["sizes"]] == sized([128, 200], [1000, 10_000])
    assert all(size["digest"] == size["cpu_digest"] and size["frame"]["seconds"] > 0 for size in found["sizes"])
    for words in ("warherd ", "Driver: ", "max-buffer-size", "is SOFTWARE", "passes ", "720p frame", "PASSED."):
        assert words in outcome.err


def test_an_adapter_that_gets_one_bit_wrong_fails(cli, briefly, monkeypatch):
    def flawed(engine, buffer, rows, read_later=GpuEngine.read_later):
        read = read_later(engine, buffer, rows)()
        if buffer == "bodies":
            read["x"][0] ^= 1
        return lambda: read

    monkeypatch.setattr(GpuEngine, "read_later", flawed)
    outcome = cli(*CHECK, "--soldiers", 128)
    assert outcome.status == 1 and outcome.out.endswith("FAILED. Battles: 0 right, 2 wrong.\n")
    assert "'melee 2': WRONG digest" in outcome.out and "the CPU engine gives the right one" in outcome.out
    assert "128 soldiers, engaged: WRONG digest" in outcome.out


def test_what_does_not_fit_or_cannot_be_drawn_is_a_line(cli, briefly, monkeypatch):
    def undrawable(*_):
        raise DeviceError("no room for sprites")

    monkeypatch.setattr(digests, "staged", lambda _: {})
    monkeypatch.setattr(gpu_check, "seconds_a_frame", undrawable)
    monkeypatch.setattr(gpu_check, "SIZES", (128, 50_000))
    monkeypatch.setattr(open_gpu(adapter_for_drawing("gpu")), "max_binding", 1 << 16)  # too many pages
    outcome = cli(*CHECK)
    assert (
        "cannot be drawn: no room for sprites" in outcome.out
        and "50,000 soldiers, engaged: does not fit" in outcome.out
    )
    assert outcome.status == 0 and outcome.out.endswith("1 right, 0 wrong, 1 too large, 1 not drawn.\n")


@pytest.mark.parametrize(
    ("mishap", "status", "verdict"), [(KeyboardInterrupt, 130, "unfinished"), (DeviceError("lost"), 1, "failed")]
)
def test_what_was_found_outlives_a_mishap(cli, briefly, monkeypatch, mishap, status, verdict):
    def fail(*_):
        raise mishap

    monkeypatch.setattr(gpu_check, "_passes", fail)
    outcome = cli(*CHECK, "--json")
    found = json.loads(outcome.out)
    assert (outcome.status, found["verdict"], found["golden"][0]["outcome"]) == (status, verdict, "right")
    assert found["sizes"][0]["seconds_per_tick"] > 0 and "  GPU tick " in outcome.err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--device cpu", "checks an adapter"),
        ("--device gpu --device gpu:opengl", "one --device"),
        ("--device gpu:nonesuch", "no adapter matches"),
        ("--device gup", "unknown device"),
        ("--soldiers 200 --soldiers 300", "one --soldiers"),
        ("--scene mixed", "leave out --scene"),
        ("--frames", "leave out --frames"),
    ],
)
def test_senseless_combinations_are_refused(cli, arguments, words):
    outcome = cli(*CHECK, *arguments.split())
    assert (outcome.status, outcome.out) == (2, "") and words in outcome.err
