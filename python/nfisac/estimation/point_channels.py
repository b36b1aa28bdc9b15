"""Random channels of point paths with their sensed targets, as in the CAT-CENet paper."""

from dataclasses import dataclass

import numpy as np

from nfisac.aliases import Complex, Integers, Real
from nfisac.propagation.wavefront import steering_vectors
from nfisac.scene.arrays import FLAT

# The paper's ranges and sensing errors.
RANGES = (10.0, 80.0)
ANGLE_STD = 1e-4
RANGE_STD = 1e-2
CLOSE_RANGES = (3.0, 10.0)
STEEPEST = np.pi / 4  # for an array that can tell elevation


@dataclass(frozen=True)
class PointChannels:
    """
    Attributes:
        channels: [N, M], noiseless and of unit mean power.
        gains: [N, L]; `sources` [N, L, 3] holds their azimuths, elevations and ranges.
        targets: [N, K, 3], sensed positions in random order, and NaN where there are fewer.
    """

    channels: Complex
    gains: Complex
    sources: Real
    targets: Real


def draw_point_channels(
    rng: np.random.Generator,
    antennas: Real,
    wavelength: float,
    paths: Integers,
    targets: Integers,
    overlaps: Integers,
    close_share: float = 0.0,
) -> PointChannels:
    """Each count is [N, 1]. The first so many paths of a channel, its overlap, are also targets.

    Args:
        close_share: of the points, which then lie nearer than the paper's.
    """
    centre, most = antennas.mean(axis=0), int(max(paths.max(), targets.max()))
    steepest = STEEPEST if np.ptp(antennas[:, 2]) > FLAT * wavelength else 0.0

    def places() -> Real:
        shape = (len(paths), most)
        ranges = np.where(
            rng.random(shape) < close_share,
            *(rng.uniform(*r, shape) for r in (CLOSE_RANGES, RANGES)),
        )
        angles = rng.uniform(-1, 1, (*shape, 2)) * [np.pi / 2, steepest]
        return np.dstack([angles, ranges])

    sources = places()
    gains = (
        rng.normal(size=(len(paths), most, 2))
        @ [1, 1j]
        / np.sqrt(2 * paths)
        * (np.arange(most) < paths)
    )
    responses = steering_vectors(centre + cartesian(sources), antennas, wavelength)
    channels = np.einsum("nl,nlm->nm", gains.astype(np.complex64), responses)

    sensed = np.where((np.arange(most) < overlaps)[..., None], sources, places())
    points = centre + cartesian(
        rng.normal(sensed, [ANGLE_STD, ANGLE_STD * bool(steepest), RANGE_STD])
    )
    is_present = np.arange(most) < targets
    points[~is_present] = np.nan
    order = np.argsort(np.where(is_present, rng.random(is_present.shape), np.inf), axis=1)
    shuffled = np.take_along_axis(points, order[:, : targets.max(), None], axis=1)
    return PointChannels(channels, gains, sources, shuffled)


def cartesian(places: Real) -> Real:
    """From azimuth, elevation and range, on the last axis."""
    azimuth, elevation, distance = np.moveaxis(places, -1, 0)
    level = distance * np.cos(elevation)
    return np.stack(
        [level * np.cos(azimuth), level * np.sin(azimuth), distance * np.sin(elevation)], -1
    )
