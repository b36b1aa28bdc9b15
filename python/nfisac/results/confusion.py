"""A classifier's answers against the true labels, for the terminal."""

from collections.abc import Sequence

import numpy as np

from nfisac.aliases import Integers, Values
from nfisac.recognition.scores import accuracy_interval, balanced_accuracy
from nfisac.results.tables import markdown


def summary(labels: Values, answered: Sequence[str], shape_ids: Integers) -> str:
    answers, rows = np.array(answered), np.unique(labels).tolist()
    columns = rows + sorted(set(answered) - set(rows))
    counts = [
        [row, *(str(np.sum(answers[labels == row] == each)) for each in columns)] for row in rows
    ]
    interval = "a label has one shape, so there is no interval"
    if all(len(set(shape_ids[labels == row])) > 1 for row in rows):
        interval = "{:.3f} to {:.3f}, resampled by shape".format(
            *accuracy_interval(labels, answers, shape_ids)
        )
    return (
        f"{markdown(['True label, by answer', *columns], counts)}\n"
        f"Balanced accuracy: {balanced_accuracy(labels, answers):.3f} "
        f"({interval})"
    )
