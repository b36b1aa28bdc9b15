"""What the paper's networks read. Training and classifying both prepare it here."""

from collections.abc import Callable

import numpy as np
import scipy.fft

from nfisac.aliases import Complex, Real
from nfisac.models.runner import as_pairs


def scaled(echoes: Complex) -> Complex:
    """To a peak of one, as in the paper's Eq. 20."""
    return (echoes / (abs(echoes).max() or 1)).astype(np.complex64, copy=False)


def spectrum(echoes: Complex) -> Real:
    """The magnitude of the 4-D FFT, averaged over both angles, as [Doppler bins, delay bins]."""
    magnitudes = np.fft.fftshift(abs(scipy.fft.fftn(scaled(echoes))).mean(axis=(2, 3)))
    return magnitudes / (magnitudes.max() or 1)


WHOLE_DWELL_INPUTS: dict[str, Callable[[Complex], Real]] = {
    "echoes": lambda echoes: as_pairs(scaled(echoes)),
    "spectrum": spectrum,
}
