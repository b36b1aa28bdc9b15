"""The surface solver, for bodies many wavelengths across. Its kernel is in C++."""

from collections.abc import Sequence

import numpy as np

from nfisac import _kernels
from nfisac.aliases import Complex, Real
from nfisac.errors import InputError
from nfisac.scattering import memory
from nfisac.scattering.antennas import Array
from nfisac.scattering.body import Body, shell_of
from nfisac.scattering.materials import Ground, permittivity_of

SUNK = 0.01  # metres; so much of a body may lie under the ground


def respond(
    bodies: Sequence[Body], tx: Array, rx: Array, frequencies: Real, ground: Ground | None
) -> Complex:
    if ground and min(body.bounds[0, 2] for body in bodies) < ground.height - SUNK:
        raise InputError(f"a body reaches under the ground, which is at z = {ground.height:g} m")
    return _kernels.surface_echo(shells(bodies), sounding(tx, rx, frequencies, ground))


def is_hidden(body: Body, others: Sequence[Body], viewpoint: Real) -> bool:
    return not _kernels.is_in_view([*shells([body]), *shells(others)], 0, viewpoint)


def shells(bodies: Sequence[Body]) -> list[_kernels.Shell]:
    """Bodies that touch become one shell, so that their joints are not taken for free edges."""
    joined = []
    for group in _touching(bodies):
        faces, permittivities = zip(*(body.surface() for body in group), strict=True)
        firsts = np.cumsum([0, *(len(body.vertices) for body in group)])
        joined.append(
            shell_of(
                np.concatenate([body.vertices for body in group]),
                np.concatenate([own + first for own, first in zip(faces, firsts, strict=False)]),
                np.concatenate(permittivities),
            )
        )
    return joined


def sounding(tx: Array, rx: Array, frequencies: Real, ground: Ground | None) -> _kernels.Sounding:
    plane = None
    if ground:
        if not min(tx.positions[:, 2].min(), rx.positions[:, 2].min()) > ground.height:
            raise InputError(f"an antenna is not above the ground, at z = {ground.height:g} m")
        plane = _kernels.Ground(ground.height, permittivity_of(ground.material))
    return _kernels.Sounding(
        rx.compiled(), tx.compiled(), frequencies, plane, memory.available_bytes()
    )


def _touching(bodies: Sequence[Body]) -> list[list[Body]]:
    if len(bodies) < 2:
        return [list(bodies)] if bodies else []
    from scipy.sparse.csgraph import connected_components

    low, high = np.stack([body.bounds for body in bodies], axis=1)
    reaches = (low[:, None] <= high + 1e-6 * np.ptp([low, high])).all(axis=2)
    count, groups = connected_components(reaches & reaches.T)
    return [[bodies[i] for i in np.flatnonzero(groups == group)] for group in range(count)]
