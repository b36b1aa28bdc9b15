"""The streaming channel estimator."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pmt

from nfisac.aliases import Complex, Real
from nfisac.blocks.base import FrameBlock, Port
from nfisac.blocks.propagation import Propagation
from nfisac.blocks.sensing import TARGETS
from nfisac.errors import InputError
from nfisac.estimation.methods import PERFECT, make_estimator
from nfisac.link.frame import Uplink
from nfisac.link.pilots import Estimates
from nfisac.link.truth import true_channels
from nfisac.scene import Scene

NOISE_TAG = pmt.intern("noise_variance")


class ChannelEstimator(FrameBlock):
    """Frames in; each user's channel on each used subcarrier out, tagged with the noise.

    Args:
        method: a name, or the path of an ONNX file. By default, the best that fits the array.
        sensing: adds an input for the detector's targets. Frame n waits for the targets of frame n.
        truth: the channel block, which only the method `perfect` reads.

    Attributes:
        method: the one in use.
    """

    def __init__(
        self,
        scene: Scene,
        method: str | None = None,
        sensing: bool = False,
        truth: Propagation | None = None,
    ) -> None:
        self._scene, self.pilots = scene, Uplink(scene).pilots
        self._truth = truth.medium if truth and method == PERFECT else None
        if self._truth:
            if not getattr(self._truth, "framed", False):
                raise InputError(f"'{PERFECT}' needs a channel block made with framed=True")
            self.method = PERFECT
        else:
            self._estimator = make_estimator(method, scene.rx_antennas, scene.carrier)
            self.method = self._estimator.name

        waveform, antennas = scene.waveform, len(scene.rx_antennas)
        self._shape = (-1, scene.link.pilot_symbols, waveform.subcarriers, antennas)
        frame_items = waveform.symbols * waveform.subcarriers
        pilots = Port(
            np.complex64,
            antennas,
            frame_items,
            kept=scene.link.pilot_symbols * waveform.subcarriers,
        )
        channels = Port(np.complex64, antennas, waveform.used_count * len(scene.users))
        super().__init__(
            "channel_estimator", [pilots, TARGETS] if sensing else [pilots], [channels]
        )

    def process(self, *frames: Any) -> Sequence[Any]:
        estimates = self._estimate(*frames)
        for frame, variance in enumerate(estimates.noise_variance):
            self.tag(0, frame, NOISE_TAG, pmt.from_double(variance))
        return [estimates.channels]

    def _estimate(self, pilots: Complex, slots: Real | None = None) -> Estimates:
        received = pilots.reshape(self._shape)
        if self._truth:
            channels = true_channels(self._scene, self._truth, self.frames_done, len(received))
            return Estimates(channels, np.full(len(received), self._truth.noise_variance))
        station = np.array(self._scene.station.position)
        targets = None if slots is None else slots.reshape(len(slots), -1, 3) + station
        return self.pilots.estimate(received, self._estimator, targets)
