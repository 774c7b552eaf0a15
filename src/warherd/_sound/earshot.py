"""Which soldiers are listened to: all of a small army, and a fixed number of a large one."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._render.camera import Camera
from warherd._render.gathering import Gatherer
from warherd._scenario.formations import scramble
from warherd._schema.enums import Presence, State
from warherd._schema.frame import FRAME_SOLDIER, LOOK, Frame
from warherd._schema.scenery import Scenery
from warherd._schema.units import METRE

Ids = NDArray[np.int64]
Rows = NDArray[Any]

WHOLE_ARMY = 16_384  # up to so many, everybody is heard
_SPREAD = 3072  # evenly through the army, and as many again evenly through its herds
_SWEPT = 16_384  # looked at in each frame, in turn
_NEARBY = 3072  # for each of the camera's eye and its target
_WATCHED = 2048
MOST_ROWS = 2 * _SPREAD + 2 * 4096 + _SWEPT  # a herd's share is rounded up, and there may be 4,096
_KNOWN_WITHIN = 25  # metres from the eye, where a man stands for himself alone
_FIGHTERS_NEARNESS = 30  # a man at blows is worth watching from so many times as far


class Earshot:
    """Three samples. One is spread through the army, and stands for it. Ids run along ranks, so those between two of
    that sample stand between them too: the runs that pass nearest the camera are the second. The third is the nearest
    and the busiest whom anything has turned up, with a sweep of all the rows for those who have left their ranks.
    """

    def __init__(self, scenery: Scenery, gatherer: Gatherer) -> None:
        counts = np.array([herd.count for herd in scenery.herds], np.int64)
        self._gatherer, self._count = gatherer, int(counts.sum())
        shares = np.maximum(-(-counts * _SPREAD // self._count), _SPREAD // len(counts))
        shares = counts if self._count <= WHOLE_ARMY else np.minimum(counts, shares)
        herd = np.repeat(np.arange(len(counts)), shares)
        nth, first = np.arange(len(herd)) - (shares.cumsum() - shares)[herd], (counts.cumsum() - counts)[herd]
        starts, ends = (first + n * counts[herd] // shares[herd] for n in (nth, nth + 1))
        self._weights = ends - starts
        # An even stride could pick the same file from every rank.
        self._spread: Ids = starts + scramble(starts).astype(np.int64) % self._weights
        self._watched: Ids = self._spread[:0]
        self._swept = 0

    def take(self, frame: Frame, camera: Camera) -> tuple[Ids, Rows, NDArray[np.float64]]:
        """Ascending ids, their rows, and how many men each stands for."""
        if self._count <= WHOLE_ARMY:
            return self._spread, self._rows(frame, self._spread), np.ones(self._count)
        sweep = (self._swept + np.arange(_SWEPT)) % self._count
        self._swept = (self._swept + _SWEPT) % self._count
        spread, swept = np.split(self._rows(frame, np.concatenate([self._spread, sweep])), [len(self._spread)])
        nearby = (self._runs_by(spread, point) for point in (camera.eye, camera.target))
        ids = np.sort(np.concatenate([self._spread, self._watched, _worthiest(sweep, swept, camera), *nearby]))
        ids = ids[np.diff(ids, prepend=-1) != 0]
        rows = self._rows(frame, ids)
        self._watched = _worthiest(ids, rows, camera)
        weights = np.ones(len(ids))
        is_far = _squared_distances(spread, camera) > _KNOWN_WITHIN**2
        weights[np.searchsorted(ids, self._spread[is_far])] = self._weights[is_far]
        return ids, rows, weights

    def _rows(self, frame: Frame, ids: Ids) -> Rows:
        return self._gatherer.take(frame.soldiers, FRAME_SOLDIER, ids)

    def _runs_by(self, spread: Rows, point: tuple[float, float, float]) -> Ids:
        x, y = spread["x"] / METRE - point[0], spread["y"] / METRE - point[1]
        dx, dy = np.diff(x), np.diff(y)
        along = (-(x[:-1] * dx + y[:-1] * dy) / (dx * dx + dy * dy + 1e-9)).clip(0, 1)
        distances = np.square(x[:-1] + along * dx) + np.square(y[:-1] + along * dy)
        lengths = np.diff(self._spread) - 1
        distances[(lengths == 0) | (LOOK.read(spread["look"][:-1], "presence") != Presence.ON_FIELD)] = np.inf
        nearest = np.argpartition(distances, 512)[:512]
        nearest = nearest[np.argsort(distances[nearest], kind="stable")]
        nearest = nearest[: np.searchsorted(lengths[nearest].cumsum(), _NEARBY) + 1]
        taken = lengths[nearest]
        firsts = np.repeat(self._spread[nearest] + 1 - (taken.cumsum() - taken), taken)
        return np.asarray(firsts + np.arange(len(firsts)))[:_NEARBY]


def _squared_distances(rows: Rows, camera: Camera) -> NDArray[np.float64]:
    return np.asarray(np.square(rows["x"] / METRE - camera.eye[0]) + np.square(rows["y"] / METRE - camera.eye[1]))


def _worthiest(ids: Ids, rows: Rows, camera: Camera) -> Ids:
    state, distances = LOOK.read(rows["look"], "state"), _squared_distances(rows, camera)
    distances[(state == State.ATTACK) | (state == State.PAIN)] /= _FIGHTERS_NEARNESS**2
    distances[(state == State.DEATH) | (LOOK.read(rows["look"], "presence") != Presence.ON_FIELD)] = np.inf
    return ids if len(ids) <= _WATCHED else ids[np.argpartition(distances, _WATCHED)[:_WATCHED]]
