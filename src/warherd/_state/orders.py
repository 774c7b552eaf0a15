"""Giving orders: any number in one call, on the host for both engines. What is rare is done here, round the kernel."""

import functools
import warnings
import weakref
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._ground.survey import map_for, survey_of
from warherd._kernel.checker import Checker
from warherd._kernel.native import Bound, Program
from warherd._rules import constants as c
from warherd._scenario.plan import OrderPlan, Plan
from warherd._schema.angles import Integers
from warherd._schema.enums import Formation, Order
from warherd._schema.errors import BattleWarning
from warherd._state.giving import tables as t
from warherd._state.giving.giving import give_all
from warherd._state.giving.places import WORK_WORDS, shape_of
from warherd._state.giving.tables import ORDER as ORDER
from warherd._state.quantise import constants_of
from warherd._state.records import Rows, is_standing

_GOING = (Order.MOVE, Order.WITHDRAW, Order.RETIRE)
_KEPT_WORDS = 1 << 20  # of shapes and of working space, from one call to the next
_NOTHING = np.zeros(0, np.int32)


def rows_of_orders(orders: Iterable[OrderPlan], first_herd: int = 0) -> Rows:
    """As `ORDER`, for a world whose herds begin at `first_herd`."""
    rows = [
        (
            first_herd + order.herd,
            order.order,
            *(order.to or (0, 0)),
            c.NONE if order.facing is None else order.facing,
            c.NONE if order.target is None else order.target,
            c.NONE if order.formation is None else order.formation,
            order.width or 0,
        )
        for order in orders
    ]
    return np.array(rows, ORDER)


def orders_of_rows(rows: Rows, tick: int, first_herd: int = 0) -> list[OrderPlan]:
    """The reverse of `rows_of_orders`."""
    return [
        OrderPlan(
            tick,
            herd - first_herd,
            Order(order),
            (x, y) if order in _GOING else None,
            None if facing == c.NONE else facing,
            None if target == c.NONE else target,
            None if formation == c.NONE else Formation(formation),
            width or None,
        )
        for herd, order, x, y, facing, target, formation, width in rows.tolist()
    ]


@functools.cache
def _program(body_words: int, mind_words: int, checked: bool) -> Program:
    return Program([give_all], Checker(t.target_for(body_words, mind_words)), checked=checked, by_recipe=True)


_known = weakref.WeakKeyDictionary[Plan, tuple[NDArray[np.int32], frozenset[int]]]()


def _stations_of(plan: Plan) -> tuple[NDArray[np.int32], frozenset[int]]:
    """The words of those of a world by itself, with girths for their maps; and those girths, if it has any maps."""
    if plan not in _known:
        herds, stations = constants_of(plan).herds, np.zeros(len(plan.herds), t.STATION)
        stations["first"] = stations["first_id"] = plan.offsets[:-1]
        for column in ("count", "team", "risen"):
            stations[column] = herds[column]
        stations["walks_to_blows"] = (herds["step"] != 0) & (herds["shot_range"] == 0)
        stations["regions"] = c.NONE if plan.ground.key is None else herds["girth"]
        _known[plan] = stations.view(np.int32), frozenset(stations["regions"].tolist()) - {c.NONE}
    return _known[plan]


