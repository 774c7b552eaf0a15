"""Writes scenario.md and scenario.schema.json from the scenario's spec: `make reference`."""

import json
from pathlib import Path

import tomli_w

from warherd._scenario import spec
from warherd._scenario.kinds import built_in_kinds
from warherd._schema import limits

INTRODUCTION = """# Scenario reference

<!-- Written by make_reference.py from src/warherd/_scenario/spec.py. -->

A scenario is a TOML file. Units are metres, seconds and degrees. The field is centred on the origin, with x east and y
north. Paths are relative to the file. Names match whatever their case, and the file may be UTF-8, UTF-16, UTF-32 or
Windows-1252. [Rules](rules.md) gives the formula behind each key, and the [cookbook](cookbook.md) shows how to make
rules of your own. Formats 1 and 2 take the same keys.

For completion in an editor, copy [scenario.schema.json](scenario.schema.json) beside your file and start the file with
`#:schema scenario.schema.json`.

`--set key=value` changes a key for one run. Herds go by name, and items of any list by their number from 1:
`herds.left.count=900`, `orders.2.time=30`, `kinds."old guard".armor=20`.
"""
SECTIONS = {
    "Top level": spec.ScenarioSpec,
    "`[[herds]]`": spec.HerdSpec,
    "`[[orders]]`": spec.OrderSpec,
    "`[scene]`": spec.SceneSpec,
    "`[[objectives]]`": spec.ObjectiveSpec,
    "A condition: `when`": spec.ConditionSpec,
    "`[field]`": spec.FieldSpec,
    "`[[field.features]]`": spec.FeatureSpec,
    "`[sides.NAME]`": spec.SideSpec,
    "`[kinds.NAME]`": spec.KindSpec,
    "`[kinds.NAME.ranged]`": spec.RangedSpec,
    "`splash`, of a kind, of `ranged` or of `on_death`": spec.SplashSpec,
    "`[kinds.NAME.aura]`": spec.AuraSpec,
    "`[kinds.NAME.on_death]`": spec.DeathSpec,
    "`[kinds.NAME.raises]`": spec.RaisesSpec,
    "`[[kinds.NAME.traits]]`": spec.TraitSpec,
    "`[effects.NAME]`": spec.EffectSpec,
    "`[effects.NAME.multiply]`": spec.MultiplySpec,
    "`[kinds.NAME.model]`": spec.ModelFileSpec,
    "`[kinds.NAME.model.clips]`": spec.ClipsSpec,
    "`[kinds.NAME.sounds]`": spec.SoundsSpec,
}
ORDERS = """
| Order | Meaning |
|---|---|
| `hold` | Keep their places, shoot what comes in range and hit back. With a `formation` or `width`, form up again |
| `advance` | March straight along the facing, with no steering |
| `attack` | Seek the nearest enemy who can be reached, or the herd named by `target`, and find a way there |
| `move` | Go to `to` and form up there; fight what bars the way |
| `withdraw` | As `move`, but never fight |
| `skirmish` | As `attack`, but shooters keep out of reach |
| `retire` | As `move`, but at half speed, facing the enemy and fighting |
"""
HEIGHTMAPS = """
### Heightmaps

A heightmap is a PNG, TIFF, BMP, PGM or lossless WebP file, or a raw square: `.r16` or `.raw` of 16-bit values in
either byte order, `.r32` of floats, or an SRTM `.hgt`. A 16-bit one too rough to be land, as floats or an oblong would
be, gets a warning whatever its unit.

| `heightmap_unit` | Its values are |
|---|---|
| `grey` | Black to white is `height`. Floats run from 0 to 1; values beyond black or white are scaled to fit |
| `metres` | Heights above its lowest. `height` is not used. A GeoTIFF's own scale and unit are converted |
| `terrain-rgb` | As `metres`, in Mapbox's coding: `(65536 R + 256 G + B) / 10 - 10000` |
| `terrarium` | The same, in the coding of Mapzen's and AWS's tiles: `256 R + G + B / 256 - 32768` |
| `alpha` | As `grey`, from the alpha channel |

Under `metres` a raw file may be signed, and a GeoTIFF in feet, mm, cm, dm or km. Varying `height` gets a warning.

With no unit given, these load with a warning. Setting the unit ends it.

| File | Is taken as |
|---|---|
| In colour | Its brightness |
| With an alpha channel that varies | Its greys |
| Greys that span under 5% of black to white, but for a few outliers | Nearly flat |
| A GeoTIFF of unsigned 8- or 16-bit values | Greys |
| A raw file that seems signed | Unsigned greys |
| A GeoTIFF whose unit is not known, or that has none and a grid in feet | Metres |
| Values that all lie between -1.5 and 1.5 | Metres |
| Elevations whose lowest lies far below the rest, as an undeclared -999 or 0 does | A pit |
| 16 bits in colour, or with alpha | 8-bit greys |
| Signed or 32-bit whole numbers that span more than 2,000 | Greys |

A pixel with no data is filled in from the nearest known ones to north, south, east and west. It is one that has a
TIFF's `GDAL_NODATA` value or is outside its internal mask; in float, signed and 32-bit files, NaN, -9999, -99999,
-999999, -32767, -32768 or an end of the type's range; and under `metres`, `terrain-rgb` and `terrarium`, a transparent
one. Heights are kept to 1/65,535 of their span.

A TIFF may be in strips or tiles, in either byte order, and compressed with LZW, deflate, PackBits, LZMA or Zstandard.
One with interleaved bands of elevations, 16-bit floats, 64-bit integers, sparse blocks or LERC is refused, as is a
big-endian BigTIFF, with the `gdal_translate` command that converts it. Of bands in planes, the first is read. Its place
and its width on the Earth are not used: set `size`.

A TIFF's or a PNG's orientation tag is honoured, and so is `WhiteIsZero` for greys. A GeoTIFF is mirrored or turned by
quarters to put north up, with a warning if that leaves it more than 5 degrees off.
"""
LIMITS = {
    "Soldiers, with the rows kept for [the raised](rules.md#the-raised)": limits.MAX_SOLDIERS,
    "Herds": limits.MAX_HERDS,
    "Herds of a side that has a general": limits.MAX_LED_HERDS,
    "Sides": limits.MAX_SIDES,
    "Pairs of side and kind in use": limits.MAX_TROOPS,
    "Ranks, or files, of one herd": limits.MAX_RANKS,
    "Timed orders": limits.MAX_ORDERS,
    "Effects that the kinds in use give": limits.MAX_EFFECTS,
    "Damage types in `block` and `resist`": limits.MAX_DAMAGE_TYPES,
    "Traits of one kind": limits.MAX_TRAITS,
    "Tags of one kind": limits.MAX_TAGS,
    "Metres of a splash's or an aura's radius": limits.MAX_AREA_RADIUS,
    "Different conditions, counting the parts of `all` and `any`": limits.MAX_CONDITIONS,
    "Different conditions with `inside`": limits.MAX_PLACES,
    "Depth of `all` and `any` within each other": limits.MAX_CONDITION_DEPTH,
    "Objectives": limits.MAX_OBJECTIVES,
    "Metres of a field's side": limits.MAX_FIELD,
    "Features": limits.MAX_FEATURES,
    "Corners of one polygon": limits.MAX_POLYGON_POINTS,
    "Outer corners of all obstacles (a circle counts 8 to 32)": limits.MAX_WAYPOINTS,
    "Shots in the air from one soldier": limits.MAX_ARROWS_EACH,
    "Shots in the air": limits.MAX_ARROWS,
    "MiB of a scenario file": limits.MAX_SCENARIO_BYTES >> 20,
    "MiB of a heightmap": limits.MAX_IMAGE_BYTES >> 20,
    "Pixels of a heightmap's side": limits.MAX_IMAGE_SIDE,
    "Seconds of a [WAV file](sound.md#your-own-sounds)": limits.MAX_SOUND_SECONDS,
    "Seconds of all WAV files in use": limits.MAX_SOUNDS_SECONDS,
    "MiB of a WAV file": limits.MAX_SOUND_BYTES >> 20,
    "Metres from a heightmap's lowest point to its highest": limits.MAX_HEIGHT,
    "Depth of tables and lists within each other": limits.MAX_NESTING,
    "Characters of a name": limits.MAX_NAME_LENGTH,
}
BOUNDS = {"ge": "minimum", "gt": "exclusiveMinimum", "le": "maximum"}


