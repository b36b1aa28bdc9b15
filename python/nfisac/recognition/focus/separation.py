"""Sharing a dwell's echoes out among neighbouring objects.

Each object gets a patch of cells in azimuth and distance. Sparse Bayesian learning finds the power
in every cell, across the transmit antennas and the tones together, and with those powers a Wiener
filter gives each patch its share. The receive antennas and the frames are snapshots.
"""

from collections.abc import Sequence

import numpy as np
import scipy.linalg
from scipy.constants import speed_of_light

from nfisac._kernels import products, sharpen
from nfisac.aliases import Complex, Integers, Real
from nfisac.propagation.wavefront import phasors
from nfisac.recognition.dwell import Dwell
from nfisac.recognition.focus.cross import Line, Place, metres_to_cosine
from nfisac.recognition.focus.ranging import NEAREST

REACH, DEPTH_STEP = 3.3, 0.55  # metres
WEAKEST_MODE = 1e-4  # of the strongest that the patches excite across the antennas
MOST_CHANNELS = 224  # more tones than fit are separated in groups
FLOOR = 1e-5  # of the whole power, for what lies in no patch
ROUNDS = 5


def shares(
    echoes: Complex, dwell: Dwell, tx: Line, places: Sequence[Place], noise: float
) -> list[Complex]:
    """What each place adds to echoes of about unit size, whose `noise` is that in one value."""
    patches = [_patch(tx, place, dwell.frequencies) for place in places]
    cells = np.concatenate(patches, axis=1)
    owners = np.repeat(np.arange(len(places)), [patch.shape[1] for patch in patches])
    basis = _basis(cells[[0, -1]].reshape(-1, cells.shape[2]))
    frames, tones, receivers, _ = echoes.shape
    result = np.zeros((len(places), *echoes.shape), np.complex64)
    groups = -(-tones // max(1, MOST_CHANNELS // len(basis)))
    for group in (slice(first, None, groups) for first in range(groups)):
        steering = _channels(cells[group], basis)
        snapshots = _channels(
            echoes[:, group].swapaxes(0, 1).reshape(-1, frames * receivers, echoes.shape[3]), basis
        )
        for share, own in zip(
            result, _split(steering, owners, snapshots, receivers, noise), strict=True
        ):
            by_tone = products(
                own.reshape(-1, len(basis), frames * receivers).swapaxes(1, 2), basis
            )
            share[:, group] = by_tone.reshape(-1, frames, *echoes.shape[2:]).swapaxes(0, 1)
    return list(result)


def _split(
    steering: Complex, owners: Integers, snapshots: Complex, first_frame: int, noise: float
) -> list[Complex]:
    steering = steering / np.linalg.norm(steering, axis=0).clip(1e-30)
    few = snapshots[:, :first_frame]
    noise += FLOOR * float(np.vdot(few, few).real) / first_frame
    powers = sharpen(steering, few, noise, ROUNDS).astype(np.complex64)
    covariances = []
    for owner in np.unique(owners):
        own = steering[:, owners == owner]
        covariances.append(products(own, own.conj().T, powers[None, owners == owner])[0])
    whole = np.sum(covariances, axis=0, dtype=complex) + (
        noise + 1e-6 * powers.real.sum()
    ) * np.eye(len(steering))
    whitened = products(scipy.linalg.inv(whole).astype(np.complex64), snapshots)
    return [products(covariance, whitened)[0] for covariance in covariances]


def _patch(tx: Line, place: Place, frequencies: Real) -> Complex:
    """Its cells' echoes, [tones, cells, transmit antennas]."""
    width = REACH * metres_to_cosine(place.across, place.distance)
    cosines = np.linspace(-width, width, 3 + int(4 * width / tx.beamwidth)) + place.across
    nearest = max(place.distance - REACH, NEAREST / 2)
    rings = [
        tx.weights(cosines.clip(-1, 1), distance, frequencies[:, None]).conj()
        * phasors(2 * distance * frequencies / speed_of_light)[:, None, None]
        for distance in np.arange(nearest, place.distance + REACH + 0.01, DEPTH_STEP)
    ]
    return np.concatenate(rings, axis=1)


def _basis(cells: Complex) -> Complex:
    """Orthonormal rows that span these [cells, antennas]."""
    strengths, modes = np.linalg.eigh(products(cells.T, cells.conj())[0])
    return np.ascontiguousarray(modes.T[strengths > WEAKEST_MODE * strengths[-1]])


def _channels(values: Complex, basis: Complex) -> Complex:
    """From [tones, n, antennas] to [tones × modes, n]."""
    return products(values, basis.conj().T).swapaxes(1, 2).reshape(-1, values.shape[1])
