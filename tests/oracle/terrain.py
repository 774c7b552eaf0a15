"""The ground of docs/terrain.md, as the rules ask about it. Spots are pairs of narrow integers."""

from oracle.arithmetic import minus, plus, polar
from oracle.ground import GroundMap, NoMap
from oracle.heights import Heights
from oracle.levels import WorksMap
from oracle.sections import is_work, pieces_of, sections_of

GIRTHS = 0, 179, 307, 614


class Ground:
    def __init__(self, field, half, teams=None):
        """`field` is the scenario's, with the heightmap's `greys` in place of its file."""
        self.features, self.half = field.get("features", []), tuple(half)
        self.has_map = bool(self.features) or "greys" in field
        self.heights = Heights(field.get("greys"), field.get("height", 20), self.half)
        self.has_works = any(map(is_work, self.features))
        self.pieces = pieces_of(self.features, teams or {}) if self.has_works else []
        self.sections = sections_of(self.pieces, teams or {})
        self.maps = {}
        self.first_map = self.map_for(0)

    def map_for(self, radius):
        """The map by which a herd walks, for its radius in fine units. Herds of one girth get the same object."""
        girth = max(girth for girth in GIRTHS if girth <= radius + 128 >> 8)
        if girth not in self.maps and self.has_works:
            self.maps[girth] = WorksMap(self.features, self.half, girth, self.heights, self.pieces, self.sections)
        elif girth not in self.maps:
            kind = GroundMap if self.has_map else NoMap
            self.maps[girth] = kind(self.features, self.half, girth, self.heights)
        return self.maps[girth]

    def above(self, attacker, victim):
        level_at = self.first_map.level_at
        return self.heights.at(attacker) + level_at(attacker) - self.heights.at(victim) - level_at(victim)

    def drag(self, spot, heading):
        ahead = polar(256, heading)
        rise = self.heights.at(plus(spot, ahead)) - self.heights.at(minus(spot, ahead))
        speed = 60 if self.is_forest(spot) else 100
        return min(100 - speed * 256 // (256 + (rise if rise > 0 else -rise >> 2)), 80)

    def is_forest(self, spot):
        return self.first_map.is_forest(spot)

    def is_clear_for_blows(self, start, end):
        """And for shots."""
        return self.first_map.is_clear_for_blows(start, end)

    def lets_by(self, bow, start, end):
        return bow.arc or (self.is_clear_for_blows(start, end) and not self.has_ridge(start, end))

    def has_ridge(self, start, end):
        return self.heights.has_ridge(start, end)
