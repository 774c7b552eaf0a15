"""What calamine does not tell of a workbook's cells. It gives 20% as 0.2, and #DIV/0! as an empty cell."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

from warherd._scenario.sheet_rows import column_letters
from warherd._schema.errors import InputError

Cell = tuple[int, int]  # row and column, from 0
MOST_CELLS = 1 << 22  # with the empty ones between, for which calamine also takes memory
_BUILT_IN_PERCENTS = {"9", "10", "67", "68"}
_LITERALS = re.compile(r'"[^"]*"|[\\_*].|\[[^]]*\]')  # of a number format
_UNCOMPUTED = "holds a formula that was never worked out; open the file in a spreadsheet and save it"


@dataclass
class Markup:
    sheet: str
    percents: set[Cell] = field(default_factory=set)
    falses: set[Cell] = field(default_factory=set)
    faults: dict[Cell, str] = field(default_factory=dict)
    merged: list[tuple[Cell, Cell]] = field(default_factory=list)  # first and last
    last: Cell = (0, 0)

    @property
    def cells(self) -> int:
        return (self.last[0] + 1) * (self.last[1] + 1)

    def reach(self, row: int, column: int) -> None:
        self.last = max(self.last[0], row), max(self.last[1], column)
        if self.cells > MOST_CELLS:
            raise InputError(
                f"sheet {self.sheet!r}: it reaches cell {column_letters(column)}{row + 1}, and so spans more than the "
                f"limit of {MOST_CELLS:,} cells"
            )


def markup_of(archive: ZipFile) -> dict[str, Markup]:
    """By the sheet's name."""
    sheets = _ods_sheets(archive) if "content.xml" in archive.namelist() else _xlsx_sheets(archive)
    markups: dict[str, Markup] = {}
    cells = 0
    for markup in sheets:
        markups[markup.sheet] = markup
        if (cells := cells + markup.cells) > MOST_CELLS:
            raise InputError(f"its sheets span more than the limit of {MOST_CELLS:,} cells; save the one sheet as CSV")
    return markups


def _attributes(element: Element) -> dict[str, str]:
    """Without their namespaces. Of two that then have one name the later is kept, which is LibreOffice's finer one."""
    return {name.rpartition("}")[2]: value for name, value in element.attrib.items()}


def _xlsx_sheets(archive: ZipFile) -> Iterator[Markup]:
    members = {name.replace("\\", "/").lower(): name for name in archive.namelist()}

    def part(name: str) -> Element:
        return fromstring(archive.read(members["xl/" + name.lower().removeprefix("/").removeprefix("xl/")]))

    book = part("workbook.xml")
    targets = {link.attrib["Id"]: link.attrib["Target"] for link in part("_rels/workbook.xml.rels")}
    percents = _percent_styles(part("styles.xml")) if "xl/styles.xml" in members else set()
    # A program that works out no formulas stores 0 for them, and asks the spreadsheet to do it.
    is_stale = any(each.get("fullCalcOnLoad") in ("1", "true") for each in book.iterfind("{*}calcPr"))
    for sheet in map(_attributes, book.iterfind("{*}sheets/{*}sheet")):
        markup, page = Markup(sheet["name"]), part(targets[sheet["id"]])
        for place, cell in _xlsx_cells(page):
            value, is_formula = cell.findtext("{*}v"), cell.find("{*}f") is not None
            markup.reach(*place)
            if cell.get("t") == "e":
                markup.faults[place] = f"holds the error {value}"
            elif is_formula and cell.get("t", "n") == "n" and (not value or (is_stale and value == "0")):
                markup.faults[place] = _UNCOMPUTED
            elif cell.get("s", "0") in percents:
                markup.percents.add(place)
        for merge in page.iterfind("{*}mergeCells/{*}mergeCell"):
            corners = merge.attrib["ref"].split(":")
            markup.merged.append((_place(corners[0]), _place(corners[-1])))
        yield markup


def _percent_styles(styles: Element) -> set[str]:
    codes = {each.get("numFmtId"): each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/{*}numFmt")}
    formats = (_BUILT_IN_PERCENTS - set(codes)) | {key for key, code in codes.items() if "%" in _LITERALS.sub("", code)}
    return {str(n) for n, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")) if style.get("numFmtId") in formats}


def _xlsx_cells(page: Element) -> Iterator[tuple[Cell, Element]]:
    """Those that hold something. A row or a cell that does not say where it is follows the last."""
    row = -1
    for line in page.iterfind("{*}sheetData/{*}row"):
        row, column = int(line.get("r", row + 2)) - 1, -1
        for cell in line.iterfind("{*}c"):
            row, column = _place(cell.attrib["r"]) if "r" in cell.attrib else (row, column + 1)
            if len(cell):
                yield (row, column), cell


def _place(reference: str) -> Cell:
    letters, digits = re.findall(r"([A-Z]{1,3})\$?(\d{1,9})", reference.upper())[0]
    return int(digits) - 1, sum((ord(letter) - 64) * 26**n for n, letter in enumerate(reversed(letters))) - 1


def _ods_sheets(archive: ZipFile) -> Iterator[Markup]:
    for table in fromstring(archive.read("content.xml")).iterfind("{*}body/{*}spreadsheet/{*}table"):
        markup, row = Markup(_attributes(table)["name"]), 0
        for line in table.iterfind(".//{*}table-row"):
            rows, column = range(row, row + int(_attributes(line).get("number-rows-repeated", 1))), 0
            for cell in line:
                columns = range(column, column + int(_attributes(cell).get("number-columns-repeated", 1)))
                _note_ods_cell(markup, cell, rows, columns)
                column = columns.stop
            row = rows.stop
        yield markup


def _note_ods_cell(markup: Markup, cell: Element, rows: range, columns: range) -> None:
    said, shown = _attributes(cell), cell.findtext("{*}p")
    kind = said.get("value-type")
    if kind is None and "formula" not in said:
        return
    markup.reach(rows[-1], columns[-1])
    places = itertools.product(rows, columns)
    if kind == "percentage":
        markup.percents.update(places)
    elif said.get("formula") == "of:=FALSE()":  # LibreOffice may keep it as the number 0
        markup.falses.update(places)
    elif kind == "error":
        markup.faults |= dict.fromkeys(places, f"holds the error {shown}")
    elif kind is None and shown is None:
        markup.faults |= dict.fromkeys(places, _UNCOMPUTED)
    down, across = (int(said.get(f"number-{way}-spanned", 1)) - 1 for way in ("rows", "columns"))
    if down or across:
        markup.merged.append(((rows[0], columns[0]), (rows[0] + down, columns[0] + across)))
