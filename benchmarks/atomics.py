"""How many atomics fall on one word in a tick, in the shaders that a GPU gets: python benchmarks/atomics.py [SOLDIERS]

An instrumented build counts them, in two further stretches of `counters`. It runs on any adapter.
"""

import functools
import sys
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from unittest import mock

import numpy as np

from warherd._battle import store
from warherd._battle.fight import Fight
from warherd._engine import gpu, gpu_dispatch, gpu_pipelines
from warherd._engine.gpu_shapes import HARDWARE
from warherd._kernel import tree
from warherd._kernel.checker import Checker
from warherd._kernel.language import atomic_add, kernel
from warherd._kernel.rewriting import Rewriter, address_of, call, word_at
from warherd._kernel.wgsl import Shader
from warherd._lab.bench.scenes import SCENES, stage
from warherd._rules import constants as c
from warherd._rules.tables import counters

SOLDIERS_TO_AN_ATOMIC = 32  # the target


class Counter(Rewriter):
    """Each address of `counters` goes through a kernel that counts it."""

    def __init__(self, checker, words):
        super().__init__()

        def counting(first):
            @kernel
            def counted(address: int) -> int:
                atomic_add(counters[first + address], 1)
                return address

            return checker.check(counted)

        self._change, self._load = counting(words), counting(2 * words)

    def _counted(self, word, count):
        if word.field.buffer.name != "counters":
            return super().value(word)
        return word_at(word.field.buffer, call(count, self.value(address_of(word))), word.site)

    def statement(self, statement):
        if isinstance(statement, tree.Store):
            word, value = statement.values
            return replace(statement, values=(self._counted(word, self._change), self.value(value)))
        return super().statement(statement)

    def value(self, value):
        if isinstance(value, tree.Atomic):
            word, operand = value.operands
            return replace(value, operands=(self._counted(word, self._change), self.value(operand)))
        return self._counted(value, self._load) if isinstance(value, tree.Word) else super().value(value)


@contextmanager
def instrumented(words, shape):
    class Counted(Shader):
        def __init__(self, functions, target, *rest):
            self._counter = Counter(Checker(target), words)
            super().__init__(map(self._counter.function, functions), target, *rest)

        def name_of(self, function):
            return super().name_of(self._counter.function(function))

    def pack_with_room(worlds, pack=store.pack):
        packed = pack(worlds)
        held = packed.buffers["counters"]
        if len(held) > words:
            raise ValueError(f"{len(held):,} counters are more than the {words:,} that can be counted")
        packed.buffers["counters"] = np.pad(held, (0, 3 * words - len(held)))
        return packed

    patches = (
        (gpu_dispatch, "Shader", Counted),
        (gpu_pipelines, "shaders_for", gpu_dispatch.shaders_for.__wrapped__),
        (gpu, "stages_for", functools.cache(gpu_pipelines.stages_for.__wrapped__)),
        (gpu, "shape_for", lambda *_: shape),
        (store, "pack", pack_with_room),
    )
    with ExitStack() as stack:
        for patch in patches:
            stack.enter_context(mock.patch.object(*patch))
        yield


def most_on_one_word(scenario, soldiers, *, after=0, ticks=c.MUSTER_TICKS, device="gpu", shape=HARDWARE):
    """The most "changes" and the most "loads" of any word in one tick, each as how many and which word."""
    words = 1 << (8 * soldiers).bit_length()
    most = {"changes": (0, 0), "loads": (0, 0)}
    with instrumented(words, shape), Fight.begin(scenario, device=device) as battle:
        battle.step(after)
        for _ in range(ticks):
            battle.arena.engine.write("counters", words, np.zeros(2 * words, np.int32))
            battle.step()
            counts = battle.arena.engine.read("counters", slice(words, 3 * words)).reshape(2, words)
            for kind, each in zip(most, counts, strict=True):
                most[kind] = max(most[kind], (int(each.max()), int(each.argmax())))
    return most


def in_scene(scene, soldiers=1_000_000, device="gpu"):
    """Over ten ticks of a scene of the benchmark, of which the first is a muster."""
    return most_on_one_word(stage(scene, soldiers), soldiers, after=SCENES[scene], device=device)


if __name__ == "__main__":
    size = int(sys.argv[1]) if sys.argv[1:] else 1_000_000
    print(f"The target is at most {size // SOLDIERS_TO_AN_ATOMIC:,} on one word.")
    for name in sys.argv[2:] or ("marching", "engaged", "mixed", "combined"):
        print(name, *(f"{kind}: {count:,} on word {word:,}." for kind, (count, word) in in_scene(name, size).items()))
