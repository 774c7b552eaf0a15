"""What each quality spends on the picture."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Detail:
    samples: int  # 1: edges are smoothed afterwards, which costs a software adapter far less than multisampling
    anisotropy: int  # of the land's textures, on hardware
    splat_pixels: float  # a soldier shorter than this is a splat
    stamp_pixels: float  # a billboard shorter than this is stamped among the splats, without triangles
    small_pixels: float  # a billboard shorter than this is lit as a whole, and has a plain blot for a shadow
    mesh_pixels: float  # a soldier taller than this is a mesh, while the budget lasts
    mesh_triangles: int
    billboards: int  # the farthest beyond this number become splats
    map_texel: float  # metres, where the field is small enough
    map_pixels: int
    terrain_error: float  # pixels
    trees: int  # in view at once
    grass_reach: float  # metres
    blasts: int  # of each doubling of size in the picture; more are thinned out
    blast_layers: float  # and so are those that would cover the picture more often than this
    dust: float  # the share of its puffs that are drawn
    flecked: int  # the nearest soldiers, who have sparks, clods and arrows round them
    drops: int  # of rain or snow
    torches: int
    standards: int  # besides each herd's banner

    @property
    def frugal(self) -> bool:
        """Whether to blend nothing that can be picked instead: one mip, one pose."""
        return self.samples == 1


# For low, medium and high.
_SPENDING: dict[str, tuple[Any, ...]] = {
    "samples": (1, 4, 4),
    "anisotropy": (1, 8, 16),
    "splat_pixels": (4.5, 4.0, 4.0),
    "stamp_pixels": (9, 1, 1),
    "small_pixels": (15, 7, 7),
    "mesh_pixels": (72, 72, 72),
    "mesh_triangles": (90_000, 800_000, 3_000_000),
    "billboards": (1 << 18, 1 << 19, 1 << 20),
    "map_texel": (0.5, 0.3, 0.2),
    "map_pixels": (2048, 4096, 4096),
    "terrain_error": (1.5, 0.8, 0.5),
    "trees": (2500, 12_000, 40_000),
    "grass_reach": (14, 24, 40),
    "blasts": (512, 2048, 4096),
    "blast_layers": (1.5, 4.0, 8.0),
    "dust": (0.4, 1.0, 1.0),
    "flecked": (768, 4096, 16_384),
    "drops": (5000, 7000, 9000),
    "torches": (4096, 16_384, 32_768),
    "standards": (384, 2048, 4096),
}
QUALITIES = {
    name: Detail(**{key: values[number] for key, values in _SPENDING.items()})
    for number, name in enumerate(("low", "medium", "high"))
}
