"""A user's own estimator, named as `module:function`."""

import sys
from importlib import import_module
from pathlib import Path

import numpy as np

from nfisac.aliases import Complex, Real
from nfisac.errors import InputError
from nfisac.estimation.estimator import Observations


class FunctionEstimator:
    """Calls `function(observations, antennas, frequencies)`.

    The module may be in the working folder.
    """

    def __init__(self, name: str, antennas: Real, frequencies: Real) -> None:
        self.name, self._antennas, self._frequencies = name, antennas, frequencies
        module, _, function = name.partition(":")
        if (folder := str(Path.cwd())) not in sys.path:
            sys.path.append(folder)
        try:
            self._function = getattr(import_module(module), function)
        except Exception as error:  # whatever the user's module does as it loads
            raise InputError(f"cannot load {name}: {type(error).__name__}: {error}") from error

    def __call__(self, observations: Observations) -> Complex:
        try:
            # A copy, so that it cannot change what other estimators are given.
            own = observations[np.arange(len(observations.channels))]
            estimates = np.asarray(self._function(own, self._antennas, self._frequencies))
        except Exception as error:
            raise InputError(f"{self.name} failed: {type(error).__name__}: {error}") from error
        shape = observations.channels.shape
        if (
            estimates.shape != shape
            or estimates.dtype.kind not in "fc"
            or not np.isfinite(estimates).all()
        ):
            raise InputError(f"{self.name} must return finite channels of the shape {list(shape)}")
        return estimates
