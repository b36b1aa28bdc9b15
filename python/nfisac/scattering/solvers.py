"""The response of bodies between two arrays, by the solver that is right for them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.constants import speed_of_light

from nfisac.aliases import Complex, Real
from nfisac.errors import InputError, suggest
from nfisac.scattering import memory, surface
from nfisac.scattering.antennas import Array
from nfisac.scattering.body import Body
from nfisac.scattering.materials import Ground

SOLVERS = ("auto", "volume", "surface", "dipoles")
CONDUCTING = 1e3  # a permittivity beyond which no field gets in
OPAQUE = 1e-4  # of a wave's amplitude comes back from the far side
# An opaque body's thickness in wavelengths, from which rays describe it to a few per cent.
LARGE = 4


def response(
    bodies: Sequence[Body],
    tx: Array,
    rx: Array,
    frequencies: ArrayLike,
    *,
    solver: str = "auto",
    ground: Ground | None = None,
    tolerance: float = 0.01,
    cell: float | None = None,
) -> Complex:
    """qᵀ·G_scattered(r, t)·p for each receiver and transmitter, as [frequencies, R, T].

    A monostatic radar cross section is (4π)³R⁴|response|².

    Args:
        solver: `volume`, `surface` or `dipoles`. By default it follows from each body.
        ground: for the surface solver.
        tolerance: the relative error to which the volume solver refines its grid.
        cell: in metres, for one fixed grid or for the dipoles. Nothing then checks convergence.
    """
    bodies, tones = _checked(bodies, tx, rx), checked_frequencies(frequencies)
    if not 1e-4 <= tolerance <= 0.2 or not (cell is None or 0 < cell < np.inf):
        raise InputError("the tolerance must lie between 1e-4 and 0.2, and a cell must be positive")
    require_room((len(tones), len(rx), len(tx)))
    result = np.zeros((len(tones), len(rx), len(tx)), np.complex64)
    surfaces, others = split_by_solver(bodies, tones, solver)
    if surfaces:
        result += surface.respond(surfaces, tx, rx, tones, ground)
        viewpoint = (tx.positions.mean(axis=0) + rx.positions.mean(axis=0)) / 2
        others = [body for body in others if not surface.is_hidden(body, surfaces, viewpoint)]
    if others and ground:
        raise InputError(
            'only the surface solver has a ground; leave it out, or use solver="surface"'
        )
    if others and solver == "dipoles":
        from nfisac.scattering import dipoles

        result += dipoles.respond(others, tx, rx, tones, cell)
    elif others:
        from nfisac.scattering.volume import grid, refinement

        result += refinement.respond(grid.solids_of(others), tx, rx, tones, tolerance, cell)
    return result


def checked_frequencies(frequencies: ArrayLike) -> Real:
    tones = np.array(frequencies, float, ndmin=1)
    if tones.ndim > 1 or not len(tones) or not ((tones >= 1e3) & (tones <= 1e15)).all():
        raise InputError("frequencies must be a list of one or more, in hertz, such as 4.9e9")
    return tones


def require_room(shape: tuple[int, ...]) -> None:
    memory.require(
        3 * 8 * np.prod(shape, dtype=float),
        f"a response of {' × '.join(map(str, shape))} values",
        "ask for fewer frequencies or antennas at a time",
    )


def split_by_solver(
    bodies: Sequence[Body], frequencies: Real, solver: str
) -> tuple[list[Body], list[Body]]:
    """Those for the surface solver, and the rest."""
    if solver not in SOLVERS:
        raise InputError(f"there is no solver '{solver}'; {suggest(str(solver), SOLVERS)}")
    bodies = [body for body in bodies if (body.permittivities != 1).any()]
    if solver in ("surface", "dipoles"):
        return (bodies, []) if solver == "surface" else ([], bodies)
    wavelength = speed_of_light / frequencies.min()
    conductors = [body for body in bodies if abs(body.permittivities).max() > CONDUCTING]
    if solver == "volume":
        if conductors:
            raise InputError("the volume solver does not converge for metal")
        return [], bodies
    if conductors and max(body.size for body in conductors) < wavelength:
        raise InputError(
            "a metal body under a wavelength across is too small for the surface solver, and the "
            'volume solver takes no metal; solver="surface" gives a rough figure'
        )
    surfaces = conductors + [
        body
        for body in bodies
        if body not in conductors
        and (_is_part_of(body, conductors) or _is_large_and_opaque(body, wavelength))
    ]
    return surfaces, [body for body in bodies if body not in surfaces]


def _is_part_of(body: Body, conductors: Sequence[Body]) -> bool:
    """As a tyre or a window is of a car. No solver couples the two, so rays serve both."""
    low, high = body.bounds
    return any(
        (low <= other.bounds[1]).all() and (other.bounds[0] <= high).all() for other in conductors
    )


def _is_large_and_opaque(body: Body, wavelength: float) -> bool:
    thickness = np.ptp(body.vertices @ np.linalg.eigh(np.cov(body.vertices.T))[1], axis=0).min()
    attenuation = 2 * np.pi / wavelength * abs(np.sqrt(body.permittivities).imag).min()
    return thickness > LARGE * wavelength and np.exp(-2 * attenuation * thickness) < OPAQUE


def _checked(bodies: Sequence[Body], tx: Array, rx: Array) -> list[Body]:
    listed: list[Body] = [bodies] if isinstance(bodies, Body) else list(bodies)
    if not all(isinstance(body, Body) for body in listed):
        raise InputError("each body must be a nfisac.scattering.Body")
    if not (isinstance(tx, Array) and isinstance(rx, Array)):
        raise InputError("tx and rx must each be a nfisac.Array")
    return listed
