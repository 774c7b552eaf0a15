"""A stat sheet in an .xlsx or .ods workbook."""

import datetime
import io
import warnings
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from warherd._scenario.sheet_rows import (
    MAX_COLUMNS,
    Row,
    Sheet,
    check_length,
    fitness,
    header_among,
    rows_below,
    tidy_cells,
    without_invisibles,
)
from warherd._scenario.workbook_markup import Markup, markup_of
from warherd._schema.errors import BattleWarning, InputError

MOST_EXPANDED_BYTES = 16 << 20
_DAMAGE = (CalamineError, BadZipFile, zlib.error, EOFError, LookupError, ValueError, SyntaxError, RuntimeError, OSError)
_WAY_OUT = "save it as .xlsx or .ods with no password, or save the sheet as CSV"


@dataclass(frozen=True)
class _Page:
    values: list[list[Any]]
    markup: Markup

    def rows(self, width: int | None = None) -> Iterator[Row]:
        """With a `width`, so that a sheet which is only being looked at may be wider than the limit."""
        for number, line in enumerate(self.values):
            cells, exact, faults = [], set(), {}
            for column, value in enumerate(line[:width]):
                if fault := self.markup.faults.get((number, column)) or _date_fault(value):
                    value, faults[column] = "?", fault
                elif (number, column) in self.markup.falses:
                    value = False
                elif isinstance(value, int | float) and not isinstance(value, bool):
                    # Spreadsheets keep 15 digits, and so show 0.1 + 0.2 as 0.3.
                    value = f"{value * 100:.15g}%" if (number, column) in self.markup.percents else f"{value:.15g}"
                    exact.add(column)
                cells.append(without_invisibles(str(value)))
            yield Row(number + 1, tidy_cells(number + 1, cells), frozenset(exact), faults)


def sheet_in_workbook(content: bytes, label: str) -> Sheet:
    """The visible sheet whose header has the most keys of a kind."""
    try:
        pages = list(_visible_pages(content))
    except _DAMAGE:
        raise InputError(f"is damaged, or is not an .xlsx or .ods workbook; {_WAY_OUT}") from None
    headed = [(header, page) for page in pages if (header := header_among(page.rows(MAX_COLUMNS)))]
    if not headed:
        names = ", ".join(repr(page.markup.sheet) for page in pages[:24])
        raise InputError(f"has no header row with a `name` column, in any of its visible sheets: {names}")
    header, page = max(headed, key=lambda each: fitness(each[0])[0])
    if others := [repr(other.markup.sheet) for top, other in headed if other is not page and fitness(top)[0] > 1]:
        message = f"the kinds are read from the sheet {page.markup.sheet!r}, and not from {', '.join(others)}"
        warnings.warn(f"{label}: {message}; hide any sheet that is not meant", BattleWarning, stacklevel=1)
    check_length(len(page.values))
    _spread_merged(page, header)
    return Sheet(header, rows_below(header, page.rows()), page.markup.sheet)


def _visible_pages(content: bytes) -> Iterator[_Page]:
    with ZipFile(io.BytesIO(content)) as archive:
        if sum(each.file_size for each in archive.infolist()) > MOST_EXPANDED_BYTES:
            raise InputError(f"it expands to more than {MOST_EXPANDED_BYTES >> 20} MiB; save the one sheet as CSV")
        markups = markup_of(archive)
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    for sheet in book.sheets_metadata:
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible:
            values, markup = book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False), markups[sheet.name]
            # A fault may lie beyond the last cell that calamine finds.
            values += [[] for _ in range(markup.last[0] + 1 - len(values))]
            yield _Page([line + [""] * (markup.last[1] + 1 - len(line)) for line in values], markup)


def _spread_merged(page: _Page, header: Row) -> None:
    """Cells merged across rows hold their value for each kind, and a number does across columns too."""
    values, markup = page.values, page.markup
    budget = len(values) * len(values[0])
    for (top, left), (bottom, right) in markup.merged:
        if not (header.number <= top < len(values) and left < len(values[top])):
            continue
        value = values[top][left]
        columns = range(left, min(right + 1, len(values[top])) if isinstance(value, int | float) else left + 1)
        for row in range(top, min(bottom + 1, len(values))):
            if (budget := budget - len(columns)) < 0:
                raise InputError(f"is damaged: its merged cells overlap; {_WAY_OUT}")
            values[row][columns.start : columns.stop] = [value] * len(columns)
            if (top, left) in markup.percents:
                markup.percents.update((row, column) for column in columns)


def _date_fault(value: object) -> str | None:
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return f"holds the date or time {value}; if the spreadsheet made that of a number, format the cell as a number"
    return None
