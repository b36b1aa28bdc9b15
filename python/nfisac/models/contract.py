"""What a model file promises, stored in its ONNX metadata."""

import numpy as np
from pydantic import BaseModel, ConfigDict, Field
from scipy.constants import speed_of_light

from nfisac.aliases import Real
from nfisac.errors import ModelError
from nfisac.propagation.wavefront import distances

METADATA_KEY = "nfisac"
VERSION = 1
CHANNEL_ESTIMATION = "channel-estimation"
GEOMETRY_TOLERANCE = 0.01
ANCHORS = 16  # distances to this many antennas pin down an array's shape


class Contract(BaseModel):
    """`inputs` gives each input's axes. Complex values are a last axis of size 2."""

    model_config = ConfigDict(frozen=True)

    version: int = VERSION
    task: str
    carrier: float = Field(gt=0)
    antenna_positions: list[tuple[float, float, float]]
    inputs: dict[str, list[str]]
    labels: list[str] = []

    def check_array(self, antennas: Real, carrier: float) -> None:
        """Raise unless the array has the model's shape in wavelengths, wherever it stands."""
        own = np.array(self.antenna_positions)
        if len(own) != len(antennas):
            raise ModelError(f"it is for {len(own)} antennas, and this array has {len(antennas)}")
        expected, actual = _spans(own, self.carrier), _spans(antennas, carrier)
        excess = abs(actual - expected) - GEOMETRY_TOLERANCE * expected
        if excess.max() > 1e-6:
            worst = excess.argmax()
            raise ModelError(
                f"it is for another array or carrier: two antennas that it expects "
                f"{expected.flat[worst]:.4g} wavelengths apart are {actual.flat[worst]:.4g} apart"
            )


def _spans(antennas: Real, carrier: float) -> Real:
    anchors = np.linspace(0, len(antennas) - 1, ANCHORS).astype(int)
    return distances(antennas[anchors], antennas) * carrier / speed_of_light
