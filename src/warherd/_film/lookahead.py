"""A look through the battle before it is filmed, so that the camera can be in place before things happen."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._film.footage import Footage
from warherd._render.noise import Floats
from warherd._schema.enums import Presence, State
from warherd._schema.frame import BADGE, FRAME_SECTION, FRAME_SOLDIER, LIFT, LOOK, MOTION_METRE, RUNG, Frame
from warherd._schema.units import METRE, NEAR_METRE, TICKS_PER_SECOND, TURN

# Metres, seconds and radians. front: its foremost man. heat: how many fight about `hot`, the thick of its fighting.
# bodies: how plainly the dead can be seen about `fallen`, as their number over that of the living and a few more.
# lift: above the ground. climbing: how many are on ladders, most thickly about `ladder`.
# dying: how many have died since the preview before, most plainly about that spot; and how plainly.
_FIELDS = "x y spread heading pace alive striking shooting routing front_x front_y hot_x hot_y heat"
_FIELDS += " fallen_x fallen_y bodies lift front_lift hot_lift fallen_lift"
_FIELDS += " climbing ladder_x ladder_y ladder_lift dying dying_x dying_y plainness"
HERD_PREVIEW = np.dtype([(name, np.float32) for name in _FIELDS.split()])

_SAMPLE = np.dtype([*FRAME_SOLDIER.dtype.descr, ("lift", np.float32), ("climbing", np.int32)])
_MOST_SOLDIERS = 60_000  # looked at in a frame
_MOST_ROWS = 1_000_000  # kept over the film; beyond it, every other preview is dropped
_CELL = 4.0
_STILL_FALLING = 10  # ticks
_COMPASS = np.array([(np.cos(angle), np.sin(angle)) for angle in np.arange(16) * np.pi / 8])


@dataclass(frozen=True)
class Lookahead:
    seconds: Floats
    herds: NDArray[Any]  # [preview, herd] of HERD_PREVIEW
    everyone: Floats  # [preview, point, xy]: the outermost of the living
    steadfast: Floats  # the same, without those who run away or stand far out
    sections: NDArray[Any]  # [preview, section] of FRAME_SECTION

    def nearest(self, seconds: float) -> int:
        before = max(int(np.searchsorted(self.seconds, seconds)) - 1, 0)
        return before + int(np.abs(self.seconds[before : before + 2] - seconds).argmin())

    @cached_property
    def falls(self) -> Floats:
        """The second at which each section breaks, or infinity."""
        ticks = self.sections["broken_at"][-1]
        return np.where(ticks != 0, ticks / TICKS_PER_SECOND, np.inf)


def lookahead_through(
    footage: Footage, first: int, last: Callable[[], int | None], stride: int, report: Callable[[Frame], None]
) -> Lookahead:
    """From tick `first` to `last()`, which may become known only on the way."""
    taken = [_preview(footage.frame(first), _STILL_FALLING)]
    tick = first
    while (end := last()) is None or tick < end:
        step = stride if end is None else min(stride, end - tick)
        frame = footage.frame(tick := tick + step)
        taken.append(_preview(frame, step))
        report(frame)
        if len(taken) * (len(footage.scenery.herds) + len(footage.scenery.sections) // 4 + 32) > _MOST_ROWS:
            taken, stride = [*taken[:-1:2], taken[-1]], 2 * stride
    return Lookahead(*map(np.array, zip(*taken, strict=True)))


def lookahead_of(frame: Frame) -> Lookahead:
    return Lookahead(*(np.array([part]) for part in _preview(frame, _STILL_FALLING)))


def _preview(frame: Frame, ticks: int) -> tuple[float, NDArray[Any], Floats, Floats, NDArray[Any]]:
    sample = _sample_of(frame)
    on_field = LOOK.read(sample["look"], "presence") == Presence.ON_FIELD
    is_dead = LOOK.read(sample["look"], "state") == State.DEATH
    rows = sample[on_field & ~is_dead]
    herds = _herds(frame.herds, rows)
    living, steady = herds["alive"] > 0, LOOK.read(rows["look"], "routing") == 0
    centres = np.stack([herds["x"], herds["y"]], axis=1)
    everyone = _outermost(np.concatenate([_places(rows), centres[living]]), _places(sample))
    steadfast = _places(rows[steady])
    _note_fallen(herds, sample[is_dead], _places(rows))
    _note_dying(herds, just_dead(frame, ticks), _places(rows))
    sections = FRAME_SECTION.zeros(0) if frame.sections is None else frame.sections.copy()
    return frame.tick / TICKS_PER_SECOND, herds, everyone, _outermost(_bulk_of(steadfast), everyone), sections


def thinned(ids: NDArray[np.intp], most: int) -> NDArray[np.intp]:
    """At golden-ratio steps, so that those who are kept do not fall in line with the files of a block."""
    return ids if len(ids) <= most else ids[(np.arange(most) * 0.6180339887 % 1 * len(ids)).astype(np.intp)]


def _sample_of(frame: Frame) -> NDArray[Any]:
    """Rows of _SAMPLE."""
    assert isinstance(frame.soldiers, np.ndarray) and isinstance(frame.lifts, np.ndarray)
    is_unraised = LOOK.read(frame.soldiers["look"], "presence") == Presence.UNRAISED
    used = np.sort(thinned(np.flatnonzero(~is_unraised | is_unraised.all()), _MOST_SOLDIERS))
    sample = np.zeros(len(used), _SAMPLE)
    sample[list(FRAME_SOLDIER.fields)] = frame.soldiers[used]
    if len(frame.lifts):
        sample["lift"] = LIFT.read(frame.lifts["lift"][used], "height") / NEAR_METRE
        sample["climbing"] = RUNG.read(frame.lifts["rung"][used], "climbing")
    return sample


def _bulk_of(points: Floats) -> Floats:
    if len(points) < 50:
        return points
    apart = np.hypot(*(points - points.mean(axis=0)).T)
    return np.asarray(points[apart <= np.quantile(apart, 0.88)])


def _note_fallen(herds: NDArray[Any], dead: NDArray[Any], living: Floats) -> None:
    if len(dead):
        places = _places(dead)
        _note_best(herds, "fallen", dead, _crowding(places, places) / (8 + _crowding(places, living)), "bodies")


def just_dead(frame: Frame, ticks: int) -> NDArray[Any]:
    """The rows of all who died in the last ticks."""
    assert isinstance(frame.soldiers, np.ndarray)
    dead = frame.soldiers[LOOK.read(frame.soldiers["look"], "state") == State.DEATH]
    is_lying = (LOOK.read(dead["look"], "presence") == Presence.ON_FIELD) & (LOOK.read(dead["look"], "rising") == 0)
    return np.asarray(dead[is_lying & (BADGE.read(dead["badge"], "age") < ticks)])


def _note_dying(herds: NDArray[Any], dead: NDArray[Any], living: Floats) -> None:
    if len(dead):
        herd, places = BADGE.read(dead["badge"], "herd"), _places(dead)
        plainness = _crowding(places, places) ** 0.3 / (8 + _crowding(places, living))
        best = _best_of_each(herd, plainness)
        herds["plainness"][herd[best]] = plainness[best]
        herds["dying"] = np.bincount(herd, minlength=len(herds))
        herds["dying_x"][herd[best]], herds["dying_y"][herd[best]] = places[best].T


def _best_of_each(herd: NDArray[Any], scores: Floats) -> NDArray[np.intp]:
    return np.lexsort((scores, herd))[np.flatnonzero(np.diff(herd, append=-1))]


def _note_best(herds: NDArray[Any], spot: str, rows: NDArray[Any], scores: Floats, score: str | None = None) -> None:
    """For each herd, where its soldier with the highest score is."""
    herd = BADGE.read(rows["badge"], "herd")
    best = _best_of_each(herd, scores)
    herds[f"{spot}_x"][herd[best]], herds[f"{spot}_y"][herd[best]] = _places(rows[best]).T
    herds[f"{spot}_lift"][herd[best]] = rows["lift"][best]
    if score:
        herds[score][herd[best]] = scores[best]


def _places(rows: NDArray[Any]) -> Floats:
    return np.asarray(np.stack([rows["x"], rows["y"]], axis=1) / METRE)


def _outermost(points: Floats, otherwise: Floats) -> Floats:
    points = points if len(points) else otherwise
    return np.asarray(points[np.einsum("dc,pc->dp", _COMPASS, points).argmax(axis=1)])


def _herds(summaries: NDArray[Any], rows: NDArray[Any]) -> NDArray[Any]:
    herds = np.zeros(len(summaries), HERD_PREVIEW)
    for axis in "xy":
        herds[axis] = herds[f"front_{axis}"] = herds[f"hot_{axis}"] = summaries[axis] / METRE
    herds["alive"], herds["routing"] = summaries["alive"], summaries["routing"] != 0
    if not len(rows):
        return herds
    herd = BADGE.read(rows["badge"], "herd")
    seen = np.maximum(np.bincount(herd, minlength=len(herds)), 1)

    def mean(values: NDArray[Any]) -> Floats:
        return np.asarray(np.bincount(herd, values, len(herds)) / seen)

    x, y = _places(rows).T
    east, north = x - herds["x"][herd], y - herds["y"][herd]
    heading = LOOK.read(rows["look"], "heading") * (2 * np.pi / TURN)
    motion = np.ascontiguousarray(rows["motion"]).view("<i2").reshape(-1, 2) * (TICKS_PER_SECOND / MOTION_METRE)
    attacking, shooting = LOOK.read(rows["look"], "state") == State.ATTACK, LOOK.read(rows["look"], "shooting") != 0
    striking = attacking & ~shooting
    herds["spread"] = np.sqrt(mean(east**2 + north**2))
    herds["heading"] = np.arctan2(mean(np.sin(heading)), mean(np.cos(heading)))
    herds["pace"] = np.hypot(mean(motion[:, 0]), mean(motion[:, 1]))
    herds["striking"], herds["shooting"] = mean(striking) * herds["alive"], mean(shooting) * herds["alive"]
    herds["lift"] = herds["hot_lift"] = mean(rows["lift"])
    if len(climbers := rows[rows["climbing"] != 0]):
        herds["climbing"] = mean(rows["climbing"]) * herds["alive"]
        _note_best(herds, "ladder", climbers, _crowding(_places(climbers), _places(climbers)))
    cos, sin = np.cos(herds["heading"])[herd], np.sin(herds["heading"])[herd]
    _note_best(herds, "front", rows, east * cos + north * sin - 0.5 * np.abs(north * cos - east * sin))
    if striking.any():
        # Not under the banner at the herd's centre, which would fill a close picture.
        places, clear = _places(rows[striking]), np.interp(np.hypot(east, north)[striking], (4, 14, 100), (0.7, 1, 0.8))
        _note_best(herds, "hot", rows[striking], _crowding(places, places) * clear, "heat")
    return herds


def _crowding(points: Floats, crowd: Floats) -> Floats:
    """For each point, how many of the crowd are in its cell and the eight round it."""
    if not len(crowd):
        return np.zeros(len(points))
    row = 1 << 20
    own, theirs = (np.floor(places / _CELL).astype(np.int64) @ np.array([1, row]) for places in (points, crowd))
    cells, counts = np.unique(theirs, return_counts=True)
    around = own[:, None] + (np.arange(-1, 2) + row * np.arange(-1, 2)[:, None]).ravel()
    found = np.searchsorted(cells, around).clip(max=len(cells) - 1)
    return np.asarray((counts[found] * (cells[found] == around)).sum(axis=1), np.float64)
