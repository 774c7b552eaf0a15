"""What an army needs that is raised against men behind walls."""

from collections.abc import Sequence
from typing import NamedTuple

from warherd._general.sieges.yards import yards_of
from warherd._general.spots import Spot
from warherd._scenario.plan import FeaturePlan, HerdPlan, Plan


class Needs(NamedTuple):
    walls: tuple[FeaturePlan, ...] = ()  # that shelter them

    @property
    def ladders(self) -> bool:
        return any(each.type == "rampart" for each in self.walls)

    @property
    def engines(self) -> bool:
        return any(each.health for each in self.walls)


def needs_against(plan: Plan, foes: Sequence[HerdPlan]) -> Needs:
    """Nothing, unless a third of them stand on ramparts, or in a yard that works shut off from another."""
    ground = plan.ground
    if not ground.sections:
        return Needs()
    yards = yards_of(ground.features, ground.sections, ground.half_size)
    masonry, sheltered = set[int](), 0
    for herd in foes:
        at = Spot(herd.at[0] >> 8, herd.at[1] >> 8)
        sides = ((each, {each.outer.yard, each.inner.yard} - {0}) for each in yards.stretches)
        spots = (
            [at] if yards.is_on_top(at) else [each.at for each, two in sides if len(two) == 2 and yards.yard(at) in two]
        )
        # Not those outside, who have the field all round the walls.
        if spots and (yards.is_on_top(at) or not yards.surrounds(yards.yard(at))):
            masonry |= set(map(yards.masonry, spots))
            sheltered += herd.count
    numbers = sorted({each.feature for each in yards.stretches if yards.masonry(each.at) in masonry})
    is_siege = 3 * sheltered >= sum(herd.count for herd in foes)
    return Needs(tuple(ground.features[number] for number in numbers if is_siege))
