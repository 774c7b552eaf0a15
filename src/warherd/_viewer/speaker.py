"""The window's sound, through the desktop's audio device."""

import logging
import os
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from warherd._gpu.device import Gpu
from warherd._render.camera import Camera
from warherd._render.ground import Ground
from warherd._schema.frame import Frame
from warherd._schema.scenery import Scenery
from warherd._sound.mixer import Mixer
from warherd._sound.signals import RATE
from warherd._sound.soundscape import Soundscape

_PERIOD = 0.04  # seconds that the device asks for at once: Python's other threads may keep it waiting
NO_DEVICE = "There is no audio device, so the window is silent"


@contextmanager
def _without_complaints() -> Iterator[None]:
    """ALSA writes some thirty lines to the terminal about each card that it cannot find."""
    terminal = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(terminal, 2)
        os.close(terminal)


def open_device() -> Any:
    """None if the machine has none."""
    import miniaudio

    # Its last resort is a device that plays nothing.
    backends = [each for each in miniaudio.Backend if each.name not in ("NULL", "CUSTOM")]
    try:
        with _without_complaints() if sys.platform == "linux" else nullcontext():
            return miniaudio.PlaybackDevice(
                miniaudio.SampleFormat.FLOAT32, 2, RATE, round(1000 * _PERIOD), backends=backends, app_name="warherd"
            )
    except miniaudio.MiniaudioError:
        return None


class Speaker:
    """The battle's thread hands it frames, the window's thread the camera, and the device's thread takes the sound."""

    def __init__(self, is_on: bool) -> None:
        self.is_on = is_on
        self._aim: tuple[Camera, Callable[[], bool]] | None = None
        self._mixer = Mixer()
        self._device: Any = None
        self._was_opened = False

    def close(self) -> None:
        if self._device:
            self._device.close()
        self._device = None

    def open(self) -> bool:
        """Whether there is a device. It is looked for once, and may take a while to answer."""
        if not self._was_opened:
            import miniaudio

            self._was_opened, self._device = True, open_device()
            try:
                if self._device:
                    next(stream := self._stream())
                    self._device.start(stream)
            except miniaudio.MiniaudioError:
                self.close()
            if not self._device:
                logging.getLogger("warherd").warning(f"{NO_DEVICE}.")
        self.is_on = self.is_on and self._device is not None
        return self._device is not None

    def aim(self, camera: Camera, is_playing: Callable[[], bool]) -> None:
        """It asks for itself whether the battle plays, since the window's thread may be busy when that stops."""
        self._aim = camera, is_playing

    @property
    def camera(self) -> Camera | None:
        """None while there is nothing to be heard."""
        return aim[0] if (aim := self._aim) and self.is_on and aim[1]() else None

    def _stream(self) -> Generator[bytes, int, None]:
        samples = yield b""
        while True:
            if self.camera is None:
                self._mixer.hush()
            samples = yield self._mixer.take(samples).tobytes()

    def hearing(self, scenery: Scenery, ground: Ground, gpu: Gpu) -> "Hearing":
        return Hearing(self, lambda: Soundscape(scenery, ground, gpu, self._mixer))


class Hearing:
    """Of one battle. It costs nothing while the window is muted."""

    def __init__(self, speaker: Speaker, make: Callable[[], Soundscape]) -> None:
        self._speaker, self._make = speaker, make
        self._soundscape: Soundscape | None = None
        if speaker.is_on:
            self.prepare()

    def prepare(self) -> None:
        if self._soundscape is None:
            soundscape = self._make()
            soundscape.prepare()
            self._soundscape = soundscape

    def close(self) -> None:
        if self._soundscape:
            self._soundscape.close()

    def hear(self, frame: Frame, speed: float | None, glide: float) -> None:
        """The `speed` is None for a frame that a step or a seek has led to."""
        camera = self._speaker.camera
        if self._soundscape and camera and speed:
            self._soundscape.hear(frame, camera, speed, max(glide - _PERIOD, 0))
        elif self._soundscape:
            self._soundscape.forget()
