"""One training loop for every network: it runs to a time budget and resumes where it stopped."""

import math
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
from nfisac.learning.pruning import Pruning
from nfisac.learning.team import Team

CHECKPOINT_VERSION = 1
CHECKPOINT_INTERVAL = 60.0
REVIEWS = 20
WARM_UP_STEPS = 100


@dataclass(frozen=True)
class Schedule:
    """Training ends with whichever budget runs out first. `batch` is for each process."""

    seconds: float = math.inf
    samples: float = math.inf
    batch: int = 32
    learning_rate: float = 3e-3
    only_adam: bool = False
    weight_decay: float = 0.03
    is_cosine: bool = False

    def share_done(self, progress: "Progress") -> float:
        return max(progress.seconds / self.seconds, progress.samples / self.samples)

    def rate(self, steps: int, done: float) -> float:
        fall = math.cos(math.pi * done / 2) ** 2 if self.is_cosine else 1 - done
        return self.learning_rate * min(1, (steps + 1) / WARM_UP_STEPS) * fall


class Task(Protocol):
    """What a network is to learn."""

    def loss(self, network: nn.Module, rng: np.random.Generator, batch: int) -> Tensor:
        """The loss on a batch drawn with `rng`."""

    def validate(self, network: nn.Module, most: int) -> dict[str, float]:
        """Named scores, on at most so many held-back samples."""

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
    schedule: Schedule,
    seed: int,
    advance: Callable[[float], None],
    pruning: Pruning | None = None,
    review: Callable[[Progress, float], None] | None = None,
) -> Progress:
    """Train in place until the budget is spent, counting what an existing checkpoint has spent.

    The learning rate falls to zero at the end of the budget, so any budget ends on a settled
    network. `advance` is told of shares of the budget as they are spent, and `review` is called at
    even steps through it, with the mean loss since its last call.
    """
    team = Team()
    network.to(team.device).train()
    optimisers = _optimisers(network, schedule)
    progress = _restore(checkpoint, network, optimisers) if checkpoint.exists() else Progress()
    saved_at, losses = progress.seconds, []
    advance(schedule.share_done(progress))
    while (done := schedule.share_done(progress)) < 1:
        wall, cpu = time.perf_counter(), time.process_time()
        rng = np.random.default_rng([seed, progress.steps, team.rank])
        if pruning:
            pruning.tighten(done)
        with _fastest_precision(team.device):
            loss = task.loss(network, rng, schedule.batch)
        _descend(network, optimisers, loss, schedule.rate(progress.steps, done), team)
        losses.append(loss.item())
        progress.steps += 1
        progress.samples += schedule.batch * team.size
        # The lesser clock leaves out time spent suspended or waiting for a core.
        progress.seconds += team.mean(min(time.perf_counter() - wall, time.process_time() - cpu))
        advance(schedule.share_done(progress) - done)
        if int(REVIEWS * schedule.share_done(progress)) > int(REVIEWS * done):
            if review and team.is_leader:
                review(progress, float(np.mean(losses)))
            losses.clear()
        is_due = progress.seconds >= saved_at + CHECKPOINT_INTERVAL
        if team.is_leader and (is_due or schedule.share_done(progress) >= 1):
            _save(checkpoint, network, optimisers, progress)
            saved_at = progress.seconds
    network.cpu().eval()
    return progress


def _optimisers(network: nn.Module, schedule: Schedule) -> list[torch.optim.Optimizer]:
    if schedule.only_adam:
        return [
            torch.optim.AdamW(network.parameters(), weight_decay=schedule.weight_decay, fused=True)
        ]
    matrices = [p for p in network.parameters() if p.ndim > 1]
    biases = [p for p in network.parameters() if p.ndim <= 1]
    return [Muon(matrices, schedule.weight_decay), torch.optim.Adam(biases)]


def _fastest_precision(device: torch.device) -> torch.autocast:
    if device.type == "cuda":
        has_bfloat16 = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        has_bfloat16 = torch.cpu.get_capabilities().get("avx512_bf16")
    return torch.autocast(device.type, torch.bfloat16, enabled=bool(has_bfloat16))


def _descend(
    network: nn.Module,
    optimisers: list[torch.optim.Optimizer],
    loss: Tensor,
    rate: float,
    team: Team,
) -> None:
    network.zero_grad()
    torch.autograd.backward(loss)
    team.share_gradients(network)
    if not nn.utils.clip_grad_norm_(network.parameters(), 1.0).isfinite():
        raise NfisacError("training diverged; the last checkpoint is unchanged")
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
