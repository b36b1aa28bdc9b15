"""A conditional GAN that stands for MIA-GAN, whose own description could not be had.

It follows what is public of Ye et al.'s "GAN Based Near-Field Channel Estimation for Extremely
Large-Scale MIMO Systems": the generator is conditioned on a first estimate, and learns from an
adversarial loss beside a conventional one. The U-Net, the patch critic, and the noise variance
as the further information, are guesses.
"""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn.functional import interpolate, leaky_relu

WIDTHS = (64, 96, 128, 128)


class Gan(nn.Module):
    """`forward` is the generator."""

    def __init__(self) -> None:
        super().__init__()
        steps = list(pairwise(WIDTHS))
        self.embed = nn.Conv1d(3, WIDTHS[0], 9, padding=4)
        self.down = nn.ModuleList(nn.Conv1d(a, b, 7, stride=2, padding=3) for a, b in steps)
        self.up = nn.ModuleList(nn.Conv1d(a + b, a, 5, padding=2) for a, b in steps[::-1])
        self.correction = nn.Conv1d(WIDTHS[0], 2, 5, padding=2)
        for parameter in self.correction.parameters():
            nn.init.zeros_(parameter)
        # It scores each stretch of [pilots, channel - pilots] as true or made.
        self.critic = nn.Sequential(
            nn.Conv1d(4, 32, 7, stride=2, padding=3),
            nn.LeakyReLU(0.2),
            nn.Conv1d(32, 64, 7, stride=4, padding=3),
            nn.LeakyReLU(0.2),
            nn.Conv1d(64, 1, 3, padding=1),
        )

    def forward(self, pilots: Tensor, noise: Tensor) -> Tensor:
        deviation = noise.sqrt()[..., None]
        given = torch.cat([pilots, deviation.expand(-1, pilots.shape[1], 1)], dim=2)
        features, skips = leaky_relu(self.embed(given.mT), 0.2), []
        for down in self.down:
            skips.append(features)
            features = leaky_relu(down(features), 0.2)
        for up, skip in zip(self.up, skips[::-1], strict=True):
            wider = interpolate(features, size=skip.shape[2])
            features = skip + leaky_relu(up(torch.cat([wider, skip], dim=1)), 0.2)
        step: Tensor = deviation * self.correction(features).mT
        return pilots + step
