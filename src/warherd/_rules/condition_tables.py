"""A plan's conditions as words: a row for each clause, and after them the lists that those lead to."""

import numpy as np

from warherd._rules import constants as c
from warherd._rules.declaring import kept
from warherd._scenario.checking import folded
from warherd._scenario.plan import Place, Plan

# LIST is where a clause's parts, sections or place lie, from the table's start, and LENGTH how many, or its corners.
TEST, TICKS, VALUE, HERD, SIDE, TEAM, ROLE, LIST, LENGTH, CLAUSE_WORDS = range(10)
STARTS_ORDERS, WINS = 1, 2  # the bits of a role: WINS for the first team, and so on upward
# A place is its box, and then its corners or its circle's x, y and radius.
WEST, SOUTH, EAST, NORTH, SHAPE = range(5)
RECT, CIRCLE = 0, 1  # as a LENGTH


def _place_words(place: Place) -> tuple[list[int], int]:
    if place.circle:
        x, y, radius = (part + 128 >> 8 for part in place.circle)
        return [x - radius, y - radius, x + radius, y + radius, x, y, radius], CIRCLE
    corners = np.array(place.outline) + 128 >> 8
    box = [*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist()]
    return (box, RECT) if place.is_rect else (box + corners.ravel().tolist(), len(corners))


def _sections_named(plan: Plan, name: str) -> list[int]:
    """Those that can break."""
    features = [plan.ground.features[section.feature] for section in plan.ground.sections]
    return [n for n, each in enumerate(features) if each.health and folded(each.name or "") == folded(name)]


@kept
def clause_words(plan: Plan) -> list[int]:
    starting = {order.when for order in (*plan.first_orders, *plan.orders)} if plan.clauses else set()
    winning = [0] * len(plan.clauses)
    for objective in plan.objectives:
        winning[objective.clause] |= WINS << plan.team_of[objective.side]
    rows, lists = list[int](), list[int]()
    for number, clause in enumerate(plan.clauses):
        words, length = _place_words(clause.place) if clause.place else (list(clause.parts), len(clause.parts))
        if clause.feature:
            words = _sections_named(plan, clause.feature)
            length = len(words)
        herd, side = (c.NONE if each is None else each for each in (clause.herd, clause.side))
        team = plan.team_of[side] if herd == c.NONE else plan.herds[herd].team
        role = STARTS_ORDERS * (number in starting) | winning[number]
        start = len(plan.clauses) * CLAUSE_WORDS + len(lists)
        rows += [clause.test, clause.ticks, clause.value, herd, side, team, role, start, length]
        lists += words
    return rows + lists


@kept
def place_words(plan: Plan) -> list[int]:
    return [number for number, clause in enumerate(plan.clauses) if clause.place]


@kept
def objective_words(plan: Plan) -> list[tuple[int, int]]:
    return [(objective.clause, plan.team_of[objective.side]) for objective in plan.objectives]
