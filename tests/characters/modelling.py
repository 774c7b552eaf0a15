"""Small glTF files, made as the tests need them."""

import base64
import copy
import io
import json
import struct

import numpy as np
from PIL import Image

COMPONENTS = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
TRIANGLE = [(0, 0, 0), (1, 0, 0), (0, 2, 0)]
BOX_FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


def about(axis, degrees):
    half = np.radians(degrees) / 2
    return [*(np.eye(3)["xyz".index(axis)] * np.sin(half)).tolist(), float(np.cos(half))]


class Gltf:
    def __init__(self):
        self.tree = {"asset": {"version": "2.0"}}
        self.binary = b""

    def add(self, kind, **entry):
        self.tree.setdefault(kind, []).append(entry)
        return len(self.tree[kind]) - 1

    def view(self, content, **more):
        self.binary += bytes(-len(self.binary) % 4)
        index = self.add("bufferViews", buffer=0, byteOffset=len(self.binary), byteLength=len(content), **more)
        self.binary += content
        return index

    def accessor(self, values, dtype="float32", **more):
        array = np.asarray(values, dtype).reshape(len(values), -1)
        shape = {"count": len(array), "type": TYPES[array.shape[1]], "componentType": COMPONENTS[dtype]}
        return self.add("accessors", bufferView=self.view(array.tobytes()), **shape, **more)

    def mesh(self, positions=TRIANGLE, attributes=(), **primitive):
        position = positions if isinstance(positions, int) else self.accessor(positions)
        return self.add("meshes", primitives=[{"attributes": {"POSITION": position, **dict(attributes)}, **primitive}])

    def node(self, **entry):
        return self.add("nodes", **entry)

    def material(self, color=(1, 1, 1, 1), texture=None, **more):
        base = {"baseColorFactor": list(color)} | ({"baseColorTexture": texture} if texture else {})
        return self.add("materials", pbrMetallicRoughness=base, **more)

    def texture(self, pixels, encoding="PNG", **sampler):
        file = io.BytesIO()
        Image.fromarray(np.array(pixels, np.uint8)).save(file, encoding, lossless=True)
        source = {"source": self.add("images", bufferView=self.view(file.getvalue()))}
        choice = {"extensions": {"EXT_texture_webp": source}} if encoding == "WEBP" else source
        return self.add("textures", sampler=self.add("samplers", **sampler), **choice)

    def box(self, name, low, high, color=(0.5, 0.5, 0.5, 1), **node):
        corners = [np.where(corner, high, low) for corner in np.ndindex(2, 2, 2)]
        indices = self.accessor([face[i] for face in BOX_FACES for i in (0, 1, 2, 0, 2, 3)], "uint16")
        return self.node(name=name, mesh=self.mesh(corners, indices=indices, material=self.material(color)), **node)

    def animate(self, name, node, path, times, values, interpolation="LINEAR"):
        """Adds a channel to the animation of that name."""
        animations = self.tree.setdefault("animations", [])
        if name not in [animation["name"] for animation in animations]:
            self.add("animations", name=name, channels=[], samplers=[])
        animation = next(each for each in animations if each["name"] == name)
        animation["channels"].append({"sampler": len(animation["samplers"]), "target": {"node": node, "path": path}})
        curve = {"input": self.accessor(times), "output": self.accessor(values), "interpolation": interpolation}
        animation["samplers"].append(curve)

    def document(self, **buffer):
        return copy.deepcopy(self.tree) | {"buffers": [{"byteLength": len(self.binary), **buffer}]}

    def save(self, path, uri=None):
        """A .glb, or a .gltf whose buffer is in a data URI unless `uri` names where it is."""
        if path.suffix == ".glb":
            path.write_bytes(glb(self.document(), self.binary))
        else:
            embedded = "data:application/octet-stream;base64," + base64.b64encode(self.binary).decode()
            path.write_text(json.dumps(self.document(uri=uri or embedded)))
        return path


def glb(document, binary):
    text = json.dumps(document).encode()
    chunks = (b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", binary + bytes(-len(binary) % 4))
    body = b"".join(struct.pack("<I4s", len(content), kind) + content for kind, content in chunks)
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def dummy(clips=("Idle", "Run", "Attack", "Death", "Hit")):
    """A post 10 units tall that stands away from the origin. Its nose is red (+z) and its left ear green (+x)."""
    model = Gltf()
    parts = [
        model.box("Trunk", (-1, 0, -1), (1, 10, 1)),
        model.box("Nose", (-0.5, 8, 1), (0.5, 9, 2), (1, 0, 0, 1)),
        model.box("Ear", (1, 8, -0.5), (2, 9, 0.5), (0, 1, 0, 1)),
    ]
    root = model.node(name="Root", children=parts)
    model.node(name="Stage", children=[root], translation=[30, 7, -20])
    moves = {
        "Idle": ("translation", [(0, 0, 0)] * 3),
        "Run": ("translation", [(0, 0, 0), (0, 0.3, 5), (0, 0, 10)]),
        "Attack": ("rotation", [about("x", 0), about("x", 25), about("x", 0)]),
        "Death": ("rotation", [about("x", 0), about("x", -30), about("x", -90)]),
        "Hit": ("rotation", [about("x", 0), about("x", -10), about("x", 0)]),
    }
    for name in clips:
        model.animate(name, root, moves[name][0], [0, 0.25, 1], moves[name][1])
    return model


def skinned_strip(model, weights=((1, 0, 0, 0), (1, 0, 0, 0), (0, 1, 0, 0)), dtype="float32", **more):
    """TRIANGLE on two joints, the second 1 above the first. Returns the second."""
    tip = model.node(translation=[0, 1, 0])
    root = model.node(children=[tip])
    binds = np.tile(np.eye(4), (2, 1, 1))
    binds[1, 3, 1] = -1
    skin = model.add("skins", joints=[root, tip], inverseBindMatrices=model.accessor(binds))
    attributes = {
        "JOINTS_0": model.accessor([(0, 1, 0, 0)] * 3, "uint8"),
        "WEIGHTS_0": model.accessor(weights, dtype, **more),
    }
    # A skinned mesh ignores its own node's transform.
    model.node(mesh=model.mesh(TRIANGLE, attributes), skin=skin, translation=[50, 50, 50])
    return tip
