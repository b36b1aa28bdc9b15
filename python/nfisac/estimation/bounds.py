"""How well any estimator could do on a channel of point paths."""

import numpy as np

from nfisac.aliases import Real
from nfisac.estimation.point_channels import ANGLE_STD, RANGE_STD, RANGES, PointChannels, cartesian
from nfisac.propagation.wavefront import distances


def error_modes(drawn: PointChannels, antennas: Real, wavelength: float, overlap: int) -> Real:
    """The channel's energy along each direction in which its unknowns can move it, [N, 4L].

    The unknowns are each path's gain, azimuth and inverse range. The first `overlap` paths are
    known to the sensor's accuracy, and the rest to the spread of the paper's draws. It is
    linearised, and ignores missed and false paths, so it is optimistic at low SNR.
    """
    low, high = RANGES
    inverse_std = np.sqrt(1 / (low * high) - (np.log(high / low) / (high - low)) ** 2)
    offsets, modes = antennas - antennas.mean(axis=0), []
    for gains, sources in zip(drawn.gains, drawn.sources, strict=True):
        is_sensed, ranges = (np.arange(len(gains)) < overlap)[:, None], sources[:, [2]]
        points = cartesian(sources)
        lengths = distances(points, offsets)
        waves = np.exp(-2j * np.pi * (lengths - ranges) / wavelength)
        per_metre = -2j * np.pi / wavelength * gains[:, None] * waves
        by_azimuth = -np.cross([0, 0, 1], points) @ offsets.T / lengths
        by_inverse = ranges**2 - ranges * (ranges**2 - points @ offsets.T) / lengths
        moves = np.concatenate(
            [
                waves / np.sqrt(2 * len(gains)),
                1j * waves / np.sqrt(2 * len(gains)),
                per_metre * by_azimuth * np.where(is_sensed, ANGLE_STD, np.pi / np.sqrt(12)),
                per_metre * by_inverse * np.where(is_sensed, RANGE_STD / ranges**2, inverse_std),
            ]
        )
        modes.append(np.linalg.eigvalsh((moves.conj() @ moves.T).real).clip(0))
    return np.array(modes)


def least_errors(modes: Real, noise_variance: Real) -> Real:
    """The Bayesian Cramér-Rao bound on each channel's squared error, for variances [N]."""
    return np.sum(modes / (1 + 2 * modes / noise_variance[:, None]), axis=1)
