"""The golden digests. From tests/, `python -m engines.golden --check DEVICE...` compares a machine's devices with them.

With no arguments it writes them anew, and refuses a changed one unless a rule in use has a new revision.
"""

import json
import sys
import tempfile
from pathlib import Path

from warherd._lab.golden.digests import FILE, SIZES, TICKS, entry, staged

__all__ = ["FILE", "SIZES", "TICKS", "entry", "staged"]


def entries(device):
    with tempfile.TemporaryDirectory() as scratch:
        return {name: entry(scenario, device) for name, scenario in staged(Path(scratch)).items()}


if __name__ == "__main__":
    old = json.loads(FILE.read_text()) if FILE.exists() else {}
    if sys.argv[1:2] == ["--check"]:
        wrong = [(device, name) for device in sys.argv[2:] for name, new in entries(device).items() if new != old[name]]
        sys.exit(f"these differ: {wrong}" if wrong else print(f"all {len(old)} agree on", *sys.argv[2:]))
    new = entries("cpu")
    for name in old.keys() & new.keys():
        if old[name] != new[name] and old[name]["revisions"] == new[name]["revisions"]:
            sys.exit(f"{name} has changed: raise the revision of the rule that changed it, in its module")
    FILE.write_text(json.dumps(new, indent=1) + "\n")
