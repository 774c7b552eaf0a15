"""The textbook frame: read the soldiers back, choose each one's sprite on the host, and issue one draw for each.

It shares the renderer's adapter, land, sky and sprites. Each soldier is a lit billboard the size of a cell of a plain
sprite sheet, which holds any of his poses. It is spared the rest (shadows, meshes, banners, arrows, haze on soldiers,
smoothed edges), and the host's work is vectorised but for the draws themselves.

Run this file to compare frames: python benchmarks/textbook_frame.py [DEVICE]
"""

import sys
import time
from pathlib import Path

import numpy as np

from warherd._characters.character import SPRITE, Action
from warherd._gpu.adapters import adapter_for_drawing
from warherd._gpu.device import open_gpu
from warherd._render import QUALITIES, Camera, Ground, Renderer
from warherd._render.cast import Cast
from warherd._render.character_cache import CharacterCache, sprite_rows
from warherd._render.landscape import Landscape
from warherd._render.light import light_of
from warherd._render.marks import marks_resources
from warherd._render.program import COLOR_FORMAT, DEPTH_FORMAT, OVER, Program
from warherd._render.store import Readback, Store
from warherd._render.view import VIEW, View
from warherd._schema.enums import Presence, State
from warherd._schema.frame import (
    BADGE,
    BEAT,
    FRAME_ARROW,
    FRAME_HERD,
    FRAME_SOLDIER,
    LOOK,
    ODOMETER_METRE,
    Frame,
    OnDevice,
)
from warherd._schema.scenery import ModelSpec, Scenery, SceneryHerd, SceneryKind, ScenerySide
from warherd._schema.units import METRE, TICKS_PER_SECOND, TURN

SIZE = (1280, 720)
# A uniform block at a dynamic offset, which must be a multiple of 256 bytes.
SOLDIER = np.dtype(
    {
        "names": ["feet", "heading", "dye", "sprite", "cell"],
        "formats": ["3f4", "f4", "3f4", "u4", "4f4"],
        "offsets": [0, 12, 16, 32, 48],
        "itemsize": 256,
    }
)


