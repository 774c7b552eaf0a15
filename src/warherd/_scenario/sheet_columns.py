"""The columns of a stat sheet: which key a heading names, and what its cells may hold."""

import functools
import re
import typing
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any, Literal

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from warherd._scenario.checking import checked, folded, table_within
from warherd._scenario.sheet_numbers import has_sign, read_number
from warherd._scenario.spec import KindSpec
from warherd._scenario.values import Units
from warherd._schema.errors import InputError, did_you_mean

KeyPath = tuple[str | int, ...]  # with a number, from 1, for an item of a list

NAME = ("name",)
_REMARKS = ("note", "notes", "comment", "comments", "description", "remarks")
_NO_VALUE = ("", "-", "--", "\u2013", "\u2014", "n/a", "na", "none", "null")
# Spreadsheets save TRUE and FALSE in their own language.
_FALSE = ("false", "no", "falsch", "faux", "falso", "onwaar", "falskt", "fa\u0142sz", "\u043b\u043e\u0436\u044c")
_TRUE = ("true", "yes", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "sant", "prawda")
_TICKED = (*_TRUE, "\u0438\u0441\u0442\u0438\u043d\u0430", "y", "on", "1", "x", "\u2713", "\u2714", "\u2611", "\u2705")
_UNTICKED = (*_FALSE, "n", "off", "0", "\u2610")
_BRACKETS = str.maketrans("\uff08\uff09\uff3b\uff3d\uff05", "()[]%")  # full-width
_NO_UNITS = Units(())


class Form(Enum):
    """What a column's cells hold."""

    NUMBER = auto()
    TEXT = auto()
    FLAG = auto()
    WORDS = auto()
    TABLE = auto()  # only FALSE, since its keys have columns of their own


@dataclass(frozen=True)
class Column:
    path: KeyPath
    form: Form
    units: Units = _NO_UNITS
    unit: str = ""  # given in the heading
    spec: type[BaseModel] = KindSpec  # of the innermost table
    depth: int = 0  # of that table in the path
    removed: bool | tuple[()] | None = None  # the value that FALSE stands for, if it may take the key away
    optional: KeyPath = ()  # the nearest table above that a kind may lack, if 0 or FALSE here does not ask for it

    @property
    def key(self) -> str:
        return ".".join(map(str, self.path))

    @property
    def numeric(self) -> bool:
        return self.form is Form.NUMBER

    def is_blank(self, cell: str) -> bool:
        return cell.casefold() in _NO_VALUE and (self.path, cell.casefold()) != (("model", "marking"), "none")

    def number_and_unit(self, cell: str) -> tuple[str, str]:
        for unit in sorted(self.units.spellings, key=len, reverse=True):
            if cell.lower().endswith(unit) and len(cell) > len(unit):
                return cell[: -len(unit)].strip(), unit
            if cell.lower().startswith(unit) and (not unit.isalpha() or (self.units.multiplies and cell[1:])):
                return cell[len(unit) :].strip(), unit
        return cell, self.unit

    def read(self, cell: str, decimal_marks: set[str]) -> Any:
        if self.removed is not None and cell.casefold() in (_UNTICKED if self.form is Form.TABLE else _FALSE):
            return False if self.removed is False else []
        value = table = self._value(cell, decimal_marks)
        for key in reversed(self.path[self.depth :]):
            table = {key: table}
        # Another column, or a base, gives the keys that are required.
        required = {key: "inherited" for key, field in self.spec.model_fields.items() if field.is_required()}
        checked(self.spec, required | table, self.path[: self.depth])
        return value

    def _value(self, cell: str, decimal_marks: set[str]) -> Any:
        match self.form:
            case Form.NUMBER:
                number, unit = self.number_and_unit(cell)
                value = read_number(number, decimal_marks)
                if unit == "%" and self.units.fraction:
                    whole = 100 * (self.units.multiplies and has_sign(number))
                    value = float(f"{(whole + value) / 100:.15g}")
                return int(value) if value.is_integer() and abs(value) < 1e15 else value
            case Form.FLAG:
                word = re.sub(r"[.,]0+$|\ufe0f", "", cell.casefold())
                if word not in (*_TICKED, *_UNTICKED):
                    raise InputError(f"{cell[:40]!r} is neither TRUE nor FALSE; yes, 1 or x, and no or 0, will also do")
                return word in _TICKED
            case Form.WORDS:
                # The name of a file or a clip may hold a comma.
                marks = ";" if self.path[0] in ("model", "sounds") else "[;,\n]"
                parts = [part.strip() for part in re.split(marks, cell)]
                numbered = "clips" in self.path
                return [int(part) if numbered and re.fullmatch("[0-9]{1,9}", part) else part for part in parts if part]
            case Form.TABLE:
                inner = next(each for each in _columns().values() if each.key.startswith(f"{self.key}."))
                raise InputError(f"may only be FALSE or empty; its keys are given in columns such as {inner.key}")
        return cell


def with_unit(heading: str, unit: str) -> str:
    """As it would be, had it given the unit that stands below it."""
    return heading if unit.casefold() in _NO_VALUE or is_remark(heading) else f"{heading} ({unit.strip('()[] ')})"


def is_remark(heading: str) -> bool:
    return heading.startswith("#") or _letters(heading) in _REMARKS


