"""The things that move: users, and the points that reflect."""

from typing import Any

import numpy as np
from pydantic import field_validator

from nfisac.aliases import Real
from nfisac.errors import suggest
from nfisac.scene.record import ORIGIN, Decibels, Record, Vector

# The means in 3GPP TR 38.901 Release 19, section 7.9.2, as Sionna RT and tr3gpp transcribe them.
RCS_CLASSES_DBSM = {
    "vehicle": 11.25,
    "human": -1.37,
    "small-drone": -12.81,
    "large-drone": -5.85,
    "guided-vehicle": -4.25,
}


class Body(Record):
    """`position` is at time zero."""

    name: str = ""
    position: Vector
    velocity: Vector = ORIGIN

    def at(self, times: Real) -> Real:
        """[times, 3]"""
        return np.outer(times, self.velocity) + self.position


class Reflector(Body):
    """A point that scatters equally in all directions, with no change of phase."""

    rcs_dbsm: Decibels = 0.0

    @property
    def rcs(self) -> float:
        return 10 ** (self.rcs_dbsm / 10)

    @field_validator("rcs_dbsm", mode="before")
    @classmethod
    def _look_up_class(cls, value: Any) -> Any:
        if not (isinstance(value, str) and value[:1].isalpha()):
            return value
        name = value.lower().replace("_", "-").replace(" ", "-")
        if name not in RCS_CLASSES_DBSM:
            raise ValueError(
                f"'{value}' is not a number or a class; {suggest(name, RCS_CLASSES_DBSM)}"
            )
        return RCS_CLASSES_DBSM[name]


class User(Body):
    """One antenna. Besides its line of sight, it has a path by way of each name in `via`."""

    line_of_sight: bool = True
    via: tuple[str, ...] = ()
