"""A .glb or .gltf file with the files that it refers to, none of which may lie outside its folder."""

import base64
import contextlib
import functools
import hashlib
import json
import posixpath
import re
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import unquote, unquote_to_bytes

from pydantic import ValidationError

from warherd._characters import limits
from warherd._characters.gltf.document import Document, MalformedError, Meshopt, Resources, TextureUse, item
from warherd._characters.gltf.meshopt import decode_view
from warherd._scenario.checking import explain
from warherd._schema.errors import InputError
from warherd._support.files import read_input

_Shape = TypeVar("_Shape", bound=Resources)

_BLENDER = "import it into Blender and export it as glTF 2.0 (.glb)"
_OTHER_FORMATS = {
    ".fbx": f"is FBX; to convert it, {_BLENDER}, or run: FBX2glTF --binary MODEL.fbx",
    ".dae": "is COLLADA; to convert it, run: assimp export MODEL.dae MODEL.glb -fglb2",
    ".obj": f"is Wavefront OBJ; to convert it, {_BLENDER}",
    ".blend": "is a Blender file; export it from Blender as glTF 2.0 (.glb)",
}
_COMPRESSIONS = {
    "KHR_texture_basisu": "to decompress it, run: npx @gltf-transform/cli ktxdecompress MODEL.glb plain.glb"
}
# Read, or safe to pass over because they change only how light falls.
_UNDERSTOOD = re.compile(
    r"KHR_(draco_mesh_compression|mesh_quantization|texture_transform|lights_punctual|materials_\w+)|EXT_texture_webp"
    r"|(EXT|KHR)_meshopt_compression|VRM|VRMC_\w+"
)


@contextlib.contextmanager
def naming(path: Path) -> Iterator[None]:
    try:
        yield
    except MalformedError as error:
        raise InputError(f"{path}: {error}") from None


class Container:
    def __init__(self, path: Path, content: bytes) -> None:
        self.path = path
        self._content = content
        self._files: dict[Path, bytes] = {}
        self._bytes_left = limits.FILE_BYTES - len(content)
        self._images: dict[int, bytes] = {}
        self._decoded: dict[int, bytes] = {}
        text, self._binary = _chunks(content) if content.startswith(b"glTF") else (content, None)
        self._tree = _parse(text)
        self._resources = resources = _validated(Resources, self._tree)
        self._buffers = [self._buffer(index) for index in range(len(resources.buffers))]
        for material in resources.materials:
            self._fetch_image(material.base.texture if material.base else None)
        for material in resources.materials:
            with contextlib.suppress(MalformedError):  # the reader warns of it
                self._fetch_image(material.glow.texture if material.glow else None)

    def _fetch_image(self, use: TextureUse | None) -> None:
        """So that its file counts in the digest."""
        image = self._resources.image_of(use) if use else None
        if image is not None and item(self._resources.images, image, "image").buffer_view is None:
            self.image(image)

    @functools.cached_property
    def document(self) -> Document:
        return _validated(Document, self._tree)

    def files(self) -> list[str]:
        """The other files that make up the model, relative to its folder. Images that nothing draws may be absent."""
        uris = [buffer.uri for buffer in self._resources.buffers] + [image.uri for image in self._resources.images]
        found = []
        for uri in dict.fromkeys(uris):
            if uri is not None and not uri.startswith("data:"):
                with contextlib.suppress(MalformedError):
                    found.append(self.relative_path(uri))
        return [name for name in dict.fromkeys(found) if (self.path.parent / name).is_file()]

    def digest(self) -> str:
        """Of everything that shapes the model."""
        return "".join(hashlib.sha256(content).hexdigest() for content in (self._content, *self._files.values()))

    def view(self, index: int) -> memoryview:
        span = item(self.document.buffer_views, index, "buffer view").stored
        buffer = item(self._buffers, span.buffer, "buffer")
        if buffer is None:
            raise MalformedError(f"buffer {span.buffer} is missing: it names no file")
        if span.byte_offset + span.byte_length > len(buffer):
            raise MalformedError(f"buffer view {index} runs past the end of buffer {span.buffer}")
        content = buffer[span.byte_offset : span.byte_offset + span.byte_length]
        if not isinstance(span, Meshopt):
            return content
        if index not in self._decoded:
            self._spend(span.count * max(span.byte_stride, 1))
            self._decoded[index] = decode_view(index, span, content)
        return memoryview(self._decoded[index])

    def image(self, index: int) -> bytes:
        if index not in self._images:
            image = item(self._resources.images, index, "image")
            if image.buffer_view is not None:
                self._images[index] = self._counted(bytes(self.view(image.buffer_view)))
            elif image.uri is not None:
                self._images[index] = self._fetch(image.uri, "texture")
            else:
                raise MalformedError(f"image {index} has no data")
        return self._images[index]

    def relative_path(self, uri: str) -> str:
        """Where a URI leads within the model's folder."""
        shown = uri[:120]
        if re.match(r"[a-zA-Z][a-zA-Z0-9+.-]+:|//", uri):
            raise MalformedError(f"refers to {shown}; nothing is fetched by address, so put the file beside the model")
        try:
            folder = self.path.parent.resolve()
            # Some exporters do not escape names, so one with a percent sign may be meant as it stands.
            spellings = [posixpath.normpath(text.replace("\\", "/")) for text in (unquote(uri), uri)]
            if any(re.match(r"/|\.\.(/|$)|[a-zA-Z]:", spelling) for spelling in spellings):
                raise MalformedError(f"refers to {shown}, which is outside the model's folder")
            relative = next((spelling for spelling in spellings if (folder / spelling).exists()), spellings[0])
            if not (folder / relative).resolve().is_relative_to(folder):
                raise MalformedError(f"refers to {shown}, which links outside the model's folder")
        except (OSError, ValueError, RuntimeError):
            raise MalformedError(f"refers to {shown!r}, which is not a usable path") from None
        return relative

    def _buffer(self, index: int) -> memoryview | None:
        """None for one with no content, which is how meshopt declares the room that its data take when decoded."""
        buffer = self._resources.buffers[index]
        if buffer.uri is not None:
            content = memoryview(self._fetch(buffer.uri, "buffer"))
        elif index == 0 and self._binary is not None:
            content = self._binary
        else:
            return None
        if len(content) < buffer.byte_length:
            raise MalformedError(
                f"buffer {index} is truncated: it has {len(content):,} of {buffer.byte_length:,} bytes"
            )
        return content

    def _fetch(self, uri: str, what: str) -> bytes:
        if uri.startswith("data:"):
            header, _, payload = uri.partition(",")
            try:
                return base64.b64decode(payload + "==") if header.endswith(";base64") else unquote_to_bytes(payload)
            except ValueError:
                raise MalformedError(f"the data URI of a {what} is damaged") from None
        path = self.path.parent / self.relative_path(uri)
        if path not in self._files:
            try:
                content = read_input(path, what, limits.FILE_BYTES)
            except InputError as error:
                raise MalformedError(f"needs {error}") from None
            self._files[path] = self._counted(content)
        return self._files[path]

    def _counted(self, content: bytes) -> bytes:
        self._spend(len(content))
        return content

    def _spend(self, size: int) -> None:
        self._bytes_left -= size
        if self._bytes_left < 0:
            raise MalformedError(f"with its buffers and textures, a model may be at most {limits.FILE_BYTES >> 20} MiB")


