"""A mesh's primitive as a part: its attributes, triangles, morphs and material."""

from collections.abc import Callable, Mapping

import numpy as np

from warherd._characters.gltf import document
from warherd._characters.gltf.accessors import Accessors
from warherd._characters.gltf.container import Container
from warherd._characters.gltf.document import MalformedError, item
from warherd._characters.gltf.draco import Decoded
from warherd._characters.gltf.weights import mended
from warherd._characters.model import CLAMP, MIRROR, REPEAT, Floats, Indices, Texture
from warherd._schema.errors import InputError

_WRAPS = {33071: CLAMP, 33648: MIRROR}
_TRIANGLES, _STRIP, _FAN = 4, 5, 6
_INFLUENCE_SETS = 4
# Sprites are cut out, not blended. A low threshold keeps glass and ghosts in sight.
_BLEND_CUTOFF = 0.25


class PrimitiveReader:
    def __init__(
        self, container: Container, accessors: Accessors, primitive: document.Primitive, draco: Mapping[int, Decoded]
    ) -> None:
        self._container, self._accessors, self._primitive = container, accessors, primitive
        self._compressed = primitive.extensions.draco if primitive.extensions else None
        self._decoded = draco[self._compressed.buffer_view] if self._compressed else {}
        self.positions = self._read("POSITION", (3,))
        self.mended_vertices = 0
        self.glow_fault: str | None = None

    def _read(self, name: str, widths: tuple[int, ...]) -> Floats:
        decoded = None
        if self._compressed and name in self._compressed.attributes:
            decoded = self._decoded.get(str(self._compressed.attributes[name]))
            if decoded is None:
                raise MalformedError(f"its Draco data lack the {name} that it declares")
        return self._accessors.read(self._primitive.attributes[name], name, widths, decoded)

    def attribute(self, name: str, *widths: int) -> Floats | None:
        return self._per_vertex(name, self._read(name, widths)) if name in self._primitive.attributes else None

    def _per_vertex(self, name: str, values: Floats) -> Floats:
        if len(values) != len(self.positions):
            raise MalformedError(f"a mesh has {len(self.positions)} positions but {len(values)} of {name}")
        return values

    def triangles(self) -> Indices:
        mode = _TRIANGLES if self._compressed else self._primitive.mode
        if self._compressed:
            self._accessors.spend(self._decoded["faces"].size)
            order = self._decoded["faces"].ravel().astype(np.int64)
        elif self._primitive.indices is None:
            order = np.arange(len(self.positions))
        else:
            order = self._accessors.read(self._primitive.indices, "indices", (1,))[:, 0].astype(np.int64)
        if len(order) and not 0 <= order.min() <= order.max() < len(self.positions):
            raise MalformedError(f"a mesh has a vertex index out of range: it has {len(self.positions)} vertices")
        if mode == _TRIANGLES:
            return order[: len(order) // 3 * 3].reshape(-1, 3)
        self._accessors.spend(3 * len(order))
        step = np.arange(len(order) - 2 if mode in (_STRIP, _FAN) else 0)
        corners = (step, step + 1 + step % 2, step + 2 - step % 2) if mode == _STRIP else (0 * step, step + 1, step + 2)
        return np.asarray(order[np.column_stack(corners)])

    def influences(self, joint_count: int) -> tuple[Indices, Floats] | None:
        """Indices into the skin's joints, and weights that sum to one."""
        sets = [(self.attribute(f"JOINTS_{n}", 4), self.attribute(f"WEIGHTS_{n}", 4)) for n in range(_INFLUENCE_SETS)]
        whole = [(joints, weights) for joints, weights in sets if joints is not None and weights is not None]
        if not whole:
            return None
        joints, weights = (np.hstack(arrays) for arrays in zip(*whole, strict=True))
        self.mended_vertices = int(np.isnan(weights).any(1).sum())
        joints, weights = mended(self.positions, joints, weights)
        if joints.min(initial=0) < 0 or joints.max(initial=0) >= joint_count:
            raise MalformedError(f"a mesh has a joint index out of range: its skin has {joint_count} joints")
        return joints.astype(np.int64), weights

    def is_two_sided(self) -> bool:
        """With no material, nobody has said that a face is to be left out."""
        chosen = self._primitive.material
        return chosen is None or item(self._container.document.materials, chosen, "material").double_sided

    def targets(self) -> Floats | None:
        if not self._primitive.targets:
            return None
        self._accessors.spend(len(self._primitive.targets) * self.positions.size)
        targets = np.zeros((len(self._primitive.targets), *self.positions.shape))
        for offsets, target in zip(targets, self._primitive.targets, strict=True):
            if "POSITION" in target:
                offsets[:] = self._per_vertex("a morph", self._accessors.read(target["POSITION"], "a morph", (3,)))
        return targets

    def paint(self, check_texture: Callable[[Texture], None]) -> tuple[Floats, Floats | None, Texture | None]:
        """Vertex colours, texture coordinates and texture, with the material's factor and transform applied."""
        colors = np.ones((len(self.positions), 4))
        if (given := self.attribute("COLOR_0", 3, 4)) is not None:
            colors[:, : given.shape[1]] = given
        if self._primitive.material is None:
            material, shade = document.Material(), 1.0 if given is not None else 0.6
            colors[:, :3] *= shade
        else:
            material = item(self._container.document.materials, self._primitive.material, "material")
        if material.glow:
            try:
                glowing = self._painted(colors, material, material.glow)
                if glowing[2]:
                    check_texture(glowing[2])
                return glowing
            except InputError as error:
                self.glow_fault = str(error)
        return self._painted(colors, material, material.base)

    def _painted(
        self,
        colors: Floats,
        material: document.Material,
        base: document.MetallicRoughness | document.SpecularGlossiness | None,
    ) -> tuple[Floats, Floats | None, Texture | None]:
        colors = np.clip(colors * (base.factor if base else 1), 0, 1)
        cutoff = {"MASK": material.alpha_cutoff, "BLEND": _BLEND_CUTOFF}.get(material.alpha_mode, 0)
        colors[:, 3] = colors[:, 3] * 0.5 / max(cutoff, 1e-3) if cutoff > 0 else 1
        use = base.texture if base else None
        return (colors, *self._texture(use, opaque=cutoff <= 0)) if use else (colors, None, None)

    def _texture(self, use: document.TextureUse, *, opaque: bool) -> tuple[Floats, Texture]:
        tree = self._container.document
        image = tree.image_of(use)
        if image is None:
            raise MalformedError(f"texture {use.index} has no PNG, JPEG or WebP image")
        transform = (use.extensions and use.extensions.transform) or document.TextureTransform()
        uv = self.attribute(f"TEXCOORD_{use.tex_coord if transform.tex_coord is None else transform.tex_coord}", 2)
        if uv is None:
            uv = np.zeros((len(self.positions), 2))
        cosine, sine = np.cos(transform.rotation), np.sin(transform.rotation)
        uv = (uv * transform.scale) @ np.array([[cosine, -sine], [sine, cosine]]) + transform.offset
        chosen = tree.textures[use.index].sampler
        sampler = document.Sampler() if chosen is None else item(tree.samplers, chosen, "sampler")
        wrap = _WRAPS.get(sampler.wrap_s, REPEAT), _WRAPS.get(sampler.wrap_t, REPEAT)
        return uv, Texture(f"image {image}", self._container.image(image), wrap, opaque)
