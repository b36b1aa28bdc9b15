"""Which glints belong to one object."""

from collections.abc import Sequence

import numpy as np

from nfisac.aliases import Real
from nfisac.sensing.glints import Glint

FASTEST = 40.0  # m/s; a body this fast shows different radial velocities at its two ends
# In amplitude, against an object's strongest glint. Fainter ones are mixtures, or its wheels.
TRUSTED = 0.1
OUTLINING = 0.01


def group(glints: Sequence[Glint], gap: float, station: Real) -> list[list[Glint]]:
    """Glints within `gap` of each other are one object, unless they clearly move differently.

    The strongest comes first: in `glints`, in the result, and in each object.
    """
    objects: list[list[Glint]] = []
    for glint in glints:
        near = [one for one in objects if _distance(one, glint) <= gap]
        alike = [one for one in near if _moves_with(one[0], glint, station)]
        homes = alike or [one for one in near if abs(glint.gain) < TRUSTED * abs(one[0].gain)]
        if not homes:
            objects.append([glint])
            continue
        homes[0].append(glint)
        for other in homes[1:]:
            if _moves_with(homes[0][0], other[0], station):
                homes[0] += other
                other.clear()
        objects = [one for one in objects if one]
    return objects


def middle(glints: Sequence[Glint]) -> Real:
    """Of the box around an object's clear glints. They lie on the side that faces the radar."""
    least = OUTLINING * abs(glints[0].gain)
    positions = np.array([glint.position for glint in glints if abs(glint.gain) >= least])
    return (positions.min(axis=0) + positions.max(axis=0)) / 2


def _distance(glints: Sequence[Glint], other: Glint) -> float:
    return float(
        np.linalg.norm([glint.position - other.position for glint in glints], axis=1).min()
    )


def _moves_with(body: Glint, part: Glint, station: Real) -> bool:
    """A wheel's parts differ from the body by as much as its own speed."""
    angle = np.linalg.norm(body.position - part.position) / np.linalg.norm(body.position - station)
    noise = 5 * np.hypot(body.velocity_std, part.velocity_std)
    allowed = abs(body.radial_velocity) + FASTEST * angle + noise
    return bool(abs(body.radial_velocity - part.radial_velocity) <= allowed)
