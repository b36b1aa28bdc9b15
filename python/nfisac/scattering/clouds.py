"""From points on a surface back to the surface."""

import numpy as np

from nfisac.aliases import Integers, Real, Values
from nfisac.errors import InputError

NEIGHBOURS = 8
# Among some thousands of random points, the widest gap is about 1.3 times the distance to the
# eighth neighbour.
PROBE_RADIUS = 1.5
FACES_OF_TETRAHEDRON = np.array([[1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2]])


def spacing(points: Real, neighbour: int = 1) -> float:
    """The median distance from a point to its so-manieth neighbour."""
    from scipy.spatial import KDTree

    distinct = np.unique(points, axis=0)
    if len(distinct) <= neighbour:
        raise InputError(f"a cloud needs more than {neighbour} different points")
    return float(np.median(KDTree(distinct).query(distinct, [neighbour + 1])[0]))


def wrap(points: Real) -> Integers:
    """The triangles that stop a ball which comes from outside, as [faces, 3].

    They join the points themselves, so flat panels stay flat, and points inside are left out.
    """
    from scipy.sparse import coo_matrix
    from scipy.sparse.csgraph import connected_components
    from scipy.spatial import Delaunay

    radius = PROBE_RADIUS * spacing(points, NEIGHBOURS)
    cells = Delaunay(points - points.mean(axis=0), qhull_options="QJ")  # even if flat or regular
    faces = cells.simplices[:, FACES_OF_TETRAHEDRON].reshape(-1, 3)
    outside = len(cells.simplices)
    own, other = np.arange(outside).repeat(4), cells.neighbors.ravel() % (outside + 1)
    is_open = ~(_circumradii(points[faces]) <= radius)
    passages = coo_matrix((is_open[is_open], (own[is_open], other[is_open])), (outside + 1,) * 2)
    rooms = connected_components(passages, directed=False)[1]
    is_reached = rooms == rooms[outside]
    return faces[~is_open & (own < other) & (is_reached[own] | is_reached[other])]


def majority(corners: Values) -> Values:
    """From a value at each corner, [faces, 3], to the commonest of them."""
    return np.where(corners[:, 1] == corners[:, 2], corners[:, 1], corners[:, 0])


def _circumradii(triangles: Real) -> Real:
    sides = np.roll(triangles, 1, axis=1) - triangles
    twice_areas = np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.linalg.norm(sides, axis=2).prod(axis=1) / (2 * twice_areas)
