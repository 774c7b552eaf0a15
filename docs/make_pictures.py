"""Remakes the README's picture and loop, and two of the manual's, from built-in scenarios. See `make pictures`."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from PIL import Image

import warherd as wh
from warherd._api.battle import fight_of
from warherd._film.encoder import encoding
from warherd._gpu.adapters import adapter_for_drawing
from warherd._gpu.device import open_gpu
from warherd._render import Camera, Renderer
from warherd._scenario.scenario import compiled_of
from warherd._schema.units import TICKS_PER_SECOND
from warherd._support.files import replacing

FOLDER = Path(__file__).with_name("images")
MOST_BYTES = 3_000_000

HERO_SIZE = (1920, 900)
LOOP_SIZE = (640, 300)
# A GIF stores only the pixels that change, so one that changes by less than this keeps its colour.
LEAST_CHANGE = 12


def pictures(scenario: str, ticks: Iterable[int], size, eye, target, fov: float, **scene) -> Iterator:
    """A picture at each tick, from one camera. The heights of `eye` and `target` are above the ground."""
    gpu = open_gpu(adapter_for_drawing("gpu"))
    staged = wh.Scenario.load(scenario).with_values({f"scene.{key}": value for key, value in scene.items()})
    with (
        wh.Battle(staged, device="cpu") as battle,
        Renderer(gpu, compiled_of(battle.scenario).scenery, size, "high") as renderer,
    ):
        camera = Camera(*((x, y, z + float(renderer.ground.height(x, y))) for x, y, z in (eye, target)), fov)
        for tick in ticks:
            battle.step(tick - battle.tick)
            yield renderer.picture(fight_of(battle).frame(), camera)


def save(picture, path: Path, **options) -> None:
    with replacing(path) as temporary:
        Image.fromarray(picture).convert("RGB").save(temporary, "JPEG", quality=82, optimize=True, **options)


def make_hero(path: Path) -> None:
    """Fire arrows come down on the castle, after sunset."""
    [picture] = pictures("siege", [1203], HERO_SIZE, (-35, -14, 6), (-2, 24, 8.5), fov=44, time_of_day=20.45)
    save(picture, path, subsampling=0)


def make_siege(path: Path) -> None:
    """Ladders go up along the front wall, while the rams work at the gate."""
    save(*pictures("siege", [1240], (1280, 600), eye=(-24, -52, 7), target=(-1, -30, 4), fov=42), path)


def make_scenes(path: Path) -> None:
    size, charge = (800, 375), ((-41.5, -78, 4.6), (-32, -56, 2.4))
    [million] = pictures("million", [160], size, (-150, -330, 45), (200, 60, 20), fov=36)
    [sand] = pictures("longbows", [500], size, (-30, -96, 4), (-8, -60, 2.4), fov=38, time_of_day=19.4, ground="sand")
    [night] = pictures("siege", [2080], size, (-35, -14, 12), (5, 0, 2), fov=45, time_of_day=23, weather="rain")
    [snow] = pictures("longbows", [538], size, *charge, fov=38, weather="snow", ground="snow")
    save(np.vstack([np.hstack([million, sand]), np.hstack([night, snow])]), path)


def make_loop(path: Path) -> None:
    """The hero throws back the legion. The camera stands still, which keeps a GIF small."""
    with encoding(path, LOOP_SIZE, TICKS_PER_SECOND, hurried=False) as write:
        shown = np.zeros((*LOOP_SIZE[::-1], 4), np.uint8)
        for picture in pictures("hero", range(122, 156), LOOP_SIZE, (-18, 7, 3), (-5, 0, 3.2), fov=38):
            changed = np.abs(picture.astype(int) - shown).max(axis=2) >= LEAST_CHANGE
            shown[changed] = picture[changed]
            write(shown)


def main() -> None:
    make_siege(FOLDER / "siege.jpg")
    make_scenes(FOLDER / "scenes.jpg")
    total = 0
    for name, make in (("hero.jpg", make_hero), ("battle.gif", make_loop)):
        make(FOLDER / name)
        size = (FOLDER / name).stat().st_size
        print(f"{name}: {size:,} bytes")
        total += size
    if total >= MOST_BYTES:
        sys.exit(f"together they take {total:,} bytes, and must stay under {MOST_BYTES:,}")


if __name__ == "__main__":
    main()
