"""Who the film is about, if anyone: a side of very few against many, or a few who cut down one man after another."""

from collections import Counter

import numpy as np

from warherd._film.cinema.crowd import builds_of
from warherd._film.lookahead import just_dead
from warherd._schema.enums import State
from warherd._schema.frame import BADGE, LOOK, Frame
from warherd._schema.scenery import Scenery
from warherd._schema.units import METRE, TICKS_PER_SECOND

_FEW = 6
_ODDS = 5
_MOST_WATCHED = 32  # herds
_LEAST_SLAIN, _SLAIN_IN_A_SECOND = 4, 0.4


class Heroes:
    def __init__(self, scenery: Scenery) -> None:
        self._teams, self._heights = scenery.herd_teams, builds_of(scenery)[:, 0]
        herds = [(number, herd, self._teams[number]) for number, herd in enumerate(scenery.herds) if not herd.risen]
        of_side, of_kind, of_team = Counter[int](), Counter[tuple[int, int]](), Counter[int]()
        for _, herd, team in herds:
            of_side[herd.side] += herd.count
            of_kind[team, herd.kind] += herd.count
            of_team[team] += herd.count
        self._outnumbered = [
            number
            for number, herd, team in herds
            if of_side[herd.side] <= min(_FEW, (of_team.total() - of_team[team]) / _ODDS)
        ]
        rare = [number for number, herd, team in herds if of_kind[team, herd.kind] <= _FEW]
        starts = np.cumsum([0, *(herd.count for herd in scenery.herds)])
        self._rows = {number: slice(*starts[number : number + 2]) for number in rare[:_MOST_WATCHED]}
        self._slain, self._fought = np.zeros((2, len(scenery.herds)))
        self._tick: int | None = None

    def watch(self, frame: Frame) -> None:
        """Frames come in their order. Whoever dies within a striking man's reach is counted as his."""
        ticks, self._tick = 0 if self._tick is None else frame.tick - self._tick, frame.tick
        if self._outnumbered or not self._rows:
            return
        assert isinstance(frame.soldiers, np.ndarray)
        dead = just_dead(frame, ticks)
        for herd, rows in self._rows.items():
            men = frame.soldiers[rows]
            men = men[(LOOK.read(men["look"], "state") == State.ATTACK) & (LOOK.read(men["look"], "shooting") == 0)]
            foes = dead[self._teams[BADGE.read(dead["badge"], "herd")] != self._teams[herd]]
            apart = np.hypot(*(foes[axis][:, None] / METRE - men[axis] / METRE for axis in "xy"))
            self._slain[herd] += (apart < 1.3 * self._heights[herd]).any(axis=1).sum()
            self._fought[herd] += len(men) * ticks / TICKS_PER_SECOND

    def herds(self) -> list[int]:
        strong = np.flatnonzero(self._slain >= np.maximum(_LEAST_SLAIN, _SLAIN_IN_A_SECOND * self._fought))
        return self._outnumbered or sorted(strong.tolist(), key=lambda herd: -self._slain[herd])
