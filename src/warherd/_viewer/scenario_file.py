"""Saving a scenario as a file that loads from wherever it is put."""

import itertools
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomli_w

from warherd._scenario.catalogue import built_in_scenarios
from warherd._scenario.compiled import rename_model_files, resolve_path
from warherd._scenario.scenario import Scenario, compiled_of
from warherd._storage.stored_scenario import has_unpacked_models
from warherd._support.files import naming_in_disk_errors, replacing, write_files

_NUMBERS = re.compile(r"\[\n((?: +[-+\d.e]+,\n)+) *\]")  # a list of them, one to a line


def write_scenario(path: Path, scenario: Scenario, seed: int) -> None:
    """As TOML, with the paths in it leading from where it is written."""
    data, sources = scenario.to_dict(), compiled_of(scenario).sources
    data = {"format": data.get("format", 1)} | data | {"seed": seed}
    home = _models_beside(path, sources.folder) if has_unpacked_models(scenario) else sources.folder
    rename_model_files(data, home, lambda file: _leading_to(file, path.parent))
    with replacing(path) as temporary:
        if sources.heightmap is not None:
            image = _heightmap_for(path, resolve_path(sources.folder, data["field"]["heightmap"]), sources.heightmap)
            data["field"]["heightmap"] = _leading_to(image, path.parent)
        temporary.write_text(_toml(data), encoding="utf-8")


def _toml(data: dict[str, Any]) -> str:
    """As people write it: herds, orders and objectives as `[[tables]]`, and points and conditions on one line."""
    lists = {key: data.pop(key) for key in ("herds", "orders", "objectives") if key in data}
    tables = (f"\n[[{key}]]\n{''.join(map(_line, table.items()))}" for key, rows in lists.items() for table in rows)
    text = tomli_w.dumps(data) + "".join(tables)
    return _NUMBERS.sub(lambda numbers: f"[{', '.join(numbers[1].replace(',', '').split())}]", text)


def _line(entry: tuple[str, Any]) -> str:
    return f"{entry[0]} = {_inline(entry[1])}\n"


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key} = {_inline(each)}' for key, each in value.items())} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    return tomli_w.dumps({"v": value}).removeprefix("v = ").rstrip("\n")


def _models_beside(path: Path, unpacked: Path) -> Path:
    """A copy named for its content, as the unpacked folder is, so that it replaces nothing else."""
    folder = path.with_name(f"{path.stem}-{unpacked.name[:8]}")
    copies = {folder / file.relative_to(unpacked): file.read_bytes() for file in unpacked.rglob("*") if file.is_file()}
    for copy in copies:
        with naming_in_disk_errors(copy):
            copy.parent.mkdir(parents=True, exist_ok=True)
    write_files(copies)
    return folder


def _heightmap_for(path: Path, original: Path, content: bytes) -> Path:
    """The user's own image if it is still there, or else a copy beside the scenario that replaces nothing."""
    is_built_in = any(original.parent == file.parent for file in built_in_scenarios().values())
    copies = (path.with_name(f"{path.stem}-heights{n or ''}{original.suffix}") for n in itertools.count())
    for image in itertools.chain([] if is_built_in else [original], copies):
        with suppress(OSError):
            if image.read_bytes() == content:
                break
        if image != original and not os.path.lexists(image):
            write_files({image: content})
            break
    return image


def _leading_to(file: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(file.resolve(), folder.resolve())).as_posix()
    except ValueError:  # on another drive
        return file.resolve().as_posix()
