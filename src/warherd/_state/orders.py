"""Giving an order. It is rare, and needs a sort, so it is done once on the host for both engines."""

import math
import warnings
from typing import Any

import numpy as np

from warherd._ground.survey import GroundMap, map_for
from warherd._rules import constants as c
from warherd._rules.layouts import FILE, GRIP, LOOK, ROUTE
from warherd._rules.manoeuvres import PLAIN, RETIRING, STANCES
from warherd._scenario.formations import Places, is_round, lay_out
from warherd._scenario.plan import OrderPlan, Plan
from warherd._schema.angles import Integers, bearing, rotate
from warherd._schema.enums import Formation, Order
from warherd._schema.errors import BattleWarning
from warherd._state.records import Rows, is_standing, put


def is_standing_order(order: OrderPlan, plan: Plan, herds: Rows, bodies: Rows) -> bool:
    """Whether the herd has this order already. What the order leaves unsaid does not make it another."""
    herd, living = herds[order.herd], bodies[is_standing(bodies)]
    word, stance = STANCES.get(order.order, (order.order, PLAIN))
    is_same_width = order.width == herd["width"] or (
        order.width is None and (order.formation is None or not herd["width"])
    )
    if (
        not len(living)
        or not is_same_width
        or stance != herd["stance"]
        or order.formation not in (None, herd["formation"])
        or order.facing not in (None, herd["goal_heading"])
        or herd["quarry"] != (0 if order.target is None else order.target + 1)
    ):
        return False
    x, y = living["x"].astype(np.int64), living["y"].astype(np.int64)
    goal = int(herd["goal_x"]), int(herd["goal_y"])
    if order.order == Order.HOLD and (order.formation is not None or order.width is not None):
        away = math.isqrt((goal[0] - _mean(x)) ** 2 + (goal[1] - _mean(y)) ** 2) >> 8
        return bool(herd["order"] == Order.MOVE and away <= herd["extent"] // 2 + c.NEAR_METRE)
    if word != herd["order"] or order.to is None or order.to == goal:
        return bool(word == herd["order"])
    return goal == _reachable(order.to, x, y, map_for(plan, order.herd))


def give_order(order: OrderPlan, plan: Plan, arrivals: Integers, herds: Rows, bodies: Rows, minds: Rows) -> None:
    """Change a herd's row among its world's `herds`, and its own `bodies` and `minds`, in place.

    `arrivals` are the herds' ticks, as far as they are known.
    """
    herd, name, ground = herds[order.herd], plan.herds[order.herd].name, map_for(plan, order.herd)
    living = np.flatnonzero(is_standing(bodies))
    if not len(living):
        return
    x, y = bodies["x"][living].astype(np.int64), bodies["y"][living].astype(np.int64)
    centre = _mean(x), _mean(y)
    reshaped = order.formation is not None or order.width is not None
    scattered = herd["loose"] or 2 * ROUTE.read(minds["route"][living], "loose").sum() > len(living)
    if order.formation is not None:
        herd["formation"], herd["width"] = order.formation, 0
    herd["width"] = order.width or herd["width"]
    word, herd["stance"] = STANCES.get(order.order, (order.order, PLAIN))
    herd["order"] = Order.MOVE if reshaped and word == Order.HOLD else word
    herd["quarry"] = 0 if order.target is None else order.target + 1
    herd["halted"] = herd["drag"] = herd["marching"] = 0
    herd["loose"] = herd["routing"] or (herd["order"] == Order.ATTACK and herd["formation"] == Formation.MOB)
    bodies["look"][living] = put(bodies["look"][living], LOOK, blocked=0, settled=0, stall=0)
    if not herd["routing"]:
        minds["route"][living] = put(minds["route"][living], ROUTE, loose=0, via=0)
        minds["grip"][living] = put(minds["grip"][living], GRIP, foe=0)
    heading = int(herd["heading"])

    if herd["order"] < Order.ATTACK:
        herd["heading"] = herd["goal_heading"] = heading if order.facing is None else order.facing
        if order.facing is not None:
            bodies["look"][living] = put(bodies["look"][living], LOOK, heading=order.facing)
        return
    places = lay_out(Formation(herd["formation"]), len(living), int(herd["width"]) or None)
    herd["extent"] = math.isqrt(int((places.forward**2 + places.left**2).max())) * int(herd["half_spacing"]) >> 8
    balance = [_mean(axis * int(herd["half_spacing"])) for axis in (places.forward, places.left)]

    def anchor_facing(facing: int) -> tuple[int, int]:
        """A wedge's anchor is not at its men's mean."""
        east, north = rotate(balance[0], balance[1], facing)
        return centre[0] - int(east), centre[1] - int(north)

    if herd["order"] == Order.ATTACK:
        wanted = _toward_enemy(arrivals, herds, order, centre, heading) if order.facing is None else order.facing
        herd["goal_heading"] = wanted
        if ground and herd["step"] and not herd["shot_range"]:
            _warn_if_cut_off(order, plan, herds, x, y, ground)
        herd["course"] = herd["course"] if herd["routing"] else wanted
    else:
        start = centre if reshaped or scattered else anchor_facing(heading)
        goal = _reachable(asked := order.to or centre, x, y, ground)
        if goal != asked:
            here, there = (f"{spot[0] / c.METRE:.1f}, {spot[1] / c.METRE:.1f}" for spot in (asked, goal))
            warnings.warn(f"{name!r} cannot reach {here}; it goes to {there}, as near as it can", BattleWarning, 2)
        herd["goal_x"], herd["goal_y"] = goal
        distance = math.isqrt((goal[0] - start[0]) ** 2 + (goal[1] - start[1]) ** 2) >> 8
        way = int(bearing(goal[0] - start[0], goal[1] - start[1])) if distance > c.NEAR_METRE else heading
        usual = _toward_enemy(arrivals, herds, order, centre, heading) if herd["stance"] == RETIRING else way
        wanted = herd["goal_heading"] = usual if order.facing is None else order.facing
        if distance >= 2 * herd["extent"] + 2 * c.CONTACT and herd["stance"] != RETIRING:
            wanted = _or_reverse(way, wanted)
    # A block that is in order wheels, after facing about if that is shorter. Any other forms up afresh.
    afresh = reshaped or scattered or is_round(herd["formation"], herd["width"])
    herd["heading"] = wanted if afresh else _or_reverse(heading, wanted)
    _take_places(herd, int(plan.offsets[order.herd]), minds, living, places, x - centre[0], y - centre[1])
    herd["anchor_x"], herd["anchor_y"] = anchor_facing(int(herd["heading"]))
    if not herd["routing"]:
        minds["aim_x"][living], minds["aim_y"][living] = x, y


def _mean(values: Integers) -> int:
    return (2 * int(values.sum()) + len(values)) // (2 * len(values))


def _or_reverse(heading: int, wanted: int) -> int:
    turn = abs((wanted - heading + c.TURN // 2) % c.TURN - c.TURN // 2)
    return heading if turn <= c.TURN // 4 + c.WHEEL_SLACK else (heading + c.TURN // 2) % c.TURN


def _foes(herds: Rows, order: OrderPlan) -> Integers:
    foes = (
        np.flatnonzero(herds["team"] != herds[order.herd]["team"]) if order.target is None else np.array([order.target])
    )
    return np.asarray(foes[(herds["wiped_out"] | herds["risen"])[foes] == 0])


def _warn_if_cut_off(order: OrderPlan, plan: Plan, herds: Rows, x: Integers, y: Integers, ground: GroundMap) -> None:
    foes = _foes(herds, order)
    theirs = ground.region_at(*(herds[axis][foes].astype(np.int64) for axis in ("centre_x", "centre_y")))
    # A centre inside an obstacle says nothing of where the men are.
    if len(foes) and theirs.all() and not np.isin(theirs, ground.region_at(x, y)).any():
        whom = "the enemy" if order.target is None else repr(plan.herds[order.target].name)
        cause = f"{plan.herds[order.herd].name!r} has no way to {whom}"
        warnings.warn(
            f"{cause}; a gap needs {ground.narrowest_gap:g} m to be sure to let men through", BattleWarning, 3
        )


def _toward_enemy(arrivals: Integers, herds: Rows, order: OrderPlan, centre: tuple[int, int], otherwise: int) -> int:
    foes = _foes(herds, order)
    foes = foes[arrivals[foes] <= order.tick]
    if not len(foes):
        return otherwise
    dx, dy = (
        (herds["centre_x"][foes].astype(np.int64) - centre[0]) >> 8,
        (herds["centre_y"][foes].astype(np.int64) - centre[1]) >> 8,
    )
    nearest = np.argmin(dx * dx + dy * dy)
    return int(bearing(dx[nearest], dy[nearest]))


def _reachable(goal: tuple[int, int], x: Integers, y: Integers, ground: GroundMap | None) -> tuple[int, int]:
    if ground is None:
        return goal
    # A snapshot from other rules can leave men in the edge of an obstacle, which is no region.
    held = ground.region_at(x, y)
    held = held[held != 0]
    if not len(held) or ground.region_at(np.array(goal[0]), np.array(goal[1])) in held:
        return goal
    regions, counts = np.unique(held, return_counts=True)
    return ground.nearest_in_region(int(regions[counts.argmax()]), *goal)


def _take_places(
    herd: Any, first: int, minds: Rows, living: Integers, places: Places, x: Integers, y: Integers
) -> None:
    """Match men to places in order along the formation's length, then across it, so that few paths cross."""
    forward, left = rotate(x, y, -int(herd["heading"]))
    wide = np.ptp(places.left) >= np.ptp(places.forward)
    along, across = (left, forward) if wide else (forward, left)
    place_along, place_across = (places.left, places.forward) if wide else (places.forward, places.left)
    by_place = np.lexsort((place_across, place_along))
    men = np.argsort(along, kind="stable")
    men = men[np.lexsort((across[men], place_along[by_place]))]
    holder = np.empty(len(living), np.int64)
    holder[by_place] = living[men]
    ahead = places.men_ahead()
    minds["place"][holder] = places.left << 16 | places.forward & 0xFFFF
    minds["file"][holder] = put(minds["file"][holder], FILE, ahead=np.where(ahead < 0, 0, first + holder[ahead] + 1))
