"""What every channel estimator takes and gives."""

from dataclasses import dataclass
from typing import Protocol

from nfisac.aliases import Complex, Real


@dataclass(frozen=True)
class Observations:
    """All that an estimator may know.

    Attributes:
        channels: [N, F, M] least-squares estimates, at any scale.
        noise_variance: [N], of each of their entries.
        targets: [N, K, 3] sensed positions, strongest first, and NaN where there are fewer.
    """

    channels: Complex
    noise_variance: Real | None = None
    targets: Real | None = None


class Estimator(Protocol):
    name: str

    def __call__(self, observations: Observations) -> Complex:
        """The estimated channels, [N, F, M]."""


class LeastSquares:
    """The observations as they are."""

    name = "ls"

    def __call__(self, observations: Observations) -> Complex:
        return observations.channels
