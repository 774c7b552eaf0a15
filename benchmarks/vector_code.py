"""The CPU engine's machine code for several processors: python benchmarks/vector_code.py [FOLDER for the listings]"""

import re
import sys
from pathlib import Path

from llvmlite import binding

from warherd._engine.cpu_dispatch import job_runner, target_for
from warherd._kernel.checker import Checker
from warherd._kernel.llvm.module import Module
from warherd._kernel.machine_code import optimised
from warherd._lab.bench.scenes import stage
from warherd._rules.schedule import PASSES
from warherd._scenario.scenario import compiled_of
from warherd._state.quantise import constants_of

# For each: its triple, its name to LLVM, and how an instruction on a whole vector is written.
PROCESSORS = {
    "x86-64, SSE2": ("x86_64-unknown-linux-gnu", "x86-64", r"%xmm"),
    "x86-64, AVX2": ("x86_64-unknown-linux-gnu", "x86-64-v3", r"%ymm"),
    "x86-64, AVX-512": ("x86_64-unknown-linux-gnu", "x86-64-v4", r"%[yz]mm|%k\d"),
    "aarch64, NEON": ("aarch64-unknown-linux-gnu", "neoverse-n1", r"\bv\d+\.(16b|8h|4s|2d)|\bq\d+"),
}


def listing(text, processor):
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    triple, name, _ = PROCESSORS[processor]
    machine = binding.Target.from_triple(triple).create_target_machine(name, opt=2, jit=True)
    return machine.emit_assembly(optimised(text, machine, 2))


def counts(assembly, processor):
    """For each function, with the vector kernels that it calls: its instructions on whole vectors, and all of them."""
    found = {}
    bodies = dict(re.findall(r"^\.L(\w+)\.\d+:$(.*?)^\.Lfunc_end", assembly, re.MULTILINE | re.DOTALL))
    for name, body in bodies.items():
        called = set(re.findall(r"\.L(wide_\w+)\.\d+", body)) - {name}
        instructions = re.findall(r"^\t[a-z].*", body + "".join(map(bodies.get, called)), re.MULTILINE)
        found[name] = sum(bool(re.search(PROCESSORS[processor][2], each)) for each in instructions), len(instructions)
    return found


def melee_text(*, wide):
    target = target_for(constants_of(compiled_of(stage("engaged", 100)).plan).layouts)
    return Module([Checker(target).check(job_runner(PASSES, wide=wide))], target, checked=False, wide=wide).text()


if __name__ == "__main__":
    texts = {wide: melee_text(wide=wide) for wide in (True, False)}
    for processor in PROCESSORS:
        staged, plain = (listing(text, processor) for text in texts.values())
        stages = {name: each for name, each in counts(staged, processor).items() if name.endswith("_abreast")}
        print(f"{processor}: instructions on whole vectors, of all")
        for name, (vectors, total) in (stages | {"act, man by man": counts(plain, processor)["act"]}).items():
            print(f"  {name:26}{vectors:7,} of {total:6,}{vectors / total:6.0%}")
        for folder in map(Path, sys.argv[1:]):
            folder.mkdir(parents=True, exist_ok=True)
            (folder / f"{processor.replace(', ', '-')}.s").write_text(staged, encoding="utf-8")
