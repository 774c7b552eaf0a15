"""Conditions, from the tables of `when` to one list of clauses."""

from collections.abc import Sequence

from warherd._scenario.checking import find_name, folded, too_deep
from warherd._scenario.ground import outline_of
from warherd._scenario.plan import Clause, Place, Test, steps, ticks
from warherd._scenario.sides import Sides
from warherd._scenario.spec import ConditionSpec, FeatureSpec, ShapeSpec
from warherd._schema import limits
from warherd._schema.errors import InputError
from warherd._schema.units import WHOLE

_OF_SOLDIERS = ("alive_below", "dead", "routing", "engaged", "inside")
_TESTS = (*_OF_SOLDIERS, "after", "broken", "all", "any")


class Conditions:
    """It gathers a scenario's clauses. Each comes after its parts, and equal ones are kept once."""

    def __init__(self, herds: Sequence[str], sides: Sides, features: Sequence[FeatureSpec]) -> None:
        self._herds, self._sides = herds, sides
        self._numbers = {folded(name): number for number, name in enumerate(herds)}
        self._features = [feature.name for feature in features if feature.name]
        self._clauses: dict[Clause, int] = {}
        self._size = self._places = 0

    @property
    def clauses(self) -> tuple[Clause, ...]:
        return tuple(self._clauses)

    def add(self, spec: ConditionSpec, key: str, depth: int = 0) -> int:
        """Its number among the clauses."""
        clause = self._clause_of(spec, key, depth)
        if clause not in self._clauses:
            self._clauses[clause] = len(self._clauses)
            self._size += max(len(clause.parts), 1)
            self._places += clause.place is not None
        if self._size > limits.MAX_CONDITIONS:
            raise InputError(f"{key}: a scenario may have at most {limits.MAX_CONDITIONS:,} different conditions")
        if self._places > limits.MAX_PLACES:
            raise InputError(f"{key}: at most {limits.MAX_PLACES} different conditions may have `inside`")
        return self._clauses[clause]

    def _clause_of(self, spec: ConditionSpec, key: str, depth: int) -> Clause:
        test, held = _test_of(spec, key), ticks(spec.seconds)
        if parts := spec.all or spec.any:
            if depth == limits.MAX_CONDITION_DEPTH:
                raise too_deep(key)
            numbers = (self.add(part, f"{key}.{test}.{number}", depth + 1) for number, part in enumerate(parts, 1))
            return Clause(Test[test.upper()], held, parts=tuple(dict.fromkeys(numbers)))
        if spec.after is not None:
            return Clause(Test.AFTER, held, ticks(spec.after))
        if spec.broken is not None:
            return Clause(Test.BROKEN, held, feature=find_name(spec.broken, self._features, "feature", f"{key}.broken"))
        if spec.herd is not None and folded(spec.herd) not in self._numbers:
            if folded(spec.herd) in map(folded, self._sides.names):
                raise InputError(f"{key}.herd: {spec.herd!r} is a side; write `side` in place of `herd`")
            find_name(spec.herd, self._herds, "herd", f"{key}.herd")
        herd = None if spec.herd is None else self._numbers[folded(spec.herd)]
        side = None if spec.side is None else self._sides.number(spec.side, f"{key}.side")
        value = max(round(spec.alive_below * WHOLE), 1) if spec.alive_below else int(getattr(spec, test) is not False)
        return Clause(Test[test.upper()], held, value, herd, side, _place_of(spec.inside) if spec.inside else None)


def _test_of(spec: ConditionSpec, key: str) -> str:
    tests = [test for test in _TESTS if getattr(spec, test) is not None]
    subjects = [subject for subject in ("herd", "side") if getattr(spec, subject) is not None]
    if not tests:
        wanted = _OF_SOLDIERS if subjects else _TESTS
        raise InputError(f"{key}: {'says too little' if subjects else 'is empty'}; give one of {', '.join(wanted)}")
    if len(tests) > 1 or len(subjects) > 1:
        both = " and ".join(tests if len(tests) > 1 else subjects)
        raise InputError(f"{key}: has {both}, and may have only one; join conditions with `all` or `any`")
    if tests[0] in _OF_SOLDIERS and not subjects:
        raise InputError(f"{key}: {tests[0]} needs a `herd` or a `side`")
    if tests[0] not in _OF_SOLDIERS and subjects:
        raise InputError(f"{key}.{subjects[0]}: {tests[0]} is not about a {subjects[0]}")
    return tests[0]


def _place_of(shape: ShapeSpec) -> Place:
    circle = shape.circle and (steps(shape.circle[0]), steps(shape.circle[1]), steps(shape.circle[2]))
    return Place(outline_of(shape), circle or None, bool(shape.rect))
