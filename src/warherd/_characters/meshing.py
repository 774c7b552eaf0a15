"""A model's parts as one vertex buffer and one texture."""

import io
import warnings
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from warherd._characters import limits
from warherd._characters.character import VERTEX
from warherd._characters.model import Floats, Model, Part, Texture
from warherd._characters.transforms import unit
from warherd._schema.errors import InputError

_MOST_FACETED = 100_000
_LARGEST_TILE = 1024
_TALLEST_TEXTURE = 8192


def with_backs(model: Model) -> Model:
    """A figure's back faces are all drawn or all left out. So among one-sided parts, a two-sided one gets a twin."""
    if all(part.two_sided for part in model.parts):
        return model
    backs = (
        replace(part, triangles=part.triangles[:, ::-1], normals=None if part.normals is None else -part.normals)
        for part in model.parts
        if part.two_sided
    )
    return replace(model, parts=tuple(replace(part, two_sided=False) for part in (*model.parts, *backs)))


def unmirrored(triangles: NDArray[np.uint32], vertices: NDArray[Any], joints: NDArray[Any]) -> NDArray[np.uint32]:
    """A joint that mirrors its triangles would turn them inside out. `joints` are the matrices of one pose."""
    mirrors = np.linalg.det(joints[..., :3].astype(np.float64)) < 0
    return np.where(mirrors[vertices["joints"][triangles[:, :1], 0]], triangles[:, ::-1], triangles)


def middle_of_surface(corners: Floats) -> Floats:
    """Of (triangles, 3, 3). The middle of a box or of the vertices would follow a tail, or fine detail."""
    areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1)
    return np.asarray(np.average(corners.mean(1), axis=0, weights=areas if areas.any() else None))


def faceted(model: Model) -> Model:
    """Parts without normals are shaded flat, which takes three vertices a triangle. Heavy models stay smooth."""
    lacking = [part for part in model.parts if part.normals is None]
    morphs = max((len(part.targets) for part in lacking if part.targets is not None), default=0)
    if sum(part.triangles.size for part in lacking) * (1 + morphs / 16) > _MOST_FACETED:
        return model
    return replace(model, parts=tuple(_unshared(part) if part.normals is None else part for part in model.parts))


def _unshared(part: Part) -> Part:
    corners = part.triangles.ravel()
    return replace(
        part,
        positions=part.positions[corners],
        colors=part.colors[corners],
        triangles=np.arange(len(corners)).reshape(-1, 3),
        joints=part.joints[corners],
        weights=part.weights[corners],
        uv=None if part.uv is None else part.uv[corners],
        targets=None if part.targets is None else part.targets[:, corners],
    )


def merge_parts(model: Model) -> tuple[NDArray[Any], NDArray[np.uint32], NDArray[np.uint8]]:
    """Vertices, in the order of the parts, with their triangles and texture."""
    textures = list(dict.fromkeys(part.texture for part in model.parts if part.texture))
    tiles = {texture: index for index, texture in enumerate(textures)}
    starts = np.cumsum([0] + [len(part.positions) for part in model.parts])
    vertices = np.concatenate([_vertices(part, tiles) for part in model.parts])
    triangles = np.concatenate([part.triangles + start for part, start in zip(model.parts, starts, strict=False)])
    return vertices, triangles.astype(np.uint32), _tiled(model.name, textures)


def _vertices(part: Part, tiles: dict[Texture, int]) -> NDArray[Any]:
    vertices = np.zeros(len(part.positions), VERTEX)
    vertices["position"] = part.positions
    vertices["normal"] = _face_normals(part) if part.normals is None else unit(part.normals)
    vertices["color"] = part.colors
    heaviest = np.argsort(-part.weights, axis=1, kind="stable")[:, :4]
    weights = np.take_along_axis(part.weights, heaviest, 1)
    vertices["joints"][:, : weights.shape[1]] = np.take_along_axis(part.joints, heaviest, 1)
    vertices["weights"][:, : weights.shape[1]] = weights / weights.sum(1, keepdims=True)
    vertices["links"] = -1
    if part.texture:
        vertices["uv"] = part.uv
        vertices["links"][:, 0] = tiles[part.texture] << 4 | part.texture.wrap[1] << 2 | part.texture.wrap[0]
    return vertices


def _face_normals(part: Part) -> Floats:
    """Flat where triangles share no vertices, and smooth where they do."""
    a, b, c = part.positions[part.triangles.T]
    normals = np.zeros_like(part.positions)
    np.add.at(normals, part.triangles, np.cross(b - a, c - a)[:, None])
    return unit(normals)


def check_texture(texture: Texture) -> None:
    _decoded("its glow", texture, _LARGEST_TILE)


def _tiled(name: str, textures: list[Texture]) -> NDArray[np.uint8]:
    if not textures:
        return np.full((1, 1, 4), 255, np.uint8)
    if len(textures) > limits.TEXTURES:
        raise limits.exceeded(name, "base colour textures", len(textures), limits.TEXTURES)
    largest = min(_LARGEST_TILE, _TALLEST_TEXTURE // len(textures))
    images = [_decoded(name, texture, largest) for texture in textures]
    size = max(max(image.size) for image in images)
    tiles = []
    for texture, image in zip(textures, images, strict=True):
        # A palette must not blur as it grows.
        tile = np.array(image.resize((size, size), Image.Resampling.NEAREST))
        if texture.opaque:
            tile[..., 3] = 255
        tiles.append(tile)
    return np.concatenate(tiles)


def _decoded(name: str, texture: Texture, largest: int) -> Image.Image:
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(texture.content), formats=("PNG", "JPEG", "WEBP"))
            if max(image.size) > limits.TEXTURE_SIDE:
                raise limits.exceeded(name, f"pixels a side in {texture.name}", max(image.size), limits.TEXTURE_SIDE)
            size = min(image.width, largest), min(image.height, largest)
            whole = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8)) if image.mode == "I;16" else image
            # Band by band, or Pillow would lose the colour of clear texels.
            bands = [band.resize(size, Image.Resampling.BOX) for band in whole.convert("RGBA").split()]
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise InputError(f"{name}: {texture.name} is damaged, too large, or not PNG, JPEG or WebP") from None
    return Image.merge("RGBA", bands)
