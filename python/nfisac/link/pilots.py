"""Each user's comb of pilots, and the channel estimates that follow from them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nfisac.aliases import Complex, Real
from nfisac.estimation.estimator import Estimator, Observations
from nfisac.link.modulation import Qam
from nfisac.power import powers_of
from nfisac.propagation.wavefront import phasors
from nfisac.scene import Scene

PILOT_SEED = 1
# Delays are positive, so a ramp is read as one unless it is this little below zero, in turns.
EARLY_TURNS = 0.25


@dataclass(frozen=True)
class Estimates:
    """`channels` is [frames, used subcarriers, users, antennas]; `noise_variance` is [frames]."""

    channels: Complex
    noise_variance: Real


class Pilots:
    """User u of U sends on every U-th used subcarrier from the u-th, in each pilot symbol.

    Attributes:
        frequencies: of each user's pilots.
    """

    def __init__(self, scene: Scene) -> None:
        self._waveform = scene.waveform
        self._users = len(scene.users)
        used = scene.frequencies[scene.waveform.used]
        self.frequencies = [used[user :: self._users] for user in range(self._users)]
        shape = (scene.link.pilot_symbols, 2 * scene.waveform.used_count)
        # NumPy promises that RandomState's sequences will never change.
        bits = np.random.RandomState(PILOT_SEED).randint(2, size=shape).astype(np.uint8)
        self._values = Qam(2).modulate(bits)

    def sent_by(self, user: int) -> Complex:
        """[pilot symbols, used subcarriers]"""
        return self._values * (np.arange(self._waveform.used_count) % self._users == user)

    def noise_variance(self, received: Complex) -> Real:
        """From the empty subcarriers of [frames, pilot symbols, subcarriers, antennas]."""
        empty = np.delete(received, self._waveform.used, axis=2)
        return powers_of(empty).mean(axis=(1, 2, 3))

    def estimate(
        self, received: Complex, estimators: Sequence[Estimator], targets: Real | None = None
    ) -> Estimates:
        """
        Args:
            received: [frames, pilot symbols, subcarriers, antennas].
            estimators: one for each user.
            targets: [frames, K, 3], as in `Observations`.
        """
        noise = self.noise_variance(received)
        weights = self._values.conj()[..., None] / len(self._values)
        least_squares = (received[:, :, self._waveform.used] * weights).sum(axis=1)
        frames, used, antennas = least_squares.shape
        channels = np.empty((frames, used, self._users, antennas), np.complex64)
        for user, estimator in enumerate(estimators):
            comb = least_squares[:, user :: self._users]
            on_comb = estimator(Observations(comb, noise / len(self._values), targets))
            channels[:, :, user] = interpolate(on_comb, user, self._users, used)
        return Estimates(channels, noise)


def interpolate(comb: Complex, first: int, step: int, count: int) -> Complex:
    """Fill `count` subcarriers from a comb [frames, teeth, antennas] at `first` + n·`step`.

    The main path's delay turns the phase fast, so it is taken out of the interpolation.
    """
    if step == 1:
        return comb
    lag = np.array([np.vdot(frame[:-1], frame[1:]) for frame in comb])
    turns_per_tooth = (EARLY_TURNS - np.angle(lag)[:, None] / (2 * np.pi)) % 1 - EARLY_TURNS
    place = (np.arange(count) - first) / step
    below = np.floor(place).astype(int).clip(0, max(comb.shape[1] - 2, 0))
    above = np.minimum(below + 1, comb.shape[1] - 1)
    share = (place - below).astype(np.float32)
    from_below = (1 - share) * phasors(turns_per_tooth * (place - below))
    from_above = share * phasors(turns_per_tooth * (place - above))
    return comb[:, below] * from_below[..., None] + comb[:, above] * from_above[..., None]
