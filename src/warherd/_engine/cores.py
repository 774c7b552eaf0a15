"""How many cores this process may really use. A container sees all of its host's, whatever its quota."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

_MEMBERSHIP, _GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def usable_cores() -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([allowed, *map(math.ceil, _quotas())])


def _quotas() -> Iterator[float]:
    """In cores, of this process's control group and of each above it."""
    try:
        memberships = os.fsdecode(_MEMBERSHIP.read_bytes()).splitlines()
    except OSError:  # not Linux
        return
    for line in memberships:
        _, controllers, path = line.split(":", 2)
        if not controllers:
            root, files = _GROUPS, ["cpu.max"]
        elif "cpu" in controllers.split(","):  # version 1
            root, files = _GROUPS / "cpu", ["cpu.cfs_quota_us", "cpu.cfs_period_us"]
        else:
            continue
        group = PurePosixPath(path.lstrip("/"))
        for folder in (group, *group.parents):
            # A container is shown only its own part of the tree, and no quota is written "max" or -1.
            with suppress(OSError, ValueError):
                quota, period = (int(word) for file in files for word in (root / folder / file).read_bytes().split())
                if quota > 0:
                    yield quota / period
