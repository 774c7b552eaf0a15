"""Workbooks with the markup that Excel and LibreOffice write. A sheet is a list of rows of cells."""

import datetime
import io
import itertools
import zipfile
from dataclasses import dataclass
from xml.sax.saxutils import escape, quoteattr

from warherd._scenario.sheet_rows import column_letters


@dataclass(frozen=True)
class Cell:
    value: object = None
    shown_as: str = "General"
    formula: bool = False
    error: bool = False
    down: int = 1  # rows merged
    across: int = 1


def _cell(given):
    return given if isinstance(given, Cell) else Cell(given)


def _zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return file.getvalue()


_MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
_LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_FORMATS = {"General": 0, "0%": 9, "date": 14, "0.0%": 164, '0"%"': 165}


def _xlsx_cell(place, cell):
    value, style, kind = cell.value, cell.shown_as, "e" if cell.error else "n"
    if isinstance(value, datetime.date):
        value, style = (value - datetime.date(1899, 12, 30)).days, "date"
    body = "<f>A1</f>" * cell.formula + ("" if value is None else f"<v>{value}</v>")
    if isinstance(value, bool):
        kind, body = "b", f"<v>{value:d}</v>"
    elif isinstance(value, str) and not cell.error:
        kind, body = "inlineStr", f'<is><t xml:space="preserve">{escape(value)}</t></is>'
    return f'<c r="{place}" s="{list(_FORMATS).index(style)}" t="{kind}">{body}</c>' if body else ""


def xlsx(sheets, hidden=(), stale=False):
    members, listed, links = {}, "", ""
    for number, (name, rows) in enumerate(sheets.items()):
        data, merges = "", ""
        for y, row in enumerate(rows, 1):
            cells = {x: _cell(given) for x, given in enumerate(row) if given is not None}
            line = "".join(_xlsx_cell(f"{column_letters(x)}{y}", cell) for x, cell in cells.items())
            data += f'<row r="{y}">{line}</row>' if line else ""
            for x, cell in ((x, cell) for x, cell in cells.items() if cell.down * cell.across > 1):
                last = f"{column_letters(x + cell.across - 1)}{y + cell.down - 1}"
                merges += f'<mergeCell ref="{column_letters(x)}{y}:{last}"/>'
        part = f"worksheets/sheet{len(sheets) - number}.xml"  # as after the tabs have been dragged about
        merges = merges and f"<mergeCells>{merges}</mergeCells>"
        members[f"xl/{part}"] = f"<worksheet {_MAIN}><sheetData>{data}</sheetData>{merges}</worksheet>"
        state = "hidden" if name in hidden else "visible"
        listed += f'<sheet name={quoteattr(name)} sheetId="{number + 1}" state="{state}" r:id="r{number}"/>'
        links += f'<Relationship Id="r{number}" Type="{_LINKS}/worksheet" Target="{part}"/>'
    own = "".join(f'<numFmt numFmtId="{n}" formatCode={quoteattr(code)}/>' for code, n in _FORMATS.items() if n > 163)
    styles = "".join(f'<xf numFmtId="{n}"/>' for n in _FORMATS.values())
    calculation = f'<calcPr fullCalcOnLoad="{int(stale)}"/>'
    root = f'<Relationship Id="r" Type="{_LINKS}/officeDocument" Target="xl/workbook.xml"/>'
    members["_rels/.rels"] = f"<Relationships>{root}</Relationships>"
    members["xl/workbook.xml"] = (
        f'<workbook {_MAIN} xmlns:r="{_LINKS}"><sheets>{listed}</sheets>{calculation}</workbook>'
    )
    members["xl/_rels/workbook.xml.rels"] = f"<Relationships>{links}</Relationships>"
    members["xl/styles.xml"] = f"<styleSheet {_MAIN}><numFmts>{own}</numFmts><cellXfs>{styles}</cellXfs></styleSheet>"
    return _zipped(members)


def _ods_cell(cell, times):
    said, value = 'table:formula="of:=A1" ' * cell.formula, cell.value
    if cell.error:
        said += 'office:value-type="string" office:string-value="" calcext:value-type="error"'
    elif isinstance(value, datetime.date):
        said += f'office:value-type="date" office:date-value="{value}"'
    elif value is False:
        said += 'table:formula="of:=FALSE()" office:value-type="float" office:value="0"'
    elif value is True:
        said += 'office:value-type="boolean" office:boolean-value="true"'
    elif isinstance(value, str):
        said += 'office:value-type="string"'
    elif value is not None:
        said += f'office:value-type="{"percentage" if cell.shown_as.endswith("%") else "float"}" office:value="{value}"'
    said += f' table:number-rows-spanned="{cell.down}" table:number-columns-spanned="{cell.across}"'
    text = "" if value is None else f"<text:p>{escape(str(value))}</text:p>"
    return f'<table:table-cell table:number-columns-repeated="{times}" {said}>{text}</table:table-cell>'


def _runs(items):
    runs = (list(run) for _, run in itertools.groupby(items, repr))  # False is not 0
    return ((run[0], len(run)) for run in runs)


def ods(sheets, hidden=()):
    tables = ""
    for name, rows in sheets.items():
        tables += f'<table:table table:name={quoteattr(name)} table:style-name="{"off" if name in hidden else "on"}">'
        for row, times in [*_runs(rows), ([], 1_048_576 - len(rows))]:
            runs = [*_runs(row), (None, 16_384 - len(row))]
            cells = "".join(_ods_cell(_cell(given), count) for given, count in runs if count)
            tables += f'<table:table-row table:number-rows-repeated="{times}">{cells}</table:table-row>'
        tables += "</table:table>"
    styles = "".join(
        f'<style:style style:name="{name}" style:family="table"><style:table-properties table:display="{shown}"/>'
        "</style:style>"
        for name, shown in (("on", "true"), ("off", "false"))
    )
    spaces = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("office", "table", "text", "style", "calcext"))
    return _zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {spaces}><office:automatic-styles>{styles}"
            f"</office:automatic-styles><office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
            "</office:document-content>",
        }
    )
