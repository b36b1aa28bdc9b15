"""The bright spots of a frame's image.

A vehicle's echo is not a few points, so fitting points to it never ends. Its image, with the
sidelobes tapered away, has peaks only where the vehicle is.
"""

from dataclasses import dataclass

import numpy as np
from scipy.constants import speed_of_light
from scipy.spatial import KDTree
from scipy.special import i0

from nfisac.aliases import Complex, Real, Values
from nfisac.propagation.wavefront import steering_vectors
from nfisac.sensing import cfar
from nfisac.sensing.point_echo import Sensor
from nfisac.sensing.range_doppler import DopplerTransform, vertex
from nfisac.sensing.scatter import Scatter

KAISER_BETA = 8.0  # sidelobes at −58 dB, on an even array
SIDELOBE_MARGIN = 10  # in power; several glints' sidelobes add
NEIGHBOURS = 9  # directions, a peak's own among them
MOST_GLINTS = 1024


@dataclass(frozen=True)
class Glint:
    """`gain` is per antenna. `velocity_std` is what the noise does to the radial velocity."""

    position: Real
    radial_velocity: float
    velocity_std: float
    gain: complex


class GlintFinder:
    def __init__(self, sensor: Sensor, doppler: DopplerTransform, false_alarm_rate: float) -> None:
        self._sensor, self._doppler = sensor, doppler
        aperture = sensor.aperture
        self._false_alarm_rate = false_alarm_rate / len(aperture.directions)
        offsets = (aperture.antennas - aperture.centre) @ aperture.axes.T
        places = offsets / (abs(offsets).max(axis=0) + aperture.wavelength / 4)
        taper = i0(KAISER_BETA * np.sqrt(1 - places**2)).prod(axis=1)
        self._taper = (taper / taper.sum()).astype(np.float32)
        count = min(NEIGHBOURS, len(aperture.directions))
        in_beams = aperture.directions @ aperture.axes.T * np.ptp(offsets, axis=0)
        self._neighbours = KDTree(in_beams).query(in_beams, range(1, count + 1))[1]
        self._sidelobes = min(SIDELOBE_MARGIN * self._highest_sidelobe(), 1.0)

    def find(self, scatter: Scatter, threshold: float, floor: float) -> list[Glint]:
        """In the cells above `threshold`, from the strongest down to near `floor` of it."""
        is_lit = scatter.powers > threshold
        count = self._sensor.ranges.bins
        rows = {
            int(n): self._image(scatter, n, is_lit[n]) for n in np.flatnonzero(is_lit.any(axis=1))
        }
        faintest = SIDELOBE_MARGIN * floor * max((row.max() for row in rows.values()), default=0)
        beam_noise = scatter.noise * float(self._taper @ self._taper)
        least = cfar.threshold(beam_noise, 1, self._false_alarm_rate)
        peaks = []
        for n, row in rows.items():
            around = np.max([rows.get((n + step) % count, row) for step in (-1, 0, 1)], axis=0)
            is_peak = row >= np.maximum(
                around[self._neighbours].max(axis=1),
                max(least, faintest, self._sidelobes * row.max()),
            )
            peaks += [(row[direction], n, direction) for direction in np.flatnonzero(is_peak)]
        strongest = sorted(peaks, reverse=True)[:MOST_GLINTS]
        glints = (
            self._glint(scatter.residual, n, direction, beam_noise) for _, n, direction in strongest
        )
        return [glint for glint in glints if abs(glint.gain) ** 2 > least]

    def _image(self, scatter: Scatter, range_bin: int, is_lit: Values) -> Real:
        """The power in each direction, summed over the Doppler bins that are lit."""
        snapshots = [
            self._doppler.snapshot(scatter.residual[range_bin], n) for n in np.flatnonzero(is_lit)
        ]
        return np.sum(
            [self._focus(snapshot, range_bin) for snapshot in _fewest(np.array(snapshots))], axis=0
        )

    def _focus(self, snapshot: Complex, range_bin: float) -> Real:
        aperture, ranges = self._sensor.aperture, self._sensor.ranges
        points = aperture.points(aperture.directions, range_bin * ranges.bin_length)
        return aperture.focus(snapshot * self._taper, points, ranges.frequency)

    def _steering(self, direction: int, range_bin: float) -> tuple[Real, Complex]:
        aperture, ranges = self._sensor.aperture, self._sensor.ranges
        point = aperture.points(aperture.directions[direction], range_bin * ranges.bin_length)
        return point, steering_vectors(point, aperture.antennas, speed_of_light / ranges.frequency)

    def _highest_sidelobe(self) -> float:
        far = self._sensor.ranges.bins / 2
        aperture = self._sensor.aperture
        broadside = int((aperture.directions @ aperture.axes[-1]).argmax())
        powers = self._focus(self._steering(broadside, far)[1], far)
        peaks = np.sort(powers[powers >= powers[self._neighbours].max(axis=1)])
        return float(peaks[-2] / peaks[-1]) if len(peaks) > 1 else 0.0

    def _glint(self, profiles: Complex, range_bin: int, direction: int, beam_noise: float) -> Glint:
        weights = self._steering(direction, range_bin)[1].conj() * self._taper
        beams = profiles[(range_bin + np.arange(-1, 2)) % len(profiles)] @ weights
        offset = vertex(np.log(np.linalg.norm(beams, axis=1) + 1e-30))
        rate, gain = self._doppler.strongest(beams[1])
        wavenumber = 2 * np.pi * self._sensor.ranges.frequency / speed_of_light
        sensitivity = 2 * wavenumber * self._sensor.times.std() * abs(gain)
        std = np.sqrt(beam_noise / 2) / sensitivity if sensitivity else np.inf
        return Glint(self._steering(direction, range_bin + offset)[0], rate / 2, float(std), gain)


def _fewest(snapshots: Complex) -> Complex:
    """Snapshots that give the same summed image. Those of neighbouring Doppler bins are alike."""
    powers, mixtures = np.linalg.eigh((snapshots @ snapshots.conj().T).astype(complex))
    return mixtures[:, powers > 1e-6 * powers[-1]].conj().T.astype(np.complex64) @ snapshots
