"""What a sweep varies, and the grid or Latin hypercube laid over it."""

import hashlib
import itertools
import math
import re
import typing
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, TypeVar

from pydantic import BaseModel

from warherd._lab.notation import key_text, label_of, value_text
from warherd._scenario.checking import blaming, folded, plain_data, table_within
from warherd._scenario.settings import key_path, parse_value, split_setting
from warherd._scenario.spec import ScenarioSpec
from warherd._schema.errors import InputError

Value = TypeVar("Value")

MAX_KEYS = 16
MAX_POINTS = 10_000
MAX_BATTLES = 1_000_000


@dataclass(frozen=True)
class Axis:
    """A key with its listed values, or with a span from which to sample."""

    key: str
    values: tuple[Any, ...] = ()
    span: tuple[float, float] | None = None

    @property
    def whole(self) -> bool:
        return _takes_whole_numbers(key_path(self.key))

    def at(self, fraction: float) -> Any:
        """The value so far along, from 0 up to but not including 1."""
        if self.span is None:
            return self.values[int(fraction * len(self.values))]
        low, high = self.span
        if self.whole:
            return math.ceil(low) + int(fraction * (math.floor(high) - math.ceil(low) + 1))
        return self.rounded(low + fraction * (high - low), digits=6)

    def rounded(self, value: float, digits: int) -> float:
        """A value that the key can take, with so many digits of the span, so that it is short to type."""
        assert self.span
        low, high = self.span
        if self.whole:
            return min(max(round(value), math.ceil(low)), math.floor(high))
        return _tidy(min(max(round(value, digits - math.ceil(math.log10(high - low))), low), high))


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def parse_variations(options: Sequence[str] | None) -> dict[str, str]:
    """`--vary` options, by key."""
    pairs = [split_setting(option) for option in options or []]
    _refuse_repeats(key for key, _ in pairs)
    return dict(pairs)


def axes_of(vary: Mapping[str, Any] | None) -> tuple[Axis, ...]:
    if vary is None:
        return ()
    if not isinstance(vary, Mapping) or not all(isinstance(key, str) for key in vary):
        raise InputError('vary is a dict of dotted keys, as in {"herds.left.count": [500, 600]}')
    if len(vary) > MAX_KEYS:
        raise InputError(f"a sweep may vary at most {MAX_KEYS} keys, not {len(vary)}")
    _refuse_repeats(vary)
    axes = []
    for key, given in vary.items():
        with blaming(f"cannot vary {key}"):
            axes.append(_axis(key_text(key_path(key)), given))
    return tuple(axes)


def grid(axes: Sequence[Axis]) -> list[dict[str, Any]]:
    for axis in axes:
        if axis.span:
            raise InputError(
                f"cannot vary {axis.key}: give a step, as from:to:step, or sample the range with --samples"
            )
    if (points := math.prod(len(axis.values) for axis in axes)) > MAX_POINTS:
        raise InputError(f"the grid has {points:,} points, and the limit is {MAX_POINTS:,}; --samples takes fewer")
    keys = [axis.key for axis in axes]
    return [dict(zip(keys, values, strict=True)) for values in itertools.product(*(axis.values for axis in axes))]


def latin_hypercube(axes: Sequence[Axis], samples: int) -> list[dict[str, Any]]:
    """Each axis is cut into as many equal parts as there are samples, and each part is used once."""
    if not axes:
        raise InputError("--samples needs at least one key to vary")
    points: list[dict[str, Any]] = [{} for _ in range(samples)]
    for number, axis in enumerate(axes):
        parts = sorted(range(samples), key=lambda part: _lot("order", number, part)) if number else range(samples)
        for point, part in zip(points, parts, strict=True):
            point[axis.key] = axis.at((part + _lot("place", number, part)) / samples)
    return points


def _lot(*label: object) -> float:
    """From a hash, since a stored sweep must find its points again, and random generators change between versions."""
    return (int.from_bytes(hashlib.sha256(" ".join(map(str, label)).encode()).digest()[:4], "big") + 0.5) / 2**32


