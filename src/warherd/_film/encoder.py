"""Pictures and sound to a file, a frame at a time. Video is streamed to ffmpeg, so a film's length costs no memory."""

import errno
import os
import signal
import subprocess
import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from warherd._render.camera import Size
from warherd._schema.errors import BattleWarning, Error, WriteError
from warherd._sound.signals import RATE, Wave
from warherd._support.files import replacing, scratch_folder

SUFFIXES = (".mp4", ".gif", ".png")

Write = Callable[[NDArray[np.uint8]], object]  # takes (height, width, 4) RGBA

_HD_COLOURS = (
    "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd,"
    "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709"
)
_MP4 = ("-movflags", "+faststart", "-f", "mp4")
_LAST_FADE = RATE // 20  # samples


@contextmanager
def encoding(path: Path, size: Size, fps: float, *, hurried: bool) -> Iterator[Write]:
    """`path` is replaced only if the block ends well. A `hurried` encoder leaves the processor to the drawing."""
    suffix = path.suffix.lower()
    with replacing(path) as temporary:
        if suffix == ".png":
            yield lambda picture: Image.fromarray(picture).convert("RGB").save(temporary, "PNG")
            return
        # Absolute, so that ffmpeg takes no name for an option or an address.
        output = f"file:{temporary.absolute()}"
        source, failure = _piped(size, fps), f"{path}: ffmpeg could not write it"
        if suffix == ".mp4":
            with _ffmpeg(failure, [*source, *_h264(size, hurried), *_MP4, output]) as pipe:
                yield lambda picture: pipe.write(picture.data)
            return
        # One palette must suit every frame, so the frames wait on the disk until it is known.
        with scratch_folder(f"{path}: its frames") as folder:
            frames, palette = (f"file:{Path(folder, name)}" for name in ("frames.nut", "palette.nut"))
            scratch_failure = f"{path}: ffmpeg could not write its frames in {Path(folder).parent}"
            with _ffmpeg(scratch_failure, [*source, "-c:v", "ffv1", frames]) as pipe:
                yield lambda picture: pipe.write(picture.data)
            with _ffmpeg(scratch_failure, ["-i", frames, "-vf", "palettegen", "-c:v", "rawvideo", palette]):
                pass
            use = "paletteuse=dither=bayer:bayer_scale=4:diff_mode=rectangle"
            with _ffmpeg(failure, ["-i", frames, "-i", palette, "-lavfi", use, "-f", "gif", output]):
                pass


@contextmanager
def encoding_with_sound(
    path: Path, size: Size, fps: float, *, hurried: bool
) -> Iterator[tuple[Write, Callable[[Wave], object]]]:
    """An .mp4, as `encoding` writes it. Windows can hand ffmpeg only one pipe, so the two are joined at the end."""
    failure = f"{path}: ffmpeg could not write it"
    with replacing(path) as temporary:
        pictures, sound = (temporary.absolute().with_suffix(suffix) for suffix in (".pictures", ".sound"))
        try:
            with (
                _ffmpeg(failure, [*_piped(size, fps), *_h264(size, hurried), "-f", "mp4", f"file:{pictures}"]) as pipe,
                sound.open("wb") as samples,
            ):
                yield (
                    lambda picture: pipe.write(picture.data),
                    lambda wave: samples.write(np.rint(wave * 32_767).astype("<i2").data),
                )
            fade = f"afade=t=out:ss={max(sound.stat().st_size // 4 - _LAST_FADE, 0)}:ns={_LAST_FADE}"
            sources = ["-i", f"file:{pictures}", "-f", "s16le", "-ar", str(RATE), "-ac", "2", "-i", f"file:{sound}"]
            codecs = ["-c:v", "copy", "-af", fade, "-c:a", "aac", "-aac_coder", "fast", "-b:a", "192k"]
            with _ffmpeg(failure, [*sources, *codecs, *_MP4, f"file:{temporary.absolute()}"]):
                pass
        finally:
            pictures.unlink(missing_ok=True)
            sound.unlink(missing_ok=True)


def _piped(size: Size, fps: float) -> list[str]:
    return ["-f", "rawvideo", "-pix_fmt", "rgba", "-s", f"{size[0]}x{size[1]}", "-r", str(fps), "-i", "pipe:"]


def _h264(size: Size, hurried: bool) -> list[str]:
    is_even = size[0] % 2 == size[1] % 2 == 0
    if not is_even:
        message = f"many players cannot show an .mp4 of {size[0]}x{size[1]}; make both sides even"
        warnings.warn(message, BattleWarning, stacklevel=2)
    return [
        *("-vf", _HD_COLOURS, "-pix_fmt", "yuv420p" if is_even else "yuv444p"),
        *("-c:v", "libx264", "-crf", "22", "-preset", "veryfast" if hurried else "medium"),
    ]


@contextmanager
def _ffmpeg(failure: str, arguments: Sequence[str]) -> Iterator[IO[bytes]]:
    import imageio_ffmpeg

    try:
        program = imageio_ffmpeg.get_ffmpeg_exe()
    except RuntimeError:
        raise Error("ffmpeg was not found: install it, or name it in IMAGEIO_FFMPEG_EXE") from None
    # Ctrl-C must not reach it: it has the frames so far to finish.
    process = subprocess.Popen(
        [program, "-v", "error", "-nostdin", "-y", *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        start_new_session=sys.platform != "win32",
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
    assert process.stdin
    # The log comes through a pipe: in a file it would be lost with the film when the disk is full.
    log: list[str] = []
    listener = threading.Thread(target=_read_lines, args=(process.stderr, log), daemon=True)
    took_all = False
    try:
        listener.start()
        try:
            yield process.stdin
            process.stdin.close()
            took_all = True
        except OSError as error:
            # ffmpeg has ended, and its log says why. Windows calls a broken pipe an invalid argument.
            if error.errno not in (errno.EPIPE, errno.EINVAL):
                raise
            with suppress(OSError):
                process.stdin.close()
        status = process.wait()
        listener.join()
    finally:
        process.kill()
        with suppress(OSError):
            process.stdin.close()
        process.wait()
    # Some versions report a full disk and still exit with 0.
    if status or log or not took_all:
        ending = signal.strsignal(-status) if status < 0 else f"it ended with status {status}"
        raise WriteError(f"{failure}: {_cause(log) if log else ending}")


def _read_lines(stream: IO[bytes], lines: list[str]) -> None:
    with stream:
        lines += stream.read().decode(errors="replace").strip().splitlines()


def _cause(complaints: Sequence[str]) -> str:
    """The disk's own words if there are any, since ffmpeg's name its inner parts and the temporary file."""
    disk_errors = map(os.strerror, (errno.ENOSPC, errno.EDQUOT, errno.EFBIG))
    return next((words for words in disk_errors if any(words in line for line in complaints)), complaints[0])
