"""The columns of a stat sheet: which key a heading names, and what its cells may hold."""

import functools
import re
import typing
from dataclasses import dataclass, replace
from typing import Any

from pydantic import BaseModel

from warherd._scenario.checking import checked, folded, table_within
from warherd._scenario.sheet_numbers import read_number
from warherd._scenario.spec import KindSpec, Units
from warherd._schema.errors import InputError, did_you_mean

NAME = ("name",)
_MORALE, _RANGED = ("morale",), ("ranged",)  # `false` takes away what a base gives
_REMARKS = ("note", "notes", "comment", "comments", "description", "remarks")
_NO_VALUE = ("", "-", "--", "\u2013", "\u2014", "n/a", "na", "none", "null")
_BRACKETS = str.maketrans("\uff08\uff09\uff3b\uff3d\uff05", "()[]%")  # full-width
_NO_UNITS = Units(())


@dataclass(frozen=True)
class Column:
    path: tuple[str, ...]
    numeric: bool
    units: Units = _NO_UNITS
    unit: str = ""  # given in the heading

    def is_blank(self, cell: str) -> bool:
        return cell.casefold() in _NO_VALUE and (self.path, cell.casefold()) != (("model", "marking"), "none")

    def number_and_unit(self, cell: str) -> tuple[str, str]:
        for unit in sorted(self.units.spellings, key=len, reverse=True):
            if cell.lower().endswith(unit) and len(cell) > len(unit):
                return cell[: -len(unit)].strip(), unit
            if cell.startswith(unit) and not unit.isalpha():
                return cell[len(unit) :].strip(), unit
        return cell, self.unit

    def read(self, cell: str, decimal_marks: set[str]) -> Any:
        if self.path in (_MORALE, _RANGED) and cell.casefold() == "false":
            return False
        if self.path == _RANGED:
            raise InputError("may only be FALSE or empty; a weapon is given in columns such as ranged.range")
        value: Any = cell
        if self.numeric:
            number, unit = self.number_and_unit(cell)
            value = read_number(number, decimal_marks)
            if unit == "%" and self.units.fraction:
                value = float(f"{value / 100:.15g}")
            value = int(value) if value.is_integer() and abs(value) < 1e15 else value
        elif self.path[1:2] in (("hide",), ("clips",), ("animations",)):
            parts = [part.strip() for part in cell.split(";") if part.strip()]
            value = [
                int(part) if self.path[1] == "clips" and re.fullmatch("[0-9]{1,9}", part) else part for part in parts
            ]
        table = value
        for key in reversed(self.path):
            table = {key: table}
        if self.path[0] == "model":
            table["model"].setdefault("file", "inherited")
        checked(KindSpec, table)
        return value


def with_unit(heading: str, unit: str) -> str:
    """As it would be, had it given the unit that stands below it."""
    return heading if unit.casefold() in _NO_VALUE or is_remark(heading) else f"{heading} ({unit.strip('()[] ')})"


def is_remark(heading: str) -> bool:
    return heading.startswith("#") or _letters(heading) in _REMARKS


def is_name(heading: str) -> bool:
    return _letters(heading) == "name"


def known_column(heading: str) -> Column | None:
    if bonus := re.fullmatch(r"bonus\s*[._: -]\s*(.+)", heading, re.IGNORECASE):
        return Column(
            ("bonus", folded(bonus[1].strip('"'))), True, _units_of(KindSpec.model_fields["bonus"].annotation)
        )
    return _columns().get(_letters(heading))


def column_named(heading: str) -> Column:
    """A heading may give its unit, as `Speed (m/s)` does, but only the one that the key is in."""
    parts = re.fullmatch(r"([^(\[%]+)(?:[(\[]([^)\]]*)[)\]]|(%))", heading.translate(_BRACKETS))
    key, unit = (parts[1].strip(), (parts[2] or parts[3] or "").strip().lower()) if parts else (heading, "")
    column = known_column(key)
    if column is None:
        keys = [".".join(column.path) for column in _columns().values()]
        inner = known_column(f"ranged.{key}")
        hint = f"did you mean {'.'.join(inner.path)!r}?" if inner else did_you_mean(key, keys)
        raise InputError(f"a kind has no such key; {hint} (a heading that starts with # is skipped)")
    if unit and unit not in column.units.spellings:
        wanted = f"is in {column.units.spellings[0]}" if column.units.spellings else "has no unit"
        raise InputError(f"{'.'.join(column.path)} {wanted}, not {unit!r}")
    return replace(column, unit=unit)


def _letters(heading: str) -> str:
    return re.sub(r"[\s._:-]", "", heading.casefold()).replace("armour", "armor")


@functools.cache
def _columns() -> dict[str, Column]:
    columns = [Column(NAME, False), Column(_RANGED, False), *_columns_of(KindSpec, ())]
    return {_letters("".join(column.path)): column for column in columns} | {"model": Column(("model", "file"), False)}


def _columns_of(spec: type[BaseModel], above: tuple[str, ...]) -> list[Column]:
    columns = []
    for key, field in spec.model_fields.items():
        if inner := table_within(field.annotation):
            columns += _columns_of(inner, (*above, key))
        elif key != "bonus":
            columns.append(Column((*above, key), _is_number(field.annotation), _units_of(field.rebuild_annotation())))
    return columns


def _is_number(annotation: Any) -> bool:
    inner = () if typing.get_origin(annotation) is list else typing.get_args(annotation)
    return annotation in (int, float) or any(map(_is_number, inner))


def _units_of(annotation: Any) -> Units:
    if isinstance(annotation, Units):
        return annotation
    return next((units for units in map(_units_of, typing.get_args(annotation)) if units.spellings), _NO_UNITS)
