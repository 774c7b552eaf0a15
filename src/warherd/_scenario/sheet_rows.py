"""A stat sheet's rows, whatever file they came from, and which of them is the header."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice

from warherd._scenario.checking import folded
from warherd._scenario.sheet_columns import is_name, known_column
from warherd._schema.errors import InputError
from warherd._support.spreadsheet import text_cell

MAX_KINDS = 1024
MAX_COLUMNS = 256
MAX_ROWS = 65_536
_HEADER_WITHIN = 100  # rows
_PLAIN = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\x1a")) | dict.fromkeys(
    map(ord, "\u00a0\u2009\u202f\u3000"), " "
)


@dataclass(frozen=True)
class Row:
    number: int  # as a spreadsheet shows it
    cells: list[str]
    exact: frozenset[int] = frozenset()  # where a workbook holds a number, which is written here with a decimal point
    faults: Mapping[int, str] = field(default_factory=dict)  # why a workbook's cell can be no key's value

    def at(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""


@dataclass(frozen=True)
class Sheet:
    header: Row
    rows: list[Row]  # those below it that may be kinds
    name: str | None = None  # in a workbook
    has_commas_between: bool = False


def without_invisibles(text: str) -> str:
    return text.translate(_PLAIN)


def check_length(rows: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(f"a stat sheet may have at most {MAX_ROWS:,} rows")


def tidy_cells(number: int, cells: list[str]) -> list[str]:
    if any(cell.strip() for cell in cells[MAX_COLUMNS:]):
        raise InputError(f"row {number}: a stat sheet may have at most {MAX_COLUMNS} columns")
    return [_unwrapped(cell.strip()) for cell in cells[:MAX_COLUMNS]]


def _unwrapped(cell: str) -> str:
    """Without the marks that keep a spreadsheet from taking text for a number or a formula."""
    if cell.startswith('="') and cell.endswith('"'):
        return cell[2:-1].strip()
    if cell.startswith("'") and (text_cell(cell[1:]) == cell or re.fullmatch(r"[\d.,]+", cell[1:])):
        return cell[1:].strip()
    return cell


def fitness(header: Row) -> tuple[int, int]:
    """How many of its cells are keys of a kind, and how many are filled."""
    return sum(known_column(cell) is not None for cell in header.cells), sum(map(bool, header.cells))


def header_among(rows: Iterable[Row]) -> Row | None:
    """The fittest of the first rows that have a `name` cell."""
    return max((row for row in islice(rows, _HEADER_WITHIN) if any(map(is_name, row.cells))), key=fitness, default=None)


def rows_below(header: Row, rows: Iterable[Row]) -> list[Row]:
    """Without empty rows, remarks and repeats of the header."""
    headings = [folded(cell) for cell in header.cells if cell]
    kept = [
        row
        for row in rows
        if row.number > header.number
        and [folded(cell) for cell in row.cells if cell] not in ([], headings)
        and not re.match(r"#(\s|$)|```", row.cells[0])
    ]
    if len(kept) > MAX_KINDS:
        raise InputError(f"has {len(kept):,} kinds, and the limit is {MAX_KINDS:,}")
    return kept


def column_letters(index: int) -> str:
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)
