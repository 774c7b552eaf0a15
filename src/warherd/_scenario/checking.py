"""Checking a table against its spec, with one message that names the key and what is wrong."""

import datetime
import re
import typing
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import PurePath
from typing import Any, TypeVar

import numpy as np
from pydantic import BaseModel, ValidationError

from warherd._scenario.spec import FORMAT, AuraSpec, DeathSpec, ModelFileSpec, RaisesSpec, RangedSpec
from warherd._schema.errors import InputError, did_you_mean, shown
from warherd._schema.invisible import naming_invisibles
from warherd._schema.limits import MAX_CONDITION_DEPTH, MAX_NESTING

Spec = TypeVar("Spec", bound=BaseModel)
_TYPE_NAMES = {
    "int_type": "a whole number",
    "float_type": "a number",
    "finite_number": "a finite number",
    "string_type": "text in quotes",
    "string_unicode": "valid Unicode text",
    "either_type": "text in quotes or a whole number",
    "bool_type": "true or false",
    "list_type": "a list",
    "tuple_type": "a list",
    "dict_type": "a table",
    "model_type": "a table",
}
_TABLE_OR_OTHER = {spec.__name__: "a table or false" for spec in (RangedSpec, AuraSpec, DeathSpec, RaisesSpec)}
_TABLE_OR_OTHER[ModelFileSpec.__name__] = "text in quotes or a table"
_TEXT = frozenset([str])
_PLAIN_TYPES, _NUMPY_TYPES = {str, int, float, bool}, np.ndarray | np.generic
_BOUNDS = {"ge": "at least", "gt": "more than", "le": "at most", "lt": "less than"}


