"""Baked characters on disk. The cache only saves time: whatever is wrong with it, the character is baked afresh."""

import contextlib
import dataclasses
import io
import json
import os
import warnings
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._characters.character import Action, Atlas, Character, Clip, Figure
from warherd._characters.fitting import Notes
from warherd._schema.errors import BattleWarning, InputError, WriteError
from warherd._support.files import cache_folder, replacing

MOST_BYTES = 1 << 30

Facts = dict[str, Any]
Arrays = dict[str, NDArray[Any]]


def _entry(key: str) -> Path:
    return cache_folder() / "sprites" / f"{key}.npz"


def fetch_character(key: str) -> tuple[Character, Notes] | None:
    if (found := fetch(key)) is None:
        return None
    facts, arrays = found
    fields = {owner: {name: _tuples(value) for name, value in plain.items()} for owner, plain in facts.items()}
    for name, array in arrays.items():
        owner, field = name.split(".")
        fields[owner][field] = array
    fields["figure"]["clips"] = tuple(Clip(Action(clip[0]), *clip[1:]) for clip in fields["figure"]["clips"])
    return Character(Figure(**fields["figure"]), Atlas(**fields["atlas"])), Notes(**fields["notes"])


def _tuples(value: Any) -> Any:
    return tuple(_tuples(item) for item in value) if isinstance(value, list) else value


def store_character(key: str, character: Character, notes: Notes) -> None:
    facts: Facts = {}
    arrays: Arrays = {}
    for owner, record in (("figure", character.figure), ("atlas", character.atlas), ("notes", notes)):
        facts[owner] = {name: value for name, value in vars(record).items() if not isinstance(value, np.ndarray)}
        arrays |= {f"{owner}.{name}": value for name, value in vars(record).items() if name not in facts[owner]}
    store(key, facts, arrays)


def fetch(key: str) -> tuple[Facts, Arrays] | None:
    try:
        with zipfile.ZipFile(_entry(key)) as archive:
            stored_key, facts, names = json.loads(archive.read("facts.json"))
            # Each member is read whole, so that its checksum is verified before its header is believed.
            arrays = {name: np.load(io.BytesIO(archive.read(f"{name}.npy")), allow_pickle=False) for name in names}
    except Exception:  # Damage surfaces from zipfile, zlib, NumPy and json under a dozen types.
        return None
    with contextlib.suppress(OSError):
        os.utime(_entry(key))
    return (facts, arrays) if stored_key == key else None


def store(key: str, facts: Facts, arrays: Arrays) -> None:
    entry = _entry(key)
    try:
        entry.parent.mkdir(parents=True, exist_ok=True)
        with replacing(entry) as path, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr("facts.json", json.dumps([key, facts, list(arrays)], default=dataclasses.astuple))
            for name, array in arrays.items():
                with archive.open(f"{name}.npy", "w") as member:
                    np.save(member, array, allow_pickle=False)
    except (OSError, InputError):
        message = f"sprites cannot be kept in {entry.parent}, so they are baked each time; WARHERD_CACHE moves it"
        warnings.warn(message, BattleWarning, stacklevel=1)
        return
    except WriteError:
        pass  # another process is reading the same entry
    _prune(entry.parent)


def _prune(folder: Path) -> None:
    """Drop the entries that were used longest ago. Another process may be doing the same."""
    with contextlib.suppress(OSError):
        entries = sorted(((path.stat(), path) for path in folder.glob("*.npz")), key=lambda pair: -pair[0].st_mtime)
        total = 0
        for newer, (status, path) in enumerate(entries):
            total += status.st_size
            if total > MOST_BYTES and newer:
                path.unlink(missing_ok=True)
