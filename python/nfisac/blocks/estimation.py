"""The streaming channel estimators."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pmt
from numpy.typing import ArrayLike

from nfisac.aliases import Complex, Real
from nfisac.blocks.base import FrameBlock, Port
from nfisac.blocks.propagation import Propagation
from nfisac.blocks.sensing import TARGETS
from nfisac.errors import InputError
from nfisac.estimation.estimator import Estimator, Observations, Paths
from nfisac.estimation.methods import PERFECT, make_estimator
from nfisac.link.frame import Uplink
from nfisac.link.pilots import Estimates
from nfisac.link.truth import true_channels
from nfisac.scene import Scene

NOISE_TAG = pmt.intern("noise_variance")
PATHS = pmt.intern("paths")


class _EstimatorBlock(FrameBlock):
    """With a method that finds paths, it gives a message on `paths` for each frame and user."""

    def __init__(self, name: str, pilots: Port, sensing: bool, channels: Port) -> None:
        super().__init__(name, [pilots, TARGETS] if sensing else [pilots], [channels])
        self.message_port_register_out(PATHS)

    def _publish(self, estimator: Estimator, frames: int, user: int) -> None:
        paths: Paths | None = getattr(estimator, "paths", None)
        if paths and not pmt.is_null(self.message_subscribers(PATHS)):
            for frame in range(frames):
                message = {
                    "frame": self.frames_done + frame,
                    "user": user,
                    "paths": paths.of(frame),
                }
                self.message_port_pub(PATHS, pmt.to_pmt(message))


class ChannelEstimator(_EstimatorBlock):
    """Frames in; each user's channel on each used subcarrier out, tagged with the noise.

    Args:
        method: a name, an ONNX file or `module:function`. By default, the best that fits the array.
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
        if self._truth and not getattr(self._truth, "framed", False):
            raise InputError(f"'{PERFECT}' needs a channel block made with framed=True")
        combs = [] if self._truth else self.pilots.frequencies
        self._estimators = [make_estimator(method, scene.rx_antennas, comb) for comb in combs]
        self.method = PERFECT if self._truth else self._estimators[0].name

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
        super().__init__("channel_estimator", pilots, sensing, channels)

    def process(self, *frames: Any) -> Sequence[Any]:
        estimates = self._estimate(*frames)
        for frame, variance in enumerate(estimates.noise_variance):
            self.tag(0, frame, NOISE_TAG, pmt.from_double(variance))
        for user, estimator in enumerate(self._estimators):
            self._publish(estimator, len(estimates.channels), user)
        return [estimates.channels]

    def _estimate(self, pilots: Complex, slots: Real | None = None) -> Estimates:
        received = pilots.reshape(self._shape)
        if self._truth:
            channels = true_channels(self._scene, self._truth, self.frames_done, len(received))
            return Estimates(channels, np.full(len(received), self._truth.noise_variance))
        targets = _targets(slots, self._scene.station.position)
        return self.pilots.estimate(received, self._estimators, targets)


class SnapshotEstimator(_EstimatorBlock):
    """Least-squares channels in, an item for each frequency in turn; their estimates out.

    It is for pilots of your own design. The other arguments are as for `ChannelEstimator`.

    Args:
        antennas: [M, 3], in the coordinates of the targets.
        noise_variance: of each value that comes in. By default it is estimated.
    """

    def __init__(
        self,
        antennas: ArrayLike,
        frequencies: ArrayLike,
        method: str | None = None,
        noise_variance: float | None = None,
        sensing: bool = False,
    ) -> None:
        if noise_variance is not None and not 0 <= noise_variance < np.inf:
            raise InputError("the noise variance must be finite and not negative")
        self._estimator = make_estimator(method, antennas, frequencies)
        self._noise_variance, self.method = noise_variance, self._estimator.name
        port = Port(np.complex64, np.shape(antennas)[0], np.size(frequencies), tagged=False)
        super().__init__("snapshot_estimator", port, sensing, port)

    def process(self, *frames: Any) -> Sequence[Any]:
        channels, slots = frames[0], frames[1] if len(frames) > 1 else None
        known = self._noise_variance
        variances = None if known is None else np.full(len(channels), known)
        estimates = self._estimator(Observations(channels, variances, _targets(slots, (0, 0, 0))))
        self._publish(self._estimator, len(channels), user=0)
        # An estimator may return what it was given, and that memory is about to be reused.
        return [estimates.copy() if np.may_share_memory(estimates, channels) else estimates]


def _targets(slots: Real | None, origin: Sequence[float]) -> Real | None:
    if slots is None:
        return None
    points = slots.reshape(len(slots), -1, 3)
    used = np.flatnonzero(~np.isnan(points[..., 0]).all(axis=0))
    return points[:, : used[-1] + 1 if len(used) else 0] + np.array(origin, float)
