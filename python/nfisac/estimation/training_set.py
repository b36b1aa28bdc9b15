"""Random near-field channels and the targets sensed with them, for training estimators."""

from pathlib import Path

import numpy as np

from nfisac.aliases import Complex, Integers, Real
from nfisac.files import replacing
from nfisac.propagation.wavefront import steering_vectors

SAMPLES_PER_SHARD = 5_000
MOST_PATHS = 6
TARGETS = 3
# The CAT-CENet paper's ranges and sensing errors, and a share of closer paths that it lacks.
RANGES = (10.0, 80.0)
CLOSE_RANGES = (3.0, 10.0)
CLOSE_SHARE = 0.1
ANGLE_STD = 1e-4
RANGE_STD = 1e-2


def draw(
    rng: np.random.Generator, samples: int, antennas: Real, wavelength: float
) -> tuple[Complex, Complex]:
    """Draw noiseless channels of unit mean power, with up to three targets each.

    Any number of the targets, from none to all, are also paths of the channel.

    Returns:
        Channels [samples, M], and the targets' steering vectors [samples, TARGETS, M],
        padded with zeros.
    """
    centre = antennas.mean(axis=0)
    paths = _counts(rng, samples, usual=3, choices=range(1, MOST_PATHS + 1))
    angles, ranges = _polar_positions(rng, (samples, MOST_PATHS))
    gains = rng.normal(size=(samples, MOST_PATHS, 2)) @ [1, 1j] / np.sqrt(2 * paths)
    gains *= np.arange(MOST_PATHS) < paths
    responses = steering_vectors(centre + _cartesian(angles, ranges), antennas, wavelength)
    channels = np.einsum("nl,nlm->nm", gains.astype(np.complex64), responses)

    targets = _counts(rng, samples, usual=TARGETS, choices=range(TARGETS + 1))
    is_path = np.arange(TARGETS) < rng.integers(np.minimum(paths, targets) + 1)
    sensed_angles, sensed_ranges = np.where(
        is_path,
        [angles[:, :TARGETS], ranges[:, :TARGETS]],
        _polar_positions(rng, (samples, TARGETS)),
    )
    points = centre + _cartesian(
        rng.normal(sensed_angles, ANGLE_STD), rng.normal(sensed_ranges, RANGE_STD)
    )
    present = np.arange(TARGETS) < targets
    points[~present] = np.nan
    order = np.argsort(np.where(present, rng.random(present.shape), np.inf), axis=1)
    shuffled = np.take_along_axis(points, order[..., None], axis=1)
    return channels, steering_vectors(shuffled, antennas, wavelength)


def write_shard(path: Path, seed: int, index: int, antennas: Real, wavelength: float) -> None:
    """Save [SAMPLES_PER_SHARD, 1 + TARGETS, M]: each channel, then its steering vectors."""
    rng = np.random.default_rng([seed, index])
    channels, steering = draw(rng, SAMPLES_PER_SHARD, antennas, wavelength)
    with replacing(path) as draft:
        np.save(draft, np.concatenate([channels[:, None], steering], axis=1))


def _counts(rng: np.random.Generator, samples: int, usual: int, choices: range) -> Integers:
    """[samples, 1]: the usual count half of the time, and otherwise any of the choices."""
    return np.where(rng.random((samples, 1)) < 0.5, usual, rng.choice(choices, (samples, 1)))


def _polar_positions(rng: np.random.Generator, shape: tuple[int, int]) -> tuple[Real, Real]:
    close = rng.random(shape) < CLOSE_SHARE
    ranges = np.where(close, rng.uniform(*CLOSE_RANGES, shape), rng.uniform(*RANGES, shape))
    return rng.uniform(-np.pi / 2, np.pi / 2, shape), ranges


def _cartesian(angles: Real, ranges: Real) -> Real:
    return np.stack([ranges * np.cos(angles), ranges * np.sin(angles), 0 * ranges], axis=-1)
