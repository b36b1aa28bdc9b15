"""Monostatic radar cross sections, far from the body."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.constants import speed_of_light

from nfisac import _kernels
from nfisac.aliases import Real
from nfisac.errors import InputError
from nfisac.scattering import surface
from nfisac.scattering.antennas import Array
from nfisac.scattering.body import Body
from nfisac.scattering.solvers import checked_frequencies, response, split_by_solver

FAR = 100  # Rayleigh distances


def radar_cross_section(
    bodies: Sequence[Body],
    frequency: float,
    azimuths_deg: ArrayLike,
    elevation_deg: float = 0.0,
    *,
    solver: str = "auto",
    advance: Callable[[int], None] = lambda angles: None,
) -> Real:
    """In m², as [2, azimuths]: VV, and then HH. Azimuth turns from +x towards +y."""
    tones = checked_frequencies([frequency])
    azimuths, elevation = (
        np.radians(np.array(azimuths_deg, float, ndmin=1)),
        np.radians(elevation_deg),
    )
    low, high = np.sort(np.concatenate([body.bounds for body in bodies]), axis=0)[[0, -1]]
    wavelength = speed_of_light / frequency
    distance = FAR * 2 * max(np.linalg.norm(high - low), wavelength) ** 2 / wavelength
    level = np.stack([np.cos(azimuths), np.sin(azimuths), 0 * azimuths], axis=1)
    directions = np.cos(elevation) * level + [0, 0, np.sin(elevation)]
    horizontal = np.cross([0, 0, 1], level)
    places = (low + high) / 2 + distance * directions
    polarizations = np.stack([np.cross(directions, horizontal), horizontal])

    surfaces, others = split_by_solver(bodies, tones, solver)
    if surfaces and others:
        raise InputError("these bodies need different solvers; name one for all")
    echoes = np.zeros((2, len(places)), complex)
    if surfaces:  # each angle has its own shadows
        shells = surface.shells(surfaces)
        for angle, place in enumerate(places):
            radar = Array([place, place], polarizations[:, angle])
            sounding = surface.sounding(radar, radar, tones, None)
            echoes[:, angle] = _kernels.surface_echo(shells, sounding)[0].diagonal()
            advance(1)
    else:  # the angles share their solutions
        radars = Array(np.tile(places, (2, 1)), polarizations.reshape(-1, 3))
        echoes[:] = (
            response(others, radars, radars, tones, solver=solver)[0].diagonal().reshape(2, -1)
        )
        advance(len(places))
    return (4 * np.pi) ** 3 * distance**4 * abs(echoes) ** 2
