"""The exact response of an array to a point source."""

import numpy as np

from nfisac.aliases import Complex, Real


def phasors(turns: Real) -> Complex:
    """exp(−j2π·turns) in complex64, with whole turns removed while still in double."""
    angle = (-2 * np.pi * (turns - np.rint(turns))).astype(np.float32)
    result = np.empty(angle.shape, np.complex64)
    np.cos(angle, out=result.real)
    np.sin(angle, out=result.imag)
    return result


def distances(points: Real, antennas: Real) -> Real:
    """From points [..., 3] to antennas [M, 3], as [..., M]."""
    return np.asarray(np.sqrt(sum((points[..., [i]] - antennas[:, i]) ** 2 for i in range(3))))


def steering_vectors(points: Real, antennas: Real, wavelength: float) -> Complex:
    """Unit-modulus array responses exp(−j2π(r_m − r)/λ), with r measured to the array's centre.

    Args:
        points: [..., 3]. A point with a NaN coordinate gives a vector of zeros.
        antennas: [M, 3].

    Returns:
        [..., M].
    """
    excess = distances(points, antennas) - distances(points, antennas.mean(0, keepdims=True))
    return np.nan_to_num(phasors(excess / wavelength), copy=False)
