"""The "Floors" of docs/works.md. Here a layer is an array by row and column, and a plot is its number in map order."""

from dataclasses import dataclass, field
from math import isqrt

import numpy as np
from oracle.arithmetic import METRE, NARROW_METRE, bearing, kept_within, minus, narrowed, polar, squared, times
from oracle.plots import edges_of, outline_of, room_from
from oracle.sections import Section

STEP = 384
BARE, HARD, BUILT = range(3)
WALKED_ON = "rampart", "stairs"


@dataclass(eq=False)
class Door:
    spot: tuple[int, int]
    inner: tuple[int, int]
    heading: int
    depth: int
    half_width: int
    is_outer: bool
    waypoint: int = 0


@dataclass(eq=False)
class Floor:
    number: int
    section: Section
    plots: list[int]
    heart: tuple[int, int] = (0, 0)
    has_top: bool = False
    has_passage: bool = False
    waypoint: int = 0  # its heart's
    doors: list[Door] = field(default_factory=list)
    links: dict = field(default_factory=dict)  # a spot and a length, by the other floor and whether it is on top

    @property
    def type(self):
        return self.section.piece.type

    def top_at(self, spot):
        return self.section.piece.top_at(spot)


def rank_of(piece):
    order = {"water": 0, "wall": 3 if piece.is_work else 1, "rock": 2, "rampart": 4, "stairs": 4, "gate": 5}
    return order[piece.type], piece.height, piece.type != "stairs"


def near(layer, moves):
    for _ in range(moves):
        wider = np.pad(layer, 1)
        wider = wider[:-2] | wider[1:-1] | wider[2:]
        layer = wider[:, :-2] | wider[:, 1:-1] | wider[:, 2:]
    return layer


def exact_distance(start, end):
    return isqrt(squared(minus(end, start)))


