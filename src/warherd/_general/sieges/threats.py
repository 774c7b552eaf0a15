"""Where the besiegers will try to get in, and how well each such place is barred."""

from collections import Counter
from collections.abc import Iterable

from warherd._general.forces import Unit
from warherd._general.roles import Role
from warherd._general.sieges.siege import Siege
from warherd._general.sieges.yards import Stretch
from warherd._general.situation import Decision
from warherd._general.spots import M

SECTION = 8 * M
# How much further an enemy would walk to a breach than to each other way in.
_TO_DOOMED, _TO_LADDERS, _TO_GATE, _TO_WALL = 20 * M, 30 * M, 150 * M, 200 * M
_DOOMED = 30  # percent of damage, for what nobody stands on
_AT_THE_WALL, _RAM_IS_NEAR = 25 * M, 30 * M
_LADDERS, _CRUSH = 6, 120  # the men who must be matched at a section: on ladders, and in a breach


class Threats:
    def __init__(self, siege: Siege) -> None:
        self._siege = siege
        self.weights = Counter[Stretch]()  # the worth that makes for each
        self.climbed, self.pressed = set[Stretch](), set[Stretch]()
        self._cover = Counter[Stretch]()
        self._each = 1  # the worth of one of their best men
        weak = [each for each in siege.front if siege.castle.is_parting(each) and siege.health(each) is not None]
        cracked = (each for each in weak if siege.damage[each.number] >= _DOOMED and not siege.is_rampart(each))
        self.doomed = {*siege.breaches, *cracked, *filter(siege.is_failing, weak)}
        for ram in (foe for foe in siege.besiegers if foe.arm.breaks and foe.role != Role.SHOOTERS):
            near = [each for each in weak if each.at.distance(ram.at) < _RAM_IS_NEAR + ram.radius]
            self.doomed.update(sorted(near, key=lambda each: (siege.is_rampart(each), each.at.distance(ram.at)))[:1])
        self._detours = {each: _TO_WALL if siege.is_rampart(each) else _TO_GATE for each in weak}
        self._detours |= dict.fromkeys(sorted(self.doomed), _TO_DOOMED) | dict.fromkeys(siege.breaches, 0)
        self._ramparts = [each for each in siege.front if siege.is_rampart(each) and each not in self.doomed]
        for foe in siege.besiegers:
            if foe.arm.strikes and foe.role != Role.SHOOTERS:
                self._expect(foe)

    def _expect(self, foe: Unit) -> None:
        ways = ((foe.at.distance(each.at) + detour, each) for each, detour in self._detours.items())
        cost, way = min(ways, default=(0, None))
        walls = sorted((foe.at.distance(each.at), each) for each in self._ramparts if foe.arm.climbs)
        climbing = foe.worth if walls else 0
        if walls and way and cost <= walls[0][0] + _TO_LADDERS:
            # Of a great host some will climb though there is a breach, since it lets in only a few at a time.
            climbing = foe.worth * max(foe.alive - _CRUSH, 0) // (2 * foe.alive)
        self._each = max(self._each, foe.arm.melee_worth)
        if climbing:
            walls = walls[: max(foe.breadth // SECTION, 1) + 2]  # those who find no ladder free go further along
            self.climbed.update(each for _, each in walls)
            self.pressed.update(each for gap, each in walls if gap < _AT_THE_WALL + foe.radius)
            self.weights.update({each: climbing // len(walls) + 1 for _, each in walls})
        if way and climbing < foe.worth:
            self.weights[way] += (foe.worth - climbing) // (1 if way in self.doomed else 16) + 1
            self.pressed.update({way} & self.doomed)

    def barred_by(self, unit: Unit, post: Decision, *, is_up: bool) -> list[Stretch]:
        at, files = post.to or unit.at, min(post.width or unit.files, unit.alive)
        reach = files * unit.spacing // 2 + SECTION // 8 if is_up else SECTION + 4 * unit.radius
        return [each for each in self.weights if (each in self.climbed) == is_up and each.at.distance(at) <= reach]

    def is_barred(self, stretch: Stretch) -> bool:
        return self._cover[stretch] > 0

    def bar(self, unit: Unit, stretches: list[Stretch]) -> None:
        self._cover.update({each: unit.worth // len(stretches) for each in stretches})

    def gain(self, unit: Unit, stretches: list[Stretch]) -> int:
        """The worth that would get in there without it, less what would with it. A few men hold a wall."""

        def through(each: Stretch, more: int) -> int:
            match = self._each * (_LADDERS if each in self.climbed else _CRUSH)
            return self.weights[each] * match**2 // (match + self._cover[each] + more) ** 2

        return sum(through(each, 0) - through(each, unit.worth // len(stretches)) for each in stretches)

    def worst_of(self, stretches: Iterable[Stretch]) -> Stretch | None:
        foes = self._siege.besiegers
        return min(
            stretches,
            key=lambda each: (-self.weights[each], min(foe.at.distance(each.at) for foe in foes)),
            default=None,
        )
