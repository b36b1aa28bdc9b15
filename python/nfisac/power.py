"""The power of samples at any scale."""

import numpy as np

from nfisac.aliases import Complex, Real


def powers_of(values: Complex) -> Real:
    """|values|² in double, because the square of a physical amplitude can leave a float's range."""
    return np.square(abs(values), dtype=float)


def mean_power(values: Complex) -> Real:
    """Over the first axis, in single precision: for complex64 values of about unit size."""
    pairs = values.view(np.float32)
    squares = np.einsum("k...,k...->...", pairs, pairs)
    return (squares[..., ::2] + squares[..., 1::2]) / len(values)
