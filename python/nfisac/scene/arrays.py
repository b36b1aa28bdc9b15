"""Antenna arrays. Positions are relative to the station."""

from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, ValidationInfo, field_validator, model_validator
from typing_extensions import Self

from nfisac.aliases import Real
from nfisac.scene.positions import read_positions
from nfisac.scene.record import LowerCase, Record, Vector, beside_the_file

MOST_ANTENNAS = 65_536
FLAT = 0.01  # wavelengths; an array thinner than this has no extent that way

Count = Annotated[int, Field(ge=1, le=MOST_ANTENNAS)]
Spacing = Annotated[float, Field(gt=0, le=1e3)]


class Antennas(Record):
    """Mesh targets see short dipoles along `polarization`. Points see isotropic antennas."""

    polarization: Vector = (0.0, 0.0, 1.0)

    @field_validator("polarization")
    @classmethod
    def _refuse_zero(cls, direction: Vector) -> Vector:
        if not any(direction):
            raise ValueError("a direction cannot be zero")
        return direction


class LinearArray(Antennas):
    """Centred and in ascending order. The spacing defaults to half a wavelength."""

    type: Literal["ula"] = "ula"
    elements: Count
    axis: Annotated[Literal["x", "y", "z"], LowerCase] = "y"
    spacing: Spacing | None = None

    def antennas(self, wavelength: float) -> Real:
        return _line(self.elements, self.axis) * (self.spacing or wavelength / 2)


class PlanarArray(Antennas):
    """`elements` counts along y and along z. The order runs along y first."""

    type: Literal["upa"] = "upa"
    elements: tuple[Count, Count]
    spacing: Spacing | None = None

    @model_validator(mode="after")
    def _limit_size(self) -> Self:
        if self.elements[0] * self.elements[1] > MOST_ANTENNAS:
            raise ValueError(f"an array has at most {MOST_ANTENNAS} elements")
        return self

    def antennas(self, wavelength: float) -> Real:
        grid = _line(self.elements[1], "z")[:, None] + _line(self.elements[0], "y")
        return grid.reshape(-1, 3) * (self.spacing or wavelength / 2)


class CustomArray(Antennas):
    """`positions` is a list of [x, y, z] in metres, or the path of a CSV file of them."""

    type: Literal["custom"] = "custom"
    positions: Annotated[tuple[Vector, ...], Field(min_length=1, max_length=MOST_ANTENNAS)]

    @field_validator("positions", mode="before")
    @classmethod
    def _read_file(cls, value: Any, info: ValidationInfo) -> Any:
        if isinstance(value, str | Path):
            return read_positions(beside_the_file(value, info))
        return value

    def antennas(self, wavelength: float) -> Real:
        return np.array(self.positions)


AnyArray = Annotated[LinearArray | PlanarArray | CustomArray, Field(discriminator="type")]


def aperture(antennas: Real) -> float:
    """Twice the farthest antenna's distance from the centre: the length of a line."""
    return float(2 * np.linalg.norm(antennas - antennas.mean(axis=0), axis=1).max())


def rayleigh_distance(antennas: Real, wavelength: float) -> float:
    """Range in metres inside which a plane wave errs by more than π/8 across the array."""
    return 2 * aperture(antennas) ** 2 / wavelength


def front(spanned: Real) -> Real:
    """The way that a line or a plane with these axes faces: towards +x, or else +y or +z."""
    across = np.eye(3) - spanned.T @ spanned
    first = next(axis for axis in across if np.linalg.norm(axis) > 0.1)
    return first / np.linalg.norm(first)


def _line(elements: int, axis: str) -> Real:
    return np.outer(np.arange(elements) - (elements - 1) / 2, np.eye(3)["xyz".index(axis)])
