"""All that is worked out on the host for one castle. Nothing here changes as it breaks."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._render.castle.apron import apron_of
from warherd._render.castle.battlements import dress, runs_of
from warherd._render.castle.debris import debris_of
from warherd._render.castle.faces import Faces
from warherd._render.castle.gates import build_gate, gateway_of
from warherd._render.castle.masonry import build_stairs, build_wall
from warherd._render.castle.pieces import counter_clockwise, pieces_of
from warherd._render.castle.works import Works, castle_features
from warherd._render.outlines import area, perimeter

# With more, details grow larger and not more numerous.
_FINE_LENGTH = 5000.0
_FINE_AREA = 60_000.0
_NO_SIDE = (200, 195, 180)


@dataclass(frozen=True)
class Model:
    quads: NDArray[Any]  # (n, 4) of VERTEX
    blocks: NDArray[Any]  # BLOCK, by section
    apron: tuple[NDArray[np.float32], NDArray[np.uint32]]


def model_of(works: Works) -> Model:
    scenery, faces = works.scenery, Faces(works.ground)
    numbers = castle_features(scenery)
    outlines = [scenery.features[number].outline for number in numbers]
    coarseness = max(1, sum(map(perimeter, outlines)) / _FINE_LENGTH)
    drape = max(coarseness, (sum(abs(area(outline)) for outline in outlines) / _FINE_AREA) ** 0.5)
    pieces, sides, gateways = [], [], []
    for number in numbers:
        feature = scenery.features[number]
        if not (own := pieces_of(works, number)):
            continue
        pieces += own
        if feature.type == "gate":
            gateways.append(gateway_of(works, number))
            color = _NO_SIDE if feature.side is None else scenery.sides[feature.side].color
            build_gate(faces, gateways[-1], own[0].section, 0.8 * (np.array(color) / 255) ** 2.2)
        elif feature.ramp:
            build_stairs(faces, feature, own)
        else:
            runs = runs_of(counter_clockwise(feature.outline))
            sides.append(build_wall(faces, works, number, own, runs, drape))
            dress(faces, works, number, runs, coarseness)
    return Model(faces.vertices(), debris_of(works, pieces, sides), apron_of(works, numbers, gateways))
