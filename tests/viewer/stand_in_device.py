"""In place of the machine's audio device, which no test may depend on or be heard through."""

import miniaudio
import numpy as np


class StandInDevice:
    """It asks for sound only when a test does."""

    def __init__(self, sample_format, channels, rate, period, **_):
        assert (sample_format, channels) == (miniaudio.SampleFormat.FLOAT32, 2)
        self._samples, self._stream = rate * period // 1000, None

    def start(self, stream):
        self._stream = stream

    def close(self):
        self._stream = None

    def take(self):
        return np.frombuffer(self._stream.send(self._samples), np.float32).reshape(self._samples, 2)


def no_device(*_, **__):
    raise miniaudio.MiniaudioError("failed to init device")
