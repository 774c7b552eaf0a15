"""A sweep's CSV: one line for each battle, appended as it ends, from which the sweep can go on."""

import csv
import io
import json
import os
import re
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from warherd._battle.result import REASONS
from warherd._lab.axes import is_number
from warherd._lab.notation import label_of
from warherd._lab.points import Point, fingerprint
from warherd._lab.rows import STRENGTH_SAMPLES, Row, Tally
from warherd._schema.errors import InputError
from warherd._support.files import check_output, naming_in_disk_errors
from warherd._support.spreadsheet import text_cell

FORMAT = 1
_IDENTITY = re.compile(rb"v(\d{1,9})-([0-9a-f]{16})-([0-9a-f]{8})\r?\n?\Z")
_STRENGTH = re.compile(" ".join([r"[0-9]{1,9}"] * STRENGTH_SAMPLES))
_LONGEST_LINE = 64 << 20
_SYNC_SECONDS = 5
_WAY_OUT = "name another file, or delete this one to start again"


class SweepCsv:
    def __init__(self, path: Path, file: BinaryIO, points: Sequence[Point], seed: int) -> None:
        self._path, self._file, self._points = path, file, points
        self._keys = list(dict.fromkeys(key for point in points for key in point.values))
        self._sides = list(dict.fromkeys(side for point in points for side in point.colors))
        self._winners = {_cell(side): side for side in self._sides}
        counts = [f"{side}.{count}" for side in self._sides for count in Tally._fields[:-1]]
        strengths = [f"{side}.strength" for side in self._sides]
        outcome = ["seed", "winner", "reason", "ticks", "seconds", "digest"]
        self._header = ["point", *self._keys, *outcome, *counts, *strengths, "kills", "sweep"]
        content = fingerprint([seed, [[point.values, point.content] for point in points]])
        rules = fingerprint({rule: revision for point in points for rule, revision in point.revisions.items()})
        self._identity = f"v{FORMAT}-{content[:16]}-{rules[:8]}"
        self._stored_identity: str | None = None
        self._synced = time.perf_counter()

    @property
    def is_of_other_rules(self) -> bool:
        """Known once it has been recovered. Such rows can be reported on, but not added to."""
        return self._stored_identity not in (None, self._identity)

    def recover(self) -> Iterator[Row]:
        """The rows so far. Nothing is changed until all have been found to belong to this sweep."""
        header = _line(self._header)
        self._file.seek(0)
        first = self._file.readline(_LONGEST_LINE)
        if header.startswith(first) and first != header:
            self._file.truncate(0)
            self._file.write(header)
            return
        if first.removeprefix(b"\xef\xbb\xbf").rstrip(b"\r\n") != header.rstrip():
            self._check_identity(self._file.readline(_LONGEST_LINE))
            raise InputError(f"{self._path}: its columns are not those of this sweep; {_WAY_OUT}")
        last, end, number = first, len(first), 1
        while line := self._file.readline(_LONGEST_LINE):
            number += 1
            if not line.endswith(b"\n") and not _IDENTITY.search(line[-64:]) and not self._file.read(1):
                if not self.is_of_other_rules:
                    self._file.truncate(end)  # it was being written when the sweep stopped
                break
            if line.strip():
                yield self._parse(line, number)
            last, end = line, end + len(line)
        if not last.endswith(b"\n") and not self.is_of_other_rules:
            self._file.write(b"\n")

    def append(self, row: Row) -> None:
        values = self._points[row.point].values
        tallies = [row.sides.get(side, ("",) * len(Tally._fields)) for side in self._sides]
        cells = [row.point + 1, *(values.get(key, "") for key in self._keys), row.seed, row.winner or "", row.reason]
        cells += [row.ticks, row.seconds, row.digest, *(count for tally in tallies for count in tally[:-1])]
        self._file.write(_line([*cells, *(tally[-1] for tally in tallies), row.kills, self._identity]))
        self._file.flush()
        if time.perf_counter() - self._synced > _SYNC_SECONDS:
            os.fsync(self._file.fileno())
            self._synced = time.perf_counter()

    def _check_identity(self, line: bytes) -> None:
        theirs, ours = _IDENTITY.search(line[-64:]), _IDENTITY.search(self._identity.encode())
        assert ours
        if theirs is None:
            return
        if int(theirs[1]) > FORMAT:
            raise InputError(f"{self._path}: is in format {int(theirs[1])}, from a newer warherd; upgrade warherd")
        if theirs[2] != ours[2]:
            raise InputError(
                f"{self._path}: holds a different sweep: its scenario, kinds, heightmap, varied values or first seed "
                f"are not these; {_WAY_OUT}"
            )
        self._stored_identity = self._stored_identity or theirs[0].decode().strip()

    def _parse(self, line: bytes, number: int) -> Row:
        self._check_identity(line)
        try:
            (cells,) = csv.reader([line.decode()])
            if len(cells) != len(self._header) or cells[-1] != self._stored_identity:
                raise ValueError
            return self._row(cells)
        except (ValueError, LookupError, TypeError, RecursionError, csv.Error):
            raise InputError(
                f"{self._path}: line {number} is damaged; delete it, and its battle is fought again"
            ) from None

    def _row(self, cells: list[str]) -> Row:
        point = int(cells[0]) - 1
        seed, winner, reason, ticks, _, digest, *rest = cells[1 + len(self._keys) : -2]
        width = len(Tally._fields) - 1
        sides = {}
        for side in self._points[point].colors:
            index = self._sides.index(side)
            start, alive, dead, fled = map(int, rest[index * width : (index + 1) * width])
            sides[side] = Tally(start, alive, dead, fled, rest[len(self._sides) * width + index])
        row = Row(
            point, int(seed), self._winners[winner] if winner else None, reason, int(ticks), digest, sides, cells[-2]
        )
        sound = (
            point >= 0
            and row.ticks > 0
            and reason in REASONS[1:]
            and row.winner in (None, *sides)
            and re.fullmatch("[0-9a-f]{32}", digest)
            and all(
                _STRENGTH.fullmatch(t.strength) and 0 <= min(t[:-1]) < t.start >= sum(t[1:4]) for t in sides.values()
            )
            and all(
                list(map(type, k)) == [str] * 4 + [int] and {k[0], k[2]} <= sides.keys() for k in json.loads(row.kills)
            )
        )
        if not sound:
            raise ValueError
        return row


@contextmanager
def open_sweep_csv(path: str | os.PathLike[str], points: Sequence[Point], seed: int) -> Iterator[SweepCsv]:
    target = check_output(path)
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_LINE))
    try:
        file = target.open("a+b")
    except PermissionError:
        raise InputError(f"{target}: cannot be written; is it read-only, or open in a spreadsheet?") from None
    with naming_in_disk_errors(target), file:
        _lock(file, target)
        yield SweepCsv(target, file, points, seed)
        file.flush()
        os.fsync(file.fileno())


def _lock(file: BinaryIO, path: Path) -> None:
    """Held until the file is closed, or the process dies."""
    try:
        if sys.platform == "win32":
            import msvcrt

            file.seek(2**31 - 2)  # Windows keeps readers out of what is locked
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        raise InputError(f"{path}: another sweep is writing to it") from None


def _cell(value: Any) -> Any:
    return value if is_number(value) else text_cell(label_of(value))


def _line(cells: Sequence[Any]) -> bytes:
    """Always one line, whatever the names hold, so that a torn row is a last line with no end."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(map(_cell, cells))
    return text.getvalue().encode()
