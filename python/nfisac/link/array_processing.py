"""OFDM and combining across an array, on NumPy arrays. The C++ blocks share these kernels."""

from nfisac import _kernels
from nfisac.aliases import Complex, Real


def modulate(tones: Complex, cyclic_prefix: int) -> Complex:
    """From [symbols, K, antennas] to [symbols, cyclic_prefix + K, antennas], at the same power."""
    return _kernels.convert_symbols(tones, _kernels.Domain.time, tones.shape[1], cyclic_prefix)


def demodulate(samples: Complex, cyclic_prefix: int) -> Complex:
    """The inverse of `modulate`."""
    subcarriers = samples.shape[1] - cyclic_prefix
    return _kernels.convert_symbols(samples, _kernels.Domain.frequency, subcarriers, cyclic_prefix)


def combine(received: Complex, channels: Complex, noise_variance: float) -> tuple[Complex, Real]:
    """Separate users of unit power with the unbiased MMSE combiner.

    Args:
        received: [symbols, subcarriers, antennas].
        channels: [subcarriers, users, antennas].

    Returns:
        Symbols [symbols, subcarriers, users], and their errors' variances [subcarriers, users].
    """
    return _kernels.combine(received, channels, noise_variance)
