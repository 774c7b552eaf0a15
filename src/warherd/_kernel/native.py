"""Kernels compiled for the CPU, and called from Python."""

import ctypes
import json
import linecache
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from warherd._kernel import machine_code
from warherd._kernel.checker import Checker
from warherd._kernel.llvm.module import Module
from warherd._kernel.recipe import recipe_of
from warherd._kernel.tree import Site


class KernelFaultError(Exception):
    """What the checked build trapped."""


class Program:
    checked = False  # tests turn it on, for every program of the package
    speed = 2  # LLVM's level

    def __init__(
        self,
        kernels: Sequence[object],
        checker: Checker,
        what: str | None = None,
        *,
        checked: bool,
        vet: Callable[[], None] = lambda: None,
        by_recipe: bool = False,
        wide: bool = False,
    ) -> None:
        """`what` is announced if it must be compiled. A `checked` one is slower, and traps faulty arithmetic.

        `vet` may refuse the kernels. One that is kept `by_recipe` too is not vetted, checked or translated again.
        A `wide` one runs its `abreast` loops in vectors, unless it is checked.
        """
        target, speed = checker.target, 1 if checked else self.speed
        self.buffers = [buffer.name for buffer in target.buffers]
        self.faults: list[tuple[Site, str]] = []

        def translate() -> bytes:
            vet()
            functions = list(map(checker.check, kernels))
            module = Module(functions, target, checked=checked, wide=wide and not checked)
            self.faults = module.faults
            usage = [(len(each.parameters), sorted(buffer.name for buffer in each.buffers)) for each in functions]
            return json.dumps(usage).encode() + b"\n" + machine_code.compiled(module.text(), what, speed=speed)

        if by_recipe and not checked:
            content = machine_code.cached(recipe_of(kernels, target) + bytes([wide]), translate, speed=speed)
        else:
            content = translate()
        usage, _, code = content.partition(b"\n")
        self._engine = machine_code.load(code, speed=speed)
        self.entries, self.needs = {}, {}
        for number, (kernel, (parameters, needs)) in enumerate(zip(kernels, json.loads(usage), strict=True)):
            signature = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, *[ctypes.c_int32] * parameters)
            self.entries[kernel] = signature(self._engine.get_function_address(f"entry_{number}"))
            self.needs[kernel] = needs

    def call(self, kernel: object, arrays: Mapping[str, NDArray[Any]], *arguments: int) -> int:
        return Bound(self, kernel).use(arrays)(*arguments)


class Bound:
    """A kernel with the arrays that are its buffers. Any number of threads may call it at once, without the GIL."""

    def __init__(self, program: Program, kernel: object) -> None:
        self._program, self._entry = program, program.entries[kernel]
        self._missing = set(program.needs[kernel])
        self._arrays: dict[str, NDArray[Any]] = {}  # kept alive
        self._fault = np.zeros(4, np.int32)
        self._memory = np.array([0] * 2 * len(program.buffers) + [self._fault.ctypes.data], np.uint64)
        self._address = self._memory.ctypes.data

    def use(self, arrays: Mapping[str, NDArray[Any]]) -> Self:
        """Give it some of its buffers, while no thread is calling it."""
        for name, array in arrays.items():
            if not array.flags.c_contiguous or array.itemsize % 4:
                raise TypeError(f"{name} must be a contiguous array of 32-bit words")
            number = self._program.buffers.index(name)
            # A vector's idle lanes read the first words of a buffer, even of an empty one.
            self._memory[number] = (array if array.size else self._fault).ctypes.data
            self._memory[len(self._program.buffers) + number] = array.nbytes // 4
            self._arrays[name] = array
            self._missing.discard(name)
        return self

    def __call__(self, *arguments: int) -> int:
        if self._missing:
            raise TypeError(f"the kernel needs the buffers {', '.join(sorted(self._missing))}")
        result: int = self._entry(self._address, *arguments)
        if self._fault[0]:
            site, message = self._program.faults[self._fault[0] - 1]
            line = linecache.getline(*site).strip()
            raise KernelFaultError(f"{site}: {message.format(*self._fault[1:])}\n    {line}")
        return result
