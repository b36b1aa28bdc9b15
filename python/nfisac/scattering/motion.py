"""Echoes of shapes that drive along, with their wheels turning."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from nfisac import _kernels
from nfisac.aliases import Complex, Real
from nfisac.errors import InputError
from nfisac.scattering import surface
from nfisac.scattering.antennas import Array
from nfisac.scattering.body import Body
from nfisac.scattering.materials import Ground
from nfisac.scattering.shape import Shape
from nfisac.scattering.solvers import checked_frequencies, require_room

EXTRA_KNOTS = 3  # that a cubic needs beyond the ends of the times


@dataclass(frozen=True)
class Target:
    """A shape with the centre of its footprint at `position` at time zero."""

    shape: Shape
    position: Sequence[float]
    velocity: Sequence[float] = (0, 0, 0)
    yaw_deg: float = 0.0

    def __post_init__(self) -> None:
        numbers = [*self.position, *self.velocity, self.yaw_deg]
        if len(self.position) != 3 or len(numbers) != 7 or not np.isfinite(numbers).all():
            raise InputError("a position or velocity is three finite numbers, and a yaw is one")

    def footprint(self) -> Real:
        """The corners of the rectangle that it stands on at time zero, as [4, 2]."""
        length, width, _ = self.shape.extents / 2
        corners = np.array([1, -1, -1, 1]) * length + 1j * np.array([1, 1, -1, -1]) * width
        turned = corners * np.exp(1j * math.radians(self.yaw_deg))
        return np.stack([turned.real, turned.imag], axis=1) + self.position[:2]

    def cloud_at(self, time: float) -> Body:
        """Its raw points, moved on and with the wheels rolled, for the coupled dipoles."""
        heading = np.exp(1j * math.radians(self.yaw_deg))
        rolled = time * (complex(*self.velocity[:2]) / heading).real
        points = self.shape.vertices.copy()
        for wheel in self.shape.wheels:
            own = np.unique(self.shape.faces[wheel.faces])
            arms = (points[own] - wheel.centre) @ [1, 0, 1j] * np.exp(-1j * rolled / wheel.radius)
            points[own, ::2] = wheel.centre[::2] + np.stack([arms.real, arms.imag], axis=1)
        position = np.multiply(self.velocity, time) + self.position
        return replace(self.shape, vertices=points).body(position.tolist(), self.yaw_deg, raw=True)

    def compiled(self) -> _kernels.MeshTarget:
        return _kernels.MeshTarget(*self.shape.shells, math.radians(self.yaw_deg), self.position)


def dwell(
    targets: Sequence[Target],
    tx: Array,
    rx: Array,
    frequencies: ArrayLike,
    times: ArrayLike,
    *,
    ground: Ground | None = None,
) -> Complex:
    """The surface solver's response at each time, as [times, frequencies, R, T]."""
    tones, moments = checked_frequencies(frequencies), np.array(times, float, ndmin=1)
    if moments.ndim > 1 or not len(moments) or not np.isfinite(moments).all():
        raise InputError("times must be a list of one or more, in seconds")
    shape = (len(moments), len(tones), len(rx), len(tx))
    require_room(shape)
    result = np.empty(shape, np.complex64)
    for index, echo in enumerate(frames(targets, tx, rx, tones, moments, ground)):
        result[index] = echo
    return result


def frames(
    targets: Sequence[Target],
    tx: Array,
    rx: Array,
    frequencies: Real,
    times: Real,
    ground: Ground | None,
) -> Iterator[Complex]:
    """As `dwell`, one time after another."""
    sounding = surface.sounding(tx, rx, frequencies, ground)
    echoes = _kernels.MovingEchoes([target.compiled() for target in targets], sounding)
    velocities = np.array([target.velocity for target in targets], float).reshape(-1, 3)
    intervals = len(times) - 1 - EXTRA_KNOTS
    step = float(np.ptp(times)) / intervals if intervals > 0 else math.inf
    for time in times:
        yield echoes.at(velocities, time, step)
