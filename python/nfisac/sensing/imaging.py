"""Pictures of one object: its near-field image, and its micro-Doppler spectrogram."""

import numpy as np
from scipy.constants import speed_of_light

from nfisac.aliases import Complex, Real
from nfisac.propagation.wavefront import distances, phasors

BLOCK = 1 << 20  # points times antennas
KAISER_BETA = 10.5  # sidelobes at −77 dB, under even a small wheel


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
    return np.square(np.abs(sums)).reshape(points.shape[:-1])


def spectrogram(series: Complex, window: int) -> Real:
    """The power of [samples, channels] as [Doppler bins, windows], with zero in the middle."""
    windows = np.lib.stride_tricks.sliding_window_view(series, window, axis=0)
    spectra = np.fft.fft(windows * np.kaiser(window, KAISER_BETA), 4 * window)
    return np.fft.fftshift((abs(spectra) ** 2).mean(axis=1), axes=1).T
