"""From a frame of echoes to range profiles, and from those to a range-Doppler map."""

import numpy as np
import scipy.fft
from scipy.constants import speed_of_light

from nfisac import _kernels
from nfisac.aliases import Complex, Integers, Real
from nfisac.propagation.wavefront import phasors
from nfisac.scene import Scene
from nfisac.sensing.probe import chirp

KAISER_BETA = 10.5  # sidelobes at −77 dB
MAIN_LOBE = 3.5  # resolution cells to each side, at that β
RANGE_OVERSAMPLING = 1.25
DOPPLER_OVERSAMPLING = 2
SHAPE_STEPS = 4096  # per bin; rounding to a step errs at −80 dB


class RangeTransform:
    """Compresses subcarriers into bins of path length, out and back.

    A path of length L with unit gain gives bin n the value exp(−j2πfL/c)·shape(n − L/bin_length),
    where f is `frequency` and the shape is real, with a peak of 1.
    """

    def __init__(self, scene: Scene) -> None:
        waveform = scene.waveform
        self._used = waveform.used
        count = waveform.used_count
        self.bins = scipy.fft.next_fast_len(int(np.ceil(RANGE_OVERSAMPLING * count)))
        self.bin_length = speed_of_light / (self.bins * waveform.spacing)
        self.main_lobe = int(np.ceil(MAIN_LOBE * self.bins / count))
        # An odd count has a middle subcarrier, which makes the shape real and periodic.
        self._offsets = np.arange(-((count - 1) // 2), (count - 1) // 2 + 1)
        self.frequency = float(scene.frequencies[self._used][-self._offsets[0]])
        window = np.kaiser(len(self._offsets), KAISER_BETA)
        self._window = window / window.sum()
        matched = chirp(waveform)[self._used][: len(window)].conj()
        self._weights = self._window * matched
        self._centring = phasors(-self._offsets[0] * np.arange(self.bins) / self.bins)
        self._shapes = self._tabulate_shapes()

    def __call__(self, echoes: Complex, scale: float = 1.0) -> Complex:
        """From [symbols, subcarriers, antennas] to [bins, symbols, antennas]."""
        return _kernels.compress_range(
            echoes, self._used.start, scale * self._weights, self._centring
        )

    def footprint(self, lengths: Real) -> tuple[Integers, Real]:
        """The bins that paths of these lengths [n] reach, and what they put there.

        Returns:
            Bins [B], and [2, B, n]: the shape, and its derivative by length.
        """
        places = lengths / self.bin_length
        first = int(np.ceil(places.min())) - self.main_lobe
        bins = np.arange(first, min(int(places.max()) + self.main_lobe + 1, first + self.bins))
        middle = self._shapes.shape[1] // 2
        steps = np.rint((first - places) * SHAPE_STEPS).astype(np.intp) + middle
        indices = steps + SHAPE_STEPS * (bins - first)[:, None]
        return bins % self.bins, self._shapes.take(indices, axis=1, mode="clip")

    def _tabulate_shapes(self) -> Real:
        from scipy.interpolate import CubicSpline  # slow to import

        coarse = np.linspace(-self.main_lobe, self.main_lobe, 32 * self.main_lobe + 1)
        shape = np.cos(2 * np.pi * np.outer(coarse, self._offsets) / self.bins) @ self._window
        spline = CubicSpline(coarse, shape)
        fine = np.linspace(-self.main_lobe, self.main_lobe, 2 * SHAPE_STEPS * self.main_lobe + 1)
        table = np.stack([spline(fine), -spline(fine, 1) / self.bin_length])
        return np.pad(table, [(0, 0), (1, 1)]).astype(np.float32)


class DopplerTransform:
    """Sorts a frame's symbols by how fast a path lengthens."""

    def __init__(self, times: Real, frequency: float, symbol_duration: float) -> None:
        count = DOPPLER_OVERSAMPLING * len(times) if len(times) > 1 else 1
        shifts = scipy.fft.fftfreq(count, symbol_duration)
        self.rates = shifts * speed_of_light / frequency
        self._matched = phasors(-np.outer(shifts, times)) / len(times)

    def snapshot(self, profile: Complex, doppler_bin: int) -> Complex:
        """From [..., symbols, antennas] to [..., antennas]."""
        return self._matched[doppler_bin] @ profile

    def powers(self, profiles: Complex) -> Real:
        """From [bins, symbols, antennas] to the mean power over antennas, [bins, Doppler bins]."""
        return _kernels.filter_powers(self._matched, profiles)

    def strongest(self, series: Complex) -> tuple[float, complex]:
        """The rate and the gain of the strongest tone in one beam's [symbols]."""
        spectrum = self._matched @ series
        peak = int(abs(spectrum).argmax())
        offset = vertex(abs(spectrum.take([peak - 1, peak, peak + 1], mode="wrap")))
        return float(self.rates[peak] + offset * self.rates[1 % len(self.rates)]), complex(
            spectrum[peak]
        )


def vertex(three: Real) -> float:
    """Of the parabola through three values, from the middle one."""
    bend = three[0] - 2 * three[1] + three[2]
    return float(np.clip((three[0] - three[2]) / (2 * bend), -1, 1)) if bend < 0 else 0.0
