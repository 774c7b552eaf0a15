"""Changes to a draft's field. Each is one step of its undo, and one that is refused changes nothing."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from warherd._render.noise import Floats
from warherd._scenario.checking import folded
from warherd._schema.errors import InputError
from warherd._schema.limits import MAX_FIELD
from warherd._viewer.draft import Draft
from warherd._viewer.field import shapes
from warherd._viewer.field.heights import as_heightmap, heights_on
from warherd._viewer.field.shapes import Table
from warherd._viewer.loose_ends import parts_of

SMALLEST_FIELD = 10
KEYS_OF = {
    "wall": ("name", "height", "health", "side"),
    "rampart": ("name", "height", "health", "side"),
    "gate": ("name", "height", "health", "side"),
}


def add(draft: Draft, tables: Sequence[Table]) -> None:
    draft.edit(lambda data: data["field"].setdefault("features", []).extend(tables))


def move(draft: Draft, numbers: Collection[int], shift: Floats, degrees: float = 0) -> None:
    """With their stairs and gates, and the herds that stand on them."""
    site, carried = draft.site, {*numbers, *draft.site.hangers_on(numbers)}
    corners = np.vstack([site.features[number].outline for number in numbers])
    pivot = (corners.min(axis=0) + corners.max(axis=0)) / 2

    def change(data: Table) -> None:
        features = data["field"]["features"]
        for number in carried:
            features[number] = shapes.moved(features[number], shift, degrees, pivot)
        for herd in data["herds"]:
            under = site.at(np.array(herd["at"], np.float64))
            if under in carried and site.features[under].type in ("rampart", "stairs"):
                herd["at"] = shapes.moved({"circle": [*herd["at"], 1]}, shift, degrees, pivot)["circle"][:2]
                if degrees and "facing" in herd:
                    herd["facing"] = round((herd["facing"] + degrees) % 360, 3)

    draft.edit(change)


def remove(draft: Draft, numbers: Collection[int]) -> int:
    """Stairs that would lead nowhere go too. Returns how many did."""
    site = draft.site
    stairs = {number for number in site.hangers_on(numbers) if site.features[number].type == "stairs"}

    def change(data: Table) -> None:
        features = enumerate(data["field"]["features"])
        data["field"]["features"] = [table for n, table in features if n not in numbers and n not in stairs]

    draft.edit(change)
    return len(stairs)


def keys_of(table: Table) -> tuple[str, ...]:
    """Those that can be set."""
    return KEYS_OF.get(folded(table["type"]), ("name",))


def set_keys(draft: Draft, numbers: Collection[int], keys: Mapping[str, Any]) -> None:
    """On those that can have them. None unsets one. Conditions follow a name that no feature is left with."""

    def change(data: Table) -> None:
        features = data["field"]["features"]
        names = {folded(features[number].get("name", "")) for number in numbers}
        for table in (features[number] for number in numbers):
            for key in set(keys).intersection(keys_of(table)):
                table.pop(key, None)
            table.update({key: value for key, value in keys.items() if value is not None and key in keys_of(table)})
        if keys.get("name"):
            names -= {folded(table.get("name", "")) for table in features}
            for part in parts_of(data):
                if "broken" in part and folded(part["broken"]) in names:
                    part["broken"] = keys["name"]

    draft.edit(change)


def shape_ground(draft: Draft, heights: Floats) -> None:
    image, keys = as_heightmap(heights)
    draft.edit(lambda data: data["field"].update(keys), image)


def resize(draft: Draft, width: float, depth: float) -> None:
    """About its middle. Everything stays where it is, hills included."""
    if not (SMALLEST_FIELD <= width <= MAX_FIELD and SMALLEST_FIELD <= depth <= MAX_FIELD):
        raise InputError(f"A field is from {SMALLEST_FIELD} to {MAX_FIELD:,} m each way")
    scenery, image, keys = draft.scenery, None, dict[str, Any]()
    if (width, depth) == scenery.size:
        return
    if scenery.heights is not None:
        image, keys = as_heightmap(heights_on(scenery, (width, depth)))
    draft.edit(lambda data: data["field"].update(keys, size=[width, depth]), image)
