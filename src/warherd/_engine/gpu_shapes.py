"""The shapes that shaders take for an adapter and a battle. None changes a result."""

import functools
from dataclasses import dataclass, replace

import numpy as np

from warherd._engine.gpu_notes import NOTES
from warherd._kernel.paging import Pages
from warherd._kernel.target import Buffer, Field, Target
from warherd._rules import auras
from warherd._rules.layouts import Layouts
from warherd._schema.units import NEAR_METRE
from warherd._state.packing import Packed

UNIFORM_BYTES = 1 << 16  # what WebGPU promises in one binding
# A scout may go through them all several times, and a lane's soldiers share llvmpipe's 65,535 turns.
_MANY_SIGHTINGS = 1000
_WIDE_AURA = 20 * NEAR_METRE  # likewise, through all the men within it


@dataclass(frozen=True)
class Shape:
    lanes: int  # in a workgroup
    turns: int  # soldiers whom a lane takes through `act`
    scouts: int  # and through `scout`
    span: int | None  # soldiers to a lane in another grouped pass, if not the pass's own number
    scanned: int | None  # cells to a lane in `scan`, if not a whole chunk
    combines: bool  # atomics on shared totals
    uniform_herds: bool  # where they are only read
    splits: bool  # the largest pass into several shaders
    paged: tuple[Pages, ...] = ()


# A GPU wants many short threads, and few atomics on any one word.
HARDWARE = Shape(lanes=256, turns=1, scouts=2, span=2, scanned=4, combines=True, uniform_herds=False, splits=False)
# llvmpipe runs a stage even for lanes that find its queue empty, and loads a uniform ten times faster than storage.
# One who hunts a named herd may look through thousands of other enemies, so few can share a lane's limit on loops.
SOFTWARE = Shape(lanes=64, turns=16, scouts=2, span=None, scanned=None, combines=False, uniform_herds=True, splits=True)


def shape_for(is_software: bool, packed: Packed, paged: tuple[Pages, ...]) -> Shape:
    shape, layouts, herds = SOFTWARE if is_software else HARDWARE, packed.layouts, packed.arrangement.totals["herds"]
    has_wide_auras = auras.rule in layouts.uses and packed.buffers["herds"]["aura_radius"].max() > _WIDE_AURA
    if is_software and (packed.arrangement.sightings > _MANY_SIGHTINGS or has_wide_auras):
        shape = replace(shape, scouts=1)
    has_arrays = any(field.length > 1 for field in layouts.target.tables["herd"].values())
    fits = herds * herd_row(layouts).itemsize <= UNIFORM_BYTES and not has_arrays
    fits &= all(each.buffer != "herds" for each in paged)
    return replace(shape, uniform_herds=shape.uniform_herds and fits, paged=paged)


@functools.cache
def herd_row(layouts: Layouts) -> np.dtype[np.void]:
    """On the device it also holds its notes, and is padded to 16 bytes, as a uniform's rows must be."""
    spare = [f"spare_{number}" for number in range(-(layouts.words("herd") + len(NOTES)) % 4)]
    return np.dtype(layouts.dtypes["herd"].descr + [(name, "<i4") for name in (*NOTES.values(), *spare)])


def device_target(layouts: Layouts) -> Target:
    target, row = layouts.target, herd_row(layouts)
    herd, stride = dict(target.tables["herd"]), row.itemsize // 4
    added = [name for name in row.names or () if name not in herd]
    for offset, name in enumerate(added, layouts.words("herd")):
        herd[name] = Field("herd", name, name, herd["world"].buffer, offset=offset)
    # Atomics are combined by address, so the frame's herds go by words.
    words = Buffer("frame_herds", "atomic")
    tables = {
        "herd": {name: replace(field, stride=stride) for name, field in herd.items()},
        "frame_herd": {name: replace(field, buffer=words) for name, field in target.tables["frame_herd"].items()},
    }
    buffers = [words if each.name == words.name else each for each in target.buffers]
    return replace(target, buffers=buffers, tables={**target.tables, **tables})
