"""A noise-conditional score network, after Arvinte and Tamir's "MIMO Channel Estimation using
Score-Based Generative Models".

Theirs is a RefineNet over a matrix of two arrays. A channel here is one line of antennas, so this
keeps its dilated residual blocks, in one dimension.
"""

import torch
from torch import Tensor, nn

WIDTH = 64
DILATIONS = (1, 3, 9, 27, 1, 3, 9, 27)


class Block(nn.Module):
    def __init__(self, dilation: int) -> None:
        super().__init__()
        self.condition = nn.Sequential(nn.Linear(1, WIDTH), nn.SiLU(), nn.Linear(WIDTH, WIDTH))
        self.spread = nn.Conv1d(WIDTH, 2 * WIDTH, 5, padding=2 * dilation, dilation=dilation)
        self.mix = nn.Conv1d(WIDTH, WIDTH, 1)

    def forward(self, features: Tensor, level: Tensor) -> Tensor:
        values, gates = self.spread(features).chunk(2, dim=1)
        mixed: Tensor = self.mix(values * torch.tanh(gates + self.condition(level)[..., None]))
        return features + mixed


class ScoreNetwork(nn.Module):
    """Gives the pilots plus the noise variance times the score: by Tweedie's formula, the mean of
    the channel's posterior. Its squared error over that variance is the score-matching loss."""

    def __init__(self) -> None:
        super().__init__()
        self.embed = nn.Conv1d(2, WIDTH, 9, padding=4)
        self.blocks = nn.ModuleList(Block(dilation) for dilation in DILATIONS)
        self.scaled_score = nn.Conv1d(WIDTH, 2, 5, padding=2)
        for parameter in self.scaled_score.parameters():
            nn.init.zeros_(parameter)

    def forward(self, pilots: Tensor, noise: Tensor) -> Tensor:
        features, level = self.embed(pilots.mT), noise.clamp(1e-4).log() / 3 + 1
        for block in self.blocks:
            features = block(features, level)
        step: Tensor = noise.sqrt()[..., None] * self.scaled_score(features).mT
        return pilots + step
