"""What set-up writes in a scenario's tables of herds and kinds."""

from collections.abc import Collection

import numpy as np

from warherd._scenario.checking import folded
from warherd._scenario.kinds import Kind
from warherd._scenario.scenario import Scenario, compiled_of
from warherd._schema.enums import Formation
from warherd._schema.errors import InputError
from warherd._schema.units import TURN
from warherd._viewer.blocks import Block
from warherd._viewer.field.site import Site
from warherd._viewer.loose_ends import Table

_LADDERS = " with ladders"
_CLIMBS = 0.5  # metres a second
_WIDEST_CLIMBER = 0.5  # in radius


def can_carry_ladders(kind: Kind) -> bool:
    return kind.stats.radius <= _WIDEST_CLIMBER and kind.stats.speed > 0


def set_ladders(data: Table, herd: Table, kind: Kind, has_ladders: bool) -> None:
    """It becomes of a kind that differs only in that it climbs, or goes back to its own."""
    if has_ladders == bool(kind.stats.climbs):
        return
    kinds = data.setdefault("kinds", {})
    if has_ladders:
        if not can_carry_ladders(kind):
            raise InputError(f"Only men on foot carry ladders, and {herd['name']!r} is of the kind {kind.name!r}")
        herd["kind"] = kind.name + _LADDERS
        kinds.setdefault(herd["kind"], {"base": kind.name, "climbs": _CLIMBS})
    elif set(kinds.get(kind.name, ())) == {"base", "climbs"}:
        herd["kind"] = kinds[kind.name]["base"]
    else:
        raise InputError(f"The kind {kind.name!r} always climbs; only the scenario's file can change that")


def pinned(scenario: Scenario) -> Table:
    """Its tables, with the defaults written out that would shift as herds come and go."""
    data, plan = scenario.to_dict(), compiled_of(scenario).plan
    data.setdefault("field", {}).setdefault("size", list(compiled_of(scenario).scenery.size))
    site = Site(compiled_of(scenario).scenery.features)
    for table, herd in zip(data["herds"], plan.listed_herds, strict=True):
        table.setdefault("name", herd.name)
        if not site.is_rampart(np.array(table["at"])):
            table.setdefault("facing", round(herd.facing * 360 / TURN, 3))
    spelling = {folded(name): name for name in data.setdefault("sides", {})}
    for side, color, team in zip(plan.sides, plan.colors, plan.team_of, strict=True):
        table = data["sides"].setdefault(spelling.get(folded(side), side), {})
        table.setdefault("color", color)
        if "team" in table:  # it may have joined through another side
            table["team"] = plan.teams[team]
    return data


def dismiss(data: Table, herds: Collection[int]) -> None:
    """Their orders go with them, and whoever was to attack them attacks the nearest enemy."""
    gone = {folded(data["herds"][herd]["name"]) for herd in herds}
    data["herds"] = [herd for herd in data["herds"] if folded(herd["name"]) not in gone]
    if "orders" in data:
        data["orders"] = [order for order in data["orders"] if folded(order["herd"]) not in gone]
    for table in (*data["herds"], *data.get("orders", ())):
        if folded(table.get("target", "")) in gone:
            del table["target"]


def stand(table: Table, block: Block, site: Site) -> None:
    """A herd that goes into a castle or on to its walls holds, or it would come straight out again to attack."""
    was_in, is_in = "at" in table and site.is_in_castle(np.array(table["at"])), site.is_in_castle(block.at)
    table["at"] = [round(float(value), 2) + 0 for value in block.at]
    keys = {
        "facing": None if block.fits_itself else round(block.facing % 360, 1),
        "formation": None if block.formation == Formation.LINE else block.formation.name.lower(),
        "width": block.width,
    }
    if was_in != is_in and table.get("order") == (None if is_in else "hold") and "target" not in table:
        keys["order"] = "hold" if is_in else None
    for key, value in keys.items():
        table.pop(key, None)
        if value is not None:
            table[key] = value


def set_holding(table: Table, holds: bool) -> None:
    """Its first order: to hold, or else to attack."""
    for key in ("order", "to", "target"):
        table.pop(key, None)
    if holds:
        table["order"] = "hold"
