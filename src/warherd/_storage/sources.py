"""Whatever a user names to be watched: a scenario, a recording or a snapshot, told apart by content."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from warherd._battle.checkpoint import Checkpoint
from warherd._scenario.scenario import Scenario
from warherd._schema.errors import InputError
from warherd._storage.container import Reader, is_archive
from warherd._storage.migrations import RECORDING
from warherd._storage.recording import RecordingFile
from warherd._storage.snapshot import read_snapshot

Source = Scenario | RecordingFile | Checkpoint


def load_source(source: Source | str | os.PathLike[str], values: Mapping[str, Any] | None = None) -> Source:
    """`values` change a scenario's keys. A recording that is opened here is the caller's to close."""
    if isinstance(source, Scenario):
        return source.with_values(values) if values else source
    if not isinstance(source, RecordingFile | Checkpoint | str | os.PathLike):
        raise InputError(f"expected a scenario, a battle, a recording or a file, not {type(source).__name__}")
    if isinstance(source, str | os.PathLike):
        path = Path(source)
        if not is_archive(path) and path.suffix.lower() not in (".recording", ".snapshot"):
            return Scenario.load(source, values=values)
    if values:
        raise InputError(f"{next(iter(values))}: only a scenario's keys can be set, and this battle has begun")
    if isinstance(source, RecordingFile | Checkpoint):
        return source
    with Reader(path, None) as archive:
        is_recording = archive.format is RECORDING
    return RecordingFile(path) if is_recording else read_snapshot(path)
