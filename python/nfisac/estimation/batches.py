"""Estimating a whole set of channels, in steps that bound the memory."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from nfisac.aliases import Complex
from nfisac.estimation.estimator import Estimator, Observations, Paths

VALUES_PER_STEP = 1 << 16


def estimate_all(
    estimator: Estimator,
    observations: Observations,
    advance: Callable[[int], None] = lambda samples: None,
) -> tuple[Complex, Paths | None]:
    """The estimates, and the paths if the estimator finds any.

    One that learns as it goes is then given the first step again, which it met knowing nothing.
    """
    count, tones, antennas = observations.channels.shape
    step = max(1, VALUES_PER_STEP // (tones * antennas))
    estimates = np.empty_like(observations.channels)
    tables: dict[int, Paths] = {}

    def estimate_from(first: int) -> None:
        part = slice(first, first + step)
        estimates[part] = estimator(observations[part])
        if paths := getattr(estimator, "paths", None):
            tables[first] = replace(paths, samples=paths.samples + first)

    for first in range(0, count, step):
        estimate_from(first)
        advance(min(step, count - first))
    if settle := getattr(estimator, "settle", None):
        settle()
        estimate_from(0)
    return estimates, Paths.join(list(tables.values())) if tables else None
