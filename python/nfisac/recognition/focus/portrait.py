"""What the network reads of one object, in the same form for every dwell.

Focusing takes out the object's distance and direction, so it fills a grid in metres. Frames and
tones are then summed up in layers of that grid. docs/recognition.md lists the layers and the cues.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.constants import speed_of_light

from nfisac._kernels import products
from nfisac.aliases import Bytes, Complex, Real, Values
from nfisac.power import mean_power
from nfisac.propagation.wavefront import phasors
from nfisac.recognition.dwell import Dwell
from nfisac.recognition.focus.closeup import HEIGHT, WIDTH, Axis, Closeups, polynomials
from nfisac.recognition.focus.cross import Line, metres_to_cosine
from nfisac.recognition.focus.finder import Finder, Sighting
from nfisac.recognition.focus.layout import (
    COLUMNS,
    DEPTH_MODES,
    DEPTHS,
    INPUTS,
    MODES,
    MOTIONS,
    ROWS,
    TAPERS,
)

CELL = 0.3  # metres
GRID_DISTANCES = (4.0, 40.0)  # beyond these the grid keeps its angles, not its metres
BEAM_IN_CELLS = 1.25  # a near object is seen through part of the array, so that it misses no cell
LONGEST_DWELL = 8e-3  # seconds, in which a vehicle stays within a cell
RANGE_DB, DEPTH_RANGE_DB = 60, 24
FAINTEST = 10 ** (-RANGE_DB / 10)


@dataclass(frozen=True)
class Portrait:
    """`image` is [elevation, azimuth, layer]. One frame gives no radial velocity.

    `has_strays` if some of the echo comes from well before or behind the focus.
    """

    image: Bytes
    closeup: Bytes
    cues: Real
    radial_velocity: float | None
    has_strays: bool

    @property
    def inputs(self) -> dict[str, Values]:
        return {name: getattr(self, name) for name in INPUTS}


class Painter:
    def __init__(self, dwell: Dwell, finder: Finder) -> None:
        self._dwell, self._cross, self._delays = dwell, finder.cross, finder.delays
        elapsed = dwell.times - dwell.times[0]
        self._times = elapsed[: np.searchsorted(abs(elapsed), LONGEST_DWELL, side="right")]
        self._motions = polynomials(self._times, 1 + MOTIONS)
        self._closeups = Closeups(dwell.frequencies, finder.delays)

    def portrait(self, echoes: Complex, sighting: Sighting) -> Portrait:
        place, tx, rx = sighting.place, self._cross.tx, self._cross.rx
        frequencies, echoes = self._dwell.frequencies, echoes[: len(self._times)]
        across = tx.weights(place.across, place.distance, frequencies) * np.float32(sighting.scale)
        up = rx.weights(place.up, place.distance, frequencies)
        velocity = self._radial_velocity(echoes, across * tx.window)
        slices = self._by_motion(echoes, velocity)

        def focused(rows: Complex, columns: Complex, motion: int = 0) -> Complex:
            """[tones, rows, columns]"""
            return products(products(rows, slices[:, motion], up), columns, across)

        rows = self._beams(rx, ROWS, place.up, place.distance)
        columns = self._beams(tx, COLUMNS, place.across, place.distance).swapaxes(1, 2).copy()
        images = list(map(focused, rows, columns))
        fronts = [mean_power(image) for image in images]
        peak = float(fronts[0].max()) + 1e-30
        image = np.zeros((len(TAPERS) + len(DEPTHS) + MOTIONS, ROWS, COLUMNS), np.float32)
        image[: len(TAPERS)] = _levels(np.stack(fronts) / peak)
        image[len(TAPERS) : -MOTIONS] = self._depths(images[0], fronts[0], place.distance, peak)
        for motion, layer in zip(range(1, slices.shape[1]), image[-MOTIONS:], strict=False):
            layer[:] = _levels(mean_power(focused(rows[0], columns[0], motion)) / peak)

        wavelength = self._cross.wavelength
        upright = Axis(rx, wavelength, place.up, place.distance, HEIGHT)
        level = Axis(tx, wavelength, place.across, place.distance, WIDTH)
        modes = focused(upright.modes[: MODES[0]], level.modes.T)[..., : MODES[1]]
        noise = sighting.noise / tx.gain
        closeup = self._closeups.powers(modes, upright, level, place.distance, noise)
        cues = [
            self._circumstances(sighting, peak, velocity),
            _levels(mean_power(modes).ravel() / peak),
            _depth_modes(images[0]),
        ]
        return Portrait(
            _bytes(image).transpose(1, 2, 0),
            _bytes(_levels(closeup)),
            np.concatenate(cues).astype(np.float16),
            velocity,
            self._delays.has_strays(images[0].reshape(len(up), -1), place.distance, noise),
        )

    def _radial_velocity(self, echoes: Complex, weights: Complex) -> float | None:
        """From the turn of phase between frames, in the object's beam at the middle tone."""
        if len(echoes) == 1:
            return None
        tone = len(weights) // 2
        series = echoes[:, tone] @ weights[tone]
        turns = np.angle(np.vdot(series[:-1], series[1:])) / (2 * np.pi)
        interval = self._times[-1] / (len(self._times) - 1)
        return float(-turns * speed_of_light / (2 * self._dwell.frequencies[tone] * interval))

    def _by_motion(self, echoes: Complex, velocity: float | None) -> Complex:
        """[tones, motions, R, T]: what moves with the body, then what drifts against it."""
        if velocity is None:
            return echoes.swapaxes(0, 1)
        turns = np.outer(self._dwell.frequencies, self._times) * (-2 * velocity / speed_of_light)
        filters = phasors(turns)[:, None] * self._motions
        frames, tones, *antennas = echoes.shape
        series = echoes.reshape(frames, tones, -1).swapaxes(0, 1)
        return products(filters, series).reshape(tones, -1, *antennas)

    def _beams(self, line: Line, count: int, cosine: float, distance: float) -> Complex:
        """[tapers, count, antennas], a cell apart around the focus."""
        distance = min(max(distance, GRID_DISTANCES[0]), GRID_DISTANCES[1])
        cosines = (np.arange(count) - (count - 1) / 2) * (CELL * metres_to_cosine(cosine, distance))
        used = min(1, line.beamwidth * distance / (BEAM_IN_CELLS * CELL)) * line.length / 2
        tapers = (1 - (line.offsets / used) ** 2).clip(0) ** np.array(TAPERS)[:, None]
        tapers /= np.linalg.norm(tapers, axis=1, keepdims=True) + 1e-30
        ramps = phasors(np.outer(cosines, line.offsets / self._cross.wavelength))
        return tapers.astype(np.float32)[:, None] * ramps

    def _depths(self, image: Complex, front: Real, distance: float, peak: float) -> Real:
        """How much of each cell's echo comes from before or behind the focus."""
        weights = self._delays.aligning(distance + np.array(DEPTHS)) / math.sqrt(len(image))
        powers = mean_power((weights @ image.reshape(len(image), -1))[None])
        floor = 100 * FAINTEST * peak
        gains = (powers.reshape(-1, ROWS, COLUMNS) + floor) / (front + floor)
        return 0.5 + 10 / DEPTH_RANGE_DB * np.log10(gains)

    def _circumstances(self, sighting: Sighting, peak: float, velocity: float | None) -> Real:
        place, frames = sighting.place, len(self._times)
        snr = math.log10(peak / frames / (sighting.noise + FAINTEST * peak / frames))
        turns = 2 * abs(velocity or 0) * self._times[-1] / self._cross.wavelength
        return np.array(
            [
                math.log(place.distance / 20),
                abs(place.across),
                3 * place.up,
                min(max(place.up * place.distance / 2, -3), 3),
                snr / 2 - 1,
                snr / 2 + 2 * math.log10(place.distance / 50) - 1,
                math.log(min(len(self._dwell.frequencies), 16)) / 2,
                min(np.ptp(self._dwell.frequencies) / 100e6, 1.5),
                math.log(min(frames, 16)) / 2,
                math.log1p(abs(turns)),
            ]
        )


def _levels(shares: Real) -> Real:
    """From 0 for the faintest to 1 for the peak, in decibels."""
    return 1 + 10 / RANGE_DB * np.log10(shares + FAINTEST)


def _bytes(levels: Real) -> Bytes:
    return np.rint(255 * levels.clip(0, 1)).astype(np.uint8)


def _depth_modes(image: Complex) -> Real:
    """The eigenvalues across the tones: a deep object has more large ones, wherever it is."""
    tones = image.reshape(len(image), -1)
    values = abs(np.linalg.eigvalsh(tones @ tones.conj().T))[::-1] + 1e-30
    modes = np.zeros(DEPTH_MODES)
    modes[: len(values) - 1] = _levels(values[1 : 1 + DEPTH_MODES] / values[0])
    return modes
