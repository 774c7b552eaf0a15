"""The types of a scenario's values: their bounds, their units, and the other ways in which they may be written."""

import datetime
import re
import unicodedata
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from warherd._schema import limits


def _whole(value: Any) -> Any:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def as_word(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


_BUILT_AS = {
    "tower": "a `rampart` with a `circle`",
    "keep": "a high `rampart`",
    "moat": "`water`",
    "river": "`water`",
    "palisade": "a `wall` with `health`",
    "door": "a `gate`",
    "ladder": "none: give a kind `climbs`",
}


def as_feature_word(value: Any) -> Any:
    word = as_word(value)
    if isinstance(word, str) and (instead := _BUILT_AS.get(word.removesuffix("s"))):
        raise ValueError(f"{word!r} is not known; the feature for that is {instead}")
    return word


def _unit_word(value: Any) -> Any:
    word = as_word(value)
    return {"meters": "metres", "gray": "grey"}.get(word, word) if isinstance(word, str) else word


def as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def as_hours(value: Any) -> Any:
    """A clock's reading, such as "21:30" or "9 pm", is as good as a number."""
    if not isinstance(value, str | datetime.time):
        return value
    clock = re.fullmatch(r"(\d\d?)(?::([0-5]\d))?(?::00)?\s*([ap]m)?", str(value).strip().lower())
    if isinstance(value, datetime.time) or not clock or (clock[3] and not 1 <= int(clock[1]) <= 12):
        raise ValueError(f'write hours from 0 to 24, as 21.5 or in quotes as "21:30", not {str(value)[:40]!r}')
    hour = int(clock[1]) % 12 + 12 * (clock[3] == "pm") if clock[3] else int(clock[1])
    return hour + int(clock[2] or 0) / 60


def _words(value: Any) -> Any:
    """Text is parted as a stat sheet's cell is. Anything else is left for the check to name."""
    items = as_list(value)
    if not all(isinstance(item, str) and item.strip() for item in items):
        return items
    return [word for item in items for word in re.split("[;,]", item) if word.strip()]


def as_file_table(value: Any) -> Any:
    return {"file": value} if isinstance(value, str) else value


def false_is_none(value: Any) -> Any:
    return None if value is False else value


def no_default(schema: dict[str, Any]) -> None:
    """For a key that means something else when absent, so that an editor does not fill it in."""
    del schema["default"]


def _name(value: str) -> str:
    name = unicodedata.normalize("NFC", value.strip())
    if not name.isascii() and any(unicodedata.category(letter) == "Cs" for letter in name):
        raise ValueError("a name must be valid Unicode; is the terminal set to UTF-8?")
    if not 0 < len(name) <= limits.MAX_NAME_LENGTH:
        raise ValueError(f"a name needs 1 to {limits.MAX_NAME_LENGTH} characters")
    return name


def _color(value: str) -> str:
    from PIL import ImageColor

    try:
        red, green, blue = (min(channel, 255) for channel in ImageColor.getrgb(value.strip())[:3])
    except ValueError:
        raise ValueError(f'{value!r} is not a colour; write one such as "#c0392b"') from None
    return f"#{red:02x}{green:02x}{blue:02x}"


@dataclass(frozen=True)
class Units:
    """How a stat sheet may write a key's unit, with the usual way first. A `fraction` of 1 is 100%."""

    spellings: tuple[str, ...]
    fraction: bool = False
    multiplies: bool = False  # so 1 changes nothing, and +50% is 1.5


_METRES, _SECONDS = Units(("m", "metres", "meters")), Units(("s", "sec", "seconds"))
_PERCENT, _FRACTION = Units(("%",)), Units(("%",), fraction=True)

Metres = Annotated[float, _METRES]
Speed = Annotated[float, Units(("m/s",))]
Health = Annotated[float, Units(("hp",))]
Price = Annotated[float, Units(("$", "\u20ac", "\u00a3", "\u00a5"))]
Whole = Annotated[int, BeforeValidator(_whole)]
Name = Annotated[str, AfterValidator(_name)]
Coordinate = Annotated[float, Field(ge=-limits.MAX_FIELD, le=limits.MAX_FIELD)]
Point = Annotated[list[Coordinate], Field(min_length=2, max_length=2)]
Seconds = Annotated[float, Field(ge=0, le=limits.MAX_SECONDS)]
Interval = Annotated[float, Field(ge=0.05, le=limits.MAX_INTERVAL), _SECONDS]
Chance = Annotated[float, Field(ge=0, le=1), _FRACTION]
Percent = Annotated[float, Field(ge=0, le=100), _PERCENT]
Morale = Annotated[float, Field(gt=0, le=1000), _PERCENT]
Factor = Annotated[float, Field(ge=0, le=20), _FRACTION]
Multiplier = Annotated[float, Field(ge=0, le=20), Units(("%", "x", "\u00d7"), fraction=True, multiplies=True)]
Damage = Annotated[float, Field(ge=0, le=limits.MAX_HEALTH)]
Hours = Annotated[float, Field(ge=0, le=24)]
Degrees = Annotated[float, Field(ge=-3600, le=3600)]
Width = Annotated[Whole, Field(ge=1, le=limits.MAX_SOLDIERS)]
OrderWord = Annotated[
    Literal["hold", "advance", "attack", "move", "withdraw", "skirmish", "retire"], BeforeValidator(as_word)
]
SkillWord = Annotated[Literal["easy", "normal", "hard"], BeforeValidator(as_word)]
FormationWord = Annotated[Literal["line", "column", "wedge", "square", "circle", "mob"], BeforeValidator(as_word)]
HeightUnit = Annotated[Literal["grey", "metres", "terrain-rgb", "terrarium", "alpha"], BeforeValidator(_unit_word)]
Clips = Annotated[
    list[str | int],
    Field(min_length=1, max_length=8),
    BeforeValidator(as_list, json_schema_input_type=str | int | list[str | int]),
]
Files = Annotated[
    list[Annotated[str, Field(min_length=1)]],
    Field(max_length=limits.MAX_ANIMATION_FILES),
    BeforeValidator(as_list, json_schema_input_type=str | list[str]),
]
SoundFiles = Annotated[
    list[Annotated[str, Field(min_length=1)]],
    Field(max_length=limits.MAX_SOUND_VARIANTS),
    BeforeValidator(as_list, json_schema_input_type=str | list[str]),
]
Names = Annotated[
    list[Name], Field(max_length=limits.MAX_TAGS), BeforeValidator(as_list, json_schema_input_type=str | list[str])
]
Tags = Annotated[
    list[Name], Field(max_length=limits.MAX_TAGS), BeforeValidator(_words, json_schema_input_type=str | list[str])
]
Color = Annotated[str, AfterValidator(_color)]
Radius = Annotated[float, Field(ge=0, le=limits.MAX_AREA_RADIUS), _METRES]
Duration = Annotated[float, Field(ge=0, le=limits.MAX_DURATION), _SECONDS]
Resistance = Annotated[float, Field(ge=-1000, le=100), _PERCENT]
Inflicted = Annotated[Name | None, BeforeValidator(false_is_none, Name | Literal[False])]
