"""The sensing chain for one frame: from echoes to the position and speed of each target."""

from dataclasses import dataclass

import numpy as np
from scipy.constants import speed_of_light

from nfisac.aliases import Complex, Real
from nfisac.errors import InputError
from nfisac.propagation.media import parse_domain
from nfisac.propagation.wavefront import steering_vectors
from nfisac.scene import Scene
from nfisac.sensing import cfar
from nfisac.sensing.aperture import Aperture
from nfisac.sensing.point_echo import PointEcho, Sensor
from nfisac.sensing.probe import probing_antenna
from nfisac.sensing.range_doppler import DopplerTransform, RangeTransform, vertex
from nfisac.sensing.scatter import Scatter

FALSE_ALARM_RATE = 1e-9
MOST_TARGETS = 64
FEWEST_SUBCARRIERS = 32
# How far below the strongest echo a target may lie: the range sidelobes set it in the frequency
# domain, and the interference between subcarriers in the time domain.
DYNAMIC_RANGE_DB = {"frequency": 70, "time": 60}
# A fitted point must account for this share of what the threshold asks above the noise.
LEAST_SHARE = 0.25


@dataclass(frozen=True)
class Detection:
    """A point at the middle of the probe. Radial velocity is positive away from the station.

    `snr_db` is per antenna, in the range-Doppler map. An extended object is placed in the middle of
    its glints, and has the velocity and the SNR of the strongest.
    """

    position: tuple[float, float, float]
    radial_velocity: float
    snr_db: float


