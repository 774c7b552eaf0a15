"""Numbers as spreadsheets show them, in any country."""

import re
from collections.abc import Iterable

from warherd._schema.errors import InputError

# Full-width forms, the minus sign, and the dash that stands in for it. NFKC would also make 10 squared into 102.
_TO_ASCII = {code + 0xFEE0: code for code in range(0x21, 0x7F)} | dict.fromkeys((0x2212, 0x2013), ord("-"))
_GAPS = re.compile("(?<=\\d)[ '\u2019_](?=\\d{3}(?!\\d))")
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_SPELLINGS = {
    mark: re.compile(rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{other}]\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:e[+-]?\d+)?")
    for mark, other in (".,", ",.")
}


def _bare(text: str) -> str:
    return _GAPS.sub("", text.translate(_TO_ASCII).lower())


def _marks_that_fit(text: str) -> list[str]:
    return [mark for mark, spelling in _SPELLINGS.items() if len(text) < 64 and spelling.fullmatch(text)]


def decimal_marks(numbers: Iterable[str]) -> set[str]:
    """The decimal marks shown by those numbers that can be read in only one way."""
    fits = (_marks_that_fit(_bare(number)) for number in numbers)
    return {marks[0] for marks in fits if len(marks) == 1}


def has_sign(text: str) -> bool:
    return _bare(text).startswith(("+", "-"))


def read_number(text: str, sheet_marks: set[str]) -> float:
    """Where a number has two readings, as 1,200 has, the rest of the sheet decides."""
    bare = _bare(text)
    marks = _marks_that_fit(bare)
    if not marks:
        raise InputError(f"{text[:40]!r} is not a number")
    if _EITHER.fullmatch(bare):
        if len(sheet_marks) != 1:
            whole = re.sub("[.,]", "", bare)
            raise InputError(
                f"{text!r} could be {whole} or {float(bare.replace(',', '.')):g}; write {whole} or {text}0 to say which"
            )
        marks = list(sheet_marks)
    return float(bare.replace("," if marks[0] == "." else ".", "").replace(",", "."))
