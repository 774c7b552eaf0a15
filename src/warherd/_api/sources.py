"""From what a user gives to be watched, to what lies behind it."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from warherd._api.battle import Battle, fight_of
from warherd._api.recording import Recording, file_of
from warherd._scenario.scenario import Scenario
from warherd._storage.recording import RecordingFile
from warherd._storage.sources import Source, load_source


@contextmanager
def opened_source(
    source: Scenario | Battle | Recording | str | os.PathLike[str], values: Mapping[str, Any] | None
) -> Iterator[Source]:
    """A battle comes as a checkpoint. A recording is closed afterwards only if it was opened here."""
    if isinstance(source, Battle):
        yield load_source(fight_of(source).checkpoint(), values)
    elif isinstance(source, Recording):
        yield load_source(file_of(source), values)
    elif isinstance(loaded := load_source(source, values), RecordingFile):
        with loaded:
            yield loaded
    else:
        yield loaded
