"""The first stage of the default estimator: channels as sums of spherical waves, fitted in C++."""

from dataclasses import dataclass

import numpy as np
from scipy.constants import speed_of_light

from nfisac import _kernels
from nfisac.aliases import Complex, Integers, Real
from nfisac.errors import ModelError
from nfisac.estimation.array_frame import ArrayFrame, lattice_step
from nfisac.estimation.estimator import Observations, Paths

FEWEST_VALUES = 4  # in a channel; one path has nearly that many degrees of freedom
MOST_SLOTS_PER_TONE = 16  # beyond it, the delay search rounds the tones to a coarser lattice


@dataclass(frozen=True)
class PointFit:
    """
    Attributes:
        channels: [N, F, M], what points explain.
        floors: [N], the variance of what is white in each observation.
        clusters: [C, M], responses around which there may be more than points.
        cluster_samples: [C], whose they are, in ascending order.
        roughness: [N], how much more that has been in the pilots before each.
    """

    channels: Complex
    paths: Paths
    floors: Real
    clusters: Complex
    cluster_samples: Integers
    roughness: Real


class PointFitter:
    """It learns from each observation for the next: their order matters, but not batching."""

    def __init__(self, antennas: Real, frequencies: Real) -> None:
        if not can_fit_points(antennas, frequencies):
            raise ModelError(
                f"gridless needs {FEWEST_VALUES} values or more, from antennas that lie apart"
            )
        carrier = float(frequencies.mean())
        self.frame = ArrayFrame(antennas, speed_of_light / carrier)
        self._tone_step = _tone_step(frequencies)
        tones = (frequencies - carrier) / self._tone_step
        self._kernel = _kernels.GridlessEstimator(
            self.frame.coordinates, self.frame.steps, tones, self._tone_step / carrier
        )

    @property
    def antenna_gains(self) -> Complex:
        """[M], as learned so far. They are all 1 until their errors are significant."""
        return self._kernel.antenna_gains()

    def settle(self) -> None:
        """Stop learning what would be wrong to learn twice, so that pilots may be seen again."""
        self._kernel.settle()

    def __call__(self, observations: Observations) -> PointFit:
        count, tones, _ = observations.channels.shape
        points = observations.sensed
        variances = observations.noise_variance
        found = self._kernel.estimate(
            observations.channels,
            np.full(count, np.nan) if variances is None else variances,
            self.frame.targets(points, observations.angle_std, observations.range_std),
        )
        paths = Paths(
            samples=found["indices"][:, 0],
            gains=found["gains"],
            directions=self.frame.directions(found["places"]),
            distances=self.frame.distances(found["places"]),
            delays=found["delays"] % 1 / self._tone_step + (0 if tones > 1 else np.nan),
            antennas=found["indices"][:, 1:3],
            targets=found["indices"][:, 3],
        )
        others = ("floors", "clusters", "cluster_samples", "roughness")
        return PointFit(found["channels"], paths, *(found[key] for key in others))


def can_fit_points(antennas: Real, frequencies: Real) -> bool:
    frame = ArrayFrame(antennas, speed_of_light / frequencies.mean())
    return len(frame.axes) > 0 and len(antennas) * len(frequencies) >= FEWEST_VALUES


def _tone_step(frequencies: Real) -> float:
    span = float(np.ptp(frequencies))
    finest = span / (MOST_SLOTS_PER_TONE * len(frequencies))
    return max(lattice_step(frequencies, finest / 4), finest) or 1.0
