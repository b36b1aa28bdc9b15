"""The default classifier's network."""

import math

from torch import Tensor, nn

from nfisac.learning.networks.verdict import Verdict, convolution
from nfisac.recognition.focus.layout import CLOSEUP, COLUMNS, CUES, LAYERS, ROWS, SIDES

WIDTH, FEATURES, DROPOUT = 32, 192, 0.2


class FocusNet(nn.Module):
    """From a portrait to logits. Each picture has its own encoder, and their sum is judged."""

    def __init__(self, labels: int) -> None:
        super().__init__()
        self.image = _encoder(LAYERS, ROWS * COLUMNS, (2, 2, 2))
        self.sides = nn.ModuleList(_encoder(1, CLOSEUP**2, (2, 1, 2)) for _ in range(SIDES))
        self.cues = nn.Sequential(nn.BatchNorm1d(CUES), nn.Linear(CUES, FEATURES))
        self.head = nn.Sequential(
            nn.ReLU(),
            nn.Linear(FEATURES, FEATURES),
            nn.ReLU(),
            nn.Dropout(DROPOUT),
            nn.Linear(FEATURES, FEATURES),
            nn.ReLU(),
        )
        self.verdict = Verdict(FEATURES, labels)

    def forward(self, image: Tensor, closeup: Tensor, cues: Tensor) -> Tensor:
        features = self.cues(cues) + self.image(_layers(image))
        for side, encoder in enumerate(self.sides):
            features = features + encoder(_layers(closeup[..., side : side + 1]))
        return self.verdict(self.head(features))


def _layers(picture: Tensor) -> Tensor:
    return (picture / 128).permute(0, 3, 1, 2)


def _encoder(layers: int, cells: int, strides: tuple[int, int, int]) -> nn.Sequential:
    widths = [layers, WIDTH, WIDTH, WIDTH]
    stages = map(convolution, widths, widths[1:], strides)
    flat = widths[-1] * cells // math.prod(strides) ** 2
    return nn.Sequential(*stages, nn.Flatten(), nn.Linear(flat, FEATURES))
