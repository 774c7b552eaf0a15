"""The shape of the manifests of recordings and snapshots. docs/formats.md says what the keys mean."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from warherd._scenario.checking import checked
from warherd._scenario.values import Clips, Hours, Name, Point
from warherd._schema import limits
from warherd._schema.errors import InputError
from warherd._schema.scenery import LONGEST_AIM, MOST_TIMERS, FeatureType, Soil, SoundEvent, Weather

Tick = Annotated[int, Field(ge=0, le=1 << 30)]
Seed = Annotated[int, Field(ge=0, le=limits.MAX_SEED)]
Count = Annotated[int, Field(ge=0, le=limits.MAX_SOLDIERS)]
Corner = Annotated[list[Annotated[float, Field(ge=-40_000, le=40_000)]], Field(min_length=2, max_length=2)]
Rgb = Annotated[list[Annotated[int, Field(ge=0, le=255)]], Field(min_length=3, max_length=3)]
Digest = Annotated[str, Field(pattern=r"^[0-9a-f]{8,128}$")]


class Part(BaseModel):
    """Unknown keys are passed over, so that a later version may add notes without a new format."""

    model_config = ConfigDict(extra="ignore", strict=True, allow_inf_nan=False, frozen=True, defer_build=True)


class StoredScenario(Part):
    data: dict[str, Any]
    built_in_kinds: dict[str, dict[str, Any]]
    default_name: str
    heightmap: str | None = None
    files: list[str] = Field([], max_length=100_000)


class Counts(Part):
    start: Count
    alive: Count
    dead: Count
    fled: Count
    waiting: Count
    # The first release had none of these.
    raised: Count = 0
    friendly_fire: Count = 0
    healed: int = Field(0, ge=0)


class _HerdLabel(Part):
    side: Name
    kind: Name


class HerdCounts(Counts, _HerdLabel):
    pass


class Kills(_HerdLabel):
    victim_side: Name
    victim_kind: Name
    count: Count


class StoredDevice(Part):
    engine: str
    adapter: str | None


class StoredResult(Part):
    winner: Name | None
    reason: Name | None
    ticks: Tick
    seed: Seed
    digest: Digest
    device: StoredDevice
    sides: dict[str, Counts]
    herds: dict[str, HerdCounts] = Field(min_length=1, max_length=limits.MAX_HERDS)
    kills: list[Kills]
    strength: str
    deaths: str | None = None


class StoredState(Part):
    tick: Tick
    busy: Tick
    given: int = Field(ge=0)
    pending: int = Field(ge=0)
    columns: dict[str, str]
    history: str
    result: StoredResult | None = None


class StoredSeed(Part):
    tick: Tick
    seed: Seed


class StoredBattle(Part):
    scenario: StoredScenario
    seed: Seed
    seeds: list[StoredSeed] = []
    orders: list[dict[str, Any]] = []
    rules: dict[str, int]
    log_deaths: bool = False


class SnapshotManifest(StoredBattle):
    state: StoredState


class StoredModel(Part):
    source: str
    height: float | None = Field(None, ge=limits.SHORTEST_MODEL, le=limits.TALLEST_MODEL)
    forward: Literal["+z", "-z", "+x", "-x"] | None = None
    hide: list[str] = []
    clips: dict[str, Clips] = {}
    animations: list[str] = Field([], max_length=limits.MAX_ANIMATION_FILES)
    marking: Literal["sash", "tint", "none"] = "sash"


class StoredKind(Part):
    name: Name
    model: StoredModel
    radius: float = Field(ge=limits.MIN_RADIUS, le=limits.MAX_RADIUS)
    speed: float = Field(ge=0, le=limits.MAX_SPEED)
    attack_interval: float = Field(ge=0.05, le=limits.MAX_INTERVAL)
    shot_interval: float | None = Field(None, ge=0.05, le=limits.MAX_INTERVAL)
    projectile: Literal["arrow", "bolt", "stone", "bullet", "fire"] = "arrow"
    arc: bool = False
    sounds: dict[SoundEvent, Annotated[list[str], Field(min_length=1, max_length=limits.MAX_SOUND_VARIANTS)]] = {}


class StoredSide(Part):
    name: Name
    color: Rgb
    team: Name | None = None


class StoredHerd(Part):
    name: Name
    side: int = Field(ge=0)
    kind: int = Field(ge=0)
    count: int = Field(ge=1, le=limits.MAX_SOLDIERS)
    risen: bool = False


class StoredRamp(Part):
    foot: Corner
    head: Corner
    low: float = Field(ge=0, le=limits.HIGHEST_WORK)


class StoredFeature(Part):
    type: FeatureType
    outline: list[Corner] = Field(min_length=3, max_length=limits.MAX_POLYGON_POINTS)
    height: float = Field(limits.WALL_HEIGHT, ge=limits.LOWEST_WORK, le=limits.HIGHEST_WORK)
    side: int | None = Field(None, ge=0)
    ramp: StoredRamp | None = None


class StoredSection(Part):
    feature: int = Field(ge=0)
    heart: Corner
    breaks: bool


class StoredPlace(Part):
    label: str = Field(max_length=limits.MAX_NAME_LENGTH)
    outline: list[Corner] = Field(min_length=3, max_length=limits.MAX_POLYGON_POINTS)


class StoredObjective(Part):
    side: int = Field(ge=0)
    text: str = Field(max_length=LONGEST_AIM)
    places: list[Annotated[int, Field(ge=0)]] = Field([], max_length=limits.MAX_PLACES)
    timers: list[Annotated[int, Field(ge=1, le=1 << 30)]] = Field([], max_length=MOST_TIMERS)


class StoredScene(Part):
    time_of_day: Hours | None = None
    weather: Weather = "clear"
    ground: Soil = "grass"
    blood: bool = False


class StoredScenery(Part):
    name: str
    size: Point
    height: float = Field(ge=0, le=limits.MAX_HEIGHT)
    features: list[StoredFeature] = Field(max_length=limits.MAX_FEATURES)
    sides: list[StoredSide] = Field(min_length=1, max_length=limits.MAX_SIDES)
    kinds: list[StoredKind] = Field(min_length=1, max_length=limits.MAX_TROOPS)
    herds: list[StoredHerd] = Field(min_length=1, max_length=limits.MAX_HERDS)
    tints: list[Rgb] = Field([], max_length=limits.MAX_EFFECTS)
    blasts: bool = False
    tint_names: list[Name] = Field([], max_length=limits.MAX_EFFECTS)
    places: list[StoredPlace] = Field([], max_length=limits.MAX_PLACES)
    objectives: list[StoredObjective] = Field([], max_length=limits.MAX_OBJECTIVES)
    sections: list[StoredSection] = Field([], max_length=limits.MAX_SECTIONS)
    scene: StoredScene | None = None


class StoredFrames(Part):
    first: Tick
    last: Tick
    chunk: int = Field(ge=1, le=1000)
    arrows: int = Field(ge=0, le=limits.MAX_ARROWS + 4 * limits.MAX_SOLDIERS)  # with the rows of blasts and traces
    health: bool = False  # whether the herds' rows have that column


class StoredLog(Part):
    rows: int = Field(ge=0)
    member: str


class Check(Part):
    tick: Tick
    digest: Digest


class RecordingManifest(StoredBattle):
    scenery: StoredScenery
    frames: StoredFrames
    digests: list[Check] = Field(min_length=1)
    result: StoredResult
    start: StoredState | None = None
    timers: StoredLog | None = None
    sections: StoredLog | None = None


Manifest = TypeVar("Manifest", bound=StoredBattle)


def parsed(shape: type[Manifest], manifest: dict[str, Any]) -> Manifest:
    with damage_in("its manifest"):
        return checked(shape, manifest)


@contextmanager
def damage_in(part: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"is damaged: in {part}, {error}") from None


@contextmanager
def naming(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
