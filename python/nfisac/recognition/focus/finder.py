"""Finding the objects in a dwell, from its echoes alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from nfisac.aliases import Complex, Real, Values
from nfisac.power import mean_power
from nfisac.recognition.dwell import Dwell
from nfisac.recognition.focus.cross import Cross, Line, Place, metres_to_cosine
from nfisac.recognition.focus.ranging import (
    NEAREST,
    Autofocus,
    Delays,
    sharpest_distance,
    strongest,
)
from nfisac.sensing import cfar

MOST_OBJECTS = 8
SURVEYED_TONES = 2
FALSE_ALARM_RATE = 1e-9  # for a beam, if the noise level were known exactly
# Below the strongest echo. A poorly calibrated array has stray beams up to the first of these,
# which stay within so many times the median. The window's sidelobes set the second.
STRAY_BEAMS, SIDELOBES, STRAY_MARGIN = 1e-2, 2e-5, 20
SNAPSHOTS = 5
OUTLINE_DB = 28  # below its peak, an echo no longer draws an object's centre
HALF_WIDTH, HALF_HEIGHT, NULLED_HALF_WIDTH, COVERED_HALF_WIDTH = 4.5, 3.0, 2.5, 3.3  # metres
NULL_DEPTH = 30  # in amplitude, for a neighbour of equal strength


@dataclass(frozen=True)
class Sighting:
    """`power` and `noise` are in one beam, after the echoes are multiplied by `scale`."""

    place: Place
    power: float
    noise: float
    scale: float


class Finder:
    def __init__(self, dwell: Dwell) -> None:
        self.cross = cross = Cross(dwell)
        self.delays = Delays(dwell.frequencies)
        self._dwell = dwell
        self._tones = np.argsort(abs(dwell.frequencies - dwell.carrier))[:SURVEYED_TONES]
        self._tuning = dwell.carrier / dwell.frequencies[self._tones].mean()
        self._focuses = [
            Autofocus(line, cross.wavelength * self._tuning) for line in (cross.tx, cross.rx)
        ]

    def sightings(self, echoes: Complex) -> Iterator[Sighting]:
        """Each echo that stands apart in azimuth, strongest first. A bus may give several."""
        tx = self.cross.tx
        slices = echoes[0, self._tones]
        scale = 1 / max(float(abs(slices.real).max()), 1e-37)
        slices = slices * np.float32(scale)
        beams = tx.beams(slices)
        profile = _profile(beams)
        found: list[Sighting] = []
        noise, peaks = _peaks(profile, looks=beams.size // len(profile))
        for peak in peaks:
            cosine, power = float(tx.cosines[peak]), float(profile[peak])
            if any(self._covers(other.place, cosine) for other in found):
                continue
            nulling = self._nulling(found, power)
            if nulling is not None:
                beams = tx.beams(slices @ nulling)
            place = self._locate(echoes[0], slices, beams, cosine, nulling, scale)
            found.append(Sighting(place, power, noise, scale))
            yield found[-1]
            if len(found) == MOST_OBJECTS:
                return

    def again(self, echoes: Complex, earlier: Sighting, noise: float) -> Sighting:
        """In echoes of about unit size that hold its object alone, with this noise in a beam."""
        tx, slices = self.cross.tx, echoes[0, self._tones]
        beams = tx.beams(slices)
        profile = _profile(beams)
        peak = (profile * self._covers(earlier.place, tx.cosines)).argmax()
        place = self._locate(echoes[0], slices, beams, float(tx.cosines[peak]), None, 1)
        return Sighting(place, float(profile[peak]), noise, 1)

    def _nulling(self, others: Sequence[Sighting], power: float) -> Complex | None:
        """A matrix [T, T] that hides the others from an echo of this power."""
        if not others:
            return None
        count = len(self.cross.tx.offsets)
        covariance = np.eye(count, dtype=complex)
        for other in others:
            place = other.place
            width = NULLED_HALF_WIDTH * metres_to_cosine(place.across, place.distance)
            cosines = (place.across + np.linspace(-width, width, count)).clip(-1, 1)
            weights = self.cross.tx.weights(cosines, place.distance, self._dwell.carrier)
            spread = weights.T @ weights.conj()
            spread *= max(1, 2 * width / self.cross.tx.beamwidth) / count**2
            covariance += NULL_DEPTH * np.sqrt(other.power / power) * spread
        return np.linalg.inv(covariance).astype(np.complex64)

    def _covers(self, place: Place, cosine: Real | float) -> Values:
        reach = COVERED_HALF_WIDTH * metres_to_cosine(place.across, place.distance)
        return np.less(abs(cosine * self._tuning - place.across), reach)

    def _locate(
        self,
        frame: Complex,
        slices: Complex,
        across: Complex,
        cosine: float,
        nulling: Complex | None,
        scale: float,
    ) -> Place:
        tx, rx = self.cross.tx, self.cross.rx
        up = rx.coarse_beams(slices if nulling is None else slices @ nulling)
        # Each line's strongest beams are snapshots for the other line.
        near = abs(tx.cosines[::2] - cosine) < 4 * tx.beamwidth
        along_rx = strongest(_rows(across[..., ::2][..., near]), SNAPSHOTS)
        along_tx = strongest(up.reshape(-1, up.shape[2]), SNAPSHOTS)
        heights = _profile(rx.beams(along_rx) * np.linalg.norm(along_rx, axis=1)[:, None])
        rise = float(rx.cosines[heights.argmax()])
        distance = sharpest_distance(
            self._focuses[0].blur(along_tx, cosine) + self._focuses[1].blur(along_rx, rise)
        )
        cosine = self._tuning * _centre(tx, _profile(across), cosine, HALF_WIDTH / distance)
        rise = self._tuning * _centre(rx, heights, rise, HALF_HEIGHT / distance)

        if len(frame) > 1:
            spacing = max(tx.beamwidth, 0.5 / distance)
            cosines = (cosine + spacing * np.arange(-1.0, 2)).clip(-1, 1)
            weights = tx.weights(cosines, distance, self._dwell.frequencies[:, None]) * tx.window
            weights = weights.swapaxes(1, 2) * np.float32(scale)
            snapshots = frame @ (weights if nulling is None else nulling @ weights)
            distance = self.delays.refined(snapshots.reshape(len(frame), -1), distance)
        return Place(max(distance, NEAREST), *np.clip([cosine, rise], -1, 1).tolist())


def _rows(beams: Complex) -> Complex:
    """From [slices, antennas, beams] to [slices × beams, antennas]."""
    return beams.swapaxes(1, 2).reshape(-1, beams.shape[1])


def _profile(beams: Complex) -> Real:
    """The mean power of each beam, from [..., beams]."""
    return mean_power(beams.reshape(-1, beams.shape[-1]))


def _peaks(profile: Real, looks: int) -> tuple[float, list[int]]:
    """The noise level, and the beams that stand above it and their neighbours, strongest first."""
    noise, top = cfar.noise_level(profile, looks), profile.max()
    threshold = max(
        cfar.threshold(noise, looks, FALSE_ALARM_RATE),
        min(STRAY_MARGIN * noise, STRAY_BEAMS * top),
        SIDELOBES * top,
    )
    around = np.concatenate([profile[-1:], profile, profile[:1]])
    peaks = np.flatnonzero(
        (profile > threshold) & (profile >= around[:-2]) & (profile > around[2:])
    )
    return noise, peaks[np.argsort(-profile[peaks])].tolist()


def _centre(line: Line, profile: Real, cosine: float, reach: float) -> float:
    """Of the echo's outline, which one bright glint barely moves."""
    levels = 10 * np.log10(profile + 1e-30)
    top = levels[abs(line.cosines - cosine).argmin()]
    weights = (levels - top + OUTLINE_DB).clip(0)
    for _ in range(2):
        own = weights * (abs(line.cosines - cosine) < reach + line.beamwidth)
        cosine = float(own @ line.cosines / own.sum())
    return cosine
