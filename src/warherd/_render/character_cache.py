"""The characters that a renderer has loaded, with their sprites on the device."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._characters.character import PAGE_HEIGHT, PAGE_WIDTH, Character
from warherd._characters.loading import load_character
from warherd._gpu.device import Gpu
from warherd._render.quality import QUALITIES
from warherd._render.store import Store, fill_mips, sampler
from warherd._render.tables import table
from warherd._schema.errors import DeviceError
from warherd._schema.scenery import ModelSpec

SPRITE_MIPS = 4


class CharacterCache:
    """It only grows, so a change of armies loads nothing twice."""

    def __init__(self, gpu: Gpu, quality: str, announce: Callable[[str], None] | None = None) -> None:
        self._gpu, self._quality, self._announce = gpu, quality, announce
        self._store = Store(gpu)
        self.models: list[ModelSpec] = []
        self.characters: list[Character] = []
        self.resources: dict[str, Any] = {}

    def close(self) -> None:
        self._store.close()

    def load(self, models: Iterable[ModelSpec]) -> None:
        """If any model is new, `resources` are replaced. If one cannot be loaded, nothing changes."""
        known, characters = list(self.models), list(self.characters)
        for model in models:
            if model not in known:
                characters.append(load_character(model, self._gpu, quality=self._quality, announce=self._announce))
                known.append(model)
        if len(known) == len(self.models):
            return
        store = Store(self._gpu)
        self.resources = _upload_sprites(store, characters)
        self.resources["sprite_sampler"] = sampler(self._gpu, between_mips=not QUALITIES[self._quality].frugal)
        self._store.close()
        self._store, self.models, self.characters = store, known, characters


def sprite_rows(characters: list[Character]) -> NDArray[Any]:
    """Every character's sprites in turn, with their pages numbered through."""
    sprites, first = [], 0
    for character in characters:
        sprites.append(character.atlas.sprites.ravel().copy())
        sprites[-1]["page"] += first
        first += len(character.atlas.color)
    return np.concatenate(sprites)


def _upload_sprites(store: Store, characters: list[Character]) -> dict[str, Any]:
    layers = sum(len(character.atlas.color) for character in characters)
    if layers > (most := store.gpu.device.limits["max-texture-array-layers"]):
        raise DeviceError(f"the models need {layers} pages of sprites, and {store.gpu.adapter.label} allows {most}")
    resources = {"sprites": table(store, sprite_rows(characters))}
    for name, texel in (("color", "rgba8unorm-srgb"), ("surface", "rgba8unorm")):
        # OpenGL takes a texture of one layer for a plain one.
        pages = store.texture(PAGE_WIDTH, PAGE_HEIGHT, layers=max(layers, 2), mips=SPRITE_MIPS)
        for layer, page in enumerate(page for character in characters for page in getattr(character.atlas, name)):
            scratch = Store(store.gpu)
            fill_mips(store.gpu, scratch.image(page, texel), pages, layer)
            scratch.close()
        resources[f"sprite_{name}"] = pages.create_view(dimension="2d-array")
    return resources
