"""From a click or a drag to the tables of the features that it draws."""

import math
from dataclasses import dataclass

import numpy as np

from warherd._render.noise import Floats
from warherd._render.outlines import area
from warherd._schema.errors import InputError
from warherd._viewer.field import shapes
from warherd._viewer.field.pen import THINNEST, Nib
from warherd._viewer.field.shapes import Table, left_of, unit
from warherd._viewer.field.site import WALLS, Face, Site

_GRID = 0.5  # metres
_SQUARE = 4  # degrees from a multiple of 45 within which a line takes it
_SHORTEST = 1.0
_GATE_DEPTH = 2.0  # of one that stands in no wall
_OVERLAP = 0.05  # so that rounding leaves no sliver of wall in a gate, and no gap behind stairs
_STAIRS_REACH = 12
_STAIRS_RUN = 1.3  # for each metre that they rise
_SHORTEST_STAIRS = 3


@dataclass(frozen=True)
class Drag:
    trail: Floats  # (n, 2), on the field. A click has one point
    reach: float = 1.5  # metres within which things snap
    is_free: bool = False  # of all snapping but that of gates and stairs

    @property
    def is_click(self) -> bool:
        return len(self.trail) == 1


def sketch(tool: str, nib: Nib, drag: Drag, site: Site, side: str | None) -> list[Table]:
    """If it draws nothing, the error says what to do instead."""
    if tool == "gate":
        drawn = [_gate(nib, drag, site)]
    elif tool == "stairs":
        drawn = [_stairs(nib, drag, site)]
    elif nib.shape == "round":
        centre = anchor(tool, drag.trail[0], drag, site)
        radius = nib.width / 2 if drag.is_click else _gridded(math.dist(centre, drag.trail[-1]), drag)
        drawn = [shapes.circle(centre, max(radius, THINNEST.get(tool, 1) / 2))]
    elif nib.shape == "freehand":
        corners = shapes.simplified(drag.trail, drag.reach / 5)
        if len(corners) < 3 or abs(area(corners)) < _SHORTEST:
            raise InputError(f"Hold the button, and go round the {tool}")
        drawn = [shapes.polygon(corners)]
    else:
        drawn = _box(tool, nib, drag, site) if nib.shape == "box" else [_line(tool, nib, drag, site)]
    keys = nib.keys | ({"side": side} if tool == "gate" and side else {})
    return [{"type": "rampart" if tool == "tower" else tool} | shape | keys for shape in drawn]


def anchor(tool: str, place: Floats, drag: Drag, site: Site) -> Floats:
    """Where an end, a corner or a centre goes."""
    joint = _joint(tool, place, drag, site)
    return joint if joint is not None else place if drag.is_free else (place / _GRID).round() * _GRID


def _joint(tool: str, place: Floats, drag: Drag, site: Site) -> Floats | None:
    return site.joint(place, drag.reach) if tool in (*WALLS, "tower") and not drag.is_free else None


def _gridded(length: float, drag: Drag) -> float:
    return length if drag.is_free else round(length / _GRID) * _GRID


def _ends(tool: str, drag: Drag, site: Site) -> tuple[Floats, Floats]:
    start, end = (anchor(tool, place, drag, site) for place in drag.trail[[0, -1]])
    if not drag.is_free and _joint(tool, drag.trail[-1], drag, site) is None:
        run = drag.trail[-1] - start
        degrees = math.degrees(math.atan2(run[1], run[0]))
        if abs(degrees - (square := 45 * round(degrees / 45))) <= _SQUARE:
            way = np.array([math.cos(math.radians(square)), math.sin(math.radians(square))]).round()
            end = start + way * _gridded(run @ way / (way @ way), drag)
    return start, end


def _line(tool: str, nib: Nib, drag: Drag, site: Site) -> Table:
    start, end = _ends(tool, drag, site)
    if drag.is_click or math.dist(start, end) < _SHORTEST:
        raise InputError(f"Drag from one end of the {tool} to the other")
    return shapes.bar(start, end, nib.width, capped=True)


