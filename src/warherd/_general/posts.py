"""Where each herd stands about the middle of the line: foot in front, the rest behind it, and horse on the wings."""

from warherd._general.forces import Unit
from warherd._general.outlook import BROAD
from warherd._general.roles import Role
from warherd._general.schemes import Stand
from warherd._general.situation import Situation
from warherd._general.spots import M, Spot

_LANE = 4 * M  # between rows
_SETBACK = 18 * M  # of the wings and the guarded, so that the foot is met first


def _frontage(unit: Unit) -> int:
    return (unit.files + min(unit.files // 3, 2)) * unit.spacing


def _depth(units: list[Unit]) -> int:
    return max((-(-unit.alive // unit.files) * unit.spacing for unit in units), default=0)


def posts_for(now: Situation, stand: Stand) -> dict[Unit, Spot]:
    """For those who can move."""
    posts: dict[Unit, Spot] = {}

    def aside(unit: Unit) -> int:
        return stand.at.to(unit.at).across(stand.front)

    def draw_up(row: list[Unit], back: int, right: int) -> None:
        """Herds keep their order from right to left, so that none crosses another."""
        middle = now.land.short_of(stand.at, stand.at.step(stand.front, -back))
        for unit in sorted(row, key=aside):
            posts[unit] = now.land.short_of(middle, middle.step(stand.front, 0, right + _frontage(unit) // 2))
            right += _frontage(unit)

    line, wings = now.having(Role.LINE), now.having(Role.FLANKERS)
    if not line:
        line, wings = wings, []
    longest = max(BROAD, max(map(aside, line), default=0) - min(map(aside, line), default=0))
    if now.land.room(stand.at):
        longest = min(longest, now.land.breadth(stand.at, stand.front, longest))
    back, widest = 0, 0
    guarded = [unit for unit in now.having(Role.GUARDED) if unit not in now.escorts]
    for group in line, now.having(Role.SHOOTERS, Role.RESERVE), guarded:
        back += _SETBACK if group is guarded else 0
        for row in _rows(sorted(group, key=lambda unit: -unit.at.along(stand.front)), longest):
            width, depth = sum(map(_frontage, row)), _depth(row)
            back += depth // 2 if posts else 0
            draw_up(row, back, -width // 2)
            back, widest = back + depth // 2 + _LANE, max(widest, width)
    left, right = [unit for unit in wings if aside(unit) > 0], [unit for unit in wings if aside(unit) <= 0]
    draw_up(left, _depth(line) + _SETBACK, widest // 2 + _LANE)
    draw_up(right, _depth(line) + _SETBACK, -widest // 2 - _LANE - sum(map(_frontage, right)))
    return posts


def _rows(units: list[Unit], longest: int) -> list[list[Unit]]:
    rows: list[list[Unit]] = []
    room = 0
    for unit in units:
        if not rows or 2 * room < _frontage(unit):
            rows.append([])
            room = longest
        rows[-1].append(unit)
        room -= _frontage(unit)
    return rows
