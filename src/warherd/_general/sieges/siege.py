"""A castle as it stands at one council: what is broken, where the ways in are, and who is within."""

from warherd._general.forces import EVEN, Unit
from warherd._general.sieges.castles import Castle, castles_of
from warherd._general.sieges.yards import Stretch
from warherd._general.situation import worth_of
from warherd._general.spots import M
from warherd._rules.quantities import points
from warherd._scenario.plan import Plan
from warherd._schema.enums import Task
from warherd._state.records import Rows

FAILING = 60  # percent of damage, at which a section is as good as lost
_BESIEGING = Task.BOMBARD, Task.BATTER, Task.AWAIT_BREACH, Task.ESCALADE, Task.SOFTEN, Task.REPEL
_AT_HAND = 60 * M
_BOLD = 130  # the odds at which he leaves his own castle for another's


class Siege:
    def __init__(self, castle: Castle, sections: Rows, units: list[Unit]) -> None:
        """`sections` are rows of `FRAME_SECTION`."""
        self.castle = castle
        self.damage: list[int] = sections["damage"].tolist()
        self._broken: list[int] = sections["broken_at"].tolist()
        self.besiegers = [unit for unit in units if unit.team != castle.team and not unit.is_routing]
        self.garrison = [
            unit for unit in units if unit.team == castle.team and not unit.is_routing and castle.holds(unit.at)
        ]
        parting = [each for each in castle.stretches if castle.is_parting(each)]
        # The yards that the besiegers can walk to.
        self.lost = {yard for yard, depth in castle.depths.items() if not depth}
        while more := {each.inner.yard for each in parting if self._lets_in(each)} - self.lost:
            self.lost |= more
        self.breaches = [each for each in parting if self._lets_in(each)]
        self.standing = [each for each in castle.stretches if not self.is_broken(each)]
        # The walls that they must pass next.
        self.front = [each for each in self.standing if each.outer.yard in self.lost]
        self.is_open = any(map(self._is_exposed, self.garrison))

    def is_broken(self, stretch: Stretch) -> bool:
        return bool(self._broken[stretch.number])

    def is_failing(self, stretch: Stretch) -> bool:
        return self.damage[stretch.number] >= FAILING

    def is_rampart(self, stretch: Stretch) -> bool:
        return self.castle.features[stretch.feature].type == "rampart"

    def health(self, stretch: Stretch) -> int | None:
        """What is left, if it can be broken."""
        whole = self.castle.features[stretch.feature].health
        return None if whole is None else points(whole) * (100 - self.damage[stretch.number]) // 100

    def is_at_hand(self, units: list[Unit]) -> bool:
        """Whether its own men could get in, or up."""
        ours = (unit for unit in units if unit.team == self.castle.team)
        return bool(self.castle.gates) or any(
            foot.distance(unit.at) < _AT_HAND for unit in ours for foot, _ in self.castle.stairs
        )

    def _lets_in(self, stretch: Stretch) -> bool:
        return self.is_broken(stretch) and stretch.outer.yard in self.lost

    def _is_exposed(self, unit: Unit) -> bool:
        """Whether they can walk to it."""
        if not self.castle.is_on_top(unit.at):
            return self.castle.yards.yard(unit.at) in self.lost
        stairs = min(self.castle.stairs, key=lambda each: each[0].distance(unit.at), default=None)
        return stairs is not None and stairs[1] in self.lost


def siege_of(plan: Plan, team: int, sections: Rows, units: list[Unit]) -> Siege | None:
    """The one that a team is in, on either side. None if the battle is in the field."""
    standing = [unit for unit in units if not unit.is_routing]
    ours, theirs = (worth_of(unit for unit in standing if (unit.team == team) == each) for each in (True, False))
    sieges = [Siege(castle, sections, units) for castle in castles_of(plan)]
    own = next(
        (each for each in sieges if each.castle.team == team and (each.garrison or each.is_at_hand(standing))), None
    )
    # Once he has sat down before a castle, a sally does not make it a battle in the field.
    share = 10 if any(unit.team == team and unit.task in _BESIEGING for unit in standing) else 3
    others = (each for each in sieges if each.castle.team != team and share * worth_of(each.garrison) > theirs)
    if own and own.garrison and EVEN * ours < _BOLD * theirs:
        return own
    return max(others, key=lambda each: worth_of(each.garrison), default=own)
