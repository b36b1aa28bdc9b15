"""One training loop for every network: it runs to a time budget and resumes where it stopped."""

import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
import torch
from torch import Tensor, nn

from nfisac.errors import NfisacError
from nfisac.files import replacing
from nfisac.learning.muon import Muon

CHECKPOINT_VERSION = 1
CHECKPOINT_INTERVAL = 60.0
BATCH = 32
WARM_UP_STEPS = 100
LEARNING_RATE = 3e-3
WEIGHT_DECAY = 0.03


class Task(Protocol):
    """What a network is to learn."""

    def loss(self, network: nn.Module, rng: np.random.Generator, batch: int) -> Tensor:
        """The loss on a batch drawn with `rng`."""

    def validate(self, network: nn.Module) -> dict[str, float]:
        """Named scores on held-back data."""

    def example(self) -> dict[str, Tensor]:
        """A batch of the network's inputs, by name."""


@dataclass
class Progress:
    steps: int = 0
    samples: int = 0
    seconds: float = 0.0


def fit(
    network: nn.Module,
    task: Task,
    checkpoint: Path,
    seconds: float,
    seed: int,
    advance: Callable[[float], None],
) -> Progress:
    """Train in place until `seconds` are spent, counting those in an existing checkpoint.

    The learning rate falls to zero at the end of the budget, so any budget ends on a settled
    network. `advance` is told of seconds as they are spent.
    """
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network.to(device).train()
    optimisers = _optimisers(network)
    progress = _restore(checkpoint, network, optimisers) if checkpoint.exists() else Progress()
    saved_at = progress.seconds
    advance(progress.seconds)
    while progress.seconds < seconds:
        wall, cpu = time.perf_counter(), time.process_time()
        rate = min(1, (progress.steps + 1) / WARM_UP_STEPS) * (1 - progress.seconds / seconds)
        rng = np.random.default_rng([seed, progress.steps])
        with _fastest_precision(device):
            loss = task.loss(network, rng, BATCH)
        _descend(network, optimisers, loss, LEARNING_RATE * rate)
        progress.steps += 1
        progress.samples += BATCH
        # The lesser clock leaves out time spent suspended or waiting for a core.
        spent = min(time.perf_counter() - wall, time.process_time() - cpu)
        progress.seconds += spent
        advance(spent)
        if progress.seconds >= min(seconds, saved_at + CHECKPOINT_INTERVAL):
            _save(checkpoint, network, optimisers, progress)
            saved_at = progress.seconds
    network.cpu().eval()
    return progress


def _optimisers(network: nn.Module) -> list[torch.optim.Optimizer]:
    matrices = [p for p in network.parameters() if p.ndim > 1]
    biases = [p for p in network.parameters() if p.ndim <= 1]
    return [Muon(matrices, WEIGHT_DECAY), torch.optim.Adam(biases)]


def _fastest_precision(device: torch.device) -> torch.autocast:
    if device.type == "cuda":
        has_bfloat16 = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        has_bfloat16 = torch.cpu.get_capabilities().get("avx512_bf16")
    return torch.autocast(device.type, torch.bfloat16, enabled=bool(has_bfloat16))


def _descend(
    network: nn.Module, optimisers: list[torch.optim.Optimizer], loss: Tensor, rate: float
) -> None:
    if not loss.isfinite():
        raise NfisacError("training diverged; the last checkpoint is unchanged")
    network.zero_grad()
    torch.autograd.backward(loss)
    nn.utils.clip_grad_norm_(network.parameters(), 1.0)
    for optimiser in optimisers:
        for group in optimiser.param_groups:
            group["lr"] = rate
        with _fastest_precision(loss.device):
            optimiser.step()


def _save(
    path: Path, network: nn.Module, optimisers: list[torch.optim.Optimizer], progress: Progress
) -> None:
    state = {
        "version": CHECKPOINT_VERSION,
        "network": network.state_dict(),
        "optimisers": [optimiser.state_dict() for optimiser in optimisers],
        "progress": asdict(progress),
    }
    with replacing(path) as draft:
        torch.save(state, draft)


def _restore(path: Path, network: nn.Module, optimisers: list[torch.optim.Optimizer]) -> Progress:
    state = torch.load(path, map_location="cpu", weights_only=True)
    if state["version"] > CHECKPOINT_VERSION:
        raise NfisacError(f"{path} was written by a newer nfisac")
    network.load_state_dict(state["network"])
    for optimiser, saved in zip(optimisers, state["optimisers"], strict=True):
        optimiser.load_state_dict(saved)
    return Progress(**state["progress"])
