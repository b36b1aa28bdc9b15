"""A classifier's answer."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recognised:
    """`position` is the middle of the echo, in the middle of the dwell.

    Radial velocity is positive away from the station. Either is None where it cannot be measured.
    """

    label: str
    confidence: float
    probabilities: dict[str, float]
    position: tuple[float, float, float] | None = None
    radial_velocity: float | None = None
