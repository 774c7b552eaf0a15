"""Where files go, and how they are written without ever harming an earlier one."""

import atexit
import errno
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from warherd._schema.errors import DiskError, InputError, WriteError
from warherd._schema.invisible import naming_invisibles
from warherd._support.arguments import as_path

_DISK_TROUBLES = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EIO)


def cache_folder() -> Path:
    """Where compiled kernels and baked sprites are kept. It may be missing or read-only."""
    if chosen := os.environ.get("WARHERD_CACHE"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_cache_path("warherd", appauthor=False)


def check_output(path: str | os.PathLike[str]) -> Path:
    """Refuse an output path that cannot be written, before the work is done."""
    target = as_path(path, "a file to write")
    try:
        if target.is_dir():
            raise InputError(f"{target}: is a folder; name a file to write")
        if target.exists() and not target.is_file():
            raise InputError(f"{target}: is not an ordinary file")
        folder = _behind_links(target).parent
        if not folder.is_dir():
            raise InputError(f"{target}: " + naming_invisibles(f"the folder {folder} does not exist"))
    except (OSError, ValueError) as error:
        raise InputError(f"{target}: cannot be written: {getattr(error, 'strerror', None) or error}") from None
    # `os.access` knows nothing of Windows' permissions, nor of what a network share will refuse.
    trial = _temporary_beside(_behind_links(target), target.suffix)
    try:
        trial.touch(exist_ok=False)
        trial.unlink()
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise DiskError(error.errno, error.strerror, str(target)) from None
        if error.errno in (errno.EINVAL, errno.EILSEQ):
            raise InputError(f'{target}: this disk does not allow the name; many forbid ? * | < > : and "') from None
        raise InputError(f"{target}: the folder {folder} cannot be written to: {error.strerror}") from None
    if target.exists() and not os.access(target, os.W_OK):
        raise InputError(f"{target}: is read-only")
    return target


def check_outputs(
    paths: Iterable[str | os.PathLike[str] | None], *, inputs: Iterable[str | os.PathLike[str]] = ()
) -> None:
    """As `check_output`, and no output may take the place of an input or of another output."""
    taken = set(map(_identity, inputs))
    for path in (check_output(path) for path in paths if path is not None):
        if _identity(path) in taken:
            raise InputError(f"{path}: is already an input or an output of this command; name another file")
        taken.add(_identity(path))


def _identity(path: str | os.PathLike[str]) -> object:
    """Equal for two names of one file, even where case does not matter."""
    try:
        found = Path(path).stat()
    except OSError:
        return os.path.normcase(os.path.realpath(path))
    except ValueError:
        return path
    return found.st_dev, found.st_ino or os.path.normcase(os.path.realpath(path))


def _temporary_beside(target: Path, suffix: str) -> Path:
    return target.with_name(f".{target.stem[:40]}.{uuid.uuid4().hex[:8]}.part{suffix}")


def _behind_links(path: Path) -> Path:
    return Path(os.path.realpath(path)) if path.is_symlink() else path


@contextmanager
def naming_in_disk_errors(name: object, temporary: Path | None = None) -> Iterator[None]:
    """The system's error names no file, or else a temporary one that the user never heard of."""
    try:
        yield
    except OSError as error:
        is_ours = temporary is not None and error.filename == str(temporary)
        if isinstance(error, DiskError) or not (is_ours or error.errno in _DISK_TROUBLES):
            raise
        raise DiskError(error.errno, error.strerror, str(name)) from error


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a temporary path with the same suffix, which takes the place of `path` if the block ends well."""
    named = check_output(path)
    target = _behind_links(named)
    temporary = _temporary_beside(target, named.suffix)
    # A signal may come between this block and its caller's, and then nothing unwinds it.
    at_exit = atexit.register(partial(_remove_own, temporary, os.getpid()))
    try:
        with naming_in_disk_errors(named, temporary):
            yield temporary
            with temporary.open("rb+") as written:
                os.fsync(written.fileno())
            with suppress(OSError):  # there may be no earlier file, and some disks have no modes
                shutil.copymode(target, temporary)
            try:
                temporary.replace(target)
            except PermissionError:
                # Windows will not replace a file that a player or a spreadsheet has open.
                kept = temporary.rename(target.with_name(f"{target.stem[:40]}.{uuid.uuid4().hex[:8]}{named.suffix}"))
                raise WriteError(f"{named}: cannot be replaced, and may be open; the new file is {kept}") from None
    finally:
        temporary.unlink(missing_ok=True)
        atexit.unregister(at_exit)


def _remove_own(temporary: Path, process: int) -> None:
    if os.getpid() == process:  # and not a forked child
        temporary.unlink(missing_ok=True)


def write_files(contents: Mapping[Path, bytes]) -> None:
    """Files that belong together: none takes its place until all are written."""
    with ExitStack() as stack:
        for path, content in contents.items():
            stack.enter_context(replacing(path)).write_bytes(content)


def scratch_folder(purpose: str) -> TemporaryDirectory[str]:
    """`purpose` starts the message on a machine that has nowhere for one, such as a read-only container."""
    try:
        return TemporaryDirectory(prefix="warherd-", ignore_cleanup_errors=True)
    except OSError as error:
        raise WriteError(f"{purpose} need a temporary folder: {error.strerror}; TMPDIR can name one") from None


def bytes_within(folder: Path) -> int:
    """Of the files that can be seen. Another process may be adding and removing them."""
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):
                total += Path(parent, name).stat().st_size
    return total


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
        raise InputError(naming_invisibles(f"{path}: no such {what}")) from None
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot be read: {getattr(error, 'strerror', None) or error}") from None
    if content is None or len(content) > limit:
        raise InputError(f"{path}: a {what} may be at most {limit >> 20} MiB")
    return content
