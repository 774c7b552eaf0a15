"""Records and bit fields, declared once. NumPy dtypes and WGSL declarations are generated from them."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Scalar = Literal["i32", "u32", "f32"]
_NUMPY_TYPES = {"i32": "<i4", "u32": "<u4", "f32": "<f4"}


class Layout:
    """A record of 32-bit fields, with no padding."""

    def __init__(self, name: str, /, **fields: Scalar) -> None:
        self.name = name
        self.fields = fields
        self.dtype = np.dtype([(field, _NUMPY_TYPES[scalar]) for field, scalar in fields.items()], align=True)

    @property
    def words(self) -> int:
        return len(self.fields)

    def zeros(self, count: int) -> NDArray[Any]:
        return np.zeros(count, self.dtype)

    def wgsl(self) -> str:
        members = "".join(f"    {field}: {scalar},\n" for field, scalar in self.fields.items())
        return f"struct {self.name} {{\n{members}}}\n"


class Bits:
    """Unsigned fields packed in one word, lowest first. In WGSL, field `f` of `name` is read by `name_f(word)`."""

    def __init__(self, name: str, /, **widths: int) -> None:
        self.name = name
        self.spans: dict[str, tuple[int, int]] = {}
        shift = 0
        for field, width in widths.items():
            self.spans[field] = (shift, (1 << width) - 1)
            shift += width
        if shift > 32:
            raise ValueError(f"{name} needs {shift} bits")

    def read(self, words: NDArray[Any], field: str) -> NDArray[np.int32]:
        shift, mask = self.spans[field]
        return np.asarray((words >> shift) & mask, np.int32)

    def pack(self, **values: Any) -> NDArray[np.uint32]:
        """Words from arrays or numbers. Fields left out are zero; a negative value keeps its low bits."""
        words = np.zeros(np.broadcast_shapes(*(np.shape(value) for value in values.values())), np.uint32)
        for field, value in values.items():
            shift, mask = self.spans[field]
            words |= (np.asarray(value).astype(np.uint32) & np.uint32(mask)) << np.uint32(shift)
        return words

    def wgsl(self) -> str:
        readers = "".join(
            f"fn {self.name}_{field}(word: u32) -> i32 {{ return i32((word >> {shift}u) & {mask}u); }}\n"
            for field, (shift, mask) in self.spans.items()
        )
        parameters = ", ".join(f"{field}: i32" for field in self.spans)
        terms = " | ".join(f"((u32({field}) & {mask}u) << {shift}u)" for field, (shift, mask) in self.spans.items())
        return f"{readers}fn pack_{self.name}({parameters}) -> u32 {{ return {terms}; }}\n"


def wgsl_constants(constants: Mapping[str, int | float]) -> str:
    """Untyped WGSL constants, which take the type of whatever they meet."""
    return "".join(f"const {name} = {_wgsl_literal(value)};\n" for name, value in constants.items())


def _wgsl_literal(value: int | float) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return repr(int(value) if isinstance(value, int) else float(value))
