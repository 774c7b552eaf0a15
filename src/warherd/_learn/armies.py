"""Who commands which side, and the scenario of each episode."""

import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from warherd._lab.axes import axes_of
from warherd._scenario.checking import blaming, dotted, find_name
from warherd._scenario.plan import Plan
from warherd._scenario.scenario import Scenario, compiled_of
from warherd._schema.enums import Skill
from warherd._schema.errors import InputError, shown

Vary = Mapping[str, Iterable[Any] | str] | Callable[[np.random.Generator], Mapping[str, Any] | Scenario]
_KEPT = 1024  # scenarios, each of which takes milliseconds to make
_SKILLS = [skill.name.lower() for skill in Skill if skill]


def sides_named(plan: Plan, names: object, key: str) -> list[int]:
    listed = [names] if isinstance(names, str) else list(names) if isinstance(names, Iterable) else []
    if not listed or not all(isinstance(name, str) for name in listed):
        raise InputError(f"{key}: name at least one of the sides {', '.join(plan.sides)}; not {shown(names)}")
    return sorted({plan.sides.index(find_name(name, plan.sides, "side", key)) for name in listed})


def generals_for(plan: Plan, ours: Sequence[int], opponent: object) -> tuple[dict[str, Skill], list[int]]:
    """The generals that replace the file's, by side; and the sides that an opponent's function commands."""
    generals = {plan.sides[side]: Skill.NOBODY for side in ours}
    if opponent is None:
        return generals, []
    our_teams = {plan.team_of[side] for side in ours}
    theirs = [side for side, team in enumerate(plan.team_of) if team not in our_teams]
    if not theirs:
        raise InputError("opponent: no enemy side is left for one to command")
    if callable(opponent):
        return generals | {plan.sides[side]: Skill.NOBODY for side in theirs}, theirs
    if not isinstance(opponent, str):
        raise InputError(f"opponent: give {', '.join(map(repr, _SKILLS))} or a function, not {shown(opponent)}")
    skill = Skill[find_name(opponent, _SKILLS, "general", "opponent").upper()]
    return generals | {plan.sides[side]: skill for side in theirs}, []


class Armies:
    """Every episode's herds are among the first scenario's, so that the agents and the spaces stay the same."""

    def __init__(self, scenario: Scenario, vary: Vary | None, generals: Mapping[str, Skill]) -> None:
        self._generals = generals
        self._scenario = self._with_generals(scenario)
        self._allegiances = _allegiances(compiled_of(scenario).plan)
        self._function = vary if callable(vary) else None
        self._axes = () if callable(vary) else axes_of(vary)
        self._given: weakref.WeakKeyDictionary[Scenario, Scenario | None] = weakref.WeakKeyDictionary()
        self._made: dict[str, Scenario] = {}

    def draw(self, rng: np.random.Generator) -> Scenario:
        drawn = self._function(rng) if self._function else {axis.key: axis.at(rng.random()) for axis in self._axes}
        if isinstance(drawn, Scenario):
            if drawn not in self._given:
                with blaming("vary"):
                    ready = self._made_ready(drawn)
                self._given[drawn] = None if ready is drawn else ready  # a value must not keep its key alive
            return self._given[drawn] or drawn
        if not isinstance(drawn, Mapping):
            raise InputError(f"vary must return a dict of dotted keys or a Scenario, not {shown(drawn)}")
        if not drawn:
            return self._scenario
        with np.printoptions(precision=None, floatmode="unique", threshold=1 << 30):
            key = repr(drawn)
        if key not in self._made:
            with blaming(f"vary drew {key:.300}"):
                self._made[key] = self._made_ready(self._scenario.with_values(drawn))
            if len(self._made) > _KEPT:
                del self._made[next(iter(self._made))]
        return self._made[key]

    def _made_ready(self, scenario: Scenario) -> Scenario:
        for name, allegiance in _allegiances(compiled_of(scenario).plan).items():
            if name not in self._allegiances:
                raise InputError(f"the herd {name!r} is not in the environment's scenario, which must have them all")
            if allegiance != self._allegiances[name]:
                raise InputError(f"the herd {name!r} must keep its side and its team")
        return self._with_generals(scenario)

    def _with_generals(self, scenario: Scenario) -> Scenario:
        plan = compiled_of(scenario).plan
        values = {
            dotted(["sides", side, "general"]): wanted.name.lower() if wanted else False
            for side, skill in zip(plan.sides, plan.generals, strict=True)
            if (wanted := self._generals.get(side, skill)) != skill
        }
        return scenario.with_values(values) if values else scenario


def _allegiances(plan: Plan) -> dict[str, tuple[str, str]]:
    return {herd.name: (plan.sides[herd.side], plan.teams[herd.team]) for herd in plan.herds}