class TextbookRenderer:
    """Has the `picture` and `close` of `Renderer`."""

    def __init__(self, gpu, scenery, size):
        self.gpu, self.size, self.ground = gpu, size, Ground(scenery)
        store = self.store = Store(gpu)
        self.view = store.buffer("the view", VIEW.itemsize, "UNIFORM")
        self.character_cache = CharacterCache(gpu, "low")
        self.cast = Cast(self.character_cache, scenery)
        self.landscape = Landscape(
            store, scenery, self.ground, QUALITIES["low"], {"view": self.view, **marks_resources(store)}
        )
        self.light = light_of(scenery.scene)
        self.dyes = np.array([scenery.sides[herd.side].color for herd in scenery.herds]) ** 2.2 / 255**2.2
        sheets = [character.atlas.sprites for character in self.character_cache.characters]
        self.cells = np.array([(s["left"].min(), s["top"].max(), s["right"].max(), s["bottom"].min()) for s in sheets])
        self.color, self.depth = store.texture(*size), store.texture(*size, DEPTH_FORMAT)
        self.readback = Readback(store, self.color)
        self.uniforms = store.buffer("soldiers", SOLDIER.itemsize * int(self.cast.herds["count"].sum()), "UNIFORM")

        program = Program(gpu, *self.light.shaders, SPRITE.wgsl(), Path(__file__).with_suffix(".wgsl"))
        sprites = store.buffer("sprites", sprite_rows(self.character_cache.characters))
        self.shared = program.bind(self.cast.sprites | {"view": self.view, "sprites": sprites})
        entry = {"binding": 0, "visibility": "VERTEX|FRAGMENT", "buffer": {"has_dynamic_offset": True}}
        layout = gpu.device.create_bind_group_layout(entries=[entry])
        block = {"binding": 0, "resource": {"buffer": self.uniforms, "size": 64}}
        self.own = gpu.device.create_bind_group(layout=layout, entries=[block])
        target = {"format": COLOR_FORMAT, "blend": {"color": OVER, "alpha": OVER}}
        self.pipeline = gpu.device.create_render_pipeline(
            layout=gpu.device.create_pipeline_layout(bind_group_layouts=[program.group_layout, layout]),
            vertex={"module": program.module, "entry_point": "soldier_vertex"},
            fragment={"module": program.module, "entry_point": "soldier_fragment", "targets": [target]},
            depth_stencil={"format": DEPTH_FORMAT, "depth_write_enabled": False, "depth_compare": "greater-equal"},
        )

    def close(self):
        self.store.close()
        self.character_cache.close()

    def picture(self, frame, camera):
        rows = frame.soldiers
        if isinstance(rows, OnDevice):
            rows = self.gpu.read(rows.buffer, FRAME_SOLDIER.dtype, rows.count)
        view = View(camera, self.size, camera.eye[2] - float(self.ground.height(*camera.eye[:2])))
        blocks = self._blocks(rows[LOOK.read(rows["look"], "presence") == Presence.ON_FIELD], view)
        self.gpu.write(self.uniforms, blocks)
        sight = self.light.air.sight_from(view.altitude)
        self.gpu.write(self.view, view.row(frame.tick / TICKS_PER_SECOND, 1.0, self.ground.horizon, sight))
        self.landscape.prepare(view)

        encoder = self.gpu.device.create_command_encoder()
        color = {"view": self.color.create_view(), "load_op": "clear", "store_op": "store", "clear_value": (0, 0, 0, 1)}
        depth = {"depth_load_op": "clear", "depth_store_op": "store", "depth_clear_value": 0.0}
        commands = encoder.begin_render_pass(
            color_attachments=[color], depth_stencil_attachment={"view": self.depth.create_view(), **depth}
        )
        self.landscape.draw_ground(commands)
        self.landscape.draw_trees(commands)
        commands.set_pipeline(self.pipeline)
        commands.set_bind_group(0, self.shared)
        for index in range(len(blocks)):
            commands.set_bind_group(1, self.own, [index * SOLDIER.itemsize])
            commands.draw(6)
        commands.end()
        self.gpu.queue.submit([encoder.finish()])
        return self.readback.pixels()

    def _blocks(self, rows, view):
        """The uniforms of the soldiers in view, from far to near."""
        x, y = rows["x"] / METRE, rows["y"] / METRE
        feet = np.column_stack([x, y, self.ground.height(x, y)])
        seen = np.flatnonzero(view.sees(feet, 3.0))
        seen = seen[np.argsort(-np.linalg.norm(feet[seen] - view.eye, axis=1))]
        rows, feet = rows[seen], feet[seen]
        herd, state = BADGE.read(rows["badge"], "herd"), LOOK.read(rows["look"], "state")
        heading = LOOK.read(rows["look"], "heading") * (2 * np.pi / TURN)

        clip = self.cast.clips[self.cast.herds["kind"][herd], state, 0]
        played = BADGE.read(rows["badge"], "age") / TICKS_PER_SECOND / clip["seconds"]
        walked = BEAT.read(rows["beat"], "odometer") / ODOMETER_METRE / np.maximum(clip["stride"], 0.01)
        swung = BEAT.read(rows["beat"], "swing") / 65536 + clip["strike"]
        looping = [state == Action.IDLE, state == Action.RUN, state == Action.ATTACK]
        phase = np.select(looping, [played % 1, walked % 1, swung % 1], np.minimum(played, 0.999))
        elevations, directions = np.radians(self.cast.elevations), self.cast.directions
        first = clip["first_sprite"] + (phase * clip["frames"]).astype(int) * len(elevations) * directions
        toward = view.eye - feet
        rise = np.arctan2(toward[:, 2], np.hypot(toward[:, 0], toward[:, 1]))
        turns = (np.arctan2(toward[:, 1], toward[:, 0]) - heading) / (2 * np.pi)
        elevation = np.abs(rise[:, None] - elevations).argmin(axis=1)

        blocks = np.zeros(len(rows), SOLDIER)
        blocks["feet"], blocks["heading"], blocks["dye"] = feet, heading, self.dyes[herd]
        blocks["sprite"] = first + elevation * directions + (turns * directions).round() % directions
        blocks["cell"] = self.cells[self.cast.herds["figure"][herd]]
        return blocks


