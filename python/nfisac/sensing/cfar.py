"""The constant-false-alarm-rate threshold."""

from functools import lru_cache

import numpy as np
from scipy.special import gammainccinv

from nfisac.aliases import Real


def noise_level(powers: Real, antennas: int) -> float:
    """The mean power of a cell that holds only noise, from the median, which targets barely move.

    Each cell is a mean over antennas, so it has a gamma distribution of that order.
    """
    return float(np.median(powers)) / _exceeded(antennas, 0.5)


def threshold(noise: float, antennas: int, false_alarm_rate: float) -> float:
    """The power that a cell of noise exceeds with this probability."""
    return noise * _exceeded(antennas, false_alarm_rate)


@lru_cache(maxsize=16)
def _exceeded(antennas: int, probability: float) -> float:
    return float(gammainccinv(antennas, probability)) / antennas
