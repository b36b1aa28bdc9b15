"""What a run of a scene measured."""

import math
from dataclasses import dataclass, field
from typing import Any

from nfisac.aliases import Complex, Real
from nfisac.scene import Scene

FLOOR_DB = -200.0  # stands for no error at all, which JSON cannot write as −∞


@dataclass
class UserOutcome:
    """`nmse` and `ls_nmse` have one ratio for each frame."""

    name: str
    bits: int = 0
    bit_errors: int = 0
    coded_bits: int = 0
    coded_bit_errors: int = 0
    bad_frames: int = 0
    nmse: list[float] = field(default_factory=list)
    ls_nmse: list[float] = field(default_factory=list)
    constellation: Complex | None = None

    def summary(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "ber": self.bit_errors / self.bits,
            "uncoded_ber": self.coded_bit_errors / self.coded_bits,
            "bits": self.bits,
            "bad_frames": self.bad_frames,
            "nmse_db": decibels(sum(self.nmse) / len(self.nmse)),
            "ls_nmse_db": decibels(sum(self.ls_nmse) / len(self.ls_nmse)),
        }


@dataclass(frozen=True)
class Picture:
    """`powers` is [ranges, azimuths], in the first frame."""

    ranges: Real
    azimuths: Real
    powers: Real


@dataclass
class Outcome:
    """`frames` holds the detector's messages."""

    scene: Scene
    seed: int
    domain: str
    estimator: str | None = None
    users: list[UserOutcome] = field(default_factory=list)
    frames: list[dict[str, Any]] = field(default_factory=list)
    picture: Picture | None = None


def decibels(ratio: float) -> float:
    return 10 * math.log10(ratio) if ratio else FLOOR_DB
