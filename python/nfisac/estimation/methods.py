"""The one table of estimators by name, for the blocks and the command line."""

from collections.abc import Callable
from pathlib import Path

from nfisac.aliases import Real
from nfisac.errors import InputError, ModelError, suggest
from nfisac.estimation.estimator import Estimator, LeastSquares
from nfisac.estimation.network import NetworkEstimator
from nfisac.models import shipped

PERFECT = "perfect"

# Best first. Each takes the antennas, the carrier and a number of threads.
METHODS: dict[str, Callable[[Real, float, int], Estimator]] = {
    "cat-cenet": lambda *setup: NetworkEstimator("cat-cenet", shipped("cat-cenet"), *setup),
    "ls": lambda *_: LeastSquares(),
}


def make_estimator(
    method: str | None, antennas: Real, carrier: float, threads: int = 1
) -> Estimator:
    """An estimator by name or by the path of an ONNX file; with neither, the best that fits.

    Args:
        antennas: [M, 3] positions.
        threads: for a network; 0 uses every core.
    """
    if not method:
        return _best_that_fits(antennas, carrier, threads)
    if method in METHODS:
        return METHODS[method](antennas, carrier, threads)
    if method.lower().endswith(".onnx"):
        return NetworkEstimator(method, Path(method), antennas, carrier, threads)
    if method == PERFECT:
        raise InputError(f"'{PERFECT}' needs the true channel, which only a simulated link has")
    raise InputError(f"there is no estimator '{method}'; {suggest(method, METHODS)}")


def _best_that_fits(antennas: Real, carrier: float, threads: int) -> Estimator:
    *choosy, universal = METHODS.values()
    for make in choosy:
        try:
            return make(antennas, carrier, threads)
        except ModelError:
            continue
    return universal(antennas, carrier, threads)
