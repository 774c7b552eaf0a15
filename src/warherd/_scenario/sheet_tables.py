"""From the values in a stat sheet's rows to the kinds' tables, in the TOML's shape."""

from collections.abc import Collection, Mapping
from typing import Any

from warherd._scenario.checking import checked, dotted, folded
from warherd._scenario.sheet_columns import Column, Form, KeyPath
from warherd._scenario.spec import KindSpec
from warherd._schema.errors import InputError

Table = dict[str, Any]


class Draft:
    """One kind, while its row is read.

    A column of tick boxes or of zeros has a value in every row. Such *fillers* must not arm everybody, so they wait
    until it is known whether the kind has the weapon, the splash or whatever else they belong to.
    """

    def __init__(self) -> None:
        self.values: dict[KeyPath, Any] = {}
        self.fillers: dict[Column, Any] = {}
        self._tables: dict[KeyPath, bool] = {}  # those that the row gives, or takes away

    def add(self, column: Column, value: Any) -> None:
        is_filler = bool(column.optional) and not value
        if is_filler:
            self.fillers[column] = value
        else:
            self.values[column.path] = value
        said = {} if is_filler else dict.fromkeys(_tables_above(column.path), True)
        for table, is_given in (said | ({column.path: False} if column.form is Form.TABLE else {})).items():
            if self._tables.setdefault(table, is_given) != is_given:
                raise InputError(f"{dotted(table)} is FALSE in this row, so its other columns must be empty")

    def check_items(self) -> None:
        """A list replaces its base's, so each item must be whole."""
        for key, number in dict.fromkeys(path[:2] for path in self.values if _is_in_item(path)):
            item = {path[2]: value for path, value in self.values.items() if path[:2] == (key, number)}
            try:
                checked(KindSpec, {key: [item]})
            except InputError as error:
                raise InputError(str(error).replace(f"{key}.1", f"{key}.{number}", 1)) from None

    def has(self, table: KeyPath) -> bool | None:
        """None if the row does not say."""
        if any(self._tables.get(above) is False for above in _tables_above(table)):
            return False
        return self._tables.get(table)


def tables_of(drafts: Mapping[str, Draft], built_in: Collection[str]) -> tuple[dict[str, Table], list[str]]:
    """By name; and doubts, since the sheet cannot see what a kind of the scenario's hands down."""
    by_name = {folded(name): draft for name, draft in drafts.items()}
    tables, unsure = {}, []
    for name, draft in drafts.items():
        lineage = _lineage(folded(name), by_name) if draft.fillers else []
        line = [by_name[each] for each in lineage if each in by_name]
        given = {each: _has(line, each.optional) for each in draft.fillers}
        tables[name] = _nested(draft.values | {each.path: draft.fillers[each] for each in given if given[each]})
        if None in given.values() and lineage[-1] not in by_name and lineage[-1] not in built_in:
            key = next(each.key for each in given if given[each] is None)
            unsure.append(
                f"{name[:40]!r} has 0 or FALSE under {key}, which is skipped, since its base {lineage[-1][:40]!r} is "
                f"not in the sheet; to take something away from that base, say so under [kinds]"
            )
    return tables, unsure[:1]


def _has(line: list[Draft], table: KeyPath) -> bool | None:
    return next((answer for draft in line if (answer := draft.has(table)) is not None), None)


def _lineage(name: str, drafts: Mapping[str, Draft]) -> list[str]:
    """As far as the first base that is not in the sheet. A cycle is refused later."""
    names = [name]
    while names[-1] in drafts and len(names) < 32:
        base = folded(drafts[names[-1]].values.get(("base",), names[-1]))
        if base in names:
            break
        names.append(base)
    return names


def _nested(values: Mapping[KeyPath, Any]) -> Table:
    table: dict[Any, Any] = {}
    for path, value in values.items():
        inner = table
        for key in path[:-1]:
            inner = inner.setdefault(key, {})
        inner[path[-1]] = value
    for key in {path[0] for path in values if _is_in_item(path)}:
        table[key] = [item for _, item in sorted(table[key].items())]
    if list(table.get("model", ())) == ["file"]:
        table["model"] = table["model"]["file"]
    return table


def _is_in_item(path: KeyPath) -> bool:
    return len(path) > 2 and isinstance(path[1], int)


def _tables_above(path: KeyPath) -> list[KeyPath]:
    return [path[:depth] for depth in range(1, len(path))]