class Giver:
    """It gives orders to some worlds, whose herds and soldiers lie end to end."""

    def __init__(self, worlds: Sequence[tuple[Plan, Integers]]) -> None:
        """Each is a plan and the ticks of its herds' arrivals, as far as they are known."""
        self._plans = plans = [plan for plan, _ in worlds]
        self.stations = np.concatenate([_stations_of(plan)[0] for plan in plans]).view(t.STATION)
        self._fronts, counts = np.zeros(len(plans), t.FRONT), self.stations["count"]
        self._fronts["herds"] = sizes = np.array([len(plan.herds) for plan in plans])
        self._fronts["first_herd"] = sizes.cumsum() - sizes
        self.stations["first"] = counts.cumsum() - counts
        self.stations["world"] = np.arange(len(plans)).repeat(sizes)
        self.stations["arrives"] = np.concatenate([arrivals for _, arrivals in worlds])
        self._work_words = WORK_WORDS * int(counts.max())
        self._setting, self._query = np.zeros(1, t.SETTING), np.zeros(1, t.QUERY)
        self._arrays: dict[str, NDArray[Any]] = {"station": self.stations, "front": self._fronts}
        self._arrays |= {"setting": self._setting, "query": self._query, "tables": self._maps(), "grid_words": _NOTHING}
        self._order_bytes = memoryview(bytearray())
        self._arrays["order"], self._effects = _NOTHING, self._setting["effects"]
        self._kernel: Bound | None = None
        self._forget_shapes()

    def _maps(self) -> NDArray[np.int32]:
        """The worlds' atlases of regions, at which it points the stations."""
        starts, atlases, end = dict[int, int](), list[NDArray[np.int32]](), 0
        for w, plan in enumerate(self._plans):
            if girths := _stations_of(plan)[1]:
                atlas, regions = survey_of(plan.ground).region_atlas(girths), self._stations_in(w)["regions"]
                if starts.setdefault(id(atlas), end) == end:
                    atlases.append(atlas)
                    end += len(atlas)
                regions[:] = starts[id(atlas)] + atlas[regions]
        return atlases[0] if len(atlases) == 1 else np.concatenate([_NOTHING, *atlases])

    def _stations_in(self, w: int) -> Rows:
        first, herds, *_ = self._fronts[w].item()
        return self.stations[first : first + herds]

    def use(self, buffers: Mapping[str, Rows], first_herd: int = 0) -> None:
        """The `worlds`, `herds`, `bodies` and `minds` to change, and perhaps `grid_words`."""
        words = {name: rows.itemsize // 4 for name, rows in buffers.items()}
        columns: Mapping[str, Any] = buffers["herds"].dtype.fields or {}
        routing = columns["routing"][1] // 4 if "routing" in columns else c.NONE
        self._setting[0] = first_herd, words["herds"], routing, words["worlds"], 0, 0
        if self._kernel is None:
            self._kernel = Bound(_program(words["bodies"], words["minds"], Program.checked), give_all).use(self._arrays)
        self._use(**buffers)

    def _use(self, **arrays: NDArray[Any]) -> None:
        self._arrays |= arrays
        if self._kernel:
            self._kernel.use(arrays)

    def give(self, orders: Rows, manner: int, doubts: list[str]) -> int:
        """Carry out `ORDER`s in turn, and return their `effects`. `doubts` gains what there is to warn of."""
        assert self._kernel is not None
        if not len(self._arrays["work"]):
            self._use(work=np.empty(self._work_words, np.int32))
        if len(orders) > len(self._arrays["order"]):
            self._use(order=np.empty(len(orders), ORDER))
            self._order_bytes = self._arrays["order"].view(np.uint8).data
        self._order_bytes[: orders.nbytes] = orders.tobytes()  # which costs less than binding them
        self._effects[0] = done = 0
        while (done := self._kernel(done, len(orders), manner)) < len(orders):
            reason, *details = self._query[0].item()
            if reason == t.NEEDS_SHAPE:
                self._shelve(shape_of(*details[:4]))
                continue
            h, target = orders[["herd", "target"]][done].item()
            doubts += [self._redirection(h, details[4:])] if reason == t.REDIRECTED else self._cut_off(h, target)
            done += 1
        if self._shapes_end > _KEPT_WORDS or self._work_words > _KEPT_WORDS:
            self._forget_shapes()
        effects: int = self._effects.item()
        return effects

    def _forget_shapes(self) -> None:
        self._shapes_end = t.SHELVES
        self._use(shapes=np.zeros(16 * t.SHELVES, np.int32), work=_NOTHING)

    def _shelve(self, shape: NDArray[np.int32]) -> None:
        shapes, start = self._arrays["shapes"], self._shapes_end
        self._shapes_end = end = start + len(shape)
        if end > len(shapes):
            shapes = np.concatenate([shapes[:start], np.empty(max(start, len(shape)), np.int32)])
            self._use(shapes=shapes)
        shelf = shape[t.SHAPE.index("count")] % t.SHELVES
        shapes[start:end] = shape
        shapes[start], shapes[shelf] = shapes[shelf], start

    def _find(self, h: int) -> tuple[Plan, int]:
        """A herd's plan, and its number there."""
        w = self.stations["world"][h]
        return self._plans[w], h - int(self._fronts["first_herd"][w])

    def _redirection(self, h: int, steps: Sequence[int]) -> str:
        plan, herd = self._find(h)
        here, there = (f"{x / c.METRE:.1f}, {y / c.METRE:.1f}" for x, y in (steps[:2], steps[2:]))
        return f"{plan.herds[herd].name!r} cannot reach {here}; it goes to {there}, as near as it can"

    def _cut_off(self, h: int, target: int) -> list[str]:
        (plan, herd), (first, count) = self._find(h), self.stations[["first", "count"]][h].item()
        bodies, ground = self._arrays["bodies"][first : first + count], map_for(plan, herd)
        assert ground is not None
        x, y = (bodies[axis][is_standing(bodies)].astype(np.int64) for axis in "xy")
        stations = self._stations_in(self.stations["world"][h])
        herds = self._arrays["herds"][h - herd - self._setting["first_herd"][0] :][: len(stations)]
        sought = stations["team"] != stations["team"][herd] if target == c.NONE else np.arange(len(herds)) == target
        foes = sought & ((herds["wiped_out"] | stations["risen"]) == 0)
        theirs = ground.region_at(*(herds[axis][foes].astype(np.int64) for axis in ("centre_x", "centre_y")))
        if np.isin(theirs, ground.region_at(x, y)).any():
            return []
        whom = "the enemy" if target == c.NONE else repr(plan.herds[target].name)
        cause = f"{plan.herds[herd].name!r} has no way to {whom}"
        return [f"{cause}; a gap needs {ground.narrowest_gap:g} m to be sure to let men through"]


def warn_of(doubts: Iterable[str]) -> None:
    for doubt in doubts:
        warnings.warn(doubt, BattleWarning, 2)
