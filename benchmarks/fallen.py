"""The scene `mixed` with nine in ten lying dead, scattered among the living."""

import numpy as np

from warherd._lab.bench.timing import TimedBattle
from warherd._rules.layouts import LOOK
from warherd._schema.enums import State
from warherd._state.records import put


class Fallen(TimedBattle):
    def __init__(self, soldiers, device):
        super().__init__("mixed", soldiers, device)
        state = self._start.state
        # The same men of both herds, so that each who is left still has an enemy beside him.
        dies = np.random.default_rng(1).permutation(soldiers // 2) >= soldiers // 20
        dead = np.tile(dies, 2)
        state.bodies["look"][dead] = put(state.bodies["look"][dead], LOOK, state=int(State.DEATH))
        state.bodies["health"][dead] = 0
        state.tallies["alive"] -= dies.sum()
        state.tallies["dead"] += dies.sum()
        state.kills[[0, 1], [1, 0]] += dies.sum()
        state.herds["morale"] = 0  # or such losses would rout the rest
        self.soldiers = int((~dead).sum())
