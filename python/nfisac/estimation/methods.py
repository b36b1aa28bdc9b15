"""The one table of estimators by name, for the blocks, the command line and the experiments."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nfisac.aliases import Real
from nfisac.errors import InputError, suggest
from nfisac.estimation.baselines import Lmmse, PolarSomp
from nfisac.estimation.estimator import Estimator, LeastSquares
from nfisac.estimation.function import FunctionEstimator
from nfisac.estimation.gridless import Gridless
from nfisac.estimation.langevin import Langevin
from nfisac.estimation.network import NetworkEstimator
from nfisac.estimation.points import can_fit_points
from nfisac.models import shipped, trained

PERFECT = "perfect"


def _network(name: str, find: Callable[[str], Path], *setup: Any) -> Estimator:
    return NetworkEstimator(name, find(name), *setup)


# Each takes the antennas, the frequencies and a number of threads.
METHODS: dict[str, Callable[[Real, Real, int], Estimator]] = {
    "gridless": Gridless,
    "ls": lambda *_: LeastSquares(),
    "lmmse": Lmmse,
    "p-somp": PolarSomp,
    "cat-cenet": partial(_network, "cat-cenet", shipped),
    "mat-cenet": partial(_network, "mat-cenet", trained),
    "mia-gan": partial(_network, "mia-gan", trained),
    "score": partial(_network, "score", trained),
    "score-langevin": lambda *setup: Langevin(_network("score", trained, *setup)),
}


def make_estimator(
    method: str | None, antennas: ArrayLike, frequencies: ArrayLike, threads: int = 1
) -> Estimator:
    """By name, by the path of an ONNX file or as `module:function`; with none, the best that fits.

    Args:
        antennas: [M, 3] positions.
        frequencies: [F], of the channels that it will be given.
        threads: for a network; 0 uses every core.
    """
    places, tones = np.asarray(antennas, float), np.asarray(frequencies, float).ravel()
    if places.shape[1:] != (3,) or not (len(places) and np.isfinite(places).all()):
        raise InputError("the antennas must be finite positions, [M, 3]")
    if not (len(tones) and np.isfinite(tones).all() and (tones > 0).all()):
        raise InputError("the frequencies must be positive, in Hz")
    method = method or ("gridless" if can_fit_points(places, tones) else "ls")
    if method in METHODS:
        return METHODS[method](places, tones, threads)
    if method.lower().endswith(".onnx"):
        return NetworkEstimator(method, Path(method), places, tones, threads)
    if ":" in method:
        return FunctionEstimator(method, places, tones)
    if method == PERFECT:
        raise InputError(f"'{PERFECT}' needs the true channel, which only a simulation has")
    raise InputError(f"there is no estimator '{method}'; {suggest(method, METHODS)}")
