"""What every channel estimator takes and gives."""

from dataclasses import dataclass, fields, replace
from typing import Any, Protocol

import numpy as np

from nfisac.aliases import Complex, Integers, Real


@dataclass(frozen=True)
class Observations:
    """All that an estimator may know.

    Attributes:
        channels: [N, F, M] least-squares estimates, at any scale.
        noise_variance: [N], of each of their entries.
        targets: [N, K, 3] sensed positions, strongest first, and NaN where there are fewer.
        angle_std, range_std: the accuracy that their sensor claims.
    """

    channels: Complex
    noise_variance: Real | None = None
    targets: Real | None = None
    angle_std: float | None = None
    range_std: float | None = None

    @property
    def sensed(self) -> Real:
        """`targets`, with K = 0 if there are none."""
        return np.empty((len(self.channels), 0, 3)) if self.targets is None else self.targets

    def __getitem__(self, samples: slice | Integers) -> "Observations":
        return replace(
            self,
            channels=self.channels[samples],
            noise_variance=None if self.noise_variance is None else self.noise_variance[samples],
            targets=None if self.targets is None else self.targets[samples],
        )


@dataclass(frozen=True)
class Paths:
    """A table with a row for each path that an estimator found.

    Attributes:
        samples: the channel that it is in.
        gains: at the array's centre and the mean frequency.
        directions: [paths, 3], unit vectors from the centre.
        distances: to its source, from the wave's curvature.
        delays: in seconds, modulo the inverse of the tones' spacing. NaN with one tone.
        antennas: [paths, 2], the first that it reaches and the one after the last.
        targets: the sensed target that it comes from, or −1.
    """

    samples: Integers
    gains: Complex
    directions: Real
    distances: Real
    delays: Real
    antennas: Integers
    targets: Integers

    def of(self, sample: int) -> list[dict[str, Any]]:
        """One channel's rows in plain Python."""
        columns = {
            "gain": self.gains,
            "direction": self.directions,
            "distance": self.distances,
            "delay": self.delays,
            "antennas": self.antennas,
            "target": self.targets,
        }
        rows = range(*np.searchsorted(self.samples, [sample, sample + 1]))
        return [{name: values[row].tolist() for name, values in columns.items()} for row in rows]

    @classmethod
    def join(cls, tables: list["Paths"]) -> "Paths":
        return cls(*(np.concatenate([getattr(t, f.name) for t in tables]) for f in fields(cls)))


class Estimator(Protocol):
    """One that finds paths also has `paths`, for its latest call. One that learns has `settle`."""

    name: str

    def __call__(self, observations: Observations) -> Complex:
        """The estimated channels, [N, F, M]."""


class LeastSquares:
    """The observations as they are."""

    name = "ls"

    def __call__(self, observations: Observations) -> Complex:
        return observations.channels
