"""Microsoft's shader compiler, through its COM interface. Windows only."""

import ctypes
from ctypes import POINTER, byref, c_int32, c_size_t, c_uint32, c_void_p, c_wchar_p
from typing import Any
from uuid import UUID

_COMPILER_CLASS = UUID("73e22d93-e6ce-47f3-b5bf-f0664f39c1b0").bytes_le
_COMPILER_3 = UUID("228b4687-5a6a-4730-900c-9702b2203f54").bytes_le
_OPERATION_RESULT = UUID("cedb484a-d4e9-445a-b991-ca21ca157dc2").bytes_le
# Places in the tables of methods.
_RELEASE, _COMPILE, _GET_STATUS, _GET_ERRORS, _GET_POINTER, _GET_SIZE = 2, 3, 3, 5, 3, 4
_UTF_8 = 65001
_PROFILES = {"Compute": "cs_6_0", "Vertex": "vs_6_0", "Fragment": "ps_6_0"}


class _Text(ctypes.Structure):
    _fields_ = (("start", ctypes.c_char_p), ("size", c_size_t), ("encoding", c_uint32))


def _call(this: c_void_p, place: int, returns: Any, *arguments: Any) -> Any:
    method = ctypes.cast(this, POINTER(POINTER(c_void_p)))[0][place]
    return ctypes.WINFUNCTYPE(returns, *[c_void_p] * (1 + len(arguments)))(method)(this, *arguments)


class Dxc:
    def __init__(self, library: str) -> None:
        self._compiler = c_void_p()
        ctypes.OleDLL(library).DxcCreateInstance(_COMPILER_CLASS, _COMPILER_3, byref(self._compiler))

    def errors(self, hlsl: str, entry_point: str, stage: str) -> str | None:
        """None if it compiles. wgpu writes the HLSL of 2018."""
        options = "-E", entry_point, "-T", _PROFILES[stage], "-HV", "2018", "-Ges", "-no-warnings"
        source = hlsl.encode()
        text, listed = _Text(source, len(source), _UTF_8), (c_wchar_p * len(options))(*options)
        result, status, log = c_void_p(), c_int32(), c_void_p()
        arguments = byref(text), listed, len(options), None, _OPERATION_RESULT, byref(result)
        _call(self._compiler, _COMPILE, ctypes.HRESULT, *arguments)
        _call(result, _GET_STATUS, ctypes.HRESULT, byref(status))
        if status.value >= 0:
            _call(result, _RELEASE, c_uint32)
            return None
        _call(result, _GET_ERRORS, ctypes.HRESULT, byref(log))
        message = ctypes.string_at(_call(log, _GET_POINTER, c_void_p), _call(log, _GET_SIZE, c_size_t))
        return message.decode(errors="replace")
