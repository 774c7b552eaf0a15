"""Reading the command line, with its complaints in our own words."""

import glob
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

from warherd._cli.terminal import writing_to_stdout


def typed_arguments() -> list[str]:
    """Windows' shells leave `~`, `*` and `?` to the program.

    Typer would also expand variables that the shell was told to leave, and take `battle[1].toml` for `battle1.toml`.
    """
    if sys.platform != "win32":
        return sys.argv[1:]
    words = map(os.path.expanduser, sys.argv[1:])
    return [match for word in words for match in _matches(word) or [word]]


def _matches(word: str) -> list[str]:
    return glob.glob(word.replace("[", "[[]"), recursive=True)  # noqa: PTH207 - `Path.glob` takes no absolute pattern


@contextmanager
def _in_our_words() -> Iterator[None]:
    try:
        with writing_to_stdout():  # help is printed while parsing
            yield
    except typer.BadParameter as refusal:
        from pydantic import BaseModel, ValidationError

        from warherd._scenario.checking import explain
        from warherd._schema.invisible import naming_invisibles

        # Typer checks values with pydantic, and passes on its words.
        if isinstance(refusal.__cause__, ValidationError):
            refusal.message = naming_invisibles(explain(refusal.__cause__.errors()[0], BaseModel))
        raise


class Group(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        with _in_our_words():
            return super().parse_args(ctx, args)


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        with _in_our_words():
            return super().parse_args(ctx, args)
