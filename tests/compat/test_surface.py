"""Names, defaults and built-in content are as they were released, and all that is offered today is frozen."""

import json
import re
from pathlib import Path

import pytest
from compat import surface

HERE = Path(__file__).parent
RELEASED = [json.loads(path.read_text()) for path in sorted(HERE.glob("surface-*.json"))]
# A call that gives the argument, by place or by name, means what it did.
MADE_OPTIONAL = {"view(source)": "None, at 0"}


@pytest.fixture(scope="module")
def today():
    return surface.surface()


def test_what_was_released_is_unchanged(today):
    for released in RELEASED:
        for part, facts in released.items():
            assert {key: today[part].get(key) for key in facts} == facts | {
                key: MADE_OPTIONAL[key] for key in facts.keys() & MADE_OPTIONAL
            }


def test_what_is_offered_is_frozen(today):
    for part, facts in today.items():
        assert [key for key in facts if not any(key in released[part] for released in RELEASED)] == []


@pytest.mark.parametrize("part", ["python_names", "scenario_keys"])
def test_a_program_uses_every_name(today, part):
    words = {word for path in HERE.glob("program_*.py") for word in re.findall(r"\w+", path.read_text())}
    assert [key for key in today[part] if re.findall(r"\w+", key)[-1] not in words] == []
