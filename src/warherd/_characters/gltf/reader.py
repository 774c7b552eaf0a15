"""A glTF document's scene as a model."""

import functools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from warherd._characters import limits
from warherd._characters.gltf import document
from warherd._characters.gltf.accessors import Accessors
from warherd._characters.gltf.container import Container, naming
from warherd._characters.gltf.document import MalformedError, item
from warherd._characters.gltf.draco import Decoded, decode_meshes
from warherd._characters.gltf.primitives import PrimitiveReader
from warherd._characters.meshing import check_texture
from warherd._characters.model import Animation, Channel, Floats, Model, Node, Part, Vrm


def read_model(container: Container) -> Model:
    with naming(container.path):
        return _Reader(container).model()


def read_clips(container: Container) -> Model:
    """Its nodes and animations alone. It need have no mesh."""
    with naming(container.path):
        return _Reader(container).with_parts(())


class _Reader:
    def __init__(self, container: Container) -> None:
        self._container, self._tree, self._name = container, container.document, str(container.path)
        self._accessors = Accessors(container)
        self._within("nodes", len(self._tree.nodes), limits.NODES)
        self._within("animations", len(self._tree.animations), limits.ANIMATIONS)
        self._parents, order = _hierarchy(self._tree.nodes)
        self._ranks = {index: rank for rank, index in enumerate(order)}  # a node's index in the model
        self._joint_nodes: list[int] = []
        self._inverse_binds: list[Floats] = [np.zeros((0, 4, 4))]
        self._first_joints: dict[int, int] = {}  # by skin
        self._morph_counts: dict[int, int] = {}  # by node
        self._vertices = self._triangles = self._mended_vertices = 0
        self._glow_fault: str | None = None
        self._check_texture = functools.cache(check_texture)  # many primitives share a few

    def model(self) -> Model:
        shown = list(self._shown())
        draco = self._decode([primitive for *_, primitive in shown])
        parts = tuple(self._part(*entry, draco) for entry in shown)
        if not self._vertices:
            hint = "; a file of clips alone goes in another model's `animations`" if self._tree.animations else ""
            raise MalformedError(f"has no mesh in its scene{hint}")
        return self.with_parts(parts)

    def with_parts(self, parts: tuple[Part, ...]) -> Model:
        nodes = tuple(self._node(index) for index in self._ranks)
        animations = tuple(Animation(source.name, tuple(self._channels(source))) for source in self._tree.animations)
        joints = np.array(self._joint_nodes, np.int64), np.concatenate(self._inverse_binds)
        mended = f"has weights that are not numbers at {self._mended_vertices:,} of its vertices; they are mended"
        black = f"has a glow that cannot be read, and is black there: {self._glow_fault}"
        warnings = tuple(text for text, found in ((mended, self._mended_vertices), (black, self._glow_fault)) if found)
        return Model(self._name, nodes, *joints, parts, animations, vrm=self._vrm(), warnings=warnings)

    def _vrm(self) -> Vrm | None:
        extensions = self._tree.extensions
        for version, vrm in ((1, extensions.vrm_1), (0, extensions.vrm_0)) if extensions else ():
            if vrm:
                return Vrm(version, {bone: self._rank(node) for bone, node in vrm.bones().items()})
        return None

    def _within(self, what: str, count: int, limit: int) -> None:
        if count > limit:
            raise limits.exceeded(self._name, what, count, limit)

    def _rank(self, index: int) -> int:
        item(self._tree.nodes, index, "node")
        return self._ranks[index]

    def _node(self, index: int) -> Node:
        node = self._tree.nodes[index]
        matrix = None if node.matrix is None else np.vstack([np.reshape(node.matrix, (4, 4)).T[:3], (0, 0, 0, 1)])
        parent = self._ranks[self._parents[index]] if index in self._parents else -1
        translation, rotation, scale = (np.array(v, float) for v in (node.translation, node.rotation, node.scale))
        return Node(node.name, parent, translation, _rotations(rotation), scale, matrix)

    def _shown(self) -> Iterator[tuple[int, document.Mesh, document.Primitive]]:
        tree = self._tree
        reached = set(item(tree.scenes, tree.scene, "scene").nodes if tree.scenes else self._ranks)
        for index in reached:
            self._rank(index)
        parts = 0
        for index in self._ranks:
            if index in reached:
                node = tree.nodes[index]
                reached.update(node.children)
                if node.mesh is not None:
                    mesh = item(tree.meshes, node.mesh, "mesh")
                    parts += len(mesh.primitives)
                    self._within("or more parts", parts, limits.PARTS)
                    yield from ((index, mesh, each) for each in mesh.primitives if "POSITION" in each.attributes)

    def _decode(self, primitives: list[document.Primitive]) -> dict[int, Decoded]:
        declared = (item(self._tree.accessors, each.attributes["POSITION"], "accessor").count for each in primitives)
        self._within("vertices", sum(declared), limits.VERTICES)
        views = {each.extensions.draco.buffer_view for each in primitives if each.extensions and each.extensions.draco}
        streams = {view: self._container.view(view) for view in views}
        self._within("bytes of Draco data", sum(map(len, streams.values())), limits.FILE_BYTES)
        return decode_meshes(self._name, streams)

    def _part(self, index: int, mesh: document.Mesh, primitive: document.Primitive, draco: dict[int, Decoded]) -> Part:
        node = self._tree.nodes[index]
        reader = PrimitiveReader(self._container, self._accessors, primitive, draco)
        count, triangles = len(reader.positions), reader.triangles()
        self._vertices, self._triangles = self._vertices + count, self._triangles + len(triangles)
        self._within("or more vertices", self._vertices, limits.VERTICES)
        self._within("or more triangles", self._triangles, limits.TRIANGLES)
        if node.skin is not None and (
            bound := reader.influences(len(item(self._tree.skins, node.skin, "skin").joints))
        ):
            joints, weights = bound[0] + self._skin(node.skin), bound[1]
        else:
            joints, weights = np.full((count, 1), self._add_joints([index], np.eye(4)[None])), np.ones((count, 1))
        self._mended_vertices += reader.mended_vertices
        self._within("morphs in one mesh", len(primitive.targets), limits.MORPHS)
        targets, target_weights = reader.targets(), None
        if targets is not None:
            if self._morph_counts.setdefault(index, len(targets)) != len(targets):
                raise MalformedError(f"the primitives of mesh {node.mesh} have different numbers of morphs")
            target_weights = np.array([*(node.weights or mesh.weights), *[0.0] * len(targets)][: len(targets)])
        colors, uv, texture = reader.paint(self._check_texture)
        self._glow_fault = self._glow_fault or reader.glow_fault
        geometry = reader.positions, reader.attribute("NORMAL", 3), colors, triangles
        part = Part(mesh.name, self._ranks[index], *geometry, joints, weights, uv, texture, targets, target_weights)
        return replace(part, two_sided=reader.is_two_sided())

    def _skin(self, index: int) -> int:
        if index not in self._first_joints:
            skin = self._tree.skins[index]
            count = len(skin.joints)
            self._within("joints", count, limits.JOINTS)
            binds = np.tile(np.eye(4), (count, 1, 1))
            if skin.inverse_bind_matrices is not None:
                given = self._accessors.read(skin.inverse_bind_matrices, "inverse bind matrices", (16,))
                if len(given) < count:
                    raise MalformedError(f"skin {index} has {count} joints but {len(given)} inverse bind matrices")
                binds[:, :3] = given[:count].reshape(-1, 4, 4).swapaxes(1, 2)[:, :3]
            self._first_joints[index] = self._add_joints(skin.joints, binds)
        return self._first_joints[index]

    def _add_joints(self, nodes: list[int], inverse_binds: Floats) -> int:
        first = len(self._joint_nodes)
        self._within("or more joints and rigid parts", first + len(nodes), limits.JOINTS)
        self._joint_nodes += [self._rank(node) for node in nodes]
        self._inverse_binds.append(inverse_binds)
        return first

    def _channels(self, animation: document.Animation) -> Iterator[Channel]:
        for channel in animation.channels:
            node, path = channel.target.node, channel.target.path
            if node is None or path not in ("translation", "rotation", "scale", "weights"):
                continue
            rank, curve = self._rank(node), item(animation.samplers, channel.sampler, "animation sampler")
            width = {"rotation": 4, "weights": self._morph_counts.get(node, 0)}.get(path, 3)
            times = self._accessors.read(curve.input, "key times", (1,))[:, 0]
            if width == 0 or len(times) == 0:
                continue
            if (times[1:] < times[:-1]).any():
                raise MalformedError(f"the key times in accessor {curve.input} run backward")
            values = self._accessors.read(curve.output, path, (1, width) if path == "weights" else (width,))
            cubic = curve.interpolation == "CUBICSPLINE"
            if values.size != len(times) * width * (3 if cubic else 1):
                raise MalformedError(f"accessor {curve.output} does not have a value for each of {len(times)} keys")
            values = values.reshape((-1, 3, width) if cubic else (-1, width))
            if path == "rotation" and not cubic:
                values = _rotations(values)
            yield Channel(rank, path, times, values, curve.interpolation)  # type: ignore[arg-type]


def _rotations(quaternions: Floats) -> Floats:
    """Nearly unit quaternions stay as they are, which is how other viewers pose them."""
    lengths = np.sqrt((quaternions * quaternions).sum(-1, keepdims=True))
    return np.asarray(quaternions / np.where(np.abs(lengths - 1) < 0.01, 1, np.maximum(lengths, 1e-30)))


def _hierarchy(nodes: list[document.Node]) -> tuple[dict[int, int], list[int]]:
    """Each child's parent, and an order with parents first."""
    parents: dict[int, int] = {}
    for index, node in enumerate(nodes):
        for child in node.children:
            item(nodes, child, "node")
            if parents.setdefault(child, index) != index:
                raise MalformedError(f"node {child} has two parents, or is in a cycle of nodes")
    order = [index for index in range(len(nodes)) if index not in parents]
    for index in order:
        order += dict.fromkeys(nodes[index].children)
    if len(order) < len(nodes):
        raise MalformedError(f"has a cycle of nodes, at or above node {min(set(parents) - set(order))}")
    return parents, order