@contextmanager
def blaming(label: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        message = naming_invisibles(str(error))
        raise InputError(f"{label}: {message}" if label else message) from None


def folded(name: str) -> str:
    """Names match whatever their case, outer spaces and Unicode form."""
    return unicodedata.normalize("NFC", name.strip()).casefold()


def find_name(name: str, known: Iterable[str], what: str, key: str) -> str:
    known = list(known)
    for candidate in known:
        if folded(candidate) == folded(name):
            return candidate
    raise InputError(f"{key}: there is no {what} {name!r}; {did_you_mean(name, known)}")


def dotted(path: Iterable[object]) -> str:
    """A key as TOML and `--set` write it."""
    return ".".join(str(part) if re.fullmatch(r"[\w-]+", str(part)) else f'"{part}"' for part in path)


def too_deep(key: str) -> InputError:
    return InputError(f"{key}: `all` and `any` may be nested at most {MAX_CONDITION_DEPTH} deep")


def plain_data(value: Any, path: tuple[object, ...] = ()) -> Any:
    """A deep copy in TOML's own types, from whatever Python offered: tuples, NumPy values, paths, None for absent."""
    if len(path) > MAX_NESTING:
        if "when" in path:
            raise too_deep(dotted(path[: path.index("when") + 1]))
        raise InputError(f"{dotted(path[:3])}: tables and lists may be nested at most {MAX_NESTING} deep")
    if type(value) in _PLAIN_TYPES:
        return value
    # Every live order comes this way, so the commonest types are tried first.
    if type(value) is dict and len(path) < MAX_NESTING and _TEXT.issuperset(map(type, value)):
        return {
            key: item if type(item) in _PLAIN_TYPES else plain_data(item, (*path, key))
            for key, item in value.items()
            if item is not None
        }
    if type(value) is tuple and len(path) < MAX_NESTING and _PLAIN_TYPES.issuperset(map(type, value)):
        return list(value)
    if isinstance(value, _NUMPY_TYPES):
        value = value.tolist()
    if isinstance(value, Mapping):
        if odd := [key for key in value if not isinstance(key, str)]:
            raise InputError(f"keys must be text, and {odd[0]!r} is not")
        return {key: plain_data(item, (*path, key)) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return [plain_data(item, (*path, number)) for number, item in enumerate(value, 1)]
    return str(value) if isinstance(value, PurePath) else value


def checked(spec: type[Spec], data: Any, where: Sequence[object] = ()) -> Spec:
    try:
        return spec.model_validate(data)
    except ValidationError as failure:
        # A misspelt key also shows as a missing one; the misspelling is the cause.
        errors = sorted(failure.errors(), key=lambda e: (e["loc"] != ("format",), e["type"] != "extra_forbidden"))
        error: Any = errors[0]
        # A key that takes either of two types fails as each, under that type's name.
        if [each["loc"][-1:] for each in errors[:2]] == [("str",), ("int",)] and error["type"] == "string_type":
            error = error | {"type": "either_type", "loc": error["loc"][:-1]}
        key = dotted([*where, *_named_path(error["loc"], data)])
        raise InputError(f"{key}: {explain(error, spec)}".removeprefix(": ")) from None


def _named_path(location: Sequence[int | str], data: Any) -> list[object]:
    """The location with herds by name, and other list items counted from 1."""
    path: list[object] = []
    for part in location:
        if part == "[key]" or (isinstance(part, int) and isinstance(data, dict) and part not in data):
            break  # pydantic's own steps: to a key, or into the list that a lone value stands for
        if isinstance(part, int) and isinstance(data, list):
            data = data[part]
            name = data.get("name") if path == ["herds"] and isinstance(data, dict) else None
            path.append(name if isinstance(name, str) and name.strip() else part + 1)
        elif isinstance(data, dict):
            path.append(part)
            data = data.get(part)
    return path


def explain(error: Any, spec: type[BaseModel]) -> str:
    """One of pydantic's errors, in our own words."""
    kind, context, given = error["type"], error.get("ctx", {}), error["input"]
    value = _as_in_toml(given)
    if error["loc"] == ("format",) and kind == "less_than_equal":
        return f"this is format {value}, and this warherd reads up to {FORMAT}; upgrade warherd"
    if kind == "extra_forbidden":
        key, table = str(error["loc"][-1]), _table_at(spec, error["loc"][:-1])
        homes = (name for name, field in table.model_fields.items() if _holds_key(field.annotation, key))
        home = next(homes, None)
        return "unknown key; " + (f"did you mean '{home}.{key}'?" if home else did_you_mean(key, table.model_fields))
    if kind == "missing":
        return "is required"
    if kind == "literal_error":
        choices = re.findall(r"'([^']*)'", context["expected"]) or re.findall(r"\d+", context["expected"])
        return f"{value} is not known; {did_you_mean(given if isinstance(given, str) else '', choices)}"
    if kind == "too_long":
        return f"may hold at most {context['max_length']:,} items, not {context['actual_length']:,}"
    if kind == "too_short":
        return f"needs at least {context['min_length']}, not {context['actual_length']}"
    if kind == "string_too_long":
        return f"may be at most {context['max_length']:,} characters long, not {len(given):,}"
    if kind == "string_too_short":
        return "may not be empty"
    if kind == "invalid_key":
        return "a key must be text"
    if kind == "value_error":
        return str(context["error"])
    if kind == "float_type" and type(given) is int:
        return "is too large"
    kind = re.sub("_(parsing|from_float)$", "_type", kind)  # where a shape is not strict
    if kind in _TYPE_NAMES:
        return f"must be {_TABLE_OR_OTHER.get(context.get('class_name'), _TYPE_NAMES[kind])}, not {value}"
    for bound, words in _BOUNDS.items():
        if bound in context:
            return f"must be {words} {context[bound]:,.10g}, not {value}"
    return f"cannot be {value}"


def _as_in_toml(value: object) -> str:
    if isinstance(value, dict):
        return "a table"
    if isinstance(value, list):
        return "a list of tables" if value and isinstance(value[0], dict) else "a list"
    if isinstance(value, datetime.date | datetime.time):
        return f"the date or time {value}"
    return str(value).lower() if isinstance(value, bool) else shown(value)


def _holds_key(annotation: Any, key: str) -> bool:
    """Whether a field is one table, of which a key that was written beside it is a part."""
    inner = table_within(annotation)
    return inner is not None and key in inner.model_fields and typing.get_origin(annotation) not in (dict, list)


def _table_at(spec: type[BaseModel], location: Sequence[int | str]) -> type[BaseModel]:
    is_name = False
    for part in location:
        if is_name or isinstance(part, int):
            is_name = False
            continue
        annotation = spec.model_fields[part].annotation
        is_name = typing.get_origin(annotation) is dict
        spec = table_within(annotation) or spec
    return spec


def table_within(annotation: Any) -> type[BaseModel] | None:
    """The spec that a field holds, through any lists, dicts and options."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(table_within, typing.get_args(annotation))), None)
