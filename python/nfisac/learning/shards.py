"""Training samples in NumPy files."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from nfisac.aliases import Complex, Values


class Shards:
    """The first is held back for validation, and batches come from the rest."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._held_back, *self._others = paths

    def draw(self, rng: np.random.Generator, batch: int) -> Values:
        # Mapped afresh, or every page that was ever drawn would count as the process's memory.
        shard = np.load(self._others[rng.integers(len(self._others))], mmap_mode="r")
        return shard[rng.integers(len(shard), size=batch)]

    def held_back(self, most: int) -> list[Values]:
        """In batches."""
        samples = np.load(self._held_back, mmap_mode="r")[:most]
        return [samples[first : first + 100] for first in range(0, len(samples), 100)]


def as_pairs(values: Complex, device: torch.device) -> Tensor:
    return torch.view_as_real(torch.from_numpy(values.astype(np.complex64))).to(device)
