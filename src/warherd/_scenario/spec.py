"""The shape of a scenario file: every key with its type, bounds, default and meaning."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from warherd._scenario.values import (
    Chance,
    Clips,
    Color,
    Coordinate,
    Damage,
    Degrees,
    Duration,
    Factor,
    Files,
    FormationWord,
    Health,
    HeightUnit,
    Hours,
    Inflicted,
    Interval,
    Metres,
    Morale,
    Multiplier,
    Name,
    Names,
    OrderWord,
    Percent,
    Point,
    Price,
    Radius,
    Resistance,
    Seconds,
    SkillWord,
    SoundFiles,
    Speed,
    Tags,
    Units,
    Whole,
    Width,
    as_feature_word,
    as_file_table,
    as_hours,
    as_list,
    as_word,
    false_is_none,
    no_default,
)
from warherd._schema import limits
from warherd._schema.scenery import FeatureType, Soil, Weather

FORMAT = 2


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False, frozen=True, defer_build=True)


class SplashSpec(Table):
    radius: Radius = Field(3, description="Metres round the hit. The damage falls to 0 at the edge.")
    friendly_fire: bool = Field(False, description="Whether it hurts his own team too.")
    knockback: Metres = Field(
        0, ge=0, le=limits.MAX_KNOCKBACK, description="Metres that it throws a man at the centre; less, if heavier."
    )


Splash = Annotated[SplashSpec | None, BeforeValidator(false_is_none, SplashSpec | Literal[False])]


class AuraSpec(Table):
    effect: Name = Field(description="What it gives.")
    radius: Radius = Field(10, description="Metres, centre to centre.")
    on: Annotated[Literal["allies", "enemies"], BeforeValidator(as_word)] = Field(
        "allies", description="Who gets it. His allies include himself."
    )


class DeathSpec(Table):
    damage: Damage = Field(0, description="At the centre.")
    damage_type: Name | None = Field(None, description="Absent: that of his blows.")
    splash: SplashSpec | None = Field(None, description="Round where he fell. Absent: a splash with its defaults.")
    inflicts: Inflicted = Field(None, description="An effect, on all whom it catches.")


class RaisesSpec(Table):
    kind: Name | None = Field(None, description="What they get up as. Absent: his own kind.")
    delay: Duration = Field(3, description="Seconds that they lie dead.")
    chance: Chance = Field(1, description="For each whom he kills.")


class TraitSpec(Table):
    effect: Name = Field(description="What he has while the other keys hold; with none, always.")
    health_below: Chance | None = Field(None, description="A share of his full health.")
    after_fighting: Duration | None = Field(None, description="Seconds of striking or shooting, all told.")


class MultiplySpec(Table):
    speed: Factor = Field(1, description="0 roots him. It takes nobody past the limit on `speed`.")
    damage: Factor = Field(1, description="Of his blows and shots.")
    attack_interval: float = Field(1, ge=0.05, le=20, description="Between his blows, and between his shots.")
    hit_chance: Factor = Field(1, description="Of his blows and shots.")
    damage_taken: Factor = Field(1, description="From anything, after all his protection.")


class EffectSpec(Table):
    duration: Duration | None = Field(
        None, description="Seconds from the last dose. Absent: for good from a hit, or else while its cause lasts."
    )
    damage: float = Field(0, ge=-limits.MAX_HEALTH, le=limits.MAX_HEALTH, description="A second. Below 0 it heals.")
    damage_type: Name | None = Field(None, description="For `resist`. Absent: the effect's own name.")
    affects: Names | None = Field(None, description="Kinds and tags. Absent: everyone.")
    multiply: MultiplySpec | None = Field(
        None, description="Factors on his stats. Those of different effects multiply."
    )
    morale: float = Field(0, ge=-1000, le=1000, description="Points, times the share of the herd that has it.")
    color: Color | None = Field(None, description="It tints him. Absent: it does not show.")


class RangedSpec(Table):
    range: Metres = Field(60, gt=0, le=limits.MAX_RANGE, description="Metres, centre to centre.")
    damage: Damage = Field(30, description="Per hit.")
    interval: Interval = Field(4, description="Seconds between shots.")
    hit_chance: Chance = Field(0.3, description="Of each shot.")
    ammo: Whole | None = Field(None, ge=0, le=limits.MAX_AMMO, description="Shots each. Absent: endless.")
    speed: Speed | None = Field(None, ge=1, le=5000, description="Metres a second. Absent: hits at once.")
    min_range: Metres = Field(0, ge=0, le=limits.MAX_RANGE, description="He cannot shoot at anybody nearer.")
    focus: bool = Field(False, description="Whether he picks out the wounded, to finish them off.")
    damage_type: Name = Field("missile", description="Any word, for `block` and `resist`.")
    inflicts: Inflicted = Field(None, description="An effect, on whom he hits.")
    splash: Splash = Field(None, description="Round the spot where the shot lands, hit or miss.")
    arc: bool = Field(False, description="Whether it goes over walls, battlements and hills.")
    projectile: Annotated[Literal["arrow", "bolt", "stone", "bullet", "fire"], BeforeValidator(as_word)] = Field(
        "arrow", description="How it is drawn."
    )


class ClipsSpec(Table):
    idle: Clips | None = Field(None, description="A clip's name or index, or a list of variants. Absent: guessed.")
    run: Clips | None = Field(None, description="As `idle`.")
    attack: Clips | None = Field(None, description="As `idle`.")
    death: Clips | None = Field(None, description="As `idle`.")
    pain: Clips | None = Field(None, description="As `idle`.")
    shoot: Clips | None = Field(None, description="For a missile weapon. As `idle`.")


class ModelFileSpec(Table):
    file: str = Field(min_length=1, description="A .glb or .gltf file, or the name of a built-in figure.")
    height: Metres | None = Field(
        None,
        ge=limits.SHORTEST_MODEL,
        le=limits.TALLEST_MODEL,
        description="Metres. Absent: 1.8, or a built-in figure's own.",
    )
    forward: Annotated[Literal["+z", "-z", "+x", "-x"], BeforeValidator(as_word)] = Field(
        "+z",
        description="The axis along which the model faces in its file. Absent: as the file shows, or else `+z`.",
        json_schema_extra=no_default,
    )
    hide: Annotated[list[str], BeforeValidator(as_list, json_schema_input_type=str | list[str])] = Field(
        [], description="Parts to leave out."
    )
    clips: ClipsSpec | None = Field(None, description="Which clip shows each state.")
    animations: Files = Field([], description="Further .glb or .gltf files, whose clips it gains by joint name.")
    marking: Annotated[Literal["sash", "tint", "none"], BeforeValidator(as_word)] = Field(
        "sash", description="How it shows its side's colour."
    )


class SoundsSpec(Table):
    blow: SoundFiles = Field([], description="A WAV file, or a list of variants. Absent or empty: the built-in sound.")
    shot: SoundFiles = Field([], description="As `blow`.")
    step: SoundFiles = Field([], description="As `blow`.")
    death: SoundFiles = Field([], description="As `blow`.")


class KindSpec(Table):
    base: Name | None = Field(None, description="A kind to start from, built in or your own.")
    health: Health = Field(100, ge=0.001, le=limits.MAX_HEALTH, description="Damage that kills him.")
    speed: Speed = Field(1.5, ge=0, le=limits.MAX_SPEED, description="Metres a second. 0 never moves.")
    radius: Metres = Field(0.35, ge=limits.MIN_RADIUS, le=limits.MAX_RADIUS, description="Of his body, in metres.")
    damage: Damage = Field(25, description="Per blow. 0 never strikes.")
    reach: Metres = Field(1.0, ge=0, le=limits.MAX_REACH, description="The gap between two bodies that a blow crosses.")
    attack_interval: Interval = Field(1.0, description="Seconds between blows.")
    hit_chance: Chance = Field(1.0, description="Of each blow.")
    armor: Percent = Field(0, description="Percent of damage stopped.")
    regeneration: Annotated[float, Units(("hp/s",))] = Field(
        0, ge=0, le=limits.MAX_HEALTH, description="Health regained in a second, up to `health`."
    )
    cost: Price = Field(1, gt=0, le=1e9, description="Price of one soldier, for comparisons at equal cost.")
    morale: Annotated[Morale | None, BeforeValidator(false_is_none, Morale | Literal[False])] = Field(
        None, description="Percent of losses that routs an unshaken herd. Absent or `false`: never routs."
    )
    mass: float = Field(1, ge=0.1, le=1000, description="In men. The heavier push the lighter back.")
    charge: Factor = Field(0, description="A charge adds `charge * mass * speed` damage to a blow.")
    brace: Factor = Field(0, description="Standing and facing a charge, he returns this multiple of its impact.")
    flank: Multiplier = Field(1, description="Multiplies the blows that he takes from the side.")
    rear: Multiplier = Field(1, description="Multiplies the blows that he takes from behind.")
    shield: Percent = Field(0, description="Percent of missiles from the front that he stops.")
    cleave: Whole = Field(1, ge=1, le=8, description="Enemies that one blow can hit.")
    bonus: dict[Name, Multiplier] = Field({}, description="Multiplies his damage against tags, kinds and their heirs.")
    tags: Tags = Field([], description="Any words, for `bonus` and `affects`. Commas and semicolons part them.")
    damage_type: Name = Field("melee", description="Of his blows. Any word, for `block` and `resist`.")
    block: dict[Name, Annotated[Damage, Units(("hp",))]] = Field(
        {}, description="By damage type: points off each hit, before `armor`. It leaves at least 1."
    )
    resist: dict[Name, Resistance] = Field(
        {}, description="By damage type: percent stopped, after `armor`. Below 0, a weakness."
    )
    lifesteal: Factor = Field(0, description="The share of the damage that he deals which heals him.")
    inflicts: Inflicted = Field(None, description="An effect, on whom his blows hit.")
    splash: Splash = Field(None, description="Round the man whom a blow hits.")
    aura: Annotated[AuraSpec | None, BeforeValidator(false_is_none, AuraSpec | Literal[False])] = Field(
        None, description="An effect on those near him."
    )
    on_death: Annotated[DeathSpec | None, BeforeValidator(false_is_none, DeathSpec | Literal[False])] = Field(
        None, description="A blast when he dies."
    )
    raises: Annotated[RaisesSpec | None, BeforeValidator(false_is_none, RaisesSpec | Literal[False])] = Field(
        None, description="Enemies whom he kills get up on his side, where they fell."
    )
    traits: list[TraitSpec] = Field([], max_length=limits.MAX_TRAITS, description="Effects of his own condition.")
    climbs: Speed = Field(0, ge=0, le=limits.MAX_CLIMB, description="Metres a second up a rampart, by ladder.")
    siege: Annotated[float, Field(ge=0, le=1000), Units(("%", "x", "\u00d7"), fraction=True)] | None = Field(
        None, description="Multiplies his damage to features. Absent: 0.1 for blows and splash, and 0 for plain shots."
    )
    ranged: Annotated[RangedSpec | None, BeforeValidator(false_is_none, RangedSpec | Literal[False])] = Field(
        None, description="His missile weapon. Absent or `false`: melee only."
    )
    model: (
        Annotated[ModelFileSpec, BeforeValidator(as_file_table, json_schema_input_type=str | ModelFileSpec)] | None
    ) = Field(None, description="A file name, or a table. Absent: his base's figure, or a swordsman or archer.")
    sounds: SoundsSpec | None = Field(None, description="Files of his own, in place of the built-in sounds.")


class ShapeSpec(Table):
    rect: list[Coordinate] | None = Field(None, min_length=4, max_length=4, description="x0, y0, x1, y1.")
    circle: list[Coordinate] | None = Field(None, min_length=3, max_length=3, description="x, y, radius.")
    polygon: list[Point] | None = Field(
        None, min_length=3, max_length=limits.MAX_POLYGON_POINTS, description="Corners, as [x, y]."
    )

    @model_validator(mode="after")
    def _has_one_shape(self) -> Self:
        if sum(shape is not None for shape in (self.rect, self.circle, self.polygon)) != 1:
            raise ValueError("give exactly one of rect, circle and polygon")
        if self.circle and self.circle[2] <= 0:
            raise ValueError("a circle's radius must be more than 0")
        if self.rect and (self.rect[0] == self.rect[2] or self.rect[1] == self.rect[3]):
            raise ValueError("a rect is x0, y0, x1, y1, and this one has no area")
        return self


class FeatureSpec(ShapeSpec):
    type: Annotated[FeatureType, BeforeValidator(as_feature_word)] = Field(
        description="Walls, gates and rocks stop feet, blows and arrows; water stops feet; forest slows and covers. "
        "Men stand on a rampart, and reach it by stairs."
    )
    name: Name | None = Field(None, description="For conditions.")
    height: Metres | None = Field(
        None,
        ge=limits.LOWEST_WORK,
        le=limits.HIGHEST_WORK,
        description="Metres. Absent: 6 for a rampart, 3.2 for a wall, and for a gate that of what it joins.",
    )
    health: Health | None = Field(
        None, ge=0.001, le=limits.MAX_HEALTH, description="Of each section of a gate, wall or rampart. Absent: endless."
    )
    side: Name | None = Field(
        None, description="A gate is open to its team. They never try to break it, or what is built on to it."
    )

    @model_validator(mode="after")
    def _is_built(self) -> Self:
        for key in ("height", "health", "side"):
            if getattr(self, key) is not None and self.type not in ("wall", "rampart", "gate"):
                raise ValueError(f"only a wall, a rampart or a gate has a `{key}`, and this is of type {self.type!r}")
        return self


class FieldSpec(Table):
    size: list[Annotated[float, Field(ge=1, le=limits.MAX_FIELD)]] | None = Field(
        None, min_length=2, max_length=2, description="Metres east and north. Absent: holds every herd and order."
    )
    heightmap: str | None = Field(None, description="An image or elevation data, north up, stretched over the field.")
    heightmap_unit: HeightUnit | None = Field(
        None, description="What its values mean. Absent: `metres` for float, signed and 32-bit files, else `grey`."
    )
    height: float = Field(
        20, ge=0, le=limits.MAX_HEIGHT, description="Metres from black to white, for `grey` and `alpha`."
    )
    features: list[FeatureSpec] = Field([], max_length=limits.MAX_FEATURES, description="What stands on the field.")


class SceneSpec(Table):
    time_of_day: Annotated[Hours | None, BeforeValidator(as_hours, Hours | str)] = Field(
        None, description='Hours, as 21.5 or "21:30". The sun is up from 6 to 20. Absent: afternoon.'
    )
    weather: Annotated[Weather, BeforeValidator(as_word)] = Field("clear", description="It hinders nobody.")
    ground: Annotated[Soil, BeforeValidator(as_word)] = Field("grass", description="It slows nobody.")
    blood: bool = Field(False, description="Whether wounds and the dead bleed.")


class SideSpec(Table):
    color: Color | None = Field(None, description="Such as `#c0392b`.")
    team: Name | None = Field(
        None, description="A side to join, or any name, whose colour is then its first side's. Absent: its own name."
    )
    general: Annotated[SkillWord | None, BeforeValidator(false_is_none, SkillWord | Literal[False])] = Field(
        None, description="The computer commands it. Absent or `false`: its herds do only as they are told."
    )


class ConditionSpec(Table):
    herd: Name | None = Field(None, description="Whom it is about. It needs one of the five keys below `side`.")
    side: Name | None = Field(None, description="As `herd`, for all of a side's herds that have arrived.")
    alive_below: float | None = Field(None, gt=0, le=1, description="Less than this share is alive on the field.")
    dead: bool | None = Field(None, description="It has arrived, and nobody is left alive on the field.")
    routing: bool | None = Field(None, description="Some of it runs away.")
    engaged: bool | None = Field(None, description="Some of it is at blows.")
    inside: ShapeSpec | None = Field(
        None, description="A `rect`, `circle` or `polygon` holds some of it and no enemy. Those who rout count too."
    )
    after: Seconds | None = Field(None, description="So many seconds of the battle have gone by.")
    broken: Name | None = Field(None, description="Some section of a feature of this name is broken.")
    all: list["ConditionSpec"] | None = Field(None, min_length=1, description="All of these hold at once.")
    any: list["ConditionSpec"] | None = Field(None, min_length=1, description="At least one of these holds.")
    seconds: Seconds = Field(0, description="How long it must hold without a break.")


class ObjectiveSpec(Table):
    side: Name = Field(description="Its team wins.")
    when: ConditionSpec = Field(description="What it takes.")


class HerdSpec(Table):
    name: Name | None = Field(None, description="Absent: side and number, as in `red-1`.")
    side: Name = Field(description="It fights every side that is not of its team.")
    kind: Name = Field(description="A built-in kind, or your own.")
    count: Whole = Field(ge=1, le=limits.MAX_SOLDIERS, description="Soldiers.")
    at: Point = Field(description="Centre of the block.")
    facing: Degrees | None = Field(None, description="0 is east and 90 north. Absent: toward the enemy.")
    width: Width | None = Field(None, description="Soldiers in a rank. Absent: the formation's own.")
    spacing: float | None = Field(None, gt=0, le=1000, description="Metres, centre to centre. Absent: 3 radii.")
    formation: FormationWord = Field("line", description="The shape in which it stands and marches.")
    order: OrderWord = Field("attack", description="Its first order.")
    to: Point | None = Field(None, description="Where a first order of `move`, `withdraw` or `retire` leads.")
    target: Name | None = Field(None, description="The herd that a first order of `attack` or `skirmish` seeks.")
    arrives: Seconds = Field(0, description="Later than 0: a reinforcement.")
    when: ConditionSpec | None = Field(None, description="It waits for this, and then for `arrives` more.")


class OrderSpec(Table):
    time: Seconds = Field(0, description="When it is given.")
    herd: Name = Field(description="Who gets it.")
    order: OrderWord = Field(description="What to do.")
    to: Point | None = Field(None, description="Where `move`, `withdraw` or `retire` leads.")
    facing: Degrees | None = Field(None, description="Absent: the way it marches or, for `retire`, the enemy.")
    target: Name | None = Field(None, description="The herd that `attack` or `skirmish` seeks. Absent: the nearest.")
    formation: FormationWord | None = Field(None, description="Absent: unchanged.")
    width: Width | None = Field(None, description="Soldiers in a rank. Absent: unchanged, or the new formation's own.")
    when: ConditionSpec | None = Field(None, description="It waits for this, and then for `time` more. Only once.")


class ScenarioSpec(Table):
    format: Whole = Field(1, ge=1, le=FORMAT, description="It fixes the defaults and the built-in kinds for good.")
    name: Name | None = Field(None, description="Absent: the file's name.")
    description: str = Field("", max_length=2000, description="What it shows.")
    seed: Whole = Field(1, ge=0, le=limits.MAX_SEED, description="Decides every throw of the dice.")
    time_limit: Seconds = Field(600, gt=0, description="Seconds after which the battle ends undecided.")
    kinds_file: str | None = Field(None, description="A stat sheet of kinds. Keys under `[kinds]` override it.")
    field: FieldSpec | None = Field(None, description="The ground.")
    scene: SceneSpec | None = Field(None, description="Light, weather and ground. They change only the picture.")
    sides: dict[Name, SideSpec] = Field({}, description="By name. A side exists once a herd names it.")
    kinds: dict[Name, KindSpec] = Field({}, description="By name. A built-in kind's name changes that kind.")
    herds: list[HerdSpec] = Field(min_length=1, max_length=limits.MAX_HERDS, description="The armies.")
    orders: list[OrderSpec] = Field([], max_length=limits.MAX_ORDERS, description="Orders for later.")
    effects: dict[Name, EffectSpec] = Field({}, description="By name. Hits, auras and traits give them.")
    objectives: list[ObjectiveSpec] = Field([], max_length=limits.MAX_OBJECTIVES, description="Other ways to win.")
