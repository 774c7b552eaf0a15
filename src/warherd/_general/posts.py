"""Where each herd stands about the middle of the line: foot in front, shooters behind them, and horse on the wings."""

import math
from typing import NamedTuple

from warherd._general.forces import Unit
from warherd._general.roles import Role
from warherd._general.schemes import Stand
from warherd._general.situation import Situation
from warherd._general.spots import M, Spot

_WIDEST = 600 * M  # more men than fill this stand in further rows


class Post(NamedTuple):
    at: Spot
    width: int | None


def _files(now: Situation, unit: Unit) -> int:
    if now.talents.ranks and unit.role == Role.LINE:
        return max(min(math.isqrt(now.talents.ranks * unit.alive), unit.alive), 1)
    return min(math.isqrt(4 * unit.alive - 1) + 1, unit.alive)


def _frontage(now: Situation, unit: Unit) -> int:
    return (_files(now, unit) + min(_files(now, unit) // 3, 2 + now.talents.loose)) * unit.spacing


def _depth(now: Situation, units: list[Unit]) -> int:
    return max((-(-unit.alive // _files(now, unit)) * unit.spacing for unit in units), default=0)


def hold_back_a_reserve(now: Situation, stand: Stand) -> None:
    """One herd in a line of four or more. Once it has gone in, there is no other."""
    line = now.having(Role.LINE)
    if not now.talents.keeps_reserve or len(line) < 4:
        return
    kept = [unit for unit in line if unit.task == 13]
    if not kept and all(unit.task == 0 for unit in line):
        kept = [min(line, key=lambda unit: (-unit.arm.speed, unit.at.along(stand.front)))]
    for unit in kept:
        now.roles[unit] = Role.RESERVE


def posts_for(now: Situation, stand: Stand) -> dict[Unit, Post]:
    posts: dict[Unit, Post] = {}

    def aside(unit: Unit) -> int:
        """Herds keep their order from right to left, so that none crosses another."""
        return stand.at.to(unit.at).across(stand.front)

    def draw_up(units: list[Unit], back: int, right: int | None = None) -> int:
        """Returns the row's width. It is centred, unless its right end is given."""
        width = sum(_frontage(now, unit) for unit in units)
        left = -width // 2 if right is None else right
        for unit in sorted(units, key=aside):
            spot = stand.at.step(stand.front, -back, left + _frontage(now, unit) // 2)
            posts[unit] = Post(now.land.standing_room(unit.at, spot), _files(now, unit) if now.talents.ranks else None)
            left += _frontage(now, unit)
        return width

    line, wings = now.having(Role.LINE), now.having(Role.FLANKERS)
    if not line:
        line, wings = wings, []
    back, widest = 0, 0
    for group in line, now.having(Role.SHOOTERS, Role.RESERVE), now.having(Role.GUARDED):
        for row in _rows(now, sorted(group, key=lambda unit: -unit.at.along(stand.front))):
            depth = _depth(now, row)
            back += depth // 2 if posts else 0
            widest = max(widest, draw_up(row, back))
            back += depth // 2 + 4 * M
    setback = _depth(now, line) + now.talents.setback * M
    left = [unit for unit in wings if aside(unit) > 0]
    right = [unit for unit in wings if aside(unit) <= 0]
    draw_up(left, setback, widest // 2 + 4 * M)
    draw_up(right, setback, -widest // 2 - 4 * M - sum(_frontage(now, unit) for unit in right))
    return posts


def _rows(now: Situation, units: list[Unit]) -> list[list[Unit]]:
    rows: list[list[Unit]] = []
    room = 0
    for unit in units:
        if room <= 0:
            rows.append([])
            room = _WIDEST
        rows[-1].append(unit)
        room -= _frontage(now, unit)
    return rows
