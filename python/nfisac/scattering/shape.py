"""A model from a file, stood upright, to scale, with its materials and wheels."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from nfisac import _kernels
from nfisac.aliases import Complex, Integers, Real, Values
from nfisac.errors import InputError
from nfisac.scattering import parts
from nfisac.scattering.body import Body, Geometry, shell_of
from nfisac.scattering.clouds import majority, wrap
from nfisac.scattering.formats import read_model
from nfisac.scattering.formats.model import Model
from nfisac.scattering.materials import Material
from nfisac.scattering.wheels import Wheel, find_wheels, find_wheels_of_cloud, wheel_within

LONGEST_UNSCALED = 30.0  # metres; a larger file is more likely in inches or millimetres
MOST_LABELS = 50  # that ShapeNetPart has
SHAPENET_WHEELS = {"3", "10", "32"}  # within a class; among all, of cars and of motorbikes


@dataclass(frozen=True)
class Cylinder:
    """Holds a wheel, in the shape's own metres. With no width it holds those on both sides."""

    centre: Sequence[float]
    radius: float
    width: float = np.inf


@dataclass(frozen=True, eq=False)
class Shape:
    """x is forward and z is up, from the centre of its footprint.

    Attributes:
        permittivities: of each face.
        cloud: the permittivity at each vertex, if those came as a cloud of points.
    """

    vertices: Real
    faces: Integers
    permittivities: Complex
    wheels: Sequence[Wheel] = ()
    cloud: Complex | None = None

    @property
    def extents(self) -> Real:
        """Its length, width and height."""
        return np.ptp(self.vertices, axis=0)

    def placed(self, position: Sequence[float], yaw_deg: float) -> Real:
        """Its vertices. The yaw turns it from +x towards +y."""
        cos, sin = np.cos(np.radians(yaw_deg)), np.sin(np.radians(yaw_deg))
        return self.vertices @ [[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]] + position

    def body(
        self, position: Sequence[float] = (0, 0, 0), yaw_deg: float = 0.0, *, raw: bool = False
    ) -> Body:
        """Standing still. `raw` gives a cloud's own points, for the coupled dipoles."""
        vertices = self.placed(position, yaw_deg)
        if not raw:
            return Body(Geometry(vertices, self.faces), self.permittivities)
        if self.cloud is None:
            raise InputError("this shape is a mesh, so it has no raw points")
        return Body(Geometry(vertices), self.cloud)

    def __getstate__(self) -> dict[str, object]:
        """A copy makes its own shells, which cannot be copied."""
        return {name: value for name, value in vars(self).items() if name != "shells"}

    @cached_property
    def shells(self) -> tuple[_kernels.Shell, list[_kernels.Wheel]]:
        """The chassis and the wheels, as the kernel takes them."""

        def shell(chosen: Values) -> _kernels.Shell:
            return shell_of(self.vertices, self.faces[chosen], self.permittivities[chosen])

        is_fixed = np.ones(len(self.faces), bool)
        for wheel in self.wheels:
            is_fixed[wheel.faces] = False
        if not is_fixed.any():
            raise InputError("every face belongs to a wheel; a shape needs one that does not turn")
        return shell(is_fixed), [
            _kernels.Wheel(shell(w.faces), w.centre, w.radius) for w in self.wheels
        ]


def load_shape(
    path: str | os.PathLike[str],
    *,
    up: str | None = None,
    forward: str | None = None,
    length: float | None = None,
    materials: Mapping[str, Material] | None = None,
    wheels: Sequence[str | Cylinder] | None = None,
) -> Shape:
    """Read a mesh or a point cloud. The arguments are the keys of a mesh target in a scene."""
    model = read_model(Path(path))
    try:
        model = replace(model, vertices=_upright(model, up or model.up, forward, length))
        faces = wrap(model.vertices) if model.faces is None else model.faces
        is_wheel, turning = _wheels(model, faces, wheels)
        permittivities = parts.assign_materials(model, is_wheel, materials or {})[model.parts]
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if model.faces is None:
        return Shape(
            model.vertices, faces, majority(permittivities[faces]), turning, permittivities
        )
    return Shape(model.vertices, faces, permittivities, turning)


def _upright(model: Model, up: str, forward: str | None, length: float | None) -> Real:
    used = model.vertices if model.faces is None else model.vertices[np.unique(model.faces)]
    upward = _axis(up)
    ahead = _axis(
        forward or ("+z" if model.faces is not None and model.up == "+y" and upward[1] else "+x")
    )
    if upward @ ahead:
        raise InputError("`up` and `forward` must be different axes")
    frame = np.stack([ahead, np.cross(upward, ahead), upward], axis=1)
    low, high = (used @ frame).min(axis=0), (used @ frame).max(axis=0)
    extents = high - low
    if length is None and extents.max() > LONGEST_UNSCALED:
        raise InputError(f"it is {extents.max():.4g} units across; give its `length` in metres")
    if length is not None and not (0 < length < np.inf and extents[0] > 0):
        raise InputError(
            "`length` must be positive, and so must the model's extent along `forward`"
        )
    if length is not None and not forward and extents.argmax() != 0:
        raise InputError(
            "it is not longest from front to back as it stands; give `up` and `forward`"
        )
    origin = [*(low + high)[:2] / 2, low[2]]
    # Vertices that no face uses may lie anywhere.
    return (np.clip(model.vertices @ frame, low, high) - origin) * (
        length / extents[0] if length else 1
    )


def _axis(name: str) -> Real:
    text = str(name).strip().lower().replace("−", "-").removeprefix("+")
    if text.removeprefix("-") not in ("x", "y", "z"):
        raise InputError(f"'{name}' is not an axis; write +x, -x, +y, -y, +z or -z")
    return np.eye(3)["xyz".index(text[-1])] * (-1 if text[0] == "-" else 1)


def _wheels(
    source: Model, faces: Integers, given: Sequence[str | Cylinder] | None
) -> tuple[Values, list[Wheel]]:
    """Which parts are wheels, and the faces that turn."""
    find = find_wheels_of_cloud if source.faces is None else find_wheels
    vertices, is_wheel = source.vertices, np.zeros(len(source.names), bool)
    if given is None and source.faces is None:
        # Sources disagree on the label, so the geometry has the last word.
        is_usual = [bool(SHAPENET_WHEELS.intersection(names)) for names in source.names]
        for part in np.argsort(np.logical_not(is_usual), kind="stable")[:MOST_LABELS]:
            if len(found := find(vertices, faces, source.parts == part)) > 1:
                return np.arange(len(is_wheel)) == part, found
        return is_wheel, []
    if given is None:
        return is_wheel, find(vertices, faces, parts.named_like(source, parts.WHEEL)[source.parts])

    for name in (entry for entry in given if isinstance(entry, str)):
        is_wheel |= parts.select(source, name)
    found = find(vertices, faces, is_wheel[source.parts])
    if is_wheel.any() and not found:
        raise InputError(
            "the parts in `wheels` are not round and on the ground; check `up` and `forward`"
        )
    for cylinder in (entry for entry in given if not isinstance(entry, str)):
        wheel = wheel_within(
            vertices, faces, np.array(cylinder.centre, float), cylinder.radius, cylinder.width
        )
        fresh = np.setdiff1d(wheel.faces, np.concatenate([[], *(other.faces for other in found)]))
        if not len(fresh):
            raise InputError(f"no face lies within the wheel at {list(cylinder.centre)} alone")
        found.append(replace(wheel, faces=fresh))
    return is_wheel, found
