"""Posterior sampling by annealed Langevin dynamics, with a trained score network."""

import numpy as np

from nfisac.aliases import Complex
from nfisac.estimation.estimator import Estimator, Observations
from nfisac.estimation.noise import noise_variances

LEVELS = 8
STEPS_PER_LEVEL = 3
LAST_LEVEL = 1 / 16  # of the observation's noise variance
STEP = 0.5  # of the level's variance
# Arvinte and Tamir also scale the injected noise down, which trades diversity for a lower error.
TEMPERATURE = 0.01


class Langevin:
    """`denoiser` gives a channel plus its noise variance times its score."""

    name = "score-langevin"

    def __init__(self, denoiser: Estimator) -> None:
        self._denoiser, self._rng = denoiser, np.random.default_rng(0)

    def __call__(self, observations: Observations) -> Complex:
        observed, noise = observations.channels, noise_variances(observations)
        # Drawn sample by sample, so that batching changes nothing.
        kicks = self._rng.normal(
            size=(len(observed), LEVELS, STEPS_PER_LEVEL, *observed.shape[1:], 2)
        )
        channels = observed
        for index, share in enumerate(np.geomspace(1, LAST_LEVEL, LEVELS)):
            level = share * noise
            for step in range(STEPS_PER_LEVEL):
                prior = self._denoiser(Observations(channels, level)) - channels
                likelihood = (observed - channels) * share / (1 + share)
                kick = (
                    kicks[:, index, step].view(complex)[..., 0]
                    * np.sqrt(TEMPERATURE * STEP * level)[:, None, None]
                )
                channels = (channels + STEP * (prior + likelihood) + kick).astype(observed.dtype)
        return channels
