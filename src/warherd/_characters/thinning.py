"""Dropping detail that a sprite cannot show, so that the cost of a bake follows its pixels and not the mesh."""

from dataclasses import replace

import numpy as np

from warherd._characters.character import Figure

_LIGHT_ENOUGH = 8000  # triangles


def thinned(figure: Figure, cell: float) -> Figure:
    """Vertices within a cell of so many metres move to one spot, and triangles that collapse are dropped.

    Each keeps its own colour, normal and texture coordinates, so seams stay as they were.
    """
    if len(figure.triangles) <= _LIGHT_ENOUGH:
        return figure
    vertices = figure.vertices.copy()
    joint = vertices["joints"][:, 0]
    # A joint at its largest, since a prop may be shrunk out of sight in most poses.
    metres = np.linalg.norm(figure.joints[..., :3], axis=2).max(0)[joint]
    cells = np.column_stack([np.floor(vertices["position"] * metres / cell), joint])
    _, first, cluster = np.unique(cells, axis=0, return_index=True, return_inverse=True)
    cluster = cluster.ravel()
    for field in ("position", "joints", "weights"):
        vertices[field] = vertices[field][first[cluster]]
    vertices["links"][:, 1] = vertices["links"][first[cluster], 1]
    a, b, c = cluster[figure.triangles.T]
    kept = figure.triangles[(a != b) & (b != c) & (c != a)]
    if len(kept) == 0:
        return figure
    used, corners = np.unique(kept, return_inverse=True)
    return replace(figure, vertices=vertices[used], triangles=corners.reshape(-1, 3).astype(np.uint32))
