"""The recognition paper's coupled dipoles: each point of a cloud is taken for a cubic cell.

It is here to reproduce that paper. A cloud's points are too far apart for the result to converge.
"""

from collections.abc import Sequence

import numpy as np
import scipy.linalg
from scipy.constants import speed_of_light

from nfisac.aliases import Complex, Real
from nfisac.errors import InputError
from nfisac.scattering import memory
from nfisac.scattering.antennas import Array, green
from nfisac.scattering.body import Body
from nfisac.scattering.clouds import spacing

ROWS_AT_ONCE = 64


def respond(
    bodies: Sequence[Body], tx: Array, rx: Array, frequencies: Real, cell: float | None
) -> Complex:
    """The cells' side defaults to the points' spacing."""
    if any(body.faces is not None for body in bodies):
        raise InputError("coupled dipoles take point clouds, not meshes")
    points, firsts = np.unique(
        np.concatenate([body.vertices for body in bodies]), axis=0, return_index=True
    )
    permittivities = np.concatenate([body.permittivities for body in bodies])[firsts]
    points, permittivities = points[permittivities != 1], permittivities[permittivities != 1]
    memory.require(
        8 * (3 * len(points)) ** 2, f"coupling {len(points):,} dipoles", "use fewer points"
    )
    side = cell or spacing(points)
    inverse_contrasts = np.zeros(len(points), complex)  # for metal
    np.divide(1, permittivities - 1, inverse_contrasts, where=np.isfinite(permittivities))

    responses = []
    for wavenumber in 2 * np.pi * frequencies / speed_of_light:
        matrix = _interactions(points, wavenumber, side)
        np.fill_diagonal(matrix, (inverse_contrasts - _self_term(wavenumber, side)).repeat(3))
        sent, received = (a.fields(points, wavenumber).reshape(len(a), -1) for a in (tx, rx))
        factors = scipy.linalg.lu_factor(matrix.T, overwrite_a=True, check_finite=False)
        responses.append(
            wavenumber**2 * side**3 * received @ scipy.linalg.lu_solve(factors, sent.T)
        )
    return np.array(responses)


def _interactions(points: Real, wavenumber: float, side: float) -> Complex:
    """−k²·V·G between different points, as [3·points, 3·points]."""
    matrix = np.empty((len(points), 3, len(points), 3), np.complex64)
    for first in range(0, len(points), ROWS_AT_ONCE):
        rows = np.arange(first, min(first + ROWS_AT_ONCE, len(points)))
        offsets = points[rows, None] - points
        offsets[rows - first, rows] = 1
        transverse, radial, directions = green(offsets, wavenumber)
        dyads = (radial[..., None] * directions)[..., None] * directions[..., None, :]
        dyads += transverse[..., None, None] * np.eye(3, dtype=np.float32)
        dyads[rows - first, rows] = 0
        matrix[rows] = -(wavenumber**2) * side**3 * dyads.swapaxes(1, 2)
    return matrix.reshape(3 * len(points), -1)


def _self_term(wavenumber: float, side: float) -> complex:
    """k²G integrated over a sphere of the cell's volume."""
    x = wavenumber * side * (3 / (4 * np.pi)) ** (1 / 3)
    return 2 / 3 * ((1 + 1j * x) * np.exp(-1j * x) - 1) - 1 / 3
