"""The recognition task: labelled inputs from shards, mirrored, nudged and turned at random."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from scipy.optimize import minimize_scalar
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, pad

from nfisac.aliases import Values
from nfisac.learning.shards import Shards
from nfisac.recognition.scores import balanced_accuracy, calibration_error

TEMPERATURES = (0.5, 20.0)
NUDGED_PARTS = 4
CPU = torch.device("cpu")


class Classifying:
    """A sample is a record of `label` and of each input.

    Args:
        is_symmetric: reversing the transmit antennas mirrors the scene.
    """

    selects_by = "balanced accuracy"

    def __init__(self, shards: Sequence[Path], inputs: Sequence[str], is_symmetric: bool) -> None:
        self._shards, self._inputs, self._is_symmetric = Shards(shards), inputs, is_symmetric

    def loss(self, network: nn.Module, rng: np.random.Generator, batch: int) -> Tensor:
        samples, device = self._shards.draw(rng, batch), next(network.parameters()).device
        inputs = {
            name: self._varied(name, values, rng)
            for name, values in self._tensors(samples, device).items()
        }
        return cross_entropy(network(**inputs).float(), _labels(samples).to(device))

    def validate(self, network: nn.Module, most: int) -> dict[str, float]:
        """It also sets the temperature, so that confidence matches accuracy on these samples."""
        temperature = network.get_buffer("verdict.temperature").fill_(1)
        batches = self._shards.held_back(most)
        logits = torch.cat(
            [network(**self._tensors(part, temperature.device)).cpu() for part in batches]
        )
        labels = torch.cat([_labels(part) for part in batches])
        best = minimize_scalar(
            lambda value: cross_entropy(logits / value, labels).item(), bounds=TEMPERATURES
        )
        temperature.fill_(best.x)
        confidences, answers = (x.numpy() for x in (logits / best.x).softmax(dim=1).max(dim=1))
        return {
            self.selects_by: balanced_accuracy(labels.numpy(), answers),
            "cross-entropy": best.fun,
            "calibration error": calibration_error(confidences, answers == labels.numpy()),
        }

    def example(self) -> dict[str, Tensor]:
        return self._tensors(self._shards.draw(np.random.default_rng(0), 4), CPU)

    def _tensors(self, samples: Values, device: torch.device) -> dict[str, Tensor]:
        return {
            name: torch.from_numpy(samples[name].copy()).to(device).float() for name in self._inputs
        }

    def _varied(self, name: str, values: Tensor, rng: np.random.Generator) -> Tensor:
        half = len(values) // 2 * self._is_symmetric
        if name == "image":
            values[:half] = values[:half].flip(2)
        if name == "closeup":  # all but the view from the side
            values[:half, ..., 1:] = values[:half, ..., 1:].flip(2)
        if name in ("image", "closeup"):
            return torch.cat([_nudged(part, rng) for part in values.chunk(NUDGED_PARTS)])
        if name == "echoes":
            values[:half] = values[:half].flip(4)
            turns = np.exp(2j * np.pi * rng.random((len(values), 1, 1, 1, 1))).astype(np.complex64)
            torch.view_as_complex(values).mul_(torch.from_numpy(turns).to(values.device))
        return values


def _nudged(pictures: Tensor, rng: np.random.Generator) -> Tensor:
    """By up to a cell each way, as if the focus had fallen there."""
    row, column = rng.integers(3, size=2)
    rows, columns = pictures.shape[1:3]
    return pad(pictures, (0, 0, 1, 1, 1, 1))[:, row : row + rows, column : column + columns]


def _labels(samples: Values) -> Tensor:
    return torch.from_numpy(samples["label"].astype(np.int64))
