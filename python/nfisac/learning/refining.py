"""The cluster network's task: to correct what the first stage made of simulated clusters."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from nfisac.aliases import Complex
from nfisac.estimation.cluster_beams import OFFSETS
from nfisac.learning.shards import Shards, as_pairs


class Refining:
    """A sample is [4, offsets]: the residual, the points, their error, and the roughness."""

    def __init__(self, shards: Sequence[Path]) -> None:
        self._shards = Shards(shards)

    def loss(self, network: nn.Module, rng: np.random.Generator, batch: int) -> Tensor:
        samples = self._shards.draw(rng, batch)
        mirrored = samples[..., ::-1] if rng.random() < 0.5 else samples
        with torch.autocast(next(network.parameters()).device.type, enabled=False):
            return _change_in_error(network, mirrored)

    def validate(self, network: nn.Module, most: int) -> dict[str, float]:
        changes = [_change_in_error(network, part) for part in self._shards.held_back(most)]
        return {
            "error removed from a cluster, in noise variances": -torch.stack(changes).mean().item()
        }

    def example(self) -> dict[str, Tensor]:
        return _inputs(as_pairs(self._shards.held_back(4)[0], torch.device("cpu")))


def _inputs(samples: Tensor) -> dict[str, Tensor]:
    return {"beams": samples[:, :2].contiguous(), "roughness": samples[:, 3, :1, 0].contiguous()}


def _change_in_error(network: nn.Module, samples: Complex) -> Tensor:
    """Across the antennas. Beams half a width apart overlap, and each carries half the weight."""
    pairs = as_pairs(samples, next(network.parameters()).device)
    correction = network(**_inputs(pairs)) / 2
    overlaps = torch.tensor(np.sinc(OFFSETS[:, None] - OFFSETS)).to(correction)
    change: Tensor = correction * (overlaps @ correction - 2 * pairs[:, 2])
    return change.sum(dim=(1, 2)).mean()
