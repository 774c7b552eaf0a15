"""A map of the works for the shaders: where shadows can lie, what hides far men, and what shots must clear."""

from typing import Any

import numpy as np

from warherd._render.castle.works import NOTHING, Sections, Works
from warherd._render.store import Store
from warherd._schema.units import NEAR_METRE

_FINEST_TEXEL = 0.25  # metres
_MOST_TEXELS = 1 << 20
_LONGEST_SIDE = 4096


class Levels:
    """Each texel has the top of what stands there, in 1/NEAR_METRE m above the ground."""

    def __init__(self, store: Store, works: Works) -> None:
        self._gpu = store.gpu
        boxes = works.boxes if len(works.boxes) else np.zeros((1, 2, 2))
        low, span = boxes[:, 0].min(axis=0), boxes[:, 1].max(axis=0) - boxes[:, 0].min(axis=0)
        # A power of two, so that walls at whole metres end where texels do.
        least = max(_FINEST_TEXEL, np.sqrt(span.prod() / _MOST_TEXELS), span.max() / (_LONGEST_SIDE - 8))
        texel = float(2 ** np.ceil(np.log2(least)))
        corner = (np.floor(low / texel) - 1) * texel
        columns, rows = np.ceil(span / texel).astype(int) + 4
        is_near = np.zeros((rows, columns), bool)
        for (west, south), (east, north) in ((boxes - corner) / texel).astype(int):
            is_near[south : north + 1, west : east + 1] = True
        self._near = np.flatnonzero(is_near)
        places = corner + (np.column_stack(np.divmod(self._near, columns)[::-1]) + 0.5) * texel
        _, self._parts, tops = works.at(places)
        self._whole = np.round(tops * NEAR_METRE).astype(np.uint32)
        self._words, self._broken = np.zeros((rows, columns), np.uint32), np.zeros(0, np.intp)
        self._words.flat[self._near] = self._whole
        self._texture = store.image(self._words, "r32uint")
        self.resources: dict[str, Any] = {"levels": self._texture.create_view()}
        self.placing = *corner, texel

    def show(self, sections: Sections) -> None:
        broken = np.zeros(0, np.intp) if sections is None else np.flatnonzero(sections["broken_at"])
        if not np.array_equal(broken, self._broken):
            self._broken = broken
            self._words.flat[self._near] = self._whole * ((self._parts == NOTHING) | ~np.isin(self._parts, broken))
            layout = {"bytes_per_row": self._words.strides[0]}
            self._gpu.queue.write_texture({"texture": self._texture}, self._words, layout, self._texture.size)
