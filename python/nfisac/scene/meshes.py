"""Targets with a shape, and the ground under them."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import (
    BeforeValidator,
    Discriminator,
    Field,
    PrivateAttr,
    Tag,
    ValidationInfo,
    model_validator,
)
from typing_extensions import Self

from nfisac.scene.bodies import RCS_CLASSES_DBSM, Body, Reflector
from nfisac.scene.record import Coordinate, Record, RelativePath, Vector

if TYPE_CHECKING:
    from nfisac import scattering

Length = Annotated[float, Field(gt=0, le=1e4)]


def _checked_material(material: Any) -> str:
    from nfisac.scattering.materials import permittivity_of

    permittivity_of(str(material))
    return str(material)


Material = Annotated[str, BeforeValidator(_checked_material)]


class WheelCylinder(Record):
    centre: Vector
    radius: Length
    width: Length | None = None


NameOrCylinder = Annotated[
    Annotated[str, Tag("part name")] | Annotated[WheelCylinder, Tag("wheel cylinder")],
    Discriminator(lambda value: "part name" if isinstance(value, str) else "wheel cylinder"),
]


class MeshOptions(Record):
    """How to stand a mesh file up, and what its parts are."""

    up: str | None = None
    forward: str | None = None
    materials: dict[str, Material] = Field(default_factory=dict)
    wheels: tuple[NameOrCylinder, ...] | None = None

    def load(self, path: Path, length: float | None) -> "scattering.Shape":
        from nfisac.scattering.shape import Cylinder, load_shape

        wheels = [
            wheel
            if isinstance(wheel, str)
            else Cylinder(wheel.centre, wheel.radius, wheel.width or math.inf)
            for wheel in self.wheels or ()
        ]
        options = self.model_dump(include={"up", "forward", "materials"})
        return load_shape(
            path, length=length, wheels=None if self.wheels is None else wheels, **options
        )


class MeshTarget(MeshOptions, Body):
    """`position` is the centre of its footprint. The file is read as the scene is."""

    mesh: RelativePath
    length: Length | None = None
    yaw_deg: float | None = None
    _shape: "scattering.Shape" = PrivateAttr()

    @property
    def rcs(self) -> float:
        """For a user's path by way of it, it is a typical vehicle at its position."""
        return 10 ** (RCS_CLASSES_DBSM["vehicle"] / 10)

    @property
    def placed(self) -> "scattering.Target":
        """With no yaw given, it faces the way it moves."""
        from nfisac.scattering import Target

        heading = math.degrees(math.atan2(self.velocity[1] + 0.0, self.velocity[0] + 0.0))
        return Target(
            self._shape,
            self.position,
            self.velocity,
            heading if self.yaw_deg is None else self.yaw_deg,
        )

    @model_validator(mode="after")
    def _read_file(self, info: ValidationInfo) -> Self:
        shapes = (info.context or {}).setdefault("shapes", {})  # for targets that share a model
        key = self.model_dump_json(include={"mesh", "length", *MeshOptions.model_fields})
        if key not in shapes:
            shapes[key] = self.load(self.mesh, self.length)
        self._shape = shapes[key]
        return self


def _kind_of_target(value: Any) -> str:
    has_mesh = "mesh" in value if isinstance(value, dict) else isinstance(value, MeshTarget)
    return "mesh target" if has_mesh else "point target"


AnyTarget = Annotated[
    Annotated[Reflector, Tag("point target")] | Annotated[MeshTarget, Tag("mesh target")],
    Discriminator(_kind_of_target),
]


class Ground(Record):
    """It reflects mesh targets' echoes. A material alone, or `true`, stands for a ground at 0."""

    height: Coordinate = 0.0
    material: Material = "asphalt"


def _take_a_short_ground(ground: object) -> object:
    if not isinstance(ground, str | bool):
        return ground
    switches: dict[str, object] = {"true": {}, "yes": {}, "false": None, "no": None, "none": None}
    return switches.get(str(ground).lower(), {"material": ground})


AnyGround = Annotated[Ground | None, BeforeValidator(_take_a_short_ground)]
