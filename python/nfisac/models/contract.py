"""What a model file promises, stored in its ONNX metadata."""

from collections.abc import Iterable

import numpy as np
from pydantic import BaseModel, ConfigDict, Field
from scipy.constants import speed_of_light

from nfisac.aliases import Real
from nfisac.errors import ModelError
from nfisac.propagation.wavefront import distances

METADATA_KEY = "nfisac"
VERSION = 1
CHANNEL_ESTIMATION = "channel-estimation"
CLUSTER_REFINEMENT = "cluster-refinement"
RECOGNITION = "target-recognition"
INPUT_AXES = {
    "pilots": ["antenna", "complex"],
    "targets": ["target", "antenna", "complex"],
    "noise": ["variance"],
    "beams": ["residual and points", "beam", "complex"],
    "roughness": ["roughness"],
    "image": ["elevation", "azimuth", "layer"],
    "closeup": ["row", "column", "side"],
    "cues": ["cue"],
    "echoes": ["frame", "subcarrier", "receive antenna", "transmit antenna", "complex"],
    "spectrum": ["Doppler", "delay"],
}
GEOMETRY_TOLERANCE = 0.01
ANCHORS = 16  # distances to this many antennas pin down an array's shape


class Recognition(BaseModel):
    """What a classifier adds. One with no `times` and `frequencies` takes any dwell.

    `lengths` gives the longest object of each label, in metres.
    """

    model_config = ConfigDict(frozen=True)

    tx_positions: list[tuple[float, float, float]]
    times: list[float] | None = None
    frequencies: list[float] | None = None
    lengths: list[float] = []


class Contract(BaseModel):
    """`inputs` gives each input's axes. Complex values are a last axis of size 2.

    A model with no carrier is for no array in particular.
    """

    model_config = ConfigDict(frozen=True)

    version: int = VERSION
    task: str
    carrier: float | None = Field(None, gt=0)
    antenna_positions: list[tuple[float, float, float]] = []
    inputs: dict[str, list[str]]
    labels: list[str] = []
    recognition: Recognition | None = None

    @classmethod
    def describing(
        cls, task: str, inputs: Iterable[str], antennas: Real | None, carrier: float | None
    ) -> "Contract":
        return cls(
            task=task,
            carrier=carrier,
            antenna_positions=[] if antennas is None else antennas.tolist(),
            inputs={name: ["batch", *INPUT_AXES[name]] for name in inputs},
        )

    def check_array(self, antennas: Real, carrier: float) -> None:
        """Raise unless the array has the model's shape in wavelengths, wherever it stands."""
        if self.carrier is None:
            return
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
