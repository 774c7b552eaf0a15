"""Other people's programs: fetching each once, into build/portability, and running them."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[1]
BUILD = ROOT / "build" / "portability"

_UV, _NODE, _WEBGPU = "0.13.15", "20", "0.6.2"
_LONGEST_RUN = 1200  # seconds


class Failure(Exception):
    """A check did not pass, or could not be made."""


def run(*command: str | Path, folder: Path = ROOT, env: Mapping[str, str] | None = None, given: str = "") -> str:
    """What it printed on stdout."""
    line = " ".join(map(str, command))
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env={**os.environ, **(env or {})},
            input=given,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_LONGEST_RUN,
        )
    except FileNotFoundError:
        raise Failure(f"{command[0]} is needed, and is not installed") from None
    except subprocess.TimeoutExpired:
        raise Failure(f"{line}\ndid not end in {_LONGEST_RUN} s") from None
    if done.returncode:
        raise Failure(f"{line}\nended with status {done.returncode}:\n{done.stdout[-4000:]}{done.stderr[-4000:]}")
    return done.stdout


def kept(name: str, make: Callable[[Path], object]) -> Path:
    """A folder that is made on first use. One that was left half made is made again."""
    folder = BUILD / name
    if not (folder / ".complete").exists():
        make(emptied(folder))
        (folder / ".complete").touch()
    return folder


def emptied(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder


def from_pypi(package: str, version: str) -> Path:
    install = sys.executable, "-m", "pip", "install", "--no-compile", f"{package}=={version}", "--target"
    return kept(f"{package}-{version}", lambda folder: run(*install, folder))


def from_conda_forge(folder: Path, package: str, platform: str) -> None:
    folder.rmdir()  # micromamba wants to make it
    where = "--prefix", folder, "--root-prefix", BUILD / "conda", "--platform", platform
    run("micromamba", "create", "--yes", *where, "--override-channels", "--channel", "conda-forge", package)


def uv(*arguments: str | Path, env: Mapping[str, str] | None = None, given: str = "") -> str:
    settings = {"UV_CACHE_DIR": str(BUILD / "uv-cache"), "UV_PYTHON": sys.executable, "UV_PYTHON_DOWNLOADS": "never"}
    return run(from_pypi("uv", _UV) / "bin" / "uv", *arguments, env={**settings, **(env or {})}, given=given)


def node(program: str, *arguments: str | Path) -> str:
    """Run `node` or `npm`."""
    programs = kept(f"node-{_NODE}", lambda folder: from_conda_forge(folder, f"nodejs={_NODE}", "linux-64")) / "bin"
    return run(programs / program, *arguments, env={"PATH": f"{programs}:{os.environ['PATH']}"})


def dawn() -> Path:
    """The npm package that holds Chrome's WebGPU with its compiler Tint, and Microsoft's compilers DXC and FXC."""
    install = "install", "--ignore-scripts", "--cache", BUILD / "npm-cache", f"webgpu@{_WEBGPU}", "--prefix"
    return kept(f"webgpu-{_WEBGPU}", lambda folder: node("npm", *install, folder)) / "node_modules" / "webgpu"


@cache
def our_wheel() -> Path:
    """The working tree, as it is now."""
    folder = emptied(BUILD / "wheel")
    uv("build", "--wheel", "--out-dir", folder)
    return next(folder.glob("*.whl"))
