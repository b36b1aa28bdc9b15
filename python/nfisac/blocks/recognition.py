"""Recognition in a flowgraph: the pilots, the sounder, and the classifier."""

import math
import os
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import pmt
from gnuradio import gr

from nfisac.blocks.base import FrameBlock, FrameSource, Port
from nfisac.blocks.sensing import DETECTIONS, repeating
from nfisac.recognition.classifier import Classifier
from nfisac.recognition.sounding import Sounding
from nfisac.scene import Scene


def sounding_source(scene: Scene, frames: int | None = None) -> FrameSource:
    """Orthogonal pilots for so many frames, or for ever, as a vector of transmit antennas."""
    return repeating("sounding_source", Sounding(scene).pilots(), frames)


class Sounder(FrameBlock):
    """The pilots' echoes in, in the frequency domain. Out, an item for each chosen subcarrier:
    its matrix [receive antennas, transmit antennas].
    """

    def __init__(self, scene: Scene) -> None:
        self.sounding = Sounding(scene)
        _, tones, receivers, transmitters = self.sounding.dwell.shape
        self._shape = (scene.waveform.symbols, scene.waveform.subcarriers, receivers)
        echoes = Port(np.complex64, receivers, math.prod(self._shape[:2]))
        super().__init__("sounder", [echoes], [Port(np.complex64, receivers * transmitters, tones)])

    def process(self, *frames: Any) -> Sequence[Any]:
        return [np.stack([self.sounding.matrices(each.reshape(self._shape)) for each in frames[0]])]


class ClassifierBlock(FrameBlock):
    """The sounder's matrices in. The constructor raises if the model does not fit the scene.

    Each dwell gives a message on `detections`: a dictionary of its first `frame`, its middle
    `time`, the `model` and a list of `detections` with the fields of `Recognised`.

    Attributes:
        latest: the messages of the last batch.
    """

    def __init__(self, scene: Scene, model: str | os.PathLike[str] | None = None) -> None:
        self.classifier = Classifier(Sounding(scene).dwell, model)
        frames, tones, receivers, transmitters = self.classifier.dwell.shape
        dwells = Port(np.complex64, receivers * transmitters, frames * tones)
        super().__init__("classifier", [dwells], [])
        self.message_port_register_out(DETECTIONS)
        self.latest: list[dict[str, Any]] = []
        self._frame_period = scene.frame_period

    def process(self, *frames: Any) -> Sequence[Any]:
        self.latest = [self._message(*dwell) for dwell in enumerate(frames[0], self.frames_done)]
        for message in self.latest:
            self.message_port_pub(DETECTIONS, pmt.to_pmt(message))
        return []

    def stop(self) -> bool:
        if spoiled := self.classifier.spoiled:
            gr.logger(self.name()).warn(
                f"{spoiled} of {self.frames_done} dwells held samples that are not finite"
            )
        return super().stop()

    def _message(self, number: int, echoes: Any) -> dict[str, Any]:
        dwell = self.classifier.dwell
        first = number * len(dwell.times)
        found = self.classifier.recognise(echoes.reshape(dwell.shape))
        return {
            "frame": first,
            "time": first * self._frame_period + float(dwell.times.mean()),
            "model": self.classifier.method,
            "detections": [asdict(each) for each in found],
        }
