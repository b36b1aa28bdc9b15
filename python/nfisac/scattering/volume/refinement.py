"""Finer grids and more frequencies, until the response has converged."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import count, pairwise

import numpy as np
from scipy.constants import speed_of_light
from scipy.interpolate import BarycentricInterpolator

from nfisac.aliases import Complex, Real
from nfisac.errors import InputError
from nfisac.propagation.wavefront import distances
from nfisac.scattering import memory
from nfisac.scattering.antennas import Array
from nfisac.scattering.volume import equation, kernel
from nfisac.scattering.volume.grid import Cells, Solid, bounds_of, cut_into_cells, grid_shape

COARSEST_PER_WAVELENGTH = 6.3  # cells, inside the densest material
COARSEST_PER_BODY = 26  # cells, along the side of a cube of its volume
REFINEMENT = np.sqrt(2)  # about halves the error
RESIDUAL_SHARE = 0.04  # of the tolerance; an echo is weak beside the field inside
FAINT = 0.1  # of a typical echo; a null has no relative error to converge
TYPICAL_BEAMS = 12


def respond(
    solids: Sequence[Solid],
    tx: Array,
    rx: Array,
    frequencies: Real,
    tolerance: float,
    cell: float | None,
) -> Complex:
    """With a `cell` it solves on that one grid, and so checks only its residual."""
    wavenumbers = 2 * np.pi * frequencies / speed_of_light
    bounds, residual = bounds_of(solids), RESIDUAL_SHARE * tolerance
    beams = min(len(tx), len(rx), TYPICAL_BEAMS)
    coarsest = coarsest_cell(solids, frequencies.max())
    _require_memory(bounds, cell or coarsest / REFINEMENT, beams)

    back, out = (distances(bounds.mean(axis=0), array.positions) for array in (rx, tx))
    faint = FAINT * _typical_echo(solids, wavenumbers.min(), back, out)

    def agree(earlier: Complex, later: Complex) -> bool:
        floor = faint * np.sqrt(later.size / (len(rx) * len(tx)))
        return bool(np.linalg.norm(later - earlier) < tolerance * max(np.linalg.norm(later), floor))

    @cache
    def cells(side: float) -> Cells:
        _require_memory(bounds, side, beams)
        cut = cut_into_cells(solids, side)
        _require_clearance(cut, np.concatenate([tx.positions, rx.positions]))
        return cut

    @cache
    def on_grid(wavenumber: float, side: float) -> Complex:
        return equation.solve(cells(side), tx, rx, wavenumber, residual)

    def converged(wavenumber: float) -> Complex:
        if cell:
            return on_grid(wavenumber, cell)
        grids = (on_grid(wavenumber, coarsest / REFINEMENT**level) for level in count())
        coarse, fine = next(pair for pair in pairwise(grids) if agree(*pair))
        return fine + (fine - coarse) / (REFINEMENT**2 - 1)  # Richardson, to cells of no size

    return _across_band(converged, wavenumbers, back[:, None] + out, agree)


def coarsest_cell(solids: Sequence[Solid], frequency: float) -> float:
    index = max(abs(solid.permittivity) for solid in solids) ** 0.5
    body = max(solid.volume for solid in solids) ** (1 / 3)
    if not body:
        raise InputError('no mesh encloses a volume; for opaque sheets, use solver="surface"')
    return min(
        speed_of_light / frequency / index / COARSEST_PER_WAVELENGTH, body / COARSEST_PER_BODY
    )


def _across_band(
    solve: Callable[[float], Complex],
    wavenumbers: Real,
    lengths: Real,
    agree: Callable[[Complex, Complex], bool],
) -> Complex:
    """Interpolates from nested Chebyshev nodes, if that converges on fewer than were asked for."""
    distinct, order = np.unique(wavenumbers, return_inverse=True)
    middle, half = (distinct[-1] + distinct[0]) / 2, (distinct[-1] - distinct[0]) / 2
    steps = 4
    while steps + 1 < len(distinct):
        places = np.cos(np.pi * (np.arange(steps + 1) / steps))
        values = np.array([solve(k) * np.exp(1j * k * lengths) for k in middle + half * places])
        guessed = BarycentricInterpolator(places[::2], values[::2])(places[1::2])
        if agree(guessed, values[1::2]):
            smooth = BarycentricInterpolator(places, values)((wavenumbers - middle) / half)
            return smooth * np.exp(-1j * wavenumbers[:, None, None] * lengths)
        steps *= 2
    return np.array([solve(k) for k in distinct])[order]


def _typical_echo(solids: Sequence[Solid], wavenumber: float, back: Real, out: Real) -> float:
    """Roughly the norm of the response of a sphere like the largest solid, at these distances."""
    largest = max(solids, key=lambda solid: solid.volume)
    radius, index = (3 * largest.volume / (4 * np.pi)) ** (1 / 3), np.sqrt(largest.permittivity)
    root_area = (
        np.sqrt(np.pi) * radius * abs((index - 1) / (index + 1)) * min(1, wavenumber * radius) ** 2
    )
    spreading = np.linalg.norm(1 / np.maximum(back, radius)) * np.linalg.norm(
        1 / np.maximum(out, radius)
    )
    return float(root_area * spreading / (4 * np.pi) ** 1.5)


def _require_memory(bounds: Real, side: float, beams: int) -> None:
    shape = grid_shape(bounds, side)
    cells = shape.prod(dtype=float)
    # The spectrum twice, the field being transformed, the cells' own data and the solver's vectors.
    size = cells * (560 + 24 * beams) + 32 * kernel.sample_counts(shape).prod(dtype=float)
    memory.require(
        size,
        f"a volume solution on {' × '.join(map(str, shape))} cells of {side * 1e3:.3g} mm",
        'use a lower frequency, smaller or closer bodies, a larger tolerance, or solver="surface", '
        "which takes them as opaque",
    )


def _require_clearance(cells: Cells, antennas: Real) -> None:
    low, high = cells.centres.min(axis=0) - cells.side, cells.centres.max(axis=0) + cells.side
    for antenna in antennas[((low < antennas) & (antennas < high)).all(axis=1)]:
        if distances(antenna, cells.centres).min() < cells.side:
            raise InputError(f"the antenna at {antenna.tolist()} is inside a body, or touches it")
