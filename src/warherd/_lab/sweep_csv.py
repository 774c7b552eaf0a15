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
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

from warherd._battle.result import FURTHER_COUNTS, REASONS
from warherd._lab.axes import is_number
from warherd._lab.notation import label_of
from warherd._lab.points import Point, fingerprint
from warherd._lab.rows import FIRST_COUNTS, STRENGTH_SAMPLES, Row, Tally
from warherd._schema.errors import InputError
from warherd._support.files import check_output, naming_in_disk_errors
from warherd._support.spreadsheet import text_cell

FORMAT = 2  # it added the further counts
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
        self._winners = {_cell(team): team for point in points for team in point.teams}
        content = fingerprint([seed, [[point.values, point.content] for point in points]])
        rules = fingerprint({rule: revision for point in points for rule, revision in point.revisions.items()})
        self._hashes = f"{content[:16]}-{rules[:8]}"
        self._use_format(FORMAT)
        self._stored_identity: str | None = None
        self._synced = time.perf_counter()

    def _use_format(self, number: int) -> None:
        """New columns go last but one, so that the others keep their places."""
        self._further = FURTHER_COUNTS if number > 1 else ()
        first, strengths, further = (
            [f"{side}.{name}" for side in self._sides for name in names]
            for names in (FIRST_COUNTS, ["strength"], self._further)
        )
        outcome = ["seed", "winner", "reason", "ticks", "seconds", "digest"]
        self._header = ["point", *self._keys, *outcome, *first, *strengths, "kills", *further, "sweep"]
        self._identity = f"v{number}-{self._hashes}"

    @property
    def is_of_other_rules(self) -> bool:
        """Known once it has been recovered. Such rows can be reported on, but not added to."""
        return self._stored_identity not in (None, self._identity)

    def recover(self) -> Iterator[Row]:
        """The rows so far. Nothing is changed until all have been found to belong to this sweep."""
        self._file.seek(0)
        first = self._file.readline(_LONGEST_LINE)
        for number in range(FORMAT, 0, -1):  # a file stays in its format
            self._use_format(number)
            header = _line(self._header)
            if header.startswith(first) and first != header:
                self._use_format(FORMAT)
                self._file.truncate(0)
                self._file.write(_line(self._header))
                return
            if first.removeprefix(b"\xef\xbb\xbf").rstrip(b"\r\n") == header.rstrip():
                break
        else:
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
                row = self._parse(line, number)
                if self._points[row.point].commanders:
                    raise InputError(
                        f"{self._path}: already holds battles, and nothing shows whether their commander was this "
                        f"one; {_WAY_OUT}. `seed` can start a sweep where another stopped"
                    )
                yield row
            last, end = line, end + len(line)
        if not last.endswith(b"\n") and not self.is_of_other_rules:
            self._file.write(b"\n")

    def append(self, row: Row) -> Row:
        """Returns what the file keeps of it, so that a sweep's rows are the same when they are read back."""
        if not self._further:
            row = replace(row, sides={side: tally._replace(further=()) for side, tally in row.sides.items()})
        values, counts = self._points[row.point].values, {side: tally.counts for side, tally in row.sides.items()}

        def cells_of(names: Sequence[str]) -> list[int | str]:
            return [counts[side][name] if side in counts else "" for side in self._sides for name in names]

        cells = [row.point + 1, *(values.get(key, "") for key in self._keys), row.seed, row.winner or "", row.reason]
        cells += [row.ticks, row.seconds, row.digest, *cells_of(FIRST_COUNTS)]
        cells += [row.sides[side].strength if side in row.sides else "" for side in self._sides]
        self._file.write(_line([*cells, row.kills, *cells_of(self._further), self._identity]))
        self._file.flush()
        if time.perf_counter() - self._synced > _SYNC_SECONDS:
            os.fsync(self._file.fileno())
            self._synced = time.perf_counter()
        return row

    def _check_identity(self, line: bytes) -> None:
        theirs, ours = _IDENTITY.search(line[-64:]), _IDENTITY.search(self._identity.encode())
        assert ours
        if theirs is None:
            return
        if int(theirs[1]) > FORMAT:
            raise InputError(f"{self._path}: is in format {int(theirs[1])}, from a newer warherd; upgrade warherd")
        if theirs[2] != ours[2]:
            raise InputError(
                f"{self._path}: holds a different sweep: its scenario, kinds, heightmap, commanded sides, varied "
                f"values or first seed are not these; {_WAY_OUT}"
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
        seed, winner, reason, ticks, _, digest, *rest = cells[1 + len(self._keys) : -1]
        many, width, extra = len(self._sides), len(FIRST_COUNTS), len(self._further)
        strengths, (kills, *further) = rest[many * width :], rest[many * (width + 1) :]
        sides = {}
        for side in self._points[point].colors:
            index = self._sides.index(side)
            start, alive, dead, fled = map(int, rest[index * width : (index + 1) * width])
            others = tuple(map(int, further[index * extra : (index + 1) * extra]))
            sides[side] = Tally(start, alive, dead, fled, strengths[index], others)
        row = Row(point, int(seed), self._winners[winner] if winner else None, reason, int(ticks), digest, sides, kills)
        sound = (
            point >= 0
            and row.ticks > 0
            and reason in REASONS[1:]
            and row.winner in (None, *self._points[point].teams)
            and re.fullmatch("[0-9a-f]{32}", digest)
            and all(map(_is_sound, sides.values()))
            and all(
                list(map(type, k)) == [str] * 4 + [int] and {k[0], k[2]} <= sides.keys() for k in json.loads(row.kills)
            )
        )
        if not sound:
            raise ValueError
        return row


def _is_sound(tally: Tally) -> bool:
    counts = tally.counts
    return bool(
        _STRENGTH.fullmatch(tally.strength)
        and min(counts.values()) >= 0
        and counts.get("raised", 0) < tally.start >= tally.alive + tally.dead + tally.fled
        and counts.get("friendly_fire", 0) <= tally.dead
    )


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
