"""Objectives as they are shown: a sentence for each, the places that it names, and the counts of seconds in it."""

from collections.abc import Iterator

import numpy as np

from warherd._scenario.plan import Clause, Objective, Place, Plan, Test
from warherd._schema.scenery import LONGEST_AIM, MOST_TIMERS, SceneryObjective, SceneryPlace
from warherd._schema.units import METRE, TICKS_PER_SECOND, WHOLE

# By test and whether it asks for true: of an enemy, and of the side's own team.
_DEEDS = {
    (Test.DEAD, True): ("kill {}", "lose {}"),
    (Test.DEAD, False): ("leave {} alive", "keep {} alive"),
    (Test.ROUTING, True): ("rout {}", "let {} rout"),
    (Test.ROUTING, False): ("keep {} from routing",) * 2,
    (Test.ENGAGED, True): ("engage {}", "bring {} to blows"),
    (Test.ENGAGED, False): ("keep {} out of the fight",) * 2,
}


def timed_clauses(plan: Plan) -> list[int]:
    """The clause behind each of the scenery's timers, through all its objectives."""
    return [number for objective in plan.objectives for number in _timed(plan, objective)]


def shown_places(plan: Plan) -> tuple[SceneryPlace, ...]:
    return tuple(SceneryPlace(label, np.array(place.outline) / METRE) for place, label in _labels(plan).items())


def shown_objectives(plan: Plan) -> tuple[SceneryObjective, ...]:
    labels, shown = _labels(plan), []
    for objective in plan.objectives:
        text = _sentence(plan, objective.side, plan.clauses[objective.clause], labels)
        named = {plan.clauses[number].place for number in clauses_within(plan, objective.clause)}
        shown.append(
            SceneryObjective(
                side=objective.side,
                text=text if len(text) <= LONGEST_AIM else f"{text[: LONGEST_AIM - 1]}\u2026",
                places=tuple(number for number, place in enumerate(labels) if place in named),
                timers=tuple(plan.clauses[number].ticks for number in _timed(plan, objective)),
            )
        )
    return tuple(shown)


def clauses_within(plan: Plan, number: int) -> Iterator[int]:
    """A clause and its parts, in the order in which their seconds are spoken of."""
    for part in plan.clauses[number].parts:
        yield from clauses_within(plan, part)
    yield number


def _timed(plan: Plan, objective: Objective) -> list[int]:
    timed = dict.fromkeys(number for number in clauses_within(plan, objective.clause) if plan.clauses[number].ticks)
    return list(timed)[-MOST_TIMERS:]


def _labels(plan: Plan) -> dict[Place, str]:
    """Places are numbered if there are several."""
    clauses = (plan.clauses[number] for each in plan.objectives for number in clauses_within(plan, each.clause))
    places = dict.fromkeys(clause.place for clause in clauses if clause.place)
    return {place: str(number) if len(places) > 1 else "" for number, place in enumerate(places, 1)}


def _sentence(plan: Plan, side: int, clause: Clause, labels: dict[Place, str], *, must_last: bool = False) -> str:
    parts, must_last = [plan.clauses[number] for number in clause.parts], must_last or clause.ticks > 0
    joint, link = " and " if clause.test == Test.ALL else " or ", " for"
    subjects = parts or [clause]
    place = subjects[0].place
    if place and all(each.place == place and not each.ticks and _is_ours(plan, side, each) for each in parts):
        shape = "circle" if place.circle else "area"
        deed = f"{'hold' if must_last else 'take'} {f'{shape} {labels[place]}' if labels[place] else f'the {shape}'}"
        names = joint.join(_subject(plan, each) for each in subjects)
        if not _is_ours(plan, side, subjects[0]):
            deed = f"let {names} {deed}"
        elif [each.side for each in subjects] != [side]:
            deed = f"{deed} with {names}"
    elif parts:
        phrases = ((_sentence(plan, side, part, labels, must_last=must_last), len(part.parts)) for part in parts)
        deed, link = joint.join(f"({phrase})" if size > 1 else phrase for phrase, size in phrases), ", for"
    else:
        deed = _deed(plan, side, clause)
        if clause.test in (Test.ALIVE_BELOW, Test.AFTER, Test.BROKEN) or (clause.test == Test.DEAD and clause.value):
            link = ", then last"
    return f"{deed}{link} {clause.ticks / TICKS_PER_SECOND:,.10g} s" if clause.ticks else deed


def _deed(plan: Plan, side: int, clause: Clause) -> str:
    if clause.test == Test.AFTER:
        minutes, seconds = divmod(clause.value / TICKS_PER_SECOND, 60)
        return f"hold out until {minutes:.0f}:{'0' * (seconds < 10)}{seconds:g}"
    if clause.test == Test.BROKEN:
        return f"break {clause.feature}"
    name, is_ours = _subject(plan, clause), _is_ours(plan, side, clause)
    if clause.test == Test.ALIVE_BELOW:
        return f"{f'let {name} fall' if is_ours else f'cut {name}'} below {100 * clause.value / WHOLE:g}%"
    return _DEEDS[clause.test, bool(clause.value)][is_ours].format(name)


def _subject(plan: Plan, clause: Clause) -> str:
    return plan.sides[clause.side or 0] if clause.herd is None else plan.herds[clause.herd].name


def _is_ours(plan: Plan, side: int, clause: Clause) -> bool:
    team = plan.team_of[clause.side or 0] if clause.herd is None else plan.herds[clause.herd].team
    return team == plan.team_of[side]
