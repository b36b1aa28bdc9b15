"""The scene: everything that a simulation depends on but its seed."""

import math
from collections import Counter
from typing import Annotated

import numpy as np
from pydantic import Field, field_validator, model_validator
from scipy.constants import speed_of_light
from typing_extensions import Self

from nfisac.aliases import Real
from nfisac.errors import suggest
from nfisac.scene.arrays import AnyArray, LinearArray
from nfisac.scene.bodies import Body, Reflector, User
from nfisac.scene.meshes import AnyGround, AnyTarget, MeshTarget
from nfisac.scene.record import ORIGIN, Decibels, Record, Vector, only_version
from nfisac.scene.waveform import Link, Waveform

VERSION = 1
MOST_USERS = 256
MOST_REFLECTORS = 10_000
MOST_MESH_TARGETS = 256
# Metres. A car's glints lie closer than this, and those of two cars 10 m apart do not.
CAR_GAP = 4.5

MOST_IN_DWELL = 256

DwellSize = Annotated[int, Field(ge=1, le=MOST_IN_DWELL)]


class Station(Record):
    position: Vector = ORIGIN
    rx: AnyArray
    tx: AnyArray = LinearArray(elements=1)

    def antennas(self, wavelength: float) -> tuple[Real, Real]:
        """The transmit and the receive array's, each as [antennas, 3]."""
        tx, rx = (array.antennas(wavelength) + self.position for array in (self.tx, self.rx))
        return tx, rx


class Sensing(Record):
    """`object_gap`: the radar takes echoes closer than this for parts of one object.

    `frames` and `subcarriers` are the dwell that a classifier sees.
    """

    frames: DwellSize = 8
    subcarriers: DwellSize = 8
    object_gap: float | None = Field(None, ge=0, le=1e3)


