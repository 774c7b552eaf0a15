"""Frames to pixels."""

from warherd._render.camera import Camera
from warherd._render.castle.works import Works
from warherd._render.ground import Ground
from warherd._render.quality import QUALITIES
from warherd._render.renderer import Renderer

__all__ = ["QUALITIES", "Camera", "Ground", "Renderer", "Works"]
