"""Where files go, and how they are written without ever harming an earlier one."""

import os
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from warherd._schema.errors import InputError


def cache_folder() -> Path:
    """Where compiled kernels and baked sprites are kept. It may be missing or read-only."""
    if chosen := os.environ.get("WARHERD_CACHE"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_cache_path("warherd", appauthor=False)


def check_output(path: str | os.PathLike[str]) -> Path:
    """Refuse an output path that cannot be written, before the work is done."""
    target = Path(path)
    try:
        if target.is_dir():
            raise InputError(f"{target}: is a folder; name a file to write")
        if not target.parent.is_dir():
            raise InputError(f"{target}: the folder {target.parent} does not exist")
    except (OSError, ValueError) as error:
        raise InputError(f"{target}: cannot be written: {error}") from None
    if not os.access(target.parent, os.W_OK):
        raise InputError(f"{target}: the folder {target.parent} cannot be written to")
    return target


def check_outputs(paths: Iterable[Path | None], *, inputs: Iterable[str | Path] = ()) -> None:
    """As `check_output`, and no output may take the place of an input or of another output."""
    taken = {os.path.realpath(path) for path in inputs}
    for path in filter(None, paths):
        if os.path.realpath(check_output(path)) in taken:
            raise InputError(f"{path}: is already an input or an output of this command; name another file")
        taken.add(os.path.realpath(path))


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a temporary path with the same suffix, which takes the place of `path` if the block ends well."""
    target = check_output(path)
    temporary = target.with_name(f".{target.stem[:40]}.{uuid.uuid4().hex[:8]}.part{target.suffix}")
    try:
        yield temporary
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


def read_input(path: Path, what: str, limit: int) -> bytes:
    """The bytes of a user's file, or an error that says why not."""
    try:
        if path.is_dir():
            raise InputError(f"{path}: is a folder, not a {what}")
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: is not an ordinary file")
        with path.open("rb") as file:
            content = file.read(limit + 1) if path.stat().st_size <= limit else None
    except FileNotFoundError:
        raise InputError(f"{path}: no such {what}") from None
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot be read: {getattr(error, 'strerror', None) or error}") from None
    if content is None or len(content) > limit:
        raise InputError(f"{path}: a {what} may be at most {limit >> 20} MiB")
    return content
