import pytest
from cffi import FFI, CDefError, cparser

from warherd._gpu.c_types import parse_only_named_types

HEADER = """
typedef struct Inner { int a; } Inner;
typedef struct Outer { Inner inner; double b; } Outer;
typedef enum Mode { Off, On, Modes } Mode;
typedef struct Impl *Handle;
typedef void (*Callback)(Handle, Mode);
"""
NAMES = ["Outer *", "Outer[]", "Mode[Modes]", "struct Inner *", "Handle[]", "Callback", "void(*)(Mode, uint32_t)"]


def declared():
    ffi = FFI()
    ffi.cdef(HEADER)
    return ffi


def test_types_mean_the_same_and_unrelated_ones_are_not_read(monkeypatch):
    plain, quick = declared(), declared()
    parse_only_named_types(quick)
    assert [repr(quick.typeof(name)) for name in NAMES] == [repr(plain.typeof(name)) for name in NAMES]
    assert quick.new("Outer *", {"inner": quick.new("Inner *", [7])[0]}).inner.a == 7

    sources, parse = [], cparser.Parser._parse
    monkeypatch.setattr(cparser.Parser, "_parse", lambda *given: sources.append(parse(*given)) or sources[-1])
    quick.typeof("Inner[3]")
    assert [node.name for node in sources[0][0].ext if not node.name.startswith("__")] == ["Inner"]
    with pytest.raises(CDefError):
        quick.typeof("Missing *")
