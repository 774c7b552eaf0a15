"""The textbook tick, started from the state of one of our battles, with a swordsman's stats for all."""

import time
from pathlib import Path

import numpy as np

import warherd as wh
from warherd._gpu.device import open_gpu
from warherd._scenario.scenario import compiled_of
from warherd._schema.layout import wgsl_constants

SOLDIER = np.dtype(
    [("position", "2f4"), ("direction", "2f4"), ("health", "f4"), ("timer", "f4"), ("state", "u4"), ("herd", "u4")]
)


class TextbookBattle:
    def __init__(self, battle):
        gpu = self.gpu = open_gpu(battle.adapter)
        soldiers, plan = battle.soldiers(), compiled_of(battle.scenario).plan
        self.rows = np.zeros(len(soldiers), SOLDIER)
        for field in ("position", "direction", "health", "state", "herd"):
            self.rows[field] = getattr(soldiers, field)
        herds = [(*plan.offsets[h : h + 2], herd.side, 0) for h, herd in enumerate(plan.herds)]
        stats = plan.kinds[0].stats
        constants = {"SOLDIERS": len(soldiers), "HERDS": len(herds), "DAMAGE": stats.damage * stats.hit_chance}
        constants |= {
            "SPEED": stats.speed,
            "RADIUS": stats.radius,
            "REACH": stats.reach,
            "INTERVAL": stats.attack_interval,
        }
        module = gpu.shader(
            wgsl_constants({k: v if k in ("SOLDIERS", "HERDS") else float(v) for k, v in constants.items()}),
            Path(__file__).with_suffix(".wgsl"),
        )
        contents = np.array(herds, np.uint32), self.rows, self.rows, 4 * len(soldiers)
        self.buffers = [gpu.storage("the textbook battle", content) for content in contents]
        self.passes = []
        for entry, bindings in (("act", range(4)), ("take_blows", (2, 3))):
            pipeline = gpu.device.create_compute_pipeline(
                layout="auto", compute={"module": module, "entry_point": entry}
            )
            entries = [{"binding": n, "resource": {"buffer": self.buffers[n]}} for n in bindings]
            self.passes.append(
                (pipeline, gpu.device.create_bind_group(layout=pipeline.get_bind_group_layout(0), entries=entries))
            )
        self.seconds_a_tick()

    def seconds_a_tick(self):
        start = time.perf_counter()
        encoder = self.gpu.device.create_command_encoder()
        compute = encoder.begin_compute_pass()
        for pipeline, group in self.passes:
            compute.set_pipeline(pipeline)
            compute.set_bind_group(0, group)
            compute.dispatch_workgroups(-(-len(self.rows) // 64))
        compute.end()
        self.gpu.queue.submit([encoder.finish()])
        self.gpu.read(self.buffers[3], "u4", 1)
        elapsed = time.perf_counter() - start
        states = self.gpu.read(self.buffers[2], SOLDIER, len(self.rows))["state"]
        # Both ends of the loop must have been reached: each side finds the other.
        if not all((states[self.rows["herd"] == herd] == wh.State.ATTACK).any() for herd in (0, 1)):
            raise RuntimeError("the textbook soldiers did not fight")
        return elapsed
