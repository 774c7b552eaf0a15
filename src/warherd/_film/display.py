"""Whether a window could be shown."""

import importlib
import os
import sys

# In this order, since the first points the second at the glfw that it has loaded itself.
_PACKAGES = {"imgui_bundle": "imgui-bundle", "glfw": "glfw"}


def why_no_window() -> str | None:
    """What this machine lacks for a window, if anything."""
    if sys.platform not in ("win32", "darwin") and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY"))):
        return "there is no display to open a window on"
    for module, package in _PACKAGES.items():
        try:
            importlib.import_module(module)
        except (ImportError, OSError) as error:
            if not (isinstance(error, ModuleNotFoundError) and error.name == module):
                return f"the window needs the package {package}, which is installed but does not load ({error})"
            remedy = f"`pip install {package}` adds it"
            if sys.platform == "darwin" and module == "imgui_bundle":
                remedy += ", but needs a C++ compiler before macOS 14"
            return f"the window needs the package {package}, which is not installed ({remedy})"
    return None
