"""Writes the shaders that the kernels compile to, for reading: `make shaders`."""

import sys
from dataclasses import replace
from pathlib import Path

from warherd._engine.gpu_dispatch import shaders_for
from warherd._engine.gpu_shapes import HARDWARE, SOFTWARE
from warherd._kernel.paging import Pages
from warherd._rules.catalogue import RULES
from warherd._rules.layouts import EVERY_RULE, layouts_for
from warherd._rules.schedule import EXPORT, PASSES

ALWAYS = layouts_for(frozenset(rule for rule in RULES if rule.name == "base" or rule.by_order))
_LARGE = ("bodies", "counters")  # of rows and of atomic words; with more, a shader would pass WebGPU's 8 bindings
PAGED = replace(HARDWARE, paged=tuple(Pages(name, 2, 1 << 22) for name in _LARGE))


def kernel_shaders() -> dict[str, str]:
    """Each dispatch's, by a name such as `melee.act`."""
    mixes = {
        "every_rule": (EVERY_RULE, PASSES, HARDWARE),
        "melee": (ALWAYS, PASSES, HARDWARE),
        "frame": (EVERY_RULE, EXPORT, HARDWARE),
        "software": (EVERY_RULE, (*PASSES, *EXPORT), SOFTWARE),
        "paged": (ALWAYS, PASSES, PAGED),
    }
    return {
        f"{name}.{dispatch.name}": dispatch.text
        for name, mix in mixes.items()
        for dispatches in shaders_for(*mix).dispatches.values()
        for dispatch in dispatches
    }


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in kernel_shaders().items():
        (folder / f"{name}.wgsl").write_text(text, encoding="utf-8")
        print(folder / f"{name}.wgsl")
