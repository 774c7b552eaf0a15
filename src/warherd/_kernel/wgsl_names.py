"""Names that a shader can use."""

import itertools
import re
from collections.abc import Container, Iterable

_KEYWORDS = """
alias break case const const_assert continue continuing default diagnostic discard else enable false fn for if let loop
override requires return struct switch true var while
"""
_RESERVED = """
NULL Self abstract active alignas alignof as asm asm_fragment async attribute auto await become binding_array cast catch
class co_await co_return co_yield coherent column_major common compile compile_fragment concept const_cast consteval
constexpr constinit crate debugger decltype delete demote demote_to_helper do dynamic_cast enum explicit export extends
extern external fallthrough filter final finally friend from fxgroup get goto groupshared highp impl implements import
inline instanceof interface layout lowp macro macro_rules match mediump meta mod module move mut mutable namespace new
nil noexcept noinline nointerpolation non_coherent noncoherent noperspective null nullptr of operator package packoffset
partition pass patch pixelfragment precise precision premerge priv protected pub public readonly ref regardless register
reinterpret_cast require resource restrict self set shared sizeof smooth snorm static static_assert static_cast std
subroutine super target template this thread_local throw trait try type typedef typeid typename typeof union unless
unorm unsafe unsized use using varying virtual volatile wgsl where with writeonly yield
"""
# WGSL lets a name hide these, but the generated code needs them.
_IN_USE = """
abs array atomic atomicAdd atomicLoad atomicMax atomicOr atomicStore bitcast bool f32 i32 max min private quotient read
quotient_by_positive read_write remainder root select sqrt storage u32 uniform vec3u workgroup
"""
_TAKEN = frozenset((_KEYWORDS + _RESERVED + _IN_USE).split())


def free_name(wanted: str, taken: Container[str]) -> str:
    """The wanted name, or the nearest to it: `target_`, `target_2` and so on."""
    stem = re.sub(r"[^A-Za-z0-9_]", "u", wanted).lstrip("_")
    stem = stem if stem[:1].isalpha() else f"unused{stem}"
    names = itertools.chain([stem, f"{stem}_"], (f"{stem}_{number}" for number in itertools.count(2)))
    return next(name for name in names if name not in _TAKEN and name not in taken)


def member_names(members: Iterable[str]) -> dict[str, str]:
    names: dict[str, str] = {}
    for member in members:
        names[member] = free_name(member, names.values())
    return names
