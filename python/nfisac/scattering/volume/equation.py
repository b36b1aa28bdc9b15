"""Solving the equation on one grid at one frequency.

With α the cells' polarisability, S = √α and K = k²G + I/3, the polarisation S·x solves
(I − S·K·S)·x = S·E. That matrix is complex symmetric, and S preconditions it.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from nfisac import _kernels
from nfisac.aliases import Complex, Real
from nfisac.errors import ConvergenceError
from nfisac.scattering.antennas import Array
from nfisac.scattering.volume import kernel
from nfisac.scattering.volume.grid import AS_MATRIX, Cells

MOST_ITERATIONS = 10_000
SAMPLED_CELLS = 1_500  # enough to show the incident fields' rank
FIELD_BLOCK = 1 << 15  # antennas times cells; it then stays in the cache


@dataclass(frozen=True)
class Beams:
    """Mixtures of an array's antennas whose fields are orthogonal over the body.

    Attributes:
        mixing: [beams, antennas].
        unmixing: [antennas, beams].
        strengths: of their fields, against the first.
    """

    array: Array
    mixing: Complex
    unmixing: Complex
    strengths: Real

    @classmethod
    def of(cls, array: Array, cells: Cells, wavenumber: float, residual: float) -> "Beams":
        sample = np.random.default_rng(0).permutation(len(cells.centres))[:SAMPLED_CELLS]
        fields = array.fields(cells.centres[sample], wavenumber).reshape(len(array), -1)
        norms = np.linalg.norm(fields, axis=1, keepdims=True)
        unit = (fields / norms).astype(complex)
        powers, vectors = np.linalg.eigh(unit @ unit.conj().T)
        kept = np.flatnonzero(powers > residual**2 * powers[-1])[::-1]
        mixing = (vectors[:, kept] / norms).conj().T.astype(np.complex64)
        return cls(array, mixing, vectors[:, kept] * norms, np.sqrt(powers[kept] / powers[-1]))

    def work(self, residual: float) -> float:
        return float(np.log(self.strengths / residual).sum())


def solve(cells: Cells, tx: Array, rx: Array, wavenumber: float, residual: float) -> Complex:
    """The response [receivers, transmitters], from as few solutions as the fields' rank allows."""
    sending, receiving = (Beams.of(array, cells, wavenumber, residual) for array in (tx, rx))
    if receiving.work(residual) < sending.work(residual):
        return _solve_beams(cells, receiving, sending, wavenumber, residual).T
    return _solve_beams(cells, sending, receiving, wavenumber, residual)


def cocr(matrix: Callable[[Complex], Complex], target: Complex, residual: float) -> Complex:
    """Conjugate orthogonal conjugate residuals (Sogabe and Zhang), for a symmetric matrix."""
    norm = np.linalg.norm(target)
    solution, remainder = np.zeros_like(target), target / norm
    direction, image, energy = np.zeros_like(target), np.zeros_like(target), 1 + 0j
    for _ in range(MOST_ITERATIONS):
        mapped = matrix(remainder)
        earlier, energy = energy, _dot(remainder, mapped)
        for vector, fresh in (direction, remainder), (image, mapped):
            vector *= energy / earlier
            vector += fresh
        step = energy / _dot(image, image)
        solution += step * direction
        remainder -= step * image
        if not np.vdot(remainder, remainder).real > residual**2:
            break
    # In single precision the running remainder can drift from the true one.
    if not (reached := np.linalg.norm(matrix(solution) - target / norm)) < 3 * residual:
        raise ConvergenceError(
            f"the volume solver stopped at a residual of {reached:.1g}: the body's contrast is too "
            'high, or it rings too long. For an opaque body, use solver="surface"'
        )
    return solution * norm


def _dot(one: Complex, other: Complex) -> complex:
    """With no conjugate a wave's terms nearly cancel, so a sum in floats would stall the solver."""
    return complex((one * other).sum(dtype=complex))


def _solve_beams(
    cells: Cells, driven: Beams, probing: Beams, wavenumber: float, residual: float
) -> Complex:
    spectrum = kernel.spectrum(cells.shape, wavenumber * cells.side)
    matrix = _kernels.VolumeOperator(cells.shape, spectrum, cells.indices, cells.scales)
    del spectrum
    fields = np.empty((len(driven.mixing), 3 * len(cells.indices)), np.complex64)
    for part, block in _scaled_fields(cells, driven.array, wavenumber):
        fields[:, part] = driven.mixing @ block
    for field, strength in zip(fields, driven.strengths, strict=True):
        field[:] = cocr(matrix, field, min(residual / strength, 0.3))
    received = sum(
        (block @ fields[:, part].T).astype(complex)
        for part, block in _scaled_fields(cells, probing.array, wavenumber)
    )
    return wavenumber**2 * cells.side**3 * received @ driven.unmixing.T


def _scaled_fields(
    cells: Cells, array: Array, wavenumber: float
) -> Iterator[tuple[slice, Complex]]:
    """S·E in blocks of [antennas, 3·cells], each with its place."""
    step = max(FIELD_BLOCK // len(array), 64)
    for first in range(0, len(cells.centres), step):
        fields = array.fields(cells.centres[first : first + step], wavenumber)
        scales = cells.scales[first : first + step, AS_MATRIX]
        scaled = (fields.swapaxes(0, 1) @ scales).swapaxes(0, 1)
        yield slice(3 * first, 3 * (first + step)), scaled.reshape(len(array), -1)
