"""Changing single keys of a scenario, as `--set herds.left.count=900` does."""

import copy
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from warherd._scenario.checking import blaming, dotted, find_name, folded, plain_data
from warherd._scenario.kinds import find_kind
from warherd._scenario.text import parse_toml
from warherd._schema.errors import InputError
from warherd._schema.limits import MAX_HERDS, MAX_NAME_LENGTH

_BY_NAME = ("kinds", "sides", "effects")
_LISTS = (["orders"], ["objectives"], ["field", "features"])
_LONGEST_STEM = MAX_NAME_LENGTH - len(f"-{MAX_HERDS}")


def split_setting(setting: str) -> tuple[str, str]:
    """The key and the value's text, split at the first `=` outside quotes."""
    quote = ""
    for index, character in enumerate(setting):
        if character == "=" and not quote:
            return setting[:index].strip(), setting[index + 1 :].strip()
        if character in "\"'" and quote in ("", character) and setting[index - 1 : index] != "\\":
            quote = "" if quote else character
    raise InputError(f"{setting!r} is not key=value, as in herds.left.count=900")


def parse_value(text: str) -> Any:
    """A TOML value. A bare word is text, since shells eat quotes."""
    try:
        (value,) = parse_toml(f"value = {text}").values()
    except (InputError, ValueError):
        if not text or text[0] in "[{\"'":
            raise InputError(f"{text!r} is not a TOML value") from None
        return text
    return value


def parse_settings(settings: list[str] | None) -> dict[str, Any]:
    values = {}
    for key, text in map(split_setting, settings or []):
        with blaming(key):
            values[key] = parse_value(text)
    return values


def key_path(key: str) -> list[str]:
    """The parts of a dotted TOML key. Names in any script may go without quotes."""
    if not set(key) & set("\"'") and all(parts := [part.strip() for part in key.split(".")]):
        return parts
    try:
        node: Any = parse_toml(f"{key} = 0")
    except InputError:
        raise InputError(f"{key!r} is not a dotted key, as in herds.left.count") from None
    path = []
    while isinstance(node, dict) and node:
        name, node = next(iter(node.items()))
        path.append(name)
    return path


def herd_names(herds: list[Any]) -> list[str]:
    """Each herd's name, given or default. The tables need not have been checked."""
    numbers: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    names = []
    for herd in herds:
        table = herd if isinstance(herd, dict) else {}
        side = str(table.get("side")).strip()
        side = spellings.setdefault(folded(side), side)
        numbers[side] += 1
        names.append(str(table.get("name") or f"{side[:_LONGEST_STEM]}-{numbers[side]}"))
    return names


def set_values(data: dict[str, Any], values: Mapping[str, Any], built_in_kinds: Iterable[str]) -> None:
    """Set keys. A misspelt kind, side or effect is refused: it would make one that nobody uses, and change nothing."""

    def tables(key: str) -> list[dict[str, Any]]:
        found = data.get(key)
        items = found.values() if isinstance(found, dict) else found if isinstance(found, list) else ()
        return [item for item in items if isinstance(item, dict)]

    known = {key: list(data[key]) if isinstance(data.get(key), dict) else [] for key in _BY_NAME}
    paths = []
    for key, value in values.items():
        paths.append(path := key_path(str(key)))
        _own_list(data, path)
        _set_at(data, path, plain_data(value, tuple(path)), str(key))
    known["kinds"] += [
        *built_in_kinds,
        *(user.get("kind", user.get("base")) for user in tables("herds") + tables("kinds")),
    ]
    # An effect is made by a kind that names it, wherever in his table that is.
    known["effects"] += effects_named_in(tables("kinds"))
    known["kinds"] += [name for kind in tables("kinds") for name in _values_of(kind, ("kind",))]
    known["sides"] += [herd.get("side") for herd in tables("herds")]
    for path in paths:
        if path[0] in known and len(path) > 2:
            names = (name for name in known[path[0]] if isinstance(name, str))
            if path[0] == "kinds":
                find_kind(path[1], names, dotted(path))
            else:
                find_name(path[1], names, path[0][:-1], dotted(path))


