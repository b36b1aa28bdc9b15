"""The things that move: users, and the points that reflect."""

import numpy as np

from nfisac.aliases import Real
from nfisac.scene.record import ORIGIN, Decibels, Record, Vector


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


class User(Body):
    """One antenna. Besides its line of sight, it has a path by way of each name in `via`."""

    line_of_sight: bool = True
    via: tuple[str, ...] = ()
