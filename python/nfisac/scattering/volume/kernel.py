"""The dyadic Green's function between the cells of a grid."""

import numpy as np

from nfisac.aliases import Complex, Integers, Real

COMPONENTS = ((0, 0), (1, 1), (2, 2), (1, 2), (0, 2), (0, 1))


def periods_for(shape: Integers) -> list[int]:
    """Even FFT lengths with small factors, long enough that the convolution does not wrap."""
    lengths = np.sort(
        [2**a * odd for a in range(1, 40) for odd in (1, 3, 5, 7, 9, 13, 15, 25, 35, 45)]
    )
    return [int(lengths[np.searchsorted(lengths, 2 * cells - 1)]) for cells in shape]


def sample_counts(shape: Integers) -> Integers:
    """Spatial frequencies along each axis: so many that the truncated function does not alias."""
    return ((_reach(shape) + shape) / 2).astype(np.int64) + 4


def spectrum(shape: Integers, wavenumber: float) -> Complex:
    """The first octant of the FFT of k²G + I/3, as `VolumeOperator` takes it. Lengths are in cells.

    Sampling G itself would need a self term, and errs badly between neighbours. Cut off beyond the
    grid, G has a smooth transform (Vico, Greengard and Ferrando), which is taken on the grid's own
    band.
    """
    axes = [(np.arange(count) + 0.5) * np.pi / count for count in sample_counts(shape)]
    waves = [wave.astype(np.float32) for wave in np.meshgrid(*axes, indexing="ij", sparse=True)]
    scalar = np.stack([_truncated(x, axes[1], axes[2], wavenumber, _reach(shape)) for x in axes[0]])
    periods = periods_for(shape)
    result = np.empty([period // 2 + 1 for period in periods] + [6], np.complex64)
    for index, (i, j) in enumerate(COMPONENTS):
        values = scalar * (np.float32((i == j) * wavenumber**2) - waves[i] * waves[j])
        values += (i == j) / 3
        for axis in range(3):
            is_odd = i != j and axis in (i, j)
            values = np.tensordot(
                values, _resampling(axes[axis], shape[axis], periods[axis], is_odd), (0, 1)
            )
        result[..., index] = values
    return result


def _reach(shape: Integers) -> float:
    return float(np.linalg.norm(shape)) + 2


def _truncated(x: float, y: Real, z: Real, k: float, reach: float) -> Complex:
    """The transform of exp(−jkR)/(4πR) for R < reach, on one plane. It has no pole at s = k."""
    s = np.sqrt(x**2 + y[:, None] ** 2 + z**2)

    def integral(rate: Real) -> Complex:
        return reach * np.exp(0.5j * rate * reach) * np.sinc(rate * reach / (2 * np.pi))

    return ((integral(s - k) - integral(-s - k)) / (2j * s)).astype(np.complex64)


def _resampling(waves: Real, cells: int, period: int, is_odd: bool) -> Real:
    """From the band's samples to the offsets between cells, and on to the FFT's bins."""
    basis, offsets = np.sin if is_odd else np.cos, np.arange(1 - cells, cells)
    bins = 2 * np.pi * np.arange(period // 2 + 1) / period
    matrix = basis(np.outer(bins, offsets)) @ basis(np.outer(offsets, waves))
    return (matrix / (len(waves) * period)).astype(np.float32)
