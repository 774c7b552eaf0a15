"""Runs the checks that are named, or all. Each runs even if an earlier one has failed."""

import os
import sys
import time

from portability import shaders, wheels, windows
from portability.tools import BUILD, Failure

CHECKS = {"wheels": wheels.check, "shaders": shaders.check, "windows": windows.check}


def main(names: list[str]) -> None:
    if unknown := set(names) - CHECKS.keys():
        sys.exit(f"there is no check {', '.join(unknown)}; choose from {', '.join(CHECKS)}")
    BUILD.mkdir(parents=True, exist_ok=True)
    os.environ["WARHERD_CACHE"] = str(BUILD / "cache")
    failed = []
    for name in names or CHECKS:
        print(f"== {name}", flush=True)
        began = time.perf_counter()
        try:
            for finding in CHECKS[name]():
                print(f"{time.perf_counter() - began:5.0f} s  {finding}", flush=True)
        except Failure as failure:
            print(f"FAILED: {failure}", flush=True)
            failed.append(name)
    sys.exit(f"FAILED: {', '.join(failed)}" if failed else print("passed"))


if __name__ == "__main__":
    main(sys.argv[1:])
