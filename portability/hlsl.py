"""Run under Wine: has wgpu turn each pipeline into HLSL, as it does for DX12, and gives that to DXC.

wgpu will not use DXC itself on Wine's Direct3D, which is too old, but it logs the HLSL on its way to FXC.
"""

import ctypes
import json
import logging
import re
import sys
from pathlib import Path
from typing import Any

import wgpu
from wgpu.backends.wgpu_native.extras import set_instance_extras

from portability.dxc import Dxc

_LOGGED = re.compile(r'Naga generated shader for "(\w+)" at (\w+):\n(.*)', re.DOTALL)
# Wine's own limits: its stand-in for FXC is "not implemented", and its Direct3D cannot run all that the real FXC makes.
_WINES_FAULT = re.compile(r"\(0x80004001\)|Call failed\. \(0x80004005\)\s*$")


class _Listener(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.shaders: list[tuple[str, ...]] = []

    def emit(self, record: logging.LogRecord) -> None:
        if found := _LOGGED.match(record.getMessage()):
            self.shaders.append(found.groups())


def _create(device: Any, module: Any, pipeline: dict[str, Any]) -> None:
    parts = {key: part | {"module": module} if "entry_point" in part else part for key, part in pipeline.items()}
    (device.create_compute_pipeline if "compute" in parts else device.create_render_pipeline)(layout="auto", **parts)


def main(file: str, dxc_library: str, fxc_library: str | None = None) -> None:
    """Without `fxc_library`, wgpu finds only Wine's stand-in for FXC, which refuses every shader at once."""
    if fxc_library:
        ctypes.WinDLL(fxc_library)  # wgpu asks by name, and is given the one that is loaded
    # By default the device has a shader of its own to compile, and would not open without FXC.
    set_instance_extras(backends=["DX12"], flags=["Validation"])
    device, dxc, listener = wgpu.gpu.request_adapter_sync().request_device_sync(), Dxc(dxc_library), _Listener()
    logger = logging.getLogger("wgpu")
    logger.addHandler(listener)
    logger.setLevel(logging.DEBUG)
    faults, compiled = [], 0
    for each in json.loads(Path(file).read_text()):
        module = device.create_shader_module(code=each["code"])
        for pipeline in each["pipelines"]:
            try:
                _create(device, module, pipeline)
            except wgpu.GPUError as error:
                if not _WINES_FAULT.search(str(error)):
                    faults.append(f"{each['name']}: {error}")
        while listener.shaders:
            entry_point, stage, hlsl = listener.shaders.pop()
            compiled += 1
            if (errors := dxc.errors(hlsl, entry_point, stage)) is not None:
                faults.append(f"{each['name']}, {entry_point}: DXC: {errors}")
    print(json.dumps({"compiled": compiled, "faults": faults}))


if __name__ == "__main__":
    main(*sys.argv[1:])
