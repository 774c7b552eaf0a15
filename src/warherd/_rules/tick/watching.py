"""What conditions need to know of soldiers: who is at blows, and who stands in each place."""

from warherd._kernel.arithmetic import Vec, is_within
from warherd._kernel.language import atomic_or, kernel
from warherd._rules import condition_tables as t
from warherd._rules import conditions
from warherd._rules import constants as c
from warherd._rules.conditions import OURS_IN, THEIRS_IN, row_of, state_of
from warherd._rules.core.grid import is_standing, spot_of
from warherd._rules.core.wounds import tick_of
from warherd._rules.tables import clauses, herds, soldiers, tables, tallies


@kernel
def _is_less(a: int, b: int, x: int, y: int) -> bool:
    """Whether a * b < x * y, exactly, for lengths that span two fields. The products go by twelve bits."""
    low = (a & 4095) * (b & 4095) - (x & 4095) * (y & 4095)
    middle = (a >> 12) * (b & 4095) + (a & 4095) * (b >> 12) - (x >> 12) * (y & 4095) - (x & 4095) * (y >> 12)
    return (a >> 12) * (b >> 12) - (x >> 12) * (y >> 12) + ((middle + (low >> 12)) >> 12) < 0


@kernel
def _is_in_polygon(first: int, corners: int, spot: Vec) -> bool:
    is_inside = False
    last = Vec(tables[first + 2 * corners - 2], tables[first + 2 * corners - 1])
    for corner in range(corners):
        here = Vec(tables[first + 2 * corner], tables[first + 2 * corner + 1])
        if (last.y > spot.y) != (here.y > spot.y):
            low = last if last.y < here.y else here
            high = here if last.y < here.y else last
            is_inside = is_inside != _is_less(spot.x - low.x, high.y - low.y, spot.y - low.y, high.x - low.x)
        last = here
    return is_inside


@kernel
def _is_in_place(place: int, shape: int, spot: Vec) -> bool:
    if spot.x < tables[place + t.WEST] or spot.x > tables[place + t.EAST]:
        return False
    if spot.y < tables[place + t.SOUTH] or spot.y > tables[place + t.NORTH]:
        return False
    words = place + t.SHAPE
    if shape == t.CIRCLE:
        radius = tables[words + 2]
        coarse = 4 * int(radius >= 1 << 20)  # `is_within` takes no longer limit
        return is_within(
            abs(spot.x - tables[words]) >> coarse, abs(spot.y - tables[words + 1]) >> coarse, radius >> coarse
        )
    return shape == t.RECT or _is_in_polygon(words, shape, spot)


@kernel
def _watch_him(i: int, h: int) -> None:
    herd = herds[h]
    if soldiers[i].engaged:
        atomic_or(tallies[h].at_blows, 1)
    for listed in range(herd.place_count):
        number = tables[herd.place_list + listed]
        row = row_of(h, number)
        is_ours = tables[row + t.HERD] == h - herd.world_herd or tables[row + t.SIDE] == herd.side
        matters = is_ours or tables[row + t.TEAM] != herd.team
        if matters and _is_in_place(herd.clause_table + tables[row + t.LIST], tables[row + t.LENGTH], spot_of(i)):
            atomic_or(clauses[state_of(h, number)].sighted, OURS_IN if is_ours else THEIRS_IN)


@kernel
def watch(i: int) -> None:
    if conditions.rule:
        h = soldiers[i].herd
        if herds[h].clause_count != 0 and tick_of(h) != c.NONE and is_standing(soldiers[i].look):
            _watch_him(i, h)
