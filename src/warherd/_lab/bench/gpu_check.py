"""Whether an adapter fights every battle as the CPU engine does, and how fast, up to the most soldiers that fit."""

import platform
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

from llvmlite import binding

from warherd._battle.fight import Fight
from warherd._engine.threads import most_threads
from warherd._gpu.adapters import Adapter, adapter_for_drawing, check_device
from warherd._gpu.device import NoRoomError, open_gpu
from warherd._lab.bench.timing import TICKS, TimedBattle, seconds_a_frame, take_turns
from warherd._lab.golden import digests
from warherd._rules.schedule import passes_for
from warherd._schema import limits
from warherd._schema.errors import DeviceError, Error, InputError
from warherd._schema.version import __version__

SCENE = "engaged"
# The small ones show where the GPU overtakes the CPU engine.
SIZES = (1000, 10_000, 30_000, 100_000, 300_000, 1_000_000, 3_000_000, limits.MAX_SOLDIERS)
_LIMITS = (
    "max-buffer-size",
    "max-storage-buffer-binding-size",
    "max-compute-workgroup-storage-size",
    "max-texture-dimension-2d",
)


@dataclass
class Machine:
    system: str
    processor: str
    threads: int
    versions: dict[str, str]


@dataclass
class Card:
    name: str
    backend: str
    software: bool
    type: str
    vendor: str
    driver: str
    limits: dict[str, int]


@dataclass
class Golden:
    name: str
    expected: str
    outcome: Literal["right", "wrong", "failed"] = "failed"
    digest: str | None = None
    cpu_digest: str | None = None  # only beside a wrong one, to tell whether the shaders are to blame
    error: str | None = None


@dataclass
class Size:
    soldiers: int
    outcome: Literal["right", "wrong", "failed", "too large", "unfinished"] = "unfinished"
    digest: str | None = None
    cpu_digest: str | None = None
    seconds_per_tick: float | None = None
    cpu_seconds_per_tick: float | None = None
    seconds_per_read_back: float | None = None
    passes: list[dict[str, Any]] = field(default_factory=list)
    frame: dict[str, Any] | None = None
    frame_error: str | None = None
    error: str | None = None


Finding = Machine | Card | Golden | Size


@dataclass
class Findings:
    """Its fields are the keys of the JSON. It is true at any moment, so a check may be cut short."""

    machine: Machine
    adapter: Card | None = None
    golden: list[Golden] = field(default_factory=list)
    sizes: list[Size] = field(default_factory=list)
    overtakes_at: int | None = None  # from this size up, the adapter beat the CPU engine at every one
    verdict: Literal["passed", "failed", "unfinished"] = "unfinished"
    error: str | None = None

    @classmethod
    def begin(cls) -> "Findings":
        versions = {"warherd": __version__, "python": platform.python_version()}
        versions |= {package: version(package) for package in ("wgpu", "llvmlite", "numpy")}
        processor = f"{platform.machine()} ({binding.get_host_cpu_name()})"
        return cls(Machine(platform.platform(), processor, most_threads(), versions))


def check_gpu(findings: Findings, device: str, most: int, rounds: int) -> Iterator[Finding]:
    """Refuse a senseless device at once. Then, as it is iterated, fill in the findings and yield each."""
    choice = device.strip().lower()
    if choice == "cpu":
        raise InputError("--gpu-check checks an adapter against the CPU engine; name one, as in --device gpu:vulkan")
    # With no adapter, or one that will not open, the report is still worth having.
    with suppress(DeviceError):
        check_device(device)
    return _steps(findings, "gpu" if choice == "auto" else device, most, rounds)


def _steps(findings: Findings, device: str, most: int, rounds: int) -> Iterator[Finding]:
    yield findings.machine
    try:
        findings.adapter = _describe(adapter_for_drawing(device))
        yield findings.adapter
        for finding in _check(findings, device, most, rounds):
            if finding.outcome in ("wrong", "failed"):
                findings.verdict = "failed"
            yield finding
    except Exception as error:
        findings.verdict, findings.error = "failed", _words(error)
        raise
    if findings.verdict != "failed":
        findings.verdict = "passed"


