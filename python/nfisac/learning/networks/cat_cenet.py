"""CAT-CENet, from "Sensing-Aided Channel Estimation for Near-Field MIMO ISAC Systems via
Cross-Attention Transformer", section III, and MAT-CENet, which has no sensing branch.

The paper gives no widths. These give the 0.70 M parameters of its Table I, and 1.02 M for the
1.03 M of MAT-CENet.
"""

import math

import torch
from torch import Tensor, nn

from nfisac.errors import InputError

FEATURES = 64
DROPOUT = 0.05


class Attention(nn.Module):
    """One attention head, equations 5 to 8."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.query, self.key, self.value, self.output = (nn.Linear(width, width) for _ in range(4))

    def forward(self, asking: Tensor, answering: Tensor) -> Tensor:
        scores = self.query(asking) * asking.shape[-1] ** -0.5 @ self.key(answering).mT
        mixed: Tensor = self.output(scores.softmax(-1) @ self.value(answering))
        return mixed


class Encoder(nn.Module):
    """Cross-attention from sensing to pilots, then attention over antennas and over features."""

    def __init__(self, antennas: int, senses: bool, hidden: int) -> None:
        super().__init__()
        self.cross_attention = Attention(FEATURES) if senses else None
        self.feature_attention = Attention(FEATURES)
        self.spatial_attention = Attention(antennas)
        self.dense = nn.Sequential(
            nn.Linear(FEATURES, hidden),
            nn.ReLU(),
            nn.Linear(hidden, FEATURES),
            nn.Dropout(DROPOUT),
        )

    def forward(self, pilots: Tensor, sensing: Tensor | None) -> Tensor:
        fused = pilots + self.cross_attention(sensing, pilots) if self.cross_attention else pilots
        fused = fused + self.feature_attention(fused, fused)
        fused = fused + self.spatial_attention(fused.mT, fused.mT).mT
        return fused + self.dense(fused)


class CatCeNet(nn.Module):
    """Estimates the noise in a least-squares channel estimate, and subtracts it."""

    def __init__(self, antennas: int, targets: int, encoders: int = 2, hidden: int = 128) -> None:
        super().__init__()
        self.side = math.isqrt(antennas)
        if self.side**2 != antennas:
            raise InputError(f"this network needs a square number of antennas, not {antennas}")
        self.embed_pilots = _convolution(2, FEATURES)
        self.embed_targets = _convolution(2 * targets, FEATURES) if targets else None
        self.encoders = nn.ModuleList(
            Encoder(antennas, targets > 0, hidden) for _ in range(encoders)
        )
        noise = _convolution(FEATURES, 2)
        for parameter in noise.parameters():
            nn.init.zeros_(parameter)  # so that training starts from least squares
        self.extract_noise = nn.Sequential(
            _convolution(FEATURES, FEATURES),
            nn.ReLU(),
            _convolution(FEATURES, FEATURES),
            nn.ReLU(),
            noise,
        )

    def forward(self, pilots: Tensor, targets: Tensor | None = None) -> Tensor:
        """
        Args:
            pilots: [batch, antennas, 2], at unit mean power.
            targets: [batch, targets, antennas, 2], steering vectors or zeros.

        Returns:
            [batch, antennas, 2].
        """
        features = self._convolve(self.embed_pilots, pilots)
        sensing = None
        if self.embed_targets and targets is not None:
            sensing = self._convolve(self.embed_targets, torch.flatten(targets.transpose(1, 2), 2))
        for encoder in self.encoders:
            features = encoder(features, sensing)
        return pilots - self._convolve(self.extract_noise, features)

    def _convolve(self, layers: nn.Module, features: Tensor) -> Tensor:
        """Apply image layers to [batch, antennas, features], folded into a square."""
        image = features.reshape(-1, self.side, self.side, features.shape[-1]).permute(0, 3, 1, 2)
        return torch.flatten(layers(image).permute(0, 2, 3, 1), 1, 2)


def mat_cenet(antennas: int) -> CatCeNet:
    return CatCeNet(antennas, targets=0, encoders=3, hidden=256)


def _convolution(inputs: int, outputs: int) -> nn.Conv2d:
    return nn.Conv2d(inputs, outputs, kernel_size=3, padding=1)
