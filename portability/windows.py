"""The Windows build fights Linux's battles, and draws Linux's pictures."""

import json
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import imageio_ffmpeg
import numpy as np
from numpy.typing import NDArray

from portability import wine
from portability.tools import BUILD, Failure, emptied, run

_VULKAN = "gpu:vulkan"
# Names that Windows' usual code page cannot spell.
_FOLDER, _NAME = "Schlacht bei Łódź", "合戦 1"
_WIDTH, _HEIGHT, _FPS = 480, 270, 8
_FILM = "clash", "--at", "6", "--duration", "1", "--fps", str(_FPS), "--size", f"{_WIDTH}x{_HEIGHT}", "--no-overlay"
_BLUE = "--set", "sides.undead.color='#1040ff'"  # from afar, their own purple is too near to grey
# With what cmd or the parser of arguments would expand, split at or drop.
_SCENARIO = "my %OS% $OS 100% a&b.toml"
_SETTINGS = "--set", 'name="bows & (arrows)"', "--set", "time_limit=30"
_SWEEP = "--seeds", "2", "--vary", "kinds.cavalry.health=60,150", *_SETTINGS


class _Made(NamedTuple):
    file: Path
    printed: str


def check() -> Iterator[str]:
    folder = emptied(BUILD / _FOLDER)
    yield f"{wine.python('-VV').strip()} under {run('wine', '--version').strip()}"
    for device in ("cpu", _VULKAN):
        yield "golden digests: " + wine.python("-m", "engines.golden", "--check", device).strip()
    yield _film(folder)
    yield from _sweep(folder)


def _on_both(folder: Path, suffix: str, *arguments: str) -> tuple[_Made, _Made]:
    """What a command makes on Windows and on Linux."""
    theirs, ours = folder / f"{_NAME}{suffix}", folder / f"linux{suffix}"
    return (
        _Made(theirs, wine.python("-m", "warherd", *arguments, "-o", theirs.name, folder=folder)),
        _Made(ours, run(sys.executable, "-m", "warherd", *arguments, "-o", ours, folder=folder)),
    )


def _film(folder: Path) -> str:
    theirs, ours = (
        _frames(each.file) for each in _on_both(folder, ".mp4", "render", *_FILM, *_BLUE, "--device", _VULKAN)
    )
    if not len(theirs) == len(ours) == _FPS:
        raise Failure(f"the film has {len(theirs)} frames on Windows and {len(ours)} on Linux, not {_FPS}")
    red, green, blue = np.moveaxis(theirs, -1, 0)
    wanted = {
        "red soldiers": red > 1.5 * np.maximum(green, blue),
        "blue soldiers": blue > np.maximum(1.6 * red, 1.15 * green),
        "grass": green > np.maximum(red, 1.3 * blue),
    }
    for what, pixels in wanted.items():
        if pixels.sum(axis=(1, 2)).min() < 100:
            raise Failure(f"a frame of the film in {folder} has no {what}")
    difference, motion = np.abs(theirs - ours).mean(), np.abs(theirs[0] - theirs[-1]).mean()
    if difference > 2 or motion <= 2:
        raise Failure(f"the films in {folder} differ by {difference:.1f} of 255, and Windows' moves by {motion:.1f}")
    return (
        f"film: both armies on grass in all {len(theirs)} frames, which differ from Linux's by {difference:.2f} of 255"
    )


def _frames(path: Path) -> NDArray[np.int16]:
    _, *frames = imageio_ffmpeg.read_frames(str(path))
    return np.frombuffer(b"".join(frames), np.uint8).reshape(-1, _HEIGHT, _WIDTH, 3).astype(np.int16)


def _sweep(folder: Path) -> Iterator[str]:
    run(sys.executable, "-m", "warherd", "new", "longbows", "-o", _SCENARIO, folder=folder)
    theirs, ours = _on_both(folder, ".csv", "sweep", _SCENARIO, *_SWEEP, "--device", "cpu", "--json")
    if (table := theirs.file.read_bytes()) != ours.file.read_bytes() or len(table.splitlines()) != 5:
        raise Failure(f"the sweeps in {folder} differ, or do not have 4 battles")
    yield "sweep: its CSV is Linux's, byte for byte"

    for_cmd, for_sh = (json.loads(each.printed)["notable"]["typical"]["command"] for each in (theirs, ours))
    echo = 'python -c "import json, sys; print(); print(json.dumps(sys.argv[1:]))"'
    heard = [json.loads(line) for line in wine.typed_into_cmd(f"{echo} {for_cmd}", folder) if line.startswith("[")]
    if heard != [shlex.split(for_sh)]:
        raise Failure(f"cmd makes {heard} of\n{for_cmd}\nwhich is on Linux\n{for_sh}")
    yield f"cmd passes on the words that sh does: {for_cmd}"
