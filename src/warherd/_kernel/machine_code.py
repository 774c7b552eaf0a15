"""From LLVM IR to machine code for this processor. It is kept on disk under a hash of all that it is made from."""

import hashlib
import logging
import re
import threading
import uuid
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import llvmlite
from llvmlite import binding

from warherd._schema.errors import BattleWarning
from warherd._support.files import cache_folder

_log = logging.getLogger("warherd")
_llvm = threading.RLock()
# AVX-512's vpternlog, with a mask and an operand in memory, which LLVM 22 may give the wrong truth table
# (https://github.com/llvm/llvm-project/issues/157929). Its bytes: EVEX, map 3, prefix 66, a mask, the opcode, ModRM.
_TERNARY_LOGIC = re.compile(rb"\x62(?=(.)(.)(.)\x25[\x00-\xbf])", re.DOTALL)


def compiled(text: str, what: str | None, *, speed: int) -> bytes:
    """`what` is announced if it must be compiled, at LLVM's level `speed`."""

    def make() -> bytes:
        if what:
            _log.info("Compiling %s for this processor. The code is kept for next time.", what)
        return _compile(text, speed)

    return cached(text.encode(), make, speed=speed)


def cached(source: bytes, make: Callable[[], bytes], *, speed: int) -> bytes:
    """What `make` gives. It may depend on nothing but `source`, the compiler and the processor."""
    with _llvm:
        made_by = llvmlite.__version__, binding.llvm_version_info, *_processor(), speed
        key = hashlib.sha256(repr(made_by).encode() + Path(__file__).read_bytes() + source).digest()
        file = cache_folder() / "kernels" / f"{key.hex()[:32]}.code"
        content = _kept(file, key)
        if content is None:
            content = make()
            _keep(file, _seal(key, content) + content)
        return content


def load(code: bytes, *, speed: int) -> Any:
    """An engine that holds the code."""
    with _llvm:
        engine = binding.create_mcjit_compiler(binding.parse_assembly(""), _machine(speed))
        engine.add_object_file(binding.ObjectFileRef.from_data(code))
        engine.finalize_object()
        return engine


def _processor() -> tuple[str, str, str]:
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    return binding.get_process_triple(), binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()


def _machine(speed: int, without: str = "") -> Any:
    triple, cpu, features = _processor()
    features += f",-{without}" if without else ""
    return binding.Target.from_triple(triple).create_target_machine(cpu, features, opt=speed, jit=True)


def _compile(text: str, speed: int) -> bytes:
    code = _emit(text, _machine(speed), speed)
    if "+avx512f" in _processor()[2] and _may_be_miscompiled(code):
        _log.debug("Compiling again without AVX-512, to avoid a fault of LLVM's.")
        return _emit(text, _machine(speed, without="avx512f"), speed)
    return code


def _may_be_miscompiled(code: bytes) -> bool:
    """Other bytes that happen to look so cost only some speed."""
    return any(
        ord(opcode_map) & 7 == 3 and ord(prefix) & 7 == 5 and ord(mask) & 7
        for opcode_map, prefix, mask in _TERNARY_LOGIC.findall(code)
    )


def _emit(text: str, machine: Any, speed: int) -> bytes:
    return bytes(machine.emit_object(optimised(text, machine, speed)))


def optimised(text: str, machine: Any, speed: int) -> Any:
    module = binding.parse_assembly(f'target datalayout = "{machine.target_data}"\n{text}')
    module.triple = machine.triple
    module.verify()
    passes = binding.create_pass_builder(machine, binding.create_pipeline_tuning_options(speed_level=speed))
    passes.getModulePassManager().run(module, passes)
    return module


def _seal(key: bytes, code: bytes) -> bytes:
    """Damaged machine code, or another program's, would crash rather than fail."""
    return hashlib.sha256(key + code).digest()


def _kept(file: Path, key: bytes) -> bytes | None:
    try:
        content = file.read_bytes()
    except OSError:
        return None
    return content[32:] if content[:32] == _seal(key, content[32:]) else None


def _keep(file: Path, content: bytes) -> None:
    """Written aside and then renamed, so that another process never sees half of it."""
    draft = file.with_name(f"draft-{uuid.uuid4().hex}")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content)
        draft.replace(file)
    except OSError as error:
        warnings.warn(f"compiled code cannot be kept in {file.parent}: {error.strerror}", BattleWarning, 2)
        with suppress(OSError):
            draft.unlink()
