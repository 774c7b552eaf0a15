"""How often a sweep waits for the device: python benchmarks/read_backs.py [DEVICE]"""

import sys
import threading
from collections import Counter
from contextlib import contextmanager
from unittest import mock

from wgpu.backends.wgpu_native import GPUPromise, GPUQueue

import warherd as wh
from warherd._battle.many import fight_many
from warherd._engine import gpu_pipelines
from warherd._gpu.adapters import adapter_for_simulation
from warherd._gpu.device import open_gpu

MOST = 20


@contextmanager
def counting_waits():
    """Gives the waits of each thread, by name. They are counted inside wgpu, where every kind of wait is a promise's.

    A thread that takes several buffers one after another, submitting nothing between, has waited once.
    """
    waits, has_waited = Counter(), threading.local()
    submit, sync_wait = GPUQueue.submit, GPUPromise.sync_wait

    def submitted(queue, commands):
        has_waited.since_submitting = False
        submit(queue, commands)

    def waited(promise):
        waits[threading.current_thread().name] += not getattr(has_waited, "since_submitting", False)
        has_waited.since_submitting = True
        return sync_wait(promise)

    with mock.patch.object(GPUQueue, "submit", submitted), mock.patch.object(GPUPromise, "sync_wait", waited):
        yield waits


def skirmish(red=50, blue=50, apart=16, order_at=None, reserve_at=None):
    herds = [
        {"name": side, "side": side, "kind": "swordsman", "count": count, "at": [way * apart / 2, 0]}
        for side, count, way in (("red", red, -1), ("blue", blue, 1))
    ]
    orders = []
    if order_at is not None:
        herds[1]["order"] = "hold"
        orders.append({"time": order_at, "herd": "blue", "order": "attack"})
    if reserve_at is not None:
        herds.append({"side": "blue", "kind": "swordsman", "count": 10, "at": [0, 25], "arrives": reserve_at})
    return wh.Scenario.from_dict({"herds": herds, "orders": orders})


def sweeps():
    """Each is 200 battles."""
    alike = skirmish()
    varied = [skirmish(20 + 3 * n, 50, 16 + 8 * n) for n in range(20)]
    ordered = [skirmish(30 + n, order_at=2 + 3 * (n % 5), reserve_at=10 + 10 * (n % 2)) for n in range(20)]
    wavering = {"orders.1.when": {"herd": "blue", "alive_below": 0.9}, "orders.1.time": 0}
    conditional = skirmish(order_at=1).with_values(wavering)
    return {
        "200 seeds": [(alike, seed) for seed in range(200)],
        "20 scenarios": [(each, seed) for each in varied for seed in range(10)],
        "20 scenarios with orders and reserves at 7 times": [(each, seed) for each in ordered for seed in range(10)],
        "200 seeds with an order that waits for a condition": [(conditional, seed) for seed in range(200)],
    }


def read_backs(battles, device="gpu"):
    """The waits of a whole sweep, and its results. A new shader's rehearsal, once a process, is left out."""
    open_gpu(adapter_for_simulation(device))  # which waits too
    with mock.patch.object(gpu_pipelines, "_rehearse"), counting_waits() as waits:
        results = list(fight_many(battles, device=device))
    return waits.total(), results


if __name__ == "__main__":
    for name, battles in sweeps().items():
        count, results = read_backs(battles, *sys.argv[1:])
        longest = max(result.seconds for _, result in results)
        print(f"{name}: {count} read-backs (at most {MOST}); the longest battle lasted {longest:g} s", flush=True)
