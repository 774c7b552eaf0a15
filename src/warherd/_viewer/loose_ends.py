"""What a draft says of herds, sides and features that are not on its field. It is set aside, and returns if they do."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from typing import Any

from warherd._scenario.checking import folded, plain_data
from warherd._schema.errors import InputError

Table = dict[str, Any]
SIDE_OF_A_FEATURE = "the side of a"
_WORDS = {"herd": "herd", "side": "side", "broken": "breakable feature"}


def herds_named_in(data: Table) -> set[str]:
    """Folded, by any order, target or condition."""
    return {folded(part[key]) for part in parts_of(data) for key in ("herd", "target") if key in part}


def parts_of(data: Table) -> Iterator[Table]:
    """Every herd, order and objective, and every condition in them."""
    for table in (*data["herds"], *data.get("orders", ()), *data.get("objectives", ())):
        yield from _parts(table)


def without_loose_ends(data: Table, all_herds: Callable[[Table], Collection[str]]) -> tuple[Table, list[str]]:
    """Tables that name only what exists, and a phrase for each thing left out.

    `all_herds` names those of some tables, with the herds of the raised.
    """
    data, left_out = plain_data(data), []
    known = {
        key: {folded(herd[field]) for herd in data["herds"]} for key, field in (("herd", "name"), ("side", "side"))
    }
    features = data.get("field", {}).get("features", ())
    known["broken"] = {folded(table["name"]) for table in features if "name" in table and "health" in table}
    for table in features:
        if "side" in table and folded(table["side"]) not in known["side"]:
            left_out.append(f"{SIDE_OF_A_FEATURE} {table['type']}, since {table.pop('side')!r} has no herds")
    _disband_teams(data["sides"], known["side"])
    for name, side in data["sides"].items():
        if folded(name) not in known["side"]:
            side.pop("general", None)
    if herds_named_in(data) - known["herd"]:
        known["herd"] = set(map(folded, all_herds(_armies_alone(data))))

    def lacking(table: Table) -> str | None:
        named = ((key, part[key]) for part in _parts(table) for key in known if key in part)
        return next((f"{_WORDS[key]} {name!r}" for key, name in named if folded(name) not in known[key]), None)

    for herd in data["herds"]:
        if missing := lacking(herd):
            together = "" if missing.startswith(_WORDS["broken"]) else ", or both together"
            raise InputError(f"{herd['name']!r} comes on a condition about the {missing}; remove it first{together}")
    for key, what in (("objectives", "an objective"), ("orders", "an order")):
        if key in data:
            left_out += [f"{what} that names the {missing}" for table in data[key] if (missing := lacking(table))]
            data[key] = [table for table in data[key] if not lacking(table)]
    for table in (*data["herds"], *data.get("orders", ())):
        if "target" in table and folded(table["target"]) not in known["herd"]:
            del table["target"]
    return data, left_out


def _parts(table: Table) -> Iterator[Table]:
    """A table, and every condition in it."""
    yield table
    for part in (*filter(None, [table.get("when")]), *(table.get("all") or ()), *(table.get("any") or ())):
        yield from _parts(part)


def _disband_teams(sides: Table, present: Collection[str]) -> None:
    """A side whose allies have all gone fights under its own name."""
    teams = {name: folded(side.get("team") or name) for name, side in sides.items()}
    members, on_field = Counter(teams.values()), Counter(teams[name] for name in sides if folded(name) in present)
    for name, side in sides.items():
        if folded(name) not in present or on_field[teams[name]] == 1 < members[teams[name]]:
            side.pop("team", None)


def _armies_alone(data: Table) -> Table:
    herds = [
        {key: value for key, value in herd.items() if key != "target"}
        | ({"when": {"after": 0}} if "when" in herd else {})
        for herd in data["herds"]
    ]
    return data | {"herds": herds, "orders": [], "objectives": []}
