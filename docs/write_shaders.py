"""Writes the shaders that the kernels compile to, for reading: `make shaders`."""

import sys
from pathlib import Path

from warherd._engine.gpu_dispatch import shaders_for
from warherd._rules.catalogue import RULES
from warherd._rules.layouts import EVERY_RULE, layouts_for
from warherd._rules.schedule import EXPORT, PASSES

ALWAYS = layouts_for(frozenset(rule for rule in RULES if rule.name == "base" or rule.by_order))


def kernel_shaders() -> dict[str, str]:
    mixes = {"every_rule": (EVERY_RULE, PASSES), "melee": (ALWAYS, PASSES), "frame": (EVERY_RULE, EXPORT)}
    return {name: shaders_for(*mix).text for name, mix in mixes.items()}


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in kernel_shaders().items():
        (folder / f"{name}.wgsl").write_text(text, encoding="utf-8")
        print(folder / f"{name}.wgsl")
