"""The default estimator: points fitted off any grid, and then what points cannot explain."""

import numpy as np

from nfisac.aliases import Complex, Real
from nfisac.estimation.cluster_beams import ClusterBeams
from nfisac.estimation.estimator import Observations, Paths
from nfisac.estimation.points import PointFit, PointFitter
from nfisac.estimation.subspace import WIDEBAND, components
from nfisac.models import shipped
from nfisac.models.contract import CLUSTER_REFINEMENT
from nfisac.models.runner import Model, as_pairs
from nfisac.power import powers_of

SIGNIFICANT = 4  # standard errors
LEAST_SHARE = 0.01  # of the residual; less would change the error by under 1e-4 of the noise


class Gridless:
    """It learns from each observation for the next. docs/estimation.md has the method.

    Attributes:
        paths: those that the latest call found.
    """

    name = "gridless"

    def __init__(self, antennas: Real, frequencies: Real, threads: int = 1) -> None:
        self.points = PointFitter(antennas, frequencies)
        self.settle = self.points.settle
        self.paths: Paths | None = None
        self._network = Model(shipped("clusters"), CLUSTER_REFINEMENT, batch=256)

    def __call__(self, observations: Observations) -> Complex:
        fit = self.points(observations)
        self.paths = fit.paths
        observed, variances = observations.channels, observations.noise_variance
        if len(fit.clusters):
            self._refine_clusters(observed[:, 0], fit)
        if observed.shape[1] >= WIDEBAND:
            for sample in np.flatnonzero(fit.floors):
                variance = None if variances is None else variances[sample]
                fit.floors[sample] = _add_components(
                    observed[sample], fit.channels[sample], variance
                )
        if variances is not None:
            _add_white_share(observed, fit, variances)
        return fit.channels

    def _refine_clusters(self, observed: Complex, fit: PointFit) -> None:
        points = fit.channels[:, 0]
        beams = ClusterBeams(fit.clusters, fit.cluster_samples, fit.floors)
        seen = np.stack([beams.analyse(observed - points), beams.analyse(points)], axis=1)
        roughness = fit.roughness[fit.cluster_samples, None].astype(np.float32)
        correction = self._network(beams=as_pairs(seen), roughness=roughness)
        beams.add(correction.view(np.complex64)[..., 0], points)


def _add_components(observed: Complex, estimate: Complex, variance: float | None) -> float:
    """Adds what a residual's subcarriers have in common. Returns the floor that is left."""
    residual = observed - estimate
    floor = _mean_power(residual)
    chance = 1 + SIGNIFICANT / np.sqrt(residual.size)
    if variance is not None and floor < chance * variance:
        return variance
    if floor == 0:
        return floor
    unit = np.sqrt(floor)
    # What is white may be more than the noise, so its level comes from the residual itself.
    parts = components(residual / unit, None)
    structure = unit * (parts.mixing @ parts.vectors)
    estimate += structure
    freedom = np.prod(np.subtract(residual.shape, len(parts.vectors)))
    return _mean_power(residual - structure) * residual.size / max(float(freedom), 1.0)


def _add_white_share(observed: Complex, fit: PointFit, variances: Real) -> None:
    """The Wiener filter, for diffuse scattering that lifts the floor above the noise."""
    rough = np.flatnonzero(fit.floors * (1 - LEAST_SHARE) > variances)
    shares = (1 - variances[rough] / fit.floors[rough]).astype(np.float32)[:, None, None]
    fit.channels[rough] += shares * (observed[rough] - fit.channels[rough])


def _mean_power(values: Complex) -> float:
    return float(powers_of(values).mean())
