"""The "Sections" of docs/works.md, in doubles, on outlines in fine units."""

from dataclasses import dataclass, field
from math import dist, fsum, inf

from oracle.arithmetic import METRE, bearing, kept_within, length, minus, narrowed, plus, polar, times
from oracle.kinds import points
from oracle.plots import fine_outline_of

TOUCH = METRE // 50
HEIGHTS = {"rampart": 6, "wall": 3.2}


def is_work(feature):
    return feature["type"] in ("rampart", "stairs", "gate") or "health" in feature


def dot(a, b):
    return a[0] * b[0] + a[1] * b[1]


def cross(a, b):
    return a[0] * b[1] - a[1] * b[0]


def moved(point, way, far):
    return point[0] + way[0] * far, point[1] + way[1] * far


def whole(point):
    return round(point[0]), round(point[1])


def inward(edge):
    (x, y), size = minus(edge[1], edge[0]), dist(*edge)
    return -y / size, x / size


def to_edge(point, edge):
    run = minus(edge[1], edge[0])
    return dist(point, moved(edge[0], run, kept_within(dot(minus(point, edge[0]), run) / dot(run, run), 0, 1)))


def to_crossing(point, way, edge):
    """In lengths of `way`, or infinity."""
    run, offset = minus(edge[1], edge[0]), minus(edge[0], point)
    if slant := cross(way, run):
        far, part = cross(offset, run) / slant, cross(offset, way) / slant
        if far > 0 and 0 <= part <= 1:
            return far
    return inf


def do_edges_touch(one, other):
    ends = [to_edge(end, other) for end in one] + [to_edge(end, one) for end in other]
    return min(ends) <= TOUCH or to_crossing(one[0], minus(one[1], one[0]), other) <= 1


class Piece:
    """A feature, with what its neighbours settle about it."""

    def __init__(self, feature):
        self.feature, self.type, self.is_work = feature, feature["type"], is_work(feature)
        corners = fine_outline_of(feature)
        if sum(cross(corners[j - 1], corner) for j, corner in enumerate(corners)) < 0:
            corners.reverse()
        self.corners = corners
        self.edges = [(a, b) for a, b in zip(corners, corners[1:] + corners[:1], strict=True) if a != b]
        self.centre = tuple((min(axis) + max(axis)) / 2 for axis in zip(*corners, strict=True))
        self.height = round(feature.get("height", HEIGHTS.get(self.type, 0)) * METRE)
        self.touched, self.owners = [], set()

    def holds(self, point):
        x, y = point
        spanning = [(a, b) for a, b in self.edges if (a[1] > y) != (b[1] > y)]
        return sum(x0 + (y - y0) * (x1 - x0) / (y1 - y0) < x for (x0, y0), (x1, y1) in spanning) % 2 == 1

    def touches_edge(self, edge):
        return self.holds(edge[0]) or any(do_edges_touch(own, edge) for own in self.edges)

    def touches(self, other):
        return other.holds(self.corners[0]) or any(map(self.touches_edge, other.edges))

    def lay_stairs(self):
        ramparts = [other for other in self.touched if other.type == "rampart"]
        top = min(ramparts, key=lambda each: (-each.height, min(to_edge(self.centre, edge) for edge in each.edges)))
        edge = max(
            filter(self.touches_edge, top.edges), key=lambda edge: dot(minus(edge[0], self.centre), inward(edge))
        )
        way = inward(edge)
        on_the_line = moved(self.centre, way, dot(minus(edge[0], self.centre), way))
        furthest = max(dot(minus(edge[0], corner), way) for corner in self.corners)
        foot = moved(on_the_line, way, METRE / 2 - furthest)
        below = [each.height for each in ramparts if each is not top and each.holds(moved(foot, way, -METRE))]
        self.low, self.height = max(below, default=0), top.height
        self.foot, self.head = narrowed(whole(foot)), narrowed(whole(moved(on_the_line, way, -METRE / 2)))
        self.way = polar(16384, bearing(*minus(self.head, self.foot)))

    def top_at(self, spot):
        high = self.height + 128 >> 8
        if self.type != "stairs":
            return high
        low, run, (x, y) = self.low + 128 >> 8, length(*minus(self.head, self.foot)), minus(spot, self.foot)
        along = kept_within(times(x, self.way[0]) + times(y, self.way[1]), 0, run)
        return low + (high - low) * (along * 256 // run) // 256

    def castle(self):
        found = [self]
        for piece in found:
            found += [other for other in piece.touched if other.is_work and other not in found]
        return found

    def hearts(self, spacing):
        if self.type in ("gate", "stairs"):
            return [whole(self.centre)]
        hearts = []
        for edge in sorted(self.edges, key=lambda edge: -dot(*[minus(*edge)] * 2)):
            parts, way = max(round(dist(*edge) / spacing), 1), inward(edge)
            for part in range(parts):
                middle = moved(edge[0], minus(edge[1], edge[0]), (part + 0.5) / parts)
                across = min(to_crossing(plus(middle, way), way, other) for other in self.edges) + 1
                heart = moved(middle, way, min(across, spacing) / 2)
                if all(dist(heart, earlier) > 0.7 * spacing for earlier in hearts):
                    hearts.append(heart)
        return list(map(whole, hearts))


@dataclass(eq=False)
class Section:
    piece: Piece
    heart: tuple[int, int]
    keeper: int | None  # the team whose gate it is
    health: int
    damage: int = 0
    strikers: list = field(default_factory=list)  # of this tick
    is_broken: bool = False

    def is_open_to(self, team):
        return self.is_broken or self.keeper == team

    def may_be_harmed_by(self, team):
        return bool(self.health) and not self.is_broken and team not in self.piece.owners


def pieces_of(features, teams):
    pieces = [Piece(feature) for feature in features]
    works = [piece for piece in pieces if piece.is_work]
    for piece in works:
        built = [other for other in pieces if other is not piece and (other.is_work or other.type == "wall")]
        piece.touched = list(filter(piece.touches, built))
    for piece in works:
        if piece.type == "stairs":
            piece.lay_stairs()
        elif piece.type == "gate" and not piece.height:
            heights = [other.height for other in piece.touched if other.type in HEIGHTS]
            piece.height = max(heights, default=round(HEIGHTS["wall"] * METRE))
        claimants = [piece] if "side" in piece.feature else piece.castle()
        piece.owners = {teams[each.feature["side"]] for each in claimants if "side" in each.feature}
    return pieces


def sections_of(pieces, teams):
    works = [piece for piece in pieces if piece.is_work]
    spacing = max(8 * METRE, fsum(dist(*edge) for piece in works for edge in piece.edges) / 256)
    while len(hearts := [(piece, heart) for piece in works for heart in piece.hearts(spacing)]) > 128:
        spacing *= 1.25
    return [
        Section(piece, heart, teams.get(piece.feature.get("side")) if piece.type == "gate" else None, health)
        for piece, heart in hearts
        for health in [points(piece.feature.get("health", 0))]
    ]
