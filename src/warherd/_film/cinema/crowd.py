"""The men about a few spots, one by one, for the length of a shot: a rehearsal of it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._film.camera_path import Site
from warherd._film.cinema.shot import Slot
from warherd._film.clock import tick_showing
from warherd._film.footage import Footage
from warherd._film.lookahead import thinned
from warherd._render.noise import Floats
from warherd._schema.enums import Presence, State
from warherd._schema.frame import BADGE, LIFT, LOOK, RUNG, Frame
from warherd._schema.scenery import Scenery
from warherd._schema.units import METRE, NEAR_METRE, TICKS_PER_SECOND, TURN

Marks = NDArray[np.bool_]

MAN = 1.8
# Of the figures that are not shaped like a man: their height, and their girth as a share of it.
BUILDS = {"cavalry": (2.45, 0.32), "giant": (5.0, 0.22), "catapult": (2.3, 0.6), "ram": (2.6, 0.6)}
_MANLIKE = MAN, 0.23  # with his shield
_GLANCES_PER_SECOND = 4  # of film
_REACH = 38.0  # round each spot, among men of the common size
_MOST_MEN = 10_000  # in a glance: the nearest
_STAYS_UP = 0.4  # seconds for which a dying man still hides others
_HOST_SAMPLE = 6000


@dataclass(frozen=True)
class Crowd:
    spots: Floats
    reach: float  # within this of a spot, everyone is known
    film: Floats  # the second of each glance
    seconds: Floats  # and of the battle
    # [glance, man]
    feet: Floats  # xyz
    heading: Floats  # degrees
    present: Marks
    striking: Marks
    shooting: Marks
    climbing: Marks
    routing: Marks
    # [man]
    herd: NDArray[np.intp]
    height: Floats
    girth: Floats
    died: Floats  # the battle's second, or infinity
    banners: Floats  # [glance, banner, xyz]: about where their poles stand
    host: Floats  # [man, xyz]: a sample of all the living, half way through
    host_herds: NDArray[np.intp]

    def margin(self, points: Floats) -> Floats:
        """How far within what is known they are."""
        apart = np.linalg.norm(points[..., None, :2] - self.spots, axis=-1)
        return np.asarray(self.reach - apart.min(axis=-1, initial=np.inf))

    @cached_property
    def central(self) -> Marks:
        """At the rim, a man would seem to stand in the open."""
        return self.margin(self.feet[len(self.feet) // 2]) > 0.25 * self.reach

    @cached_property
    def upright(self) -> Marks:
        return np.asarray(self.present & (self.seconds[:, None] < self.died + _STAYS_UP))


def builds_of(scenery: Scenery) -> Floats:
    """[herd, 2]: height and girth in metres."""
    kinds = []
    for kind in scenery.kinds:
        height, girth = BUILDS.get(str(kind.model.source), _MANLIKE)
        height = kind.model.height or height
        kinds.append((height, max(girth * height, 0.6 * kind.radius)))
    return np.array(kinds)[[herd.kind for herd in scenery.herds]]


def rehearse(footage: Footage, site: Site, builds: Floats, slot: Slot, spots: Floats, scale: float) -> Crowd:
    """Frames are asked for in their order, and only what is near the spots is kept of each."""
    film = np.linspace(slot.start, slot.end, 1 + round(slot.length * _GLANCES_PER_SECOND))
    ticks, kept = np.unique([tick_showing(each)[0] for each in slot.clock.battle_seconds(film)], return_index=True)
    glances, banners, reach = [], [], _REACH * scale
    for number, tick in enumerate(ticks.tolist()):
        frame = footage.frame(tick)
        near, reach = _near(frame, spots, reach)
        glances.append(_rows_of(frame, near))
        banners.append(np.column_stack([frame.herds["x"] / METRE, frame.herds["y"] / METRE, frame.herds["alive"]]))
        if number == len(ticks) // 2:
            host = _rows_of(frame, _sample(frame))[1]

    ids = np.unique(np.concatenate([own for own, _, _, _ in glances]))
    shape = len(ticks), len(ids)
    rows, present = np.zeros(shape, host.dtype), np.zeros(shape, bool)
    lifts, climbing = np.zeros(shape), np.zeros(shape, bool)
    for number, (own, found, lift, climbs) in enumerate(glances):
        at = number, np.searchsorted(ids, own)
        rows[at], present[at], lifts[at], climbing[at] = found, True, lift, climbs
    # Where he is not seen, he is taken to be as he was last seen, or first.
    known = np.maximum.accumulate(np.where(present, np.arange(len(ticks))[:, None], present.argmax(axis=0)))
    ticks_known, rows, lifts = ticks[known], np.take_along_axis(rows, known, 0), np.take_along_axis(lifts, known, 0)

    state, shooting = LOOK.read(rows["look"], "state"), LOOK.read(rows["look"], "shooting") != 0
    died = np.where(LOOK.read(rows["look"], "rising"), -1e6, ticks_known - BADGE.read(rows["badge"], "age"))
    herd = BADGE.read(rows["badge"][0], "herd").astype(np.intp)
    poles = np.array(banners)
    poles = poles[:, poles[0, :, 2] > 6]
    poles[..., 2] = site.ground.height(poles[..., 0], poles[..., 1])
    return Crowd(
        spots=spots,
        reach=reach,
        film=film[kept],
        seconds=ticks / TICKS_PER_SECOND,
        feet=_feet(site, rows, lifts),
        heading=np.asarray(LOOK.read(rows["look"], "heading") * (360 / TURN), np.float64),
        present=present,
        striking=present & (state == State.ATTACK) & ~shooting,
        shooting=present & (state == State.ATTACK) & shooting,
        climbing=climbing,
        routing=LOOK.read(rows["look"], "routing") != 0,
        herd=herd,
        height=builds[herd, 0],
        girth=builds[herd, 1],
        died=np.where(state[-1] == State.DEATH, died[-1] / TICKS_PER_SECOND, np.inf),
        banners=poles,
        host=_feet(site, host, np.zeros(len(host))),
        host_herds=BADGE.read(host["badge"], "herd").astype(np.intp),
    )


def _feet(site: Site, rows: NDArray[Any], lifts: Floats) -> Floats:
    x, y = rows["x"] / METRE, rows["y"] / METRE
    return np.stack([x, y, site.ground.height(x, y) + lifts], axis=-1)


def _near(frame: Frame, spots: Floats, reach: float) -> tuple[NDArray[np.intp], float]:
    """With the reach, which is less if there are too many."""
    assert isinstance(frame.soldiers, np.ndarray)
    x, y = frame.soldiers["x"], frame.soldiers["y"]
    (west, south), (east, north) = (spots.min(axis=0, initial=1e6) - reach, spots.max(axis=0, initial=-1e6) + reach)
    ids = np.flatnonzero((x > west * METRE) & (x < east * METRE) & (y > south * METRE) & (y < north * METRE))
    ids = ids[LOOK.read(frame.soldiers["look"][ids], "presence") == Presence.ON_FIELD]
    apart = np.hypot(x[ids] / METRE - spots[:, :1], y[ids] / METRE - spots[:, 1:]).min(axis=0, initial=np.inf)
    if len(ids) > _MOST_MEN:
        reach = min(reach, np.partition(apart, _MOST_MEN)[_MOST_MEN])
    return ids[apart < reach], reach


def _sample(frame: Frame) -> NDArray[np.intp]:
    assert isinstance(frame.soldiers, np.ndarray)
    look = frame.soldiers["look"]
    ids = np.flatnonzero((LOOK.read(look, "presence") == Presence.ON_FIELD) & (LOOK.read(look, "state") != State.DEATH))
    return thinned(ids, _HOST_SAMPLE)


def _rows_of(frame: Frame, ids: NDArray[np.intp]) -> tuple[NDArray[np.intp], NDArray[Any], Floats, Marks]:
    assert isinstance(frame.soldiers, np.ndarray) and isinstance(frame.lifts, np.ndarray)
    if not len(frame.lifts):
        return ids, frame.soldiers[ids], np.zeros(len(ids)), np.zeros(len(ids), bool)
    lifts = frame.lifts[ids]
    climbing = RUNG.read(lifts["rung"], "climbing") != 0
    return ids, frame.soldiers[ids], LIFT.read(lifts["lift"], "height") / NEAR_METRE, climbing