def facing_armies(gpu, count):
    """A scenery, a frame on the device and an overview of two armies of eight herds, marching at each other."""
    ranks = round((count / 32) ** 0.5)
    index = np.arange(count)
    herd = index * 16 // count
    within = index - np.searchsorted(herd, herd)
    side = 2 * (herd % 2) - 1
    y = side * ((herd // 8 * 1.3 + 0.2) * ranks + within // (2 * ranks)) * 1.05
    x = ((herd // 2 % 4 - 2) * 2.2 * ranks + within % (2 * ranks)) * 1.05
    rows = FRAME_SOLDIER.zeros(count)
    rows["x"], rows["y"] = x * METRE, y * METRE
    rows["look"] = LOOK.pack(heading=-side * TURN // 4, state=State.RUN, presence=Presence.ON_FIELD)
    rows["badge"], rows["beat"] = BADGE.pack(herd=herd, age=40), BEAT.pack(odometer=index * 97)
    scenery = Scenery(
        "benchmark",
        (2.4 * x.max() + 40, 2.4 * y.max() + 40),
        None,
        (),
        (ScenerySide("red", (192, 57, 43)), ScenerySide("blue", (41, 98, 200))),
        (SceneryKind("swordsman", ModelSpec("swordsman"), 0.35, 2.2, 1.0, None),),
        tuple(SceneryHerd(f"herd-{i}", i % 2, 0, int(members)) for i, members in enumerate(np.bincount(herd))),
    )
    frame = Frame(100, OnDevice(gpu.storage("soldiers", rows), count), FRAME_ARROW.zeros(0), FRAME_HERD.zeros(16))
    corners = [(east * scenery.size[0] / 2, north * scenery.size[1] / 2, 0) for east in (-1, 1) for north in (-1, 1)]
    return scenery, frame, Camera.framing(corners, SIZE)


def check_pixels(picture, rows, camera):
    """Raise unless the soldiers show: where each side stands, the picture must be of that side's colour."""
    sample = rows[:: max(1, len(rows) // 2000)]
    chests = np.column_stack([sample["x"] / METRE, sample["y"] / METRE, np.ones(len(sample))])
    column, row, _ = camera.project(chests, picture.shape[1::-1]).astype(int).T
    strongest = picture[row, column, :3].argmax(axis=1)
    shown = np.mean(strongest == 2 * (BADGE.read(sample["badge"], "herd") % 2))
    if shown < 0.6:
        raise RuntimeError(f"only {shown:.0%} of the soldiers show in their side's colour")


def compare_frames(gpu, counts=(8192, 100_000, 1_000_000), rounds=7):
    """Median seconds for a 720p overview at low quality, read back: by ("textbook", counts[0]) and ("ours", count).

    The cases take turns, so a change in the machine's load falls on all alike.
    """
    cases = {}
    for name, count in [("textbook", counts[0]), *(("ours", count) for count in counts)]:
        scenery, frame, camera = facing_armies(gpu, count)
        renderer = TextbookRenderer(gpu, scenery, SIZE) if name == "textbook" else Renderer(gpu, scenery, SIZE, "low")
        rows = gpu.read(frame.soldiers.buffer, FRAME_SOLDIER.dtype, count)
        check_pixels(renderer.picture(frame, camera), rows, camera)
        cases[name, count] = renderer, frame, camera
    seconds = {case: [] for case in cases}
    for _ in range(rounds):
        for case, (renderer, frame, camera) in cases.items():
            start = time.perf_counter()
            renderer.picture(frame, camera)
            seconds[case].append(time.perf_counter() - start)
    for renderer, frame, _ in cases.values():
        renderer.close()
        frame.soldiers.buffer.destroy()
    return {case: float(np.median(times)) for case, times in seconds.items()}


if __name__ == "__main__":
    adapter = adapter_for_drawing(sys.argv[1] if len(sys.argv) > 1 else "gpu")
    print(adapter.label)
    for (name, count), median in compare_frames(open_gpu(adapter)).items():
        print(f"{name:>8} {count:>9,} soldiers {median * 1000:7.1f} ms")
