"""The stored formats and their versions. An old file is brought up to date one version at a time, as it is read."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from warherd._schema.errors import InputError

Migration = Callable[[dict[str, Any]], dict[str, Any]]

# Of rules since revised. They held what a man or a herd was trying, which the next muster works out afresh.
RETIRED_COLUMNS = frozenset({"herd.detours", "herd.detouring", "soldier.waypoint"})


@dataclass(frozen=True)
class Format:
    name: str
    # The first turns version 1's manifest into version 2's, and so on. Append only: that raises the version.
    migrations: tuple[Migration, ...] = ()

    @property
    def version(self) -> int:
        return 1 + len(self.migrations)

    def brought_up_to_date(self, manifest: dict[str, Any], version: object) -> dict[str, Any]:
        if isinstance(version, bool) or not isinstance(version, int) or version < 1:
            raise InputError(f"format: must be a whole number from 1, not {str(version)[:40]!r}")
        if version > self.version:
            raise InputError(
                f"is a {self.name} of the newer format {str(version)[:20]}, and this warherd reads up to "
                f"{self.version}; upgrade warherd"
            )
        for step, migration in enumerate(self.migrations[version - 1 :], version):
            try:
                manifest = migration(manifest)
            except (LookupError, TypeError, ValueError, AttributeError):
                raise InputError(f"is damaged: it is not as format {step} lays down") from None
        return manifest


RECORDING = Format("recording")
SNAPSHOT = Format("snapshot")
KEYFRAMES = Format("keyframe file")
