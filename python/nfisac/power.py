"""The power of samples at any scale."""

import numpy as np

from nfisac.aliases import Complex, Real


def powers_of(values: Complex) -> Real:
    """|values|² in double, because the square of a physical amplitude can leave a float's range."""
    return np.square(abs(values), dtype=float)
