"""Bodies as cells of a cubic grid."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import trimesh
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

from nfisac import _kernels
from nfisac.aliases import Complex, Integers, Real
from nfisac.errors import InputError
from nfisac.scattering.body import Body

MOST_LEAKING_RAYS = 0.1
SHARPEST = 6  # contrast; above it, full sharpening could take a permittivity through zero
IDENTITY = np.array([1, 1, 1, 0, 0, 0], np.float32)
AS_MATRIX = np.array([[0, 5, 4], [5, 1, 3], [4, 3, 2]])


@dataclass(frozen=True)
class Solid:
    """A closed surface whose faces agree on which side is out, and one material."""

    vertices: Real
    faces: Integers
    permittivity: complex
    volume: float


@dataclass(frozen=True)
class Cells:
    """
    Attributes:
        indices: of the occupied cells, into the flattened grid.
        scales: [cells, 6], the square root of each one's polarisability per volume.
    """

    side: float
    shape: Integers
    indices: Integers
    centres: Real
    scales: Complex


def solids_of(bodies: Sequence[Body]) -> list[Solid]:
    """One for each material of each body, smallest first."""
    solids = []
    for body in bodies:
        faces, permittivities = body.surface()
        for permittivity in np.unique(permittivities):
            solids.append(
                _solid(body.vertices, faces[permittivities == permittivity], permittivity)
            )
    return sorted(solids, key=lambda solid: solid.volume)


def bounds_of(solids: Sequence[Solid]) -> Real:
    corners = np.concatenate([solid.vertices for solid in solids])
    return np.array([corners.min(axis=0), corners.max(axis=0)])


def grid_shape(bounds: Real, side: float) -> Integers:
    """With a cell to spare at each end, for the sharpening."""
    return np.ceil((bounds[1] - bounds[0]) / side - 1e-6).astype(np.int64) + 2


def cut_into_cells(solids: Sequence[Solid], side: float) -> Cells:
    """Where solids overlap, the earlier one fills the cell.

    A partly filled cell has the mean permittivity along its surface, and the harmonic mean across.
    """
    bounds = bounds_of(solids)
    shape = grid_shape(bounds, side)
    corner = (bounds.sum(axis=0) - shape * side) / 2
    air = np.ones(shape.prod(), np.float32)
    mean, inverse = np.zeros((2, len(air)), np.complex64)
    facing = np.zeros((len(air), 6), np.float32)
    for solid in solids:
        fill, surface, leak = _kernels.fill_cells(
            (solid.vertices - corner) / side, solid.faces, shape
        )
        if leak > MOST_LEAKING_RAYS:
            raise InputError(
                "a mesh encloses no volume, or has large holes, so the volume solver cannot fill "
                'it; close it, or take it as opaque with solver="surface"'
            )
        fill = np.minimum(fill, air)
        air -= fill
        fill -= min(1, SHARPEST / abs(solid.permittivity - 1)) * _blur(fill, shape)
        mean += fill * np.complex64(solid.permittivity - 1)
        inverse += fill * np.complex64(1 / solid.permittivity - 1)
        facing += surface + _blur(surface, shape)  # it reaches the cells that sharpening fills

    indices = np.flatnonzero(abs(mean) > 1e-5 * abs(mean).max())
    across = facing[indices] / np.maximum(facing[indices, :3].sum(axis=1, keepdims=True), 1e-12)
    along_root = _root_polarisability(mean[indices])
    across_root = _root_polarisability(-inverse[indices] / (1 + inverse[indices]))
    across_root[(across_root * along_root.conj()).real < 0] *= -1
    scales = along_root[:, None] * IDENTITY + (across_root - along_root)[:, None] * across
    centres = corner + side * (np.stack(np.unravel_index(indices, tuple(shape)), axis=1) + 0.5)
    return Cells(side, shape, indices, centres, scales)


def _blur(values: Real, shape: Integers) -> Real:
    """What averaging over a cell adds to a field: ∇²/24. Left in, it shifts a body's resonances."""
    grid = values.reshape(*shape, -1)
    neighbours = sum(np.roll(grid, step, axis) for step in (-1, 1) for axis in range(3))
    return ((neighbours - 6 * grid) / 24).reshape(values.shape)


def _root_polarisability(contrast: Complex) -> Complex:
    """By Clausius and Mossotti, from ε − 1."""
    return np.sqrt(3 * contrast / (contrast + 3))


def _solid(vertices: Real, faces: Integers, permittivity: complex) -> Solid:

    mesh = trimesh.Trimesh(vertices - vertices.mean(axis=0), faces)
    mesh.update_faces(mesh.unique_faces() & mesh.nondegenerate_faces(1e-9 * mesh.scale))
    mesh.remove_unreferenced_vertices()
    if not mesh.is_winding_consistent:
        mesh.faces = _wound_outwards(mesh)
    volume = abs(np.linalg.det(mesh.triangles).sum()) / 6
    return Solid(
        np.array(mesh.vertices) + vertices.mean(axis=0),
        np.array(mesh.faces),
        complex(permittivity),
        volume,
    )


def _wound_outwards(mesh: trimesh.Trimesh) -> Integers:
    """Each face is a node twice, once flipped; neighbours that agree are linked."""

    count, pairs = len(mesh.faces), trimesh.grouping.group_rows(mesh.edges_sorted, require_count=2)
    one, other = mesh.edges_face[pairs].T
    other = other + count * (mesh.edges[pairs[:, 0], 0] == mesh.edges[pairs[:, 1], 0])
    ends = np.concatenate([[one, other], [one + count, (other + count) % (2 * count)]], axis=1)
    sides = connected_components(
        coo_matrix((np.ones(ends.shape[1]), tuple(ends)), (2 * count,) * 2)
    )[1]
    cones = np.linalg.det(mesh.triangles)
    is_inward = np.bincount(sides, np.concatenate([cones, -cones]))[sides[:count]] < 0
    return np.where(is_inward[:, None], mesh.faces[:, ::-1], mesh.faces)
