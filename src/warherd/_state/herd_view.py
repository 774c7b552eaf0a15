"""The herds as any commander sees them: a general, a user's function, or a learning agent."""

import functools
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from warherd._kernel.checker import Checker
from warherd._kernel.language import Table, kernel
from warherd._kernel.native import Program
from warherd._kernel.target import Buffer, lay_out
from warherd._rules import constants as c
from warherd._rules.core.grid import is_standing
from warherd._rules.layouts import Layouts
from warherd._rules.manoeuvres import RETIRING, SKIRMISHING
from warherd._rules.tables import herds, soldiers
from warherd._state.records import Rows

_COLUMNS = (
    "alive",
    "health",  # the mean of the living, rounded down
    "health_over",  # what that leaves of their sum
    "x",  # fine: the mean of the living or, with none, where they last were or are to arrive
    "y",
    "west",  # fine: the box round the living
    "south",
    "east",
    "north",
    "heading",
    "spirit",  # in 1/100 point: what is left before it routs, or FAR if it never does
    "order",  # an Order
    "target",  # a herd of its world, or NONE
    "goal_x",  # fine: where its last order with a `to` led
    "goal_y",
    "routing",
    "fighting",  # men who are at blows
    "shooting",
    "ammo",  # the mean of the shots left, rounded up; NONE if they are endless
    "task",  # what its general has it do
)
VIEW = np.dtype([(name, "<i4") for name in _COLUMNS])
VIEWED = ("bodies", "minds", "herds")  # the buffers that it is made from
_CARRY = 1 << 29  # a running sum is shared out before it could overflow

views = Table("view")


@kernel
def _note_state(h: int) -> None:
    herd = herds[h]
    view = views[h]
    view.heading = herd.heading
    view.spirit = c.FAR if herd.morale == 0 or herd.at_bay != 0 else herd.morale - herd.losses - herd.shock + herd.cheer
    view.order = c.SKIRMISH if herd.stance == SKIRMISHING else (c.RETIRE if herd.stance == RETIRING else herd.order)
    view.target = herd.quarry - 1
    view.goal_x = herd.goal_x
    view.goal_y = herd.goal_y
    view.task = herd.task


@kernel
def _note_men(h: int, alive: int) -> None:
    herd = herds[h]
    view = views[h]
    mean_x = herd.centre_x if alive == 0 else 0
    mean_y = herd.centre_y if alive == 0 else 0
    health = 0
    spent = 0
    x = alive >> 1
    y = alive >> 1
    health_sum = 0
    spent_sum = 0
    west = c.FAR if alive != 0 else mean_x
    south = c.FAR if alive != 0 else mean_y
    east = -c.FAR if alive != 0 else mean_x
    north = -c.FAR if alive != 0 else mean_y
    fighting = 0
    shooting = 0
    left = alive
    for i in range(herd.first, herd.first + (herd.count if alive != 0 else 0)):
        me = soldiers[i]
        if not is_standing(me.look):
            continue
        x += me.x
        y += me.y
        health_sum += me.health
        spent_sum += me.shots
        west = min(west, me.x)
        south = min(south, me.y)
        east = max(east, me.x)
        north = max(north, me.y)
        fighting += int(me.engaged)
        shooting += int(me.shooting)
        left -= 1
        if alive == 1:
            mean_x = x
            mean_y = y
            health = health_sum
            spent = spent_sum
            health_sum = 0
        elif left == 0 or max(max(abs(x), abs(y)), max(health_sum, spent_sum)) >= _CARRY:
            mean_x += x // alive
            mean_y += y // alive
            health += health_sum // alive
            spent += spent_sum // alive
            x %= alive
            y %= alive
            health_sum %= alive
            spent_sum %= alive
    view.alive = alive
    view.health = health
    view.health_over = health_sum
    view.x = mean_x
    view.y = mean_y
    view.west = west
    view.south = south
    view.east = east
    view.north = north
    view.routing = herd.routing if alive != 0 else 0
    view.fighting = fighting
    view.shooting = shooting
    view.ammo = 0 if alive == 0 else (c.NONE if herd.ammo == c.NONE else max(herd.ammo - spent, 0))


@kernel
def _view_herds(first: int, end: int) -> None:
    for h in range(first, end):
        alive = 0
        for i in range(herds[h].first, herds[h].first + herds[h].count):
            alive += int(is_standing(soldiers[i].look))
        _note_state(h)
        _note_men(h, alive)


@functools.cache
def _program(layouts: Layouts, checked: bool) -> Program:
    target, buffer = layouts.target, Buffer("views")
    tables = {**target.tables, "view": lay_out("view", buffer, _COLUMNS)}
    checker = Checker(replace(target, buffers=[*target.buffers, buffer], tables=tables))
    return Program([_view_herds], checker, checked=checked, by_recipe=True)


def view_herds(layouts: Layouts, buffers: Mapping[str, Rows], spans: list[slice]) -> Rows:
    """A row for every herd of an arena's buffers. Only those in the spans are filled in."""
    program, rows = _program(layouts, Program.checked), np.zeros(len(buffers["herds"]), VIEW)
    for span in spans:
        program.call(_view_herds, {**buffers, "views": rows}, span.start, span.stop)
    return rows
