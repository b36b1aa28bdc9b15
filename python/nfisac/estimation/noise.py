"""The noise variance, for estimators that cannot do without one."""

import numpy as np

from nfisac.aliases import Real
from nfisac.estimation.estimator import Observations


def noise_variances(observations: Observations) -> Real:
    """[N]: as given, or else from the median cell of the delay and beam spectrum.

    A few paths leave most of those cells to the noise.
    """
    if observations.noise_variance is not None:
        return observations.noise_variance
    _, tones, antennas = observations.channels.shape
    window = np.outer(np.hanning(tones + 2)[1:-1], np.hanning(antennas + 2)[1:-1])
    spectra = abs(np.fft.fft2(observations.channels * window)) ** 2
    return np.median(spectra, axis=(1, 2)) / (np.log(2) * np.sum(window**2))
