"""The actions: which are open to a herd, and the order that each becomes. Positions are narrow."""

from warherd._ground.plots import open_spot, plot_at
from warherd._kernel.arithmetic import Vec, clamped, length_of, times_unit
from warherd._kernel.language import kernel
from warherd._learn.tables import actions, agents, marks, masks, orders, seen, sites, traits, views
from warherd._rules import constants as c

WAYS = ("ahead", "ahead_left", "left", "back_left", "back", "back_right", "right", "ahead_right")
_FIXED = ("carry_on", "hold", "attack", "skirmish", "retire", "withdraw", "objective")
CARRY_ON, HOLD, ATTACK, SKIRMISH, RETIRE, WITHDRAW, OBJECTIVE = range(len(_FIXED))
WAY_COUNT, FIRST_MOVE = len(WAYS), len(_FIXED)
FIRST_TARGET = FIRST_MOVE + WAY_COUNT
MOST_NEAREST = 16  # so that a mask fits a word
_HALF_ROOT_TWO = 11_585  # in 1/UNIT


def action_names(nearest: int) -> tuple[str, ...]:
    return (*_FIXED, *(f"move_{way}" for way in WAYS), *(f"attack_enemy_{n + 1}" for n in range(nearest)))


@kernel
def stride_end(h: int, way: int) -> Vec:
    """Where a move would lead, so many eighths of a turn to the left. It may be off the field."""
    me = marks[h]
    x = times_unit(traits[h].stride, me.ahead_x)
    y = times_unit(traits[h].stride, me.ahead_y)
    step = Vec(x, y)
    if way & 1 != 0:
        step = Vec(times_unit(x - y, _HALF_ROOT_TWO), times_unit(x + y, _HALF_ROOT_TWO))
    if way & 2 != 0:
        step = Vec(-step.y, step.x)
    return Vec(me.x - step.x, me.y - step.y) if way & 4 != 0 else Vec(me.x + step.x, me.y + step.y)


@kernel
def on_field(w: int, spot: Vec) -> Vec:
    site = sites[w]
    return Vec(clamped(spot.x, -site.half_x, site.half_x), clamped(spot.y, -site.half_y, site.half_y))


@kernel
def _leads_anywhere(w: int, h: int, end: Vec) -> bool:
    goal = on_field(w, end)
    if max(abs(goal.x - marks[h].x), abs(goal.y - marks[h].y)) < c.NEAR_METRE:
        return False
    if sites[w].atlas == 0:
        return True
    regions = sites[w].regions + traits[h].regions
    here = open_spot(sites[w].atlas + traits[h].ground, Vec(marks[h].x, marks[h].y))
    return plot_at(regions, goal) == plot_at(regions, here)


@kernel
def _away_from(h: int, enemy: int) -> Vec:
    me = marks[h]
    dx = me.x - marks[enemy].x
    dy = me.y - marks[enemy].y
    length = length_of(dx, dy)
    if length == 0:
        return stride_end(h, WAY_COUNT // 2)
    shift = 7 if length >= 1 << 16 else 0
    x = times_unit(traits[h].stride, ((dx >> shift) << 14) // (length >> shift))
    return Vec(me.x + x, me.y + times_unit(traits[h].stride, ((dy >> shift) << 14) // (length >> shift)))


@kernel
def open_actions(w: int, first: int, h: int, sight: int, nearest: int) -> int:
    """Of a living herd, whose world's rows start at `first`, and whose enemies are listed at `sight` in `seen`."""
    mine = traits[h]
    if views[h].routing != 0:
        return 1 << CARRY_ON
    mask = (1 << CARRY_ON) | (1 << HOLD) | (1 << ATTACK) | int(views[h].ammo != 0) << SKIRMISH
    for n in range(nearest):
        mask |= int(seen[sight + n] != c.NONE) << (FIRST_TARGET + n)
    if mine.prize != c.NONE and views[first + mine.prize].alive != 0:
        mask |= 1 << OBJECTIVE
    if mine.walks == 0:
        return mask
    mask |= mine.has_place << OBJECTIVE
    if seen[sight] != c.NONE and _leads_anywhere(w, h, _away_from(h, first + seen[sight])):
        mask |= (1 << RETIRE) | (1 << WITHDRAW)
    room = min(sites[w].half_x - abs(marks[h].x), sites[w].half_y - abs(marks[h].y))
    if sites[w].atlas == 0 and room > mine.stride:
        return mask | ((1 << WAY_COUNT) - 1) << FIRST_MOVE
    for way in range(WAY_COUNT):
        mask |= int(_leads_anywhere(w, h, stride_end(h, way))) << (FIRST_MOVE + way)
    return mask


@kernel
def _write_order(row: int, w: int, first: int, h: int, action: int, sight: int) -> None:
    mine = traits[h]
    word = c.ATTACK
    target = c.NONE
    goal = Vec(0, 0)
    if action >= FIRST_TARGET:
        target = seen[sight + action - FIRST_TARGET]
    elif action >= FIRST_MOVE:
        word = c.MOVE
        goal = stride_end(h, action - FIRST_MOVE)
    elif action == OBJECTIVE and mine.has_place != 0:
        word = c.MOVE
        goal = Vec(mine.place_x, mine.place_y)
    elif action == OBJECTIVE:
        target = mine.prize
    elif action >= RETIRE:
        word = c.RETIRE if action == RETIRE else c.WITHDRAW
        goal = _away_from(h, first + seen[sight])
    elif action != ATTACK:
        word = c.HOLD if action == HOLD else c.SKIRMISH
    goal = on_field(w, goal)
    order = orders[row]
    order.herd = sites[w].first + mine.number
    order.order = word
    order.x = goal.x << 8
    order.y = goal.y << 8
    order.facing = c.NONE
    order.target = c.NONE if target == c.NONE else traits[first + target].number
    order.formation = c.NONE
    order.width = 0


@kernel
def write_orders(worlds: int, herds: int, count: int, nearest: int, written: int) -> int:
    """Add a side's orders to so many, and return how many there are. An action that is not open gives none."""
    for w in range(worlds):
        if sites[w].is_over != 0:
            continue
        for number in range(count):
            agent = w * count + number
            action = actions[agent]
            if action != CARRY_ON and (masks[agent] >> action) & 1 != 0:
                _write_order(written, w, w * herds, w * herds + agents[number], action, agent * 2 * nearest)
                written += 1
    return written