def _check(findings: Findings, device: str, most: int, rounds: int) -> Iterator[Golden | Size]:
    for golden in _fight_golden(device):
        findings.golden.append(golden)
        yield golden
    for soldiers in (*(size for size in SIZES if size < most), most):
        findings.sizes.append(size := Size(soldiers))
        _measure(size, device, rounds)
        if size.seconds_per_tick and size.cpu_seconds_per_tick:
            is_ahead = size.seconds_per_tick < size.cpu_seconds_per_tick
            findings.overtakes_at = (findings.overtakes_at or soldiers) if is_ahead else None
        yield size
        if size.outcome in ("too large", "failed"):
            return


def _describe(adapter: Adapter) -> Card:
    info, allowed = adapter.handle.info, open_gpu(adapter).device.limits
    kind, vendor, driver = (str(info.get(key) or "unknown") for key in ("adapter_type", "vendor", "description"))
    most = {name: allowed[name] for name in _LIMITS}
    return Card(adapter.name, adapter.backend, adapter.software, kind, vendor, driver, most)


def _fight_golden(device: str) -> Iterator[Golden]:
    expected = digests.expected()
    with tempfile.TemporaryDirectory() as scratch:
        scenarios = digests.staged(Path(scratch))
    for name, scenario in scenarios.items():
        golden = Golden(name, expected[name]["digest"])
        try:
            golden.digest = digests.entry(scenario, device)["digest"]
        except Error as error:
            golden.error = _words(error)
        else:
            golden.outcome = "right" if golden.digest == golden.expected else "wrong"
        if golden.outcome == "wrong":
            golden.cpu_digest = digests.entry(scenario, "cpu")["digest"]
        yield golden


def _measure(size: Size, device: str, rounds: int) -> None:
    """One engine after the other, since the largest battles may not fit in memory twice."""
    try:
        timed = TimedBattle(SCENE, size.soldiers, device)
        with timed.battle:
            size.seconds_per_tick, size.digest = _tick_and_digest(timed, rounds)
            size.seconds_per_read_back = _seconds_a_read_back(timed.battle)
            size.passes = _passes(timed, size.seconds_per_read_back)
            try:
                size.frame = seconds_a_frame(timed.battle, device, None, rounds)
            except (Error, MemoryError) as error:
                size.frame_error = _words(error)
        del timed
        timed = TimedBattle(SCENE, size.soldiers, "cpu")
        with timed.battle:
            size.cpu_seconds_per_tick, size.cpu_digest = _tick_and_digest(timed, rounds)
    except (NoRoomError, InputError, MemoryError) as error:
        size.outcome, size.error = "too large", _words(error)
    except Error as error:
        size.outcome, size.error = "failed", _words(error)
    else:
        size.outcome = "right" if size.digest == size.cpu_digest else "wrong"


def _tick_and_digest(timed: TimedBattle, rounds: int) -> tuple[float, str]:
    seconds = take_turns({"tick": timed.seconds_a_tick}, rounds)["tick"]
    assert timed.ending
    return seconds, timed.ending.digest


def _seconds_a_read_back(battle: Fight) -> float:
    def read() -> float:
        start = time.perf_counter()
        battle.arena.engine.read("counters", slice(0, 1))
        return time.perf_counter() - start

    return take_turns({"read": read}, 21)["read"]


def _passes(timed: TimedBattle, read_back: float) -> list[dict[str, Any]]:
    """Less the read-back that ends each, which on a GPU can be longer than the pass."""
    seconds = timed.seconds_by_pass()
    runs = Counter(each.name for each in passes_for(0, TICKS))
    return [{"name": name, "seconds": max(0, seconds[name] - read_back * runs[name] / TICKS)} for name in seconds]


def _words(error: Exception) -> str:
    return "out of memory" if isinstance(error, MemoryError) else " ".join(str(error).split())
