"""The two armies, taken whole."""

from warherd._general.forces import EVEN, Unit
from warherd._general.roles import Role
from warherd._general.situation import Situation, centre_of, is_coming, worth_of
from warherd._general.spots import M, Spot

BROAD = 300 * M  # a line may be this long, or as long as it stands already. Any more herds make further rows


class Outlook:
    def __init__(self, now: Situation) -> None:
        enemies = list(now.enemies.values())
        self.body = now.having(Role.LINE) or now.having(Role.FLANKERS, Role.RESERVE) or now.army
        self.here = centre_of(self.body)
        if not now.land.room(self.here):  # it stands round an obstacle
            self.here = min((unit.at for unit in self.body), key=self.here.distance)
        self.theirs = _their_body(
            [foe for foe in enemies if now.land.is_joined(self.here, foe.at)] or enemies, self.here
        )
        self.there = centre_of(self.theirs)
        self.distance = self.here.distance(self.there)
        # Where its first row stands.
        way, is_deep = self.here.toward(self.there), 4 * sum(unit.radius for unit in self.body) > BROAD
        lead = max(self.here.to(unit.at).along(way) for unit in self.body) if is_deep else 0
        self.van = now.land.short_of(self.here, self.here.step(way, lead))
        # To the nearest of their foot; horse who come on alone are not the battle.
        is_foot = self.theirs[0].role == Role.LINE
        gaps = (gap for unit in self.body for gap, foe in unit.near if foe.role == Role.LINE or not is_foot)
        self.gap = min(gaps, default=self.distance)
        self.is_joined = any(unit.is_engaged and (unit.nearest.role == Role.LINE or not is_foot) for unit in self.body)
        self.pace = max(min(unit.arm.speed for unit in self.body), 1)
        self.their_pace = max(*(foe.arm.speed for foe in self.theirs), 1)
        self._their_horse = [foe for foe in enemies if foe.role == Role.FLANKERS and is_coming(foe, self.here)]
        self.their_range = max(foe.arm.range * foe.has_shots for foe in enemies)
        self.are_coming = 2 * worth_of(foe for foe in self.theirs if is_coming(foe, self.here)) > worth_of(self.theirs)
        self.odds = EVEN * worth_of(now.friends) // (worth_of(enemies) + 1)
        # What is being shot down in a second, and what could be.
        self.fire = _fire([unit for unit in now.friends if unit.is_shooting], self.theirs)
        self.their_fire = _fire([foe for foe in enemies if foe.is_shooting], self.body)
        self.firepower = _fire([unit for unit in now.friends if unit.has_shots], self.theirs)
        self.their_firepower = _fire([foe for foe in enemies if foe.has_shots], self.body)

    def has_time_for(self, spot: Spot) -> bool:
        """To get there before the enemy's horse does, and to form up before the rest can strike or shoot."""
        walk = self.here.distance(spot) * 5 // (4 * self.pace)
        if any(foe.at.distance(spot) < walk * foe.arm.speed for foe in self._their_horse):
            return False
        theirs = self.there.distance(spot) - max(20 * M, self.their_range * 3 // 4)
        return walk + 8 < theirs // self.their_pace


def _their_body(enemies: list[Unit], here: Spot) -> list[Unit]:
    """Of the nearest team. If it stands all round, its middle is nowhere: then it is those on the nearest side."""
    body = [foe for foe in enemies if foe.role == Role.LINE] or enemies
    nearest = min(body, key=lambda foe: foe.at.distance(here))
    body = [foe for foe in body if foe.team == nearest.team]
    if 2 * centre_of(body).distance(here) >= nearest.at.distance(here):
        return body
    return [foe for foe in body if foe is nearest or here.to(foe.at).along(here.toward(nearest.at)) > 0]


def _fire(shooters: list[Unit], victims: list[Unit]) -> int:
    largest = max(victims, key=lambda unit: unit.worth)
    return sum(unit.alive * unit.arm.shooting(largest.arm) for unit in shooters)
