"""The sides that the herds name, their colours and their teams."""

from typing import NamedTuple

from warherd._scenario.checking import dotted, find_name, folded
from warherd._scenario.spec import ScenarioSpec
from warherd._schema import limits
from warherd._schema.enums import Skill
from warherd._schema.errors import InputError, slip_for

SIDE_COLORS = {
    "red": "#c0392b",
    "blue": "#2a62c9",
    "yellow": "#e6b822",
    "green": "#2f9e52",
    "purple": "#8344ad",
    "orange": "#e67a1c",
    "white": "#e8e6df",
    "black": "#2b2b30",
    "teal": "#179c9c",
    "pink": "#e377a8",
    "brown": "#7d5233",
    "lime": "#9acd32",
    "navy": "#1f2f6b",
    "grey": "#868b91",
    "maroon": "#701c2c",
    "cyan": "#62c8ec",
}


class Sides(NamedTuple):
    """Sides and teams are numbered in the order in which herds name them."""

    names: tuple[str, ...]
    colors: tuple[str, ...]
    teams: tuple[str, ...]
    team_of: tuple[int, ...]  # for each side
    generals: tuple[Skill, ...]  # for each side

    def number(self, name: str, key: str) -> int:
        for number, team in enumerate(self.teams):
            if folded(team) == folded(name) and folded(name) not in map(folded, self.names):
                members = ", ".join(side for side, its in zip(self.names, self.team_of, strict=True) if its == number)
                raise InputError(f"{key}: {team!r} is a team; name one of its sides: {members}")
        return self.names.index(find_name(name, self.names, "side", key))


def resolve_sides(spec: ScenarioSpec) -> Sides:
    sides: dict[str, str] = {}
    for herd in spec.herds:
        sides.setdefault(folded(herd.side), herd.side)
    if len(sides) > limits.MAX_SIDES:
        raise InputError(f"herds: {len(sides)} sides is more than the limit of {limits.MAX_SIDES}")
    chosen = {key: SIDE_COLORS[key] for key in sides if key in SIDE_COLORS}
    if len({folded(name) for name in spec.sides}) < len(spec.sides):
        raise InputError("sides: two sides have the same name")
    chosen |= {folded(name): side.color for name, side in spec.sides.items() if side.color and folded(name) in sides}
    spare = (color for color in SIDE_COLORS.values() if color not in chosen.values())
    colors = tuple(chosen.get(key) or next(spare) for key in sides)
    named = _team_names(spec, sides)
    teams = tuple(dict.fromkeys(named))
    return Sides(tuple(sides.values()), colors, teams, tuple(map(teams.index, named)), _generals(spec, sides))


def _generals(spec: ScenarioSpec, sides: dict[str, str]) -> tuple[Skill, ...]:
    skills = dict.fromkeys(sides, Skill.NOBODY)
    for name, side in spec.sides.items():
        if side.general:
            find_name(name, sides.values(), "side", dotted(["sides", name]))
            if (herds := sum(folded(herd.side) == folded(name) for herd in spec.herds)) > limits.MAX_LED_HERDS:
                key, most = dotted(["sides", name, "general"]), limits.MAX_LED_HERDS
                raise InputError(f"{key}: he can lead at most {most} herds, and this side has {herds:,}; join some")
            skills[folded(name)] = Skill[side.general.upper()]
    return tuple(skills.values())


def _team_names(spec: ScenarioSpec, sides: dict[str, str]) -> list[str]:
    """For each side. One that joins another side joins that side's team."""
    joins, spellings = {}, dict(sides)
    for name, side in spec.sides.items():
        if side.team:
            find_name(name, sides.values(), "side", dotted(["sides", name]))
            joins[folded(name)] = folded(side.team)
            spellings.setdefault(folded(side.team), side.team)
    names = []
    for side_name in sides:
        chain = [side_name]
        while (team := joins.get(chain[-1], chain[-1])) not in chain:
            chain.append(team)
        ring = chain[chain.index(team) :]
        names.append(next(name for key, name in spellings.items() if key in ring))
    for side_name, team in zip(sides, names, strict=True):
        others = (name for key, name in spellings.items() if key not in (folded(team), side_name))
        if folded(team) not in sides and names.count(team) == 1 and (meant := slip_for(team, others)):
            key = dotted(["sides", sides[side_name], "team"])
            raise InputError(f"{key}: no other side is in a team {team!r}; did you mean {meant!r}?")
    return names
