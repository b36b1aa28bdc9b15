"""The exact echo of one moving point in the range profiles, and its derivatives."""

from dataclasses import dataclass

import numpy as np
from scipy.constants import speed_of_light

from nfisac.aliases import Complex, Real
from nfisac.propagation.wavefront import distances, phasors
from nfisac.sensing.aperture import Aperture
from nfisac.sensing.range_doppler import RangeTransform


@dataclass(frozen=True)
class Sensor:
    """
    Attributes:
        times: of the symbols, from the middle of the probe.
        coupling: the apparent path length that each m/s of its rate adds, in seconds.
    """

    aperture: Aperture
    ranges: RangeTransform
    times: Real
    coupling: float


class PointEcho:
    """Profiles are taken as [bins, cells], where a cell is one symbol at one antenna.

    In a cell the echo is a phasor times the range shape. Its derivative by any parameter is a mix
    of the shape and the shape's slope, so a fit never needs a full Jacobian.

    Attributes:
        shapes: [2, bins, cells], the shape and its slope on `bins`.
        mixes: [2, parameters, cells]. The parameters are those of `stepped`.
        path_rate: how fast the path by way of the array's centre lengthens.
    """

    def __init__(self, sensor: Sensor, position: Real, velocity: Real, gain: complex) -> None:
        self.sensor, self.position, self.velocity, self.gain = sensor, position, velocity, gain
        aperture, times = sensor.aperture, sensor.times
        self._axes = _radial_axes(aperture, position)
        outward, back = position - aperture.transmitter, position - aperture.centre
        self._central_slope = central_slope = _path_slope(aperture, position)
        self.path_rate = float(central_slope @ velocity)

        track = position + np.outer(times, velocity)
        onward = distances(track, aperture.antennas)
        incoming = distances(track, aperture.transmitter[None])
        lengths = incoming + onward
        self.bins, self.shapes = sensor.ranges.footprint(
            lengths.ravel() + sensor.coupling * self.path_rate
        )
        # The gain takes the centre's phase, so that range is not confused with it.
        turns_per_metre = sensor.ranges.frequency / speed_of_light
        taper = (np.linalg.norm(outward) * np.linalg.norm(back) / (incoming * onward)).astype(
            np.float32
        )
        self._phasors = (
            taper * phasors((lengths - aperture.path_length(position)) * turns_per_metre)
        ).ravel()

        slopes = self._axes @ (_unit(outward) + _unit(position - aperture.antennas)).T
        by_position = np.tile(slopes, len(times))
        by_velocity = by_position * times.repeat(len(aperture.antennas))
        of_phase = np.vstack([by_position - (self._axes @ central_slope)[:, None], by_velocity])
        wave = gain * self._phasors
        self.mixes = np.zeros((2, 2 + len(of_phase), len(wave)), np.complex64)
        self.mixes[0, :2] = self._phasors, 1j * self._phasors
        self.mixes[0, 2:] = of_phase.astype(np.float32) * (-2j * np.pi * turns_per_metre * wave)
        self.mixes[1, 2:] = np.vstack([by_position, by_velocity]).astype(np.float32) * wave

    @property
    def values(self) -> Complex:
        """[bins, cells]"""
        return self.shapes[0] * (self.gain * self._phasors)

    @property
    def sideways(self) -> Real:
        """[parameters], 1 for the parts of the velocity that are across the line of sight."""
        mask = np.zeros(self.mixes.shape[1])
        mask[3 + len(self._axes) :] = 1
        return mask

    def correlate(self, profiles: Complex) -> Real:
        """Re(Jᴴ·profiles), where J holds the derivatives by each parameter."""
        projections = (self.shapes * profiles[self.bins]).sum(axis=1)
        return _real_products(self.mixes, projections[:, None]).sum(axis=0)[:, 0]

    def overlap(self, other: "PointEcho") -> Real:
        """Re(Jᴴ·J_other)"""
        _, mine, theirs = np.intersect1d(self.bins, other.bins, return_indices=True)
        shared = np.einsum("abn,cbn->acn", self.shapes[:, mine], other.shapes[:, theirs])
        mixed = shared[:, 0, None] * other.mixes[0] + shared[:, 1, None] * other.mixes[1]
        return _real_products(self.mixes, mixed).sum(axis=0)

    def likeness(self, other: "PointEcho") -> float:
        """The magnitude of the two echoes' inner product, whatever their gains."""
        _, mine, theirs = np.intersect1d(self.bins, other.bins, return_indices=True)
        shared = np.einsum("bn,bn->n", self.shapes[0, mine], other.shapes[0, theirs])
        return float(abs(np.vdot(self._phasors, shared * other._phasors)))

    def stepped(self, step: Real) -> "PointEcho":
        """Changed by the gain's two parts, then position and velocity along the radial axes."""
        shift, acceleration = step[2:].reshape(2, -1) @ self._axes
        # A sideways step follows the arc, and so leaves the range alone.
        aperture = self.sensor.aperture
        back = self.position - aperture.centre
        distance = max(float(np.linalg.norm(back) + shift @ _unit(back)), aperture.wavelength)
        position = aperture.in_front(aperture.centre + distance * _unit(back + shift))
        # The velocity turns with it, which leaves the Doppler shift alone.
        velocity, slope = self.velocity + acceleration, _path_slope(aperture, position)
        velocity += (self._central_slope - slope) @ velocity * slope / max(slope @ slope, 1e-3)
        return PointEcho(self.sensor, position, velocity, self.gain + complex(*step[:2]))


def _path_slope(aperture: Aperture, position: Real) -> Real:
    return _unit(position - aperture.transmitter) + _unit(position - aperture.centre)


def _radial_axes(aperture: Aperture, position: Real) -> Real:
    """The aperture's space, turned so that its first axis points at the position."""
    radial = aperture.axes @ (position - aperture.centre)
    return np.linalg.svd(radial[None])[2] @ aperture.axes


def _real_products(left: Complex, right: Complex) -> Real:
    """Re(conj(left)·rightᵀ), over the last axis."""
    return (left.view(np.float32) @ right.view(np.float32).swapaxes(-1, -2)).astype(float)


def _unit(vectors: Real) -> Real:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
