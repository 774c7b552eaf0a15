"""Trees and boulders: where they stand, and which of them to draw."""

import numpy as np
from numpy.typing import NDArray

from warherd._render.castle.works import castle_features
from warherd._render.ground import Ground
from warherd._render.noise import Floats, ramp, rolling
from warherd._render.outlines import area, contains, nearest_on, outside_field
from warherd._render.view import View
from warherd._schema.scenery import Scenery

BROADLEAF, CONIFER, BOULDER = range(3)
SPECIES = 3
# A shape is drawn in its finest form above the first of these heights in pixels, and in its coarsest below the last.
FORM_PIXELS = (110.0, 26.0)
FORMS = len(FORM_PIXELS) + 1
CLEARING = 3.5  # round a castle, so that no crown grows through it

_FOREST_SPACING = 9.5  # open enough that the soldiers among the trees can be seen
_MOST_FOREST_TREES = 30_000
_WILD_REACH = 1300.0
_SMALLEST_PIXELS = 2.0


def woodland(ground: Ground, x: Floats, y: Floats) -> Floats:
    """How wooded the country beyond the field is, from 0 to 1."""
    away = outside_field(ground.size, x, y)
    wooded = rolling(x, y, 420, 12) + 0.5 * rolling(x, y, 130, 13) + 0.5 * rolling(x, y, 2600, 14)
    wooded = ramp(0.7, 1.3, wooded + 0.35 * ramp(300, 2500, away)) * ramp(25, 70, away)
    for outflow in ground.outflows:
        wooded *= ramp(4, 20, outflow.distance(x, y))
    return wooded


class Scatter:
    def __init__(self, scenery: Scenery, ground: Ground) -> None:
        chance = np.random.RandomState(5)
        wild, boulders = _wild_places(ground, chance)
        trees = np.concatenate([_forest_places(scenery, chance), wild])
        places = np.concatenate([trees, boulders])
        castle = set(castle_features(scenery))
        for number, feature in enumerate(scenery.features):
            if feature.type != "forest":
                outline, room = feature.outline, CLEARING * (number in castle)
                near = np.flatnonzero(((places > outline.min(0) - room) & (places < outline.max(0) + room)).all(1))
                is_close = nearest_on(outline, places[near])[1] < room if room else False
                places[near[contains(outline, places[near]) | is_close]] = np.nan
        x, y = np.nan_to_num(places).T
        is_tree = np.arange(len(places)) < len(trees)
        conifer = rolling(x, y, 240, 15) + chance.normal(0, 0.7, len(x)) > 0.55
        species = np.where(is_tree, np.where(conifer, CONIFER, BROADLEAF), BOULDER)
        tall = np.where(is_tree, chance.uniform(6.5, 10.5, len(x)), 0.5 + 2.2 * chance.rand(len(x)) ** 3)
        tall *= 1 + 0.45 * ramp(20, 400, outside_field(ground.size, x, y))
        turn, shade = chance.uniform(0, 2 * np.pi, len(x)), chance.uniform(-1, 1, len(x))
        rows = np.stack([x, y, ground.height(x, y), tall, np.cos(turn), np.sin(turn), shade, np.ones_like(x)], axis=1)
        kept = ~np.isnan(places[:, 0])
        # Place and height; the turn's cosine and sine, the shade of colour, and how much of the crown shows.
        self.rows, self.species = rows[kept], species[kept]
        self._middles = self.rows[:, :3] + self.rows[:, 3:4] * [0, 0, 0.6]

    def shadows(self, cast: Floats, half: float) -> Floats:
        """(n, 10, 2) outlines of the shadows that fall within `half` of the origin."""
        within = np.abs(self.rows[:, :2]).max(axis=1) < half + 20
        rows, species = self.rows[within], self.species[within]
        turn = np.linspace(0, 2 * np.pi, 10, endpoint=False)
        along, across = np.cos(turn), np.sin(turn)
        shapes = np.array(
            [
                [0.62 + 0.42 * along, 0.29 * across],
                [0.46 + 0.52 * along, 0.17 * across * (1 - 0.7 * along)],
                [0.3 + 0.7 * along, 0.55 * across],
            ]
        )
        axes = np.array([cast, np.array([-cast[1], cast[0]]) / np.linalg.norm(cast)])
        return np.asarray(rows[:, None, :2] + rows[:, 3, None, None] * (shapes.transpose(0, 2, 1) @ axes)[species])

    def choose(self, view: View, most: int) -> tuple[NDArray[np.float32], NDArray[np.intp]]:
        """The rows to draw, sorted by species and form, and how many there are of each pair."""
        seen = np.flatnonzero(view.sees(self._middles, 0.7 * self.rows[:, 3]))
        distance = np.maximum(np.linalg.norm(self._middles[seen] - view.eye, axis=1), 0.1)
        pixels = self.rows[seen, 3] * view.focal / distance
        least = max(_SMALLEST_PIXELS, np.partition(pixels, -most)[-most] if len(seen) > most else 0)
        shown = pixels > least
        rows, species, pixels = self.rows[seen[shown]], self.species[seen[shown]], pixels[shown]
        # A crown shrinks away before the camera can get into it, and the farthest trees grow in gradually.
        rows[:, 7] = np.where(species == BOULDER, 1, ramp(0.4, 1.0, distance[shown] / rows[:, 3]))
        rows[:, 3] *= ramp(least, 1.2 * least, pixels)
        group = species * FORMS + (pixels[:, None] < FORM_PIXELS).sum(axis=1)
        order = np.lexsort((-pixels, group))
        return rows[order].astype(np.float32), np.bincount(group, minlength=SPECIES * FORMS)


def _jittered(low: Floats, high: Floats, spacing: float, chance: np.random.RandomState) -> Floats:
    x, y = np.meshgrid(*(np.arange(start, end, spacing) for start, end in zip(low, high, strict=True)))
    return np.asarray(np.column_stack([x.ravel(), y.ravel()]) + spacing * chance.uniform(0.1, 0.9, (x.size, 2)))


def _forest_places(scenery: Scenery, chance: np.random.RandomState) -> Floats:
    outlines = [feature.outline for feature in scenery.features if feature.type == "forest"]
    spacing = max(_FOREST_SPACING, (sum(abs(area(outline)) for outline in outlines) / _MOST_FOREST_TREES) ** 0.5)
    found = [np.empty((0, 2))]
    for outline in outlines:
        places = _jittered(outline.min(0), outline.max(0), max(spacing, np.ptp(outline, axis=0).max() / 600), chance)
        inside = contains(outline, places)
        found.append(places[inside] if inside.any() else outline.mean(axis=0, keepdims=True))
    return np.concatenate(found)


def _wild_places(ground: Ground, chance: np.random.RandomState) -> tuple[Floats, Floats]:
    """Trees and boulders beyond the field. None stands on it, where soldiers would walk through them."""
    corner = np.array(ground.size) / 2 + _WILD_REACH
    places = _jittered(-corner, corner, max(10.0, corner.max() / 250), chance)
    away = outside_field(ground.size, *places.T)
    open_country = (away > 10) & (away < _WILD_REACH)
    for outflow in ground.outflows:
        open_country &= outflow.distance(*places.T) > 4
    places, away = places[open_country], away[open_country]
    luck = chance.rand(len(places))
    trees = luck < (0.8 * woodland(ground, *places.T) + 0.006) * (1 - ramp(250, _WILD_REACH, away)) ** 1.5
    return places[trees], places[(luck > 0.985) & (away < 300)]
