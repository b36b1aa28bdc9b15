"""What the cluster network is trained on: simulated surroundings, through the real first stage."""

from dataclasses import dataclass

import numpy as np
from scipy.constants import speed_of_light

from nfisac.aliases import Complex, Real
from nfisac.estimation.cluster_beams import OFFSETS, ClusterBeams
from nfisac.estimation.estimator import Observations
from nfisac.estimation.point_channels import cartesian
from nfisac.estimation.training_set import SAMPLES_PER_SHARD
from nfisac.propagation.wavefront import steering_vectors

CHANNELS_PER_PLACE = 100


@dataclass(frozen=True)
class SimulatedClusters:
    """A sample is [4, offsets]: the residual, the points, their error, and the roughness."""

    shards: int = 40
    antennas = carrier = None
    targets = 0
    description = (
        "Simulated channels only, through the gridless first stage: lines of 64 to 384 antennas "
        "at −3 to 25 dB, with 1 to 5 clusters of 1 to 20 rays, 0.1° to 3° wide, some with a "
        "dominant ray, and some whose rays reach only part of the array."
    )

    def shard(self, seed: int, index: int) -> Complex:
        rng = np.random.default_rng([seed, index])
        parts = [_one_place(rng)]
        while sum(map(len, parts)) < SAMPLES_PER_SHARD:
            parts.append(_one_place(rng))
        return rng.permutation(np.concatenate(parts))[:SAMPLES_PER_SHARD]


def _one_place(rng: np.random.Generator) -> Complex:
    from nfisac.estimation.points import PointFitter  # training itself needs nothing compiled

    count = rng.choice([64, 128, 256, 256, 384])
    antennas = np.outer((np.arange(count) - (count - 1) / 2) / 2, [0, 1, 0])
    channels = _clustered_channels(rng, antennas)
    variance = 10 ** (-rng.uniform(-3, 25) / 10)
    observed = channels + np.sqrt(variance) * _gaussian(rng, channels.shape)
    observations = Observations(observed[:, None], np.full(len(observed), variance))
    fit = PointFitter(antennas, np.array([speed_of_light]))(observations)
    if not len(fit.clusters):
        return np.empty((0, 4, len(OFFSETS)), np.complex64)
    beams, points = ClusterBeams(fit.clusters, fit.cluster_samples, fit.floors), fit.channels[:, 0]
    rows = [beams.analyse(signals) for signals in (observed - points, points, channels - points)]
    roughness = np.broadcast_to(fit.roughness[fit.cluster_samples, None], rows[0].shape)
    return np.stack([*rows, roughness], axis=1).astype(np.complex64)


def _clustered_channels(rng: np.random.Generator, antennas: Real) -> Complex:
    """[channels, antennas] of unit mean power, at a wavelength of one, from one kind of place."""
    shape = (CHANNELS_PER_PLACE, rng.integers(1, 6), rng.choice([1, 2, 3, 5, 8, 12, 20]))
    spread = np.radians(0.1 * 30 ** rng.random() ** 0.7)
    scatter = rng.normal(size=shape) if rng.random() < 0.6 else rng.laplace(size=shape) / np.sqrt(2)
    azimuths = rng.uniform(-np.pi / 2, np.pi / 2, (*shape[:2], 1)) + spread * scatter
    centres = len(antennas) * rng.uniform(2, 40, (*shape[:2], 1))
    ranges = centres * np.exp(rng.normal(0, rng.choice([0.02, 0.1, 0.5]), shape))
    rays = steering_vectors(cartesian(np.stack([azimuths, 0 * ranges, ranges], -1)), antennas, 1.0)

    # Rays and clusters are alike, or fall away from a dominant one.
    falls = rng.choice([0, 0, 0.5, 1.5], 2)
    strengths = np.outer(
        *(np.arange(1.0, n + 1) ** -fall for n, fall in zip(shape[1:], falls, strict=True))
    )
    if rng.random() < 0.25:
        rays *= _partial_reach(rng, shape if rng.random() < 0.5 else (*shape[:2], 1), len(antennas))
    channels = np.einsum("ncr,ncrm->nm", _gaussian(rng, shape) * strengths.astype(np.float32), rays)
    return channels / np.sqrt(np.mean(abs(channels) ** 2))


def _partial_reach(rng: np.random.Generator, shape: tuple[int, ...], antennas: int) -> Real:
    """[..., antennas], with edges from sharp to soft."""
    length = rng.uniform(0.2, 1.5, (*shape, 1))
    middle = 0.5 + rng.uniform(-0.5, 0.5, (*shape, 1)) * abs(1.2 - length)
    inside: Real = length / 2 - abs(np.linspace(0, 1, antennas) - middle)
    return (0.5 + 0.5 * np.tanh(inside / rng.choice([1e-4, 0.02, 0.1]))).astype(np.float32)


def _gaussian(rng: np.random.Generator, shape: tuple[int, ...]) -> Complex:
    return rng.standard_normal((*shape, 2), np.float32).view(np.complex64)[..., 0] / np.float32(
        2**0.5
    )
