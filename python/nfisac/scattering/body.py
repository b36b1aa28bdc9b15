"""A scatterer where it stands."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nfisac import _kernels
from nfisac.aliases import Complex, Integers, Real
from nfisac.errors import InputError
from nfisac.scattering.clouds import majority, wrap
from nfisac.scattering.materials import METAL, Material, permittivity_of


@dataclass(frozen=True)
class Geometry:
    """Vertices [V, 3] and faces [F, 3]. A cloud of points has no faces."""

    vertices: Real
    faces: Integers | None = None


class Body:
    """It keeps its own copy of the mesh.

    Args:
        mesh: a `trimesh.Trimesh` or `trimesh.PointCloud`, in metres and in place.
        permittivity: relative, or a material's name, or one for each face or point. Loss is a
            negative imaginary part, and `math.inf` is metal.
    """

    def __init__(self, mesh: Any, permittivity: Material | ArrayLike = METAL) -> None:
        if not hasattr(mesh, "vertices"):
            raise InputError(
                f"a body needs a trimesh.Trimesh, not a {type(mesh).__name__}; "
                "nfisac.scattering.load_shape reads files"
            )
        self.vertices: Real = np.array(mesh.vertices, float)
        self.faces: Integers | None = None
        if getattr(mesh, "faces", None) is not None:
            self.vertices, self.faces = _without_loose_vertices(self.vertices, np.array(mesh.faces))
        if not len(self.vertices) or not np.isfinite(self.vertices).all() or not self.size:
            raise InputError("the mesh is empty, or has a vertex that is not finite")
        self.permittivities = _each(
            permittivity, len(self.vertices if self.faces is None else self.faces)
        )

    @property
    def bounds(self) -> Real:
        """[2, 3]"""
        columns = np.ascontiguousarray(self.vertices.T)
        return np.array([columns.min(axis=1), columns.max(axis=1)])

    @property
    def size(self) -> float:
        """The diagonal of its bounds."""
        return float(np.linalg.norm(np.diff(self.bounds, axis=0)))

    def surface(self) -> tuple[Integers, Complex]:
        """Its faces and their permittivities. A cloud is wrapped in a surface first."""
        if self.faces is not None:
            return self.faces, self.permittivities
        faces = wrap(self.vertices)
        return faces, majority(self.permittivities[faces])


def shell_of(vertices: Real, faces: Integers, permittivities: Complex) -> _kernels.Shell:
    return _kernels.Shell(*_without_loose_vertices(vertices, faces), permittivities)


def _without_loose_vertices(vertices: Real, faces: Integers) -> tuple[Real, Integers]:
    if (
        not faces.size
        or faces.shape[1:] != (3,)
        or not 0 <= faces.min() <= faces.max() < len(vertices)
    ):
        raise InputError("the mesh has no triangles, or one names a vertex that it lacks")
    is_used = np.zeros(len(vertices), bool)
    is_used[faces] = True
    return (vertices, faces) if is_used.all() else (vertices[is_used], is_used.cumsum()[faces] - 1)


def _each(permittivity: Any, count: int) -> Complex:
    if np.ndim(permittivity) == 0:
        return np.full(count, permittivity_of(permittivity))
    if np.shape(permittivity) != (count,):
        raise InputError(f"give one permittivity or {count}, not {np.shape(permittivity)}")
    kinds, indices = np.unique(permittivity, return_inverse=True)
    return np.array([permittivity_of(kind) for kind in kinds])[indices]
