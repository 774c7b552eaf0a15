"""A figure that tells what is drawn of it: each side of the post has a colour, and a marker shows the clip.

The marker hangs to his left, further out for each action, and rises with the phase.
"""

import functools
import itertools

import numpy as np

from warherd._characters.baking import bake_atlas
from warherd._characters.character import VERTEX, Action, Character, Clip, Figure
from warherd._characters.quality import quality_named

FACES = {"front": (0, 0.8, 0), "left": (0, 0, 0.8), "back": (0.8, 0.8, 0), "right": (0, 0.8, 0.8)}
MARKER = (0.8, 0, 0.8)
STRIDE, STRIKE, SECONDS = 2.0, 0.5, 1.0
POSES = 49


def marker_place(action, phase):
    return np.array([0, 0.6 + 0.2 * action, 0.3 + 1.2 * phase])


def _box(middle, half, colors, joint):
    vertices = np.zeros((6, 4), VERTEX)
    normals = np.array([[1, 0, 0], [0, 1, 0], [-1, 0, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]])
    for face, normal, color in zip(vertices, normals, itertools.cycle(colors)):
        across = np.roll(normal, 1)
        up = np.cross(normal, across)
        corners = [normal - across - up, normal + across - up, normal + across + up, normal - across + up]
        face["position"], face["normal"] = np.add(middle, np.multiply(corners, half)), normal
        # No colour: the side's.
        face["color"], face["marking"] = (*(color or (1, 1, 1)), 1), (9, 0 if color else 1)
    vertices["joints"], vertices["weights"], vertices["links"] = (joint, 0, 0, 0), (1, 0, 0, 0), -1
    return vertices.ravel()


@functools.cache
def signpost(gpu, quality):
    vertices = np.concatenate(
        [
            _box((0, 0, 0.7), (0.25, 0.25, 0.7), list(FACES.values()), 0),
            _box((0, 0, 1.6), (0.25, 0.25, 0.2), [None], 0),
            _box((0.55, 0, 1.2), (0.3, 0.08, 0.08), [(0.6, 0.6, 0.6)], 0),
            _box((0, 0, 0), (0.1, 0.1, 0.1), [MARKER], 1),
        ]
    )
    triangles = (np.arange(0, len(vertices), 4)[:, None] + [0, 1, 2, 0, 2, 3]).reshape(-1, 3).astype(np.uint32)
    joints = np.tile(np.eye(3, 4, dtype=np.float32), (len(Action) * POSES, 2, 1, 1))
    joints[:, 1, :, 3] = [marker_place(action, phase) for action in Action for phase in np.linspace(0, 1, POSES)]
    clips = tuple(Clip(action, action.name, SECONDS, STRIKE, STRIDE, action * POSES, POSES) for action in Action)
    texture, morphs = np.zeros((1, 1, 4), np.uint8), np.zeros((len(joints), 0, 4), np.float32)
    figure = Figure(vertices, triangles, True, texture, joints, morphs, clips, 1.8, (0.25, 0.25), 2.5)
    return Character(figure, bake_atlas(figure, gpu, quality_named(quality)))
