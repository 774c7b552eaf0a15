"""A stat sheet saved as text, with any of the usual delimiters."""

import csv
import io
from collections.abc import Iterator
from itertools import islice

from warherd._scenario.sheet_rows import (
    MAX_ROWS,
    Row,
    Sheet,
    check_length,
    column_letters,
    fitness,
    header_among,
    rows_below,
    tidy_cells,
    without_invisibles,
)
from warherd._scenario.text import decode_text
from warherd._schema.errors import InputError

_DELIMITERS = ",;\t|"
_END = "end of the sheet"


def sheet_in_text(content: bytes) -> Sheet:
    text = without_invisibles(decode_text(content))
    if not text.strip():
        raise InputError("is empty")
    try:
        headers = {each: header for each in _DELIMITERS if (header := header_among(_split(text, each)))}
        if not headers:
            raise InputError(
                "has no header row with a `name` column; cells may be parted by commas, semicolons or tabs"
            )
        delimiter = max(headers, key=lambda each: fitness(headers[each]))
        rows = rows_below(headers[delimiter], _all_rows(text, delimiter))
    except csv.Error as error:
        raise InputError(f"is not a table: {error}; is a quotation mark left open?") from None
    _check_widths(headers[delimiter], rows, delimiter)
    return Sheet(headers[delimiter], rows, has_commas_between=delimiter == ",")


def _split(text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    return (Row(number, tidy_cells(number, cells)) for number, cells in enumerate(reader, 1))


def _all_rows(text: str, delimiter: str) -> list[Row]:
    *rows, last = islice(_split(f"{text}\n{_END}", delimiter), MAX_ROWS + 2)
    check_length(len(rows))
    if last.cells != [_END]:
        where = f"row {last.number}, column {column_letters(len(last.cells) - 1)}"
        raise InputError(f"{where}: a quotation mark is never closed")
    return rows


def _check_widths(header: Row, rows: list[Row], delimiter: str) -> None:
    widths = {len(row.cells) for row in rows}
    for row in rows:
        extra = row.cells[len(header.cells) :]
        # A bare decimal comma pushes a row's cells along, and the one that falls off the end may be empty.
        if any(extra) or (extra and delimiter == "," and len(widths) > 1):
            hint = '; a decimal comma needs quotes, as in "1,5"' if delimiter == "," else ""
            where = f"row {row.number}, column {column_letters(len(header.cells))}"
            raise InputError(f"{where}: the row has {len(row.cells)} cells, and the header {len(header.cells)}{hint}")