def _refuse_repeats(keys: Iterable[str]) -> None:
    seen = set()
    for key in keys:
        if (path := tuple(map(folded, key_path(key)))) in seen:
            raise InputError(f"{key} is varied twice; list all its values at once")
        seen.add(path)


def _axis(key: str, given: Any) -> Axis:
    if folded(key) == "seed":
        raise InputError("a sweep has its own seeds; use --seed for the first and --seeds for how many")
    if isinstance(given, str):
        ends = [_number_or_none(part) for part in given.split(":")]
        if len(ends) > 1 and (any(end is not None for end in ends) or re.fullmatch(r"[\d\s.,:+-]+", given)):
            return _range(key, given, ends)
        given = [parse_value(item) for item in _items(given)]
    if isinstance(given, Mapping | bytes | set | frozenset) or not isinstance(given, Iterable):
        raise InputError(f'give a list of values, or text such as "100:200:10", not {given!r:.60}')
    values = tuple(_tidy(plain_data(value)) for value in itertools.islice(given, MAX_POINTS + 1))
    if not 0 < len(values) <= MAX_POINTS:
        raise InputError(f"it needs from 1 to {MAX_POINTS:,} values")
    if any(value is None for value in values):
        raise InputError("None is no value that --set could give")
    seen = set()
    for value in values:
        if value_text(value) in seen:
            raise InputError(f"{label_of(value)} is listed twice")
        seen.add(value_text(value))
    return Axis(key, values)


def _range(key: str, text: str, ends: list[Decimal | None]) -> Axis:
    """In decimal arithmetic, so that 0.1:0.3:0.1 ends on 0.3."""
    numbers = [end for end in ends if end is not None and end.is_finite()]
    if len(numbers) != len(ends) or len(ends) > 3:
        raise InputError(f"{text!r} is not a range; write from:to:step with finite numbers, as in 0.2:0.8:0.1")
    first, last = numbers[:2]
    if max(map(abs, numbers)) > 10**15:
        raise InputError(f"no key takes numbers as large as those in {text}")
    if len(numbers) == 2:
        axis = Axis(key, span=(_tidy(float(min(first, last))), _tidy(float(max(first, last)))))
        if first == last or (axis.whole and math.ceil(min(first, last)) >= math.floor(max(first, last))):
            raise InputError(f"the range {text} holds fewer than two values")
        return axis
    step = numbers[2]
    if step == 0 or (last - first) / step < 0:
        raise InputError(f"steps of {step} never get from {first} to {last}")
    count = int((last - first) / step) + 1
    if count > MAX_POINTS:
        raise InputError(f"{text} has more than the limit of {MAX_POINTS:,} values")
    return Axis(key, tuple(_tidy(float(first + n * step)) for n in range(count)))


def _number_or_none(text: str) -> Decimal | None:
    try:
        return Decimal(repr(float(text)))
    except ValueError:
        return None


def _items(text: str) -> list[str]:
    """Split at the commas that are outside quotes and brackets."""
    items, start, depth, quote, escaped = [], 0, 0, "", False
    for index, character in enumerate(text):
        if quote:
            quote = "" if character == quote and not escaped else quote
            escaped = quote == '"' and character == "\\" and not escaped
        elif character in "\"'" and (depth or not text[start:index].strip()):
            quote = character
        elif character == "," and depth == 0:
            items.append(text[start:index].strip())
            start = index + 1
        else:
            depth += (character in "[{") - (character in "]}")
    items.append(text[start:].strip())
    if not all(items):
        raise InputError(f"{text!r} lacks a value; write a,b,c or from:to:step")
    return items


def _tidy(value: Value) -> Value | int:
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) <= 1e15 else value


def _takes_whole_numbers(path: Sequence[str]) -> bool:
    spec: type[BaseModel] | None = ScenarioSpec
    annotation, parts = None, iter(path)
    for part in parts:
        if spec is None or folded(part) not in spec.model_fields:
            return False
        annotation = spec.model_fields[folded(part)].annotation
        if typing.get_origin(annotation) in (list, dict):
            next(parts, None)
        spec = table_within(annotation)
    return _holds_int(annotation)


def _holds_int(annotation: Any) -> bool:
    return annotation is int or any(map(_holds_int, typing.get_args(annotation)))
