"""Arrays of short dipoles, and their fields."""

import numpy as np
from numpy.typing import ArrayLike

from nfisac import _kernels
from nfisac.aliases import Complex, Real
from nfisac.errors import InputError
from nfisac.propagation.wavefront import phasors


class Array:
    """Short dipoles.

    Args:
        positions: [antennas, 3].
        polarization: [3] or [antennas, 3], real or complex. It is scaled to unit length.
    """

    def __init__(self, positions: ArrayLike, polarization: ArrayLike = (0, 0, 1)) -> None:
        self.positions: Real = np.array(positions, float, ndmin=2)
        if self.positions.shape[1:] != (3,) or not len(self.positions):
            raise InputError(
                f"positions must have the shape [antennas, 3], not {np.shape(positions)}"
            )
        directions = np.asarray(polarization, complex)
        if directions.shape not in ((3,), (1, 3), self.positions.shape):
            raise InputError(
                f"polarization must have the shape [3] or [{len(self)}, 3], not {directions.shape}"
            )
        if not (np.isfinite(self.positions).all() and np.isfinite(directions).all()):
            raise InputError("an antenna's position or polarization is not finite")
        lengths = np.linalg.norm(directions, axis=-1, keepdims=True)
        if not lengths.all():
            raise InputError("a polarization is zero")
        self.polarizations: Complex = np.broadcast_to(directions / lengths, self.positions.shape)

    def __len__(self) -> int:
        return len(self.positions)

    def compiled(self) -> _kernels.Dipoles:
        return _kernels.Dipoles(self.positions, self.polarizations)

    def fields(self, points: Real, wavenumber: float) -> Complex:
        """G·p of each dipole at each point, as [antennas, points, 3]."""
        transverse, radial, directions = green(points - self.positions[:, None], wavenumber)
        dipoles = self.polarizations.astype(np.complex64)[:, :, None]
        along = radial * (directions @ dipoles)[..., 0]
        return transverse[..., None] * dipoles.swapaxes(1, 2) + along[..., None] * directions


def green(offsets: Real, wavenumber: float) -> tuple[Complex, Complex, Real]:
    """The dyadic Green's function a·I + b·u·uᵀ over these offsets [..., 3], as a, b and u.

    With x = kR: a = g·(1 − j/x − 1/x²), b = g·(−1 + 3j/x + 3/x²), and g = exp(−jx)/(4πR).
    """
    ranges = np.sqrt(np.einsum("...i,...i", offsets, offsets))
    inverse = (1 / ranges).astype(np.float32)
    scalar = phasors(ranges * (wavenumber / (2 * np.pi))) * (inverse / np.float32(4 * np.pi))
    reactive = inverse / np.float32(wavenumber)
    near = scalar * reactive * (reactive + 1j)
    return scalar - near, 3 * near - scalar, offsets.astype(np.float32) * inverse[..., None]
