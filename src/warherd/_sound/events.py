"""What there is to hear in a frame, found from what any recording holds."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._gpu.device import Gpu
from warherd._render.camera import Camera
from warherd._render.gathering import Gatherer, row_count
from warherd._render.ground import Ground
from warherd._render.noise import Floats
from warherd._schema import frame as schema
from warherd._schema.enums import Presence, State
from warherd._schema.frame import BADGE, BEAT, FLIGHT, FLOWN, FRAME_ARROW, FRAME_SOLDIER, LOOK, Frame
from warherd._schema.scenery import Scenery
from warherd._schema.units import METRE, NEAR_METRE, TICKS_PER_SECOND
from warherd._sound.earshot import MOST_ROWS, Earshot, Ids, Rows
from warherd._sound.voicing import shot_of, voicing_of

Label = str | tuple[int, str]  # a built-in sound; or a kind, and the event for which it has its own
Mask = NDArray[np.bool_]

_ARROWS = 65_536  # rows that are read of a frame
_WHOLE_SWING = 65_536
_STORED_SWING = 2048  # more than a recording's error
_FALLING = 0.45  # seconds of battle from a death to the ground
_ONLOOKER, _WINNER = 0.12, 1.0  # of a fighter's shout: for one who waits behind him, and for one who has won
_FEWEST_VOICES, _FULL_VOICE = 12, 80  # men, from whom there is no roar, and a whole one
_SHOUTING, _CHEERING = 3 * TICKS_PER_SECOND, 6 * TICKS_PER_SECOND  # after the last blow
_LASTING_CHEER = 0.5  # of the first, for as long as they are seen to cheer
_USUAL_BLAST = 3  # metres of radius


@dataclass(frozen=True)
class Events:
    label: Label
    places: Floats  # (n, 3)
    weights: Floats  # how many each stands for
    lasting: bool = False  # it is the name of a loop, and these are those who keep it up
    after: float = 0  # seconds of battle


class Listener:
    def __init__(self, scenery: Scenery, ground: Ground, gpu: Gpu) -> None:
        self._ground, self._gatherer = ground, Gatherer(gpu, max(MOST_ROWS, _ARROWS))
        self._earshot = Earshot(scenery, self._gatherer)
        self._hearts = np.array([section.heart for section in scenery.sections]).reshape(-1, 2)
        self._kind_of = np.array([herd.kind for herd in scenery.herds])
        self._scenery = scenery
        kinds, voicings = scenery.kinds, list(map(voicing_of, scenery.kinds))
        self._strides = np.array([round(each.stride * schema.ODOMETER_METRE) for each in voicings])
        intervals = np.array([(kind.attack_interval, kind.shot_interval or kind.attack_interval) for kind in kinds])
        self._swing_rates = _WHOLE_SWING / TICKS_PER_SECOND / intervals
        usual: dict[str, list[str | None]] = {
            "blow": [each.blow for each in voicings],
            "shot": [shot_of(kind) if kind.shot_interval else None for kind in kinds],
            "step": [each.step for each in voicings],
            "death": ["fall"] * len(kinds),
            "cry": [each.cry for each in voicings],
        }
        self.labels: list[Label | None] = []
        self._label_of: dict[str, NDArray[np.intp]] = {}
        for event, names in usual.items():
            labels = [(n, event) if event in kinds[n].sounds else name for n, name in enumerate(names)]
            self.labels += [label for label in dict.fromkeys(labels) if label not in self.labels]
            numbers = {label: number for number, label in enumerate(self.labels)}
            self._label_of[event] = np.array([numbers[label] for label in labels], np.intp)
        self._turn = 0
        self.forget()

    def close(self) -> None:
        self._gatherer.close()

    def forget(self) -> None:
        """The next frame does not follow from the last."""
        self._ids: Ids = np.full(1, -1)
        self._rows: Rows = FRAME_SOLDIER.zeros(1)
        self._last_blow = -_CHEERING - 1

    def events(self, frame: Frame, camera: Camera, ticks: int) -> list[Events]:
        """Of the `ticks` since the last frame."""
        found = [*self._of_soldiers(frame, camera, ticks), *self._of_arrows(frame, ticks)]
        if frame.sections is not None:
            broken_at = frame.sections["broken_at"]
            hearts = self._hearts[(broken_at > max(frame.tick - ticks, 0)) & (broken_at <= frame.tick)]
            found.append(Events("collapse", self._placed(hearts[:, 0], hearts[:, 1]), np.ones(len(hearts))))
        return [each for each in found if len(each.weights)]

    def _placed(self, x: Floats, y: Floats) -> Floats:
        on_hills = len(x) and not self._ground.flat
        return np.stack([x, y, 1 + (self._ground.height(x, y) if on_hills else np.zeros(len(x)))], axis=1)

    def _of_soldiers(self, frame: Frame, camera: Camera, ticks: int) -> Iterator[Events]:
        ids, rows, weights = self._earshot.take(frame, camera)
        if ids is self._ids:
            before, is_known = self._rows, np.ones(len(ids), np.bool_)
        else:
            at = np.searchsorted(self._ids, ids).clip(max=len(self._ids) - 1)
            before, is_known = self._rows.take(at), self._ids[at] == ids
        self._ids, self._rows = ids, rows
        look, herd = np.ascontiguousarray(rows["look"]), BADGE.read(rows["badge"], "herd")
        state, kind = LOOK.read(look, "state"), self._kind_of[herd]
        is_there = (LOOK.read(look, "presence") == Presence.ON_FIELD) & (LOOK.read(look, "rising") == 0)
        is_up, is_new = is_there & (state != State.DEATH), is_there & (BADGE.read(rows["badge"], "age") < ticks)
        shoots = LOOK.read(look, "shooting") != 0

        def of(label: Label, chosen: NDArray[Any], shares: Floats = weights, **options: Any) -> Events:
            places = self._placed(rows["x"][chosen] / METRE, rows["y"][chosen] / METRE)
            return Events(label, places, shares[chosen], **options)

        def by_kind(event: str, who: Mask, shares: Floats = weights, **options: Any) -> Iterator[Events]:
            chosen = np.flatnonzero(who)
            numbers = self._label_of[event][kind[chosen]]
            for number in np.flatnonzero(np.bincount(numbers)):
                if label := self.labels[number]:
                    yield of(label, chosen[numbers == number], shares, after=_FALLING * (label == "fall"), **options)

        is_busy = is_up & _is_busy(look)
        swings = is_busy & is_known & _is_busy(before["look"]) & (LOOK.read(before["look"], "shooting") == shoots)
        swings[swings] = self._have_struck(before[swings], rows[swings], kind[swings], ticks)
        is_hit = is_new & ((state == State.PAIN) | (state == State.DEATH)) & (frame.tick > 0)
        is_thrown = is_known & is_there & _is_thrown(look) & ~_is_thrown(before["look"])
        # Those who set off together must not all tread at once.
        strides, lead = self._strides[kind], ids * 97
        steps = np.not_equal(*((BEAT.read(each["beat"], "odometer") + lead) // strides for each in (rows, before)))
        yield from by_kind("blow", swings & ~shoots)
        yield from by_kind("shot", swings & shoots)
        yield from by_kind("step", steps & is_known & is_up & (rows["motion"] != 0))
        yield from by_kind("death", is_hit & (state == State.DEATH))
        yield of("thud", is_hit)
        yield of("slam", is_thrown)

        # With no frame before, whoever is at blows is taken to have struck already.
        is_under_way = not is_known.any() and frame.tick >= TICKS_PER_SECOND and (is_busy & ~shoots).any()
        if is_under_way or (swings & ~shoots).any():
            self._last_blow = frame.tick
        if (shouts := self._shouts(frame, has_losses=bool((is_there & ~is_up).any()))) is not None:
            voices = weights * np.where(is_busy & ~shoots, 1, is_up * shouts[herd])
            if (share := min((voices.sum() - _FEWEST_VOICES) / _FULL_VOICE, 1)) > 0:
                yield from by_kind("cry", voices > 0, voices * share, lasting=True)

    def _shouts(self, frame: Frame, *, has_losses: bool) -> Floats | None:
        """How loud each herd's men are, when not at blows themselves. Nobody shouts before the first."""
        herds, lull = frame.herds, frame.tick - self._last_blow
        stands = (herds["alive"] > 0) & (herds["routing"] == 0)
        if (has_losses or lull <= _CHEERING) and self._scenery.last_team_standing(herds) is not None:
            return np.asarray(_WINNER * stands * max(1 - lull / _CHEERING, _LASTING_CHEER))
        return _ONLOOKER * ((herds["fighting"] > 0) | ~stands) if lull <= _SHOUTING else None

    def _have_struck(self, before: Rows, now: Rows, kind: NDArray[Any], ticks: int) -> Mask:
        """His swing has begun again. Effects may have hurried it, and in a time lapse it is bound to have."""
        gain = ticks * self._swing_rates[kind, LOOK.read(now["look"], "shooting")]
        old, new = BEAT.read(before["beat"], "swing"), BEAT.read(now["beat"], "swing")
        return np.asarray(((new < old - _STORED_SWING) & (new < 4 * gain + _STORED_SWING)) | (gain >= _WHOLE_SWING))

    def _of_arrows(self, frame: Frame, ticks: int) -> Iterator[Events]:
        if not (count := row_count(frame.arrows)):
            return
        stride, self._turn = -(-count // _ARROWS), self._turn + 1
        rows = self._gatherer.take(frame.arrows, FRAME_ARROW, np.arange(self._turn % stride, count, stride))
        rows = rows[rows["flight"] != 0]
        # Each row's turn comes once in `stride` frames, so a blast may be heard late but is heard once.
        blasts = rows[(rows["flight"] < 0) & (rows["flown"] < ticks * stride)]
        sizes = FLIGHT.read(-blasts["flight"], "ticks") / NEAR_METRE / _USUAL_BLAST
        centres = self._placed(blasts["to_x"] / METRE, blasts["to_y"] / METRE)
        is_blow = FLIGHT.read(-blasts["flight"], "blow") != 0
        yield Events("blast", centres[~is_blow], sizes[~is_blow].clip(0.1, 3))
        yield Events("slam", centres[is_blow], np.ones(is_blow.sum()))

        flight, flown = FLIGHT.read(rows["flight"], "ticks"), FLOWN.read(rows["flown"], "ticks")
        is_shot = (rows["flight"] > 0) & (FLIGHT.read(rows["flight"], "trace") == 0) & (flown < flight)
        is_shot &= FLIGHT.read(rows["flight"], "projectile") != schema.PROJECTILES.index("bullet")
        rows, flight, flown = rows[is_shot], flight[is_shot], flown[is_shot]
        along = flown / flight
        x, y = ((rows[f"from_{axis}"] * (1 - along) + rows[f"to_{axis}"] * along) / METRE for axis in "xy")
        places, weights, lands = self._placed(x, y), np.full(len(rows), float(stride)), flight - flown <= ticks
        yield Events("flight", places, weights, lasting=True)
        yield Events("arrow", places[lands], weights[lands], after=1 / TICKS_PER_SECOND)


def _is_thrown(look: NDArray[Any]) -> Mask:
    return LOOK.read(look, "impact") >= schema.SOFTEST_THROW


def _is_busy(look: NDArray[Any]) -> Mask:
    """Pain shows over a blow. The swing of one who is thrown tells of his flight instead."""
    state = LOOK.read(look, "state")
    return np.asarray(((state == State.ATTACK) | (state == State.PAIN)) & ~_is_thrown(look))
