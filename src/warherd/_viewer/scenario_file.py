"""Saving a scenario as a file that loads from wherever it is put."""

import itertools
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomli_w

from warherd._scenario.catalogue import built_in_scenarios
from warherd._scenario.compiled import rename_kinds_files, resolve_path
from warherd._scenario.scenario import Scenario, compiled_of
from warherd._storage.stored_scenario import has_unpacked_models
from warherd._support.files import naming_in_disk_errors, write_files

_NUMBERS = re.compile(r"\[\n((?: +[-+\d.e]+,\n)+) *\]")  # a list of them, one to a line


# For each scenario file that one window has written, the heightmap that it made for it, and what that held.
OwnFiles = dict[Path, tuple[Path, bytes]]


def write_scenario(path: Path, scenario: Scenario, seed: int, own_files: OwnFiles | None = None) -> None:
    """As TOML, with the paths in it leading from where it is written."""
    data, sources = scenario.to_dict(), compiled_of(scenario).sources
    data = {"format": data.get("format", 1)} | data | {"seed": seed}
    home = _models_beside(path, sources.folder) if has_unpacked_models(scenario) else sources.folder
    rename_kinds_files(data, home, lambda file: _leading_to(file, path.parent))
    own_files, files = {} if own_files is None else own_files, {}
    if (content := sources.heightmap) is not None:
        original = resolve_path(sources.folder, data["field"]["heightmap"])
        image = _heightmap_for(path, original, content, own_files.get(path.resolve()))
        data["field"]["heightmap"] = _leading_to(image, path.parent)
        files = {} if _holds(image, content) else {image: content}
    # The last takes its place first, and a scenario must never name a heightmap that is not there.
    write_files({path: _toml(data).encode()} | files)
    for image, content in files.items():
        own_files[path.resolve()] = image, content


def _toml(data: dict[str, Any]) -> str:
    """As people write it: features, herds, orders and objectives as `[[tables]]`; points and conditions on one line."""
    lists = {"field.features": data.get("field", {}).pop("features", ())}
    lists |= {key: data.pop(key) for key in ("herds", "orders", "objectives") if key in data}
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


def _heightmap_for(path: Path, original: Path, content: bytes, own: tuple[Path, bytes] | None) -> Path:
    """The user's image if it is still the same, or else one beside the scenario that replaces none but its `own`."""
    is_built_in = any(original.parent == file.parent for file in built_in_scenarios().values())
    if not is_built_in and _holds(original, content):
        return original
    if own and _holds(*own) and own[0].suffix == original.suffix:
        return own[0]
    copies = (path.with_name(f"{path.stem}-heights{n or ''}{original.suffix}") for n in itertools.count())
    return next(image for image in copies if not os.path.lexists(image) or _holds(image, content))


def _holds(file: Path, content: bytes) -> bool:
    with suppress(OSError):
        return file.is_file() and file.stat().st_size == len(content) and file.read_bytes() == content
    return False


def _leading_to(file: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(file.resolve(), folder.resolve())).as_posix()
    except ValueError:  # on another drive
        return file.resolve().as_posix()
