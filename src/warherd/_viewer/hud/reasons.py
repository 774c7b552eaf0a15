"""Why each herd does what it does, in its general's words, beside its badge."""

from warherd._viewer import theme
from warherd._viewer.session import Session
from warherd._viewer.widgets import Box, Widgets

_SIZE, _HEIGHT, _LONGEST = 13, 19, 200
_EARSHOT = 130  # points, within which a side's neighbours do not say the same thing twice


def draw_reasons(session: Session, widgets: Widgets, name: Box | None) -> None:
    """The hovered herd's always. No label covers a badge, its `name` or another, and the nearest come first."""
    reasons, badges = session.moment.reasons, session.badges
    if not reasons:
        return
    wanted = [session.hovered, *((*session.selected, *reversed(badges)) if session.shows_reasons else ())]
    taken = [*badges.values(), *filter(None, [name])]
    said: list[tuple[int, str, float, float]] = []
    for herd in dict.fromkeys(wanted):
        if herd is None or herd not in badges or not (reason := reasons[herd][1]):
            continue
        (x, y, width, height), side = badges[herd], int(session.side_of[herd])
        if any((side, reason) == (its, text) and abs(x - a) + abs(y - b) < _EARSHOT for its, text, a, b in said):
            continue
        length, level = min(widgets.measure(reason, _SIZE).x, _LONGEST) + 14, y + (height - _HEIGHT) / 2
        places = [(x + width + 3, level), (x - 3 - length, level), (x + (width - length) / 2, y - 3 - _HEIGHT)]
        boxes = [(left, top, length, _HEIGHT) for left, top in places]
        box = next((box for box in boxes if not any(_overlap(box, other) for other in taken)), None)
        if box := box or (boxes[0] if herd == session.hovered else None):
            taken.append(box)
            said.append((side, reason, x, y))
            widgets.fill(box, theme.INK, 0.8, 5)
            widgets.border(box, theme.legible(session.color(herd)), 0.9, 5)
            widgets.text(box[0] + 7, box[1] + _HEIGHT / 2, reason, size=_SIZE, room=_LONGEST)


def _overlap(box: Box, other: Box) -> bool:
    return all(box[n] < other[n] + other[n + 2] and other[n] < box[n] + box[n + 2] for n in (0, 1))
