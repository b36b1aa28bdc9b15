"""Pictures of one object: its near-field image, and its micro-Doppler spectrogram."""

import numpy as np
from scipy.constants import speed_of_light

from nfisac.aliases import Complex, Real
from nfisac.power import powers_of
from nfisac.propagation.wavefront import distances, phasors
from nfisac.sensing.range_doppler import KAISER_BETA

BLOCK = 1 << 20  # points times antennas


def focus(echoes: Complex, frequencies: Real, rx: Real, tx: Real, points: Real) -> Real:
    """The power at points [..., 3], by back-projection of echoes [frequencies, rx, tx]."""
    flat = points.reshape(-1, 3)
    sums = np.zeros(len(flat), complex)
    step = max(BLOCK // (len(rx) + len(tx)), 1)
    for first in range(0, len(flat), step):
        back, out = (distances(flat[first : first + step], array) for array in (rx, tx))
        for echo, frequency in zip(echoes, frequencies, strict=True):
            turns = -frequency / speed_of_light
            sums[first : first + step] += (phasors(turns * back) @ echo * phasors(turns * out)).sum(
                axis=1
            )
    return powers_of(sums).reshape(points.shape[:-1])


def spectrogram(series: Complex, window: int) -> Real:
    """The power of [samples] as [Doppler bins, windows], with zero in the middle."""
    windows = np.lib.stride_tricks.sliding_window_view(series, window)
    spectra = np.fft.fft(windows * np.kaiser(window, KAISER_BETA), 4 * window)
    return np.fft.fftshift(powers_of(spectra), axes=1).T
