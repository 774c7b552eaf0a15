"""From what a kind says it wears to a character, through the cache."""

import functools
import hashlib
import warnings
from collections.abc import Callable
from pathlib import Path

from warherd._characters import cache
from warherd._characters.baking import bake_atlas
from warherd._characters.character import Character, Figure
from warherd._characters.figures import built_in_model
from warherd._characters.fitting import Notes, fit_figure
from warherd._characters.gltf.container import Container, open_container
from warherd._characters.gltf.reader import read_model
from warherd._characters.model import Model
from warherd._characters.quality import quality_named
from warherd._gpu.device import Gpu
from warherd._schema.errors import BattleWarning, InputError, did_you_mean
from warherd._schema.scenery import BUILT_IN_FIGURES, ModelSpec

Announce = Callable[[str], None] | None


def load_character(spec: ModelSpec, gpu: Gpu, *, quality: str, announce: Announce = None) -> Character:
    """`announce` hears which clips were chosen, and of a bake before it starts."""
    return Recipe(spec, quality).character(gpu, announce)[0]


def load_figure(spec: ModelSpec) -> Figure:
    figure, notes = fit_figure(load_model(spec.source), spec)
    report(spec, notes, None)
    return figure


def load_model(source: str | Path) -> Model:
    return _read(_open(source))


class Recipe:
    """All that decides what a bake looks like, and so its key in the cache. Making one does not read the mesh."""

    def __init__(self, spec: ModelSpec, quality: str) -> None:
        self._spec, self._quality = spec, quality
        settings = quality_named(quality)
        self._source = _open(spec.source)
        content = self._source if isinstance(self._source, str) else self._source.digest()
        self._animations = [open_container(file) for file in spec.animations]
        # With further files, their names and the model's own may name the clips.
        named = [(file.path.stem, file.digest()) for file in self._animations]
        attached = named and (Path(spec.source).stem, named)
        options = spec.height, spec.forward, spec.hide, sorted(spec.clips.items()), attached, spec.marking, settings
        self.key = hashlib.sha256(repr((_baker_digest(), content, options)).encode()).hexdigest()[:40]

    def files(self) -> list[Path]:
        models = [each for each in (self._source, *self._animations) if not isinstance(each, str)]
        return [path for each in models for path in (each.path, *(each.path.parent / name for name in each.files()))]

    def character(self, gpu: Gpu, announce: Announce) -> tuple[Character, Notes]:
        if found := cache.fetch_character(self.key):
            report(self._spec, found[1], announce)
            return found
        figure, notes = fit_figure(_read(self._source), self._spec)
        report(self._spec, notes, announce)
        if announce:
            announce(f"baking sprites of {Path(self._spec.source).name} at {self._quality} quality")
        character = Character(figure, bake_atlas(figure, gpu, quality_named(self._quality)))
        cache.store_character(self.key, character, notes)
        return character, notes


def report(spec: ModelSpec, notes: Notes, announce: Announce) -> None:
    name = Path(spec.source).name
    if notes.cast and announce:
        announce(f"{name}: {notes.cast}")
    for warning in notes.warnings:
        warnings.warn(f"{name} {warning}", BattleWarning, stacklevel=3)


def _open(source: str | Path) -> str | Container:
    """A built-in figure's name, or a file's bytes."""
    if isinstance(source, str):
        if source.casefold() in BUILT_IN_FIGURES:
            return source.casefold()
        if source.isalpha() and len(source) < 60 and not Path(source).exists():
            raise InputError(f"{source}: no such model or built-in figure; {did_you_mean(source, BUILT_IN_FIGURES)}")
    return open_container(Path(source))


def _read(source: str | Container) -> Model:
    return built_in_model(source) if isinstance(source, str) else read_model(source)


@functools.cache
def _baker_digest() -> str:
    """Of this package's source, which is the content of the built-in figures and shapes every other bake."""
    files = sorted(path for path in Path(__file__).parent.rglob("*") if path.suffix in (".py", ".wgsl"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()
