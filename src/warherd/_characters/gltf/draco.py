"""Draco meshes, decoded in a process of their own: the decoder is native, and believes the sizes it is told."""

import contextlib
import io
import subprocess
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._characters import limits
from warherd._schema.errors import InputError

_MEMORY = 2 << 30

# A mesh's triangles under "faces", and each attribute under its id.
Decoded = dict[str, NDArray[Any]]


def decode_meshes(name: str, streams: dict[int, memoryview]) -> dict[int, Decoded]:
    if not streams:
        return {}
    request = _packed({str(view): np.frombuffer(stream, np.uint8) for view, stream in streams.items()})
    try:
        command = [sys.executable, "-P", "-m", __name__]
        done = subprocess.run(command, input=request, capture_output=True, timeout=limits.DRACO_SECONDS, check=True)
    except (subprocess.CalledProcessError, subprocess.TimeoutExpired) as error:
        reason = "".join((error.stderr or b"").decode(errors="replace").splitlines()[-1:]) or "the decoder stopped"
        raise InputError(f"{name}: its KHR_draco_mesh_compression data cannot be decoded ({reason})") from None
    meshes: dict[int, Decoded] = {view: {} for view in streams}
    for key, array in np.load(io.BytesIO(done.stdout)).items():
        view, attribute = key.split()
        meshes[int(view)][attribute] = array
    return meshes


def _packed(arrays: dict[str, Any]) -> bytes:
    file = io.BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()


def _serve() -> None:
    import DracoPy

    if sys.platform == "linux":
        import resource

        with contextlib.suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY + _in_use(), resource.getrlimit(resource.RLIMIT_DATA)[1]))
    arrays = {}
    for view, stream in np.load(io.BytesIO(sys.stdin.buffer.read())).items():
        mesh = DracoPy.decode(stream.tobytes())
        arrays[f"{view} faces"] = np.asarray(mesh.faces).reshape(-1, 3)
        for attribute in mesh.attributes:
            values = np.asarray(attribute["data"])
            arrays[f"{view} {attribute['unique_id']}"] = values.reshape(len(values), -1)
        if sum(array.size for array in arrays.values()) > limits.NUMBERS:
            sys.exit(f"more than {limits.NUMBERS:,} numbers")
    sys.stdout.buffer.write(_packed(arrays))


def _in_use() -> int:
    """Bytes of data and stack so far. NumPy reserves more of them the more cores there are."""
    import resource
    from pathlib import Path

    return int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()


if __name__ == "__main__":
    _serve()
