"""Compiled steps of the survey of the ground. They run once on the host, in integers, for both engines."""

from typing import Any

import numpy as np

from warherd._rules.compiling import Compiled
from warherd._rules.jit import buffers_at, vec
from warherd._rules.terrain import is_clear

NO_WAY = 1 << 29


def _paint(plots: Any, outline: Any, shift: int, margin: int) -> None:
    """Set the plots inside an outline, and those within a margin of it. Coordinates are from the map's corner."""
    rows, columns = plots.shape
    corners = len(outline)
    crossed = np.zeros(columns + 1, np.bool_)
    lowest, highest = rows, 0
    for a in range(corners):
        lowest, highest = min(lowest, outline[a, 1] >> shift), max(highest, outline[a, 1] >> shift)
    for row in range(max(lowest, 0), min(highest + 1, rows)):
        y = (2 * row + 1) << (shift - 1)
        first, last = columns, 0
        for a in range(corners):
            x0, y0, x1, y1 = outline[a, 0], outline[a, 1], outline[a - 1, 0], outline[a - 1, 1]
            if (y0 > y) != (y1 > y):
                x = x0 + (y - y0) * (x1 - x0) // (y1 - y0)
                column = min(max((x + (1 << (shift - 1))) >> shift, 0), columns)
                crossed[column] = not crossed[column]
                first, last = min(first, column), max(last, column)
        inside = False
        for column in range(first, last + 1):
            inside ^= crossed[column]
            crossed[column] = False
            if inside:
                plots[row, column] = True
    for a in range(corners if margin else 0):
        x0, y0, x1, y1 = outline[a, 0], outline[a, 1], outline[a - 1, 0], outline[a - 1, 1]
        samples = max(abs(x1 - x0), abs(y1 - y0)) // margin + 1
        for sample in range(samples + 1):
            x, y = x0 + (x1 - x0) * sample // samples, y0 + (y1 - y0) * sample // samples
            for row in range(max((y - margin) >> shift, 0), min(((y + margin) >> shift) + 1, rows)):
                for column in range(max((x - margin) >> shift, 0), min(((x + margin) >> shift) + 1, columns)):
                    plots[row, column] = True


def _spread_room(room: Any) -> None:
    """From 0 in obstacles and 255 elsewhere, to king's moves to the nearest obstacle. The rim is only a border."""
    rows, columns = room.shape
    for way in (1, -1):
        for step in range(1, rows - 1):
            row = step if way == 1 else rows - 1 - step
            for across in range(1, columns - 1):
                column = across if way == 1 else columns - 1 - across
                before = min(room[row - way, column - 1], room[row - way, column], room[row - way, column + 1])
                room[row, column] = min(room[row, column], min(before, room[row, column - way]) + 1)


def _flood(labels: Any, is_open: Any, seeds_itself: bool) -> None:
    """Spread labels to the open plots that have none. If it seeds itself, each connected region gets a new label."""
    rows, columns = labels.shape
    queue = np.zeros(rows * columns, np.int32)
    head = tail = 0
    for index in range(rows * columns):
        row, column = index // columns, index % columns
        if seeds_itself and is_open[row, column] and labels[row, column] == 0:
            labels[row, column] = index + 1
            queue[tail] = index
            tail += 1
        elif not seeds_itself and labels[row, column] != 0:
            queue[tail] = index
            tail += 1
        while head < tail and (seeds_itself or index == rows * columns - 1):
            y, x = queue[head] // columns, queue[head] % columns
            head += 1
            for dy, dx in ((0, 1), (0, -1), (1, 0), (-1, 0)):
                inside = 0 <= y + dy < rows and 0 <= x + dx < columns
                if inside and is_open[y + dy, x + dx] and labels[y + dy, x + dx] == 0:
                    labels[y + dy, x + dx] = labels[y, x]
                    queue[tail] = (y + dy) * columns + x + dx
                    tail += 1


def _link(addresses: Any, ground: int, spots: Any, distance: Any, onward: Any) -> None:
    """From straight distances to shortest ways: `onward[b, a]` is the waypoint after a toward b, counted from 1."""
    s = buffers_at(addresses)
    count = len(spots)
    for a in range(count):
        onward[a, a] = a + 1
        for b in range(a):
            start, end = vec(spots[a, 0], spots[a, 1]), vec(spots[b, 0], spots[b, 1])
            if is_clear(s, ground, start, end, False) and is_clear(s, ground, end, start, False):
                onward[b, a], onward[a, b] = b + 1, a + 1
            else:
                distance[a, b] = distance[b, a] = NO_WAY
    for via in range(count):
        from_via, toward_via = distance[via], onward[via]
        for b in range(count):
            rest = distance[b, via]
            if rest < NO_WAY and b != via:
                from_b, toward_b = distance[b], onward[b]
                for a in range(count):
                    shorter = from_via[a] + rest < from_b[a]
                    toward_b[a] = toward_via[a] if shorter else toward_b[a]
                    from_b[a] = from_via[a] + rest if shorter else from_b[a]


paint = Compiled(_paint, ["b1[:, ::1]", "i8[:, ::1]", "i8", "i8"], "the survey of terrain")
spread_room = Compiled(_spread_room, ["i4[:, ::1]"])
flood = Compiled(_flood, ["i4[:, ::1]", "b1[:, ::1]", "b1"])
link = Compiled(_link, ["i8[::1]", "i8", "i8[:, ::1]", "i4[:, ::1]", "i4[:, ::1]"])
