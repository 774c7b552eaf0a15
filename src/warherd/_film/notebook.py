"""A battle as a notebook shows it."""

import io

import numpy as np
from PIL import Image

from warherd._battle.fight import Fight
from warherd._battle.result import headline_of
from warherd._film.camera_path import Site, carry
from warherd._film.cameras import overview
from warherd._film.lookahead import lookahead_of
from warherd._film.overlay import Overlay
from warherd._film.shots import Shooting
from warherd._gpu.adapters import adapter_for_drawing
from warherd._gpu.device import open_gpu
from warherd._render import Renderer
from warherd._scenario.scenario import compiled_of

_SIZE = (960, 540)


def battle_png(battle: Fight) -> bytes:
    """Every living soldier as he stands now, with the sides' strength."""
    scenery, frame = compiled_of(battle.scenario).scenery, battle.frame()
    with Renderer(open_gpu(battle.adapter or adapter_for_drawing("auto")), scenery, _SIZE) as renderer:
        site = Site(scenery, renderer.ground, _SIZE)
        poses = overview(Shooting(site, lookahead_of(frame), np.zeros(1), np.array([battle.seconds])))
        camera = carry(site, poses, 1)(0)
        picture = renderer.picture(frame, camera)
    caption = headline_of(battle.result) if battle.result else ""
    picture = Overlay(scenery, _SIZE, site.ground).draw(picture, frame, camera, battle.seconds, caption)
    content = io.BytesIO()
    Image.fromarray(picture).convert("RGB").save(content, "PNG")
    return content.getvalue()
