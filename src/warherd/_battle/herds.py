"""The view of the herds as users get it: in metres, degrees and words."""

import weakref

import numpy as np

from warherd._general.reasons import REASONS
from warherd._general.roles import roles_of
from warherd._rules import constants as c
from warherd._scenario.plan import Plan
from warherd._schema.enums import Order, Task
from warherd._state.records import Rows

Herds = np.recarray[tuple[int], np.dtype[np.record]]
_ORDERS = np.array([order.name.lower() for order in Order])
_REASONS = np.array([REASONS[task] for task in Task])
_blanks: weakref.WeakKeyDictionary[Plan, Rows] = weakref.WeakKeyDictionary()


def _blank(plan: Plan) -> Rows:
    """With what never changes."""
    roles = roles_of(plan.kinds)
    fixed = {
        "name": np.array([herd.name for herd in plan.herds]),
        "side": np.array([plan.sides[herd.side] for herd in plan.herds]),
        "team": np.array([plan.teams[herd.team] for herd in plan.herds]),
        "kind": np.array([plan.kinds[herd.kind].name for herd in plan.herds]),
    }
    columns = [
        *((name, values.dtype) for name, values in fixed.items()),
        ("alive", "i4"),
        ("health", "f8"),
        ("centre", "f8", (2,)),
        ("heading", "f8"),
        ("morale", "f8"),
        ("order", _ORDERS.dtype),
        ("target", fixed["name"].dtype),
        ("routing", "?"),
        ("engaged", "?"),
        ("ammo", "f8"),
        ("role", "U8"),
        ("reason", _REASONS.dtype),
        ("seconds", "f8"),
    ]
    rows = np.zeros(len(plan.herds), columns)
    for name, values in fixed.items():
        rows[name] = values
    rows["role"] = [roles[herd.kind].value for herd in plan.herds]
    return rows


def herds_of(plan: Plan, view: Rows, tick: int) -> Herds:
    if plan not in _blanks:
        _blanks[plan] = _blank(plan)
    rows = _blanks[plan].copy()
    rows["alive"], rows["routing"], rows["engaged"] = view["alive"], view["routing"], view["fighting"]
    rows["health"] = (view["health"].astype(np.int64) * view["alive"] + view["health_over"]) / c.HEALTH_POINT
    rows["centre"][:, 0], rows["centre"][:, 1] = view["x"] / c.METRE, view["y"] / c.METRE
    rows["heading"] = view["heading"] * (360 / c.TURN)
    rows["morale"] = np.where(view["spirit"] == c.FAR, np.inf, view["spirit"] / 100)
    rows["order"], rows["reason"] = _ORDERS[view["order"]], _REASONS[view["task"] * (view["alive"] > 0)]
    rows["target"] = np.where(view["target"] == c.NONE, "", rows["name"][view["target"]])
    rows["ammo"] = np.where(view["ammo"] == c.NONE, np.inf, view["ammo"])
    rows["seconds"] = tick / c.SECOND
    return rows.view(np.recarray)
