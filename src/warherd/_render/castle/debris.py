"""The blocks that each section breaks into. They are laid out beforehand, and a shader moves them by the time alone."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._render.castle.faces import Stuff, raised, rightward
from warherd._render.castle.masonry import Sides
from warherd._render.castle.pieces import Piece
from warherd._render.castle.works import NOTHING, Numbers, Works
from warherd._render.noise import Floats

# As `Block` in debris.wgsl. Heights are as drawn, not above the ground.
BLOCK = np.dtype(
    [
        ("home", "f4", 3),
        ("section", "f4"),
        ("rest", "f4", 3),  # on the ground
        ("holder", "f4"),  # a section that keeps it at home while it stands
        ("half", "f4", 3),
        ("yaw", "f4"),
        ("stuff", "f4"),
        ("seed", "f4"),
        ("unused", "f4", 2),
    ]
)
_COURSE = 0.42
_MOST_COURSES = 24
_TOOTH = 0.75  # wide, and about as far as it sticks out
_MOST_TEETH = 40_000

# For each square metre of a section, and the most for one section; half sizes; how far they scatter; their stuff.
_STONES = 3.2, 200, (0.46, 0.3, 0.22), 1.0, Stuff.DRESSED
_CHIPS = 4.0, 200, (0.17, 0.13, 0.1), 1.5, Stuff.DRESSED
_HEAPS = 0.6, 48, (1.45, 1.2, 0.2), 0.45, Stuff.CORE
_PLANKS = 1.3, 40, (1.0, 0.15, 0.05), 0.9, Stuff.PLANK


def debris_of(works: Works, pieces: Sequence[Piece], sides: Sequence[Sides]) -> NDArray[Any]:
    """Sorted by section."""
    sections, features = works.scenery.sections, works.scenery.features
    # The last of each is for NOTHING.
    breaks = np.array([section.breaks for section in sections] + [False])
    heights = np.array([features[section.feature].height for section in sections] + [0])
    is_gate = np.array([features[section.feature].type == "gate" for section in sections] + [False])
    chance = np.random.RandomState(11)
    fans = [
        (own, (part[0], *part[at : at + 2])) for own, part in pieces if breaks[own] for at in range(1, len(part) - 1)
    ]
    if not fans:
        return np.zeros(0, BLOCK)
    owners, triangles = map(np.array, zip(*fans, strict=True))
    found = [_teeth(each, breaks & ~is_gate, breaks, heights, chance) for each in sides]
    teeth = np.concatenate([np.zeros(0, BLOCK), *found])
    found = [teeth[chance.rand(len(teeth)) * len(teeth) < _MOST_TEETH]]
    for density, most, half, scatter, stuff in (_STONES, _CHIPS, _HEAPS, _PLANKS):
        # A gate is mostly air.
        share = is_gate * 1.0 if stuff == Stuff.PLANK else np.where(is_gate, 0.45, 1)
        own, places = _strewn(owners, triangles, density * share, most, chance)
        blocks = np.zeros(len(own), BLOCK)
        above = heights[own] * (0 if stuff == Stuff.CORE else chance.uniform(0.15, 1, len(own)) ** 0.7)
        spread = scatter * (0.5 + 0.22 * np.minimum(above, 12))
        blocks["home"], blocks["section"], blocks["holder"], blocks["stuff"] = (
            raised(places, above),
            own,
            NOTHING,
            stuff,
        )
        blocks["rest"][:, :2] = places + chance.normal(0, 1, places.shape).clip(-2, 2) * spread[:, None]
        blocks["half"] = half * chance.uniform(0.6, 1.25, (len(own), 1)) * chance.uniform(0.8, 1.2, (len(own), 3))
        blocks["yaw"] = chance.uniform(0, np.pi, len(own))
        found.append(blocks)
    blocks = np.concatenate(found)
    blocks["seed"] = np.arange(len(blocks))
    for spot in ("home", "rest"):
        blocks[spot][:, 2] += works.ground.height(*blocks[spot].T[:2])
    return blocks[np.argsort(blocks["section"], kind="stable")]


def _strewn(
    owners: Numbers, triangles: Floats, densities: Floats, most: int, chance: np.random.RandomState
) -> tuple[Numbers, Floats]:
    """Points in the triangles, with their sections."""
    one, other = triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]
    wanted = np.abs(one[:, 0] * other[:, 1] - one[:, 1] * other[:, 0]) / 2 * densities[owners]
    wanted *= most / np.maximum(np.bincount(owners, wanted), most)[owners]
    which = np.arange(len(owners)).repeat(np.diff(wanted.cumsum().astype(int), prepend=0))
    weights = chance.dirichlet((1, 1, 1), len(which))
    return owners[which], np.einsum("nc,ncd->nd", weights, triangles[which])


def _teeth(
    sides: Sides, toothed: NDArray[np.bool_], breaks: NDArray[np.bool_], heights: Floats, chance: np.random.RandomState
) -> NDArray[Any]:
    """The ragged end that a section shows when the next has fallen: blocks of that one, which stay where they were."""
    edges = np.flatnonzero(breaks[sides.beyond] & (sides.beyond != sides.own))
    runs = (sides.ends - sides.starts)[edges]
    lengths = np.linalg.norm(runs, axis=1)
    tall = np.minimum(sides.height, heights[sides.beyond[edges]])
    courses = (tall // _COURSE).astype(int).clip(1, _MOST_COURSES)
    columns = np.ceil(lengths / _TOOTH).astype(int)
    edge = np.arange(len(edges)).repeat(columns * courses)
    nth = np.arange(len(edge)) - ((columns * courses).cumsum() - columns * courses)[edge]
    course, column = np.divmod(nth, columns[edge])
    level, thick = (course + 0.5) / courses[edge], (tall / courses)[edge]
    luck = chance.rand(2, len(edge))
    reach = _TOOTH * (1.35 - 0.95 * level) * (0.15 + 0.5 * luck[0] + 0.35 * (course % 2))
    reach *= np.where(toothed[sides.beyond[edges]], 1, 0.5)[edge]
    out = rightward(runs)[edge]
    places = (
        sides.starts[edges][edge] + runs[edge] * ((column + 0.5) / columns[edge])[:, None] + out * reach[:, None] / 2
    )
    blocks = np.zeros(len(edge), BLOCK)
    blocks["home"] = raised(places, (course + 0.5) * thick)
    blocks["rest"][:, :2] = places + chance.normal(0, 1.2, places.shape)
    blocks["section"], blocks["stuff"] = sides.beyond[edges][edge], Stuff.DRESSED
    # A plain wall has no section. It holds them as the row after the last, which never breaks.
    blocks["holder"] = np.where(sides.own[edges] == NOTHING, len(breaks) - 1, sides.own[edges])[edge]
    blocks["half"] = np.stack([reach / 2 + 0.06, (lengths / columns)[edge] / 2, thick / 2], axis=1)
    blocks["yaw"] = np.arctan2(out[:, 1], out[:, 0])
    return np.asarray(blocks[luck[1] > 0.1 + 0.4 * level**2])