def for_toml(node):
    """A JSON Schema without what TOML lacks (null), and with pydantic's own bounds under their standard names."""
    if isinstance(node, list):
        return [for_toml(item) for item in node if item != {"type": "null"}]
    if not isinstance(node, dict):
        return node
    node = {
        BOUNDS.get(key, key): for_toml(value) for key, value in node.items() if value is not None and key != "title"
    }
    return node.pop("anyOf")[0] | node if len(node.get("anyOf", ())) == 1 else node


def values_of(schema):
    if {"const": False, "type": "boolean"} in schema.get("anyOf", ()):
        return f"{values_of(schema['anyOf'][0])}, or `false`"
    if "enum" in schema:
        return ", ".join(f"`{choice}`" for choice in schema["enum"])
    if "maximum" in schema:
        low = f"{schema['minimum']:,.10g}" if "minimum" in schema else f"over {schema['exclusiveMinimum']:g}"
        return f"{low} to {schema['maximum']:,.10g}"
    words = {"integer": "number", "string": "text", "array": "list", "object": "table", "boolean": "true or false"}
    return " or ".join(dict.fromkeys(words.get(each.get("type"), "table") for each in schema.get("anyOf", [schema])))


def written(value):
    if isinstance(value, dict):
        return ", ".join(f"{key} {written_inside(item)}" for key, item in value.items())
    return tomli_w.dumps({"v": value})[4:].strip()