class Radar:
    """Finds targets one at a time, strongest first, and subtracts each with its sidelobes.

    With an `object_gap` it groups an image's peaks into objects instead. It reads only that, and
    the scene's carrier, waveform and arrays.

    Args:
        false_alarm_rate: the chance that a range-Doppler cell of noise crosses the threshold.
        domain: in which the probe travelled. In the time domain, Doppler also shifts its range.
    """

    def __init__(
        self, scene: Scene, false_alarm_rate: float = FALSE_ALARM_RATE, domain: str = "frequency"
    ) -> None:
        waveform = scene.waveform
        parse_domain(domain)
        if not 0 < false_alarm_rate < 1:
            raise InputError("the false-alarm rate must lie between 0 and 1")
        if waveform.subcarriers < FEWEST_SUBCARRIERS:
            raise InputError(
                f"the radar needs waveform.subcarriers of {FEWEST_SUBCARRIERS} or more"
            )
        self._shape = (waveform.symbols, waveform.subcarriers, len(scene.rx_antennas))
        self._false_alarm_rate = false_alarm_rate
        self._floor = 10 ** (-DYNAMIC_RANGE_DB[domain] / 10)

        times = np.arange(waveform.symbols) * waveform.symbol_duration
        self.middle_time = float(times.mean())
        coupling = 0.0
        if domain == "time":
            self.middle_time += waveform.symbol_duration - 0.5 / waveform.spacing
            coupling = scene.carrier / (waveform.spacing * waveform.sample_rate)
        transmitter = scene.tx_antennas[probing_antenna(scene)]
        self._aperture = Aperture(scene.rx_antennas, transmitter, scene.wavelength)
        self._ranges = RangeTransform(scene)
        self._sensor = Sensor(self._aperture, self._ranges, times - times.mean(), coupling)
        self._doppler = DopplerTransform(
            self._sensor.times, self._ranges.frequency, waveform.symbol_duration
        )
        self._object_gap = scene.object_gap
        if self._object_gap:
            from nfisac.sensing.glints import GlintFinder  # slow to import

            self._glints = GlintFinder(self._sensor, self._doppler, false_alarm_rate)

    def detect(self, echoes: Complex) -> list[Detection]:
        """From one probe's echoes, [symbols, subcarriers, antennas]. The strongest comes first."""
        scatter = Scatter(self._profiles(echoes), self._doppler)
        above_noise = cfar.threshold(scatter.noise, self._shape[2], self._false_alarm_rate)
        threshold = max(above_noise, self._floor * scatter.powers.max())
        if self._object_gap:
            return self._objects(scatter, threshold)
        self._clean(scatter, threshold)
        points = sorted(scatter.points, key=lambda echo: -abs(echo.gain))
        return [_detection(echo, echo.position, scatter.noise) for echo in points]

    def image(self, echoes: Complex, azimuths: Real, farthest: float) -> tuple[Real, Real]:
        """Focus on the horizontal plane, at the strongest Doppler of each range.

        Returns:
            Ranges [R], and the power [R, azimuths].
        """
        count = min(self._ranges.bins, int(2 * farthest / self._ranges.bin_length) + 2)
        profiles = self._profiles(echoes)[:count]
        lengths = np.arange(count) * self._ranges.bin_length
        directions = np.stack([np.cos(azimuths), np.sin(azimuths), 0 * azimuths], axis=1)
        rows = [
            self._aperture.focus(
                self._doppler.snapshot(profile, powers.argmax()),
                self._aperture.points(directions, length),
                self._ranges.frequency,
            )
            for profile, powers, length in zip(
                profiles, self._doppler.powers(profiles), lengths, strict=True
            )
        ]
        return lengths / 2, np.array(rows)

    def _profiles(self, echoes: Complex) -> Complex:
        """Scaled to about one, so that no power leaves the range of a float."""
        if echoes.shape != self._shape:
            raise InputError(f"the echoes must have the shape {self._shape}, not {echoes.shape}")
        return self._ranges(echoes, scale=1 / max(float(abs(echoes[0].real).max()), 1e-30))

    def _objects(self, scatter: Scatter, threshold: float) -> list[Detection]:
        """Each one's strongest glint is fitted as a point, so a true point is found as exactly."""
        from nfisac.sensing import objects

        centre = self._aperture.centre
        glints = self._glints.find(scatter, threshold, self._floor)
        detections = []
        for parts in objects.group(glints, self._object_gap, centre)[:MOST_TARGETS]:
            glint = parts[0]
            direction = (glint.position - centre) / np.linalg.norm(glint.position - centre)
            guess = PointEcho(
                self._sensor, glint.position, direction * glint.radial_velocity, glint.gain
            )
            scatter.refit([scatter.add(guess)], weakest=-1)
            fitted = scatter.points[-1]
            correction = fitted.position - glint.position
            if np.linalg.norm(correction) > self._object_gap / 2:  # it slid to a brighter neighbour
                fitted, correction = guess, 0 * correction
            position = objects.middle(parts) + correction
            detections.append(_detection(fitted, position, scatter.noise))
        return detections

    def _clean(self, scatter: Scatter, threshold: float) -> None:
        """Fit and subtract the strongest cell's point, until no cell crosses the threshold."""
        weakest = np.sqrt(LEAST_SHARE * (threshold - scatter.noise))
        open_bins = np.ones((self._ranges.bins, 1), bool)
        for _ in range(3 * MOST_TARGETS):
            powers = scatter.powers * open_bins
            range_bin, doppler_bin = cell = divmod(int(powers.argmax()), powers.shape[1])
            if not powers[cell] > threshold or len(scatter.points) == MOST_TARGETS:
                return
            new = self._first_guess(scatter.residual, range_bin, doppler_bin)
            # A point that was fitted beside an unknown neighbour may have left this behind.
            scatter.refit(scatter.leaking_into(new), weakest)
            if scatter.powers[cell] < max(threshold, powers[cell] / 2):
                continue
            count = len(scatter.points)
            scatter.refit([*scatter.leaking_into(new), scatter.add(new)], weakest)
            open_bins[range_bin] = len(scatter.points) > count  # or what is left is not a point

    def _first_guess(self, profiles: Complex, range_bin: int, doppler_bin: int) -> PointEcho:
        """The brightest direction in a cell, then the range at which that beam peaks."""
        aperture, ranges = self._aperture, self._ranges
        bins = range_bin + np.arange(-ranges.main_lobe, ranges.main_lobe + 1)
        snapshots = self._doppler.snapshot(profiles[bins % ranges.bins], doppler_bin)
        reach = (range_bin - 2) * ranges.bin_length, (range_bin + 2) * ranges.bin_length
        point = aperture.brightest(snapshots[ranges.main_lobe], reach, ranges.frequency)

        steering = steering_vectors(point, aperture.antennas, speed_of_light / ranges.frequency)
        beam = snapshots @ steering.conj() / len(steering)
        peak = _climb(abs(beam), ranges.main_lobe)
        length = (
            bins[peak] + vertex(np.log(abs(beam[peak - 1 : peak + 2]) + 1e-30))
        ) * ranges.bin_length
        direction = (point - aperture.centre) / np.linalg.norm(point - aperture.centre)
        velocity = direction * self._doppler.rates[doppler_bin] / 2
        return PointEcho(
            self._sensor, aperture.points(direction, length), velocity, complex(beam[peak])
        )


def _detection(echo: PointEcho, position: Real, noise: float) -> Detection:
    snr = abs(echo.gain) ** 2 / max(noise, 1e-30)
    return Detection(tuple(position.tolist()), echo.path_rate / 2, float(10 * np.log10(snr)))


def _climb(values: Real, index: int) -> int:
    """The nearest peak uphill, short of the ends."""
    while (
        1 <= (higher := index - 1 + int(values[index - 1 : index + 2].argmax())) < len(values) - 1
    ):
        if not values[higher] > values[index]:
            break
        index = higher
    return index
