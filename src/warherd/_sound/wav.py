"""A kind's own sounds."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from warherd._schema import limits
from warherd._schema.errors import InputError
from warherd._schema.scenery import SceneryKind
from warherd._sound.signals import RATE, Wave, faded, resampled
from warherd._support.files import read_input


def read_wav(path: Path) -> Wave:
    """In mono, at our rate, and with no click at either end."""
    import miniaudio

    content = read_input(path, "WAV file", limits.MAX_SOUND_BYTES)
    try:
        sound = miniaudio.wav_read_f32(content)
    except miniaudio.DecodeError:
        raise InputError(f"{path}: is not a WAV file with any sound in it; save it as PCM or float WAV") from None
    seconds = sound.num_frames / sound.sample_rate
    if seconds > limits.MAX_SOUND_SECONDS:
        raise InputError(f"{path}: lasts {seconds:,.4g} s, and a sound may last at most {limits.MAX_SOUND_SECONDS} s")
    if seconds < 0.002:
        raise InputError(f"{path}: lasts under 2 ms, and may be cut short or damaged")
    samples = np.asarray(sound.samples, np.float32).reshape(-1, sound.nchannels)
    if not np.isfinite(samples).all():
        raise InputError(f"{path}: is damaged: some of its samples are not numbers")
    # Floats may be of any size.
    mono = (samples / max(1.0, np.abs(samples).max())).mean(axis=1)
    return faded(resampled(mono - mono.mean(), round(seconds * RATE)), 0.0005, 0.005)


def read_sounds(kinds: Iterable[SceneryKind]) -> dict[Path, Wave]:
    waves: dict[Path, Wave] = {}
    samples = 0
    for kind in kinds:
        for event, file in ((event, file) for event, files in kind.sounds.items() for file in files):
            if file in waves:
                continue
            try:
                waves[file] = read_wav(file)
            except InputError as error:
                raise InputError(f"kind {kind.name!r}, sounds.{event}: {error}") from None
            if (samples := samples + len(waves[file])) > limits.MAX_SOUNDS_SECONDS * RATE:
                raise InputError(f"the kinds' sounds may last at most {limits.MAX_SOUNDS_SECONDS} s in all")
    return waves
