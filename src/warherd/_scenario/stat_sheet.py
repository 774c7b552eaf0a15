"""Kinds from a stat sheet, as spreadsheets really save them."""

import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

from warherd._scenario.checking import blaming, folded
from warherd._scenario.sheet_columns import NAME, Column, column_named, is_name, is_remark, known_column, with_unit
from warherd._scenario.sheet_numbers import decimal_marks, has_sign
from warherd._scenario.sheet_rows import Row, Sheet, column_letters
from warherd._scenario.sheet_tables import Draft, tables_of
from warherd._scenario.sheet_text import sheet_in_text
from warherd._schema import limits
from warherd._schema.errors import BattleWarning, InputError
from warherd._support.files import read_input

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_TOTALS = ("total", "totals", "sum", "grand total", "average")
_SUMMARIES = (*_TOTALS, "subtotal", "mean", "median", "min", "minimum", "max", "maximum")
_SHARES = ("lifesteal",)  # which may pass 1, but are seldom meant to


def read_stat_sheet(path: Path, built_in: Collection[str]) -> dict[str, dict[str, Any]]:
    """Each kind's table by name, in the TOML's shape."""
    content = read_input(path, "stat sheet", limits.MAX_SCENARIO_BYTES)
    with blaming(str(path)):
        if content.startswith(_OLD_OFFICE):
            raise InputError("is an .xls workbook, or has a password; save it as .xlsx, .ods or CSV, with no password")
        if not content.startswith(_ZIP):
            return _kinds_in(sheet_in_text(content), path, built_in)
        from warherd._scenario.workbook import sheet_in_workbook

        sheet = sheet_in_workbook(content, str(path))
        with blaming(f"sheet {sheet.name!r}"):
            return _kinds_in(sheet, path, built_in)


def _kinds_in(sheet: Sheet, path: Path, built_in: Collection[str]) -> dict[str, dict[str, Any]]:
    name_index = next(index for index, heading in enumerate(sheet.header.cells) if is_name(heading))
    sheet = _with_units_in_header(sheet, name_index)
    header, rows = sheet.header, sheet.rows
    if rows and _is_total(rows[-1], name_index):
        rows = rows[:-1]
    columns = _columns(header, rows)
    marks = decimal_marks(
        column.number_and_unit(cell)[0]
        for row in sheet.rows
        for index, column, cell in _filled(row, columns)
        if column.numeric and index not in row.exact
    )
    drafts: dict[str, Draft] = {}
    named_in: dict[str, int] = {}
    for row in rows:
        name = row.at(name_index)
        if not name and not any(_filled(row, columns)):
            continue
        with _at(row, name_index, header):
            if not name:
                raise InputError("is empty, and each row below the header must name a kind")
            if len(name) > limits.MAX_NAME_LENGTH or "\n" in name:
                raise InputError(f"a name is one line of at most {limits.MAX_NAME_LENGTH} characters")
            if folded(name) in named_in:
                raise InputError(f"{name!r} is already in row {named_in[folded(name)]}")
        named_in[folded(name)] = row.number
        drafts[name] = _draft(row, sheet, columns, marks)
    if not drafts:
        raise InputError(f"has no kinds below its header in row {header.number}")
    kinds, doubts = tables_of(drafts, built_in)
    of_numbers = *_doubts_of_percents(columns, rows, drafts), *_doubts_of_multipliers(columns, rows, drafts)
    for doubt in (*_doubts_of_rows(drafts, named_in), *of_numbers, *doubts):
        warnings.warn(f"{path}: {doubt}", BattleWarning, stacklevel=1)
    return kinds


def _doubts_of_rows(drafts: dict[str, Draft], named_in: dict[str, int]) -> Iterator[str]:
    """A section's title or a footnote reads as a kind with nothing but a name."""
    filled = {name for name, draft in drafts.items() if draft.values or draft.fillers}
    strays = [name for name in drafts if (filled and name not in filled) or folded(name).rstrip(":") in _SUMMARIES]
    if strays:
        listed = ", ".join(f"{name[:40]!r} (row {named_in[folded(name)]})" for name in strays[:6])
        yield f"these are read as kinds, but look like titles or totals: {listed}; start a row with '# ' to skip it"


