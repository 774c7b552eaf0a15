"""Kinds: the built-in ones of each format, and inheritance through `base`."""

import functools
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from importlib import resources
from typing import Any

from warherd._scenario.checking import checked, dotted, find_name, folded, plain_data
from warherd._scenario.spec import FORMAT, KindSpec
from warherd._schema.errors import InputError

_FILES = {1: "kinds.toml", 2: "kinds_2.toml"}  # what each format adds


@dataclass(frozen=True)
class Kind:
    name: str
    stats: KindSpec  # with everything inherited filled in
    lineage: tuple[str, ...]  # his own name, then his bases'

    @functools.cached_property
    def labels(self) -> frozenset[str]:
        """The folded names that `bonus` and `affects` know him by."""
        return frozenset([*self.lineage, *map(folded, self.stats.tags)])


def built_in_kinds(format_number: int = 1) -> dict[str, dict[str, Any]]:
    return _kinds_of(format_number)


@functools.cache
def _kinds_of(format_number: int) -> dict[str, dict[str, Any]]:
    added = tomllib.loads(resources.files(__package__).joinpath(_FILES[format_number]).read_text(encoding="utf-8"))
    return _kinds_of(format_number - 1) | added if format_number > 1 else added


def kinds_for(data: Mapping[str, Any], kept: Mapping[str, Any] | None = None) -> dict[str, dict[str, Any]]:
    """The built-in kinds of a scenario's format. Those that it `kept` from a stored file hold their stats."""
    written = plain_data(data.get("format"), ("format",))
    # A format that does not exist is refused later, and should not be hidden by an error about a kind.
    number = 1 if written is None else int(written) if written in tuple(_FILES) else FORMAT
    return {name: (kept or {}).get(name, table) for name, table in built_in_kinds(number).items()}


def find_kind(name: str, known: Iterable[str], key: str, what: str = "kind") -> str:
    """As `find_name`, but it tells of a kind that a later format has."""
    known = list(known)
    first = next((number for number in _FILES if folded(name) in built_in_kinds(number)), 1)
    if first > 1 and folded(name) not in map(folded, known):
        raise InputError(
            f"{key}: there is no {what} {name!r}; for the built-in one, write `format = {first}` at the top of the "
            f"scenario, or give --set format={first}"
        )
    return find_name(name, known, what, key)


def merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """A kind's table with changes laid over it. Inner tables merge too, but a new model file starts afresh."""
    result = dict(base)
    for key, value in changes.items():
        old = result.get(key)
        old = {"file": old} if key == "model" and isinstance(old, str) else old
        inherits = isinstance(value, dict) and isinstance(old, dict) and not (key == "model" and "file" in value)
        result[key] = merged(old, value) if inherits and old else value
    return result


def resolve_kinds(own: dict[str, Any], built_in: dict[str, dict[str, Any]]) -> dict[str, Kind]:
    """Every kind that a herd may name, by folded name."""
    names = {folded(name): name for name in built_in}
    tables: dict[str, dict[str, Any]] = {}
    for name, table in own.items():
        if not isinstance(table, dict):
            raise InputError(f"{dotted(['kinds', name])}: must be a table")
        if folded(name) in tables:
            raise InputError(f"{dotted(['kinds', name])}: there are two kinds of this name")
        tables[folded(name)] = table
        names.setdefault(folded(name), name.strip())

    kinds = {}
    for key, name in names.items():
        lineage = _lineage(key, tables, names, built_in)
        whole: dict[str, Any] = built_in.get(lineage[-1], {})
        for ancestor in reversed(lineage):
            whole = merged(whole, tables.get(ancestor, {}))
        kinds[key] = Kind(name, checked(KindSpec, whole, ["kinds", name]), lineage)
    labels = labels_of(kinds.values())
    for kind in kinds.values():
        stats = kind.stats
        for other in stats.bonus:
            check_label(other, labels, ["kinds", kind.name, "bonus"])
        if stats.raises and stats.raises.kind and folded(stats.raises.kind) not in names:
            find_kind(stats.raises.kind, names.values(), dotted(["kinds", kind.name, "raises", "kind"]))
        if stats.ranged and stats.ranged.min_range >= stats.ranged.range:
            key = dotted(["kinds", kind.name, "ranged", "min_range"])
            raise InputError(f"{key}: must be less than the range of {stats.ranged.range:g}")
    return kinds


def labels_of(kinds: Iterable[Kind]) -> dict[str, str]:
    """Their names and tags, by folded name."""
    return {folded(label): label for kind in kinds for label in (kind.name, *kind.stats.tags)}


def check_label(label: str, labels: dict[str, str], key: list[object]) -> None:
    if folded(label) not in labels:
        find_kind(label, labels.values(), dotted(key), "kind or tag")


def _lineage(
    key: str, tables: dict[str, dict[str, Any]], names: dict[str, str], built_in: dict[str, Any]
) -> tuple[str, ...]:
    lineage = [key]
    while isinstance(base := tables.get(lineage[-1], {}).get("base"), str):
        where = dotted(["kinds", names[lineage[-1]], "base"])
        if folded(base) not in names:
            find_kind(base, names.values(), where)
        if folded(base) == lineage[-1] and folded(base) in built_in:
            break
        if folded(base) in lineage:
            cycle = " -> ".join(names[name] for name in [*lineage, folded(base)])
            raise InputError(f"{where}: the bases form a cycle: {cycle}")
        if len(lineage) == 32:
            raise InputError(f"{where}: a chain of bases may be at most 32 long")
        lineage.append(folded(base))
    return tuple(lineage)
