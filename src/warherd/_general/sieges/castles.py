"""Who holds which walls, and which way is out. It is judged once, from where the herds start."""

import weakref
from collections import Counter

from warherd._general.sieges.yards import Stretch, Yards, yards_of
from warherd._general.spots import Spot
from warherd._scenario.decks import Ramparts
from warherd._scenario.plan import Plan
from warherd._schema.units import UNIT


class Castle:
    """All the works that one team holds."""

    def __init__(self, plan: Plan, yards: Yards, team: int, stretches: list[Stretch]) -> None:
        self.team, self.yards, self.features = team, yards, plan.ground.features
        self.ramparts = Ramparts(self.features, plan.ground.half_size)
        self._masonry = {yards.masonry(each.at) for each in stretches}
        foes = [_start(plan, h) for h, herd in enumerate(plan.listed_herds) if herd.team != team]
        others = [each for each in yards.stretches if not self.is_built_at(each.at)]
        self.depths = _depths({*_depths({yards.yard(at) for at in foes} - {0}, others)}, stretches)
        self.stretches = [self._turned_out(each, foes) for each in stretches]
        self.wards = {each.inner.yard for each in self.stretches if self.is_parting(each)}  # the yards within
        self.stairs = [(foot, yards.yard(foot)) for foot in _feet_of_stairs(plan) if self.is_built_at(foot)]
        self.gates = [
            each
            for each in self.stretches
            if (feature := self.features[each.feature]).type == "gate"
            and feature.side is not None
            and plan.team_of[feature.side] == team
        ]

    def is_parting(self, stretch: Stretch) -> bool:
        """Whether it lies between a yard and one that is further in."""
        outer, inner = (self.depths.get(side.yard) for side in (stretch.outer, stretch.inner))
        return outer is not None and inner is not None and outer < inner

    def is_built_at(self, spot: Spot) -> bool:
        return self.yards.masonry(spot) in self._masonry

    def is_on_top(self, spot: Spot) -> bool:
        return self.yards.is_on_top(spot) and self.is_built_at(spot)

    def holds(self, spot: Spot) -> bool:
        """On its walls, or within them."""
        return self.yards.yard(spot) in self.wards or self.is_on_top(spot)

    def _turned_out(self, stretch: Stretch, foes: list[Spot]) -> Stretch:
        outer, inner = (self.depths.get(side.yard, UNIT) for side in (stretch.outer, stretch.inner))
        if outer == inner and foes:
            outer, inner = 0, stretch.at.to(min(foes, key=stretch.at.distance)).along(stretch.out)
        return stretch if outer <= inner else stretch.reversed()


def _start(plan: Plan, herd: int) -> Spot:
    x, y = plan.herds[herd].at
    return Spot(x >> 8, y >> 8)


def _feet_of_stairs(plan: Plan) -> list[Spot]:
    return [
        Spot(each.ramp.foot[0] >> 8, each.ramp.foot[1] >> 8)
        for each in plan.ground.features
        if each.ramp and not each.ramp.low
    ]


def _depths(outside: set[int], stretches: list[Stretch]) -> dict[int, int]:
    """For each yard, how many walls lie between it and the enemy."""
    depths, pairs = dict.fromkeys(outside, 0), {(each.outer.yard, each.inner.yard) for each in stretches}
    pairs = {pair for a, b in pairs if a and b for pair in ((a, b), (b, a))}
    while further := {b: depths[a] + 1 for a, b in sorted(pairs) if a in depths and b not in depths}:
        depths |= further
    return depths


def _holder(plan: Plan, yards: Yards, stretches: list[Stretch]) -> int | None:
    """Of walls that are built together: the team whose gate they have, or who stands on them, or is shut in by them,
    or is much the nearest to their stairs.
    """
    herds, masonry = plan.listed_herds, yards.masonry(stretches[0].at)
    if owners := sorted(side for each in stretches for side in plan.ground.features[each.feature].owners):
        return plan.team_of[owners[0]]
    on_top, teams_in = Counter[int](), dict[int, set[int]]()
    for h, herd in enumerate(herds):
        if yards.is_on_top(at := _start(plan, h)) and yards.masonry(at) == masonry:
            on_top[herd.team] += herd.count
        elif herd.known_arrival == 0:
            teams_in.setdefault(yards.yard(at), set()).add(herd.team)
    if on_top:
        return on_top.most_common(1)[0][0]
    feet = [foot for foot in _feet_of_stairs(plan) if yards.masonry(foot) == masonry]
    with_stairs = set(map(yards.yard, feet))
    beside = {side.yard for each in stretches for side in (each.outer, each.inner)} - {0}
    held = [
        yard for yard, teams in teams_in.items() if yard in beside and len(teams) == 1 and not yards.surrounds(yard)
    ]
    if held and len(beside) > 1:
        return min(teams_in[min(held, key=lambda yard: (yard not in with_stairs, yards.sizes[yard], yard))])
    present = [(h, herd.team) for h, herd in enumerate(herds) if herd.known_arrival == 0]
    walks = sorted((_start(plan, h).distance(foot), team) for h, team in present for foot in feet)
    if walks and all(walk > 2 * walks[0][0] for walk, team in walks if team != walks[0][1]):
        return walks[0][1]
    return None


_castles: weakref.WeakKeyDictionary[Plan, list[Castle]] = weakref.WeakKeyDictionary()


def castles_of(plan: Plan) -> list[Castle]:
    """The field must have works."""
    if plan not in _castles:
        yards = yards_of(plan.ground.features, plan.ground.sections, plan.ground.half_size)
        together, held = dict[int, list[Stretch]](), dict[int, list[Stretch]]()
        for stretch in yards.stretches:
            together.setdefault(yards.masonry(stretch.at), []).append(stretch)
        for stretches in together.values():
            if (team := _holder(plan, yards, stretches)) is not None:
                held.setdefault(team, []).extend(stretches)
        _castles[plan] = [Castle(plan, yards, team, stretches) for team, stretches in held.items()]
    return _castles[plan]
