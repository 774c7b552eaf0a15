"""What each quality spends on the picture."""

from dataclasses import dataclass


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

    @property
    def frugal(self) -> bool:
        """Whether to blend nothing that can be picked instead: one mip, one pose."""
        return self.samples == 1


QUALITIES = {
    "low": Detail(1, 1, 4.5, 9, 15, 72, 90_000, 1 << 18, 0.5, 2048, 1.5, 2500, 14, 512, 1.5),
    "medium": Detail(4, 8, 4.0, 1, 7, 72, 800_000, 1 << 19, 0.3, 4096, 0.8, 12_000, 24, 2048, 4.0),
    "high": Detail(4, 16, 4.0, 1, 7, 72, 3_000_000, 1 << 20, 0.2, 4096, 0.5, 40_000, 40, 4096, 8.0),
}
