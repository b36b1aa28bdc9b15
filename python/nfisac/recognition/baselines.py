"""Classifiers with no network, to show how much a network adds."""

from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from nfisac.aliases import Complex, Integers, Real
from nfisac.recognition.dwell import Dwell
from nfisac.recognition.focus.finder import Finder
from nfisac.recognition.focus.portrait import RANGE_DB, Painter

POOLED = 4  # cells each way
WIDTH_LEVELS_DB = (6, 12, 20, 28)


def fft_svm(spectra: Real, labels: Integers) -> Any:
    """The paper's FFT-SVM, fitted. It predicts from `pooled` spectra."""
    return make_pipeline(StandardScaler(), LinearSVC(dual=False)).fit(pooled(spectra), labels)


def pooled(spectra: Real) -> Real:
    """From [samples, Doppler bins, delay bins] to the means of a fixed grid."""
    grid = spectra.astype(float)
    for axis in 1, 2:
        parts = np.array_split(grid, min(POOLED, grid.shape[axis]), axis)
        grid = np.stack([part.mean(axis) for part in parts], axis)
    return grid.reshape(len(grid), -1)


class EchoWidth:
    """A logistic regression on how wide and how high the focused echo is."""

    def __init__(self, dwell: Dwell) -> None:
        self._finder = Finder(dwell)
        self._painter = Painter(dwell, self._finder)
        self.model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))

    def features(self, echoes: Complex) -> Real:
        """The distance's logarithm, and the cells that the echo spans at each level."""
        if not (sighting := next(self._finder.sightings(echoes), None)):
            return np.zeros(1 + 2 * len(WIDTH_LEVELS_DB))
        front = self._painter.portrait(echoes, sighting).image[..., 0]
        lit = front[None] > 255 * (1 - np.array(WIDTH_LEVELS_DB) / RANGE_DB)[:, None, None]
        spans = [np.ptp(np.nonzero(level), axis=1) for level in lit]
        return np.append(np.log(sighting.place.distance), spans)
