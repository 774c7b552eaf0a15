"""Draws the soldiers, and all that goes with them. The host's work does not depend on how many there are.

cull    splats the smallest soldiers, and counts the rest into bins by distance
scan    turns the counts into offsets, and sizes the later passes and draws
deal    puts each soldier in his bin
pick    finds his place within the bin, his sprite and his pose, if he is to be drawn with triangles
muster  makes meshes of the nearest, while the budget lasts
stamp   puts the smallest billboards among the splats, where triangles would cost more than their pixels

Sprites are then blended from far to near, which anti-aliases them without a halo, and the same way every time.
"""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._characters.character import (
    CELL_ALIGNMENT,
    FIGURE_SHADER,
    PAGE_HEIGHT,
    PAGE_WIDTH,
    SPRITE,
    vertex_buffer_layout,
)
from warherd._gpu.device import MAX_GROUPS_PER_DIMENSION, WORKGROUP, Gpu, workgroups
from warherd._render.banners import Banners
from warherd._render.billow import Billow
from warherd._render.blasts import Blasts
from warherd._render.camera import Size
from warherd._render.cast import CLIP, COLOR, HERD, Cast
from warherd._render.castle.works import Works
from warherd._render.character_cache import SPRITE_MIPS
from warherd._render.flames import Flames
from warherd._render.levels import Levels
from warherd._render.light import light_of
from warherd._render.marks import Marks, sampling_step
from warherd._render.moods import moods_of
from warherd._render.particles import FLECKS, Particles
from warherd._render.program import Program, Resources, Step, Steps, grid_triangles
from warherd._render.quality import Detail
from warherd._render.rows import Rows, frame_declarations
from warherd._render.settings import BINS, SETTINGS, settings_for
from warherd._render.shots import COMMANDS, Shots, has_more_than_arrows
from warherd._render.store import Store, sampler
from warherd._render.tables import table, table_reader, write_table
from warherd._render.tile_list import TileList
from warherd._render.view import View
from warherd._schema.frame import Frame
from warherd._schema.layout import wgsl_constants

_COUNTS_BYTES = 4 * (BINS + 8)  # the start of Sorted, in army.wgsl
_TEAM = 256  # threads in a pass that is one workgroup
_TILE = 16  # pixels; splats are resolved only in tiles that have any
_MOST_MESHES = 2048
_FURTHEST_STRAYING = 12.0  # metres. Among walls it is far less, or men would show on the wrong side
_PICK_BYTES = 80

# Where each indirect command starts, in words. The last is repeated for each figure.
_DRAW_WORDS = 8
_COMMAND_NAMES = (
    "DEAL_GROUPS",
    "PICK_GROUPS",
    "LARGE_DRAW",
    "SMALL_DRAW",
    "RING_DRAW",
    *COMMANDS.values(),
    "STAMP_GROUPS",
    "WAVE_DRAW",
    "PUFF_DRAW",
    "MASK_DRAW",
    "FLECK_DRAW",
    "STAIN_DRAW",
    "MESH_DRAWS",
)
_COMMANDS = {name: _DRAW_WORDS * index for index, name in enumerate(_COMMAND_NAMES)}


def appends_together(gpu: Gpu) -> bool:
    """Whether `cull` lists soldiers a workgroup at a time. The barriers cost a software adapter more than they save."""
    return not gpu.adapter.software


