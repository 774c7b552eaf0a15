"""The colours of the four grounds. They are linear albedos."""

from dataclasses import dataclass

import numpy as np

from warherd._render.noise import Floats

Color = tuple[float, float, float]
_WET = 0.8


@dataclass(frozen=True)
class Soil:
    lush: Color  # in hollows and by water
    usual: Color
    dry: Color
    earth: Color  # bare patches and roads
    litter: Color  # under trees
    trodden: Color
    dust: Color
    dustiness: float
    grassy: float  # how thickly tufts stand
    frost: float = 0.0  # on trees

    @property
    def bounce(self) -> Floats:
        """The light that it throws back up in the afternoon."""
        return np.asarray(np.array([0.22, 0.21, 0.13]) + 0.4 * (np.array(self.usual) - SOILS["grass"].usual))

    def colors(self, *, is_wet: bool) -> dict[str, Floats]:
        names = ("lush", "usual", "dry", "earth", "litter", "trodden")
        colors = {f"SOIL_{name.upper()}": np.array(getattr(self, name)) * (_WET if is_wet else 1) for name in names}
        # What feet throw up in rain is spray.
        return colors | {"SOIL_DUST": np.array((0.4, 0.4, 0.39) if is_wet else self.dust)}


SOILS = {
    "grass": Soil(
        (0.062, 0.128, 0.034), (0.135, 0.188, 0.050), (0.275, 0.255, 0.088), (0.255, 0.185, 0.100),
        (0.085, 0.115, 0.035), (0.092, 0.08, 0.044), (0.46, 0.39, 0.27), dustiness=1.0, grassy=1.0,
    ),
    "sand": Soil(
        (0.33, 0.235, 0.115), (0.43, 0.31, 0.16), (0.53, 0.41, 0.24), (0.33, 0.21, 0.11),
        (0.2, 0.165, 0.07), (0.26, 0.175, 0.095), (0.62, 0.49, 0.31), dustiness=2.6, grassy=0.03,
    ),
    "snow": Soil(
        (0.6, 0.66, 0.78), (0.68, 0.72, 0.81), (0.74, 0.77, 0.83), (0.55, 0.57, 0.62),
        (0.42, 0.46, 0.52), (0.2, 0.175, 0.16), (0.85, 0.88, 0.95), dustiness=0.9, grassy=0.0, frost=0.75,
    ),
    "mud": Soil(
        (0.062, 0.052, 0.032), (0.115, 0.083, 0.048), (0.165, 0.135, 0.07), (0.075, 0.058, 0.042),
        (0.07, 0.075, 0.032), (0.052, 0.038, 0.026), (0.24, 0.2, 0.15), dustiness=0.4, grassy=0.1,
    ),
}  # fmt: skip
