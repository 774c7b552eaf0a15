"""Compiling a test's own kernels, and running them on each back end."""

import importlib.util
import itertools
from dataclasses import replace

import numpy as np

from warherd._gpu.adapters import adapter_for_simulation
from warherd._gpu.device import open_gpu
from warherd._kernel.checker import Checker
from warherd._kernel.language import Table, Words, abreast
from warherd._kernel.llvm.vectors import LANES
from warherd._kernel.native import Program
from warherd._kernel.target import Buffer, Field, Target, lay_out
from warherd._kernel.wgsl import Shader
from warherd._schema.layout import Bits

HEADER = """\
from collections.abc import Iterator
from typing import NamedTuple
from warherd._kernel.language import *
given, results, memory, shared = Words("given"), Words("results"), Words("memory"), Words("shared")
rows, packed = Table("row"), Packed("row", "packed")
ON, OFF = Switch(), Switch()
LEAST, MOST, YES = -2147483648, 2147483647, True
class Pair(NamedTuple):
    x: int
    flag: bool
class Nest(NamedTuple):
    target: int
    pair: Pair
"""
BUFFERS = [
    Buffer("given", "read"),
    Buffer("results"),
    Buffer("memory"),
    Buffer("shared", "atomic"),
    Buffer("rows", record="Row"),
]
# A row is five words: whole, packed, and the three of `several`. The column `absent` has none.
PACKED = Bits("packed", low=5, flag=1, middle=10, high=16)
ROW = lay_out("row", BUFFERS[-1], ["whole", "packed", "several"], [PACKED], lengths={"several": 3})
ROW["absent"] = Field("row", "absent", "absent", None)
_numbers = itertools.count()
listed = Words("listed")


def module_of(folder, source):
    path = folder / f"kernels_{next(_numbers)}.py"
    path.write_text(HEADER + source, encoding="utf-8")
    spec = importlib.util.spec_from_file_location(path.stem, path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def target_of(module, hooks=()):
    return Target(BUFFERS, {"row": ROW}, [module.ON], dict(hooks))


def run(device, kernel, target, arrays, count):
    """Calls kernel(n) for each n below count, and returns the arrays as it leaves them."""
    arrays = {name: np.array(words, np.int32) for name, words in arrays.items()}
    if device == "wide":
        return _abreast(kernel, target, arrays, count)
    if device not in ("cpu", "checked"):
        return _on_adapter(device, kernel, target, arrays, count)
    program = Program([kernel], Checker(target), checked=device == "checked")
    for number in range(count):
        program.call(kernel, arrays, number)
    return arrays


def for_listed(work):
    @abreast("for_listed", Table("row"), "absent")
    def run(first: int, end: int) -> None:
        for place in range(first, end):
            work(listed[place])

    return run


def _abreast(kernel, target, arrays, count):
    """In a jumbled order, and in two runs, so that vectors are left part empty."""
    entry, target = for_listed(kernel), replace(target, buffers=[*target.buffers, Buffer("listed")])
    program = Program([entry], Checker(target), checked=False, wide=True)
    order = np.append(np.random.default_rng(count).permutation(count), [-1] * LANES).astype(np.int32)
    for first, end in ((0, count // 5), (count // 5, count)):
        program.call(entry, arrays | {"listed": order}, first, end)
    return arrays


def _on_adapter(device, kernel, target, arrays, count):
    function = Checker(target).check(kernel)
    shader, gpu = Shader([function], target), open_gpu(adapter_for_simulation(device))
    call = f"if id.x < {count}u {{ {shader.name_of(function)}(i32(id.x)); }}"
    entry = f"@compute @workgroup_size(8) fn probe(@builtin(global_invocation_id) id: vec3u) {{ {call} }}"
    stage = {"module": gpu.shader(shader.text, entry), "entry_point": "probe"}
    pipeline = gpu.device.create_compute_pipeline(layout="auto", compute=stage)
    buffers = {each: gpu.storage(each.name, arrays[each.name]) for each in function.buffers & {*target.buffers}}
    entries = [{"binding": target.buffers.index(each), "resource": {"buffer": held}} for each, held in buffers.items()]
    encoder = gpu.device.create_command_encoder()
    compute = encoder.begin_compute_pass()
    compute.set_pipeline(pipeline)
    compute.set_bind_group(0, gpu.device.create_bind_group(layout=pipeline.get_bind_group_layout(0), entries=entries))
    compute.dispatch_workgroups(-(-count // 8))
    compute.end()
    gpu.queue.submit([encoder.finish()])
    for each, held in buffers.items():
        arrays[each.name] = gpu.read(held, "i4", arrays[each.name].size).reshape(arrays[each.name].shape)
    return arrays