class Armies:
    def __init__(self, gpu: Gpu, cast: Cast, field: Resources, works: Works, detail: Detail) -> None:
        self._gpu, ground, scenery = gpu, works.ground, works.scenery
        has_works, has_shots = bool(scenery.sections), has_more_than_arrows(scenery)
        store = self._store = Store(gpu)
        self._targets = Store(gpu)
        self._cast, self._detail, self._field_size = cast, detail, ground.size
        self._rows = Rows(store, blasts=cast.blasts, works=has_works, shots=has_shots)
        # Plain walls too shade men, and must be cleared by a shot that arcs.
        is_mapped = has_works or bool(works.order)
        self._levels = Levels(store, works) if is_mapped else None
        self._tiles = TileList(gpu, _TILE, field["view"])
        self._scenery, self._shown_herds = scenery, cast.herds
        self._bound: dict[str, Any] = {}
        self.soldiers = int(cast.herds["count"].sum())
        self._billboards = min(self.soldiers, detail.billboards)
        quads = grid_triangles(2, 2).ravel() + 4 * np.arange(self._billboards, dtype=np.uint32)[:, None]
        self._quads = store.buffer("billboards", quads, "INDEX")
        self._resources = {
            **field,
            **cast.sprites,
            **(self._levels.resources if self._levels else {}),
            "herds": table(store, cast.herds),
            "clips": table(store, cast.clips),
            "settings": store.buffer("settings", SETTINGS.zeros(1), "UNIFORM"),
            "sorting": store.buffer("billboards", _COUNTS_BYTES + 8 * (self._billboards + 1)),
            "candidates": store.buffer("soldiers in view", 8 * self.soldiers),
            "picks": store.buffer("billboards", _PICK_BYTES * self._billboards),
            "meshed": store.buffer("near soldiers", 4 * _MOST_MESHES * len(cast.figures)),
            "figure_sampler": sampler(gpu),
        }
        constants = {
            "DRAW_WORDS": _DRAW_WORDS,
            "BINS": BINS,
            "FLAT_FIELD": ground.flat,
            "WORKS": has_works,
            "WALLS": is_mapped,
            "SHOTS": has_shots,
            "FRUGAL": detail.frugal,
            "APPEND_TOGETHER": appends_together(gpu),
            "MOST_MESHES": _MOST_MESHES,
            "FLECKS": FLECKS,
            "MOST_FLECKED": detail.flecked,
            "TEAM": _TEAM,
            "WORKGROUP": WORKGROUP,
            "MAX_GROUPS": MAX_GROUPS_PER_DIMENSION,
            "PAGE_WIDTH": PAGE_WIDTH,
            "PAGE_HEIGHT": PAGE_HEIGHT,
            "CELL_ALIGNMENT": CELL_ALIGNMENT,
            "SPRITE_MIPS": SPRITE_MIPS,
        }
        declarations = (
            frame_declarations(gpu, self.soldiers)
            + cast.declarations
            + table_reader(HERD, "herds")
            + SETTINGS.wgsl()
            + wgsl_constants(constants | _COMMANDS)
        )

        levels = "levels.wgsl" if is_mapped else "no_levels.wgsl"
        soldiers = "soldiers.wgsl", "lifts.wgsl" if has_works else "no_lifts.wgsl"

        def program(*parts: Any) -> Program:
            shared = declarations, "heights.wgsl", "marks.wgsl", levels, "army.wgsl", "tints.wgsl"
            return Program(gpu, *light_of(scenery.scene).shaders, *shared, *parts)

        billow = Billow(store, detail)
        self._shots = Shots(program, scenery, detail, billow)
        self._blasts = Blasts(store, program, detail, billow, flat=ground.flat, needed=cast.blasts)
        self._marks = Marks(store, program, soldiers, light_of(scenery.scene), detail)
        self._flames = Flames(store, program, soldiers, cast, works, detail, billow)
        self._banners = Banners(store, program, soldiers, cast, detail)
        self._particles = Particles(store, program, soldiers, scenery.scene, detail, billow)
        self._resources["blasting"] = self._blasts.resources["blasting"]
        self._resources["commands"] = store.buffer("indirect commands", self._first_commands(), "STORAGE|INDIRECT")

        splatting = *self._tiles.sources, "splat_pixels.wgsl", "add_splats.wgsl"
        appearance = *soldiers, table_reader(CLIP, "clips"), "shading.wgsl", "carriage.wgsl", "appearance.wgsl"
        boxes = table_reader(SPRITE, "sprites"), "sprite_boxes.wgsl"
        culling = program(*splatting, *soldiers, "shading.wgsl", "splat.wgsl", "append.wgsl", "cull.wgsl")
        sprites = program(*boxes, "sprites.wgsl", "small_sprites.wgsl")
        self._steps = steps = Steps(detail.samples)
        steps.add_compute("cull", culling)
        steps.add_compute("scan", program("prefix_sum.wgsl", "plan.wgsl"))
        steps.add_compute("deal", culling)
        steps.add_compute("pick", program(*appearance, "pick.wgsl"))
        steps.add_compute("muster", program("prefix_sum.wgsl", "muster.wgsl"))
        steps.add_compute("stamp", program(*splatting, *appearance, *boxes, "stamp.wgsl"))
        steps.add_render("splat", program(*self._tiles.sources, "splat_pixels.wgsl", "resolve_splats.wgsl"), blend=True)
        for name in ("shadow", "ring", "billboard", "small"):
            steps.add_render(name, sprites, blend=True)
        for name in ("occluder", "mask"):
            steps.add_render(name, sprites, colors=False)
        skinning = {
            plain: program(wgsl_constants({"PLAIN": plain}), FIGURE_SHADER, "meshes.wgsl")
            for plain in {figure.plain for figure in cast.figures}
        }
        self._meshes = self._upload_meshes(store, skinning)

    def _first_commands(self) -> NDArray[np.uint32]:
        """With the words that no pass writes."""
        figures = self._cast.figures
        commands = np.zeros(_COMMANDS["MESH_DRAWS"] + _DRAW_WORDS * len(figures), np.uint32)
        commands[_COMMANDS["MESH_DRAWS"] :: _DRAW_WORDS] = [figure.triangles.size for figure in figures]
        commands[_COMMANDS["WAVE_DRAW"]] = self._blasts.index_counts["wave"]
        commands[_COMMANDS["PUFF_DRAW"]] = self._blasts.index_counts["puff"]
        commands[_COMMANDS["MASK_DRAW"] + 1] = 1
        return commands

    def _upload_meshes(self, store: Store, programs: dict[bool, Program]) -> list[tuple[Step, Any, Any]]:
        pipelines = {
            (plain, closed): programs[plain].render(
                "mesh", self._detail.samples, buffers=[vertex_buffer_layout()], cull="back" if closed else "none"
            )
            for plain, closed in {(figure.plain, figure.closed) for figure in self._cast.figures}
        }
        meshes = []
        for index, figure in enumerate(self._cast.figures):
            counts = np.array([figure.joints.shape[1], figure.morphs.shape[1], index, 0], np.uint32)
            own = {
                "figure": store.buffer("a figure", counts, "UNIFORM"),
                "figure_joints": store.buffer("a figure's poses", figure.joints),
                "figure_morphs": store.buffer("a figure's morphs", figure.morphs),
                "figure_texture": store.image(figure.texture, "rgba8unorm-srgb").create_view(),
            }
            vertices = store.buffer("a figure's vertices", figure.vertices, "VERTEX")
            triangles = store.buffer("a figure's triangles", figure.triangles, "INDEX")
            step = Step(pipelines[figure.plain, figure.closed], programs[figure.plain].bind(self._resources | own))
            meshes.append((step, vertices, triangles))
        return meshes

    def resize(self, size: Size) -> None:
        self._targets.close()
        self._resources["splats"] = self._targets.buffer("splats", 8 * size[0] * size[1])
        self._tiles.resize(self._targets, size)
        self._resources["tiles"] = self._tiles.buffer
        self._bound = {}

    def close(self) -> None:
        self._rows.close()
        self._targets.close()
        self._store.close()

    def prepare(self, frame: Frame, view: View, selected: Collection[int], marks_cell: float) -> None:
        self._view, rows = view, self._rows
        rows.take(frame)
        if rows.soldiers > self.soldiers:
            raise ValueError(f"the frame has {rows.soldiers} soldiers, and the scenery only {self.soldiers}")
        if rows.buffers != self._bound:
            self._bound = rows.buffers
            for part in (self._steps, self._shots, self._marks, self._flames, self._banners, self._particles):
                part.bind(self._resources | rows.buffers)
            self._blasts.unbind()
        if self._levels:
            self._levels.show(frame.sections)
        sampling = sampling_step(self.soldiers, marks_cell)
        self._write_settings(view, frame.tick, sampling, self._write_herds(frame, selected))
        encoder = self._gpu.device.create_command_encoder()
        encoder.clear_buffer(self._resources["sorting"], 0, _COUNTS_BYTES)
        for name in ("splats", "tiles"):
            encoder.clear_buffer(self._resources[name])
        self._marks.clear(encoder)
        if rows.may_have_blasts:
            self._blasts.prepare(encoder, self._resources | rows.buffers)

        steps, commands = self._steps, encoder.begin_compute_pass()
        self._marks.tread(commands, -(-rows.soldiers // sampling))
        self._flames.kindle(commands, frame.sections, rows.arrows)
        self._marks.settle(commands)
        steps.begin("cull", commands).dispatch_workgroups(*workgroups(rows.soldiers))
        steps.begin("scan", commands).dispatch_workgroups(1)
        steps.begin("deal", commands).dispatch_workgroups_indirect(*self._command("DEAL_GROUPS"))
        steps.begin("pick", commands).dispatch_workgroups_indirect(*self._command("PICK_GROUPS"))
        if self._any_large:
            steps.begin("muster", commands).dispatch_workgroups(1)
        steps.begin("stamp", commands).dispatch_workgroups_indirect(*self._command("STAMP_GROUPS"))
        self._tiles.gather(commands)
        self._banners.place(commands)
        if rows.arrows:
            self._shots.find(commands, workgroups(rows.arrows))
        if rows.may_have_blasts:
            self._blasts.sort(commands)
        commands.end()
        self._gpu.queue.submit([encoder.finish()])

    def draw_occluders(self, commands: Any) -> None:
        if self._any_large:
            self._draw_quads(commands, "occluder", "LARGE_DRAW")

    def draw_mud(self, commands: Any) -> None:
        self._marks.draw_mud(commands)

    def draw_on_ground(self, commands: Any) -> None:
        if self._any_large:
            self._particles.draw_near(commands, "stain", self._command("STAIN_DRAW"))
            self._draw_quads(commands, "shadow", "LARGE_DRAW")
        if self._rows.may_have_blasts:
            self._blasts.draw(commands, "wave", self._command("WAVE_DRAW"))
        if self._selected:
            self._draw_quads(commands, "ring", "RING_DRAW")

    def draw_solids(self, commands: Any) -> None:
        for index, (step, vertices, triangles) in enumerate(self._meshes if self._any_large else ()):
            commands.set_vertex_buffer(0, vertices)
            commands.set_index_buffer(triangles, "uint32")
            step.begin(commands).draw_indexed_indirect(*self._command("MESH_DRAWS", index))
        self._banners.draw(commands)
        if self._rows.arrows:
            self._shots.draw(commands, ("ladder", "stone"), self._command)

    def draw_blended(self, commands: Any) -> None:
        self._steps.begin("splat", commands).draw_indirect(self._resources["tiles"], 0)
        if self._any_small:
            self._draw_quads(commands, "small", "SMALL_DRAW")
        # Large billboards take their dust with their haze, since they would have to write depths to stand in it.
        self._particles.draw_dust(commands, self._view, self._field_size)
        if self._any_large:
            self._draw_quads(commands, "billboard", "LARGE_DRAW")
            self._particles.draw_near(commands, "fleck", self._command("FLECK_DRAW"))
        self._flames.draw(commands)
        if self._rows.arrows:
            self._shots.draw(commands, ("arrow", "cloud"), self._command)
        if self._rows.may_have_blasts:
            if self._any_large:
                self._draw_quads(commands, "mask", "MASK_DRAW")
            self._blasts.draw(commands, "puff", self._command("PUFF_DRAW"))

    def draw_weather(self, commands: Any) -> None:
        self._particles.draw_weather(commands)

    def _draw_quads(self, commands: Any, step: str, command: str) -> None:
        commands.set_index_buffer(self._quads, "uint32")
        self._steps.begin(step, commands).draw_indexed_indirect(*self._command(command))

    def _command(self, name: str, index: int = 0) -> tuple[Any, int]:
        return self._resources["commands"], 4 * (_COMMANDS[name] + index * _DRAW_WORDS)

    def _write_herds(self, frame: Frame, selected: Collection[int]) -> int:
        """It returns a soldier of the beaten."""
        herds = self._cast.herds.copy()
        herds["color"][list(selected)] |= COLOR.pack(alpha=255)
        moods, loser = moods_of(self._scenery, frame.herds)
        herds["temper"] |= moods
        if herds.tobytes() != self._shown_herds.tobytes():
            write_table(self._store, self._resources["herds"], herds)
        self._selected, self._shown_herds = set(selected), herds
        return int(herds["first"][loser]) if loser else 0

    def _write_settings(self, view: View, tick: int, sampling: int, loser: int) -> None:
        row = settings_for(view, self._cast, self._detail, self._field_size)
        row["soldiers"], row["arrows"], row["herds"] = self._rows.soldiers, self._rows.arrows, len(self._cast.herds)
        row["selected"], row["billboards"] = len(self._selected), self._billboards
        row["banners"], row["flames"], row["fires"] = self._banners.count, self._flames.count, self._flames.fires
        row["tick"], row["sampling"], row["loser"] = tick, sampling, loser
        row["straying"] = min(np.sqrt(self.soldiers) / (400 if self._levels else 35), _FURTHEST_STRAYING)
        if self._levels:
            row["levels_x"], row["levels_y"], row["levels_texel"] = self._levels.placing
        self._gpu.write(self._resources["settings"], row)
        # From far enough off nobody can be of these sizes, and their passes are left out.
        self._any_large, self._any_small = row["large_bins"][0] > 0, row["drawn_bins"][0] > row["large_bins"][0]
