"""What does not change through an episode, for each herd of the environment's scenario."""

import weakref
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from warherd._general.odds import blow_rate, shot_rate
from warherd._ground.survey import atlas_of, girth_of, survey_of
from warherd._learn.tables import ONE, TRAITS
from warherd._rules import constants as c
from warherd._scenario.kinds import Kind
from warherd._scenario.plan import Clause, Plan, Test
from warherd._state.quantise import constants_of
from warherd._state.records import Rows

_STRIDE_TICKS = 5 * c.SECOND
_LEAST_STRIDE = 2 * c.NEAR_METRE


@dataclass(frozen=True)
class Cast:
    traits: Rows
    costs: NDArray[np.float64]  # of one man
    is_listed: NDArray[np.bool_]  # in the file, and so to arrive
    is_risen: NDArray[np.bool_]
    maps: dict[str, NDArray[np.int32]]  # by the column of SITE that is to point at each


class Casting:
    def __init__(self, plan: Plan, step_ticks: int) -> None:
        self._rows = {herd.name: row for row, herd in enumerate(plan.herds)}
        self._teams = [herd.team for herd in plan.herds]
        self._stride_ticks = max(_STRIDE_TICKS, 2 * step_ticks)
        self._known: weakref.WeakKeyDictionary[Plan, Cast] = weakref.WeakKeyDictionary()

    def of(self, plan: Plan) -> Cast:
        if plan not in self._known:
            self._known[plan] = self._cast(plan)
        return self._known[plan]

    def _cast(self, plan: Plan) -> Cast:
        herds, atlas = constants_of(plan).herds, atlas_of(plan)
        rows, kinds = [self._rows[herd.name] for herd in plan.herds], [herd.kind for herd in plan.herds]
        own = np.zeros(len(rows), TRAITS)
        own["number"], own["walks"] = np.arange(len(rows)), herds["step"] != 0
        own["count"], own["health"], own["ammo"] = herds["count"], herds["health"], herds["ammo"]
        own["spirit"] = np.maximum(herds["morale"], 1)
        stride = herds["step"].astype(np.int64) * self._stride_ticks >> 8
        own["stride"] = np.clip(stride, _LEAST_STRIDE, c.NARROW_LIMIT // 8)
        own["of_kind"] = np.array(list(map(_looks_of, plan.kinds)), np.float32).view(np.int32)[kinds]
        maps = {}
        if atlas is not None:
            survey, girths = survey_of(plan.ground), [girth_of(herd.radius) for herd in plan.herds]
            maps = {"atlas": atlas, "regions": survey.region_atlas(frozenset(girths))}
            maps |= {} if survey.relief is None else {"relief": survey.relief}
            own["ground"], own["regions"] = atlas[girths], maps["regions"][girths]
        aims = np.array([self._aim_of(plan, team) for team in range(len(plan.teams))])[herds["team"]]
        own["has_place"], own["place_x"], own["place_y"], own["prize"] = aims.T

        traits, costs = np.zeros(len(self._rows), TRAITS), np.zeros(len(self._rows))
        traits["number"], traits["health"] = c.NONE, 1
        traits[rows], costs[rows] = own, [plan.kinds[kind].stats.cost for kind in kinds]
        traits["team"] = self._teams
        is_risen = np.zeros(len(traits), bool)
        is_risen[rows] = herds["risen"]
        return Cast(traits, costs, (traits["number"] != c.NONE) & ~is_risen, is_risen, maps)

    def _aim_of(self, plan: Plan, team: int) -> tuple[bool, int, int, int]:
        """The first place or enemy herd that its own objectives name, or else the first place that another's do."""
        for objective in sorted(plan.objectives, key=lambda each: plan.team_of[each.side] != team):
            for clause in _parts_of(plan, objective.clause):
                if clause.place:
                    x, y = np.sum(clause.place.outline, axis=0) // len(clause.place.outline) >> 8
                    return True, x, y, c.NONE
                is_deed = clause.test in (Test.DEAD, Test.ROUTING, Test.ALIVE_BELOW) and clause.value
                if is_deed and clause.herd is not None and plan.team_of[objective.side] == team:
                    prize = plan.herds[clause.herd]
                    if prize.team != team:
                        return False, 0, 0, self._rows[prize.name]
        return False, 0, 0, c.NONE


def _parts_of(plan: Plan, number: int) -> Iterator[Clause]:
    yield plan.clauses[number]
    for part in plan.clauses[number].parts:
        yield from _parts_of(plan, part)


def _looks_of(kind: Kind) -> list[float]:
    """In the order of OF_KIND: each stat, with the value that is seen as a half."""
    stats = kind.stats
    halves = (
        (stats.speed, 4),
        (stats.ranged.range if stats.ranged else 0, 50),
        (stats.health / max(1 - stats.armor / 100, 0.01), 150),
        (max(blow_rate(kind), shot_rate(kind)) / c.HEALTH_POINT, 15),
        (stats.charge * stats.mass * stats.speed, 40),
        (stats.brace, 1),
    )
    return [round(ONE * value / (value + half)) / ONE for value, half in halves]
