"""The ZIP that holds a recording or a snapshot. Nothing in it is trusted: every read has a limit."""

import json
import os
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NoReturn, Self

import numpy as np
from numpy.typing import NDArray

from warherd._schema.errors import Error, InputError, WriteError
from warherd._storage.migrations import RECORDING, SNAPSHOT, Format
from warherd._support.files import read_input, replacing

MANIFEST = "manifest.json"
_MOST_JSON_BYTES = 48 << 20
_MOST_COLUMN_BYTES = 2 << 30
# But for columns, whose sizes are known beforehand, a file may expand to this much plus so many times its size.
_FREE_EXPANSION, _EXPANSION = 64 << 20, 20
_COLUMN = ".i32"
_ZIP_FAILURES = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError, OSError)
_UNSAFE_PART = re.compile(r"\.{0,2}|.*[\\:\0].*", re.DOTALL)


def is_archive(path: Path) -> bool:
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(4) == b"PK\x03\x04"
    return False


class Reader:
    """Its errors do not name the file: the caller does that once, round all its reading."""

    def __init__(self, path: Path, wanted: Format | None) -> None:
        what = wanted.name if wanted else "recording or snapshot"
        if not is_archive(path):
            if not os.path.isfile(path) or not os.access(path, os.R_OK):  # noqa: PTH113 - it never raises
                read_input(path, what, 0)
            raise InputError(f"{path}: is not a {what}")
        try:
            self._zip = zipfile.ZipFile(path)
        except _ZIP_FAILURES:
            raise InputError(f"{path}: is damaged or incomplete: its table of contents cannot be read") from None
        try:
            self._refuse_absurd_sizes(path.stat().st_size)
            self.format, self.manifest = self._read_manifest(wanted, what)
        except InputError as error:
            self.close()
            raise InputError(f"{path}: {error}") from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._zip.close()

    def require(self, name: str) -> int:
        """A member's size."""
        try:
            return self._zip.getinfo(name).file_size
        except KeyError:
            raise InputError(f"is damaged: it lacks {name[:200]}") from None

    def read(self, name: str, limit: int) -> bytes:
        size = self.require(name)
        if size > limit:
            raise InputError(f"is damaged: {name} expands to {size:,} bytes, and can need at most {limit:,}")
        if self._zip.fp is None:
            raise Error(f"this {self.format.name} is closed")
        try:
            with self._zip.open(name) as member:
                content = member.read(size + 1)
        except _ZIP_FAILURES:
            content = None
        if content is None or len(content) != size:
            raise InputError(f"is damaged: {name} fails its checksum")
        return content

    def words(self, name: str, count: int) -> NDArray[np.int32]:
        content = self.read(name, min(4 * count, _MOST_COLUMN_BYTES))
        if len(content) != 4 * count:
            raise InputError(f"is damaged: {name} should hold {count:,} whole numbers")
        return np.frombuffer(content, "<i4")

    def _refuse_absurd_sizes(self, file_size: int) -> None:
        members = self._zip.infolist()
        if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
            raise InputError("is damaged, or was packed again with a method other than deflate")
        expanded = sum(member.file_size for member in members if not member.filename.endswith(_COLUMN))
        if expanded > _FREE_EXPANSION + _EXPANSION * file_size:
            raise InputError(f"is refused: its {file_size:,} bytes would expand to {expanded:,}")

    def _read_manifest(self, wanted: Format | None, what: str) -> tuple[Format, dict[str, Any]]:
        if MANIFEST not in self._zip.namelist():
            raise InputError(f"is a ZIP file, but not a {what}: it lacks {MANIFEST}")
        try:
            manifest = json.loads(self.read(MANIFEST, _MOST_JSON_BYTES), parse_constant=_refuse_constant)
        except (ValueError, RecursionError):
            raise InputError(f"is damaged: {MANIFEST} is not valid JSON") from None
        kind = manifest.pop("type", None) if isinstance(manifest, dict) else None
        found = next((each for each in (RECORDING, SNAPSHOT) if kind == f"warherd {each.name}"), None)
        if found is None:
            raise InputError(f"is not a {what}")
        if wanted and found.name != wanted.name:
            raise InputError(f"is a {found.name}, not a {wanted.name}")
        return found, found.brought_up_to_date(manifest, manifest.pop("format", None))


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(name)


def safe_parts(name: str) -> list[str]:
    """The folders and file name of a member that is to be unpacked. It cannot lead out of where it is put."""
    parts = name.split("/")
    if any(_UNSAFE_PART.fullmatch(part) for part in parts):
        raise InputError(f"is refused: {name[:200]!r} is not a plain relative path")
    return parts


class Writer:
    def __init__(self, archive: zipfile.ZipFile, stored: Format) -> None:
        self._zip, self._format = archive, stored

    def add(self, name: str, content: bytes | memoryview, *, deflate: bool = False) -> str:
        method = zipfile.ZIP_DEFLATED if deflate else zipfile.ZIP_STORED
        self._zip.writestr(_entry(name), content, method, compresslevel=3)
        return name

    def add_file(self, name: str, path: Path) -> str:
        with path.open("rb") as source, self._zip.open(_entry(name), "w") as member:
            shutil.copyfileobj(source, member)
        return name

    def add_words(self, stem: str, words: NDArray[Any]) -> str:
        return self.add(stem + _COLUMN, np.ascontiguousarray(words, "<i4").tobytes(), deflate=True)

    def finish(self, manifest: Mapping[str, Any]) -> None:
        head = {"type": f"warherd {self._format.name}", "format": self._format.version}
        content = json.dumps(head | dict(manifest), allow_nan=False, separators=(",", ":")).encode()
        if len(content) > _MOST_JSON_BYTES:
            raise WriteError(f"its orders and scenario pass the {_MOST_JSON_BYTES >> 20} MiB that a manifest may hold")
        self.add(MANIFEST, content, deflate=True)


def _entry(name: str) -> zipfile.ZipInfo:
    """Undated, so that equal battles make equal files."""
    entry = zipfile.ZipInfo(name)
    entry.external_attr = 0o644 << 16
    return entry


@contextmanager
def writing(path: str | os.PathLike[str], stored: Format) -> Iterator[Writer]:
    """The file takes its place only if the block ends well."""
    with replacing(path) as temporary, temporary.open("wb") as file, zipfile.ZipFile(file, "w") as archive:
        yield Writer(archive, stored)
