"""What commands print. Users' text stays text: no markup, and no control codes."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TextIO

from warherd._schema.errors import DiskError
from warherd._schema.invisible import CONTROLS
from warherd._support.files import naming_in_disk_errors

_CONTROL = re.compile(f"[{CONTROLS}]")


def plain(text: object) -> str:
    return _CONTROL.sub(lambda match: match.group().encode("unicode_escape").decode(), str(text))


class Expendable:
    """A stream of progress and warnings. That its terminal has closed, or its disk is full, must not cost the work."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        with suppress(OSError):
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with suppress(OSError):
            self._stream.flush()

    def __getattr__(self, name: str) -> object:
        return getattr(self._stream, name)


def say(text: object) -> None:
    """Progress and warnings, on stderr."""
    print(plain(text), file=sys.stderr, flush=True)


@contextmanager
def writing_to_stdout() -> Iterator[None]:
    try:
        with naming_in_disk_errors("standard output"):
            yield
            sys.stdout.flush()
    except DiskError:
        with suppress(OSError):
            sys.stdout.close()  # or Python would try again at exit, and complain in its own words
        raise


def show(text: object) -> None:
    """Results, on stdout."""
    with writing_to_stdout():
        print(plain(text))


def show_json(value: object) -> None:
    with writing_to_stdout():
        print(json.dumps(value, allow_nan=False))


def show_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A table whose whole numbers get separators and stand to the right."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    rows = list(rows)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for column, title in enumerate(header):
        numeric = bool(rows) and all(isinstance(row[column], int | float) for row in rows)
        table.add_column(Text(plain(title)), justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(f"{cell:,}" if isinstance(cell, int) else plain(cell)) for cell in row))
    with writing_to_stdout():
        Console(width=None if sys.stdout.isatty() else 200).print(table)


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float, float], None]]:
    """Yield `report(done, total)`, which moves a bar on stderr if that is a terminal."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    with Progress(
        *columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty(), redirect_stdout=False
    ) as progress:
        task = progress.add_task(plain(title), total=None)
        yield lambda done, total: progress.update(task, completed=done, total=total)
