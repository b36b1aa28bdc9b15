"""The recipe file. Its defaults are the recognition paper's set-up. See docs/datasets.md."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field, model_validator
from scipy.constants import speed_of_light
from typing_extensions import Self

from nfisac.recognition.dwell import Dwell, spread
from nfisac.scene.arrays import LinearArray
from nfisac.scene.file import load
from nfisac.scene.meshes import AnyGround, Length, MeshOptions
from nfisac.scene.record import Decibels, LowerCase, Record, RelativePath, only_version
from nfisac.scene.scene import DwellSize, Station

VERSION = 1
MOST_SAMPLES = 10_000_000
MOST_SHAPES = 1_000_000
LARGEST_SAMPLE_BYTES = 1 << 30
NOISE = "noise"

PAPER_STATION = Station(
    position=(0, 0, 2), tx=LinearArray(elements=64), rx=LinearArray(elements=64, axis="z")
)

Span = tuple[float, ...]


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _ascending(span: Span) -> Span:
    if not span or list(span) != sorted(span):
        raise ValueError("expected a number, or a list of numbers from the least to the most")
    return span


AS_LIST, ASCENDING = BeforeValidator(_listed), AfterValidator(_ascending)
Lengths = Annotated[tuple[Length, ...], AS_LIST, ASCENDING]
Levels = Annotated[tuple[Decibels, ...], AS_LIST, ASCENDING]
Signed = Annotated[tuple[Annotated[float, Field(ge=-1e3, le=1e3)], ...], AS_LIST, ASCENDING]
Spreads = Annotated[tuple[Annotated[float, Field(ge=0, le=180)], ...], AS_LIST, ASCENDING]


def within(span: Span, share: float) -> float:
    """Each pair of neighbours takes an equal part of the way from 0 to 1."""
    return float(np.interp(share, np.linspace(0, 1, len(span)), span))


def draw(span: Span, rng: np.random.Generator) -> float:
    return within(span, rng.random())


class Shapes(MeshOptions):
    """One mesh, a folder of them, or so many generated ones."""

    label: Annotated[str, Field(min_length=1, max_length=100)] | None = None
    mesh: RelativePath | None = None
    folder: RelativePath | None = None
    generate: Annotated[str, LowerCase] | None = None
    count: int = Field(100, ge=1, le=MOST_SHAPES)
    length: Lengths | None = None

    @model_validator(mode="after")
    def _check_source(self) -> Self:
        if [self.mesh, self.folder, self.generate].count(None) != 2:
            raise ValueError("give one of `mesh`, `folder` and `generate`")
        if self.mesh and not self.label:
            raise ValueError("a mesh needs a `label`")
        allowed = {"label", "generate", "count"}
        if self.generate and (unused := sorted(self.model_fields_set - allowed)):
            raise ValueError(f"`{unused[0]}` is for mesh files, not for generated shapes")
        if not self.generate and "count" in self.model_fields_set:
            raise ValueError("`count` is for generated shapes")
        return self


class Recipe(Record):
    version: Annotated[int, only_version(VERSION, "recipes")] = VERSION
    shapes: Annotated[tuple[Shapes, ...], Field(min_length=1)]
    samples: int = Field(1000, ge=1, le=MOST_SAMPLES)
    frames: DwellSize = 8
    subcarriers: DwellSize = 8
    seed: int = Field(0, ge=0)
    carrier: float = Field(4.9e9, ge=1e6, le=1e15)
    bandwidth: float = Field(100e6, ge=1e3)
    frame_interval: float = Field(0.5e-3, gt=0, le=1)
    station: Station = PAPER_STATION
    range: Lengths = (5, 50)
    azimuth_deg: Signed = (-60, 60)
    yaw_deg: Signed = (-180, 180)
    speed: Signed = (0, 15)
    height: Signed = (0,)
    echo_snr_db: Levels | None = (20,)
    gain_error_db: Spreads = (0,)
    phase_error_deg: Spreads = (0,)
    ground: AnyGround = None
    ground_share: float = Field(1, ge=0, le=1)
    solver: Annotated[Literal["surface", "dipoles"], LowerCase] = "surface"
    keep: Annotated[Literal["echoes", "images"], LowerCase] = "echoes"

    @property
    def wavelength(self) -> float:
        return speed_of_light / self.carrier

    @property
    def lowest_antenna(self) -> float:
        return min(antennas[:, 2].min() for antennas in self.station.antennas(self.wavelength))

    @property
    def dwell(self) -> Dwell:
        tx, rx = self.station.antennas(self.wavelength)
        frequencies = self.carrier + self.bandwidth * np.sort(spread(self.subcarriers))
        return Dwell(
            np.arange(self.frames) * self.frame_interval, frequencies, rx, tx, self.carrier
        )

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.bandwidth >= self.carrier:
            raise ValueError("bandwidth: it must be less than the carrier")
        if (size := 8 * np.prod(self.dwell.shape, dtype=float)) > LARGEST_SAMPLE_BYTES:
            raise ValueError(
                f"a sample would take {size / 2**30:.1f} GiB, and the limit is "
                f"{LARGEST_SAMPLE_BYTES >> 30}; use fewer frames, subcarriers or antennas"
            )
        if sum(entry.count for entry in self.shapes if entry.generate) > MOST_SHAPES:
            raise ValueError(f"shapes: at most {MOST_SHAPES:,} can be generated")
        if self.ground and self.solver != "surface":
            raise ValueError("ground: only the surface solver has one")
        if self.ground and self.ground.height + self.height[0] >= self.lowest_antenna:
            raise ValueError("ground: an antenna is not above it; raise station.position")
        if self.solver == "dipoles" and any(entry.generate for entry in self.shapes):
            raise ValueError("solver: the coupled dipoles take point clouds, not generated meshes")
        if "ground_share" in self.model_fields_set and not self.ground:
            raise ValueError("ground_share: there is no `ground`")
        return self


def load_recipe(path: str | os.PathLike[str]) -> Recipe:
    """Read and check a recipe file."""
    return load(Recipe, Path(path))
