"""Splitting a wideband channel into the few spatial components that stand above its noise."""

from dataclasses import dataclass

import numpy as np
import scipy.linalg

from nfisac.aliases import Complex, Real

# From this many subcarriers on, what they have in common can be told from noise.
WIDEBAND = 16
# The largest eigenvalue of pure noise strays a few per cent beyond the Marchenko-Pastur edge.
EDGE_MARGIN = 1.08
ROUNDING_FLOOR = 1e-6  # of the largest eigenvalue, in single precision


@dataclass(frozen=True)
class Components:
    """A channel [F, M] is `mixing` [F, R] times `vectors` [R, M], with noise `variances` [R]."""

    mixing: Complex
    vectors: Complex
    variances: Real


def components(channel: Complex, noise_variance: float | None) -> Components:
    """The singular vectors above the noise, with Gavish and Donoho's optimal shrinkage."""
    small, large = sorted(channel.shape)
    aspect = small / large
    energies, vectors = _right_singular_vectors(channel)
    if noise_variance is None:
        marchenko_pastur_median = 1 - aspect / 3
        noise_variance = float(np.median(energies)) / (large * marchenko_pastur_median)
    noise_variance = max(noise_variance, ROUNDING_FLOOR * energies.max() / large)

    kept = energies > EDGE_MARGIN * (1 + aspect**0.5) ** 2 * large * noise_variance
    excess = energies[kept] / (large * noise_variance)
    shrinkage = np.sqrt((excess - aspect - 1) ** 2 - 4 * aspect) / excess
    mixing = channel @ vectors[kept].conj().T * shrinkage.astype(np.float32)
    return Components(mixing, vectors[kept], noise_variance / energies[kept])


def _right_singular_vectors(channel: Complex) -> tuple[Real, Complex]:
    """With their squared singular values. The smaller Gram matrix gives them faster than an SVD."""
    if len(channel) >= channel.shape[1]:
        energies, columns = scipy.linalg.eigh(channel.conj().T @ channel, driver="evd")
        return energies, columns.conj().T
    energies, columns = scipy.linalg.eigh(channel @ channel.conj().T, driver="evd")
    rows = columns.conj().T @ channel
    return energies, rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-30)
