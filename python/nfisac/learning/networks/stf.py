"""The recognition paper's networks: the STF transformer, its ablation, and the FFT-CNN."""

from itertools import pairwise

import torch
from torch import Tensor, nn

from nfisac.learning.networks.verdict import Verdict, convolution

WIDTH, LAYERS = 128, 2
# The paper leaves these open.
ENCODER_WIDTHS = (2, 32, 64, WIDTH)
HEADS, FEED_FORWARD, DROPOUT = 4, 256, 0.1


class Stf(nn.Module):
    """From echoes [batch, frames, subcarriers, R, T, 2], scaled to a peak of one, to logits."""

    def __init__(self, dwell: tuple[int, int], labels: int, layers: int = LAYERS) -> None:
        super().__init__()
        frames, subcarriers = dwell
        self.encoder = _encoder(ENCODER_WIDTHS, stride=2)
        self.layers = nn.Sequential(*(_Layer() for _ in range(layers)))
        if layers:
            self.time_embedding = nn.Parameter(0.02 * torch.randn(frames, 1, WIDTH))
            self.frequency_embedding = nn.Parameter(0.02 * torch.randn(subcarriers, WIDTH))
        self.head = nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.ReLU(), nn.Dropout(DROPOUT))
        self.verdict = Verdict(WIDTH, labels)

    def forward(self, echoes: Tensor) -> Tensor:
        slices = echoes.flatten(0, 2).permute(0, 3, 1, 2)
        grid = self.encoder(slices).unflatten(0, (-1, *echoes.shape[1:3]))  # Eq. 21 and 22
        if self.layers:
            grid = grid + self.time_embedding + self.frequency_embedding  # Eq. 23
        return self.verdict(self.head(self.layers(grid.flatten(1, 2)).mean(dim=1)))  # Eq. 24 and 25


class FftCnn(nn.Module):
    """From a spectrum [batch, Doppler bins, delay bins] to logits."""

    def __init__(self, labels: int) -> None:
        super().__init__()
        self.encoder = _encoder((1, 32, 64, 64), stride=1)
        self.verdict = Verdict(64, labels)

    def forward(self, spectrum: Tensor) -> Tensor:
        return self.verdict(self.encoder(spectrum[:, None]))


class _Layer(nn.TransformerEncoderLayer):
    def __init__(self) -> None:
        super().__init__(WIDTH, HEADS, FEED_FORWARD, DROPOUT, batch_first=True)


def _encoder(widths: tuple[int, ...], stride: int) -> nn.Sequential:
    stages = (convolution(a, b, stride) for a, b in pairwise(widths))
    return nn.Sequential(*stages, nn.AdaptiveAvgPool2d(1), nn.Flatten())
