"""What a run of a scene measured."""

import math
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

import numpy as np

from nfisac.aliases import Complex, Real
from nfisac.scene import Scene

FLOOR_DB = -200.0  # stands for no error at all, which JSON cannot write as −∞


@dataclass
class UserOutcome:
    """The lists have one ratio for each frame."""

    name: str
    bits: int = 0
    bad_frames: int = 0
    ber: list[float] = field(default_factory=list)
    uncoded_ber: list[float] = field(default_factory=list)
    nmse: list[float] = field(default_factory=list)
    ls_nmse: list[float] = field(default_factory=list)
    constellation: Complex | None = None

    def summary(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "ber": fmean(self.ber),
            "uncoded_ber": fmean(self.uncoded_ber),
            "bits": self.bits,
            "bad_frames": self.bad_frames,
            "nmse_db": _decibels(fmean(self.nmse)),
            "ls_nmse_db": _decibels(fmean(self.ls_nmse)),
        }


@dataclass(frozen=True)
class Transfer:
    """The first user's file at both ends."""

    sent: bytes
    received: bytes

    def summary(self) -> dict[str, int]:
        wrong = np.frombuffer(self.sent, np.uint8) != np.frombuffer(self.received, np.uint8)
        return {"bytes": len(self.sent), "wrong_bytes": int(np.count_nonzero(wrong))}


@dataclass(frozen=True)
class Picture:
    """`powers` is [ranges, azimuths], in the first frame."""

    ranges: Real
    azimuths: Real
    powers: Real


@dataclass
class Outcome:
    """
    Attributes:
        frames: the detector's or the classifier's messages.
        unlabelled: why the detections have no labels.
        recognition: a second run, of the recognition scene, for the same page.
    """

    scene: Scene
    seed: int
    domain: str
    estimator: str | None = None
    classifier: str | None = None
    unlabelled: str | None = None
    recognition: "Outcome | None" = None
    users: list[UserOutcome] = field(default_factory=list)
    frames: list[dict[str, Any]] = field(default_factory=list)
    picture: Picture | None = None
    transfer: Transfer | None = None


def _decibels(ratio: float) -> float:
    return 10 * math.log10(ratio) if ratio else FLOOR_DB
