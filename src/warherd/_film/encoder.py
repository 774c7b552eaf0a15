"""Pictures to a file, one at a time. Video is streamed to ffmpeg, so a film's length costs no memory."""

import errno
import signal
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from warherd._render.camera import Size
from warherd._schema.errors import BattleWarning, Error
from warherd._support.files import replacing

SUFFIXES = (".mp4", ".gif", ".png")

Write = Callable[[NDArray[np.uint8]], object]  # takes (height, width, 4) RGBA

_HD_COLOURS = (
    "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd,"
    "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709"
)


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
        source = ["-f", "rawvideo", "-pix_fmt", "rgba", "-s", f"{size[0]}x{size[1]}", "-r", str(fps), "-i", "pipe:"]
        if suffix == ".mp4":
            with _ffmpeg(path, [*source, *_h264(size, hurried), output]) as pipe:
                yield lambda picture: pipe.write(picture.data)
            return
        # One palette must suit every frame, so the frames wait on the disk until it is known.
        with tempfile.TemporaryDirectory(prefix="warherd-") as folder:
            frames, palette = (f"file:{Path(folder, name)}" for name in ("frames.nut", "palette.nut"))
            with _ffmpeg(path, [*source, "-c:v", "ffv1", frames]) as pipe:
                yield lambda picture: pipe.write(picture.data)
            with _ffmpeg(path, ["-i", frames, "-vf", "palettegen", "-c:v", "rawvideo", palette]):
                pass
            use = "paletteuse=dither=bayer:bayer_scale=4:diff_mode=rectangle"
            with _ffmpeg(path, ["-i", frames, "-i", palette, "-lavfi", use, "-f", "gif", output]):
                pass


def _h264(size: Size, hurried: bool) -> list[str]:
    is_even = size[0] % 2 == size[1] % 2 == 0
    if not is_even:
        message = f"many players cannot show an .mp4 of {size[0]}x{size[1]}; make both sides even"
        warnings.warn(message, BattleWarning, stacklevel=2)
    return [
        *("-vf", _HD_COLOURS, "-pix_fmt", "yuv420p" if is_even else "yuv444p"),
        *("-c:v", "libx264", "-crf", "22", "-preset", "veryfast" if hurried else "medium"),
        *("-movflags", "+faststart", "-f", "mp4"),
    ]


@contextmanager
def _ffmpeg(path: Path, arguments: Sequence[str]) -> Iterator[IO[bytes]]:
    import imageio_ffmpeg

    try:
        program = imageio_ffmpeg.get_ffmpeg_exe()
    except RuntimeError:
        raise Error("ffmpeg was not found: install it, or name it in IMAGEIO_FFMPEG_EXE") from None
    with tempfile.TemporaryFile() as log:
        # Ctrl-C must not reach it: it has the frames so far to finish.
        process = subprocess.Popen(
            [program, "-v", "error", "-nostdin", "-y", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=log,
            start_new_session=sys.platform != "win32",
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        assert process.stdin
        took_all = False
        try:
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
        finally:
            process.kill()
            with suppress(OSError):
                process.stdin.close()
            process.wait()
        log.seek(0)
        # Some versions report a full disk and still exit with 0.
        complaints = log.read(4000).decode(errors="replace").strip().splitlines()
        if status or complaints or not took_all:
            ending = signal.strsignal(-status) if status < 0 else f"it ended with status {status}"
            raise Error(f"{path}: ffmpeg could not write it: {complaints[0] if complaints else ending}")