def is_name(heading: str) -> bool:
    return _letters(heading) == "name"


def known_column(heading: str) -> Column | None:
    for key, column in _open_columns().items():
        if named := re.fullmatch(rf"{key}\s*[._: -]\s*(?:(?:vs\.?|versus|against)[\s_]+)?(.+)", heading, re.IGNORECASE):
            return replace(column, path=(key, folded(named[1].strip('"'))))
    return _columns().get(_letters(heading))


def column_named(heading: str) -> Column:
    """A heading may give its unit, as `Speed (m/s)` does, but only the one that the key is in."""
    parts = re.fullmatch(r"([^(\[%]+)(?:[(\[]([^)\]]*)[)\]]|(%))", heading.translate(_BRACKETS))
    key, unit = (parts[1].strip(), (parts[2] or parts[3] or "").strip().lower()) if parts else (heading, "")
    column = known_column(key)
    if column is None:
        raise InputError(f"a kind has no such key; {_hint_for(key)} (a heading that starts with # is skipped)")
    if unit and unit not in column.units.spellings:
        wanted = f"is in {column.units.spellings[0]}" if column.units.spellings else "has no unit"
        raise InputError(f"{column.key} {wanted}, not {unit!r}")
    return replace(column, unit=unit)


def _hint_for(heading: str) -> str:
    if typed := re.fullmatch(r"(\w+)[\s._:-]+armou?r", heading.casefold()):
        return f"did you mean 'block.{typed[1]}', in points, or 'resist.{typed[1]}', in percent?"
    for key in _open_columns():
        if found := re.fullmatch(rf"(.*?)[\s._:-]*{key}[a-z]*[\s._:-]*(.*)", heading.casefold()):
            name = found[1] or found[2]
            return f"did you mean '{key}.{name}'?" if name else f"say against what, as in '{key}.NAME'"
    columns = list(_columns().values())
    tails = ((each, _letters("".join(map(str, each.path[1:])))) for each in columns)
    if inner := [each.key for each, tail in tails if tail == _letters(heading)]:
        return f"did you mean {max(inner, key=lambda key: key.startswith('ranged.'))!r}?"
    return did_you_mean(heading, [*(each.key for each in columns), *(f"{key}.NAME" for key in _open_columns())])


def _letters(heading: str) -> str:
    return re.sub(r"[\s._:-]", "", heading.casefold()).replace("armour", "armor")


@functools.cache
def _open_columns() -> dict[str, Column]:
    """The keys under which any name may follow, as in `resist.fire`."""
    return {
        key: Column((key,), Form.NUMBER, _units_of(field.annotation))
        for key, field in KindSpec.model_fields.items()
        if typing.get_origin(field.annotation) is dict
    }


@functools.cache
def _columns() -> dict[str, Column]:
    columns = {_letters(each.key): each for each in (Column(NAME, Form.TEXT), *_columns_of(KindSpec, (), ()))}
    columns["model"] = columns["modelfile"]
    for each in list(columns.values()):
        if len(each.path) > 2 and isinstance(number := each.path[1], int):  # as in "Trait 1 effect" and "Trait effect"
            head, tail = str(each.path[0]), "".join(map(str, each.path[2:]))
            numbers = (number, "") if number == 1 else (number,)
            columns |= {_letters(f"{word}{n}{tail}"): each for word in (head, head.removesuffix("s")) for n in numbers}
    return columns


def _columns_of(spec: type[BaseModel], above: KeyPath, optional: KeyPath) -> Iterator[Column]:
    for key, field in spec.model_fields.items():
        if typing.get_origin(field.annotation) is dict:
            continue
        path, inner, form = (*above, key), table_within(field.annotation), _form_of(field.annotation)
        removed = False if _takes_false(field) else () if field.default == [] and not above else None
        # A splash or an aura with no radius is none.
        means_none = removed is False or field.default == 0 or key == "radius"
        column = Column(path, form, _NO_UNITS, "", spec, len(above), removed, optional if means_none else ())
        if inner is None:
            yield replace(column, units=_units_of(field.rebuild_annotation()))
            continue
        if removed is not None:
            yield replace(column, form=Form.TABLE)
        if form is Form.WORDS:
            most = next(each.max_length for each in field.metadata if hasattr(each, "max_length"))
            for number in range(1, most + 1):
                yield from _columns_of(inner, (*path, number), optional)
        else:
            yield from _columns_of(inner, path, path if removed is False else optional)


def _takes_false(field: FieldInfo) -> bool:
    inputs = (getattr(each, "json_schema_input_type", None) for each in field.metadata)
    return any(Literal[False] in typing.get_args(each) for each in inputs)


def _form_of(annotation: Any) -> Form:
    if typing.get_origin(annotation) is list:
        return Form.WORDS
    if annotation in (int, float, bool):
        return Form.FLAG if annotation is bool else Form.NUMBER
    return next((form for form in map(_form_of, typing.get_args(annotation)) if form is not Form.TEXT), Form.TEXT)


def _units_of(annotation: Any) -> Units:
    if isinstance(annotation, Units):
        return annotation
    return next((units for units in map(_units_of, typing.get_args(annotation)) if units.spellings), _NO_UNITS)
