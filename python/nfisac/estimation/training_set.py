"""What a channel estimator is trained on. A sample is a channel, then its targets' responses."""

import hashlib
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.constants import speed_of_light

from nfisac.aliases import Complex, Integers, Real
from nfisac.errors import InputError
from nfisac.estimation.channel_set import ChannelSet
from nfisac.estimation.network import target_responses
from nfisac.estimation.point_channels import draw_point_channels
from nfisac.power import powers_of

SAMPLES_PER_SHARD = 5_000
MOST_PATHS = 6
CLOSE_SHARE = 0.1
FEWEST_CHANNELS = 10


class TrainingSet(Protocol):
    """`description` is for the model card, and tells one set from another."""

    @property
    def antennas(self) -> Real | None: ...
    @property
    def carrier(self) -> float | None: ...
    @property
    def targets(self) -> int: ...
    @property
    def shards(self) -> int: ...
    @property
    def description(self) -> str: ...

    def shard(self, seed: int, index: int) -> Complex: ...


@dataclass(frozen=True)
class SimulatedPoints:
    """With `as_in_paper`, every channel has as many paths as targets, and none is close."""

    antennas: Real
    carrier: float
    targets: int = 3
    shards: int = 40
    as_in_paper: bool = False

    @property
    def description(self) -> str:
        paths = (
            f"{self.targets} point paths at 10"
            if self.as_in_paper
            else f"1 to {max(MOST_PATHS, self.targets)} point paths at 3"
        )
        return (
            f"Simulated spherical-wave channels only: {paths} to 80 m in front of the array, with "
            f"{'' if self.as_in_paper else '0 to '}{self.targets} sensed targets, any number of "
            "which are paths. Every batch has fresh noise, at −10 to 25 dB per antenna."
        )

    def shard(self, seed: int, index: int) -> Complex:
        rng, wavelength = np.random.default_rng([seed, index]), speed_of_light / self.carrier
        paths = self._counts(rng, range(1, max(MOST_PATHS, self.targets) + 1))
        targets = self._counts(rng, range(self.targets + 1))
        overlaps = rng.integers(np.minimum(paths, targets) + 1)
        close_share = 0 if self.as_in_paper else CLOSE_SHARE
        drawn = draw_point_channels(
            rng, self.antennas, wavelength, paths, targets, overlaps, close_share
        )
        responses = target_responses(drawn.targets, self.targets, self.antennas, wavelength)
        return np.concatenate([drawn.channels[:, None], responses], axis=1)

    def _counts(self, rng: np.random.Generator, choices: range) -> Integers:
        """The number of targets half of the time, and otherwise any of the choices."""
        is_usual = (rng.random((SAMPLES_PER_SHARD, 1)) < 0.5) | self.as_in_paper
        return np.where(is_usual, self.targets, rng.choice(choices, is_usual.shape))


class OwnChannels:
    """A user's channel set, taken as noiseless. A tenth of its channels are held back."""

    shards = 2

    def __init__(self, channel_set: ChannelSet, targets: int) -> None:
        self.antennas, self.carrier = channel_set.antenna_positions, channel_set.carrier
        self.targets, self._set = targets, channel_set
        self._usable = np.flatnonzero(channel_set.channels.any(axis=2).all(axis=1))
        if len(self._usable) < FEWEST_CHANNELS:
            raise InputError(f"training needs {FEWEST_CHANNELS} or more channels that are not zero")
        digest = hashlib.sha256(np.ascontiguousarray(channel_set.channels).data).hexdigest()
        self.description = (
            f"A channel set of {len(self._usable):,} channels (SHA-256 {digest[:12]}), each "
            f"subcarrier at unit power, with up to {targets} targets. Every batch has fresh noise, "
            "at −10 to 25 dB per antenna."
        )

    def shard(self, seed: int, index: int) -> Complex:
        order = np.random.default_rng(seed).permutation(self._usable)
        chosen = np.split(order, [len(order) // 10])[index]
        channels, points = self._set.channels[chosen], self._set.target_positions
        points = np.empty((len(chosen), 0, 3)) if points is None else points[chosen]
        responses = target_responses(
            points, self.targets, self.antennas, speed_of_light / self.carrier
        )
        samples = np.empty(
            (*channels.shape[:2], 1 + self.targets, len(self.antennas)), np.complex64
        )
        power = powers_of(channels).mean(axis=2, keepdims=True)
        samples[:, :, 0], samples[:, :, 1:] = channels / np.sqrt(power), responses[:, None]
        return samples.reshape(-1, *samples.shape[2:])