def _box(tool: str, nib: Nib, drag: Drag, site: Site) -> list[Table]:
    """Four walls, or one patch."""
    (x0, y0), (x1, y1) = (anchor(tool, place, drag, site) for place in drag.trail[[0, -1]])
    if min(abs(x1 - x0), abs(y1 - y0)) < _SHORTEST + nib.width * (tool in WALLS):
        raise InputError("Drag from one corner of the box to the opposite one")
    corners = np.array([[x0, y0], [x1, y0], [x1, y1], [x0, y1]])
    if tool not in WALLS:
        return [shapes.polygon(corners)]
    return [shapes.bar(corners[n - 1], corners[n], nib.width, capped=True) for n in range(4)]


def _gate(nib: Nib, drag: Drag, site: Site) -> Table:
    start, end = drag.trail[[0, -1]]
    hosts = site.near((start + end) / 2, drag.reach, WALLS)
    if not hosts:
        start, end = _ends("gate", drag, site)
        if drag.is_click or math.dist(start, end) < THINNEST["gate"]:
            raise InputError("Click a wall or a rampart to set a gate in it, or drag across a gap")
        return shapes.bar(start, end, _GATE_DEPTH)
    # The thinnest way through, which is not from a wall's end, nor through a tower that stands on it.
    ways = [(site.depth(n, face), face) for n in hosts[:4] for face in site.faces(n, (start + end) / 2)]
    depth, face = min(ways, key=lambda way: (not way[0], way[0] + math.dist(way[1].point, (start + end) / 2)))
    along = left_of(face.inward)
    width = nib.width if drag.is_click else max(_gridded(abs((end - start) @ along), drag), THINNEST["gate"])
    middle = _within(face, width, drag) + face.inward * depth / 2
    depth += 2 * (_OVERLAP + _bulge(face, width, depth))
    return shapes.bar(middle - along * width / 2, middle + along * width / 2, depth)


def _stairs(nib: Nib, drag: Drag, site: Site) -> Table:
    """Their head is at the end of the drag that is nearer to a rampart."""
    found = [(end, near) for end in drag.trail[[0, -1]] if (near := site.near(end, _STAIRS_REACH, ["rampart"]))]
    if not found:
        raise InputError("Stairs lead up to a rampart or a tower: click beside one")
    head, near = min(found, key=lambda each: site.gap(each[1][0], each[0]))
    foot = max(drag.trail[[0, -1]], key=lambda end: math.dist(end, head))
    host, floor = near[0], 0.0
    if site.gap(host, head) == 0:
        # On a rampart, they lead on up to a higher one that is close by.
        host = max((n for n in near if site.gap(n, head) == 0), key=lambda n: site.features[n].height)
        level = site.features[host].height
        if higher := [n for n in near if site.features[n].height > level + 1.5 and site.gap(n, head) < 6]:
            host, floor = higher[0], level
    face = site.faces(host, head, 1)[0]
    if not drag.is_click:
        toward = [each for each in site.faces(host, head) if (head - foot) @ each.inward > 0.5 * math.dist(head, foot)]
        face = toward[0] if toward else face
    top = _within(face, nib.width, drag)
    run = _STAIRS_RUN * (site.features[host].height - floor) if drag.is_click else (top - foot) @ face.inward
    overlap = _OVERLAP + _bulge(face, nib.width, site.depth(host, face))
    run = max(_gridded(run, drag), _SHORTEST_STAIRS)
    return shapes.bar(top - face.inward * run, top + face.inward * overlap, nib.width)


def _within(face: Face, width: float, drag: Drag) -> Floats:
    """Its point, moved so that something this wide does not overhang it."""
    length = math.dist(face.start, face.end)
    along = _gridded(math.dist(face.start, face.point), drag)
    along = min(max(along, width / 2), length - width / 2) if length > width else length / 2
    return face.start + unit(face.end - face.start) * along


def _bulge(face: Face, width: float, depth: float) -> float:
    """How far a tower's side falls away from a straight line this long."""
    if math.dist(face.start, face.end) >= width:
        return 0
    return depth / 2 - math.sqrt(max(depth**2 - width**2, 0)) / 2
