"""How good a classifier's answers are."""

import numpy as np

from nfisac.aliases import Integers, Real, Values

CONFIDENCE_BINS = 10
RESAMPLINGS = 1000


def balanced_accuracy(labels: Values, answers: Values) -> float:
    """The mean, over the true labels, of the share that was answered rightly."""
    return float(
        np.mean([np.mean(answers[labels == label] == label) for label in np.unique(labels)])
    )


def accuracy_interval(labels: Values, answers: Values, shape_ids: Integers) -> tuple[float, float]:
    """Holds the balanced accuracy 95 times in 100, going by each label's shapes drawn afresh."""
    rng, recalls = np.random.default_rng(0), []
    for label in np.unique(labels):
        own = labels == label
        shapes = np.unique(shape_ids[own], return_inverse=True)[1]
        tallies = np.stack(
            [np.bincount(shapes, answers[own] == label), np.bincount(shapes)], axis=1
        )
        draws = (rng.integers(len(tallies), size=len(tallies)) for _ in range(RESAMPLINGS))
        recalls.append([np.divide(*tallies[drawn].sum(axis=0)) for drawn in draws])
    low, high = np.percentile(np.mean(recalls, axis=0), [2.5, 97.5])
    return float(low), float(high)


def calibration_error(confidences: Real, is_right: Values) -> float:
    """The mean gap between confidence and accuracy, over bins of confidence."""
    bins = np.minimum(confidences * CONFIDENCE_BINS, CONFIDENCE_BINS - 1).astype(int)
    return float(abs(np.bincount(bins, confidences - is_right)).sum() / len(bins))