def _own_list(data: dict[str, Any], path: list[str]) -> None:
    """A kind's list replaces his base's, so he needs a copy before one item can change. A trait may also be added."""
    if len(path) < 4 or path[0] != "kinds" or path[2] not in ("traits", "tags"):
        return
    key, kinds = path[2], data.get("kinds", {})
    tables = {folded(name): table for name, table in kinds.items()} if isinstance(kinds, dict) else {}
    table = tables.pop(folded(path[1]), {})
    while isinstance(table, dict) and key not in table:
        table = tables.pop(folded(str(table.get("base"))), None)
    items = plain_data(table[key]) if isinstance(table, dict) else []
    if key == "traits" and isinstance(items, list) and path[3] == str(len(items) + 1):
        items.append({})
    _set_at(data, path[:3], [items] if isinstance(items, str) else items, dotted(path))


def effects_named_in(kinds: Any) -> list[Any]:
    return [
        name
        for kind in (kinds.values() if isinstance(kinds, dict) else kinds)
        for name in _values_of(kind, ("inflicts", "effect"))
    ]


def _values_of(node: Any, keys: tuple[str, ...]) -> Iterator[Any]:
    """Of these keys, at any depth."""
    for key, value in node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ():
        yield from [value] if key in keys else _values_of(value, keys)


def set_value(data: dict[str, Any], key: str, value: Any) -> None:
    """Set a key in place; None removes it. Herds and features go by name, and any list item by its number from 1."""
    _set_at(data, key_path(key), value, key)


def _set_at(data: dict[str, Any], path: list[str], value: Any, key: str) -> None:
    node: Any = data
    for depth, part in enumerate(path):
        where = dotted(path[:depth])
        slot: Any
        if isinstance(node, list) and where == "field.features" and not (part.isascii() and part.isdigit()):
            for number in _features_named(node, part):
                _set_at(data, [*path[:depth], str(number), *path[depth + 1 :]], copy.deepcopy(value), key)
            return
        if isinstance(node, list):
            slot = _item_index(node, part, where)
        elif isinstance(node, dict):
            slot = next((name for name in node if folded(str(name)) == folded(part)), part)
        else:
            raise InputError(f"{key}: {where} is a value, with no keys inside")
        if depth == len(path) - 1:
            if value is None and isinstance(node, dict):
                node.pop(slot, None)
            else:
                node[slot] = value
            return
        if isinstance(node, dict):
            node.setdefault(slot, [] if [*path[:depth], slot] in _LISTS else {})
            if slot == "model" and isinstance(node[slot], str):
                node[slot] = {"file": node[slot]}
        node = node[slot]


def _features_named(features: list[Any], name: str) -> list[int]:
    """From 1. Several may share a name."""
    names = {n: str(each["name"]) for n, each in enumerate(features, 1) if isinstance(each, dict) and "name" in each}
    key = dotted(["field", "features", name])
    if not names:
        raise InputError(f"{key}: no feature has a `name`; items of this list go by number, from 1")
    wanted = folded(find_name(name, dict.fromkeys(names.values()), "feature", key))
    return [number for number, each in names.items() if folded(each) == wanted]


def _item_index(items: list[Any], part: str, where: str) -> int:
    names = herd_names(items) if where == "herds" else []
    if part.isascii() and part.isdigit() and len(part) < 9 and part not in names:
        if not 1 <= int(part) <= len(items):
            held = "is 1 item" if len(items) == 1 else f"are {len(items)} items"
            raise InputError(f"{where}.{part}: there {held}, counted from 1")
        return int(part) - 1
    if where != "herds":
        raise InputError(f"{where}.{part}: items of this list go by number, from 1")
    return names.index(find_name(part, names, "herd", dotted([where, part])))
