"""The tables that say which figure, clips and colours each herd has."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from warherd._characters.character import SPRITE, Action, Character, Figure
from warherd._render.character_cache import CharacterCache
from warherd._render.emphasis import FULL_EMPHASIS, KEPT_APART, most_emphasis, sash_share
from warherd._schema.errors import BattleWarning
from warherd._schema.layout import Bits, Layout, wgsl_constants
from warherd._schema.limits import MAX_RADIUS
from warherd._schema.scenery import BUILT_IN_FIGURES, ENGINE_FIGURES, ModelSpec, Scenery, SceneryKind
from warherd._schema.units import TICKS_PER_SECOND

COLOR = Bits("color", red=8, green=8, blue=8, alpha=8)  # the square roots of linear values, for unpack4x8unorm

# unrest and cheering change with the frame. armed: he is known to wear some steel.
# kick: the dust that he raises, where a foot soldier's is 16.
TEMPER = Bits("temper", unrest=8, cheering=1, engine=1, armed=1, kick=10)

HERD = Layout(
    "Herd",
    first="u32",
    count="u32",
    kind="u32",
    figure="u32",
    triangles="u32",
    extent="u32",  # two halves: his height and his bound
    color="u32",  # its alpha says whether the herd is selected
    attack_ticks="f32",
    shot_ticks="f32",
    emphasis="f32",  # the share of his side's colour in his own, at the furthest; or KEPT_APART
    sash_share="f32",  # where they are kept apart, the share of splats that have the side's colour
    # For splats. Areas are two halves: square metres seen from the lowest elevation, and from the highest.
    standing_color="u32",
    standing_areas="u32",
    lying_color="u32",
    lying_areas="u32",
    temper="u32",
)
# By kind, Action and variant.
CLIP = Layout(
    "Clip", first_sprite="u32", frames="f32", seconds="f32", strike="f32", stride="f32", first_pose="f32", poses="f32"
)


class Cast:
    def __init__(self, character_cache: CharacterCache, scenery: Scenery) -> None:
        # Pipelines need some sprites to bind, even over an empty field.
        character_cache.load([kind.model for kind in scenery.kinds] or [ModelSpec("swordsman")])
        characters = character_cache.characters
        figure_of_kind = [character_cache.models.index(kind.model) for kind in scenery.kinds]
        self.figures = [character.figure for character in characters]
        for kind, figure in zip(scenery.kinds, figure_of_kind, strict=True):
            _check_room(kind, self.figures[figure])
        self.sprites, self.blasts = character_cache.resources, scenery.blasts
        self.herds = _herd_table(scenery, figure_of_kind, characters)
        self.clips = _clip_table(scenery, figure_of_kind, characters)
        heights = np.array([figure.height for figure in self.figures])
        self.tallest = float(heights[figure_of_kind or 0].max())
        strengths = [0 if herd.risen else herd.count for herd in scenery.herds]
        self.usual_height = float(heights[np.bincount(self.herds["figure"], strengths, 1).argmax()])
        atlas = characters[0].atlas
        self.elevations, self.directions = atlas.elevations, atlas.directions
        constants = {
            "FIGURES": len(characters),
            "VARIANTS": self.clips.shape[2],
            "DIRECTIONS": atlas.directions,
            "ELEVATIONS": len(atlas.elevations),
            "ACTIONS": len(Action),
            "ANY_KEPT_APART": bool((self.herds["emphasis"] == KEPT_APART).any()),
            "TINT_COUNT": len(scenery.tints),
            **{action.name: action for action in Action},
        }
        angles = ", ".join(f"{np.radians(elevation):.6f}" for elevation in atlas.elevations)
        self.declarations = (
            COLOR.wgsl()
            + TEMPER.wgsl()
            + HERD.wgsl()
            + CLIP.wgsl()
            + SPRITE.wgsl()
            + wgsl_constants(constants)
            + f"const ELEVATION_ANGLES = array({angles});\n"
            + f"const TINTS = array({', '.join(f'{tint}u' for tint in _tints(scenery))});\n"
        )


def _check_room(kind: SceneryKind, figure: Figure) -> None:
    """Bodies keep apart by their radius alone. Arms and tails may stick out a good way before it shows."""
    half_length, half_width = figure.footprint
    if half_width > 2 * kind.radius or half_length > 4 * kind.radius:
        fitting = min(max(half_width, half_length / 2), MAX_RADIUS)
        warnings.warn(
            f"kind {kind.name!r}: {Path(kind.model.source).name} is {2 * half_width:.1f} m wide and "
            f"{2 * half_length:.1f} m long, but its `radius` is {kind.radius:g} m, so its soldiers will overlap; "
            f"set `radius` to about {fitting:.1f}, or lower the model's `height`",
            BattleWarning,
            stacklevel=2,
        )


def _tints(scenery: Scenery) -> list[int]:
    """As `tints.wgsl` has them, from 1. Even black is not 0."""
    colors = _packed((np.reshape(scenery.tints, (-1, 3)) / 255) ** 2.2)
    return [0, *(max(int(color), 1) << 8 for color in colors)]


def _emphasis(model: ModelSpec, character: Character, side_color: NDArray[np.float64]) -> float:
    if model.marking == "none":
        return 0.0
    if model.source in BUILT_IN_FIGURES and model.marking == "sash":
        return FULL_EMPHASIS  # it is dressed in its side's colour
    sprites = character.atlas.sprites[0]
    *own, side = (sprites[channel].mean() for channel in ("red", "green", "blue", "side"))
    return most_emphasis(np.array(own), own + side * side_color, side_color)


def _temper(kind: SceneryKind) -> int:
    kick = 16 * (kind.speed / 2.2) ** 1.6 * (kind.radius / 0.35) ** 1.5
    source = kind.model.source
    is_engine, is_built_in = source in ENGINE_FIGURES, source in BUILT_IN_FIGURES
    return int(TEMPER.pack(engine=is_engine, armed=is_built_in, kick=min(round(kick), 1000)))


def _variants(character: Character, action: Action) -> list[int]:
    return [index for index, clip in enumerate(character.figure.clips) if clip.action == action]


def _clip_table(scenery: Scenery, figure_of_kind: list[int], characters: list[Character]) -> NDArray[Any]:
    most = max(len(_variants(character, action)) for character in characters for action in Action)
    table = np.zeros((len(scenery.kinds), len(Action), most), CLIP.dtype)
    first_sprites = np.cumsum([0] + [character.atlas.sprites.size for character in characters])
    for rows, kind, figure in zip(table, scenery.kinds, figure_of_kind, strict=True):
        character = characters[figure]
        for action in Action:
            for variant, index in enumerate(np.resize(_variants(character, action), most)):
                clip, (first, frames) = character.figure.clips[index], character.atlas.frames[index]
                sprite = first_sprites[figure] + first * character.atlas.sprites[0].size
                timing = clip.seconds, clip.strike, clip.stride_at(kind.speed)
                rows[action, variant] = (sprite, frames, *timing, clip.first_pose, clip.poses)
    return table


def _herd_table(scenery: Scenery, figure_of_kind: list[int], characters: list[Character]) -> NDArray[Any]:
    table = HERD.zeros(len(scenery.herds))
    if not scenery.herds:
        return table
    table["count"] = [herd.count for herd in scenery.herds]
    table["first"] = table["count"].cumsum() - table["count"]
    kinds, sides = np.array([(herd.kind, herd.side) for herd in scenery.herds]).T
    side_colors = (np.array([side.color for side in scenery.sides]) / 255)[sides] ** 2.2
    table["color"] = _packed(side_colors)
    table["kind"], table["figure"] = kinds, np.array(figure_of_kind)[kinds]
    table["attack_ticks"] = np.array([kind.attack_interval for kind in scenery.kinds])[kinds] * TICKS_PER_SECOND
    table["shot_ticks"] = np.array([kind.shot_interval or 1 for kind in scenery.kinds])[kinds] * TICKS_PER_SECOND
    table["temper"] = np.array([_temper(kind) for kind in scenery.kinds])[kinds]
    for kind, side in {(herd.kind, herd.side) for herd in scenery.herds}:
        troop = (kinds == kind) & (sides == side)
        character = characters[figure_of_kind[kind]]
        table["emphasis"][troop] = _emphasis(scenery.kinds[kind].model, character, side_colors[troop][0])
    for index, character in enumerate(characters):
        worn, figure, atlas = table["figure"] == index, character.figure, character.atlas
        table["triangles"][worn] = len(figure.triangles)
        table["extent"][worn] = _halves([figure.height, figure.bound])
        standing = [atlas.frames[_variants(character, action)[0]][0] for action in (Action.IDLE, Action.RUN)]
        lying = [sum(atlas.frames[clip]) - 1 for clip in _variants(character, Action.DEATH)]
        for name, frames in (("standing", standing), ("lying", lying)):
            sprites = atlas.sprites[frames]
            *color, side = (sprites[channel].mean() for channel in ("red", "green", "blue", "side"))
            apart = table["emphasis"][worn] == KEPT_APART
            bare = np.divide(color, max(1 - side, 0.5))
            table[f"{name}_color"][worn] = _packed(np.where(apart[:, None], bare, color + side * side_colors[worn]))
            if name == "standing":
                table["sash_share"][worn] = sash_share(side)
            table[f"{name}_areas"][worn] = _halves(sprites["area"].mean(axis=(0, 2))[[0, -1]])
    return table


def _halves(pair: ArrayLike) -> int:
    return int(np.asarray(pair, "<f2").view("<u4")[0])


def _packed(linear: NDArray[np.float64]) -> NDArray[np.uint32]:
    red, green, blue = (np.sqrt(linear.clip(0, 1)) * 255).round().T
    return COLOR.pack(red=red, green=green, blue=blue)
