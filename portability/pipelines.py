"""Every shader as warherd assembles it, with its pipelines. Those of drawing are noted as the real code makes them."""

import re
import tempfile
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
from characters.modelling import Gltf, dummy
from render import castles, staging

from docs.write_shaders import kernel_shaders
from portability.tools import ROOT, Failure
from warherd._characters import quality
from warherd._gpu.adapters import adapter_for_drawing
from warherd._gpu.device import Gpu, open_gpu
from warherd._render import armies, rows
from warherd._render.renderer import Renderer
from warherd._schema.frame import FRAME_SOLDIER, OnDevice
from warherd._schema.scenery import ModelSpec, Scene, Scenery
from warherd._viewer.playback.crowd import Sampler

# {"name": text, "code": WGSL, "pipelines": [what wgpu is given to make each, less the module and the layout]}
Module = dict[str, Any]

STAGES = ("compute", "vertex", "fragment")
_ENTRY_POINT = re.compile(r"@(compute|vertex|fragment)\b[^{]*?\bfn (\w+)")
_FLAG = re.compile(r"^const (\w+)[^=]*= (true|false);", re.MULTILINE)


def kernels() -> list[Module]:
    return [
        {
            "name": name,
            "code": code,
            "pipelines": [{"compute": {"entry_point": each}} for _, each in _ENTRY_POINT.findall(code)],
        }
        for name, code in kernel_shaders().items()
    ]


def drawing() -> list[Module]:
    gpu = open_gpu(adapter_for_drawing("gpu"))
    with _noting(gpu) as found, tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        # With an empty cache the figures are baked. How finely does not change the baker's shaders.
        stack.enter_context(mock.patch.dict("os.environ", WARHERD_CACHE=folder))
        coarse = replace(quality.QUALITIES["low"], elevations=(35.0, 65.0))
        stack.enter_context(mock.patch.dict(quality.QUALITIES, dict.fromkeys(quality.QUALITIES, coarse)))
        models = _models(Path(folder))
        flat = staging.scenery([20] * 4, models=[*models, models[0], _orange(Path(folder))])
        hilly = staging.scenery(
            [40, 40], models=models, heights=np.eye(8, dtype=np.float32), tints=[(0, 200, 0)], blasts=True
        )
        warnings.filterwarnings("ignore", "orange.glb has no .* clip")
        Renderer(gpu, flat, (64, 36), "low").close()
        with closing(Renderer(gpu, hilly, (64, 36), "medium")) as renderer:
            renderer.map_picture(16)
        with (
            mock.patch.object(rows, "rows_per_buffer", lambda gpu: 64),
            mock.patch.object(armies, "appends_together", lambda gpu: gpu.adapter.software),
        ):
            Renderer(gpu, flat, (64, 36), "high").close()
        Renderer(gpu, replace(_besieged(hilly), scene=Scene(23, "rain", blood=True)), (64, 36), "low").close()
        Renderer(gpu, replace(flat, scene=Scene(weather="snow")), (64, 36), "low").close()
        _sample_a_crowd(gpu, flat)
    return [
        {"name": "+".join(_entry_points(pipelines)), "code": code, "pipelines": pipelines}
        for code, pipelines in found.items()
    ]


def check_complete(modules: list[Module]) -> None:
    """So that a new file, entry point or switch cannot go unchecked."""
    missed = []
    for file in sorted((ROOT / "src").rglob("*.wgsl")):
        text = file.read_text(encoding="utf-8")
        users = [module for module in modules if text in module["code"]]
        used = {name for module in users for name in _entry_points(module["pipelines"])}
        missed += (
            [f"{name} in {file.name}" for _, name in _ENTRY_POINT.findall(text) if name not in used]
            if users
            else [file.name]
        )
    flags = {flag for module in modules for flag in _FLAG.findall(module["code"])}
    missed += [
        f"{name} = {value}" for name in sorted(dict(flags)) for value in ("true", "false") if (name, value) not in flags
    ]
    if missed:
        raise Failure(f"the scenes in portability/pipelines.py never reach {', '.join(missed)}")


def _entry_points(pipelines: list[dict[str, Any]]) -> list[str]:
    return list(dict.fromkeys(each[stage]["entry_point"] for each in pipelines for stage in STAGES if stage in each))


def _models(folder: Path) -> list[ModelSpec]:
    """One of plain colours, and one with a texture."""
    plain, textured = dummy(), dummy()
    material = textured.material(texture={"index": textured.texture([[(255, 0, 0), (0, 0, 255)]])})
    corners = {"TEXCOORD_0": textured.accessor([(0, 0), (1, 0), (0, 1)])}
    textured.node(mesh=textured.mesh(attributes=corners, material=material))
    files = plain.save(folder / "plain.glb"), textured.save(folder / "textured.glb")
    return [ModelSpec(file, height=0.4) for file in files]  # the dummy is wider than it is tall


def _orange(folder: Path) -> ModelSpec:
    """On the blue side, its colours are kept apart."""
    model = Gltf()
    model.box("Trunk", (-0.3, 0, -0.3), (0.3, 1, 0.3), (0.7, 0.22, 0.02, 1))
    return ModelSpec(model.save(folder / "orange.glb"), height=1, forward="+z")


def _besieged(scenery: Scenery) -> Scenery:
    works = castles.castle()
    kinds = tuple(replace(kind, projectile="stone", arc=True) for kind in scenery.kinds)
    return replace(scenery, features=works.features, sections=works.sections, kinds=kinds)


def _sample_a_crowd(gpu: Gpu, scenery: Any) -> None:
    soldiers = OnDevice(gpu.storage("soldiers", FRAME_SOLDIER.zeros(80)), 80)
    with closing(Sampler(gpu, scenery)) as sampler:
        sampler.take(replace(staging.frame(), soldiers=soldiers))


@contextmanager
def _noting(gpu: Gpu) -> Iterator[dict[str, list[dict[str, Any]]]]:
    found: dict[str, list[dict[str, Any]]] = {}
    code_of: dict[Any, str] = {}

    def note_module(module: Any, code: str, **_: Any) -> None:
        code_of[module], found[code] = code, []

    def note_pipeline(_: Any, layout: Any, **parts: Any) -> None:
        parts = {key: part for key, part in parts.items() if part is not None}
        for stage in parts.keys() & STAGES:
            parts[stage] = dict(parts[stage])
            code = code_of[parts[stage].pop("module")]
            parts[stage].setdefault("entry_point", dict(_ENTRY_POINT.findall(code))[stage])
        if parts not in found[code]:
            found[code].append(parts)

    def spy(name: str, note: Callable[..., None]) -> Any:
        create = getattr(gpu.device, name)

        def create_and_note(**arguments: Any) -> Any:
            note(made := create(**arguments), **arguments)
            return made

        return mock.patch.object(gpu.device, name, create_and_note)

    with (
        spy("create_shader_module", note_module),
        spy("create_compute_pipeline", note_pipeline),
        spy("create_render_pipeline", note_pipeline),
    ):
        yield found
