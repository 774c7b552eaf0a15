"""An atlas as other engines can use it: PNG files with straight alpha, and a JSON index. See docs/models.md."""

import io
import json
import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from warherd._characters import cache
from warherd._characters.character import PAGE_HEIGHT, PAGE_WIDTH, Atlas, Character
from warherd._characters.colors import parse_color, to_linear, to_srgb
from warherd._characters.fitting import Notes
from warherd._characters.loading import Announce, Recipe, report
from warherd._characters.quality import default_quality
from warherd._gpu.adapters import Adapter
from warherd._gpu.device import open_gpu
from warherd._schema.errors import InputError
from warherd._schema.scenery import ModelSpec
from warherd._support.files import check_output, write_files

SHEET_FORMAT = 1

_PAGES_DOWN = 4


def export_sheet(
    spec: ModelSpec, output: Path, adapter: Adapter, *, quality: str | None, color: str | None, announce: Announce
) -> list[Path]:
    """With no `color`, what the side would dye is left white, to be multiplied at run time."""
    side_color = parse_color(color or "white")
    recipe = Recipe(spec, quality or default_quality(adapter))
    paths = _paths(output, recipe.files())
    # Encoding takes seconds, so the finished images are cached too.
    key = f"{recipe.key}-{bytes(side_color).hex()}"
    if found := cache.fetch(key):
        facts, images = found
        report(spec, Notes(**facts["notes"]), announce)
    else:
        character, notes = recipe.character(open_gpu(adapter), announce)
        index, images = _sheet(character, side_color)
        facts = {"index": index, "notes": vars(notes)}
        cache.store(key, facts, images)
    index = {"format": SHEET_FORMAT, "images": {role: paths[role].name for role in images}} | facts["index"]
    contents = {paths[role]: content.tobytes() for role, content in images.items()}
    write_files(contents | {paths["index"]: (json.dumps(index) + os.linesep).encode()})
    return list(paths.values())


def _paths(output: Path, model_files: list[Path]) -> dict[str, Path]:
    if output.suffix.lower() != ".png":
        raise InputError(f"{output}: a sprite sheet is a .png file")
    suffixes = {"color": output.suffix, "normal": ".normal.png", "side": ".side.png", "index": ".json"}
    paths = {role: check_output(output.with_suffix(suffix)) for role, suffix in suffixes.items()}
    # Knight.png is as likely a name for the sheet as for the Knight's own texture.
    for path in paths.values():
        if path.exists() and any(path.samefile(file) for file in model_files):
            raise InputError(f"{path}: is part of the model; give the sheet another name")
    return paths


def _sheet(character: Character, side_color: tuple[int, int, int]) -> tuple[cache.Facts, cache.Arrays]:
    """The index, and each image as PNG."""
    atlas = character.atlas
    pages = atlas.sprites["page"].astype(int)
    down = max(_PAGES_DOWN, int(np.ceil(np.sqrt(2 * len(atlas.color)))))
    x = atlas.sprites["x"] + pages // down * PAGE_WIDTH
    y = atlas.sprites["y"] + pages % down * PAGE_HEIGHT
    width, height = (int((start + atlas.sprites[size]).max()) + 2 for start, size in ((x, "width"), (y, "height")))
    images = {
        role: Image.new(mode, (width, height)) for role, mode in (("color", "RGBA"), ("normal", "RGB"), ("side", "L"))
    }
    for page, (color, surface) in enumerate(zip(atlas.color, atlas.surface, strict=True)):
        layers = _straight(color, surface, to_linear(side_color))
        for image, layer in zip(images.values(), layers, strict=True):
            image.paste(Image.fromarray(layer), (page // down * PAGE_WIDTH, page % down * PAGE_HEIGHT))
    index = {
        "size": [width, height],
        "height": character.figure.height,
        "pixels_per_metre": atlas.pixels_per_metre,
        "directions": atlas.directions,
        "elevations": atlas.elevations,
        "clips": _clips(character, _rectangles(atlas, x, y)),
    }
    return index, {role: _png(image) for role, image in images.items()}


def _png(image: Image.Image) -> NDArray[np.uint8]:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=3)
    return np.frombuffer(file.getvalue(), np.uint8)


def _rectangles(atlas: Atlas, x: NDArray[Any], y: NDArray[Any]) -> NDArray[np.int64]:
    sprites = atlas.sprites
    pivot = (np.rint(metres * atlas.pixels_per_metre) for metres in (-sprites["left"], sprites["top"]))
    return np.stack([x, y, sprites["width"], sprites["height"], *pivot], -1).astype(np.int64)


def _clips(character: Character, rectangles: NDArray[np.int64]) -> list[dict[str, Any]]:
    return [
        {
            "state": clip.action.name.lower(),
            "name": clip.name,
            "seconds": clip.seconds,
            "loops": clip.loops,
            "strike": clip.strike,
            "stride": clip.stride,
            "frames": rectangles[first : first + count].tolist(),
        }
        for clip, (first, count) in zip(character.figure.clips, character.atlas.frames, strict=True)
    ]


def _straight(color: NDArray[np.uint8], surface: NDArray[np.uint8], side: NDArray[Any]) -> list[NDArray[np.uint8]]:
    """A page's colour, normals and side mask, with coverage divided out."""
    filled = color[..., 3].ravel() > 0
    texels, facing = color.reshape(-1, 4)[filled], surface.reshape(-1, 4)[filled].astype(np.float32)
    coverage = texels[:, 3:] / np.float32(255)
    own, dyed = to_linear(texels[:, :3]) / coverage, facing[:, 3:] / 255 / coverage
    normals = facing[:, :3] - 128
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1)
    share = dyed / np.maximum(dyed + own.mean(1, keepdims=True), 1e-6)
    layers = np.zeros((len(filled), 7), np.uint8)
    layers[filled] = np.hstack([to_srgb(own + dyed * side), np.rint(128 + 127 * normals), np.rint(255 * share)])
    # Clear pixels take after a neighbour, or filtering would draw a dark rim round each sprite.
    for step in (1, -1, PAGE_WIDTH, -PAGE_WIDTH):
        fresh = np.flatnonzero(np.roll(filled, step) & ~filled)
        layers[fresh], filled[fresh] = layers[(fresh - step) % len(filled)], True
    page = layers.reshape(PAGE_HEIGHT, PAGE_WIDTH, 7)
    return [np.dstack([page[..., :3], color[..., 3]]), page[..., 3:6].copy(), page[..., 6].copy()]
