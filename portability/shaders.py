"""Every shader passes compilers other than the ones that the tests use."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from portability import pipelines, wine
from portability.pipelines import Module
from portability.tools import BUILD, Failure, dawn, node

# A compiler is given a file of modules, and prints {"compiled": entry points, "faults": [text]}.
Compiler = Callable[[Path], str]

_OUT = "@group(0) @binding(0) var<storage, read_write> out: array<u32>;"
_MAIN = "@compute @workgroup_size(64) fn main(@builtin(local_invocation_index) i: u32)"
# Both are right by wgpu's own compiler, so only the one under test can refuse them.
_BARRIER_FOR_SOME = _OUT + _MAIN + "{ if i > 0u { workgroupBarrier(); } out[i] = i; }"
_TOO_MUCH_SHARED = _OUT + "var<workgroup> all: array<u32, 9000>;" + _MAIN + "{ all[out[0]] = i; out[i] = all[out[1]]; }"


def check() -> Iterator[str]:
    kernels, drawing = pipelines.kernels(), pipelines.drawing()
    pipelines.check_complete(kernels + drawing)
    yield f"{len(kernels)} modules of kernels and {len(drawing)} of drawing hold every WGSL file and entry point"

    tint = partial(node, "node", Path(__file__).with_name("tint.mjs"), dawn())
    dxc, dxc_and_fxc = _direct3d("dxcompiler.dll"), _direct3d("dxcompiler.dll", "d3dcompiler_47.dll")
    _refuses(tint, _BARRIER_FOR_SOME, "uniform control flow")
    yield f"Tint: {_accepts(tint, kernels + drawing)} entry points"
    _refuses(dxc, _TOO_MUCH_SHARED, "DXC: ")
    yield f"DXC: {_accepts(dxc, kernels)} entry points of kernels"
    _refuses(dxc_and_fxc, _TOO_MUCH_SHARED, "FXC D3DCompile error")
    # wgpu's wheel has only FXC. It takes minutes over the kernels, so on DX12 `auto` gives it only the drawing.
    yield f"DXC and FXC: {_accepts(dxc_and_fxc, drawing)} entry points of drawing"


def _direct3d(*libraries: str) -> Compiler:
    folder = dawn() / "dist" / "win32-x64"
    return lambda file: wine.python("-m", "portability.hlsl", file, *(folder / name for name in libraries))


def _compile(compiler: Compiler, modules: list[Module]) -> tuple[int, list[str]]:
    (file := BUILD / "shaders.json").write_text(json.dumps(modules))
    report = json.loads(compiler(file).splitlines()[-1])
    return report["compiled"], report["faults"]


def _accepts(compiler: Compiler, modules: list[Module]) -> int:
    compiled, faults = _compile(compiler, modules)
    if faults:
        raise Failure("\n\n".join(faults))
    wanted = sum(stage in each for module in modules for each in module["pipelines"] for stage in pipelines.STAGES)
    if compiled != wanted:
        raise Failure(f"only {compiled} of {wanted} entry points reached the compiler")
    return compiled


def _refuses(compiler: Compiler, code: str, words: str) -> None:
    _, faults = _compile(
        compiler, [{"name": "broken", "code": code, "pipelines": [{"compute": {"entry_point": "main"}}]}]
    )
    if not any(words in fault for fault in faults):
        raise Failure(f"a broken shader should be refused with {words!r}, and gave {faults}:\n{code}")