def written_inside(value):
    return f"({written(value)})" if isinstance(value, dict) else written(value).strip('"')


def table_of(kinds):
    table = f"| Key | {' | '.join(kinds)} |\n|---|{'---|' * len(kinds)}\n"
    for key in spec.KindSpec.model_fields:
        cells = [written(kind[key]) if key in kind else "" for kind in kinds.values()]
        if key != "model" and any(cells):
            table += f"| `{key}` | {' | '.join(cells)} |\n"
    return table


def files():
    schema = for_toml(spec.ScenarioSpec.model_json_schema())
    page = INTRODUCTION
    for title, table in SECTIONS.items():
        described = schema["$defs"].get(table.__name__, schema)
        page += f"\n## {title}\n\n| Key | Values | Default | Meaning |\n|---|---|---|---|\n"
        for key, field in described["properties"].items():
            default = f"`{written(field['default'])}`" if field.get("default") not in (None, "", [], {}) else ""
            default = "required" if key in described.get("required", ()) else default
            page += f"| `{key}` | {values_of(field)} | {default} | {field['description']} |\n"
        page += {spec.OrderSpec: ORDERS, spec.FieldSpec: HEIGHTMAPS}.get(table, "")
    first = built_in_kinds(1)
    page += "\n## Built-in kinds\n\nAn empty cell is the default, and so is a key that has no row.\n\n" + table_of(
        first
    )
    page += "\n`format = 2`, which `warherd new` writes, adds three. In format 1 their names are free for your own.\n\n"
    page += table_of({name: kind for name, kind in built_in_kinds(2).items() if name not in first})
    page += "\n## Limits\n\n| Of | At most |\n|---|---|\n" + "".join(
        f"| {what} | {most:,} |\n" for what, most in LIMITS.items()
    )
    page += "\nAn adapter may allow fewer, if it has too little memory or [too few bindings](shaders.md#pages).\n"
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "warherd scenario"} | schema
    return {"scenario.md": page, "scenario.schema.json": json.dumps(schema, indent=1) + "\n"}


if __name__ == "__main__":
    for name, text in files().items():
        Path(__file__).with_name(name).write_text(text, encoding="utf-8")