def _doubts_of_percents(columns: dict[int, Column], rows: list[Row], drafts: dict[str, Draft]) -> Iterator[str]:
    """Programs that convert a workbook write 20% as 0.2, and people write it as 20."""
    for index, column in columns.items():
        if "%" not in column.units.spellings or column.unit or any("%" in row.at(index) for row in rows):
            continue
        key, most = column.key, max(abs(draft.values.get(column.path, 0)) for draft in drafts.values())
        if not column.units.fraction and 0 < most < 1:
            yield (
                f"{key} is in percent, and none is above {most:g}; if that means {100 * most:g}%, "
                f"multiply the column by 100, or else head it '{key} (%)'"
            )
        elif key in _SHARES and most > 1:
            yield f"{key} is a share, so {most:g} is {100 * most:g}%; if it means {most:g}%, head it '{key} (%)'"


def _doubts_of_multipliers(columns: dict[int, Column], rows: list[Row], drafts: dict[str, Draft]) -> Iterator[str]:
    """Many games add their bonuses, and write 0 for none."""
    for index, column in columns.items():
        if not column.units.multiplies:
            continue
        cells = (column.number_and_unit(row.at(index)) for row in rows if not column.is_blank(row.at(index)))
        if signed := next((number for number, unit in cells if has_sign(number) and not unit), None):
            yield f"{column.key} multiplies damage, so {signed} means {signed[1:]} times; x2 or +100% doubles it"
        elif zero := next((name for name, draft in drafts.items() if draft.values.get(column.path) == 0), None):
            yield f"{column.key} multiplies damage, so the 0 of {zero[:40]!r} means none at all; for no change, write 1"


def _with_units_in_header(sheet: Sheet, name_index: int) -> Sheet:
    """Some give them in a row of their own, which has no name, and words where numbers belong."""
    if not sheet.rows or sheet.rows[0].at(name_index):
        return sheet
    pairs = list(zip_longest(sheet.header.cells, sheet.rows[0].cells, fillvalue=""))
    columns = ((known_column(heading), cell) for heading, cell in pairs)
    units = [cell for column, cell in columns if column and column.numeric and not column.is_blank(cell)]
    if not units or any(letter.isdigit() for letter in "".join(units)):
        return sheet
    header = replace(sheet.header, cells=[with_unit(*pair) for pair in pairs])
    return replace(sheet, header=header, rows=sheet.rows[1:])


def _is_total(row: Row, name_index: int) -> bool:
    return folded(row.at(name_index) or next(filter(None, row.cells))).rstrip(":") in _TOTALS


def _draft(row: Row, sheet: Sheet, columns: dict[int, Column], marks: set[str]) -> Draft:
    draft = Draft()
    for index, column, cell in _filled(row, columns):
        # Where commas part the cells, a point is a decimal point unless the sheet shows otherwise.
        by_default = {"."} if sheet.has_commas_between and "," not in cell else set()
        with _at(row, index, sheet.header):
            draft.add(column, column.read(cell, {"."} if index in row.exact else marks or by_default))
    with blaming(f"row {row.number}"):
        draft.check_items()
    return draft


def _filled(row: Row, columns: dict[int, Column]) -> Iterator[tuple[int, Column, str]]:
    for index, cell in enumerate(row.cells):
        if index in columns and columns[index].path != NAME and not columns[index].is_blank(cell):
            yield index, columns[index], cell


def _columns(header: Row, rows: list[Row]) -> dict[int, Column]:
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
            key = folded(columns[index].key)
            if key in taken:
                raise InputError(f"{key} is already in column {column_letters(taken[key])}")
        taken[key] = index
    return columns


def _counts_rows(rows: list[Row]) -> bool:
    """Data frames are often saved with their row numbers."""
    return any(all(row.cells[0] == str(n) for n, row in enumerate(rows, first)) for first in (0, 1))


@contextmanager
def _at(row: Row, index: int, header: Row) -> Iterator[None]:
    """For reading one cell."""
    try:
        if index in row.faults:
            raise InputError(row.faults[index])
        yield
    except InputError as error:
        heading = f" ({header.cells[index][:40]})" if header.cells[index] else ""
        raise InputError(f"row {row.number}, column {column_letters(index)}{heading}: {error}") from None
