"""What a file holds."""

from collections.abc import Sequence
from dataclasses import dataclass

import mapbox_earcut
import numpy as np

from nfisac.aliases import Integers, Real

MOST_FACES = 10_000_000


@dataclass(frozen=True)
class Model:
    """
    Attributes:
        faces: [F, 3], or None for a cloud of points.
        parts: each face's or point's index into `names`.
        names: all that each part is called, such as its group and its material.
        up: the axis that its format or data set has pointing up.
    """

    vertices: Real
    faces: Integers | None
    parts: Integers
    names: Sequence[tuple[str, ...]] = ((),)
    up: str = "+z"


def triangulate(vertices: Real, corners: Integers, counts: Integers) -> tuple[Integers, Integers]:
    """Polygons, concave or not, given as all their corners in a row and the count of each.

    Returns:
        Triangles [T, 3], and the polygon that each is from.
    """
    if len(corners) and not 0 <= corners.min() <= corners.max() < len(vertices):
        raise ValueError("a face names a vertex that is not there")
    firsts, fans = np.cumsum(counts) - counts, np.maximum(counts - 2, 0)
    owners = np.repeat(np.arange(len(counts)), fans)
    steps = np.arange(len(owners)) - (np.cumsum(fans) - fans)[owners]
    faces = corners[firsts[owners, None] + np.stack([0 * steps, steps + 1, steps + 2], axis=1)]

    a, b, c = vertices[faces.T]
    normals, means = np.cross(b - a, c - a), np.zeros((len(counts), 3))
    np.add.at(means, owners, normals)
    folded = np.unique(owners[(normals * means[owners]).sum(axis=1) < 0])
    is_kept = ~np.isin(owners, folded)
    all_faces, all_owners = [faces[is_kept]], [owners[is_kept]]
    for polygon in folded:
        ring = corners[firsts[polygon] :][: counts[polygon]]
        flat = np.ascontiguousarray(np.delete(vertices[ring], abs(means[polygon]).argmax(), axis=1))
        ears = mapbox_earcut.triangulate_float64(flat, np.array([len(ring)], np.uint32))
        all_faces.append(ring[ears.reshape(-1, 3)])
        all_owners.append(np.full(len(ears) // 3, polygon))
    return np.concatenate(all_faces), np.concatenate(all_owners)
