"""The ground of docs/terrain.md, as the rules ask about it. Spots are pairs of narrow integers."""

from oracle.arithmetic import minus, plus, polar
from oracle.ground import GroundMap, NoMap
from oracle.heights import Heights

GIRTHS = 0, 179, 307, 614


class Ground:
    def __init__(self, field, half):
        """`field` is the scenario's, with the heightmap's `greys` in place of its file."""
        self.features, self.half = field.get("features", []), tuple(half)
        self.has_map = bool(self.features) or "greys" in field
        self.heights = Heights(field.get("greys"), field.get("height", 20), self.half)
        self.maps = {}
        self.first_map = self.map_for(0)

    def map_for(self, radius):
        """The map by which a herd walks, for its radius in fine units. Herds of one girth get the same object."""
        girth = max(girth for girth in GIRTHS if girth <= radius + 128 >> 8)
        if girth not in self.maps:
            kind = GroundMap if self.has_map else NoMap
            self.maps[girth] = kind(self.features, self.half, girth, self.heights)
        return self.maps[girth]

    def above(self, attacker, victim):
        return self.heights.at(attacker) - self.heights.at(victim)

    def drag(self, spot, heading):
        ahead = polar(256, heading)
        rise = self.above(plus(spot, ahead), minus(spot, ahead))
        speed = 60 if self.is_forest(spot) else 100
        return min(100 - speed * 256 // (256 + (rise if rise > 0 else -rise >> 2)), 80)

    def is_forest(self, spot):
        return self.first_map.is_forest(spot)

    def is_clear_for_blows(self, start, end):
        """And for shots."""
        return self.first_map.is_clear_for_blows(start, end)

    def has_ridge(self, start, end):
        return self.heights.has_ridge(start, end)
