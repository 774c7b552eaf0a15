"""What lets a Python kernel read like its WGSL twin: buffers, atomics, bit fields, and compiling with a cache."""

import functools
import hashlib
import operator
import typing
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, TypeVar, cast

import numba
import numpy as np
from numba import types
from numba.extending import intrinsic, models, overload, register_model

from warherd._rules import layouts
from warherd._schema.layout import Flags
from warherd._support.files import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])
_intrinsic = cast(Callable[[Callable[..., Any]], Any], intrinsic)


class Buffers(NamedTuple):
    """Bare pointers, in the order of `layouts.BUFFERS`. Arrays would cost seven words each in every call."""

    bodies: Any
    minds: Any
    neighbours: Any
    arrows: Any
    herds: Any
    starts: Any
    tables: Any
    counters: Any


class Vec(NamedTuple):
    x: int
    y: int


class _Rows(types.Type):  # type: ignore[misc]
    """A pointer to records."""

    def __init__(self, record: Any) -> None:
        self.record = record
        super().__init__(f"Rows({record})")


register_model(_Rows)(models.OpaqueModel)
_POINTERS = [
    _Rows(numba.from_dtype(layout.dtype)) if layout else types.CPointer(types.int32)
    for layout in layouts.BUFFERS.values()
]
_BUFFERS = types.NamedTuple(_POINTERS, Buffers)
_VEC = types.NamedUniTuple(types.int64, 2, Vec)


@_intrinsic
def _row(_: Any, rows: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.gep(builder.bitcast(arguments[0], context.get_value_type(rows.record)), [arguments[1]])

    return rows.record(rows, types.int64), generate


overload(operator.getitem, jit_options={"forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True})(
    lambda rows, index: (lambda rows, index: _row(rows, index)) if isinstance(rows, _Rows) else None
)


@_intrinsic
def buffers_at(_: Any, addresses: Any) -> Any:
    """The buffers whose addresses an array holds."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        data = context.make_array(addresses)(context, builder, arguments[0]).data
        loaded = [
            builder.load(builder.gep(data, [context.get_constant(types.int64, n)])) for n in range(len(_POINTERS))
        ]
        pointers = [builder.inttoptr(a, context.get_value_type(p)) for a, p in zip(loaded, _POINTERS, strict=True)]
        return context.make_tuple(builder, _BUFFERS, pointers)

    return _BUFFERS(addresses), generate


@_intrinsic
def _vec(_: Any, x: Any, y: Any) -> Any:
    return _VEC(types.int64, types.int64), lambda context, builder, _, pair: context.make_tuple(builder, _VEC, pair)


vec = cast(Callable[[int, int], Vec], _vec)


@_intrinsic
def widened(_: Any, word: Any) -> Any:
    """A stored word as a plain int, for a tuple whose members must all be of one type."""
    return types.int64(types.int64), lambda _context, _builder, _, arguments: arguments[0]


def _atomic(operation: str, ordering: str = "monotonic") -> Callable[[Any, int, int], int]:
    def typed(_: Any, words: Any, index: Any, value: Any) -> Any:
        def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
            first = arguments[0]
            if isinstance(words, types.Array):
                first = context.make_array(words)(context, builder, first).data
            return builder.atomic_rmw(operation, builder.gep(first, [arguments[1]]), arguments[2], ordering)

        return types.int32(words, types.int64, types.int32), generate

    return cast(Callable[[Any, int, int], int], _intrinsic(typed))


atomic_add, atomic_max, atomic_or = _atomic("add"), _atomic("max"), _atomic("or")
# This also hands over whatever the thread wrote before, to whoever reads the word after.
publishing_add = _atomic("add", "acq_rel")


@_intrinsic
def _acquire(_: Any, words: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        first = context.make_array(words)(context, builder, arguments[0]).data
        return builder.load_atomic(builder.gep(first, [arguments[1]]), "acquire", 4)

    return types.int32(words, types.int64), generate


published = cast(Callable[[Any, int], int], _acquire)


def _field_access(shift: int, mask: int) -> tuple[Any, Any]:
    scalar = types.boolean if mask == 1 else types.int64

    def read(_: Any, word: Any) -> Any:
        def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
            (packed,) = arguments
            field = builder.and_(builder.ashr(packed, packed.type(shift)), packed.type(mask))
            return context.cast(builder, field, types.int64, scalar)

        return scalar(types.int64), generate

    def write(_: Any, word: Any, value: Any) -> Any:
        def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
            packed, number = arguments[0], arguments[0].type
            field = builder.and_(context.cast(builder, arguments[1], scalar, types.int64), number(mask))
            return builder.or_(builder.and_(packed, number(~(mask << shift))), builder.shl(field, number(shift)))

        return types.int64(types.int64, scalar), generate

    return _intrinsic(read), _intrinsic(write)


def _accessors(flags: Flags) -> Any:
    """`look.state(word)` and `look.with_state(word, value)`. Numba sees through a module's attributes."""
    module = ModuleType(flags.name)
    for field, span in flags.spans.items():
        vars(module)[field], vars(module)[f"with_{field}"] = _field_access(*span)
    return module


look, scratch, route, file, wear, manner, identity, timing, plot = map(_accessors, layouts.FLAGS)

_twins: list[Any] = []
_NUMBA_TYPES = {int: types.int64, bool: types.boolean, Vec: _VEC, Buffers: _BUFFERS}


def untyped_twin(function: Function) -> Function:
    """A twin whose argument types are left to Numba, because some are arrays."""
    options = {
        "_nrt": False,
        "no_cpython_wrapper": True,
        "no_cfunc_wrapper": True,
        "error_model": "numpy",
        "forceinline": True,
    }
    return cast(Function, numba.njit(function, **options))


def twin(function: Function) -> Function:
    """Mark a function that has a WGSL twin of the same name."""
    _twins.append(untyped_twin(function))
    return cast(Function, _twins[-1])


def _numba_type(annotation: Any) -> Any:
    return _NUMBA_TYPES.get(annotation) or types.NamedUniTuple(types.int64, len(annotation._fields), annotation)


def compile_twins() -> None:
    """Compile each twin once, by its annotations. Left to itself, Numba compiles one for each mix of integer types."""
    for dispatcher in _twins:
        if not dispatcher.signatures:
            hints = typing.get_type_hints(dispatcher.py_func)
            result = hints.pop("return")
            returned = types.none if result is type(None) else _numba_type(result)
            dispatcher.compile(returned(*map(_numba_type, hints.values())))
            dispatcher.disable_compile()


@functools.cache
def kernel_cache() -> Path:
    """A folder named for all the sources, since Numba's cache does not notice a change in another file."""
    package = Path(__file__).parent.parent
    sources = [*(package / "_rules").rglob("*.py"), *(package / "_schema" / f"{n}.py" for n in _SCHEMA_SOURCES)]
    content = b"".join(source.read_bytes() for source in sorted(sources))
    versions = f"{numba.__version__} {np.__version__}".encode()
    return cache_folder() / "kernels" / hashlib.sha256(content + versions).hexdigest()[:16]


_SCHEMA_SOURCES = ("angles", "enums", "frame", "layout", "units")
