"""A plain `pip install .` finds a wheel of everything on each platform that the README claims."""

import json
import re
import sys
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from portability.tools import BUILD, Failure, emptied, from_pypi, our_wheel, run, uv

PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
# They differ in how they read a marker. The first came with Python 3.11.0.
PIPS = ("22.3", "23.2.1", "24.0", "24.1.2", "25.3", "26.0.1", "26.3.1")
_VERSIONS = {"newest": (), "pinned": ("--constraints", "constraints.txt")}


@dataclass(frozen=True)
class Platform:
    name: str
    target: str  # as uv names it
    system: str
    machine: str
    release: str
    macos: str = ""
    has_window: bool = True

    def markers(self, python: str) -> dict[str, str]:
        return {
            "os_name": "nt" if self.system == "Windows" else "posix",
            "sys_platform": "win32" if self.system == "Windows" else self.system.lower(),
            "platform_system": self.system,
            "platform_machine": self.machine,
            "platform_release": self.release,
            "python_version": python,
            "python_full_version": f"{python}.0",
            "implementation_version": f"{python}.0",
        }


WINDOWS = Platform("Windows x64", "x86_64-pc-windows-msvc", "Windows", "AMD64", "10")
MACOS_13 = Platform("macOS 13 arm64", "aarch64-apple-darwin", "Darwin", "arm64", "22.6.0", "13.0", has_window=False)
PLATFORMS = (
    WINDOWS,
    MACOS_13,
    Platform("macOS 14 arm64", "aarch64-apple-darwin", "Darwin", "arm64", "23.0.0", "14.0"),
    Platform("macOS 26 arm64", "aarch64-apple-darwin", "Darwin", "arm64", "25.1.0", "26.0"),
    Platform("Linux x64, glibc 2.28", "x86_64-manylinux_2_28", "Linux", "x86_64", "4.18.0-553.22.1.el8_10.x86_64"),
    Platform("Linux arm64, glibc 2.28", "aarch64-manylinux_2_28", "Linux", "aarch64", "6.1.0-18-arm64"),
)


def check() -> Iterator[str]:
    cases = [(platform, python) for platform in PLATFORMS for python in PYTHONS]
    readings = {pip: _requirements(pip, [platform.markers(python) for platform, python in cases]) for pip in PIPS}
    if dissenters := [pip for pip in PIPS if readings[pip] != readings[PIPS[-1]]]:
        raise Failure(f"pip {', '.join(dissenters)} would install other packages than pip {PIPS[-1]}")
    for (platform, python), wanted in zip(cases, readings[PIPS[-1]], strict=True):
        if python == PYTHONS[0] and (odd := _names_by_uv(platform) ^ _names(wanted)):
            raise Failure(f"on {platform.name}, uv and pip differ over {', '.join(odd)}")
    yield f"pip {', '.join(PIPS)} and uv read the markers alike"

    if not _to_compile(["imgui-bundle==1.93.0"], MACOS_13, PYTHONS[0]):
        raise Failure("a package with no wheel went unnoticed")
    faults = []
    for (platform, python), wanted in zip(cases, readings[PIPS[-1]], strict=True):
        if any(each.startswith("imgui-bundle") for each in wanted) != platform.has_window:
            faults.append(
                f"{platform.name}, Python {python}: the window is {'left out' if platform.has_window else 'asked for'}"
            )
        for versions, options in _VERSIONS.items():
            if sources := _to_compile(wanted, platform, python, *options):
                faults.append(f"{platform.name}, Python {python}, {versions}: no wheel of {', '.join(sources)}")
    if faults:
        raise Failure("\n".join(faults))
    yield f"nothing to compile for Python {', '.join(PYTHONS)} on {'; '.join(each.name for each in PLATFORMS)}"


def _requirements(pip: str, machines: list[dict[str, str]]) -> list[list[str]]:
    """What that pip would want on each machine. It cannot be told another machine's release."""
    script, env = Path(__file__).with_name("read_markers.py"), {"PYTHONPATH": str(from_pypi("pip", pip))}
    wanted: list[list[str]] = json.loads(
        run(sys.executable, script, pip, our_wheel(), env=env, given=json.dumps(machines))
    )
    return wanted


def _names_by_uv(platform: Platform) -> set[str]:
    """uv asks an interpreter what machine it is on, so it is given one that poses as the other."""
    uv("venv", folder := emptied(BUILD / "posing" / platform.name))
    system = platform.markers(PYTHONS[0])["sys_platform"]
    pose = f"sys.platform = {system!r}; platform.release = lambda: {platform.release!r}"
    (site,) = folder.glob("lib/*/site-packages")
    (site / "pose.pth").write_text(f"import platform, sys, sysconfig; sysconfig.get_config_vars(); {pose}")
    plain = "--no-deps", "--no-header", "--no-annotate", "--no-cache"
    return _names(uv("pip", "compile", "pyproject.toml", *plain, "--python", folder).split())


def _names(requirements: list[str]) -> set[str]:
    return {re.split("[<>=!~]", each)[0] for each in requirements}


def _to_compile(requirements: list[str], platform: Platform, python: str, *options: str) -> list[str]:
    """Like pip, uv takes the newest version even if it has only source there. Then its lock lists no wheel."""
    target = "--python-platform", platform.target, "--python-version", python, *options
    env = {"MACOSX_DEPLOYMENT_TARGET": platform.macos} if platform.macos else {}
    lock = uv("pip", "compile", "-", "--format", "pylock.toml", *target, env=env, given="\n".join(requirements))
    return [f"{each['name']} {each['version']}" for each in tomllib.loads(lock)["packages"] if not each.get("wheels")]
