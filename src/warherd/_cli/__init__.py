"""The `warherd` command: a file per command, and no logic. Commands import what they need when they run."""

import atexit
import gc
import importlib
import io
import os
import signal
import sys
import warnings
from typing import Annotated

import typer

from warherd._cli.parsing import Command, Group, typed_arguments
from warherd._cli.terminal import Expendable, say
from warherd._schema.errors import Error, InputError
from warherd._schema.version import __version__

# Each is a module here with a function of the same name.
COMMANDS = (
    "demo",
    "new",
    "run",
    "render",
    "view",
    "verify",
    "inspect",
    "bake",
    "sweep",
    "balance",
    "matchups",
    "validate",
    "bench",
    "info",
)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"warherd {__version__}")
        raise typer.Exit


def _warherd(
    _: Annotated[bool, typer.Option("--version", help="Show the version and exit.", callback=_show_version)] = False,
) -> None:
    """Mass battles in compute shaders. The same seed gives the same battle on every device."""


def build_app() -> typer.Typer:
    app = typer.Typer(
        cls=Group, add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
    )
    app.callback()(_warherd)
    for name in COMMANDS:
        app.command(name, cls=Command)(getattr(importlib.import_module(f"warherd._cli.{name}"), name))
    return app


def _unwind(number: int, _: object) -> None:
    # A closing terminal and its shell each send one, and a second would cut the cleaning short.
    if number != signal.SIGTERM:
        signal.signal(number, signal.SIG_IGN)
    sys.exit(128 + number)


def _take_over_the_process() -> None:
    # Start-up makes many objects and frees none, so collecting among them, then and at exit, only delays it.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # Unwinding removes half-written files.
    signal.signal(signal.SIGTERM, _unwind)
    # Windows has no SIGHUP, and `nohup` asks that it be ignored.
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, _unwind)
    # Charts go straight to files, and a notebook's shell passes on a backend that may not be installed here.
    os.environ.pop("MPLBACKEND", None)
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, io.StringIO())
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a terminal may lack the letters of a name
    sys.stderr = Expendable(sys.stderr)


def main(arguments: list[str] | None = None) -> None:
    from warherd._support.announcements import announcements

    if arguments is None:
        _take_over_the_process()
        arguments = typed_arguments()
    with warnings.catch_warnings(), announcements(say):
        warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")
        try:
            build_app()(args=arguments, prog_name="warherd")
        except (Error, OSError) as error:
            say(f"error: {error}")
            sys.exit(2 if isinstance(error, InputError) else 1)
        except MemoryError:
            say("error: out of memory")
            sys.exit(1)
