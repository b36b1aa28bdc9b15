"""The radar's two ends: the probe, and the detector."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import pmt

from nfisac.aliases import Complex, Real
from nfisac.blocks.base import FrameBlock, FrameSource, Port
from nfisac.scene import Scene
from nfisac.sensing.probe import probe
from nfisac.sensing.radar import FALSE_ALARM_RATE, Detection, Radar

TARGET_SLOTS = 16
# One item a frame: the strongest targets' positions from the station, and NaN where there are none.
TARGETS = Port(np.float32, 3 * TARGET_SLOTS, items=1, optional=True)
DETECTIONS = pmt.intern("detections")


def probe_source(scene: Scene, frames: int | None = None) -> FrameSource:
    """The radar's probe for so many frames, or for ever, as a vector of transmit antennas."""
    return repeating("probe_source", probe(scene), frames)


def repeating(name: str, grid: Complex, frames: int | None) -> FrameSource:
    """Sends [symbols, subcarriers, antennas] in every frame."""
    port = Port(np.complex64, grid.shape[2], grid.shape[0] * grid.shape[1])
    return FrameSource(name, port, lambda frame: grid, frames)


class Detector(FrameBlock):
    """Echoes in, in the frequency domain; targets out, for the estimator.

    Each frame also gives a message on `detections`: a dictionary of `frame`, `time` and a list of
    `detections`, each with the fields of `Detection`. The arguments are those of `nfisac.Radar`.

    Attributes:
        latest: the messages of the last batch.
    """

    def __init__(
        self, scene: Scene, false_alarm_rate: float = FALSE_ALARM_RATE, domain: str = "frequency"
    ) -> None:
        self._shape = (scene.waveform.symbols, scene.waveform.subcarriers, len(scene.rx_antennas))
        echoes = Port(np.complex64, self._shape[2], self._shape[0] * self._shape[1])
        super().__init__("detector", [echoes], [TARGETS])
        self.message_port_register_out(DETECTIONS)
        self.radar = Radar(scene, false_alarm_rate, domain)
        self.latest: list[dict[str, Any]] = []
        self._scene = scene

    def process(self, *frames: Any) -> Sequence[Any]:
        found = [self.radar.detect(echoes.reshape(self._shape)) for echoes in frames[0]]
        self.latest = [self._message(*frame) for frame in enumerate(found, self.frames_done)]
        for message in self.latest:
            self.message_port_pub(DETECTIONS, pmt.to_pmt(message))
        return [np.stack([self._slots(detections) for detections in found])]

    def _message(self, frame: int, detections: list[Detection]) -> dict[str, Any]:
        return {
            "frame": frame,
            "time": frame * self._scene.frame_period + self.radar.middle_time,
            "detections": [asdict(detection) for detection in detections],
        }

    def _slots(self, detections: list[Detection]) -> Real:
        slots = np.full((TARGET_SLOTS, 3), np.nan)
        for slot, detection in zip(slots, detections, strict=False):
            slot[:] = np.subtract(detection.position, self._scene.station.position)
        return slots
