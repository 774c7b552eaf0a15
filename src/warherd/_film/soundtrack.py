"""The sound that goes with each frame of a film."""

from warherd._film.clock import SLOWEST, tick_showing
from warherd._film.plan import Plan
from warherd._gpu.device import Gpu
from warherd._render.camera import Camera
from warherd._render.ground import Ground
from warherd._schema.frame import Frame
from warherd._schema.scenery import Scenery
from warherd._schema.units import TICKS_PER_SECOND
from warherd._sound.mixer import Mixer
from warherd._sound.signals import RATE, Wave
from warherd._sound.soundscape import Soundscape


class Soundtrack:
    def __init__(self, scenery: Scenery, ground: Ground, gpu: Gpu, fps: float) -> None:
        self._mixer, self._fps = Mixer(), fps
        self._soundscape = Soundscape(scenery, ground, gpu, self._mixer)

    def close(self) -> None:
        self._soundscape.close()

    def under(self, plan: Plan, number: int, frame: Frame, camera: Camera) -> Wave:
        """From this frame of the film to the next. They must be asked for in order."""
        second = plan.second(number)
        speed = max((plan.second(number + 1) - second) * self._fps, SLOWEST)
        self._soundscape.hear(frame, camera, speed, (1 - tick_showing(second)[1]) / TICKS_PER_SECOND / speed)
        return self._mixer.take(round((number + 1) * RATE / self._fps) - round(number * RATE / self._fps))
