"""Kinds from a stat sheet, as spreadsheets really save them."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from warherd._scenario.checking import folded
from warherd._scenario.sheet_columns import NAME, Column, column_named, is_name, is_remark, known_column
from warherd._scenario.sheet_numbers import decimal_marks
from warherd._scenario.text import decode_text
from warherd._schema import limits
from warherd._schema.errors import InputError
from warherd._support.files import read_input
from warherd._support.spreadsheet import text_cell

MAX_KINDS = 1024
MAX_COLUMNS = 256
MAX_ROWS = 65_536
_HEADER_WITHIN = 100  # rows
_DELIMITERS = ",;\t|"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\x1a]")
_TOTALS = ("total", "totals", "sum", "grand total", "average")
_END = "end of the sheet"


@dataclass(frozen=True)
class _Row:
    number: int  # as a spreadsheet shows it
    cells: list[str]


def read_stat_sheet(path: Path) -> dict[str, dict[str, Any]]:
    """Each kind's table by name, in the TOML's shape."""
    content = read_input(path, "stat sheet", limits.MAX_SCENARIO_BYTES)
    try:
        if content.startswith(_WORKBOOKS):
            raise InputError("is a workbook; save the sheet as CSV")
        return _kinds_in(re.sub("[\u00a0\u2009\u202f\u3000]", " ", _INVISIBLE.sub("", decode_text(content))))
    except csv.Error as error:
        raise InputError(f"{path}: is not a table: {error}; is a quotation mark left open?") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _kinds_in(text: str) -> dict[str, dict[str, Any]]:
    if not text.strip():
        raise InputError("is empty")
    delimiter, header = _find_header(text)
    rows = _rows_below(header, text, delimiter)
    columns = _columns(header, rows)
    numbers = (
        column.number_and_unit(cell)[0] for row in rows for _, column, cell in _filled(row, columns) if column.numeric
    )
    marks = decimal_marks(numbers)
    name_index = next(index for index, column in columns.items() if column.path == NAME)
    kinds: dict[str, dict[str, Any]] = {}
    named_in: dict[str, int] = {}
    for row in rows:
        name = row.cells[name_index] if name_index < len(row.cells) else ""
        if not name and not any(_filled(row, columns)):
            continue
        if row is rows[-1] and folded(name).rstrip(":") in _TOTALS:
            continue
        with _at(row, name_index, header):
            if not name:
                raise InputError("is empty, and each row below the header must name a kind")
            if len(name) > limits.MAX_NAME_LENGTH or "\n" in name:
                raise InputError(f"a name is one line of at most {limits.MAX_NAME_LENGTH} characters")
            if folded(name) in named_in:
                raise InputError(f"{name!r} is already in row {named_in[folded(name)]}")
        named_in[folded(name)] = row.number
        kinds[name] = _table(row, header, columns, marks, delimiter)
    if not kinds:
        raise InputError(f"has no kinds below its header in row {header.number}")
    return kinds


def _table(row: _Row, header: _Row, columns: dict[int, Column], marks: set[str], delimiter: str) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for index, column, cell in _filled(row, columns):
        inner = table
        for key in column.path[:-1]:
            inner = inner.setdefault(key, {})
        # Where commas part the cells, a point is a decimal point unless the sheet shows otherwise.
        by_default = {"."} if delimiter == "," and "," not in cell else set()
        with _at(row, index, header):
            inner[column.path[-1]] = column.read(cell, marks or by_default)
    if list(table.get("model", ())) == ["file"]:
        table["model"] = table["model"]["file"]
    return table


def _filled(row: _Row, columns: dict[int, Column]) -> Iterator[tuple[int, Column, str]]:
    for index, cell in enumerate(row.cells):
        if index in columns and columns[index].path != NAME and not columns[index].is_blank(cell):
            yield index, columns[index], cell


def _split(text: str, delimiter: str) -> Iterator[_Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    for number, cells in enumerate(reader, 1):
        if any(cell.strip() for cell in cells[MAX_COLUMNS:]):
            raise InputError(f"row {number}: a stat sheet may have at most {MAX_COLUMNS} columns")
        yield _Row(number, [_unwrapped(cell.strip()) for cell in cells[:MAX_COLUMNS]])


def _unwrapped(cell: str) -> str:
    """Without the marks that keep a spreadsheet from taking text for a number or a formula."""
    if cell.startswith('="') and cell.endswith('"'):
        return cell[2:-1].strip()
    if cell.startswith("'") and (text_cell(cell[1:]) == cell or re.fullmatch(r"[\d.,]+", cell[1:])):
        return cell[1:].strip()
    return cell


def _find_header(text: str) -> tuple[str, _Row]:
    """The row with a `name` cell and the most keys of a kind, under whichever delimiter gives it the most."""
    found = [
        (sum(known_column(cell) is not None for cell in row.cells), sum(map(bool, row.cells)), delimiter, row)
        for delimiter in _DELIMITERS
        for row in islice(_split(text, delimiter), _HEADER_WITHIN)
        if any(map(is_name, row.cells))
    ]
    if not found:
        raise InputError("has no header row with a `name` column; cells may be parted by commas, semicolons or tabs")
    return max(found, key=lambda candidate: candidate[:2])[2:]


def _rows_below(header: _Row, text: str, delimiter: str) -> list[_Row]:
    *rows, last = islice(_split(f"{text}\n{_END}", delimiter), MAX_ROWS + 2)
    if len(rows) > MAX_ROWS:
        raise InputError(f"a stat sheet may have at most {MAX_ROWS:,} rows")
    if last.cells != [_END]:
        raise InputError(f"row {last.number}, column {_letter(len(last.cells) - 1)}: a quotation mark is never closed")
    headings = [folded(cell) for cell in header.cells if cell]
    rows = [
        row for row in rows[header.number :] if (cells := [folded(c) for c in row.cells if c]) and cells != headings
    ]
    rows = [row for row in rows if not re.match(r"#(\s|$)|```", row.cells[0])]
    if len(rows) > MAX_KINDS:
        raise InputError(f"has {len(rows):,} kinds, and the limit is {MAX_KINDS:,}")
    widths = {len(row.cells) for row in rows}
    for row in rows:
        extra = row.cells[len(header.cells) :]
        # A bare decimal comma pushes a row's cells along, and the one that falls off the end may be empty.
        if any(extra) or (extra and delimiter == "," and len(widths) > 1):
            hint = '; a decimal comma needs quotes, as in "1,5"' if delimiter == "," else ""
            where = f"row {row.number}, column {_letter(len(header.cells))}"
            raise InputError(f"{where}: the row has {len(row.cells)} cells, and the header {len(header.cells)}{hint}")
    return rows


def _columns(header: _Row, rows: list[_Row]) -> dict[int, Column]:
    columns: dict[int, Column] = {}
    taken: dict[str, int] = {}
    for index, heading in enumerate(header.cells):
        used = [row for row in rows if any(row.cells[index : index + 1])]
        if not used and not is_name(heading):
            continue
        if is_remark(heading) or (index == 0 and not heading and _counts_rows(used)):
            continue
        if not heading:
            with _at(used[0], index, header):
                raise InputError(f"{used[0].cells[index][:40]!r} is in a column with no heading")
        with _at(header, index, header):
            columns[index] = column_named(heading)
            key = folded(".".join(columns[index].path))
            if key in taken:
                raise InputError(f"{key} is already in column {_letter(taken[key])}")
        taken[key] = index
    return columns


def _counts_rows(rows: list[_Row]) -> bool:
    """Data frames are often saved with their row numbers."""
    return any(all(row.cells[0] == str(n) for n, row in enumerate(rows, first)) for first in (0, 1))


def _letter(index: int) -> str:
    return (_letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


@contextmanager
def _at(row: _Row, index: int, header: _Row) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        heading = f" ({header.cells[index][:40]})" if header.cells[index] else ""
        raise InputError(f"row {row.number}, column {_letter(index)}{heading}: {error}") from None