def open_container(path: Path) -> Container:
    content = read_input(path, "model", limits.FILE_BYTES)
    with naming(path):
        if content.startswith((b"Kaydara FBX", b"; FBX")):
            raise MalformedError(_OTHER_FORMATS[".fbx"])
        if not content.startswith((b"glTF", b"{")) and path.suffix.lower() in _OTHER_FORMATS:
            raise MalformedError(_OTHER_FORMATS[path.suffix.lower()])
        return Container(path, content)


def referenced_files(path: Path) -> list[str]:
    return open_container(path).files()


def _chunks(content: bytes) -> tuple[bytes, memoryview | None]:
    if len(content) < 20:
        raise MalformedError("is truncated: its header is incomplete")
    version, length = struct.unpack_from("<II", content, 4)
    _check_version(version)
    if length > len(content):
        raise MalformedError(f"is truncated: it has {len(content):,} of {length:,} bytes")
    chunks: dict[bytes, memoryview] = {}
    offset = 12
    for _ in range(2):
        if offset + 8 <= length:
            size, kind = struct.unpack_from("<I4s", content, offset)
            if offset + 8 + size > length:
                raise MalformedError("is truncated: a chunk runs past the end of the file")
            chunks[kind] = memoryview(content)[offset + 8 : offset + 8 + size]
            offset += 8 + size
    if b"JSON" not in chunks:
        raise MalformedError("has no JSON chunk")
    return bytes(chunks[b"JSON"]).rstrip(b"\0"), chunks.get(b"BIN\0")


def _check_version(version: object) -> None:
    if str(version).partition(".")[0] != "2":
        raise MalformedError(f"is glTF {str(version)[:20]}, and only 2.0 is read; export it again")


def _parse(text: bytes) -> dict[str, Any]:
    if text.count(b",") > limits.JSON_VALUES:
        raise MalformedError(f"has more than {limits.JSON_VALUES:,} values in its JSON")
    try:
        tree = json.loads(text.decode(json.detect_encoding(text), "replace"))
    except RecursionError:
        raise MalformedError("its JSON is nested too deeply") from None
    except ValueError as error:
        raise MalformedError(f"is truncated, or is not glTF: {error}") from None
    if not isinstance(tree, dict) or not isinstance(tree.get("asset"), dict):
        raise MalformedError("is not glTF: its JSON has no `asset`")
    _check_version(tree["asset"].get("version", "2.0"))
    _check_extensions(tree.get("extensionsRequired"))
    return tree


def _validated(shape: type[_Shape], tree: dict[str, Any]) -> _Shape:
    try:
        return shape.model_validate(tree)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(str(step)[:40] for step in fault["loc"] if "[" not in str(step))
        raise MalformedError(f"{place}: {explain(fault, shape)}") from None


def _check_extensions(required: Any) -> None:
    for extension in map(str, required if isinstance(required, list) else ()):
        if not _UNDERSTOOD.fullmatch(extension):
            advice = _COMPRESSIONS.get(extension, "export it again without that extension")
            raise MalformedError(f"needs {extension[:80]}, which warherd does not read; {advice}")
