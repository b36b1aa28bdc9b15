"""Beams around each cluster of a line array: what the cluster network sees and corrects."""

import numpy as np

from nfisac.aliases import Complex, Integers, Real
from nfisac.propagation.wavefront import phasors

OFFSETS = np.arange(-24, 25) / 2  # in beam widths


class ClusterBeams:
    """Each is focused as its cluster's strongest path is, and scaled so that noise has unit power.

    Args:
        responses: [clusters, antennas], of those paths.
        samples: [clusters], in ascending order: whose they are.
        floors: [samples], the variance of what is white.
    """

    def __init__(self, responses: Complex, samples: Integers, floors: Real) -> None:
        antennas = responses.shape[1]
        self._responses, self._samples = responses, samples
        self._steering = phasors(
            np.outer((np.arange(antennas) - (antennas - 1) / 2) / antennas, OFFSETS)
        )
        self._own = _own_beams(responses, samples)
        self._units = np.sqrt(floors[samples, None] * antennas)

    def analyse(self, signals: Complex) -> Complex:
        """From [samples, antennas] to [clusters, offsets]."""
        beams = (signals[self._samples] * self._responses.conj()) @ self._steering.conj()
        return (beams * (self._own / self._units)).astype(np.complex64)

    def add(self, beams: Complex, signals: Complex) -> None:
        """The inverse, into `signals`."""
        weights = beams * (self._own * self._units / (2 * len(self._steering)))
        waves = weights.astype(signals.dtype) @ self._steering.T * self._responses
        samples, starts = np.unique(self._samples, return_index=True)
        signals[samples] += np.add.reduceat(waves, starts)


def _own_beams(responses: Complex, samples: Integers) -> Real:
    """[clusters, offsets]: 1 for a beam that is nearer to its own cluster than to any other."""
    antennas = responses.shape[1]
    slopes = np.einsum("cm,cm->c", responses[:, :-1], responses[:, 1:].conj())
    centres = np.angle(slopes) / (2 * np.pi) * antennas
    own = np.ones((len(samples), len(OFFSETS)), np.float32)
    for shift in range(1, np.bincount(samples).max()):
        first = np.flatnonzero(samples[shift:] == samples[:-shift])
        apart = (centres[first + shift] - centres[first] + antennas / 2) % antennas - antennas / 2
        own[first] *= abs(OFFSETS) < abs(OFFSETS - apart[:, None])
        own[first + shift] *= abs(OFFSETS) <= abs(OFFSETS + apart[:, None])
    return own
