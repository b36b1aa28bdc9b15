"""A cross of two lines of antennas. The level one sees azimuth, and the upright one elevation."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import scipy.fft
from scipy.constants import speed_of_light

from nfisac._kernels import products
from nfisac.aliases import Complex, Real
from nfisac.errors import InputError
from nfisac.propagation.wavefront import phasors
from nfisac.recognition.dwell import Dwell
from nfisac.scene.arrays import FLAT, front

FEWEST_ANTENNAS = 12
WIDEST_SPACING = 0.51  # wavelengths; any wider, and an object has twins
SURVEY_BETA = 7.0  # a Kaiser window with sidelobes at −51 dB


@dataclass(frozen=True)
class Place:
    """From the cross's centre. `across` and `up` are cosines to the two lines."""

    distance: float
    across: float
    up: float


class Line:
    """Evenly spaced antennas.

    Attributes:
        offsets: from its centre along its axis, in metres.
        cosines: of the directions that `beams` looks in, half a beam apart.
        gain: of noise power, in such a beam.
    """

    def __init__(self, positions: Real, wavelength: float, name: str) -> None:
        count, span = len(positions), positions[-1] - positions[0]
        self.length = float(np.linalg.norm(span))
        if count < FEWEST_ANTENNAS or not self.length:
            raise InputError(f"focusing needs {FEWEST_ANTENNAS} or more {name} antennas in a line")
        self.centre, self.axis = positions.mean(axis=0), span / self.length
        self.offsets = np.linspace(-0.5, 0.5, count) * self.length
        spacing = self.length / (count - 1)
        astray = abs(self.centre + np.outer(self.offsets, self.axis) - positions).max()
        if astray > 5 * FLAT * wavelength or spacing > WIDEST_SPACING * wavelength:
            raise InputError(
                f"focusing needs the {name} antennas in an even line, at most λ/2 apart"
            )
        self.cosines = (scipy.fft.fftfreq(2 * count, spacing) * wavelength).clip(-1, 1)
        self.beamwidth = wavelength / self.length
        self.window = kaiser(count, SURVEY_BETA)
        self._transform = transform(count, SURVEY_BETA)
        self._coarse = self._transform.T[::2].copy()
        self.gain = float(self.window @ self.window)

    def beams(self, snapshots: Complex) -> Complex:
        """Far-field ones, from [..., antennas] to [..., cosines]."""
        rows = snapshots.reshape(-1, len(self.offsets))
        return products(rows, self._transform).reshape(*snapshots.shape[:-1], -1)

    def coarse_beams(self, columns: Complex) -> Complex:
        """Every other one, from [slices, antennas, snapshots] to [slices, beams, snapshots]."""
        return products(self._coarse, columns)

    def weights(self, cosines: Real | float, distance: float, frequencies: Real | float) -> Complex:
        """Those that focus there, as [..., antennas]. Cosines and frequencies broadcast."""
        along = np.multiply.outer(cosines, 2 * distance * self.offsets)
        excess = np.sqrt(distance**2 - along + self.offsets**2) - distance
        return phasors(excess * (np.asarray(frequencies)[..., None] / -speed_of_light))


class Cross:
    """The transmit antennas lie level, and the receive antennas rise through their middle."""

    def __init__(self, dwell: Dwell) -> None:
        self.wavelength = speed_of_light / dwell.carrier
        self.tx = Line(dwell.tx_positions, self.wavelength, "transmit")
        self.rx = Line(dwell.rx_positions, self.wavelength, "receive")
        apart = math.dist(self.tx.centre, self.rx.centre)
        if abs(self.tx.axis[2]) > 0.05 or self.rx.axis[2] < 0.99 or apart > self.rx.length:
            raise InputError(
                "focusing needs a cross: level transmit antennas, and receive antennas that rise "
                "past their middle"
            )
        self._centre = (self.tx.centre + self.rx.centre) / 2
        self._front = front(np.stack([self.tx.axis, self.rx.axis]))

    def position(self, place: Place) -> Real:
        """A plane cannot tell front from back, so it is in front."""
        ahead = math.sqrt(max(0, 1 - place.across**2 - place.up**2))
        direction = place.across * self.tx.axis + place.up * self.rx.axis + ahead * self._front
        return self._centre + place.distance * direction


@lru_cache(maxsize=16)
def kaiser(count: int, beta: float) -> Real:
    return np.kaiser(count, beta).astype(np.float32)


@lru_cache(maxsize=16)
def transform(count: int, beta: float) -> Complex:
    """A windowed DFT, [antennas, twice as many beams]. At these sizes it is quicker than an FFT."""
    turns = np.outer(np.arange(count), np.arange(2 * count)) / (2 * count)
    return kaiser(count, beta)[:, None] * phasors(turns)


def metres_to_cosine(cosine: float, distance: float) -> float:
    """How far a cosine changes for each metre sideways."""
    return max(0.5, math.sqrt(max(0, 1 - cosine**2))) / distance
