"""Herds on ramparts: the ranks, the facing and the very spot with which each fits."""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from warherd._scenario.checking import dotted
from warherd._scenario.decks import Deck, Plot, Point, Ramparts, way_of
from warherd._scenario.outlines import Floats, Outline, distances, dot, edges_of, inward, length
from warherd._scenario.plan import HerdPlan
from warherd._schema.angles import bearing, cosine, rotate, sine
from warherd._schema.enums import Formation
from warherd._schema.errors import InputError
from warherd._schema.units import METRE, TURN

IN_RANKS = Formation.LINE, Formation.COLUMN, Formation.SQUARE, Formation.MOB  # when they have a width
_WALK = 12 * METRE  # across. A broader rampart is a terrace, where a herd keeps its own shape
_THINNEST = 2  # ranks, to which a herd spreads
_LARGEST_RING = 2000  # men
_MOST_EDGES = 6  # that it tries to line


class Berth:
    """The ways in which a herd could stand round its `at`. Its `facing` counts only if it has no `enemy` to face."""

    def __init__(self, deck: Deck, herd: HerdPlan, enemy: Point | None, taken: Sequence[Outline] = ()) -> None:
        self._deck, self.herd = deck, herd
        self._spacing = 2 * herd.half_spacing
        self._margin = max(herd.radius, herd.half_spacing * (herd.formation == Formation.MOB), METRE // 4)
        headings = [herd.facing] if enemy is None else _facings(deck, herd.at, enemy)
        self._plots = {heading: deck.plot(herd.at, heading, taken) for heading in headings}
        self.facing = headings[0]

    def as_it_is(self) -> HerdPlan | None:
        """Turned, if need be."""
        turned = (replace(self.herd, facing=heading) for heading in self._plots)
        return next((herd for herd in turned if not hanging(self._deck, herd)), None)

    def compact(self) -> HerdPlan | None:
        """As near to its formation's own depth as it can be."""
        own = len(np.unique(replace(self.herd, width=None).edges().forward))
        for heading, plot in self._plots.items():
            most = self._most_ranks(plot)
            for ranks in (*range(min(own, most), most + 1), *range(min(own, most) - 1, 0, -1)):
                if found := self.in_ranks(heading, ranks):
                    return found
        return self.in_a_ring()

    def spread(self, heading: int) -> Iterator[HerdPlan]:
        """From the thinnest."""
        plot = self._plots[heading]
        if len(plot.ahead) and plot.ahead[-1] - plot.ahead[0] <= _WALK:
            yield from filter(None, (self.in_ranks(heading, n) for n in range(_THINNEST, self._most_ranks(plot) + 1)))

    def largest(self) -> HerdPlan | None:
        """The most of its men who would fit."""
        counts = [
            ranks * int(self._files(*self._windows(plot, ranks)[1:]).max())
            for plot in self._plots.values()
            for ranks in range(1, self._most_ranks(plot) + 1)
        ]
        most = max([0, *counts])
        for step in (1 << power for power in range(most.bit_length(), -1, -1)):
            most += step * bool(self._of(most + step).in_a_ring())
        return self._of(most).compact() if most else None

    def _of(self, count: int) -> "Berth":
        other = copy.copy(self)
        other.herd = replace(self.herd, count=count)
        return other

    def in_ranks(self, heading: int, ranks: int) -> HerdPlan | None:
        """As near to its spot as that many fit."""
        herd, plot = self.herd, self._plots[heading]
        files = -(-herd.count // max(ranks, 1))
        if not 0 < (ranks := -(-herd.count // files)) <= self._most_ranks(plot):
            return None
        ahead, right, left = self._windows(plot, ranks)
        half = (files - 1) * herd.half_spacing + self._margin
        aside = np.minimum(np.maximum(0, right + half), left - half)
        remoteness = np.where(self._files(right, left) >= files, ahead * ahead + aside * aside, np.inf)
        if not np.isfinite(remoteness[best := int(np.argmin(remoteness))]):
            return None
        x, y = rotate(round(ahead[best]), round(aside[best]), heading)
        return replace(herd, at=(herd.at[0] + int(x), herd.at[1] + int(y)), facing=heading, width=files)

    def _lines(self, plot: Plot, ranks: int) -> int:
        """That so many ranks cover: an odd number, so that one is in the middle."""
        half = (ranks - 1) * self.herd.half_spacing + self._margin
        return 2 * int(-(-half // (plot.ahead[1] - plot.ahead[0]))) + 1

    def _most_ranks(self, plot: Plot) -> int:
        if len(plot.ahead) < 3:
            return 0
        ranks = max(int(plot.ahead[-1] - plot.ahead[0] - 2 * self._margin) // self._spacing + 1, 0)
        while ranks and self._lines(plot, ranks) > len(plot.ahead):
            ranks -= 1
        return ranks

    def _windows(self, plot: Plot, ranks: int) -> tuple[Floats, Floats, Floats]:
        """For each place that its middle rank could have, the room to right and left."""
        ahead, right, left = (sliding_window_view(each, self._lines(plot, ranks)) for each in plot)
        return ahead[:, ahead.shape[1] // 2], right.max(axis=1), left.min(axis=1)

    def _files(self, right: Floats, left: Floats) -> Floats:
        return np.asarray((left - right - 2 * self._margin) // self._spacing + 1)

    def in_a_ring(self) -> HerdPlan | None:
        """A round tower holds half as many again in a circle."""
        tower = self._deck.ramparts.features[self._deck.number]
        if not tower.round or self.herd.formation != Formation.LINE:
            return None
        low, high = np.min(tower.outline, axis=0), np.max(tower.outline, axis=0)
        x, y = ((low + high) // 2).tolist()
        herd = replace(self.herd, at=(x, y), facing=self.facing, formation=Formation.CIRCLE, width=None)
        if herd.count > min(int(high[0] - low[0]) ** 2 // self._spacing**2, _LARGEST_RING):
            return None
        reach = length(_men(herd) - herd.at).max() + self._margin
        return herd if 2 * reach <= high[0] - low[0] and not hanging(self._deck, herd) else None


def _facings(deck: Deck, at: Point, enemy: Point) -> list[int]:
    """Square out of each edge near it, the best first: that of the longest stretch, or else the one toward him."""
    features, point = deck.ramparts.features, np.array([at], np.float64)
    toward = np.array(enemy, np.float64) - at
    toward /= max(float(length(toward)), 1)
    direct = int(bearing(enemy[0] - at[0], enemy[1] - at[1]))
    straight = [features[n].outline for n in deck.ramparts.under(at) if n in deck.joined and not features[n].round]
    scores: dict[int, float] = {}
    for outline in straight:
        normals = inward(edges_of(outline)[1])[np.argsort(distances(point, outline)[0], kind="stable")[:_MOST_EDGES]]
        for normal in normals:
            heading = heading_of(normal.tolist()) % (TURN // 2)
            ahead, right, left = deck.plot(at, heading)
            stretch = float((left - right)[ahead == 0].sum())
            scores[_outward(deck, at, heading, toward)] = stretch * (2 + abs(float(dot(normal, toward))))
    lined = sorted(scores, key=lambda heading: -scores[heading])
    return list(dict.fromkeys([direct, *lined] if features[deck.number].round or not lined else lined))


def heading_of(way: Sequence[float]) -> int:
    """To the step, which `bearing` is not: a long rank would stray from its wall."""
    near = (int(bearing(round(way[0] * (1 << 16)), round(way[1] * (1 << 16)))) + np.arange(-16, 17)) % TURN
    east, north = cosine(near), sine(near)
    return int(near[np.argmin(np.abs(east * way[1] - north * way[0]))])


def _outward(deck: Deck, at: Point, heading: int, toward: Floats) -> int:
    """It or its reverse. With the enemy off to one side, as on a castle's flank, it is the way out of the yard."""
    way = way_of(heading)
    lean = float(dot(way, toward))
    if 2 * lean * lean < 1:
        beyond = float(dot(at - deck.middle, way))
        lean = beyond if abs(beyond) > _WALK / 2 else lean
        lean = deck.ramparts.closes_in(at, -way) - deck.ramparts.closes_in(at, way) or lean
    return heading if lean >= 0 else heading + TURN // 2


def _men(herd: HerdPlan) -> Floats:
    return np.stack(herd.positions(herd.places()), axis=1).astype(np.float64)


def hanging(deck: Deck, herd: HerdPlan) -> int:
    """How many of its men would not be on it."""
    return int((~deck.holds(_men(herd))).sum())


def nearest_enemy(herds: Sequence[HerdPlan], herd: HerdPlan) -> Point:
    """Where he starts: of those who are there when it is, if any. With no enemy, a spot that it faces."""
    foes = [each for each in herds if each.team != herd.team and not each.risen]
    foes = [each for each in foes if each.known_arrival <= herd.known_arrival] or foes
    x, y = herd.at
    return min((each.at for each in foes), key=lambda at: (at[0] - x) ** 2 + (at[1] - y) ** 2, default=(x + METRE, y))


def _footprint(herd: HerdPlan) -> Outline:
    edges, margin = herd.edges(), max(herd.radius, herd.half_spacing * (herd.formation == Formation.MOB))
    (back, front), (right, left) = (
        (int(each.min()) * herd.half_spacing - margin, int(each.max()) * herd.half_spacing + margin)
        for each in (edges.forward, edges.left)
    )
    x, y = rotate(np.array([back, front, front, back]), np.array([right, right, left, left]), herd.facing)
    return list(zip((x + herd.at[0]).tolist(), (y + herd.at[1]).tolist(), strict=True))


def man_the_ramparts(herds: Sequence[HerdPlan], unfaced: Sequence[bool], ramparts: Ramparts) -> dict[int, HerdPlan]:
    """Those whose `at` is on one, by number. First each takes the least room, and then spreads if there is more."""
    decks = {n: deck for n, herd in enumerate(herds) if ramparts.numbers and (deck := ramparts.deck_at(herd.at))}
    placed: dict[int, HerdPlan] = {}
    # Until a herd is placed, one man's room is kept for it.
    prints = np.array([_footprint(replace(herd, count=1)) for herd in herds] if decks else [])
    is_there = np.array([n in decks and herd.known_arrival == 0 for n, herd in enumerate(herds)])

    def berth(n: int, herd: HerdPlan, *, turns: bool) -> Berth:
        reach, offsets = 2 * (herd.count + 1) * herd.half_spacing, prints - herd.at  # of a single rank
        is_near = ((offsets.min(axis=1) <= reach) & (offsets.max(axis=1) >= -reach)).all(axis=1)
        others = np.flatnonzero(is_near & is_there & is_there[n]).tolist()
        taken = [prints[other].tolist() for other in others if other != n and decks[other].number in decks[n].joined]
        return Berth(decks[n], herd, nearest_enemy(herds, herd) if turns else None, taken)

    def place(n: int, herd: HerdPlan) -> None:
        placed[n], prints[n] = herd, _footprint(herd)

    free = [n for n in decks if herds[n].width is None and herds[n].formation in IN_RANKS]
    for n in (*(n for n in decks if n not in free), *free):
        room = berth(n, herds[n], turns=unfaced[n])
        found = room.as_it_is() if n not in free or herds[n].formation != Formation.LINE else None
        if (found := found or (room.compact() if n in free else None)) is None:
            raise _refusal(decks[n], herds[n], berth(n, _in_line(herds[n]), turns=True), room.facing, herds)
        place(n, found)
    for n in (n for n in free if placed[n].formation == Formation.LINE):
        herd, wider = placed[n], berth(n, placed[n], turns=False).spread(placed[n].facing)
        stays = (each for each in wider if length(np.array(each.at, np.float64) - herd.at) < herd.half_spacing * 2)
        place(n, max(herd, next(stays, herd), key=lambda each: each.width or 0))
    return placed


def _in_line(herd: HerdPlan) -> HerdPlan:
    return replace(herd, formation=Formation.LINE, width=None)


def _refusal(deck: Deck, herd: HerdPlan, free: Berth, facing: int, herds: Sequence[HerdPlan]) -> InputError:
    """`free` is its berth among the others, with nothing given."""
    key, rampart = ["herds", herd.name], f"its rampart (field.features.{deck.number + 1})"
    if fitting := free.compact():
        given = "width" if herd.width else "facing" if herd.formation in IN_RANKS else "formation"
        cause = "when it faces this way"
        if given != "facing":
            cause = f"in this shape: {hanging(deck, replace(herd, facing=facing)):,} of its soldiers would hang off"
        keys = "`formation`" if given == "formation" else "`width` and `facing`"
        shape = f"{fitting.width} wide" if fitting.width else "in a circle"
        advice = f"leave out {keys}, and all {herd.count:,} fit, {shape}"
        return InputError(f"{dotted([*key, given])}: the herd is too big for {rampart} {cause}; {advice}")
    alone = Berth(deck, _in_line(herd), nearest_enemy(herds, herd))
    fit, at_most = (found.count if (found := each.largest()) else 0 for each in (free, alone))
    beside = f" beside the other herds on it, and {at_most:,} without them" if at_most > fit else ""
    return InputError(
        f"{dotted([*key, 'count'])}: the herd is too big for {rampart}: it has {herd.count:,} soldiers, and {fit:,} "
        f"fit on that stretch{beside}; lower its `count` or `spacing`, split it, or make the rampart longer or wider"
    )


def sent_up(deck: Deck, herd: HerdPlan, enemy: Point | None) -> HerdPlan:
    """How a herd should stand at the end of a march to its `at`. If it is too big, it is as wide as there is room."""
    berth = Berth(deck, herd, enemy)
    if herd.width or herd.formation not in IN_RANKS:
        return berth.as_it_is() or replace(herd, facing=berth.facing)
    found = berth.compact() or berth.largest() or replace(herd, facing=berth.facing, width=herd.count)
    return replace(found, count=herd.count)


def overflow(deck: Deck, herd: HerdPlan, enemy: Point) -> str | None:
    """What to say of a herd that is sent to stand like this, if it does not fit."""
    if not (off := hanging(deck, herd)):
        return None
    x, y = (each / METRE for each in herd.at)
    start = f"{herd.name!r} is too big for the rampart at {x:.1f}, {y:.1f}"
    largest = Berth(deck, _in_line(herd), enemy).largest()
    if largest and largest.count >= herd.count:
        return f"{start} in that shape: {off:,} would have no place on it; leave out `width`, `facing` and `formation`"
    return f"{start}: at full strength it has {herd.count:,} soldiers, and {largest.count if largest else 0:,} fit"