class Scene(Record):
    """Takes the keys of a scene file, with dictionaries for its sections. See docs/scenes.md."""

    version: Annotated[int, only_version(VERSION, "scenes")] = VERSION
    carrier: float = Field(gt=0, le=1e15)
    waveform: Waveform = Waveform()
    link: Link = Link()
    station: Station
    frame_interval: float | None = Field(None, gt=0)
    snr_db: Decibels | None = None
    echo_snr_db: Decibels | None = None
    sensing: Sensing = Sensing()
    ground: AnyGround = None
    targets: Annotated[tuple[AnyTarget, ...], Field(max_length=MOST_REFLECTORS)] = ()
    scatterers: Annotated[tuple[Reflector, ...], Field(max_length=MOST_REFLECTORS)] = ()
    users: Annotated[tuple[User, ...], Field(max_length=MOST_USERS)] = ()

    @property
    def wavelength(self) -> float:
        return speed_of_light / self.carrier

    @property
    def rx_antennas(self) -> Real:
        """[antennas, 3]"""
        return self.station.antennas(self.wavelength)[1]

    @property
    def tx_antennas(self) -> Real:
        """[antennas, 3]"""
        return self.station.antennas(self.wavelength)[0]

    @property
    def frequencies(self) -> Real:
        """Of every subcarrier, used or not."""
        count = self.waveform.subcarriers
        return self.carrier + (np.arange(count) - count / 2) * self.waveform.spacing

    @property
    def burst_duration(self) -> float:
        """Of the probe, and of the uplink that follows it."""
        return self.waveform.symbols * self.waveform.symbol_duration

    @property
    def frame_period(self) -> float:
        return self.frame_interval or 2 * self.burst_duration

    @property
    def bodies(self) -> dict[str, Body]:
        """Users, then targets, then scatterers. One with no name is `user0`, `target2` or so."""
        return dict(self._named_bodies())

    @property
    def mesh_targets(self) -> list[MeshTarget]:
        return [target for target in self.targets if isinstance(target, MeshTarget)]

    @property
    def object_gap(self) -> float:
        """Unless it is set, it spans the largest mesh target. With none, each point is reported."""
        if self.sensing.object_gap is not None:
            return self.sensing.object_gap
        lengths = [math.hypot(*target.placed.shape.extents[:2]) for target in self.mesh_targets]
        return max(*lengths, CAR_GAP) if lengths else 0.0

    def __str__(self) -> str:
        return (
            f"{len(self.rx_antennas)} antennas at {self.carrier / 1e9:g} GHz, "
            f"{len(self.users)} user(s), {len(self.targets)} target(s)"
        )

    def _named_bodies(self) -> list[tuple[str, Body]]:
        kinds = {"user": self.users, "target": self.targets, "scatterer": self.scatterers}
        return [
            (body.name or f"{kind}{index}", body)
            for kind, bodies in kinds.items()
            for index, body in enumerate(bodies)
        ]

    @field_validator("targets", "scatterers", "users", mode="before")
    @classmethod
    def _take_an_empty_section(cls, bodies: object) -> object:
        return () if bodies is None else bodies

    @model_validator(mode="after")
    def _check_meshes(self) -> Self:
        if len(self.mesh_targets) > MOST_MESH_TARGETS:
            raise ValueError(f"targets: at most {MOST_MESH_TARGETS} may have a mesh")
        for target in self.mesh_targets:
            if (size := target.placed.shape.extents.max()) < self.wavelength:
                raise ValueError(
                    f"targets: {target.mesh.name} is {size:.2g} m across, which is under a "
                    "wavelength; check its `length`"
                )
        if self.ground:
            where = f"ground: it is at z = {self.ground.height:g} m, and"
            if (
                min(self.rx_antennas[:, 2].min(), self.tx_antennas[:, 2].min())
                <= self.ground.height
            ):
                raise ValueError(f"{where} an antenna is not above it; raise station.position")
            if any(target.position[2] < self.ground.height for target in self.mesh_targets):
                raise ValueError(f"{where} a mesh target stands below it")
        return self

    @model_validator(mode="after")
    def _check_timing(self) -> Self:
        if self.carrier <= self.waveform.sample_rate / 2:
            raise ValueError(
                f"carrier: {self.carrier:g} Hz is less than half the bandwidth, "
                f"{self.waveform.sample_rate:g} Hz; write 30 GHz as 30e9"
            )
        # The margin lets the shortest interval be written with four digits.
        if self.frame_period < 2 * self.burst_duration * (1 - 1e-3):
            raise ValueError(
                f"frame_interval: a probe and an uplink take {2 * self.burst_duration:.4g} s"
            )
        return self

    @model_validator(mode="after")
    def _check_bodies(self) -> Self:
        named = self._named_bodies()
        for name, count in Counter(name for name, _ in named).items():
            if count > 1:
                raise ValueError(f"name: '{name}' is given to {count} things")
        antennas = np.concatenate([self.rx_antennas, self.tx_antennas])
        low, high = antennas.min(axis=0) - self.wavelength, antennas.max(axis=0) + self.wavelength
        for name, body in named:
            if np.all((low < body.position) & (body.position < high)):
                nearest = np.linalg.norm(antennas - body.position, axis=1).min()
                if nearest < self.wavelength:
                    raise ValueError(f"position: '{name}' is within a wavelength of an antenna")
        return self

    @model_validator(mode="after")
    def _check_paths(self) -> Self:
        reflectors = dict(self._named_bodies()[len(self.users) :])
        for index, user in enumerate(self.users):
            key = f"users[{index}].via"
            if not user.line_of_sight and not user.via:
                raise ValueError(f"{key}: a user with no line of sight needs a path")
            for name, count in Counter(user.via).items():
                if name not in reflectors:
                    raise ValueError(
                        f"{key}: no target or scatterer is named '{name}'; "
                        f"{suggest(name, reflectors)}"
                    )
                if count > 1:
                    raise ValueError(f"{key}: '{name}' is listed {count} times")
                if math.dist(user.position, reflectors[name].position) < self.wavelength:
                    raise ValueError(f"{key}: the user is within a wavelength of '{name}'")
        return self
