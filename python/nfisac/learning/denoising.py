"""The channel-estimation task: clean channels from shards, with fresh noise in every batch."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from nfisac.aliases import Complex, Real

SNR_RANGE_DB = (-10.0, 25.0)
VALIDATION_SNRS_DB = (-10, 0, 10, 20)
VALIDATION_SAMPLES = 1_000


class Denoising:
    """Trains on every shard but the first, which is held back for validation."""

    def __init__(self, shards: Sequence[Path]) -> None:
        self.held_back, *self.shards = (np.load(shard, mmap_mode="r") for shard in shards)

    def loss(self, network: nn.Module, rng: np.random.Generator, batch: int) -> Tensor:
        """Squared error over the noise variance, so that every SNR has its say."""
        shard = self.shards[rng.integers(len(self.shards))]
        samples = shard[rng.integers(len(shard), size=batch)]
        snr_db = rng.uniform(*SNR_RANGE_DB, (batch, 1))
        error, _, noise = _powers(network, samples, snr_db, rng)
        return (error / noise).mean()

    def validate(self, network: nn.Module) -> dict[str, float]:
        scores = {}
        for snr_db in VALIDATION_SNRS_DB:
            rng = np.random.default_rng(0)
            ratios = []
            for samples in np.array_split(self.held_back[:VALIDATION_SAMPLES], 10):
                error, signal, _ = _powers(network, samples, np.array(snr_db), rng)
                ratios.append(error / signal)
            scores[f"NMSE at {snr_db} dB"] = torch.cat(ratios).mean().item()
        return scores

    def example(self) -> dict[str, Tensor]:
        samples = _real(self.held_back[:4], torch.device("cpu"))
        return {"pilots": samples[:, 0], "targets": samples[:, 1:]}


def _powers(
    network: nn.Module, samples: Complex, snr_db: Real, rng: np.random.Generator
) -> tuple[Tensor, Tensor, Tensor]:
    """Each sample's power of error, of channel and of noise."""
    device = next(network.parameters()).device
    channels = samples[:, 0] * np.exp(2j * np.pi * rng.random((len(samples), 1)))
    noise = rng.normal(size=(*channels.shape, 2)) @ [1, 1j] * np.sqrt(10 ** (-snr_db / 10) / 2)
    scale = np.sqrt(np.mean(np.abs(channels + noise) ** 2, axis=1, keepdims=True))
    clean, added = _real(channels / scale, device), _real(noise / scale, device)
    error = network(clean + added, _real(samples[:, 1:], device)) - clean
    return _power(error), _power(clean), _power(added)


def _real(values: Complex, device: torch.device) -> Tensor:
    return torch.view_as_real(torch.from_numpy(values.astype(np.complex64))).to(device)


def _power(values: Tensor) -> Tensor:
    return values.square().mean(dim=(1, 2))
