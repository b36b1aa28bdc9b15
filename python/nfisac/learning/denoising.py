"""The channel-estimation task: clean channels from shards, with fresh noise in every batch."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.func import functional_call
from torch.nn.functional import softplus

from nfisac.aliases import Complex, Real
from nfisac.learning.shards import Shards, as_pairs

SNR_RANGE_DB = (-10.0, 25.0)
VALIDATION_SNRS_DB = (-10, 0, 10, 20)
ADVERSARIAL_WEIGHT = 0.01  # as in pix2pix


class Batch:
    """Samples with noise at these SNRs, scaled as the estimator scales its pilots."""

    def __init__(
        self, samples: Complex, snr_db: Real, rng: np.random.Generator, device: torch.device
    ) -> None:
        variance = 10 ** (-snr_db / 10)
        channels = samples[:, 0] * np.exp(2j * np.pi * rng.random((len(samples), 1)))
        noise = rng.normal(size=(*channels.shape, 2)).view(complex)[..., 0] * np.sqrt(variance / 2)
        power = np.mean(np.abs(channels + noise) ** 2, axis=1, keepdims=True)
        self.clean = as_pairs(channels / np.sqrt(power), device)
        self.pilots = self.clean + as_pairs(noise / np.sqrt(power), device)
        self.targets = as_pairs(samples[:, 1:], device)
        self.noise = torch.tensor(variance / power, dtype=torch.float32, device=device)

    def inputs(self, names: Sequence[str]) -> dict[str, Tensor]:
        return {name: getattr(self, name) for name in names}

    def error_over_noise(self, estimates: Tensor) -> Tensor:
        """So that every SNR has its say."""
        return (_power(estimates - self.clean) / self.noise[:, 0]).mean()


class Denoising:
    def __init__(self, shards: Sequence[Path], inputs: Sequence[str]) -> None:
        self._shards, self._inputs = Shards(shards), inputs

    def loss(self, network: nn.Module, rng: np.random.Generator, batch: int) -> Tensor:
        snr_db = rng.uniform(*SNR_RANGE_DB, (batch, 1))
        drawn = Batch(self._shards.draw(rng, batch), snr_db, rng, next(network.parameters()).device)
        return self._loss(network, drawn, network(**drawn.inputs(self._inputs)))

    def validate(self, network: nn.Module, most: int) -> dict[str, float]:
        scores = {}
        for snr_db in VALIDATION_SNRS_DB:
            rng, ratios = np.random.default_rng(0), []
            for samples in self._shards.held_back(min(most, 1_000)):
                batch = Batch(samples, np.array(snr_db), rng, torch.device("cpu"))
                errors = network(**batch.inputs(self._inputs)) - batch.clean
                ratios.append(_power(errors) / _power(batch.clean))
            scores[f"NMSE at {snr_db} dB"] = torch.cat(ratios).mean().item()
        return scores

    def example(self) -> dict[str, Tensor]:
        rng = np.random.default_rng(0)
        batch = Batch(self._shards.draw(rng, 4), np.array(10), rng, torch.device("cpu"))
        return batch.inputs(self._inputs)

    def _loss(self, network: nn.Module, batch: Batch, estimates: Tensor) -> Tensor:
        return batch.error_over_noise(estimates)


class AdversarialDenoising(Denoising):
    """For a network with a `critic`. One loss trains both: each sees the other held still."""

    def _loss(self, network: nn.Module, batch: Batch, estimates: Tensor) -> Tensor:
        def shown(channels: Tensor) -> Tensor:
            change = (channels - batch.pilots) / batch.noise.sqrt()[..., None]
            return torch.cat([batch.pilots, change], dim=2).mT

        critic = network.get_submodule("critic")
        held = {name: weights.detach() for name, weights in critic.named_parameters()}
        fooling = softplus(-functional_call(critic, held, shown(estimates)))
        judging = softplus(-critic(shown(batch.clean))) + softplus(
            critic(shown(estimates.detach()))
        )
        return batch.error_over_noise(estimates) + ADVERSARIAL_WEIGHT * (fooling + judging).mean()


def _power(values: Tensor) -> Tensor:
    return values.square().sum(dim=2).mean(dim=1)
