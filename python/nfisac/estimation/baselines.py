"""The classical estimators that the CAT-CENet paper compares with."""

import numpy as np
from scipy.constants import speed_of_light
from scipy.special import gammainccinv

from nfisac.aliases import Complex, Real
from nfisac.errors import ModelError
from nfisac.estimation.array_frame import ArrayFrame
from nfisac.estimation.estimator import Observations
from nfisac.estimation.noise import noise_variances
from nfisac.estimation.point_channels import RANGES, draw_point_channels
from nfisac.power import powers_of
from nfisac.propagation.wavefront import phasors, steering_vectors

MOST_ANTENNAS = 2048
COVARIANCE_POINTS = 20_000
# A strong setting of the polar dictionary: how far apart its rings and its angles lie.
RING_SPACING = 1.2
ANGLE_OVERSAMPLING = 2
MOST_ATOMS = 48
FALSE_ATOMS = 0.5  # that noise would pass in a search


class Lmmse:
    """The best linear estimator for paths from anywhere in the paper's half-plane."""

    name = "lmmse"

    def __init__(self, antennas: Real, frequencies: Real, threads: int = 1) -> None:
        _limit_size(self.name, antennas)
        one, wavelength = np.ones((COVARIANCE_POINTS, 1), int), speed_of_light / frequencies.mean()
        points = draw_point_channels(
            np.random.default_rng(0), antennas, wavelength, one, one, one
        ).targets
        responses = steering_vectors(points[:, 0], antennas, wavelength)
        self._powers, self._modes = np.linalg.eigh(responses.T @ responses.conj() / len(responses))

    def __call__(self, observations: Observations) -> Complex:
        observed, noise = observations.channels, noise_variances(observations)[:, None, None]
        total = powers_of(observed).mean(axis=(1, 2), keepdims=True)
        signal = (total - noise).clip(0) * self._powers.clip(0)
        weights = np.divide(signal, signal + noise, np.ones_like(signal), where=noise > 0)
        return ((observed @ self._modes.conj()) * weights.astype(np.float32)) @ self._modes.T


class PolarSomp:
    """Simultaneous orthogonal matching pursuit over Cui and Dai's polar dictionary.

    The subcarriers share their atoms. It stops when the best atom could be noise.
    """

    name = "p-somp"

    def __init__(self, antennas: Real, frequencies: Real, threads: int = 1) -> None:
        _limit_size(self.name, antennas)
        wavelength = speed_of_light / frequencies.mean()
        frame = ArrayFrame(antennas, wavelength)
        if len(frame.axes) != 1:
            raise ModelError("p-somp does not fit: its dictionary is for a line of antennas")
        self._atoms = _polar_dictionary(frame.coordinates[:, 0], RANGES[0] / wavelength)

    def __call__(self, observations: Observations) -> Complex:
        pairs = zip(observations.channels, noise_variances(observations), strict=True)
        return np.stack([self._pursue(channel, variance) for channel, variance in pairs])

    def _pursue(self, channel: Complex, variance: float) -> Complex:
        unit = abs(channel).max() or 1
        residual = (channel / unit).astype(np.complex64)
        threshold = (
            gammainccinv(len(channel), FALSE_ATOMS / len(self._atoms)) * variance / float(unit) ** 2
        )
        basis = np.empty((0, channel.shape[1]), np.complex64)
        for _ in range(min(MOST_ATOMS, channel.shape[1])):
            energies = np.sum(abs(self._atoms @ residual.conj().T) ** 2, axis=1)
            if not energies.max() > max(threshold, 1e-10):
                break
            atom = self._atoms[energies.argmax()]
            atom = atom - (basis.conj() @ atom) @ basis
            basis = np.vstack([basis, atom / np.linalg.norm(atom)])
            residual -= np.outer(residual @ basis[-1].conj(), basis[-1])
        return channel - unit * residual


def _polar_dictionary(places: Real, nearest: float) -> Complex:
    """[atoms, antennas] of unit norm. Lengths are in wavelengths."""
    aperture = np.ptp(places) * len(places) / (len(places) - 1)
    count = int(np.clip(np.rint(2 * ANGLE_OVERSAMPLING * aperture), 2, 8 * len(places)))
    sines = (2 * np.arange(count) + 1) / count - 1
    outermost = aperture**2 * (1 - sines**2) / (2 * RING_SPACING**2)
    atoms = [phasors(-np.outer(sines, places))]
    for ring in range(1, min(int(outermost.max() / nearest), 16) + 1):
        is_far_enough = outermost / ring >= nearest
        ranges, sine = outermost[is_far_enough, None] / ring, sines[is_far_enough, None]
        atoms.append(phasors(np.sqrt(ranges**2 + places**2 - 2 * ranges * places * sine) - ranges))
    return np.concatenate(atoms) / np.float32(np.sqrt(len(places)))


def _limit_size(name: str, antennas: Real) -> None:
    if len(antennas) > MOST_ANTENNAS:
        raise ModelError(f"{name} does not fit: it takes at most {MOST_ANTENNAS} antennas")
