"""Single sounds: one blow, one step, one shot. Each throw of the dice gives another."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from warherd._sound.signals import Dice, Wave, burst, mixed, ring, thump


def _steel(dice: Dice) -> Wave:
    """Many close modes, damped by the hand. A few long ones would be a bell."""
    low = dice.uniform(900, 1700)
    return mixed(
        (0, 1.3, ring(dice, 30, low, 10_000, dice.uniform(0.04, 0.11))),
        (0, 0.8, burst(dice, 1500, 11_000, 0.004)),
        (0.003, dice.uniform(0.08, 0.3), burst(dice, 3500, 9000, dice.uniform(0.015, 0.05), 0.004)),  # the scrape
        (0, 0.5, burst(dice, 130, 700, 0.014)),
    )


def _shield(dice: Dice) -> Wave:
    low = dice.uniform(140, 240)
    return mixed(
        (0, 1.4, ring(dice, 14, low, 9 * low, dice.uniform(0.02, 0.035))),
        (0, 0.8, burst(dice, 500, 4500, 0.006)),
        (dice.uniform(0.002, 0.012), 0.3, ring(dice, 16, 2200, 8000, 0.03)),  # its rim
    )


def _clash(dice: Dice) -> Wave:
    return _steel(dice) if dice.random() < 0.6 else _shield(dice)


def _thud(dice: Dice) -> Wave:
    return mixed(
        (0, 0.8, thump(dice.uniform(75, 115), 0.022)),
        (0, 0.7, burst(dice, 120, 900, 0.022, 0.001)),
        (0, 0.25, burst(dice, 900, 3500, 0.009)),
    )


def _fall(dice: Dice) -> Wave:
    """The knees, the trunk, and what he carried."""
    trunk = dice.uniform(0.08, 0.16)
    return mixed(
        (0, 0.4, burst(dice, 70, 500, 0.025, 0.003)),
        (trunk, 1, burst(dice, 55, 380, 0.045, 0.004)),
        (trunk, 0.1, burst(dice, 1500, 6000, 0.05, 0.01)),
    )


def _slam(dice: Dice) -> Wave:
    """A heavy body against a man, or a ram against a gate."""
    return mixed(
        (0, 1, thump(dice.uniform(48, 66), 0.07)),
        (0, 0.7, burst(dice, 60, 450, 0.07, 0.002)),
        (0, 0.8, ring(dice, 14, dice.uniform(100, 150), 1400, 0.05)),
        (0, 0.3, burst(dice, 700, 4000, 0.014)),
    )


def _step(dice: Dice) -> Wave:
    return mixed(
        (0, 1, burst(dice, 70, dice.uniform(260, 420), 0.018, 0.002)),
        (dice.uniform(0.01, 0.04), 0.16, burst(dice, 700, 3500, 0.022, 0.008)),
        (dice.uniform(0.02, 0.06), 0.05, burst(dice, 4000, 9000, 0.02, 0.004)),  # his gear
    )


def _gallop(dice: Dice) -> Wave:
    """The three beats of one stride, on turf."""
    parts = []
    for start, gain in zip((0, dice.uniform(0.07, 0.1), dice.uniform(0.16, 0.2)), (0.6, 0.75, 1), strict=True):
        parts += [
            (start, 0.7 * gain, thump(dice.uniform(62, 95), 0.02)),
            (start, 0.7 * gain, burst(dice, 90, 650, 0.016, 0.001)),
            (start, 0.1 * gain, burst(dice, 800, 3000, 0.012)),
        ]
    return mixed(*parts)


def _stomp(dice: Dice) -> Wave:
    return mixed((0, 1, thump(dice.uniform(42, 54), 0.07)), (0, 0.6, burst(dice, 45, 260, 0.07, 0.005)))


def _bow(dice: Dice) -> Wave:
    """A war bow thrums and does not sing."""
    low = dice.uniform(110, 170)
    return mixed(
        (0, 1, ring(dice, 7, low, 6 * low, 0.025)),
        (0, 0.4, burst(dice, 800, 4000, 0.004)),
        (0.005, 0.3, burst(dice, 1800, dice.uniform(3000, 5000), 0.06, 0.04)),
    )


def _arrow(dice: Dice) -> Wave:
    return mixed(
        (0, 1, ring(dice, 8, dice.uniform(280, 480), 2200, 0.012)),
        (0, 0.5, burst(dice, 1200, 6000, 0.004)),
        (0, 0.4, burst(dice, 120, 600, 0.014)),
    )


def _gun(dice: Dice) -> Wave:
    return mixed(
        (0, 1, burst(dice, 500, 9000, 0.005, 0.0001)),
        (0, 0.9, burst(dice, 90, dice.uniform(900, 1600), 0.03)),
        (0, 0.8, thump(dice.uniform(65, 90), 0.035)),
        (0.02, 0.14, burst(dice, 70, 900, 0.18, 0.03)),
    )


def _engine(dice: Dice) -> Wave:
    """Its arm against the beam, and the air behind the stone."""
    return mixed(
        (0, 1.2, ring(dice, 16, dice.uniform(65, 90), 1100, 0.07)),
        (0, 0.4, burst(dice, 400, 3000, 0.01)),
        (0.03, 0.3, burst(dice, 250, 900, 0.13, 0.1)),
    )


def _stones(dice: Dice, count: int, seconds: float, gain: float) -> list[tuple[float, float, Wave]]:
    """They thin out as they come to rest."""
    starts, pitches = seconds * dice.beta(1.3, 3, count), 120 * 14 ** dice.random(count)
    return [
        (start, gain * dice.lognormal(0, 0.5) * (1 - start / seconds) * (120 / pitch) ** 0.4, stone)
        for start, pitch in zip(starts, pitches, strict=True)
        for stone in [burst(dice, pitch, 3 * pitch, 0.25 / pitch**0.5, 0.002)]
    ]


def _blast(dice: Dice) -> Wave:
    return mixed(
        (0, 1.2, thump(dice.uniform(38, 52), 0.12)),
        (0, 0.6, burst(dice, 300, 5000, 0.018)),
        (0, 0.8, burst(dice, 45, 500, 0.13, 0.002)),
        (0.03, 0.3, burst(dice, 30, 160, 0.33, 0.05)),
        *_stones(dice, 16, 1.3, 0.2),
    )


def _collapse(dice: Dice) -> Wave:
    return mixed(
        (0, 0.7, _blast(dice)),
        (0.05, 1.2, burst(dice, 30, 200, 0.6, 0.5)),
        (0.2, 0.12, burst(dice, 500, 3500, 0.55, 0.6)),
        *((start, 0.5, _slam(dice)) for start in dice.uniform(0.4, 1.5, 4)),
        *_stones(dice, 90, 3.4, 0.6),
    )


@dataclass(frozen=True)
class Grain:
    make: Callable[[Dice], Wave]
    peak: float  # beside the ear, where 1 is the loudest that a file can hold
    variants: int
    most: float  # heard singly in a second
    massed: int = 0  # in each second of the loop that stands for the rest. 0: the rest are not heard
    beat: float = 0  # a second, of that loop

    def wave(self, dice: Dice) -> Wave:
        wave = self.make(dice)
        return wave * np.float32(self.peak / np.abs(wave).max())


GRAINS = {
    "clash": Grain(_clash, 0.8, 40, 30, 110),
    "thud": Grain(_thud, 0.4, 8, 16, 60),
    "fall": Grain(_fall, 0.3, 6, 8),
    "slam": Grain(_slam, 0.7, 10, 10),
    "step": Grain(_step, 0.055, 12, 14, 130, beat=2.4),
    "gallop": Grain(_gallop, 0.32, 8, 12, 45),
    "stomp": Grain(_stomp, 0.5, 4, 6),
    "bow": Grain(_bow, 0.25, 8, 24, 90),
    "arrow": Grain(_arrow, 0.3, 8, 30, 90),
    "gun": Grain(_gun, 2.0, 8, 30, 50),
    "engine": Grain(_engine, 1.0, 4, 6),
    "blast": Grain(_blast, 3.0, 5, 8),
    "collapse": Grain(_collapse, 4.0, 2, 3),
}
