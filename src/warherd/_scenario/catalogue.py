"""The built-in scenarios, for `warherd new`."""

import re
import tomllib
from pathlib import Path

from warherd._scenario.spec import FORMAT
from warherd._schema.errors import InputError, did_you_mean
from warherd._support.files import check_output, write_files

_FOLDER = Path(__file__).with_name("built_in")


def built_in_scenarios() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_FOLDER.glob("*.toml"))}


def describe_built_ins() -> list[tuple[str, int, str]]:
    tables = {name: tomllib.loads(path.read_text(encoding="utf-8")) for name, path in built_in_scenarios().items()}
    return [(name, sum(herd["count"] for herd in data["herds"]), data["description"]) for name, data in tables.items()]


def copy_built_in(name: str, output: Path | None) -> list[Path]:
    """Write a scenario in the newest format, with its heightmap if it has one. It never replaces a file."""
    source = built_in_scenarios().get(name.strip().casefold())
    if source is None:
        raise InputError(f"there is no built-in scenario {name!r}; {did_you_mean(name, built_in_scenarios())}")
    target = check_output(output or source.name)
    # The later formats only add kinds, so the battle is the same.
    copies = {target: re.sub(rb"(?m)^format = \d+", b"format = %d" % FORMAT, source.read_bytes())}
    if heightmap := tomllib.loads(copies[target].decode()).get("field", {}).get("heightmap"):
        image, content = target.parent / heightmap, (_FOLDER / heightmap).read_bytes()
        if not (image.is_file() and image.read_bytes() == content):
            copies[image] = content
    for path in copies:
        if check_output(path).exists():
            raise InputError(f"{path}: exists already; move it, or name another file with -o")
    write_files(copies)
    return list(copies)
