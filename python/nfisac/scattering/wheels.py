"""Finding which faces turn. Coordinates are the shape's own: x forward, z up from the ground."""

from dataclasses import dataclass

import numpy as np

from nfisac.aliases import Integers, Real, Values

ROUNDNESS = 0.85  # the least ratio of a wheel's width and height, seen from the side
GROUNDED = 0.3  # of its radius; a spare or a steering wheel is higher
LARGEST_DIAMETER = 0.55  # of the vehicle's length
AXLE_GAP = 0.05  # of the vehicle's length
MARGIN = 1.03


@dataclass(frozen=True)
class Wheel:
    """The faces that turn about one axle along y, which may be several wheels'."""

    centre: Real
    radius: float
    faces: Integers


def find_wheels(vertices: Real, faces: Integers, is_named: Values) -> list[Wheel]:
    """The named pieces that are round and on the ground, each with all that lies within it."""
    if not is_named.any():
        return []
    pieces = _pieces(vertices, faces, is_named)
    low, high = _extents(vertices[faces].min(axis=1), vertices[faces].max(axis=1), pieces)
    is_tyre = (np.bincount(pieces, is_named) > 0) & _is_tyre(low, high, vertices)
    wheels, is_free = [], np.ones(len(low), bool)
    for tyre in sorted(np.flatnonzero(is_tyre), key=lambda piece: low[piece, 2] - high[piece, 2]):
        if not is_free[tyre]:
            continue
        centre = _axle(vertices[np.unique(faces[pieces == tyre])])
        radii = _radii(vertices, centre)[faces].max(axis=1)
        reaches = np.zeros(len(low))
        np.maximum.at(reaches, pieces, radii)
        is_within = is_free & (reaches <= MARGIN * reaches[tyre])
        is_free &= ~is_within
        wheels.append(Wheel(centre, reaches[is_within].max(), np.flatnonzero(is_within[pieces])))
    return wheels


def find_wheels_of_cloud(points: Real, faces: Integers, is_labelled: Values) -> list[Wheel]:
    """The runs of labelled points along x that are round and on the ground."""
    order = np.flatnonzero(is_labelled)[points[is_labelled, 0].argsort()]
    gaps = np.flatnonzero(np.diff(points[order, 0]) > AXLE_GAP * np.ptp(points[:, 0]))
    wheels = []
    for run in filter(len, np.split(order, gaps + 1)):
        low, high = points[run].min(axis=0), points[run].max(axis=0)
        own = np.flatnonzero(np.isin(faces, run).all(axis=1))
        if len(own) and _is_tyre(low, high, points):
            centre = _axle(points[run])
            wheels.append(Wheel(centre, _radii(points[run], centre).max(), own))
    return wheels


def wheel_within(
    vertices: Real, faces: Integers, centre: Real, radius: float, width: float
) -> Wheel:
    """The faces that lie wholly within a cylinder."""
    radii = _radii(vertices, centre)
    is_within = (radii <= MARGIN * radius) & (abs(vertices[:, 1] - centre[1]) <= MARGIN * width / 2)
    own = np.flatnonzero(is_within[faces].all(axis=1))
    return Wheel(centre, radii[faces[own]].max(initial=radius), own)


def _is_tyre(low: Real, high: Real, vehicle: Real) -> Values:
    """From the bounds [..., 3] of pieces."""
    width, height = high[..., 0] - low[..., 0], high[..., 2] - low[..., 2]
    return (
        (np.minimum(width, height) > ROUNDNESS * np.maximum(width, height))
        & (low[..., 2] < GROUNDED * height / 2)
        & (width < LARGEST_DIAMETER * np.ptp(vehicle[:, 0]))
    )


def _pieces(vertices: Real, faces: Integers, is_named: Values) -> Integers:
    """For each face, its connected piece. Named and other faces never share one."""
    from scipy.sparse import coo_matrix
    from scipy.sparse.csgraph import connected_components

    places = np.rint(vertices / (1e-6 * np.ptp(vertices))).astype(np.int64) @ [1 << 42, 1 << 21, 1]
    corners = 2 * np.unique(places, return_inverse=True)[1][faces] + is_named[:, None]
    links = corners[:, :2].ravel(), corners[:, 1:].ravel()
    graph = coo_matrix((np.ones(len(links[0]), bool), links), (2 * len(vertices),) * 2)
    return np.unique(
        connected_components(graph, directed=False)[1][corners[:, 0]], return_inverse=True
    )[1]


def _extents(lows: Real, highs: Real, pieces: Integers) -> tuple[Real, Real]:
    order = np.argsort(pieces)
    firsts = np.searchsorted(pieces[order], np.arange(pieces.max() + 1))
    return np.minimum.reduceat(lows[order], firsts), np.maximum.reduceat(highs[order], firsts)


def _axle(points: Real) -> Real:
    """The centroid of the outline from the side. For an odd polygon, its box is off centre."""
    from scipy.spatial import ConvexHull

    x, z = points[ConvexHull(points[:, ::2]).vertices, ::2].T
    areas = x * np.roll(z, -1) - z * np.roll(x, -1)
    x, z = ((each + np.roll(each, -1)) @ areas / (3 * areas.sum()) for each in (x, z))
    return np.array([x, 0, z])


def _radii(vertices: Real, centre: Real) -> Real:
    return np.hypot(vertices[:, 0] - centre[0], vertices[:, 2] - centre[2])