class Sites:
    """What lies on each plot of a map."""

    def __init__(self, land, pieces, sections):
        self.land, self.shape = land, (land.rows, land.columns)
        self.gates = [piece for piece in pieces if piece.type == "gate"]
        self.cover(sorted((piece for piece in pieces if piece.type != "forest"), key=rank_of), sections)
        self.look_about()

    def cover(self, ranked, sections):
        land, holder = self.land, np.full(self.shape, len(ranked))
        xs, ys = land.centres()
        outlines = [edges_of(outline_of(piece.feature)) for piece in ranked]
        for number, (piece, edges) in enumerate(zip(ranked, outlines, strict=True)):
            if piece.type not in WALKED_ON:
                holder[land.inside(edges, xs, ys) | land.beside(edges, xs, ys, land.slack)] = number
        for number, edges in enumerate(outlines):
            holder[land.inside(edges, xs, ys)] = number
        self.fill_between_gates(holder, ranked)
        self.kind = np.array([BUILT if piece.is_work else HARD for piece in ranked] + [BARE])[holder]
        tops = [{"wall": -(-piece.height // METRE), "rock": 255}.get(piece.type, 0) for piece in ranked]
        self.hard_top = np.array([*tops, 0])[holder] * (self.kind == HARD)
        members = {section: [] for section in sections}
        for plot in np.flatnonzero(self.kind == BUILT).tolist():
            centre, piece = land.centre_of(plot), ranked[holder.flat[plot]]
            own = (section for section in sections if section.piece is piece)
            members[min(own, key=lambda section: squared(minus(narrowed(section.heart), centre)))].append(plot)
        self.floors, self.floor = [], np.zeros(self.shape, int)
        for section, plots in members.items():
            for part in self.parts_of(plots):
                self.floors.append(Floor(len(self.floors) + 1, section, part))
                self.floor.flat[part] = len(self.floors)

    def fill_between_gates(self, holder, ranked):
        numbers = [next(n for n, piece in enumerate(ranked) if piece is gate) for gate in self.gates]
        before, is_tight = holder.copy(), near(holder != len(ranked), self.land.skin + 1)
        for pocket in self.parts_of(np.flatnonzero(holder == len(ranked)).tolist()) if len(numbers) > 1 else ():
            if is_tight.flat[pocket].all():
                around = {before.flat[side] for plot in pocket for side in self.sides_of(plot)}
                if len(gates := [number for number in numbers if number in around]) > 1:
                    holder.flat[pocket] = gates[0]

    def sides_of(self, plot):
        rows, columns = self.shape
        row, column = divmod(plot, columns)
        sides = (row, column + 1), (row, column - 1), (row + 1, column), (row - 1, column)
        return [row * columns + column for row, column in sides if 0 <= row < rows and 0 <= column < columns]

    def parts_of(self, plots):
        """Those that join by their sides, in map order."""
        left, parts = set(plots), []
        for first in sorted(plots):
            if first in left:
                left.remove(first)
                part = [first]
                for plot in part:
                    joined = left.intersection(self.sides_of(plot))
                    left -= joined
                    part += joined
                parts.append(sorted(part))
        return parts

    def look_about(self):
        skin, is_built, is_hard = self.land.skin, self.kind == BUILT, self.kind == HARD
        self.hemmed, self.sheer = near(is_hard, skin), is_built & near(~is_built, skin)
        self.beside, self.also = np.zeros((2, *self.shape), int)
        for floor in self.floors:
            is_near = near(self.floor == floor.number, skin) & (self.floor != floor.number) & ~is_hard
            self.hemmed |= is_near & (self.also != 0)
            self.also[is_near & (self.beside != 0) & (self.also == 0)] = floor.number
            self.beside[is_near & (self.beside == 0)] = floor.number
        self.obstacles = (self.kind != BARE) | self.hemmed | (self.beside != 0)
        self.gap = room_from(is_built)
        marks = np.stack([self.floor, self.kind, self.beside, self.also, self.sheer, self.hemmed, self.hard_top])
        padded, (rows, columns) = np.pad(marks, ((0, 0), (1, 1), (1, 1)), mode="edge"), self.shape
        differs = [(padded[:, y : y + rows, x : x + columns] != marks).any(axis=0) for y in range(3) for x in range(3)]
        self.clearance = np.minimum(np.array(room_from(np.any(differs, axis=0), 15)) + 1, 15).tolist()
        self.nearest_floor = [number or None for number in self.floor.ravel().tolist()]
        self.land.flood(self.nearest_floor, np.flatnonzero(is_built).tolist(), anywhere=True)

    def numbered(self, number):
        return self.floors[number - 1] if number else None

    def floors_beside(self, plot):
        return [self.numbered(number) for number in (self.beside.flat[plot], self.also.flat[plot]) if number]

    def is_walkway(self, plot):
        floor, centre = self.numbered(self.floor.flat[plot]), self.land.centre_of(plot)
        if floor.type not in WALKED_ON or self.hemmed.flat[plot] or (floor.type == "rampart" and self.sheer.flat[plot]):
            return False
        return all(
            other.type in WALKED_ON and abs(other.top_at(centre) - floor.top_at(centre)) <= STEP
            for other in self.floors_beside(plot)
        )

    def furnish(self):
        """Once the map has its room and its regions."""
        walkway = {plot for floor in self.floors for plot in floor.plots if self.is_walkway(plot)}
        for floor in self.floors:
            self.find_heart(floor, walkway)
        rims = {floor.number: [] for floor in self.floors}
        for plot in np.flatnonzero(~self.obstacles.ravel() & (np.array(self.gap) <= self.land.skin + 2)).tolist():
            rims[self.nearest_floor[plot]].append(plot)
        for floor in self.floors:
            self.hang_doors(floor, rims[floor.number])
            self.link(floor, {plot for plot in floor.plots if plot in walkway}, walkway, on_top=True)
            self.link(floor, floor.plots, None, on_top=False)

    def nearest_of(self, plots, spot):
        return min(map(self.land.centre_of, sorted(plots)), key=lambda centre: squared(minus(centre, spot)))

    def find_heart(self, floor, walkway):
        depth, walked = room_from(self.floor != floor.number), [plot for plot in floor.plots if plot in walkway]
        deepest = max(depth[plot] for plot in walked or floor.plots)
        plots = [plot for plot in walked or floor.plots if depth[plot] == deepest]
        floor.heart = self.nearest_of(plots, narrowed(floor.section.heart))
        floor.has_top = bool(walked) and (floor.type != "stairs" or deepest > self.land.skin)
        harmless = {0} | {other.number for other in self.floors if floor.type == other.type == "gate"}
        floor.has_passage = any(
            self.beside.flat[plot] in harmless and not (self.hemmed.flat[plot] or self.also.flat[plot])
            for plot in floor.plots
        )

    def hang_doors(self, floor, rim):
        land = self.land
        box = np.nonzero(np.isin(self.floor, [each.number for each in self.floors if each.section is floor.section]))
        rows, columns = (range(axis.min() - land.skin - 3, axis.max() + land.skin + 4) for axis in box)
        rim = [plot for plot in rim if plot // land.columns in rows and plot % land.columns in columns]
        if floor.type == "stairs":
            rim = [plot for plot in rim if floor.top_at(land.centre_of(plot)) <= STEP // 2]
        if parts := sorted(self.parts_of(rim), key=lambda part: -len(part)):
            first, *rest = parts
            elsewhere = [part for part in rest if land.regions[part[0]] != land.regions[first[0]]]
            floor.doors = [self.door_on(floor, part) for part in (first, *(elsewhere or rest)[:1])]

    def door_on(self, floor, part):
        land, piece, is_stairs = self.land, floor.section.piece, floor.type == "stairs"
        inner = piece.foot if is_stairs else floor.heart
        before = [times(4 * NARROW_METRE, each) for each in piece.way] if is_stairs else (0, 0)
        spot = self.nearest_of(part, minus(inner, before))
        heading = bearing(*minus(inner, spot))
        c, s = polar(16384, heading)
        asides = [times(y - spot[1], c) - times(x - spot[0], s) for x, y in map(land.centre_of, part)]
        margin = land.skin + 1 + (land.skin + 2) * is_stairs << land.k
        half_width = kept_within(min(max(asides), -min(asides)) - margin, 0, 6 * NARROW_METRE)
        is_outer = land.regions[part[0]] in land.outer_regions
        return Door(spot, inner, heading, exact_distance(spot, floor.heart), half_width, is_outer)

    def link(self, floor, own, allowed, *, on_top):
        touched = {}
        for plot in {side for each in own for side in self.sides_of(each) if not on_top or side in allowed}:
            if (other := self.numbered(self.floor.flat[plot])) not in (None, floor):
                touched.setdefault(other, []).append(plot)
        for other, plots in touched.items():
            if on_top or (len(plots) >= 2 * self.land.skin + 1 and "stairs" not in (floor.type, other.type)):
                mean = [sum(axis) // len(plots) for axis in zip(*map(self.land.centre_of, plots), strict=True)]
                spot = self.nearest_of(plots, mean)
                floor.links[other, on_top] = spot, exact_distance(floor.heart, spot) + exact_distance(spot, other.heart)
