"""What tells one general's skill from another's."""

from dataclasses import dataclass

from warherd._schema.enums import Skill


@dataclass(frozen=True)
class Talents:
    patience: int = 12  # seconds that he waits for an enemy who does not come
    reads_ground: int = 1
    picks_fights: int = 1
    picks_marks: int = 1
    flanks: int = 1
    keeps_reserve: int = 1
    recharges: int = 0
    sally: int = 25
    join: int = 45
    ranks: int = 0
    braces: int = 1
    shelter: int = 7
    chase: int = 0
    help: int = 150
    crowd: int = 200
    lag: int = 10
    oddpow: int = 1
    lean: int = 0
    back: int = 0
    ground: int = 0
    rear: int = 1
    ahead: int = 0
    keen: int = 130
    bomb: int = 1
    ride: int = 250
    skirm: int = 0
    focus: int = 0
    screen: int = 25
    raid: int = 0
    waver: int = 0
    together: int = 0
    loose: int = 0
    setback: int = 10
    sticks: int = 1


TALENTS = {Skill.EASY: Talents(), Skill.NORMAL: Talents(), Skill.HARD: Talents()}
