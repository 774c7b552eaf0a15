"""CPython for Windows, with Windows' wheels and the working tree, run by Wine."""

import atexit
from contextlib import ExitStack
from functools import cache
from pathlib import Path

from viewer.desktop import virtual_display

from portability.tools import BUILD, ROOT, from_conda_forge, kept, our_wheel, run, uv
from portability.wheels import WINDOWS

PYTHON = "3.11"


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def python(*arguments: str | Path, folder: Path = ROOT) -> str:
    home, _ = _installed()
    given = (windows_path(each) if isinstance(each, Path) else each for each in arguments)
    return run("wine", home / "python.exe", *given, folder=folder, env=_environment())


def typed_into_cmd(line: str, folder: Path) -> list[str]:
    """The lines that it prints. At the prompt, since a batch file has other rules for %."""
    return run("wine", "cmd", folder=folder, env=_environment(), given=f"{line}\r\nexit\r\n").splitlines()


def _environment() -> dict[str, str]:
    home, packages = _installed()
    return {
        "DISPLAY": _display(),
        "WINEPREFIX": str(_prefix()),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml=;ucrtbase,d3dcompiler_47=n,b",
        "WINEPATH": ";".join(map(windows_path, (home, home / "Library" / "bin"))),
        "PYTHONPATH": ";".join(map(windows_path, (packages, ROOT, ROOT / "tests"))),
        "PYTHONPYCACHEPREFIX": windows_path(BUILD / "windows-bytecode"),
        "WARHERD_CACHE": windows_path(BUILD / "windows-cache"),
        "LC_ALL": "C.UTF-8",
    }


@cache
def _display() -> str:
    """Wine has no Vulkan without one."""
    atexit.register((stack := ExitStack()).close)
    return str(stack.enter_context(virtual_display()))


@cache
def _installed() -> tuple[Path, Path]:
    home, packages = kept(f"windows-python-{PYTHON}", _install_python), BUILD / "windows-packages"
    target = "--target", packages, "--python-platform", WINDOWS.target, "--python-version", PYTHON
    versions = "--constraints", ROOT / "constraints.txt", "--only-binary", ":all:", "--reinstall-package", "warherd"
    uv("pip", "install", "--exact", *target, *versions, our_wheel())
    return home, packages


def _install_python(home: Path) -> None:
    from_conda_forge(home, f"python={PYTHON}", "win-64")
    # Rust asks this library for random bytes. Wine 8 lacks it, but has the same function under an older name.
    (home / "random.def").write_text("EXPORTS ProcessPrng = advapi32.SystemFunction036\n")
    run("x86_64-w64-mingw32-as", "-o", "nothing.o", folder=home)
    run(
        "x86_64-w64-mingw32-ld",
        "--shared",
        "--entry=0",
        "-o",
        "bcryptprimitives.dll",
        "nothing.o",
        "random.def",
        folder=home,
    )


def _prefix() -> Path:
    def make(folder: Path) -> None:
        env = {"WINEPREFIX": str(folder), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml=", "DISPLAY": ""}
        run("wine", "winecfg", "-v", "win10", env=env)

    return kept("wine", make)
