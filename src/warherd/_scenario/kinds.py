"""Kinds: the built-in six, and inheritance through `base`."""

import functools
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from importlib import resources
from typing import Any

from warherd._scenario.checking import checked, dotted, find_name, folded
from warherd._scenario.spec import KindSpec
from warherd._schema.errors import InputError


@dataclass(frozen=True)
class Kind:
    name: str
    stats: KindSpec  # with everything inherited filled in
    lineage: tuple[str, ...]  # his own name, then his bases'

    @functools.cached_property
    def labels(self) -> frozenset[str]:
        """The folded names that `bonus` and `affects` know him by."""
        return frozenset([*self.lineage, *map(folded, self.stats.tags)])


@functools.cache
def built_in_kinds() -> dict[str, dict[str, Any]]:
    return tomllib.loads(resources.files(__package__).joinpath("kinds.toml").read_text(encoding="utf-8"))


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
            find_name(stats.raises.kind, names.values(), "kind", dotted(["kinds", kind.name, "raises", "kind"]))
        if stats.ranged and stats.ranged.min_range >= stats.ranged.range:
            key = dotted(["kinds", kind.name, "ranged", "min_range"])
            raise InputError(f"{key}: must be less than the range of {stats.ranged.range:g}")
    return kinds


def labels_of(kinds: Iterable[Kind]) -> dict[str, str]:
    """Their names and tags, by folded name."""
    return {folded(label): label for kind in kinds for label in (kind.name, *kind.stats.tags)}


def check_label(label: str, labels: dict[str, str], key: list[object]) -> None:
    if folded(label) not in labels:
        find_name(label, labels.values(), "kind or tag", dotted(key))


def _lineage(
    key: str, tables: dict[str, dict[str, Any]], names: dict[str, str], built_in: dict[str, Any]
) -> tuple[str, ...]:
    lineage = [key]
    while isinstance(base := tables.get(lineage[-1], {}).get("base"), str):
        where = dotted(["kinds", names[lineage[-1]], "base"])
        if folded(base) not in names:
            find_name(base, names.values(), "kind", where)
        if folded(base) == lineage[-1] and folded(base) in built_in:
            break
        if folded(base) in lineage:
            cycle = " -> ".join(names[name] for name in [*lineage, folded(base)])
            raise InputError(f"{where}: the bases form a cycle: {cycle}")
        if len(lineage) == 32:
            raise InputError(f"{where}: a chain of bases may be at most 32 long")
        lineage.append(folded(base))
    return tuple(lineage)
